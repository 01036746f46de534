"""What the operator may do with a job, and the requests that do it. The rules themselves are in `ledger/operator`."""

from dataclasses import replace

from mcp_jobs.cli.operating.dashboard.queries import Query
from mcp_jobs.ledger.operator import answers, bulk, pausing, retry
from mcp_jobs.ledger.operator.diagnosis import summary, without_nones
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.model.wire import Json


def in_list(row: JobRow, job: Json) -> list[str]:
    """The actions that the row alone allows. `job` is its diagnosis."""
    if not row.ended:
        return [] if job.get("cancelRequested") else ["cancel"]
    return [] if "retriedAs" in job or retry.refusal(row) else ["retry"]


async def in_panel(operator: Operator, row: JobRow, job: Json) -> Json:
    """The job's `actions`, or in `noRetry` what to do instead. `job` is its story."""
    actions = in_list(row, job)
    if actions != ["retry"]:
        is_wanted = row.status in ("failed", "canceled") and "retriedAs" not in job
        return without_nones(actions=actions, noRetry=await _instead_of_retry(operator, row) if is_wanted else None)
    if await _needs_a_choice(operator, row):
        actions = ["retryKeepingSteps"]
    if actions != ["retry"] or retry.saves_work(row) or job["steps"] or job["answers"]:
        actions += ["retryFromStart", "retryFromStep"]
    return {"actions": actions}


async def _needs_a_choice(operator: Operator, row: JobRow) -> bool:
    """Whether a plain retry is refused, as the job's cleanup may have undone what it would keep."""
    try:
        if summary(row).get("cleanup"):  # a plan reads all that the job has stored
            await retry.plan(operator, row, retry.Redo())
    except JobError as error:
        if error.code != "conflict":
            raise
        return True
    return False


async def _instead_of_retry(operator: Operator, row: JobRow) -> Json | None:
    """A `text`, which may lead up to a link to `jobId`."""
    if advice := await retry.advice_for_child(operator, row):
        return {"text": f"{retry.IS_A_CHILD} {advice.text}", "jobId": advice.job_id}
    return {"text": in_words(error)} if (error := retry.refusal(row)) else None


class Actions:
    """Each method takes the query, and the parts of its path."""

    def __init__(self, ledgers: Ledgers) -> None:
        self._ledgers = ledgers

    async def cancel(self, query: Query, job_id: str) -> Json:
        operator, _ = await self._ledgers.find(job_id)
        return self._summary(await operator.cancel(job_id))

    async def plan(self, query: Query, job_id: str) -> Json:
        return (await retry.plan(*await self._ledgers.find(job_id), query.redo))._asdict()

    async def retry(self, query: Query, job_id: str) -> Json:
        operator, _ = await self._ledgers.find(job_id)
        return self._summary((await retry.retry(operator, job_id, query.keep_steps, from_step=query.from_step)).job)

    async def answer(self, query: Query, job_id: str) -> Json:
        operator, _ = await self._ledgers.find(job_id)
        return self._summary(await answers.answer(operator, job_id, query.answers))

    async def pause(self, query: Query) -> Json:
        return await self._set_paused(query, True)

    async def resume(self, query: Query) -> Json:
        return await self._set_paused(query, False)

    async def matching(self, query: Query, action: str) -> Json:
        """The ids of all jobs that the list's filters select for a retry or a cancel."""
        filters = await query.filters(self._ledgers)
        usual = bulk.RETRIED_BY_DEFAULT if action == "retry" else bulk.CANCELED_BY_DEFAULT
        chosen = await bulk.by_filters(self._ledgers, replace(filters, statuses=filters.statuses or usual))
        return {"jobIds": [job.job_id for job in chosen]}

    async def retry_all(self, query: Query) -> Json:
        chosen = await bulk.by_ids(self._ledgers, query.job_ids)
        return _to_wire(await bulk.retry_all(chosen, query.redo, dry_run=query.dry_run))

    async def cancel_all(self, query: Query) -> Json:
        chosen = await bulk.by_ids(self._ledgers, query.job_ids)
        return _to_wire(await bulk.cancel_all(chosen, dry_run=query.dry_run))

    async def _set_paused(self, query: Query, paused: bool) -> Json:
        server = query.server and self._ledgers.stored_name(query.server)
        return {"tools": await pausing.set_paused(self._ledgers, query.tool or "", paused, server=server)}

    def _summary(self, row: JobRow) -> Json:
        return self._ledgers.named(summary(row))


def _to_wire(outcomes: list[bulk.Outcome]) -> Json:
    return {"outcomes": [outcome.to_wire() for outcome in outcomes]}
