"""Turns SIGTERM and SIGINT into a graceful stop, without taking them from whoever else handles them."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from mcp_jobs.worker.forks import in_forks


@contextmanager
def stopping_on_signals(stop_jobs: Callable[[bool], Awaitable[None]]) -> Iterator[None]:
    """uvicorn waits for open streams before it closes the lifespan, and stdio has no handler at all.

    `stop_jobs` is told whether the process dies when it returns, as it does if nobody else handles the signal.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    loop = asyncio.get_running_loop()
    previous = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}
    stops: list[asyncio.Task[None]] = []

    async def stop(number: int, *, then_die: bool) -> None:
        await stop_jobs(then_die)
        if then_die:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    def on_signal(number: int, frame: FrameType | None) -> None:
        theirs = previous[signal.Signals(number)]
        loop.call_soon_threadsafe(lambda: stops.append(loop.create_task(stop(number, then_die=not callable(theirs)))))
        if callable(theirs):
            theirs(number, frame)

    taken = [number for number, handler in previous.items() if handler not in (signal.SIG_IGN, None)]

    def give_back() -> None:
        for number in taken:
            if signal.getsignal(number) is on_signal:
                signal.signal(number, previous[number])

    for number in taken:
        signal.signal(number, on_signal)
    try:
        with in_forks(give_back):  # a fork has no jobs to stop
            yield
    finally:
        give_back()


@contextmanager
def noting_signals() -> Iterator[asyncio.Event]:
    loop, signalled = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(number: int, frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
        loop.call_soon_threadsafe(signalled.set)

    previous = {number: signal.signal(number, on_signal) for number in (signal.SIGTERM, signal.SIGINT)}

    def give_back() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    try:
        with in_forks(give_back):
            yield signalled
    finally:
        give_back()
