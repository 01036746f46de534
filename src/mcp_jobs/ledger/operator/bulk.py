"""Retries or cancels many jobs, in commits so small that a running server goes on answering.

The jobs are chosen before any is changed, so a retry never picks up its own new jobs. Each job's change is safe to
repeat, so work that was interrupted is finished by asking for it again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from mcp_jobs.ledger.operator import retry, search
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator, no_such_job, refusal_to_cancel
from mcp_jobs.ledger.operator.retry import Redo
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import Status
from mcp_jobs.model.wire import Json

JOBS_PER_COMMIT = 100

# What filters select when they name no status. A job that was canceled was not wanted, so it is not retried unasked.
RETRIED_BY_DEFAULT: tuple[Status, ...] = ("failed",)
CANCELED_BY_DEFAULT: tuple[Status, ...] = ("pending", "running", "waiting")

Progress = Callable[[int, int], None]
"""Is told how many jobs have been seen to, and of how many."""


class Chosen(NamedTuple):
    job_id: str
    operator: Operator | None
    """None if no ledger has the job."""


class Outcome(NamedTuple):
    """What became of one job. In a dry run, what would."""

    job_id: str
    result: Literal["done", "already", "refused"]
    tool: str | None = None
    retried_as: str | None = None
    error: JobError | None = None

    def to_wire(self) -> Json:
        fields = {"tool": self.tool, "retriedAs": self.retried_as, "error": self.error and self.error.to_wire()}
        return {"jobId": self.job_id, "outcome": self.result} | {name: it for name, it in fields.items() if it}


async def by_ids(ledgers: Ledgers, job_ids: Sequence[str]) -> list[Chosen]:
    """Each once, in the order given."""
    operators = {row.id: operator for operator, row in await ledgers.find_all(job_ids)}
    return [Chosen(job_id, operators.get(job_id)) for job_id in dict.fromkeys(job_ids)]


async def by_filters(ledgers: Ledgers, filters: search.Filters, limit: int | None = None) -> list[Chosen]:
    """Oldest first, so that retries keep their order. With `limit`, of the newest so many, which a list would show."""
    if limit is not None:
        return [Chosen(row.id, operator) for operator, row in await search.newest(ledgers, filters, limit)][::-1]

    async def in_one(operator: Operator) -> list[Chosen]:
        return [Chosen(row.id, operator) async for rows in search.pages(operator, filters) for row in rows][::-1]

    return [job for jobs in await ledgers.each(in_one) for job in jobs]


async def retry_all(
    chosen: Sequence[Chosen], redo: Redo, *, dry_run: bool = False, progress: Progress | None = None
) -> list[Outcome]:
    """An outcome for each job, in the same order. A job that is refused spoils no other."""
    return await _in_pieces(chosen, partial(_retry_some, redo, dry_run), progress)


async def cancel_all(
    chosen: Sequence[Chosen], *, dry_run: bool = False, progress: Progress | None = None
) -> list[Outcome]:
    """As `retry_all`. All are told to stop first, so that their handlers wind down together."""
    stopping: list[Chosen] = []

    async def request(operator: Operator, rows: list[JobRow]) -> list[Outcome]:
        outcomes = [_of_cancel(row, "already" if row.ended else "done") for row in rows]
        if dry_run:
            return outcomes
        changed = await operator.request_cancels([row for row in rows if not row.ended])
        stopping.extend(Chosen(row.id, operator) for row in changed if row.cancel_by)
        return [*outcomes, *(_of_cancel(row, "done") for row in changed)]

    async def await_ends(operator: Operator, rows: list[JobRow]) -> list[Outcome]:
        return [_of_cancel(row, "done") for row in await operator.await_cancels(rows)]

    requested = await _in_pieces(chosen, request, progress)
    ended = {outcome.job_id: outcome for outcome in await _in_pieces(stopping, await_ends, None)}
    return [ended.get(outcome.job_id, outcome) for outcome in requested]


def _of_cancel(row: JobRow, result: Literal["done", "already"]) -> Outcome:
    error = refusal_to_cancel(row)
    return Outcome(row.id, "refused" if error else result, row.tool, error=error)


async def _retry_some(redo: Redo, dry_run: bool, operator: Operator, rows: list[JobRow]) -> list[Outcome]:
    earlier, outcomes = await operator.retries_of(rows), []
    starts: list[tuple[JobRow, Start]] = []

    async def prepare(row: JobRow) -> None:
        try:
            if made := earlier.get(row.id):
                retry.check_is_repeat(made, redo)
                outcomes.append(Outcome(row.id, "already", row.tool, made.id))
            else:
                starts.append((row, await retry.operators_start(operator, row, redo)))
        except JobError as error:
            if error.code not in ("conflict", "invalid_arguments", "not_found"):
                raise
            outcomes.append(Outcome(row.id, "refused", row.tool, error=error))

    await asyncio.gather(*map(prepare, rows))
    starts.sort(key=lambda pair: pair[0].number)
    if not dry_run:
        await operator.write_all([(row.server, start) for row, start in starts])
    for row, start in starts:
        if isinstance(start.error, JobError):
            outcomes.append(Outcome(row.id, "refused", row.tool, error=start.error))
        else:
            outcomes.append(Outcome(row.id, "done", row.tool, start.result and start.result.id))
    return outcomes


async def _in_pieces(
    chosen: Sequence[Chosen],
    work: Callable[[Operator, list[JobRow]], Awaitable[list[Outcome]]],
    progress: Progress | None,
) -> list[Outcome]:
    """Each piece is read anew, as its jobs may have changed or expired. A job's last outcome from `work` counts."""
    outcomes: list[Outcome] = []
    for operator, job_ids in _pieces(chosen):
        found = await work(operator, await operator.find_all(job_ids)) if operator else []
        by_id = {outcome.job_id: outcome for outcome in found}
        place = operator.database.name if operator else "any ledger that was searched"
        outcomes += [by_id.get(each) or Outcome(each, "refused", error=no_such_job(each, place)) for each in job_ids]
        if progress:
            progress(len(outcomes), len(chosen))
    return outcomes


def _pieces(chosen: Sequence[Chosen]) -> Iterator[tuple[Operator | None, list[str]]]:
    for operator, jobs in groupby(chosen, key=lambda job: job.operator):
        job_ids = [job.job_id for job in jobs]
        for start in range(0, len(job_ids), JOBS_PER_COMMIT):
            yield operator, job_ids[start : start + JOBS_PER_COMMIT]
