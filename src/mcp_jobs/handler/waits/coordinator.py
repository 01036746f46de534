"""The one mechanism behind every wait. `kinds.py` has what differs between them.

A wait has *come* once its time, answer, message or children's results are there. Until then it is *parked* here. One
task asks the worker about all parked waits, which is a *look*, and ends those that have come. If none has, and the
handler can do nothing else, that task raises `Suspended` in the handler, and the job is suspended until one comes.
"""

import asyncio
import math
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any

from mcp_jobs.handler.masked_logs import learn_secrets
from mcp_jobs.handler.replay.activity import Activity, Pace, Timer, threads_are_at_rest
from mcp_jobs.handler.replay.pacing import settle
from mcp_jobs.handler.steps import Steps
from mcp_jobs.handler.waits.kinds import Wait
from mcp_jobs.handler.waits.questions import Suspended
from mcp_jobs.handler.waits.requests import Look, Remember, Rest, Seen, Watch
from mcp_jobs.model.outcomes import Suspending
from mcp_jobs.model.questions import Asked
from mcp_jobs.model.waits import LONGEST_REST, Begun, Suspension, WaitReason

LOOK_EVERY = 1.0
FIRST_POLL, SLOWEST_POLL = 0.002, 0.1  # seconds; work outside a step gives no sign when it ends, so it is polled
# A question is shown only once the job is suspended, so after this many seconds even a busy handler is suspended.
LONGEST_UNSEEN = 10.0
REST_AFTER = 20  # waits; with fewer, a replay costs next to nothing
REST_AFTER_IF_ISOLATED = 3  # there each replay starts a process, which takes half a second or more

_REASONS_FIRST_TO_LAST: tuple[WaitReason, ...] = ("children", "message", "sleep")


