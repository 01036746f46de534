"""`job.messages`: what the owner has said to a running job, each text once."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.steps import StepCall, Steps
from mcp_jobs.model.journal import Traces


class ReadSteering(NamedTuple):
    """Answered with the position and the text of each message past `after`. The rest need not be kept."""

    after: int


class Steering:
    def __init__(self, given: AttemptInput, steps: Steps, request: Callable[[object], Future[Any]]) -> None:
        self._steps, self._request = steps, request
        self._read = max((entry.traces.get("steered", 0) for entry in given.journal if entry.traces), default=0)
        self._reading = asyncio.Lock()

    async def messages(self, step: StepCall) -> list[str]:
        before = self._read
        texts: list[str] = from_json(await self._steps.run(step, self._take))
        if self._read != before:  # to make room for more, now that no attempt will need these
            self._request(ReadSteering(self._read))
        return texts

    async def _take(self, step: StepCall) -> None:
        async with self._reading:
            found: dict[int, str] = await asyncio.wrap_future(self._request(ReadSteering(self._read)))
            self._steps.keep(step, to_json([*found.values()]), Traces(steered=max(found)) if found else None)
            self._read = max(found, default=self._read)
