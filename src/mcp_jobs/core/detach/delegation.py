"""The launched process's side: it keeps a background process running whenever there is a job for one."""

import logging
import time
from collections.abc import Set

from mcp_jobs.core.detach.assignment import IDLE_LOOK_INTERVAL, dozing_longer
from mcp_jobs.core.detach.process import BackgroundProcess
from mcp_jobs.ledger import launches
from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue import processes
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.worker.waiter import Waiter, until_tick

logger = logging.getLogger("mcp_jobs")

LONGEST_START = 60.0


class Delegation:
    """If no background process can be had, the claimant gets `slots`, and the server acts as without `detach`."""

    def __init__(self, ledger: Ledger, claimant: Claimant, slots: int) -> None:
        self.works = True
        self._ledger, self._claimant, self._slots = ledger, claimant, slots
        self._background: BackgroundProcess | None = None
        self._ready_by = 0.0
        self._closed = False
        self._waiter = Waiter()

    def ensure_background(self, also: Set[str] = frozenset()) -> None:
        """Start a background process, unless one runs. It also takes on the jobs of the dead launches in `also`."""
        self._check_background()
        if self._background or self._closed or not self.works:
            return
        ledger, launch = self._ledger, self._claimant.launch
        try:
            self._background = BackgroundProcess(
                ledger.server,
                [launch, *sorted(also - {launch, ""})],
                ledger.database,
                environment=self._claimant.environment,
            )
        except OSError as error:
            self._give_up(f"could not be started ({error})")
        self._ready_by = time.monotonic() + LONGEST_START

    def committed(self, batch: Batch) -> None:
        """Have a background process ready before a job's id is handed out, as the host may then leave at once."""
        if self._background and batch.changed:
            self._background.ring()
        due = [row for row in batch.changed.values() if row.lane or row.wake_at]
        if any(row.launch == self._claimant.launch for row in due):
            self.ensure_background()
        elif due:
            self._waiter.wake()

    def changed_elsewhere(self) -> None:
        """Nothing is done here, since `run` finds other processes' changes soon enough."""

    async def run(self) -> None:
        with dozing_longer(self._ledger.database):
            while self.works and not self._closed:
                self._check_background()
                if awaiting := await launches.awaiting(self._ledger, self._claimant):
                    if self._background and await self._is_frozen(self._background):
                        self._let_go(self._background)  # should it wake, it finds its host gone
                    self.ensure_background(awaiting)
                await self._waiter.wait(until_tick(IDLE_LOOK_INTERVAL))

    def stop(self) -> None:
        """This process is stopping, so it must not begin to run jobs itself."""
        self._slots = 0

    def close(self) -> None:
        self._closed = True
        if self._background:
            self._background.close()

    def _check_background(self) -> None:
        if (background := self._background) is None or self._closed:
            return
        if background.is_running and time.monotonic() > self._ready_by and not background.was_ready:
            background.process.kill()
        if not background.is_running:
            if not background.was_ready:
                self._give_up(f"did not get as far as serving (its log is {background.assignment.log})")
            self._let_go(background)

    async def _is_frozen(self, background: BackgroundProcess) -> bool:
        ledger = self._ledger
        silent = [
            process.expires_at < ledger.now()
            for process in await processes.of_server(ledger.database.fetch, ledger.server)
            if process.report.kind == "background" and self._claimant.launch in process.report.launches
        ]
        return background.was_ready and bool(silent) and all(silent)

    def _let_go(self, background: BackgroundProcess) -> None:
        background.close()
        if self._background is background:
            self._background = None

    def _give_up(self, what: str) -> None:
        logger.warning("The background process %s, so jobs run only while the app is open.", what)
        self.works, self._claimant.capacity = False, self._slots
        self._ledger.claim_soon()
