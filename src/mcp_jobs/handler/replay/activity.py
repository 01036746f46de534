"""Tells whether a handler could go on by itself, by following what its tasks await.

asyncio has no public way to ask that, so this reads tasks' private attributes and their coroutines' frames. Whatever it
does not recognise counts as work under way. A mistake therefore keeps a job in its slot, and never cuts work short.
"""

import asyncio
import concurrent.futures
import gc
import math
import sys
import threading
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from types import CellType, FrameType, FunctionType, MethodType
from typing import Any

from anyio._backends._asyncio import CancelScope, _task_states

Task = asyncio.Task[Any]

INNERMOST = 4  # frames of a task, which tell what it waits for

_LOCKS = asyncio.Lock, asyncio.Semaphore
_SIGNALS = asyncio.Event, asyncio.Queue, asyncio.Condition, asyncio.Barrier


class Pace(IntEnum):
    AT_REST = 0
    """Every task waits for the library, or for tasks that do."""
    WORKING = 1
    """A task waits for something else, such as a socket, a thread or `asyncio.sleep`."""
    READY = 2
    """A task runs in the event loop's next few turns."""


@dataclass(eq=False)
class Timer:
    """An `asyncio.timeout`, the `timeout` of `wait_for` or `wait`, or the deadline of an anyio cancel scope."""

    identity: object
    when: float
    expire: Callable[[], object]
    cancels: bool
    over: set[Task] = field(default_factory=set)
    """The tasks under it that wait for the library."""


class Activity:
    """Of `roots` and all that they await, at this moment. `blocked` are the tasks in a step or a wait."""

    def __init__(self, roots: Iterable[Task], blocked: Collection[Task], *, with_timers: bool = False) -> None:
        self.pace = Pace.AT_REST
        self.timers: list[Timer] = []
        """From the outermost in."""
        self._blocked, self._with_timers = blocked, with_timers
        self._seen: set[asyncio.Future[Any]] = set()
        self._waited_for: list[object] = []
        unvisited: list[tuple[asyncio.Future[Any], tuple[Timer, ...]]] = [(root, ()) for root in reversed([*roots])]
        while unvisited and (with_timers or self.pace is not Pace.READY):
            future, timers = unvisited.pop()
            if future not in self._seen and not future.done():
                self._seen.add(future)
                timers += self._timers_of(future)
                unvisited += ((awaited, timers) for awaited in self._awaited_by(future, timers))
        if self._waited_for and self.pace is Pace.AT_REST and not self._are_all_up_to_the_handler():
            self.pace = Pace.WORKING

    def _awaited_by(self, future: asyncio.Future[Any], timers: tuple[Timer, ...]) -> Collection[asyncio.Future[Any]]:
        if not isinstance(future, asyncio.Task):
            return self._unfinished(_inner_futures(future), waited_for=future)
        waiter = future._fut_waiter  # type: ignore[attr-defined]
        is_ready = waiter is None or waiter.done()
        if future in self._blocked and not (is_ready and future.cancelling()):
            for timer in timers:
                timer.over.add(future)
        elif is_ready:
            self.pace = Pace.READY
        elif isinstance(waiter, asyncio.Task) or hasattr(waiter, "_children"):
            return [waiter]
        else:
            frames = [*map(_frame_of, _coroutines(future)[-INNERMOST:])]
            if frames and (frames[-1].f_code is asyncio.sleep.__code__):
                return self._unfinished(None)
            holder = frames[-1].f_locals.get("self") if frames else None
            waited_for = holder if isinstance(holder, _LOCKS + _SIGNALS) else waiter
            awaited = _awaited_in_pydantic_ai(frames) or _gathered_in(frames) or _inner_futures(waiter)
            return self._unfinished(awaited, waited_for)
        return ()

    def _unfinished(
        self, futures: Collection[asyncio.Future[Any]] | None, waited_for: object = None
    ) -> Collection[asyncio.Future[Any]]:
        if futures:
            if all(future.done() for future in futures):
                self.pace = Pace.READY
            return futures
        if waited_for is None:
            self.pace = max(self.pace, Pace.WORKING)
        else:
            self._waited_for.append(waited_for)
        return ()

    def _are_all_up_to_the_handler(self) -> bool:
        """A lock may be held by another job. An event, a queue or a future may be fed from anywhere."""
        tasks = {*self._blocked, *(each for each in self._seen if isinstance(each, asyncio.Task))}
        has_locks = any(isinstance(each, _LOCKS) for each in self._waited_for)
        entered = {id(each) for task in tasks for each in _entered_by(task)} if has_locks else set()
        known = {id(each) for task in self._blocked for each in _known_to(task)}
        return all(id(each) in (entered if isinstance(each, _LOCKS) else known) for each in self._waited_for)

    def _timers_of(self, future: asyncio.Future[Any]) -> tuple[Timer, ...]:
        if not (self._with_timers and isinstance(future, asyncio.Task)):
            return ()
        found = [
            Timer(limit, when, partial(limit.reschedule, 0), cancels=True)
            for limit in _entered_by(future)
            if isinstance(limit, asyncio.Timeout) and (when := limit.when()) is not None and not limit.expired()
        ]
        for frame in map(_frame_of, _coroutines(future)):
            if _is_asyncios(frame, "_wait", "wait_for") and (handle := frame.f_locals.get("timeout_handle")):
                expire = partial(frame.f_locals["waiter"].set_result, None)
                found.append(Timer(handle, handle.when(), expire, cancels=frame.f_code.co_name == "wait_for"))
        found += (
            Timer(scope, scope.deadline, partial(setattr, scope, "deadline", 0), cancels=True)
            for scope in _cancel_scopes_of(future)
            if scope.deadline < math.inf and not scope.cancel_called
        )
        self.timers += found
        return tuple(found)


