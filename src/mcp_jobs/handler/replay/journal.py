"""An attempt's side of the journal: each step or wait gets its earlier outcome, or runs and gets a new entry.

A value is on disk before the handler sees it. A *setback* is a call that failed or was canceled. It is stored only
once the handler goes on from it, as by making another call, and is dropped again if it ends the attempt. So a retry
tries again what failed, and never what the handler has dealt with.
"""

import asyncio
import threading
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial

from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.output.reporter import Reporter
from mcp_jobs.handler.replay import failures
from mcp_jobs.handler.replay.order import Dispatcher, Turn
from mcp_jobs.model.errors import JobCanceled, Snooze
from mcp_jobs.model.journal import Ending, Entry, JournalChange, Kind, Order, Traces
from mcp_jobs.model.outcomes import Cause

REPLAYED_AT_ONCE = 50  # entries, before other jobs and requests get the event loop
CANCEL_SETTLES = 0.25  # seconds after which a cancel is taken as the handler's choice, and not as the attempt's end
MOST_NOTICES = 10

NOT_REACHED = "The handler did not come to {!r} where it did before, so that is skipped in the order of its steps."


class Journal:
    """One attempt's journal. Call its methods on the event loop, unless they say otherwise."""

    def __init__(
        self,
        given: AttemptInput,
        store: Callable[[JournalChange], Future[None]],
        reporter: Reporter,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self.finished = {
            each.key: each for each in given.journal if each.ending == "finished" and each.kind != "answer"
        }
        self.looked_up: set[str] = set()
        """The keys that the handler has read from `job.steps`. It may well pass over those steps by itself."""
        self.is_closed = False
        self._is_cleanup, self._has_waited = given.is_cleanup, given.has_waited
        self._store, self._reporter = store, reporter
        self._loop = loop
        self._last_position = given.journal[-1].position if given.journal else 0
        self._earlier: dict[str, deque[Entry]] = defaultdict(deque)
        entries = [] if given.is_cleanup else _as_seen(given.journal)
        for entry in entries:
            self._earlier[entry.key].append(entry)
        self.order = Dispatcher((entry for entry in entries if entry.order is not None), self._skip, loop)
        self._calls = self._notices = 0
        self._unstored: list[Turn] = []
        """The failures and cancels that the handler has seen, and has not built on."""
        self._setbacks: list[Turn] = []
        """All failures and cancels that the handler has seen in this attempt."""
        self._storing: asyncio.Future[None] | None = None
        self._resting: asyncio.Future[None] | None = None
        self._on_cancel: dict[Turn, Callable[[], object]] = {}

    @property
    def is_behind(self) -> bool:
        """Whether the handler is still repeating what an earlier attempt did. Safe on any thread."""
        return self.order.is_replaying or (self._has_waited and not self.order.has_news)

    @property
    def has_news(self) -> bool:
        return self.order.has_news

    @property
    def is_storing_setbacks(self) -> bool:
        """Whether a write of setbacks is under way. New calls wait for it, as a setback may be why they are made."""
        return self._storing is not None and not self._storing.done()

    async def call(
        self,
        key: str,
        kind: Kind,
        run: Callable[[Turn], Awaitable[None]],
        thread: threading.Thread | None = None,
        on_cancel: Callable[[], object] | None = None,
    ) -> Entry:
        """The call's entry, when its turn has come. Raises what the call raised.

        Args:
            run: Does the work of a call that has no entry yet, and gives its value to `finish`.
            thread: The thread for which the call is made, in a `def` handler.
            on_cancel: Is called if the handler cancels the call, and goes on.
        """
        turn = self._begin(key, kind, thread)
        try:
            if not (turn.entry and await self._replay(turn)):
                await self._run(turn, run)
        except asyncio.CancelledError as error:
            self._note_cancel(turn, error, on_cancel)
            raise
        finally:
            self.order.leave(turn)
        assert turn.entry
        if turn.entry.ending == "finished":
            return turn.entry
        self._setbacks.append(turn)
        if turn.error:
            self._unstored.append(turn)
        turn.error = turn.error or failures.from_stored(key, turn.entry.value)
        raise turn.error

    def _begin(self, key: str, kind: Kind, thread: threading.Thread | None) -> Turn:
        task = asyncio.current_task()
        assert task
        began_before = self.order.first_unseen() or self._last_position + 1
        turn = Turn(key, kind, time.time(), task, thread or task, self._loop.create_future(), began_before)
        self.order.begin(turn)
        if (earlier := self._earlier.get(key)) and not (kind == "step" and earlier[0].kind == "answer"):
            turn.entry = earlier.popleft()
        elif kind != "answer":
            turn.entry = self.finished.get(key)
        for tried in [each for each in self._unstored if each.key == key and isinstance(each.error, Exception)]:
            self._unstored.remove(tried)  # the handler tries again at once, so nothing rests on that failure
            self._setbacks.remove(tried)
            turn.follows = tried.follows
        self._store_setbacks()
        return turn

    async def _replay(self, turn: Turn) -> bool:
        """False for a call that was canceled before, and that the handler no longer cancels."""
        self.order.replay(turn)
        self._calls += 1
        if self._calls % REPLAYED_AT_ONCE == 0 and turn.seen.done():
            await asyncio.sleep(0)
        await turn.seen
        assert turn.entry
        if turn.entry.ending != "canceled":
            return True
        turn.entry, turn.seen = self.finished.get(turn.key), self._loop.create_future()
        return turn.entry is not None

    async def _run(self, turn: Turn, run: Callable[[Turn], Awaitable[None]]) -> None:
        if self._resting:
            await asyncio.shield(self._resting)
        if held := self.order.hold_start(turn):
            await held
        await self._setbacks_stored()
        if self.is_closed:
            raise JobCanceled
        self._has_waited &= turn.kind != "step"
        try:
            await run(turn)
        except Exception as error:
            self.fail(turn, error)
        await turn.seen

    def finish(self, turn: Turn, value: bytes, traces: Traces | None = None) -> None:
        """Store the call's value, also if the handler has given the call up, so that it does not run again."""
        is_awaited = turn in self.order.open
        if earlier := self.finished.get(turn.key):  # a canceled call of this step has finished in its thread
            if not is_awaited:
                return
            value = earlier.value
        if is_awaited:
            self.store_cancels()
        entry = self._entry_of(turn, "finished", value, traces)
        if turn.kind != "answer":
            self.finished[turn.key] = entry
        stored = asyncio.wrap_future(self._store(JournalChange([entry])))
        if is_awaited:
            turn.entry = entry
            self.order.end(turn)
        stored.add_done_callback(partial(self._stored, turn if is_awaited else None))

    def _stored(self, turn: Turn | None, done: asyncio.Future[None]) -> None:
        error = done.exception()
        if turn and error and not turn.seen.done():
            turn.seen.set_exception(error)
            turn.seen.exception()  # or asyncio logs it, if the handler is canceled before it looks
        elif turn:
            self.order.stored(turn)

    def fail(self, turn: Turn, error: Exception, traces: Traces | None = None) -> None:
        if turn in self.order.open and not turn.entry:
            turn.entry, turn.error = self._entry_of(turn, "failed", traces=traces), error
            self.order.end(turn)
            self.order.stored(turn)

    async def begin_inner(self) -> None:
        """Store the setbacks so far, before a step within a step begins."""
        self._store_setbacks()
        await self._setbacks_stored()

    async def _setbacks_stored(self) -> None:
        if self._storing and self.is_storing_setbacks:
            await asyncio.shield(self._storing)

    def finish_inner(self, key: str, started_at: float, value: bytes, traces: Traces | None) -> Future[None]:
        """Store a step within a step. It has no place in the order, as a later attempt may skip the outer one."""
        if key in self.finished:
            return self._store(JournalChange())
        self._last_position += 1
        kind: Kind = "cleanup" if self._is_cleanup else "step"
        entry = self.finished[key] = Entry(
            self._last_position, kind, key, "finished", started_at, time.time(), value, traces
        )
        return self._store(JournalChange([entry]))

    def drop(self, entry: Entry) -> None:
        """Forget answers that no longer fit their models, so that their questions are asked again."""
        self._store(JournalChange(dropped=[entry.position]))

    def _entry_of(self, turn: Turn, ending: Ending, value: bytes = b"null", traces: Traces | None = None) -> Entry:
        self._last_position += 1
        kind, order = ("cleanup", None) if self._is_cleanup else (turn.kind, self.order.order_of(turn))
        if order is not None and ending != "canceled" and turn.began_before < self._last_position:
            order["began_before"] = turn.began_before
        return Entry(self._last_position, kind, turn.key, ending, turn.started_at, time.time(), value, traces, order)

    def _note_cancel(self, turn: Turn, error: BaseException, on_cancel: Callable[[], object] | None) -> None:
        if self.is_closed or self._is_cleanup:
            return
        turn.error = error
        self._setbacks.append(turn)
        if turn.entry and turn.entry.ending == "canceled":
            if on_cancel:  # the attempt that stored the cancel may have died before it acted on it
                on_cancel()
            return
        # Entries that are numbered already but not yet seen must be replayed after this cancel.
        before, given_up = self.order.first_unseen(), turn.entry
        self.order.leave(turn)
        turn.entry = self._entry_of(turn, "canceled")
        order = turn.entry.order or Order()
        if given_up and given_up.ending == "finished":
            before = min(before or given_up.position, given_up.position)
            turn.entry = turn.entry._replace(started_at=given_up.started_at)
        turn.entry = turn.entry._replace(order=order | {"before": before} if before else order)
        self._unstored.append(turn)
        if on_cancel:
            self._on_cancel[turn] = on_cancel
            self._loop.call_later(CANCEL_SETTLES, self.store_cancels)

    def store_cancels(self) -> None:
        """The handler goes on after a cancel. The failures that it has seen are stored too, as one may be the cause."""
        if any(turn.entry and turn.entry.ending == "canceled" for turn in self._unstored):
            self._store_setbacks()

    def _store_setbacks(self) -> None:
        if not self._unstored or self.is_closed or self._is_cleanup:
            return
        turns, self._unstored = self._unstored, []
        self._storing = asyncio.wrap_future(self._store(JournalChange([*map(_with_failure, turns)])))
        self._storing.add_done_callback(asyncio.Future.exception)
        for turn in turns:
            if on_cancel := self._on_cancel.pop(turn, None):
                on_cancel()

    @contextmanager
    def holding_new_calls(self) -> Iterator[None]:
        """Hold back new calls while the handler rests (`worker/resting.py`), as it has no claim to run them under."""
        self._resting = resting = self._loop.create_future()
        try:
            yield
        finally:
            self._resting = None
            resting.set_result(None)

    def close(self) -> None:
        """The attempt is ending, so no call may begin. Later cancels are not the handler's, and are not stored."""
        self.is_closed = True
        self.order.close()

    def cause_of(self, error: BaseException) -> Cause:
        """Drop the failures that end the attempt, with the cancels that they led to, and say where it failed."""
        reasons = {id(each) for each in _reasons(error)}
        fatal = [turn for turn in self._setbacks if id(turn.error) in reasons and turn.entry]
        if not fatal:
            return Cause()
        first = self._setbacks.index(fatal[0])
        canceled = [turn for turn in self._setbacks[first:] if not isinstance(turn.error, Exception)]
        dropped = {turn.entry.position for turn in [*fatal, *canceled] if turn.entry and turn not in self._unstored}
        if dropped:
            self._store(JournalChange(dropped=sorted(dropped)))
        cause = Cause(step=self._reporter.redactor.text(fatal[0].key)[:200])
        return cause | {"child": child} if (child := getattr(fatal[0].error, "_child", None)) else cause

    def note_unreached(self) -> None:
        """Warn of the finished steps that the handler, which has now returned, never came to."""
        self._tell_of(self.order.unreached)

    def _skip(self, entries: list[Entry]) -> None:
        unordered = [entry.position for entry in entries if entry.ending != "canceled"]
        dropped = [entry.position for entry in entries if entry.ending == "canceled"]
        self._store(JournalChange(unordered=unordered, dropped=dropped))
        self._tell_of(entries)

    def _tell_of(self, entries: list[Entry]) -> None:
        for entry in entries:
            if entry.ending == "finished" and entry.key not in self.looked_up:
                self.tell_of_change(NOT_REACHED.format(entry.key[:200]))

    def tell_of_change(self, message: str) -> None:
        if self._notices < MOST_NOTICES:
            self._notices += 1
            self._reporter.tell_of_change(message)


def _as_seen(entries: Sequence[Entry]) -> list[Entry]:
    """The entries in the order in which the handler saw them, without values that came after their call's cancel."""
    canceled = {(entry.key, entry.started_at) for entry in entries if entry.ending == "canceled"}
    if not canceled:
        return [*entries]
    seen = [each for each in entries if each.ending == "canceled" or (each.key, each.started_at) not in canceled]
    return sorted(seen, key=lambda each: ((each.order or {}).get("before", each.position), each.ending != "canceled"))


def _with_failure(turn: Turn) -> Entry:
    assert turn.entry and turn.error
    return turn.entry._replace(value=failures.to_stored(turn.error)) if turn.entry.ending == "failed" else turn.entry


def _reasons(error: BaseException | None) -> Iterator[BaseException]:
    """The exception, its group's members and its causes. Its `__context__` counts only for a `Snooze`."""
    if error is not None:
        yield error
        for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
            yield from _reasons(member)
        yield from _reasons(error.__cause__ or (error.__context__ if isinstance(error, Snooze) else None))
