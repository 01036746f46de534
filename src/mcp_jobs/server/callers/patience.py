"""Learns how long each client waits for an answer, from the waits that it abandons.

A cancel may be a host's timeout or a user's stop button, and looks the same. So one shortens only a few waits, and
a second after the same time shortens them for good.
"""

import asyncio
import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic

SHORTEST_TIMEOUT = 0.5  # seconds; no host gives up sooner
SHARE = 0.8  # of the time after which the client gave up, which leaves some for the answer's way
WAITS_ON_TRIAL = 8
CLIENTS_KEPT = 4096


@dataclass
class _Lesson:
    gave_up_after: float
    waits_left: float


class Patience:
    def __init__(self) -> None:
        self._lessons: dict[Hashable, _Lesson] = {}
        self._under_way: dict[Hashable, float] = {}  # when each call began

    @contextmanager
    def waiting(self, client: Hashable, seconds: float, call: Hashable = None) -> Iterator[float]:
        """Yields how many of `seconds` to wait.

        Some clients give up without a cancel. That shows when they repeat `call` while it is still under way.
        """
        began, key = monotonic(), (client, call)
        if key in self._under_way:
            self._learn(client, began - self._under_way[key])
        if call is not None:
            self._under_way[key] = began
        try:
            yield self._shortened(client, seconds)
        except asyncio.CancelledError:
            if call is None or self._under_way.get(key) == began:  # else the repeat has recorded this timeout
                self._learn(client, monotonic() - began)
            raise
        finally:
            if self._under_way.get(key) == began:
                del self._under_way[key]

    def forget(self) -> None:
        self._lessons.clear()

    def _shortened(self, client: Hashable, seconds: float) -> float:
        lesson = self._lessons.get(client)
        if lesson is None or not lesson.waits_left or seconds <= SHARE * lesson.gave_up_after:
            return seconds
        lesson.waits_left -= 1
        return SHARE * lesson.gave_up_after

    def _learn(self, client: Hashable, seconds: float) -> None:
        if seconds < SHORTEST_TIMEOUT:
            return
        before = self._lessons.pop(client, None)
        # A closing connection ends several waits at once, which must not count as a second timeout.
        is_timeout = (
            before and before.waits_left < WAITS_ON_TRIAL and math.isclose(before.gave_up_after, seconds, rel_tol=0.1)
        )
        self._lessons[client] = _Lesson(seconds, math.inf if is_timeout else WAITS_ON_TRIAL)
        if len(self._lessons) > CLIENTS_KEPT:
            del self._lessons[next(iter(self._lessons))]
