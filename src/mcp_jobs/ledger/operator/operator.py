"""A ledger as its operator sees it: every owner's jobs, of every server unless one is named. It runs no job."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import cast

from pydantic_core import from_json

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.drivers.location import database_at, file_of
from mcp_jobs.ledger.drivers.sqlite.visiting import VisitedSqlite
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Start, Update
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.events import END_TYPES
from mcp_jobs.model.wire import Json

POLL = 0.1
BY_OPERATOR = "The server's operator canceled the job."

SERVERS = "SELECT server FROM feeds UNION SELECT server FROM schedules ORDER BY server"
JOBS = f"SELECT {COLUMNS} FROM jobs WHERE id = ANY($1)"

_JOB_ID = re.compile(r"job_[a-z2-7]+")


def no_such_job(job_id: str, place: str) -> JobError:
    message = f"There is no job {job_id[:80]!r} in {place}."
    return JobError("not_found", message, "Check the id and the ledger. A finished job expires in time.")


class Operator:
    def __init__(self, ledger: Ledger, server: str | None) -> None:
        self.database = ledger.database
        self.server = server
        self._transact = ledger.transact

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
        await self._transact(lambda tx: Batch(tx, server, [change], None).run())
        if change.error:
            raise change.error
        return cast("JobRow", change.result)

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
        row = await self.find(job_id)
        if not row.ended:
            row = await self.write(row.server, Update(job_id, partial(lifecycle.cancel, reason=BY_OPERATOR)))
        while row.cancel_by:
            await asyncio.sleep(POLL)
            if self.database.now() < row.cancel_by:
                row = await self.find(job_id)
            else:
                row = await self.write(row.server, Update(job_id, partial(lifecycle.pass_time, take_over=False)))
        if row.status != "canceled":
            raise JobError("conflict", f"The job has already {row.status}, and an end is final.")
        return row
