"""Hands the outcomes of steps and waits to the handler: one at a time, and in the journal's order.

The handler gets time to act on each outcome before the next, so a race has the same winner in every attempt. New
outcomes wait until the journal's have all been handed out. The *head* is the journal's entry that is due next.

A handler whose code has changed may never come to an entry. The later entries then wait `LONGEST_WAIT` at most.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from mcp_jobs.handler.replay.activity import Activity, Pace, Task
from mcp_jobs.handler.replay.beginnings import Beginnings
from mcp_jobs.handler.replay.pacing import Pause
from mcp_jobs.model.journal import Entry, Kind, Order

LONGEST_WAIT = 5.0
LONGEST_WAIT_AGAIN = 0.1  # once an attempt has waited in vain, its code is known to have changed
POLL = 0.005
STALL = 0.1  # the most that one poll counts for; a longer one means that the handler had no time to run either
MOST_WATCHED = 64
THREAD_PAUSE = 0.02  # for a thread to act on an outcome, unless it comes to its next step sooner

Caller = Task | threading.Thread


@dataclass(eq=False, slots=True)
class Turn:
    """One call of a step or a wait, outside any step."""

    key: str
    kind: Kind
    started_at: float
    task: Task
    caller: Caller
    seen: asyncio.Future[None]
    """Done once the handler may have the outcome."""
    began_before: int
    """The position of the first entry that the handler had not been given when the call began."""
    follows: str | None = None
    entry: Entry | None = None
    is_stored: bool = False
    error: BaseException | None = None
    may_start: asyncio.Future[None] | None = None


class Dispatcher:
    """Orders one attempt's outcomes, on its event loop. `skip` is called with entries that leave the order for good."""

    def __init__(
        self, expected: Iterable[Entry], skip: Callable[[list[Entry]], None], loop: asyncio.AbstractEventLoop
    ) -> None:
        self.main: Caller | None = None
        self.open: set[Turn] = set()
        self.working = 0
        """How much work the library is doing for the handler, such as copying a file. Replay waits for it."""
        self.pause = Pause()
        self.has_news = False
        """Whether this attempt has been given an outcome that no earlier one had."""
        self._expected = {entry.position: entry for entry in expected}
        self._sequence = deque(self._expected)
        self._has_past = bool(self._expected)
        self._skip = skip
        self._loop = loop
        self._latest_call: dict[Caller, str] = {}
        self._beginnings = Beginnings(self._expected.values())
        self._arrived: dict[int, Turn] = {}  # calls that wait for an earlier attempt's entry, by its position
        self._ended: deque[Turn] = deque()  # calls that wait for a new entry to be handed out
        self._unstarted: list[Turn] = []  # new calls that wait for the replay
        self._task: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()
        self._handed_to: Caller | None = None
        self._patience = LONGEST_WAIT
        self._is_closed = False
        self.idle = asyncio.Event()
        """Set while no outcome is held back, and the handler has acted on the last one."""
        self.idle.set()

    @property
    def unreached(self) -> list[Entry]:
        """The entries that the handler passed over before it returned, but none that another task might still reach."""
        if all(caller is self.main for caller in self._latest_call):
            return [*self._expected.values()]
        latest = self._latest_call.get(self.main, "") if self.main else ""
        return [entry for entry in self._expected.values() if entry.order and entry.order.get("follows") == latest]

    @property
    def is_replaying(self) -> bool:
        return bool(self._expected)

    @property
    def blocked(self) -> set[Task]:
        return {turn.task for turn in self.open if not turn.seen.done()}

    @property
    def is_storing(self) -> bool:
        return bool(self._ended)

    def begin(self, turn: Turn) -> None:
        caller = turn.caller
        if caller not in self._latest_call:
            self._forget_callers_that_end(caller)
        # A pool gives work to any of its threads, so only the handler's own thread has an order.
        if caller is self.main or isinstance(caller, asyncio.Task):
            turn.follows = self._latest_call.get(caller, "" if caller is self.main else None)
        self._latest_call[caller] = turn.key
        self._beginnings.note(turn.key)
        self.open.add(turn)
        if caller is self._handed_to:
            self._handed_to = None
        self._changed.set()

    def _forget_callers_that_end(self, caller: Caller) -> None:
        if isinstance(caller, asyncio.Task):
            caller.add_done_callback(self._latest_call.pop)
            return
        for thread in [each for each in self._latest_call if isinstance(each, threading.Thread)]:
            if not thread.is_alive():
                del self._latest_call[thread]

    def replay(self, turn: Turn) -> None:
        """The turn has an entry from an earlier attempt."""
        entry = turn.entry
        assert entry
        if entry.ending != "canceled" and entry.position not in self._expected:
            turn.seen.set_result(None)
            return
        self._arrived[entry.position] = turn
        is_next = self._head() is entry and entry.ending != "canceled" and self._beginnings.allow(entry)
        if is_next and self._is_alone(turn):
            self._hand_out(turn)
        else:
            self._dispatch()

    def hold_start(self, turn: Turn) -> asyncio.Future[None] | None:
        """A future that a new call must await, if any. What is still to be replayed may make the handler cancel it."""
        is_caught_up = self._head() is None and (self.has_news or not (self._task and self._has_past))
        if is_caught_up or not isinstance(turn.caller, asyncio.Task):
            return None
        turn.may_start = self._loop.create_future()
        self._unstarted.append(turn)
        self._dispatch()
        return turn.may_start

    def order_of(self, turn: Turn) -> Order | None:
        """What a later attempt must wait for before it gets this new entry. None if new code put it among old ones."""
        if (head := self._head()) and self._stands_in_way(turn, head):
            if head.order and head.order.get("follows") == turn.follows and turn.follows is not None:
                self._latest_call[turn.caller] = turn.follows
            return None
        order = Order() if turn.follows is None else Order(follows=turn.follows)
        if (after := self._beginnings.take_latest(other_than=turn.key)) is not None:
            order["after"] = after
        if not (self._ended or self._is_alone(turn)) and self.pace() is Pace.AT_REST:
            order["at_rest"] = True
        return order

    def first_unseen(self) -> int | None:
        """The position of the first entry that exists, and that the handler has not been given."""
        entry = self._head() or (self._ended[0].entry if self._ended else None)
        return entry.position if entry else None

    def end(self, turn: Turn) -> None:
        """Queue the turn's new entry. It is handed out only after `stored` has been called for it."""
        if turn.entry and turn.entry.order is not None:
            self._ended.append(turn)

    def stored(self, turn: Turn) -> None:
        turn.is_stored = True
        if turn not in self.open:
            return
        is_next = self._ended and self._ended[0] is turn and self._head() is None
        if self._is_closed or (turn.entry and turn.entry.order is None) or (is_next and self._is_alone(turn)):
            self._hand_out(turn)
        else:
            self._dispatch()

    def leave(self, turn: Turn) -> None:
        """The call is over, with or without its outcome."""
        self.open.discard(turn)
        self._forget(turn)
        if turn.may_start and turn in self._unstarted:
            self._unstarted.remove(turn)
        self._changed.set()

    def close(self) -> None:
        """The attempt is ending, so no outcome is held back any longer."""
        if self._task:
            self._task.cancel()
        self._is_closed = True
        self._skip = lambda _: None  # which also ends a cycle of references
        for turn in self._arrived.values():
            if not turn.seen.done():
                turn.seen.cancel()
        for turn in self._unstarted:
            if turn.may_start:
                turn.may_start.cancel()
        for turn in [each for each in self._ended if each.is_stored]:
            self._hand_out(turn)

    async def until_idle(self) -> None:
        if self._ended:
            self._dispatch()
        await self.idle.wait()

    def _forget(self, turn: Turn) -> None:
        if turn.entry and self._arrived.get(turn.entry.position) is turn:
            del self._arrived[turn.entry.position]
            self._expected.pop(turn.entry.position, None)
        elif turn in self._ended:
            self._ended.remove(turn)

    def _head(self) -> Entry | None:
        while self._sequence and self._sequence[0] not in self._expected:
            self._sequence.popleft()
        return self._expected[self._sequence[0]] if self._sequence else None

    def _is_alone(self, turn: Turn) -> bool:
        """Whether the handler itself is the only caller, so that there is no race to decide."""
        return turn.caller is self.main and len(self._latest_call) == 1 and not self._task

    @staticmethod
    def _stands_in_way(turn: Turn, head: Entry) -> bool:
        """Whether the task that should call `head` is waiting in `turn`, so that `head` cannot come first."""
        follows = head.order.get("follows") if head.order else None
        return follows is not None and follows in (turn.follows, turn.key)

    def _hand_out(self, turn: Turn) -> None:
        self.has_news |= not (turn.entry and turn.entry.position in self._arrived)
        self._forget(turn)
        self._handed_to = turn.caller
        if not turn.seen.done():
            turn.seen.set_result(None)

    def _dispatch(self) -> None:
        self._changed.set()
        self.idle.clear()
        if not self._task:
            self._task = self._loop.create_task(self._keep_dispatching())

    async def _keep_dispatching(self) -> None:
        try:
            await self._let_handler_act()
            while self._arrived or self._ended or self._unstarted:
                await (self._replay_next(head) if (head := self._head()) else self._hand_out_news())
                await self._let_handler_act()
        finally:
            self._task = None
            self.idle.set()

    async def _hand_out_news(self) -> None:
        if self._unstarted:
            self._start_all()
        elif self._ended and self._ended[0].is_stored:
            self._hand_out(self._ended[0])
        elif self._ended:
            await self._changed_within(LONGEST_WAIT)
        else:
            await self._await_cancels()

    async def _replay_next(self, head: Entry) -> None:
        patience = self._patience
        while self._head() is head and (self._arrived or self._ended or self._unstarted):
            if self._advance(head):
                return
            if patience <= 0:
                self._patience = LONGEST_WAIT_AGAIN
                self._give_up_on(head)
                return
            began = self._loop.time()
            await self._changed_within(POLL)
            await self._let_handler_act()
            patience -= 0 if self.working else min(self._loop.time() - began, STALL)

    def _advance(self, head: Entry) -> bool:
        """Try to get past `head`, the next entry to replay. Returns False if the handler needs more time."""
        turn = self._arrived.get(head.position)
        if head.ending == "canceled":
            if turn is None:  # the handler canceled its task before the call, or has not come to it yet
                del self._expected[head.position]
            return turn is None or self._expire_timer_over(turn)
        if turn and self._beginnings.allow(head) and not (head.order and "at_rest" in head.order and self._is_busy()):
            self._hand_out(turn)
            return True
        return self._follow_changed_code(head, has_arrived=turn is not None) or self._unblock_handler()

    def _follow_changed_code(self, head: Entry, *, has_arrived: bool) -> bool:
        """Skip `head` if its task has called a later step instead. Start a new step that its task has put before it."""
        to_hand_out = (each for each in self._arrived.values() if each.entry and each.entry.ending != "canceled")
        if not has_arrived and (later := [each for each in to_hand_out if self._stands_in_way(each, head)]):
            later[0].follows = head.key  # so it also stands in the way of the entry that followed this one
            self._skip_entries([head])
            return True
        if added := [each for each in self._unstarted if self._stands_in_way(each, head)]:
            self._start(added)
        return bool(added)

    def _unblock_handler(self) -> bool:
        """A handler at rest cannot reach the entry. Fire an `asyncio.wait` timeout, or else start its new calls."""
        if self._is_busy():
            return False
        if timers := [timer for timer in self._activity(with_timers=True).timers if not timer.cancels]:
            min(timers, key=lambda timer: timer.when).expire()
            return True
        self._start_all()
        return False

    def _expire_timer_over(self, canceled: Turn) -> bool:
        """Fire the timeout around a call that was canceled before, if the handler has nothing else left to do."""
        activity = self._activity(with_timers=True)
        timers = [timer for timer in activity.timers if canceled.task in timer.over]
        if timers and activity.pace is Pace.AT_REST:
            min(timers, key=lambda timer: timer.when).expire()
            return True
        return False

    def _give_up_on(self, head: Entry) -> None:
        """The time is up, so take the mildest way past `head`. Skipping entries for good is the last resort."""
        if head.ending == "canceled":
            del self._expected[head.position]
        elif turn := self._arrived.get(head.position):
            self._hand_out(turn)
        elif self._unstarted:
            self._start_all()
        else:
            unreached = takewhile(lambda entry: entry.position not in self._arrived, self._expected.values())
            self._skip_entries([entry for entry in unreached if entry.ending != "canceled"])

    async def _await_cancels(self) -> None:
        """Only calls that an earlier attempt canceled are left. New code may not cancel them, and then they run."""
        if any(map(self._expire_timer_over, [*self._arrived.values()])):
            return
        self.idle.set()
        has_changed = await self._changed_within(LONGEST_WAIT)
        self.idle.clear()
        if not has_changed and len(self.open) == len(self._arrived) and not self._is_busy():
            for turn in [*self._arrived.values()]:
                assert turn.entry
                self._skip([turn.entry])
                self._hand_out(turn)

    def _skip_entries(self, entries: list[Entry]) -> None:
        for entry in entries:
            del self._expected[entry.position]
        self._skip(entries)

    def _start_all(self) -> None:
        self._start(self._unstarted)

    def _start(self, turns: list[Turn]) -> None:
        for turn in turns:
            if turn.may_start and not turn.may_start.done():
                turn.may_start.set_result(None)
        self._unstarted = [turn for turn in self._unstarted if turn.may_start and not turn.may_start.done()]

    async def _let_handler_act(self) -> None:
        if isinstance(self._handed_to, threading.Thread):
            until = self._loop.time() + THREAD_PAUSE
            while self._handed_to and (left := until - self._loop.time()) > 0:
                await self._changed_within(left)
        self._handed_to = None
        await self.pause.take(self.pace)

    async def _changed_within(self, seconds: float) -> bool:
        self._changed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()
        return self._changed.is_set()

    def _is_busy(self) -> bool:
        return self.pace() is not Pace.AT_REST

    def pace(self) -> Pace | None:
        """How busy the handler's tasks are. None for a `def` handler, or if there are too many tasks to inspect."""
        is_known = isinstance(self.main, asyncio.Task) and len(self._latest_call) <= MOST_WATCHED
        return self._activity().pace if is_known else None

    def _activity(self, *, with_timers: bool = False) -> Activity:
        callers: list[Any] = [self.main, *self._latest_call]
        roots = [caller for caller in callers if isinstance(caller, asyncio.Task)]
        return Activity(roots, self.blocked, with_timers=with_timers)
