"""The jobs that a process lists, and those that it only counts because they have another environment."""

from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from typing import NamedTuple

from mcp_jobs.ledger.environments import in_words
from mcp_jobs.ledger.holdups import living
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.states import ENDS, STATUSES

READ_AT_ONCE = 500


class Stranded(NamedTuple):
    jobs: int = 0
    variables: str = ""
    """The names of those that differ, in words. If no job is stranded, they are why other jobs are not listed."""


async def newest(
    reads: Reads, environment: str, owner: str | None, statuses: Collection[str], before: int | None, limit: int
) -> list[JobRow]:
    environments, found = reads.environments(), []
    async with aclosing(_newest_first(reads, owner, statuses, before, limit)) as rows:
        async for row in rows:
            if await environments.admits(environment, row.environment):
                found.append(row)
            if len(found) == limit:
                break
    return found


async def stranded(reads: Reads, environment: str, owner: str) -> Stranded:
    """The owner's unfinished jobs whose environment neither this process has, nor any other that runs."""
    environments, count, variables = reads.environments(), 0, set[str]()
    if not environment or len(await environments.ids()) < 2:
        return Stranded()
    running = {process.report.environment for process in await living(reads.database, reads.server)}
    async for row in _newest_first(reads, owner, {*STATUSES} - {*ENDS}, None, READ_AT_ONCE):
        names = await environments.differing(environment, row.environment)
        if names and not any([await environments.admits(each, row.environment) for each in running]):
            count, variables = count + 1, variables.union(names)
    if not count:  # jobs that have ended, or that another process runs, are missing from the list all the same
        for each in {row.environment for row in await reads.jobs(owner, (), None, READ_AT_ONCE)}:
            variables.update(await environments.differing(environment, each))
    return Stranded(count, in_words(variables))


async def _newest_first(
    reads: Reads, owner: str | None, statuses: Collection[str], before: int | None, first_page: int
) -> AsyncGenerator[JobRow]:
    size = first_page
    while rows := await reads.jobs(owner, statuses, before, size):
        for row in rows:
            yield row
        if len(rows) < size:
            return
        before, size = rows[-1].number, READ_AT_ONCE
