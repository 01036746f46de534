"""Carries one attempt's records to the ledger: in order, under its fence, and through any outage.

A *record* here is one change of the job's row, such as an event, a journal entry or the outcome. Only one write of
records is in flight at a time, so a chatty job cannot crowd the others out of a commit. If the ledger keeps refusing
one record but takes other writes, the job fails.
"""

import asyncio
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from mcp_jobs.handler.attempt import uncancellable_future
from mcp_jobs.ledger.database import NoRoom, Refused
from mcp_jobs.ledger.journal import finished_steps
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record import cleanups, lifecycle, suspensions
from mcp_jobs.ledger.record.changes import Change, Update
from mcp_jobs.ledger.record.row import Fenced, JobRow
from mcp_jobs.model.errors import JobCanceled, JobError, LedgerError
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.questions import Asked
from mcp_jobs.model.wire import Json

logger = logging.getLogger("mcp_jobs")

RECORDS_PER_WRITE = 200
RETRY_PAUSE = 0.25
REFUSAL_PAUSE = 1.0
PUT_OFF_PAUSE = 0.5
RETRY_REFUSED_FOR = 5.0  # seconds, in which retention or an operator may make room
SMALL_RECORD = 64 * 1024  # if not even this fits, the disk is at fault and not the job, so the job waits

Record = tuple[Callable[[JobRow], None], Future[None] | None]


@dataclass(slots=True)
class _JournalRecord:
    change: JournalChange

    def __call__(self, row: JobRow) -> None:
        lifecycle.change_journal(row, self.change)


@dataclass(slots=True)
class _PayloadRecord:
    payloads: dict[str, bytes]

    def __call__(self, row: JobRow) -> None:
        lifecycle.keep_payloads(row, self.payloads)