def _coroutines(task: Task) -> list[Any]:
    """From the task's own down to the one that is suspended, with the async generators on the way."""
    found: list[Any] = []
    each: Any = None if task.done() else task.get_coro()
    while True:  # without reading a coroutine's frame, which Python would have to build
        if hasattr(each, "cr_await"):
            found.append(each)
            each = each.cr_await
        elif hasattr(each, "ag_await"):
            found.append(each)
            each = each.ag_await
        elif type(each).__name__ in ("async_generator_asend", "async_generator_athrow"):
            each = gc.get_referents(each)[0]
        else:
            return found


def _frame_of(coroutine: Any) -> FrameType:
    frame: FrameType = getattr(coroutine, "ag_frame", None) or coroutine.cr_frame
    return frame


def _cancel_scopes_of(task: Task) -> Iterator[CancelScope]:
    """Those of anyio that the task itself has entered."""
    scope = _task_states[task].cancel_scope if task in _task_states else None
    while scope and scope._host_task is task:
        yield scope
        scope = scope._parent_scope


def _is_asyncios(frame: FrameType, *names: str) -> bool:
    return frame.f_code.co_name in names and frame.f_globals is vars(asyncio.tasks)


def _gathered_in(frames: list[FrameType]) -> Collection[asyncio.Future[Any]] | None:
    """What `wait`, `wait_for`, `as_completed` or the end of a task group, asyncio's or anyio's, waits for."""
    for frame in frames[-2:]:
        names = frame.f_locals
        if _is_asyncios(frame, "_wait"):
            return [*names["fs"]]
        if _is_asyncios(frame, "wait_for", "_cancel_and_wait"):
            return [names["fut"]]
        if _is_asyncios(frame, "_wait_for_one"):
            return [*names["self"]._todo] if "self" in names else _feeding(names["done"])
        if type(names.get("self")).__name__ == "TaskGroup":
            return [*getattr(names["self"], "_tasks", ())]
    return None


