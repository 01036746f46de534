"""The ledgers that a command works on: the one that was named, or else all of this machine's default ones.

A command about one job asks `find` for it and its `Operator`. A command about many gives `each` what to do in one
ledger. Either way, a default ledger that cannot be read is put in `faults`, and hides no other.
"""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple, TypeVar

from mcp_jobs.ledger.operator import default_ledgers
from mcp_jobs.ledger.operator.diagnosis import diagnosed
from mcp_jobs.ledger.operator.operator import Operator, no_such_job
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError, LedgerError, in_words
from mcp_jobs.model.wire import Json

T = TypeVar("T")


class Found(NamedTuple):
    operator: Operator
    row: JobRow


class Ledgers:
    def __init__(self, location: str | None, server: str | None, opened: AsyncExitStack) -> None:
        self.faults: dict[str, JobError] = {}
        """Why a default ledger is left out, by its path."""
        self._location = location
        self._server = server
        self._opened = opened
        self._operators: dict[str, Operator] = {}
        self._names: dict[str, str] = {}
        self._looking = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, location: str | None, server: str | None) -> AsyncIterator["Ledgers"]:
        """With a `server`, only that one's jobs are seen."""
        async with AsyncExitStack() as opened:
            ledgers = cls(location, server, opened)
            if location:
                ledgers._operators[location] = await opened.enter_async_context(Operator.open(location, server))
            else:
                _allow_many_files()
                await ledgers.look_again()
                ledgers._refuse_if_none_is_left()
            yield ledgers

    async def look_again(self) -> None:
        """Open the default ledgers that have appeared or been repaired, and forget those that have gone."""
        if self._location:
            return
        async with self._looking:
            paths = default_ledgers.paths()
            self._names = default_ledgers.known_names(paths)
            server = self._server and self.stored_name(self._server)
            wanted = map(str, default_ledgers.paths(server) if server else paths)
            operators, faults = {}, {}
            for path in wanted:
                try:
                    opening = Operator.open(path, server)
                    operators[path] = self._operators.get(path) or await self._opened.enter_async_context(opening)
                except JobError as error:
                    faults[path] = error
            self._operators, self.faults = operators, faults

    def _refuse_if_none_is_left(self) -> None:
        if self._operators:
            return
        if len(self.faults) > 1:
            raise LedgerError("No default ledger can be read.", " ".join(map(in_words, self.faults.values())))
        if self.faults:
            raise self.faults.popitem()[1]
        if self._server:
            others = ", ".join(map(repr, sorted(self._names.values())))
            hint = "Check the name. If the server sets `ledger`, give that as --ledger."
            hint += f" Servers with a default ledger: {others}." if others else ""
            raise LedgerError(f"There is no ledger of a server {self._server!r}.", hint, code="no_ledger")

    def raise_any_fault(self) -> None:
        """For a command whose answer would be wrong if it left a ledger out."""
        if self.faults:
            raise LedgerError("Not every default ledger can be read.", "Name one with --server or --ledger.")

    @property
    def operators(self) -> list[Operator]:
        return list(self._operators.values())

    @property
    def place(self) -> str:
        """Where the jobs are, in words."""
        return self.operators[0].database.name if len(self._operators) == 1 else "this machine's default ledgers"

    def now(self) -> float:
        return self.operators[0].database.now() if self._operators else time.time()

    async def each(self, work: Callable[[Operator], Awaitable[T]]) -> list[T]:
        """What `work` gives in each ledger that can be read. If there is only one, its fault is raised."""
        results, operators = [], self._operators
        for path, operator in operators.items():
            try:
                results.append(await work(operator))
            except LedgerError as error:
                if len(operators) == 1:
                    raise
                self.faults[path] = error
        return results

    async def rows(self, work: Callable[[Operator], Awaitable[Iterable[JobRow]]]) -> list[Found]:
        """The jobs that `work` gives in each ledger, newest first. A job's number in SQLite is a time."""

        async def in_one(operator: Operator) -> list[Found]:
            return [Found(operator, row) for row in await work(operator)]

        found = [job for jobs in await self.each(in_one) for job in jobs]
        return sorted(found, key=lambda job: job.row.number, reverse=True)

    async def find_all(self, job_ids: Sequence[str]) -> list[Found]:
        """Those that exist, oldest first."""
        return (await self.rows(lambda operator: operator.find_all(job_ids)))[::-1]

    async def find(self, job_id: str) -> Found:
        if not (found := await self.find_all([job_id])):
            raise no_such_job(job_id, self.place)
        return found[0]

    async def servers(self) -> list[str]:
        return sorted({self.known_name(server) for servers in await self.each(Operator.servers) for server in servers})

    async def diagnosed(self, found: Sequence[Found]) -> list[Json]:
        """The jobs as a list shows them, in the same order."""
        parts = await self.each(lambda operator: diagnosed(operator, [row for its, row in found if its is operator]))
        jobs = {job["jobId"]: job for part in parts for job in part}
        return [self.named(jobs[row.id]) for _, row in found if row.id in jobs]

    def known_name(self, server: str) -> str:
        return self._names.get(server, server)

    def stored_name(self, server: str) -> str:
        return next((stored for stored, known in self._names.items() if known == server), server)

    def named(self, entry: Json) -> Json:
        """A job, or anything else that has a `server`, with that server's name as people know it."""
        return entry | {"server": self.known_name(entry["server"])}


def _allow_many_files() -> None:
    """An open ledger takes three files, and macOS allows a process only 256 unless it asks for more."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            if 0 <= now < 10_000:
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(10_000, most) if most >= 0 else 10_000, most))
