"""The one mechanism behind every wait. `wait_kinds.py` has what differs between them.

A wait that is not finished parks. One task then looks at all that are parked, and releases those that have come.
Once none has, and no step is under way, it unwinds the handler, and the job is suspended until any of them does.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any

from mcp_jobs.handler.steps import Steps
from mcp_jobs.handler.waits.kinds import Wait
from mcp_jobs.handler.waits.questions import Suspended
from mcp_jobs.handler.waits.requests import Look, Seen, Watch
from mcp_jobs.model.outcomes import Suspending
from mcp_jobs.model.questions import Asked
from mcp_jobs.model.waits import Suspension, WaitReason

QUIET_TICKS = 5  # of the event loop, in which tasks that were just created get to their first step or wait
BRANCH_PATIENCE = 0.05  # seconds for the same, where the handler itself awaits something that we cannot see
LOOK_EVERY = 1.0

# Each suspension costs a replay of all earlier waits. So after many, a run stays on for about that long.
LINGER_AFTER = 20
LINGER_PER_WAIT = 0.001
LONGEST_LINGER = 1.0

_REASONS_FIRST_TO_LAST: tuple[WaitReason, ...] = ("children", "message", "sleep")


class Waits:
    """Of one run, on its event loop. `interrupt` voids what the handler does next, and is told whether to cancel it."""

    def __init__(
        self, steps: Steps, request: Callable[[object], Future[Any]], interrupt: Callable[[bool], None]
    ) -> None:
        self.main: asyncio.Task[Any] | None = None
        """The task in which the handler itself waits."""
        self.suspending: Suspending | None = None
        self.dropped_questions: dict[str, Asked] = {}
        """Those whose task was cancelled before they could be asked."""
        self.count = 0
        """Of the waits that this run has come to."""
        self._steps, self._request, self._interrupt = steps, request, interrupt
        self._parked: dict[Wait, tuple[asyncio.Future[None], asyncio.Task[Any]]] = {}
        self._working = self._arriving = 0
        self._stirred = asyncio.Event()
        self._must_look = False
        self._watching = False
        self._coordinator: asyncio.Task[None] | None = None
        self._loop = asyncio.get_running_loop()
        steps.on_idle = self._stir_from_any_thread

    def request(self, request: object) -> Awaitable[Any]:
        return asyncio.wrap_future(self._request(request))

    @contextmanager
    def working(self) -> Iterator[None]:
        """Work that a suspension must not cut short, though it is no step."""
        if self.suspending:
            raise Suspended({})
        self._working += 1
        try:
            yield
        finally:
            self._working -= 1
            self._stirred.set()

    @contextmanager
    def arriving(self) -> Iterator[None]:
        """Around what a wait must do before it can return or park. A race is not decided without it."""
        self._arriving += 1
        try:
            with self.working():
                yield
        finally:
            self._arriving -= 1

    async def park(self, wait: Wait) -> None:
        """Return once `wait` has come. Raises `Suspended` if that is for a later run."""
        if self.suspending:
            raise Suspended(wait.questions)
        task, future = asyncio.current_task(), self._loop.create_future()
        assert task
        self._parked[wait] = future, task
        self._look_again()
        if self._coordinator is None or self._coordinator.done():
            self._coordinator = self._loop.create_task(self._coordinate())
        try:
            await future
        except asyncio.CancelledError:
            if self.suspending:
                raise Suspended(wait.questions) from None
            self.dropped_questions |= wait.questions
            raise
        finally:
            del self._parked[wait]
            self._stirred.set()

    def close(self) -> None:
        """The handler has returned, and may have left the losers of a race behind."""
        self._steps.on_idle = None
        if self._coordinator:
            self._coordinator.cancel()
        for future, _ in self._parked.values():
            future.cancel()

    async def _coordinate(self) -> None:
        try:
            await self._all_have_arrived()
            while waits := self._open_waits():
                self._must_look = False
                look = Look([], [], {}, would_linger=self.count >= LINGER_AFTER)
                for wait in waits:
                    wait.add_to(look)
                seen: Seen = await self.request(look)
                if not await self._release_in_order(waits, seen) and await self._stays_quiet(seen):
                    self._suspend(seen)
                await self._all_have_arrived()
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # such as `JobCanceled`, once the claim is void
            for wait in self._open_waits():
                self._end(wait, error)

    async def _all_have_arrived(self) -> None:
        await _ticks()
        while self._arriving:
            self._stirred.clear()
            await self._stirred.wait()
            await _ticks()

    def _is_open(self, wait: Wait) -> bool:
        return wait in self._parked and not self._parked[wait][0].done()

    def _open_waits(self) -> list[Wait]:
        return [*filter(self._is_open, self._parked)]

    async def _release_in_order(self, waits: list[Wait], seen: Seen) -> bool:
        """One by one, so that a race has the winner that it would have had on time. Children go together.

        Returns whether any had come.
        """
        come = {wait: at for wait in filter(self._is_open, waits) if (at := wait.came_at(seen)) is not None}
        for _, together in groupby(sorted(come, key=come.__getitem__), lambda wait: wait.reason == "children" or wait):
            ended = await asyncio.gather(*(self._release(wait, seen) for wait in filter(self._is_open, together)))
            await self._all_have_arrived()
            if self._must_look or not all(ended):  # something that is not in `seen` may be next
                break
        return bool(come)

    async def _release(self, wait: Wait, seen: Seen) -> bool:
        try:
            if not await wait.take(seen):
                return False
            self._end(wait, None)
        except Exception as error:
            self._end(wait, error)
        return True

    def _end(self, wait: Wait, error: BaseException | None) -> None:
        if self._is_open(wait):
            future, _ = self._parked[wait]
            future.set_exception(error) if error else future.set_result(None)

    async def _stays_quiet(self, seen: Seen) -> bool:
        """Whether the run has nothing left to do but wait. False as soon as another look may find more."""
        waits = self._open_waits()
        due_in = min((wait.until - seen.now for wait in waits if wait.until is not None), default=float("inf"))
        began = self._loop.time()
        look_at, stay_until = began + min(due_in, LOOK_EVERY), began + self._linger(waits, seen, due_in)
        while not self._must_look and self._parked and (left := look_at - self._loop.time()) > 0:
            self._stirred.clear()
            if self._is_busy:
                await self._stirred_within(left, seen)
                continue
            await _ticks()
            patience = 0.0 if self._is_main_parked else BRANCH_PATIENCE
            if (patience := max(patience, stay_until - self._loop.time())) > 0:
                await self._stirred_within(min(patience, left), seen)
            if not (self._stirred.is_set() or self._is_busy) and patience <= left:
                return bool(self._open_waits())
        return False

    def _linger(self, waits: list[Wait], seen: Seen, due_in: float) -> float:
        if not seen.may_linger:
            return 0.0
        seconds = min(self.count * LINGER_PER_WAIT, LONGEST_LINGER)
        return seconds if due_in < seconds or any(wait.reason == "children" for wait in waits) else 0.0

    @property
    def _is_busy(self) -> bool:
        return bool(self._working or self._steps.under_way)

    @property
    def _is_main_parked(self) -> bool:
        return any(task is self.main for _, task in self._parked.values())

    async def _stirred_within(self, seconds: float, seen: Seen) -> None:
        if not self._watching:
            self._watching = True
            self._request(Watch(seen.signals)).add_done_callback(self._signalled)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stirred.wait(), seconds)

    def _signalled(self, _: Future[None]) -> None:
        self._watching = False
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._look_again)

    def _look_again(self) -> None:
        self._must_look = True
        self._stirred.set()

    def _stir_from_any_thread(self) -> None:
        if self._parked:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._stirred.set)

    def _suspend(self, seen: Seen) -> None:
        waits = self._open_waits()
        questions = {key: asked for wait in waits for key, asked in wait.questions.items()}
        self.suspending = Suspending(questions, _suspension_of(waits), seen.signals)
        for wait in waits:
            self._parked[wait][1].add_done_callback(_retrieve)
            self._end(wait, Suspended(wait.questions))
        is_main_parked = self._is_main_parked
        # Handlers may catch what a lone `ask` raises, so the main task is not canceled on top of that.
        if not is_main_parked or any(wait.reason for wait in waits):
            self._interrupt(not is_main_parked)


def _suspension_of(waits: list[Wait]) -> Suspension:
    suspension = Suspension(answers=[list(wait.questions) for wait in waits if wait.questions])
    if signals := {wait.signal for wait in waits if wait.signal}:
        suspension["signals"] = sorted(signals)
    if times := [wait.until for wait in waits if wait.until is not None]:
        suspension["until"] = min(times)
    for reason in _REASONS_FIRST_TO_LAST:
        if shown := [wait for wait in waits if wait.reason == reason]:
            first = min(shown, key=lambda wait: wait.until or 0)
            assert first.reason
            return suspension | {"reason": first.reason, "message": first.describe(len(shown))}
    return suspension


async def _ticks() -> None:
    for _ in range(QUIET_TICKS):
        await asyncio.sleep(0)


def _retrieve(task: asyncio.Task[Any]) -> None:
    """So that asyncio logs nothing about a branch that was unwound."""
    if not task.cancelled():
        task.exception()
