"""A ledger as its operator sees it: every owner's jobs, of every server unless one is named. It runs no job."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import cast

from pydantic_core import from_json

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.children import BY_KEY
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.drivers.location import database_at, file_of
from mcp_jobs.ledger.drivers.sqlite.visiting import VisitedSqlite
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Start, Update
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import retry_key
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.events import END_TYPES
from mcp_jobs.model.wire import Json

POLL = 0.1
ID_LENGTH = 30
BY_OPERATOR = "The server's operator canceled the job."

SERVERS = "SELECT server FROM feeds UNION SELECT server FROM schedules ORDER BY server"
JOBS = f"SELECT {COLUMNS} FROM jobs WHERE id = ANY($1)"

_JOB_ID = re.compile(r"job_[a-z2-7]+")


def no_such_job(job_id: str, place: str) -> JobError:
    message = f"There is no job {job_id[:80]!r} in {place}."
    if job_id.startswith("job_") and len(job_id) < ID_LENGTH:
        return JobError("not_found", message, f"Give the whole id, which has {ID_LENGTH} characters.")
    return JobError("not_found", message, "Check the id and the ledger. A finished job expires in time.")


def refusal_to_cancel(row: JobRow) -> JobError | None:
    if row.ended and row.status != "canceled":
        return JobError("conflict", f"The job has already {row.status}, and an end is final.")
    return None


class Operator:
    def __init__(self, ledger: Ledger, server: str | None) -> None:
        self.database = ledger.database
        self.server = server
        self.transact = ledger.transact
        self._ledger = ledger

    @classmethod
    @asynccontextmanager
    async def open(cls, location: str | None, server: str | None) -> AsyncIterator["Operator"]:
        try:
            database = database_at(location, server or "")
        except ValueError as error:
            raise JobError("invalid_arguments", str(error)) from None
        ledger = Ledger(VisitedSqlite(file) if (file := file_of(database)) else database, server or "")
        await ledger.open(create=False)
        try:
            yield cls(ledger, server)
        finally:
            await ledger.close()

    def reader(self, server: str) -> Ledger:
        """One server's part of the ledger, for reading only."""
        return Ledger(self.database, server)

    async def write(self, server: str, change: Start | Update) -> JobRow:
        await self.write_all([(server, change)])
        if change.error:
            raise change.error
        return cast("JobRow", change.result)

    async def write_all(self, changes: Sequence[tuple[str, Start | Update]]) -> None:
        """Commit changes, each with its server's name. Afterwards each has its `result`, or its refusal as `error`."""
        for server in sorted({server for server, _ in changes}):
            its = [change for name, change in changes if name == server]
            if self._ledger.listeners:  # this is a running server's own ledger, whose worker must hear of the commit
                await asyncio.gather(*map(self._ledger.write, its), return_exceptions=True)
            else:
                await self.transact(partial(_run_batch, server, its))
                await self.reader(server).commands.sweep()  # no server may be there to kill a canceled job's commands
        for _, change in changes:
            if change.error and type(change.error) is not JobError:
                raise change.error

    async def all_servers(self) -> list[str]:
        return [server for (server,) in await self.database.fetch(SERVERS)]

    async def servers(self) -> list[str]:
        return [self.server] if self.server else await self.all_servers()

    async def find(self, job_id: str) -> JobRow:
        if not (rows := await self.find_all([job_id])):
            raise no_such_job(job_id, self.database.name)
        return rows[0]

    async def find_all(self, job_ids: Sequence[str]) -> list[JobRow]:
        """Those that exist, oldest first."""
        ids = [job_id for job_id in job_ids if _JOB_ID.fullmatch(job_id)]
        rows = map(JobRow.from_stored, await self.database.fetch(JOBS, ids) if ids else ())
        return sorted((row for row in rows if self.server in (None, row.server)), key=lambda row: row.number)

    async def retries_of(self, rows: Sequence[JobRow]) -> dict[str, JobRow]:
        """The retry of each job that has one, by that job's id."""
        job_ids = {retry_key(row.id): row.id for row in rows if row.status in ("failed", "canceled")}
        found = map(JobRow.from_stored, await self.database.fetch(BY_KEY, [*job_ids]) if job_ids else ())
        return {job_ids[str(retry.key)]: retry for retry in found}

    async def follow(self, row: JobRow) -> AsyncIterator[Json]:
        """The job's events, from the first to the end."""
        reader, after = self.reader(row.server), 0
        while True:
            bodies = await reader.events(row, after)
            for event in map(from_json, bodies):
                yield event
                if event["type"] in END_TYPES:
                    return
                after = event["sequence"]
            if not bodies:
                await self.find(row.id)  # it may have expired
                await asyncio.sleep(POLL)

    async def cancel(self, job_id: str) -> JobRow:
        """The job, once it is canceled. That takes no running server: this waits out the handler's time itself."""
        rows = [await self.find(job_id)]
        if not rows[0].ended:
            rows = await self.await_cancels(await self.request_cancels(rows))
        if not rows:
            raise no_such_job(job_id, self.database.name)
        if error := refusal_to_cancel(rows[0]):
            raise error
        return rows[0]

    async def request_cancels(self, rows: Sequence[JobRow]) -> list[JobRow]:
        return await self.update_all(rows, partial(lifecycle.cancel, reason=BY_OPERATOR))

    async def await_cancels(self, rows: Sequence[JobRow]) -> list[JobRow]:
        """The jobs, once none of them is still stopping. One that has expired meanwhile is left out."""
        ended = [row for row in rows if not row.cancel_by]
        while stopping := [row.id for row in rows if row.cancel_by]:
            await asyncio.sleep(POLL)
            rows, now = await self.find_all(stopping), self.database.now()
            overdue = {row.id: row for row in rows if row.cancel_by and row.cancel_by <= now}
            rows = [row for row in rows if row.id not in overdue]
            rows += await self.update_all([*overdue.values()], partial(lifecycle.pass_time, take_over=False))
            ended += [row for row in rows if not row.cancel_by]
        return ended

    async def update_all(self, rows: Sequence[JobRow], apply: Callable[[JobRow], None]) -> list[JobRow]:
        """The jobs after the change. One that has expired is left out."""
        changes = [(row.server, Update(row.id, apply, row.parent)) for row in rows]
        await self.write_all(changes)
        return [change.result for _, change in changes if change.result]


async def _run_batch(server: str, changes: Sequence[Start | Update], tx: Transaction) -> None:
    await Batch(tx, server, changes, None).run()
