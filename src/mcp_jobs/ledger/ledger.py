"""The ledger's writing side: group commit.

While one transaction waits for the disk, changes queue up, and the next transaction takes them all.
A batch that is refused is tried again in halves, so that only the change that is to blame fails.
"""

import asyncio
import contextvars
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, cast

from mcp_jobs.ledger import journal
from mcp_jobs.ledger.batch import PART_SIZE, Batch
from mcp_jobs.ledger.commands import Commands
from mcp_jobs.ledger.database import Database, NoRoom, OneStatement, Refused, T, Transaction, Work
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.changes import Change, Start, Update
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import LedgerError, ServerStopping
from mcp_jobs.model.journal import JournalChange

logger = logging.getLogger("mcp_jobs")

BATCH_SIZE = 500  # changes; more would keep other processes waiting for too long


class Listener(Protocol):
    """Told of commits, on the event loop."""

    def committed(self, batch: Batch) -> None: ...

    def changed_elsewhere(self) -> None: ...


class Ledger(Reads):
    """The jobs, events and feeds of the server called `server`."""

    def __init__(self, database: Database, server: str) -> None:
        super().__init__(database, server)
        self.commands = Commands(self)
        self.claimant: Claimant | None = None
        self.listeners: list[Listener] = []
        self.skew = 0.0
        """Seconds added to the database's clock, so that a test need not wait."""
        self._queue: deque[Change] = deque()
        self._taken: list[Change] | None = None
        self._halves: deque[list[Change]] = deque()
        self._claims_too = True  # not in a half: a claim may be what was refused
        self.committing = False
        self._lock = threading.Lock()
        self._last_fault = ""
        self._closed = False
        self._gathering = False

    async def open(self, *, create: bool = True) -> None:
        self._loop = asyncio.get_running_loop()
        await self.database.open(partial(self._on_loop, self._tell_of_foreign_commit), create=create)

    async def close(self) -> None:
        self.claimant = None
        self._commit_soon()  # what is being gathered
        with self._lock:
            self._closed = True
        await self.database.close()
        while self._halves or self._queue:  # these came behind the last commit
            for change in self._halves.popleft() if self._halves else [self._queue.popleft()]:
                self._refuse(change)

    @property
    def failing(self) -> bool:
        """Whether the latest batch could not be written."""
        return bool(self._last_fault)

    def now(self) -> float:
        return self.database.now() + self.skew

    def send(self, change: Change, *, with_others: bool = False) -> None:
        """Queue a change, from any thread. Changes are committed in the order sent.

        `with_others`, on the event loop only, waits for what else this turn of the loop brings.
        """
        with self._lock:
            if self._closed:
                return self._refuse(change)
            self._queue.append(change)
        if not with_others:
            self._commit_soon()
        elif not self._gathering:
            self._gathering = True
            self._loop.call_soon(self._commit_gathered)
        return None

    def add_entry_alone(self, claim: JobRow, change: JournalChange, done: Callable[[bool], None]) -> bool:
        """Try to store a step with one statement, without reading its job's row. Returns whether that is being tried.

        It is for one small step while there is no commit to share, and only after the attempt's first step, which has
        made every change to the row that a step makes. `done` is told on the event loop whether the step is on disk.
        If it is not, an `Update` finds out why.
        """
        entry = change.added[0] if len(change.added) == 1 and not (change.unordered or change.dropped) else None
        if not (entry and self.database.runs_statements_alone) or len(entry.value) > PART_SIZE:
            return False
        if entry.traces and not entry.traces.keys().isdisjoint(("questions", "steered")):
            return False
        with self._lock:
            if self.committing or self._queue or self._halves or self._closed:
                return False
            self.committing = True

        async def insert(tx: Transaction) -> bool:
            return bool(await tx.fetch(journal.INSERT_FENCED, *journal.to_stored(claim.number, entry), claim.fence))

        def finish(is_stored: bool | None, error: Exception | None) -> None:
            self._on_loop(done, bool(is_stored))
            self.committing = False
            self._commit_soon()

        self.database.transact(OneStatement(insert), finish)
        return True

    async def write(self, change: Change) -> Any:
        """Commit a change and return its result. If the caller is cancelled, it is committed all the same."""
        future = self._loop.create_future()
        change.done = lambda change: _resolve(future, change.result, change.error)
        self.send(change, with_others=True)
        return await future

    async def update(self, job_id: str, apply: Callable[[JobRow], None]) -> JobRow:
        return cast("JobRow", await self.write(Update(job_id, apply)))

    async def transact(self, work: Work[T]) -> T:
        """Run `work` in a transaction of its own, for tables that a batch does not touch."""
        future: asyncio.Future[T] = self._loop.create_future()

        async def run(tx: Transaction) -> T:
            tx.now += self.skew
            return await work(tx)

        self._transact(run, partial(self._on_loop, _resolve, future))
        return await future

    async def claim(self, claimant: Claimant) -> list[JobRow]:
        """Claim now, in a transaction of its own, for a worker that takes jobs only when it is told to."""
        future: asyncio.Future[list[JobRow]] = self._loop.create_future()

        async def run(tx: Transaction) -> Batch:
            tx.now += self.skew
            claimant.backlog = True
            return await Batch(tx, self.server, [], claimant).run()

        def finish(batch: Batch | None, error: Exception | None) -> None:
            for row in batch.claimed if batch else ():
                claimant.hold(row)
            self._on_loop(hand_over, batch, error)

        def hand_over(batch: Batch | None, error: Exception | None) -> None:
            """In one callback, or a quick job could end before the caller hears that it was claimed."""
            try:
                self._deliver([], batch)
            finally:
                _resolve(future, batch and batch.claimed, error)

        self._transact(run, finish)
        return await future

    async def delivered(self) -> None:
        """Return once the listeners have heard of every commit that could be read when this was called."""

        async def nothing(tx: Transaction) -> None:
            pass

        await self.transact(nothing)

    def claim_soon(self) -> None:
        """Look for queued jobs, if the claimant has room."""
        if self.claimant:
            self.claimant.backlog = True
        self._commit_soon()

    def _transact(self, work: Work[T], done: Callable[[T | None, Exception | None], None]) -> None:
        if self._closed:
            raise _closed()
        self.database.transact(work, done)

    def _refuse(self, change: Change) -> None:
        change.error = _closed()
        self._on_loop(self._deliver, [change], None)

    def _commit_gathered(self) -> None:
        self._gathering = False
        self._commit_soon()

    def _commit_soon(self) -> None:
        with self._lock:
            claimant = self.claimant
            may_claim = claimant and claimant.backlog and claimant.free > 0
            if self.committing or not (self._queue or self._halves or may_claim):
                return
            self.committing = True
        self.database.transact(self._run_batch, self._finish_batch)

    def _take(self) -> list[Change]:
        if self._taken is None:
            self._claims_too = not self._halves
            if self._halves:
                self._taken = self._halves.popleft()
            else:
                self._taken = [self._queue.popleft() for _ in range(min(len(self._queue), BATCH_SIZE))]
        elif self.claimant:
            self.claimant.backlog = True  # the batch is being run again, and has given up what it chose
        return self._taken

    async def _run_batch(self, tx: Transaction) -> Batch:
        tx.now += self.skew
        changes = self._take()
        return await Batch(tx, self.server, changes, self.claimant if self._claims_too else None).run()

    def _finish_batch(self, batch: Batch | None, error: Exception | None) -> None:
        changes = self._taken if self._taken is not None else self._take()
        self._taken = None
        if error and self._may_fare_better_apart(changes, error):
            middle = len(changes) // 2
            self._halves.extendleft(filter(None, (changes[middle:], changes[:middle])))
            changes, error = [], None
        if batch is None:
            for change in changes:
                change.error = error
        if claimant := self.claimant:
            for row in batch.claimed if batch else ():
                claimant.hold(row)
            if batch is None or any(_makes_work(row, claimant) for row in batch.changed.values()):
                claimant.backlog = True
        if batch or error:
            self._log_fault(error)
        self._on_loop(self._deliver, changes, batch)
        self.committing = False
        if batch or self._queue or self._halves:  # after a fault, claims wait for the next tick rather than spin
            self._commit_soon()

    def _may_fare_better_apart(self, changes: list[Change], error: Exception) -> bool:
        if isinstance(error, LedgerError) and not isinstance(error, Refused):
            return False  # an outage, or a commit that may have succeeded
        if len(changes) != 1:
            return bool(changes)
        is_start_without_room = isinstance(error, NoRoom) and isinstance(changes[0], Start)
        return self._claims_too and self.claimant is not None and not is_start_without_room

    def _log_fault(self, error: Exception | None) -> None:
        fault = str(error or "")
        if fault and fault != self._last_fault:
            logger.error("Cannot write to %s: %s", self.database.name, fault)
        self._last_fault = fault

    def _deliver(self, changes: list[Change], batch: Batch | None) -> None:
        if batch:
            self.recent.remember(batch)
        for change in changes:
            if change.done:
                change.done(change)
        if batch:
            for listener in self.listeners:
                listener.committed(batch)

    def _tell_of_foreign_commit(self) -> None:
        self.recent.unfinished.clear()
        self.recent.completed.clear()  # the commit may have purged one
        for listener in self.listeners:
            listener.changed_elsewhere()

    def _on_loop(self, callback: Callable[..., None], *arguments: Any) -> None:
        with suppress(RuntimeError):  # the loop is closed, so nobody is left to tell
            self._loop.call_soon_threadsafe(callback, *arguments, context=contextvars.Context())


def _closed() -> ServerStopping:
    return ServerStopping("server_stopping", "The server has stopped, so nothing was written.", "Try again later.")


def _makes_work(row: JobRow, claimant: Claimant) -> bool:
    """Whether the row is queued now, or has made room under a limit."""
    return row.tool in claimant.policies if row.lane else row.worker is None and claimant.is_limited(row.tool)


def _resolve(future: "asyncio.Future[Any]", result: Any, error: Exception | None) -> None:
    if future.done():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)
