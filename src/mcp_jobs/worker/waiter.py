"""How a loop sleeps until there may be something new."""

import asyncio
import time


def until_tick(period: float) -> float:
    """Seconds until the next multiple of `period`. Duties that pause like this wake an idle process only once."""
    return period - time.monotonic() % period


class Waiter:
    """A flag that `wait` lowers again. All who wait are woken, and the first of them is told so."""

    def __init__(self) -> None:
        self._raised = False
        self._sleepers: list[asyncio.Future[None]] = []

    def wake(self) -> None:
        self._raised = True
        for sleeper in self._sleepers:
            _release(sleeper)

    async def wait(self, timeout: float | None = None) -> bool:
        """Whether there was a wake-up since the last call, or is one within `timeout` seconds."""
        loop = asyncio.get_running_loop()
        self._sleepers.append(sleeper := loop.create_future())
        if self._raised:
            timeout = 0  # still yield, so that a busy reader cannot hog the loop
        alarm = None if timeout is None else loop.call_later(timeout, _release, sleeper)
        try:
            await sleeper
        finally:
            self._sleepers.remove(sleeper)
            if alarm:
                alarm.cancel()
        raised, self._raised = self._raised, False
        return raised


def _release(sleeper: asyncio.Future[None]) -> None:
    if not sleeper.done():
        sleeper.set_result(None)