def _awaited_in_pydantic_ai(frames: list[FrameType]) -> Collection[asyncio.Future[Any]] | None:
    """It hears of its tasks through anyio's streams and through events, which do not tell who feeds them."""
    for frame in frames:
        if frame.f_globals.get("__package__") in ("pydantic_graph", "pydantic_ai", "pydantic_ai.agent"):
            match frame.f_code.co_qualname, frames[-1].f_code.co_qualname:
                case "_GraphIterator.iter_graph", "Event.wait":
                    return [*frame.f_locals["self"].task_group._tasks]
                case "AgentRunEvents.__anext__", "Event.wait":
                    return [frame.f_locals["self"]._task]
                case (("_iter_buffered_once_waiting" | "_iter_completed_or_buffered"), "_wait"):
                    tasks = frames[-1].f_locals["fs"]  # one of them waits for an event, which only the others set
                    return [task for task in tasks if task.get_coro().__qualname__ != "Event.wait"]
    return None


def _feeding(queue: object) -> list[asyncio.Future[Any]]:
    """Before Python 3.13, only the tasks' own callbacks tell that they belong to an `as_completed`."""
    return [task for task in asyncio.all_tasks() if _closed_over(task).get("done") is queue]


def _inner_futures(future: asyncio.Future[Any]) -> Collection[asyncio.Future[Any]] | None:
    """Of `gather` or `shield`."""
    if inner := getattr(future, "_children", None):
        return [*inner]
    shielded = _closed_over(future).get("inner")
    return [shielded] if isinstance(shielded, asyncio.Future) else None


def _closed_over(future: asyncio.Future[Any]) -> dict[str, object]:
    """The variables of asyncio's own callbacks on this future."""
    return {
        name: cell.cell_contents
        for callback, _ in future._callbacks or ()
        if getattr(callback, "__globals__", None) is vars(asyncio.tasks)
        for name, cell in zip(callback.__code__.co_freevars, callback.__closure__ or (), strict=True)
        if name in ("done", "inner")
    }


def _entered_by(task: Task) -> Iterator[object]:
    """The context managers of the `async with` blocks that the task is in."""
    for coroutine in _coroutines(task):
        referents = gc.get_referents(coroutine)  # its variables, and the values on its stack
        for each, following in zip(referents, [*referents[1:], None], strict=True):
            if isinstance(each, FunctionType | MethodType) and each.__name__ == "__aexit__":
                yield getattr(each, "__self__", following)  # Python 3.14 keeps the method and its object apart


def _known_to(task: Task) -> Iterator[object]:
    for coroutine in _coroutines(task):
        for each in gc.get_referents(coroutine):
            yield from gc.get_referents(each) if isinstance(each, CellType) else [each]


def threads_are_at_rest(main: int, blocked: Container[int | None]) -> bool:
    """For a `def` handler: whether its thread waits for the library, or only for threads that do."""
    if main in blocked:
        return True
    stacks = {thread: [*_stack(frame)] for thread, frame in sys._current_frames().items()}
    seen, unvisited = {main}, [main]
    while unvisited:
        if (thread := unvisited.pop()) not in blocked:
            if not (awaited := _threads_awaited_in(stacks.pop(thread, []), stacks)):
                return False
            unvisited += awaited - seen
            seen |= awaited
    return True


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _threads_awaited_in(stack: list[FrameType], others: dict[int, list[FrameType]]) -> set[int]:
    for frame in stack[:4]:
        if frame.f_code is threading.Thread.join.__code__:
            return {frame.f_locals["self"].ident}
        if frame.f_globals is vars(concurrent.futures._base) and stack[0].f_globals is vars(threading):
            if (waiter := frame.f_locals.get("waiter")) and waiter.event.is_set():
                return set()
            futures = frame.f_locals.get("fs") or [frame.f_locals.get("self")]
            awaited = {id(future) for future in futures if not future.done()}
            return {thread for thread, frames in others.items() if awaited & _futures_served_in(frames)}
    return set()


def _futures_served_in(stack: list[FrameType]) -> set[int]:
    """The ids of what a thread was given to work on: a pool's future, or the arguments of the thread's target."""
    served = set()
    for frame in stack[-5:]:
        if frame.f_code.co_qualname == "_WorkItem.run" and (item := frame.f_locals.get("self")):
            served.add(id(item.future))
        elif frame.f_code is threading.Thread.run.__code__:
            served.update(map(id, getattr(frame.f_locals["self"], "_args", ())))
    return served
