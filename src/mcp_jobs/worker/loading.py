"""Reads from the ledger all that an attempt starts from."""

from collections import defaultdict

from pydantic_core import from_json

from mcp_jobs.handler.input import AttemptInput, Report
from mcp_jobs.ledger.events.partials import history_of, texts_of
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.ledger.steps import steps_in
from mcp_jobs.ledger.waits import waits_in
from mcp_jobs.model.callers import caller_of_key
from mcp_jobs.worker.settings import WorkerSettings


async def load_input(ledger: Reads, row: JobRow, settings: WorkerSettings) -> AttemptInput:
    payloads = {"arguments": row.arguments} if row.arguments else await ledger.payloads(row)
    arguments = from_json(payloads["arguments"])
    if "secrets" in payloads:
        arguments |= settings.vault.open(payloads["secrets"])
    row.arguments = None  # they may be large, and the claim lives as long as the run
    partials = defaultdict(list)
    for mark in await history_of(ledger, row) if row.state.get("has_partials") else ():
        partials[mark.key_digest].append(mark.value_digest)
    return AttemptInput(
        job_id=row.id,
        origin=origin_of(row),
        owner=caller_of_key(row.owner),
        attempt=row.attempt,
        is_cleanup=row.ended,
        is_child=row.parent is not None,
        arguments=arguments,
        steps=steps_in(payloads),
        answers=row.state.get("answers", {}),
        waits=waits_in(payloads),
        public_url=settings.public_url,
        mailbox_secret=row.state.get("mailbox_secret"),
        signals=row.state.get("signals", 0),
        events=row.sequence,
        progress=Report(row.snapshot["percentage"], row.snapshot["stage"]) if "stage" in row.snapshot else None,
        stages=row.state.get("stages", []),
        partials=dict(partials),
        texts=await texts_of(ledger, row) if row.state.get("has_text") and not row.ended else {},
        limits=settings.limits,
    )


def origin_of(row: JobRow) -> str:
    """What the job's step keys derive from, which a retry keeps."""
    return row.state.get("origin") or row.state.get("lineage") or row.id
