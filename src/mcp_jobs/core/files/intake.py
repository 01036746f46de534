"""Copies a job's inputs into the store as soon as the job exists, since links expire while jobs wait.

The process that accepted the job does it, under a lease. If that falls silent, any other begins again.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from mcp_jobs.core.background import Background
from mcp_jobs.core.files.shelf import Shelf
from mcp_jobs.core.files.sources import is_here
from mcp_jobs.core.files.transfer import off_loop
from mcp_jobs.ledger import file_holds
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError, LedgerError, ServerStopping

logger = logging.getLogger("mcp_jobs")

COPIES_PER_OWNER = 8
LONGEST_RENEWAL = 2.0  # also how long a canceled job's download may go on
POLL = 0.1


class Intake:
    """`name` is this process's, as its worker has it."""

    def __init__(self, shelf: Shelf, background: Background, name: str) -> None:
        self._shelf = shelf
        self._ledger = shelf.ledger
        self._background = background
        self._name = name
        self._copying: dict[str, asyncio.Task[None]] = {}
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def begin(self, job: JobRow) -> asyncio.Task[None]:
        """The task ends early if another process is at it, or the ledger is away."""
        if job.id not in self._copying:
            self._copying[job.id] = task = self._background.spawn(self._copy_in_turn(job))
            task.add_done_callback(lambda _: self._copying.pop(job.id))
        return self._copying[job.id]

    def has_begun(self, job: JobRow) -> bool:
        return job.id in self._copying

    async def finish(self, job: JobRow) -> JobRow:
        """The job once it has all of its inputs, whoever copies them, or has ended."""
        pause = 0.0
        while job.to_copy and not job.ended:
            await asyncio.sleep(pause)
            copying = self.begin(job)
            await asyncio.wait([copying])
            if copying.cancelled() or (latest := await self._ledger.job(job.id)) is None:
                raise ServerStopping("server_stopping", "The server stopped while it copied a file.", "Try again.")
            job, pause = latest, min(2 * pause + POLL, LONGEST_RENEWAL / 2)
        return job

    async def _copy_in_turn(self, job: JobRow) -> None:
        async with self._turns.setdefault(job.owner, asyncio.Semaphore(COPIES_PER_OWNER)):
            await self._copy_under_lease(job)

    async def _copy_under_lease(self, job: JobRow) -> None:
        lease = self._shelf.options.lease
        has_all = await off_loop(all, map(is_here, job.to_copy.values()))
        hold = partial(file_holds.lease_copying, job.id, self._name, lease, may_begin=has_all)
        with suppress(LedgerError, ServerStopping):
            if not await self._ledger.transact(hold):
                return
            copy = asyncio.create_task(self._copy(job))
            try:
                while not (await asyncio.wait([copy], timeout=min(lease / 3, LONGEST_RENEWAL)))[0]:
                    with suppress(LedgerError):
                        latest = await self._ledger.job(job.id)
                        if latest is None or latest.ended or not await self._ledger.transact(hold):
                            copy.cancel()
            finally:
                copy.cancel()
                await asyncio.wait([copy])
                done = not copy.cancelled() and copy.exception() is None
                with suppress(OSError):
                    await self._shelf.scratch.remove(job.id, digest(self._name))
                await self._ledger.transact(partial(file_holds.end_copying, job.id, self._name, done=done))

    async def _copy(self, job: JobRow) -> None:
        try:
            row = await self._ledger.job(job.id)
            while row and not row.ended and (left := row.to_copy):
                key, source = next(iter(left.items()))
                row = await self._shelf.take_in(row, key, source, digest(self._name))
        except (LedgerError, ServerStopping):
            raise
        except JobError as error:
            await self._fail(job, error)
        except Exception:
            logger.exception("Cannot copy a file of %s into the store", job.id, extra={"job_id": job.id})
            hint = "Starting it again may work. The server's operator can see the details."
            await self._fail(job, JobError("files_unavailable", "The job's file could not be stored.", hint))

    async def _fail(self, job: JobRow, error: JobError) -> None:
        def fail(row: JobRow) -> None:
            if not row.ended and row.to_copy:
                lifecycle.fail(row, error)

        copiers = await file_holds.copiers(self._ledger, [job.id])
        if (job.id, self._name) in copiers:  # else another process has taken over, and cleared our scratch files
            await self._ledger.update(job.id, fail)
