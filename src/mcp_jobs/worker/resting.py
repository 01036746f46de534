"""Handlers that stay in memory for a moment after their job was suspended.

Each wake costs a replay of the whole journal, so a long loop of short waits would take quadratic time. A resting
handler holds neither a slot nor a lease. If this worker claims its job next, it goes on where it is. Otherwise it is
unwound, as at any suspension.
"""

import asyncio
from dataclasses import dataclass

from mcp_jobs.handler.runner import Runner
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.outcomes import Outcome
from mcp_jobs.model.waits import LONGEST_REST
from mcp_jobs.worker.isolated.runner import IsolatedRunner
from mcp_jobs.worker.requests.sink import AttemptSink

MOST_RESTING = 100
TIME_TO_UNWIND = 0.5


@dataclass(slots=True)
class Running:
    """A handler that has been called."""

    runner: Runner | IsolatedRunner
    sink: AttemptSink
    outcome: asyncio.Task[Outcome] | None = None


class Resting:
    """`attempts` is the claimant's, so that a claim can tell whether its handler is still here."""

    def __init__(self, attempts: dict[str, int]) -> None:
        self._attempts = attempts
        self._handlers: dict[str, tuple[Running, asyncio.Task[Outcome], asyncio.TimerHandle]] = {}
        self._unwinding: set[asyncio.Task[Outcome]] = set()

    def keep(self, claim: JobRow, running: Running, outcome: asyncio.Task[Outcome]) -> None:
        if len(self._handlers) >= MOST_RESTING:
            self.unwind(next(iter(self._handlers)))
        alarm = asyncio.get_running_loop().call_later(LONGEST_REST, self.unwind, claim.id)
        self._handlers[claim.id], self._attempts[claim.id] = (running, outcome, alarm), claim.attempt

    async def take(self, claim: JobRow) -> Running | None:
        """The job's handler, if no other attempt has run since. One that is outdated is unwound first."""
        if claim.id not in self._handlers:
            return None
        running, outcome, alarm = self._handlers[claim.id]
        if claim.ended or self._attempts[claim.id] != claim.attempt or outcome.done():
            self.unwind(claim.id)
            await asyncio.wait([outcome], timeout=TIME_TO_UNWIND)
            return None
        alarm.cancel()
        del self._handlers[claim.id], self._attempts[claim.id]
        return running

    def unwind(self, job_id: str) -> None:
        if job_id in self._handlers:
            running, outcome, alarm = self._handlers.pop(job_id)
            del self._attempts[job_id]
            alarm.cancel()
            running.sink.close()
            self._unwinding.add(outcome)
            outcome.add_done_callback(self._unwinding.discard)
            asyncio.get_running_loop().call_later(TIME_TO_UNWIND, running.runner.stop)

    async def close(self) -> None:
        for job_id in [*self._handlers]:
            self.unwind(job_id)
        if self._unwinding:
            await asyncio.wait(self._unwinding, timeout=TIME_TO_UNWIND)
