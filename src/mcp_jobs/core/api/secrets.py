"""A job's secrets, for the views: what is sent to the job may hold their text too, and so may its result."""

from mcp_jobs.core.lifetime.runtime import Runtime
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import not_found
from mcp_jobs.model.outcomes import LEARNED_SECRETS, SEALED
from mcp_jobs.worker.sealing import Sealer


async def sealer_of(runtime: Runtime, job: JobRow) -> Sealer:
    sealer = Sealer(runtime.options.vault)
    if job.has_secrets and not job.ended:
        handler = runtime.worker.settings.handlers.get(job.tool)
        sealer.open_arguments(await runtime.ledger.payloads(job), handler.signature if handler else None)
    sealer.open(await runtime.ledger.payload(job, LEARNED_SECRETS))
    return sealer


async def opened_result(runtime: Runtime, job: JobRow) -> dict[str, bytes]:
    """The payloads of a result that is encrypted. Raises `JobError` if no key of this server opens them."""
    if not (sealed := await runtime.ledger.payload(job, SEALED)):
        raise not_found(job.id)  # it expired this instant
    return Sealer(runtime.options.vault).open_result(sealed)
