"""Acts when a job's time comes: a back-off or a snooze ends, a lease or a question expires, a deadline passes.

Every process does this for every job, whether or not it has the handler: the row holds what it takes.
"""

import asyncio
import time

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.drivers.location import was_rewritten_within
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.worker.waiter import Waiter, until_tick

JOBS_PER_TICK = 200
LONGEST_TICK = 1.0  # also how late a time that another process set may be noticed, if that process dies
SHORTEST_TICK = 0.05  # while something is due that must be left alone


class Timekeeper:
    def __init__(self, ledger: Ledger, claimant: Claimant) -> None:
        self._ledger = ledger
        self._claimant = claimant
        self._tick = min(LONGEST_TICK, claimant.lease / 3)
        self._waiter = Waiter()
        self._next_tick = 0.0
        self._awake_at = time.time()
        self._take_over_from = 0.0

    def wake(self) -> None:
        self._waiter.wake()

    def committed(self, batch: Batch) -> None:
        if any((row.due_at or self._next_tick) < self._next_tick for row in batch.changed.values()):
            self.wake()

    async def run(self) -> None:
        while True:
            self._next_tick = self._ledger.now() + until_tick(self._tick)
            due = await self._ledger.next_due(JOBS_PER_TICK)
            self._notice_own_absence()
            now = self._ledger.now()
            if ripe := [(job_id, fence) for job_id, due_at, fence in due if due_at <= now]:
                if not any(await asyncio.gather(*(self._pass_time(*job) for job in ripe))):
                    await self._waiter.wait(SHORTEST_TICK)
                continue
            if due:
                self._next_tick = min(self._next_tick, due[0][1])
            await self._waiter.wait(self._next_tick - now)

    def _notice_own_absence(self) -> None:
        """After a sleep or an outage, others may have been as unable to renew as we were. Give them a lease's time."""
        now, lease = time.time(), self._claimant.lease
        if now - self._awake_at > self._tick + lease / 2 or self._ledger.failing:
            self._take_over_from = now + lease
        self._awake_at = now

    async def _pass_time(self, job_id: str, fence: int) -> bool:
        row = await self._ledger.update(job_id, self._apply)
        return row.fence != fence

    def _apply(self, row: JobRow) -> None:
        self._notice_own_absence()  # again, as this write may have waited for the ledger
        ours = (row.id, row.fence) in self._claimant.leases
        lifecycle.pass_time(row, take_over=bool(row.worker) and not ours and self._holder_could_renew())

    def _holder_could_renew(self) -> bool:
        was_kept_out = was_rewritten_within(self._ledger.database, self._claimant.lease)
        return time.time() >= self._take_over_from and not was_kept_out
