"""`job.throttle` in one process: the calls under a name stand in line, and only the first asks the ledger."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from mcp_jobs.handler.waits.requests import Throttle
from mcp_jobs.ledger import throttles
from mcp_jobs.ledger.ledger import Ledger

# A call is made a little after the ledger let it through, and not always equally late.
MARGIN, LONGEST_MARGIN = 0.02, 0.05  # a share of `per`, and seconds


@dataclass
class _Line:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    passes: int = 0  # that the first has taken for those behind it


class Throttles:
    def __init__(self, ledger: Ledger) -> None:
        self.pause: Callable[[float], Awaitable[None]] = asyncio.sleep
        self._ledger = ledger
        self._lines: dict[Throttle, _Line] = {}

    async def pass_through(self, throttle: Throttle) -> None:
        line = self._lines.setdefault(throttle, _Line())
        line.length += 1
        try:
            async with line.turn:
                while not line.passes:
                    await self._take_passes(throttle, line)
                line.passes -= 1
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[throttle]

    async def _take_passes(self, throttle: Throttle, line: _Line) -> None:
        ledger = self._ledger
        rate = throttles.Rate(throttle.name, throttle.limit, throttle.per + min(throttle.per * MARGIN, LONGEST_MARGIN))
        line.passes, next_at = await ledger.transact(partial(throttles.let_through, ledger.server, rate, line.length))
        if not line.passes:
            await self.pause(max(next_at - ledger.now(), 0))
