"""Gives the handler time to act on one outcome before it gets the next."""

import asyncio
from collections.abc import Callable

from mcp_jobs.handler.replay.activity import Pace

FEWEST_TICKS, MOST_TICKS = 3, 200  # of the event loop, between two outcomes
TICKS_UNWATCHED = 8  # between two outcomes, if the handler's pace is not known


async def settle(pace: Callable[[], Pace | None]) -> None:
    """Return once the handler has done all that it can do at once."""
    was_ready = True
    for tick in range(1, MOST_TICKS):
        await asyncio.sleep(0)
        if tick >= FEWEST_TICKS:
            if (now := pace()) is None and tick < TICKS_UNWATCHED:
                continue
            if now is not Pace.READY and not was_ready:  # twice, as a task that ends takes a tick to wake another
                return
            was_ready = now is Pace.READY


class Pause:
    """The time between two outcomes. The end of work that has no entry, such as an `attach`, waits until it is over.

    Otherwise a race's loser could get past that work just before it is canceled, and begin a step. In a later attempt
    the cancel might come first, and the replay would wait in vain for that step.
    """

    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[None]] | None = None

    async def take(self, pace: Callable[[], Pace | None]) -> None:
        self._waiting = []
        try:
            await settle(pace)
            while self._release():
                await settle(pace)
        finally:
            self._release()
            self._waiting = None

    async def until_over(self) -> None:
        if self._waiting is not None:
            self._waiting.append(future := asyncio.get_running_loop().create_future())
            await future

    def _release(self) -> bool:
        waiting, self._waiting = [future for future in self._waiting or () if not future.done()], []
        for future in waiting:
            future.set_result(None)
        return bool(waiting)
