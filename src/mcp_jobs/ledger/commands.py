"""The commands that one server's jobs run on this machine, and their end when their job is over.

Each job has a folder, with a folder for each of its commands. The ledger has no record of them. Whoever has the ledger
open compares the folders with the jobs' rows, so an operator's cancel reaches a command while no server runs.
"""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from mcp_jobs.ledger.drivers.location import default_path, file_of
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.places import has_retired
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.processes.command import Command, Order, Watcher, end_all

WATCHER = "mcp_jobs.ledger.operator.watching:is_over_at"
OF_CLEANUP = ".cleanup"  # a cleanup's commands run after their job's end


class Commands:
    def __init__(self, ledger: Reads) -> None:
        self._ledger = ledger
        self._latest: dict[str, asyncio.Task[None]] = {}
        """By a job's folder, the last of the changes to it that are under way."""

    @cached_property
    def _root(self) -> str:
        """The folder of all commands. A server has one for all PostgreSQL ledgers, as two URLs may name one ledger."""
        file, server = file_of(self._ledger.database), self._ledger.server
        return str(Path(f"{file}.commands", digest(server)) if file else default_path(server).with_suffix(".commands"))

    async def start(self, claim: JobRow, key: str, order: Order, until: float | None) -> Command:
        """Start the command, unless it runs or has an exit."""
        name = _folder_name(claim)
        command = Command(Path(self._root, name, digest(key)))
        if url := getattr(self._ledger.database, "url", None):  # a job in PostgreSQL can be ended from another machine
            order["watcher"] = Watcher(function=WATCHER, arguments=[url, self._ledger.server, name])

        def start() -> None:
            Path(self._root).mkdir(mode=0o700, parents=True, exist_ok=True)
            command.folder.parent.mkdir(exist_ok=True)
            self._label_of(name).touch()
            command.start_or_take_up(order, until)

        await asyncio.shield(self._in_turn(name, start))
        return command

    async def end(self, claim: JobRow, key: str) -> None:
        name = _folder_name(claim)
        await asyncio.shield(self._in_turn(name, Command(Path(self._root, name, digest(key))).end))

    def end_all(self, name: str) -> asyncio.Future[None] | None:
        """Begin to kill the commands of a job, if it has any. `name` is its id, or as `_folder_name` gives it."""
        if name not in self._latest and not os.path.isdir(f"{self._root}/{name}"):  # noqa: PTH112 (every job asks)
            return None
        return asyncio.shield(self._in_turn(name, partial(end_all, Path(self._root, name))))

    def end_those_of(self, claim: JobRow) -> asyncio.Future[None] | None:
        return self.end_all(_folder_name(claim))

    async def is_over(self, claim: JobRow) -> bool:
        return await self.is_over_by_name(_folder_name(claim)) is not False

    async def is_over_by_name(self, name: str) -> bool | None:
        """None for a job that the ledger does not know."""
        if (row := await self._ledger.job(name.removesuffix(OF_CLEANUP))) is None:
            return None
        if name.endswith(OF_CLEANUP):
            return has_retired(row)
        # A cancel reaches a job's children only as the job ends, which may take a server. So ancestors count too.
        while row and not (row.ended or row.cancel_by):
            if not row.parent:
                return False
            row = await self._ledger.job(row.parent)
        return True

    async def sweep(self) -> None:
        """Kill the commands of the jobs that are over, or have expired."""
        endings = []
        for name in self._names():
            is_over = await self.is_over_by_name(name)
            with suppress(OSError):
                if is_over is False:
                    os.utime(Path(self._root, name))  # tells its supervisors that they need not watch the ledger
                elif is_over or self._label_of(name).exists():
                    endings.append(self.end_all(name))
        await asyncio.gather(*filter(None, endings))

    def _label_of(self, name: str) -> Path:
        """The file which says that a job is this ledger's. A job that the ledger does not know may be another's."""
        return Path(self._root, name, f"{digest(self._ledger.database.name)}.ledger")

    def _names(self) -> list[str]:
        with suppress(OSError):
            return [path.name for path in Path(self._root).iterdir() if path.name.startswith("job_")]
        return []

    def _in_turn(self, name: str, change: Callable[[], None]) -> asyncio.Task[None]:
        """In a thread, after the job's earlier changes. Otherwise a kill could overtake the start that it follows."""
        earlier = self._latest.get(name)

        async def run() -> None:
            try:
                if earlier:
                    await asyncio.wait([earlier])
                await asyncio.to_thread(change)
            finally:
                if self._latest[name] is task:
                    del self._latest[name]

        task = self._latest[name] = asyncio.create_task(run())
        return task


def _folder_name(claim: JobRow) -> str:
    return claim.id + OF_CLEANUP * claim.ended
