"""Frees the jobs of a process that has died, without waiting for their leases, and forgets what it reported."""

import asyncio
import time
from functools import partial

from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.life_locks import LifeLocks
from mcp_jobs.ledger.queue import processes
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.worker.waiter import Waiter, until_tick

LOOK_INTERVAL = 0.15  # at the processes that hold jobs
ROLL_CALL_INTERVAL = 2.0  # at all of them
SILENCE_SHOWN = 60.0  # seconds for which an operator still sees a process that fell silent


class Takeover:
    """Without locks, as on PostgreSQL, only leases free jobs."""

    def __init__(self, ledger: Ledger, me: str) -> None:
        self._ledger, self._me = ledger, me
        self._locks = LifeLocks.of(ledger.database)
        self._foreign_commit = Waiter()

    def changed_elsewhere(self) -> None:
        """Another process may have begun to hold a job. While none does, there is no death to look for."""
        if self._locks:
            self._foreign_commit.wake()

    async def run(self) -> None:
        roll_call_at = 0.0
        while True:
            holders = await processes.holders(self._ledger.database.fetch, self._ledger.server) if self._locks else ()
            dead = {name for name in holders if self._has_died(name)}
            if dead or time.monotonic() >= roll_call_at:
                roll_call_at = time.monotonic() + until_tick(ROLL_CALL_INTERVAL)
                await self._call_the_roll(dead)
            if any(name != self._me for name in holders):
                await asyncio.sleep(LOOK_INTERVAL)
            elif await self._foreign_commit.wait(until_tick(ROLL_CALL_INTERVAL)):
                await asyncio.sleep(LOOK_INTERVAL / 3)  # so that a stream of commits is not read one by one

    def _has_died(self, name: str) -> bool:
        return name != self._me and self._locks is not None and self._locks.has_died(name)

    async def _call_the_roll(self, dead: set[str]) -> None:
        ledger = self._ledger
        known = await processes.of_server(ledger.database.fetch, ledger.server)
        dead = dead | {process.name for process in known if self._has_died(process.name)}
        silent = {process.name for process in known if process.expires_at + SILENCE_SHOWN < ledger.now()}
        if gone := dead | silent:
            await ledger.transact(partial(processes.forget, sorted(gone)))  # first, as it frees their launches' jobs
        if self._locks and dead:
            held = await processes.held_by(ledger.database.fetch, ledger.server, sorted(dead))
            await asyncio.gather(*(ledger.update(job, partial(lifecycle.lose_with, held[job])) for job in held))
            ledger.claim_soon()
            for name in dead:
                self._locks.remove(name)
