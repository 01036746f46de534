"""The calls of job tools that this process has not answered yet. Calls that are open at once are no retries."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.model.basics import PARALLEL_WITHIN


@dataclass(eq=False)
class OpenCall:
    connection: str
    """Empty where there is no lasting one. All such calls of an owner count as being on one connection."""
    will_wait: bool
    """Whether its answer waits for the job, which gives the host time to give up."""
    host_has_forms: bool
    began: float = field(default_factory=time.monotonic)
    task: asyncio.Task[object] | None = field(default_factory=asyncio.current_task)
    """None once the call is over."""
    start: Start | None = None
    was_given_up: bool = False

    @property
    def can_be_joined(self) -> bool:
        return self.start is not None

    @property
    def may_be_retried(self) -> bool:
        """Whether the host may have given up on this call, so that an identical one can be its retry.

        A task that is being canceled counts, as the retry may arrive before that task has ended.
        """
        is_given_up = self.was_given_up or bool(self.task and self.task.cancelling())
        return is_given_up or time.monotonic() - self.began >= PARALLEL_WITHIN


class OpenCalls:
    """The open calls, grouped with their twins, which are the calls with the same owner, tool and arguments.

    An answered call stays in its group while a twin is open, as the next call may have been sent together with both.
    """

    def __init__(self) -> None:
        self._twins: dict[tuple[str, str | None], list[OpenCall]] = {}

    @contextmanager
    def during(self, call: OpenCall) -> Iterator[OpenCall]:
        try:
            yield call
        except asyncio.CancelledError:
            call.was_given_up = True
            raise
        finally:
            call.task = None
            place = call.connection, call.start.dedupe_key if call.start else None
            if not any(other.task for other in self._twins.get(place, ())):
                self._twins.pop(place, None)

    def add(self, call: OpenCall, start: Start) -> None:
        """Tell `start` of the identical calls that were made together with it."""
        if start.dedupe_key:
            place = call.connection, start.dedupe_key
            twins = [other for other in self._twins.get(place, ()) if not other.may_be_retried]
            start.beside, call.start = [other.start for other in twins if other.start], start
            self._twins[place] = [*twins, call]
