"""The background process's side: it works while its host is there, then finishes its own jobs, and goes."""

import asyncio
import os
import threading
from contextlib import suppress

from mcp_jobs.core.detach.assignment import IDLE_LOOK_INTERVAL, Assignment, dozing_longer
from mcp_jobs.ledger import launches
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.worker.waiter import Waiter, until_tick

HOST_LOOK_INTERVAL = 0.05
JOBS_LOOK_INTERVAL = 0.5
EMPTY_LOOKS = 2  # in a row. Their time also lets the webhooks of the last job go out.
LONGEST_OUTAGE = 600.0  # of the ledger, while no handler runs
LONGEST_EXIT = 6.0


class Outliving:
    def __init__(self, ledger: Ledger, claimant: Claimant, assignment: Assignment) -> None:
        self._ledger, self._claimant, self._assignment = ledger, claimant, assignment
        self.host_has_gone = False

    def begin(self) -> None:
        """Before the first claim: the host may have left while this process was starting."""
        if self._assignment.host_has_gone():
            self._take_no_others()
        self._assignment.unready.unlink(missing_ok=True)

    async def watch_host(self) -> None:
        if (bell := self._assignment.bell) is not None and not self.host_has_gone:
            with dozing_longer(self._ledger.database):
                await self._answer_bell(bell)
        while not self.host_has_gone:
            if self._assignment.host_has_gone():
                self._take_no_others()
                # The host's last act may have been to answer the question of an earlier launch's job.
                self._claimant.launches |= await launches.awaiting(self._ledger, self._claimant) - {""}
                self._ledger.claim_soon()
            else:
                await asyncio.sleep(HOST_LOOK_INTERVAL)

    async def _answer_bell(self, bell: int) -> None:
        """Look at the ledger whenever the launched process writes to the pipe, until that process has gone.

        A fork of that process may keep the pipe open, so its lock is tested too.
        """
        loop, rung = asyncio.get_running_loop(), Waiter()
        with suppress(OSError):  # the app's own code has closed the pipe
            loop.add_reader(bell, rung.wake)
            try:
                while await rung.wait(until_tick(IDLE_LOOK_INTERVAL)) or not self._assignment.host_has_gone():
                    with suppress(BlockingIOError):
                        if not os.read(bell, 4096):
                            return
                        self._ledger.database.eager = True
            finally:
                loop.remove_reader(bell)

    async def has_jobs(self) -> bool:
        return await launches.anything_left(self._ledger, self._claimant)

    async def until_done(self, stopping: asyncio.Event) -> None:
        """Return once the host has gone and nothing of this launch is left, or a stop has begun."""
        empty_looks, outage = 0, 0.0
        while empty_looks < EMPTY_LOOKS and outage < LONGEST_OUTAGE and not stopping.is_set():
            pause = JOBS_LOOK_INTERVAL if self.host_has_gone else until_tick(IDLE_LOOK_INTERVAL)
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), pause)
            try:
                is_done = self.host_has_gone and not await self.has_jobs()
                empty_looks, outage = empty_looks + 1 if is_done else 0, 0.0
            except LedgerError:
                outage += JOBS_LOOK_INTERVAL

    def _take_no_others(self) -> None:
        self.host_has_gone, self._claimant.takes_others = True, False
        self._assignment.clear_away()


def exit_in_time(grace: float) -> None:
    """Nobody is left to kill a process that the app's threads, or its code after `run`, keep alive."""
    timer = threading.Timer(grace + LONGEST_EXIT, os._exit, [0])
    timer.daemon = True
    timer.start()
