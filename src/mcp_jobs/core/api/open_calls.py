"""The calls of job tools that this process has not answered yet. Calls that are open at once are no retries."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcp_jobs.ledger.record.changes import Start

PARALLEL_WITHIN = 1.0  # seconds; after that, a host may have given up on a call without saying so


@dataclass(eq=False)
class OpenCall:
    connection: str
    """Empty where there is no lasting one. All such calls of an owner count as being on one connection."""
    will_wait: bool
    """Whether its answer waits for the job, which gives the host time to give up."""
    host_has_forms: bool
    began: float = field(default_factory=time.monotonic)
    task: asyncio.Task[object] | None = field(default_factory=asyncio.current_task)
    start: Start | None = None

    @property
    def may_be_retried(self) -> bool:
        """A request's cancel takes a few turns of the loop to end its task, and the repeat may be faster."""
        return time.monotonic() - self.began >= PARALLEL_WITHIN or bool(self.task and self.task.cancelling())


class OpenCalls:
    def __init__(self) -> None:
        self._twins: dict[tuple[str, str | None], list[OpenCall]] = {}

    @contextmanager
    def during(self, call: OpenCall) -> Iterator[OpenCall]:
        try:
            yield call
        finally:
            if call.start:
                self._twins[place := (call.connection, call.start.dedupe_key)].remove(call)
                if not self._twins[place]:
                    del self._twins[place]

    def add(self, call: OpenCall, start: Start) -> None:
        """Tell `start` of the identical calls that are open beside it."""
        if start.dedupe_key:
            twins = self._twins.setdefault((call.connection, start.dedupe_key), [])
            start.beside = [other.start for other in twins if other.start and not other.may_be_retried]
            call.start = start
            twins.append(call)
