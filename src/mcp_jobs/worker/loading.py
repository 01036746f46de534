"""Reads from the ledger all that an attempt starts from."""

from mcp_jobs.handler.input import AttemptInput, Report
from mcp_jobs.ledger import journal
from mcp_jobs.ledger.events.partials import earlier_reports, texts_of
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.callers import caller_of_key
from mcp_jobs.worker.sealing import Sealer
from mcp_jobs.worker.settings import WorkerSettings


async def load_input(ledger: Reads, row: JobRow, settings: WorkerSettings, sealer: Sealer) -> AttemptInput:
    payloads = {"arguments": row.arguments} if row.arguments else await ledger.payloads(row)
    arguments = sealer.open_arguments(payloads, settings.handlers[row.tool].signature)
    has_past = row.arguments is None
    entries = [*map(sealer.open_entry, await journal.read(ledger.database, row.number))] if has_past else []
    row.arguments = None  # they may be large, and the claim lives as long as the attempt
    return AttemptInput(
        job_id=row.id,
        origin=row.origin,
        earlier_origins=row.earlier_origins,
        owner=caller_of_key(row.owner),
        attempt=row.attempt,
        is_cleanup=row.ended,
        is_child=row.parent is not None,
        arguments=arguments,
        secrets=sealer.secrets,
        journal=entries,
        waits=await journal.begun_waits(ledger.database, row.number) if has_past else {},
        has_waited=row.has_waited,
        public_url=settings.public_url,
        mailbox_secret=row.mailbox_secret,
        signals=row.signals,
        events=row.sequence,
        progress=Report(row.snapshot["percentage"], row.snapshot["stage"]) if "stage" in row.snapshot else None,
        stages=row.stages,
        reports=await earlier_reports(ledger, row) if has_past and not row.ended else None,
        texts=await texts_of(ledger, row) if row.has_text and not row.ended else {},
        limits=settings.limits,
    )