class Waits:
    """The waits of one attempt, on its event loop.

    `interrupt` is called at a suspension, so that nothing the handler does afterwards has an effect. Its argument says
    whether to cancel the handler's task. `flush` sends the reports that are held back.
    """

    def __init__(
        self,
        steps: Steps,
        request: Callable[[object], Future[Any]],
        interrupt: Callable[[bool], None],
        flush: Callable[[], None],
        *,
        is_isolated: bool,
    ) -> None:
        self._is_isolated = is_isolated
        self.suspending: Suspending | None = None
        self.dropped_questions: dict[str, Asked] = {}
        """Those whose task was canceled before they could be asked."""
        self.count = 0
        """How many waits the handler has called in this attempt."""
        self._steps, self._journal, self._order = steps, steps.journal, steps.journal.order
        self._request, self._interrupt, self._flush = request, interrupt, flush
        self._parked: dict[Wait, None] = {}
        self._limits: dict[object, float] = {}
        """When each timer that is over a wait runs out, by the ledger's clock."""
        self._arriving = 0
        self._changed = asyncio.Event()
        self._must_look = False
        self._seen_at = 0.0
        self._watch: Future[None] | None = None
        self._coordinator: asyncio.Task[None] | None = None
        self._loop = asyncio.get_running_loop()
        steps.on_idle = self._note_change_from_any_thread

    def request(self, request: object) -> Awaitable[Any]:
        return asyncio.wrap_future(self._request(request))

    def request_before_suspension(self, request: object) -> None:
        self._order.working += 1
        asyncio.wrap_future(self._request(request)).add_done_callback(self._end_work)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Work that a suspension must not cut short, though it is no step."""
        if self.suspending:
            raise Suspended({})
        self._order.working += 1
        try:
            yield
        finally:
            self._end_work()

    def _end_work(self, done: asyncio.Future[Any] | None = None) -> None:
        if done:
            done.exception()  # or asyncio would log it; the next look finds out that the claim is void
        self._order.working -= 1
        self._changed.set()

    @contextmanager
    def arriving(self) -> Iterator[None]:
        """Wrap a request that a wait makes before it parks. Other waits are not ended meanwhile, as it may be first."""
        self._arriving += 1
        try:
            with self.working():
                yield
        finally:
            self._arriving -= 1

    async def park(self, wait: Wait) -> None:
        """Return once `wait` has ended. Raises `Suspended` if the job is suspended first."""
        if self.suspending:
            raise Suspended(wait.questions)
        self._parked[wait] = None
        self._look_again()
        if self._coordinator is None or self._coordinator.done():
            self._coordinator = self._loop.create_task(self._coordinate())
        try:
            await wait.turn.seen
        except asyncio.CancelledError:
            if self.suspending:
                raise Suspended(wait.questions) from None
            self.dropped_questions |= wait.questions
            raise
        finally:
            del self._parked[wait]
            self._changed.set()

    def close(self) -> None:
        """The handler has returned, and may have left the losers of a race behind."""
        self._steps.on_idle = None
        if self._coordinator:
            self._coordinator.cancel()
        for wait in self._parked:
            wait.turn.seen.cancel()

    async def _coordinate(self) -> None:
        try:
            await self._all_have_arrived()
            while waits := self._open_waits():
                self._must_look = False
                look = Look([], [], {})
                for wait in waits:
                    wait.add_to(look)
                seen: Seen = await self.request(look)
                learn_secrets(seen.secrets)
                self._seen_at = self._loop.time()
                if not await self._release_in_order(waits, seen) and await self._stays_quiet(seen):
                    await self._suspend(seen)
                await self._all_have_arrived()
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # such as `JobCanceled`, once the claim is void
            for wait in self._open_waits():
                wait.turn.seen.set_exception(error)

    async def _all_have_arrived(self) -> None:
        """Return once the handler has acted on every outcome so far, and each wait that it called has parked."""
        await settle(self._order.pace)
        while self._arriving or not self._order.idle.is_set() or self._order.is_storing:
            self._changed.clear()
            await (self._changed.wait() if self._arriving else self._order.until_idle())
            await settle(self._order.pace)

    def _is_open(self, wait: Wait) -> bool:
        return wait in self._parked and not (wait.turn.entry or wait.turn.seen.done())

    def _open_waits(self) -> list[Wait]:
        return [*filter(self._is_open, self._parked)]

    async def _release_in_order(self, waits: list[Wait], seen: Seen) -> bool:
        """End the waits that have come, earliest first, so that a late look changes no race. Returns whether any had.

        Children's results are stored together, as there may be thousands. The handler still gets them one by one.
        """
        come = {wait: at for wait in filter(self._is_open, waits) if (at := wait.came_at(seen)) is not None}
        timer, limit = self._first_timer(seen)
        in_time = sorted((wait for wait in come if come[wait] <= limit), key=come.__getitem__)
        if timer and limit <= seen.now and not in_time:
            timer.expire()
            return True
        for _, together in groupby(in_time, lambda wait: wait.reason == "children" or wait):
            ended = [await self._release(wait, seen) for wait in filter(self._is_open, together)]
            await self._all_have_arrived()
            if self._must_look or not all(ended):  # something that is not in `seen` may be next
                break
        return bool(in_time)

    async def _release(self, wait: Wait, seen: Seen) -> bool:
        try:
            return await wait.take(seen)
        except Exception as error:
            self._journal.fail(wait.turn, error)
            return True

    def _first_timer(self, seen: Seen) -> tuple[Timer | None, float]:
        """The first timeout around a wait to run out, and when. That time is stored, or each attempt would reset it."""
        if not any(wait.record.begun.limits for wait in self._open_waits() if wait.record.has_begun):
            return None, math.inf
        timers = self._note_limits(self._activity(), seen)
        return min(timers.items(), key=lambda each: each[1], default=(None, math.inf))

    def _note_limits(self, activity: Activity, seen: Seen) -> dict[Timer, float]:
        """Each timer that is over an open wait, with its limit. New limits are stored."""
        timers, to_ledgers_clock = {}, seen.now - self._seen_at
        for wait in self._open_waits() if activity.timers else ():
            record = wait.record
            over = [timer for timer in activity.timers if wait.turn.task in timer.over]
            begun = record.begun if record.has_begun else Begun(seen.now)
            for place, timer in enumerate(over):
                limit = begun.limits[place] if place < len(begun.limits) else timer.when + to_ledgers_clock
                timers[timer] = self._limits.setdefault(timer.identity, limit)
            if len(over) > len(begun.limits):
                record.known[record.id] = begun._replace(limits=[timers[timer] for timer in over])
                self.request_before_suspension(Remember(record.id, record.begun))
        return timers

    async def _stays_quiet(self, seen: Seen) -> bool:
        """Whether the handler has nothing left to do but wait. False as soon as another look may find more."""
        times = [*(wait.until for wait in self._open_waits() if wait.until is not None), self._first_timer(seen)[1]]
        look_at, poll = self._loop.time() + min(min(times) - seen.now, LOOK_EVERY), FIRST_POLL
        while not self._must_look and self._open_waits() and (left := look_at - self._loop.time()) > 0:
            self._changed.clear()
            if self._is_busy:
                await self._changed_within(left, seen)
                continue
            await self._all_have_arrived()
            if not (self._is_busy or self._is_at_rest(seen)):
                await self._changed_within(min(poll, left), seen)
                poll = min(2 * poll, SLOWEST_POLL)
            elif not (self._is_busy or self._must_look):
                return bool(self._open_waits())
        return False

    @property
    def _is_busy(self) -> bool:
        return bool(self._order.working or self._steps.under_way)

    def _is_at_rest(self, seen: Seen) -> bool:
        self._journal.store_cancels()
        if self._journal.is_storing_setbacks or self._order.is_storing:
            return False
        if any(wait.questions and time.time() > wait.turn.started_at + LONGEST_UNSEEN for wait in self._open_waits()):
            self._note_limits(self._activity(), seen)
            return True
        if isinstance(main := self._order.main, threading.Thread):
            blocked = {turn.caller.ident for turn in self._order.open if isinstance(turn.caller, threading.Thread)}
            return threads_are_at_rest(main.ident or 0, blocked)
        activity = self._activity()
        return activity.pace is Pace.AT_REST and len(self._note_limits(activity, seen)) == len(activity.timers)

    def _activity(self) -> Activity:
        roots = [main] if isinstance(main := self._order.main, asyncio.Task) else []
        return Activity(roots, self._order.blocked, with_timers=True)

    async def _changed_within(self, seconds: float, seen: Seen) -> None:
        if self._watch is None or self._watch.done():
            self._watch = self._request(Watch(seen.signals))
            self._watch.add_done_callback(self._signalled)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()

    def _signalled(self, _: Future[None]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._look_again)

    def _look_again(self) -> None:
        self._must_look = True
        self._changed.set()

    def _note_change_from_any_thread(self) -> None:
        if self._parked:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._changed.set)

    async def _suspend(self, seen: Seen) -> None:
        waits, (timer, limit) = self._open_waits(), self._first_timer(seen)
        questions = {key: asked for wait in waits for key, asked in wait.questions.items()}
        suspending = Suspending(questions, _suspension_of(waits, limit), seen.signals)
        is_soon = any(wait.until is None or wait.signal or wait.until < seen.now + LONGEST_REST for wait in waits)
        is_loop = self.count > (REST_AFTER_IF_ISOLATED if self._is_isolated else REST_AFTER)
        if is_loop and is_soon and not timer and await self._rest(suspending):
            return
        self.suspending = suspending
        is_main_parked = any(wait.turn.caller is self._order.main for wait in self._open_waits())
        for wait in self._open_waits():
            wait.turn.task.add_done_callback(_retrieve)
            wait.turn.seen.set_exception(Suspended(wait.questions))
        self._interrupt(not is_main_parked)

    async def _rest(self, suspending: Suspending) -> bool:
        """Have the job suspended with the handler still in memory. Returns whether the handler goes on from here."""
        self._flush()
        with self._journal.holding_new_calls():
            return bool(await self.request(Rest(suspending)))


def _suspension_of(waits: list[Wait], limit: float) -> Suspension:
    suspension = Suspension(answers=[list(wait.questions) for wait in waits if wait.questions])
    if signals := {wait.signal for wait in waits if wait.signal}:
        suspension["signals"] = sorted(signals)
    if (until := min([limit, *(wait.until for wait in waits if wait.until is not None)])) < math.inf:
        suspension["until"] = until
    for reason in _REASONS_FIRST_TO_LAST:
        if shown := [wait for wait in waits if wait.reason == reason]:
            first = min(shown, key=lambda wait: wait.until or 0)
            assert first.reason
            return suspension | {"reason": first.reason, "message": first.describe(len(shown))}
    return suspension


def _retrieve(task: asyncio.Task[Any]) -> None:
    """Read the task's exception, or asyncio would log the `Suspended` that ended it as never retrieved."""
    if not task.cancelled():
        task.exception()