class AttemptWriter:
    """`on_end` is called on the event loop once the last record is written, or the claim turns out to be void."""

    def __init__(self, ledger: Ledger, claim: JobRow, on_end: Callable[[], None]) -> None:
        self._ledger = ledger
        self._job_id, self._fence = claim.id, claim.fence
        self._parent = claim.parent
        self._on_end = on_end
        self._loop = asyncio.get_running_loop()
        self._claim = claim
        self._has_stored_step = False
        self._waiting: deque[Record] = deque()
        self._in_flight: list[Record] = []
        self._held_back: list[Record] | None = None
        self._is_put_off = False
        self._next_try: asyncio.TimerHandle | None = None
        self._writes = 0
        self._size_in_flight = 0
        self._refused_at: float | None = None
        self._finished = False
        self._lock = threading.RLock()

    def record(self, event_type: str, fields: Json) -> None:
        self._add(lambda row: row.record(event_type, **fields), None)

    def store(self, change: JournalChange) -> Future[None]:
        return self.write(_JournalRecord(change))

    def store_payloads(self, payloads: dict[str, bytes]) -> Future[None]:
        return self.write(_PayloadRecord(payloads))

    def write(self, apply: Callable[[JobRow], None]) -> Future[None]:
        """Change the job's row, in order with its records. The future is done once that is on disk."""
        future = uncancellable_future()
        self._add(apply, future)
        return future

    def ask_in_place(self, asked: Asked) -> Future[None]:
        """Later reports are held back until `close_in_place`, as a job that is `waiting` can report nothing."""
        with self._lock:
            future = self.write(partial(suspensions.ask_in_place, asked=asked))
            self._held_back = []
            return future

    def close_in_place(self) -> None:
        with self._lock:
            held_back, self._held_back = self._held_back, None
            if held_back is not None:
                for record in ((suspensions.close_in_place, None), *held_back):
                    self._add(*record)

    def finish(self, conclude: Callable[[JobRow], None]) -> None:
        with self._lock:
            self.close_in_place()
            if not self._finished:
                self._waiting.append((conclude, None))
                self._finished = True
                self._write_next()

    def _add(self, apply: Callable[[JobRow], None], future: Future[None] | None) -> None:
        with self._lock:
            # An open question holds events back. Entries and payloads go ahead, unless they would overtake one.
            if self._held_back or (
                self._held_back is not None and not isinstance(apply, _JournalRecord | _PayloadRecord)
            ):
                self._held_back.append((apply, future))
            elif not self._finished:
                self._waiting.append((apply, future))
                self._write_next()
            elif future:
                future.set_exception(JobCanceled())

    def _write_next(self) -> None:
        if self._waiting and not self._in_flight:
            self._in_flight = [self._waiting.popleft() for _ in range(min(len(self._waiting), RECORDS_PER_WRITE))]
            self._writes += 1
            if not self._send_step_alone():
                self._send()

    def _send(self) -> None:
        self._ledger.send(Update(self._job_id, self._apply, self._parent, done=self._written))

    def _send_step_alone(self) -> bool:
        """Try the shortcut of `Ledger.add_entry_alone`. Returns False if the write needs an ordinary batch."""
        [(apply, _), *others] = self._in_flight
        if others or not (self._has_stored_step and type(apply) is _JournalRecord):
            return False
        return self._ledger.add_entry_alone(self._claim, apply.change, self._stored_alone)

    def _stored_alone(self, is_stored: bool) -> None:
        self._settle(is_void=False) if is_stored else self._send()

    def _apply(self, row: JobRow) -> None:
        row.check_fence(self._fence)
        is_new = lifecycle.is_new_write(row, self._writes)
        # Each event interrupts the questions that a busy root shows for its children, so reports wait if they can.
        self._is_put_off = is_new and suspensions.shows_only_childrens_questions(row) and self._can_wait()
        if is_new and not self._is_put_off:
            # A journal change is safe to repeat, so it is not counted. That saves an update of the row.
            if not all(isinstance(apply, _JournalRecord) for apply, _ in self._in_flight):
                lifecycle.count_write(row, self._writes)
            for apply, _ in self._in_flight:
                if not isinstance(apply, _JournalRecord | _PayloadRecord):
                    suspensions.put_questions_aside(row)
                apply(row)
            self._size_in_flight = row.size_of_additions

    def _written(self, change: Change) -> None:
        error = change.error
        if isinstance(error, Refused):
            self._refused(error)
        elif isinstance(error, LedgerError):
            self._loop.call_later(RETRY_PAUSE, self._send)
        elif error and not isinstance(error, Fenced | JobError):
            logger.error("Cannot record %s", self._job_id, exc_info=error, extra={"job_id": self._job_id})
            self._fail(_unrecordable())
        elif self._is_put_off and not error:
            self._put_off()
        else:
            self._settle(is_void=error is not None)

    def _can_wait(self) -> bool:
        """Whether the unwritten records are few, and the handler waits for none of them."""
        with self._lock:
            records = [*self._in_flight, *self._waiting]
            return len(records) < RECORDS_PER_WRITE and not (self._finished or any(future for _, future in records))

    def _put_off(self) -> None:
        with self._lock:
            self._waiting.extendleft(reversed(self._in_flight))
            self._in_flight = []
            if self._next_try:
                self._next_try.cancel()
            self._next_try = self._loop.call_later(PUT_OFF_PAUSE if self._can_wait() else 0, self._try_again)

    def _try_again(self) -> None:
        with self._lock:
            self._write_next()

    def _refused(self, refusal: Refused) -> None:
        """Halve the write until one record is left, and fail the job if the ledger keeps refusing that."""
        self._refused_at = self._refused_at or time.monotonic()
        size = self._size_in_flight
        lacks_room = isinstance(refusal, NoRoom)
        if lacks_room and size <= SMALL_RECORD:
            self._loop.call_later(RETRY_PAUSE, self._send)
        elif (middle := len(self._in_flight) // 2) > 0:
            with self._lock:
                self._waiting.extendleft(reversed(self._in_flight[middle:]))
                del self._in_flight[middle:]
            self._send()
        elif time.monotonic() < self._refused_at + RETRY_REFUSED_FOR:
            self._loop.call_later(REFUSAL_PAUSE, self._send)
        else:
            self._fail(_too_large(size) if lacks_room else _unrecordable())

    def _fail(self, error: JobError) -> None:
        self._ledger.send(Update(self._job_id, partial(self._apply_failure, error), done=self._failure_written))

    def _apply_failure(self, error: JobError, row: JobRow) -> None:
        row.check_fence(self._fence)
        if row.ended:
            cleanups.finish_cleanup(row, error.message)
        else:
            lifecycle.fail(row, error)

    def _failure_written(self, change: Change) -> None:
        if isinstance(change.error, LedgerError):  # the ledger takes no write at all, so the record is not to blame
            self._refused_at = None
            self._loop.call_later(REFUSAL_PAUSE, self._send)
        else:
            self._settle(is_void=True)

    def _settle(self, *, is_void: bool) -> None:
        """End the write in flight. `is_void` means that the claim is gone, so all later records are dropped too."""
        self._refused_at, self._size_in_flight = None, 0
        with self._lock:
            settled, self._in_flight = self._in_flight, []
            self._has_stored_step = self._has_stored_step or any(_stores_a_step(apply) for apply, _ in settled)
            if is_void:
                settled += self._waiting
                self._waiting.clear()
                self._finished = True
            self._write_next()
            ended = self._finished and not self._in_flight
        for _, future in settled:
            if future and is_void:
                future.set_exception(JobCanceled())
            elif future:
                future.set_result(None)
        if ended:
            self._on_end()
            del self._on_end  # a cycle would keep the attempt's arguments and steps until a full collection


def _stores_a_step(apply: Callable[[JobRow], None]) -> bool:
    return isinstance(apply, _JournalRecord) and bool(finished_steps(apply.change.added))


def _too_large(size: int) -> JobError:
    message = f"The ledger's disk has no room for the {size:,} bytes that the job made."
    return JobError("limit_exceeded", message, "Ask for less, or have the server's operator free some space.")


def _unrecordable() -> JobError:
    return JobError("internal_error", "The ledger refused what the job made.", "The server's log has the reason.")
