"""Tells the other processes of this one: by a report in the ledger, and beside a SQLite ledger by a lock."""

import asyncio
import os
import socket
import time
from contextlib import ExitStack, suppress
from functools import partial

from mcp_jobs.core.lifetime.role import Role
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.drivers.location import is_default, log_of
from mcp_jobs.ledger.environments import Environments, in_words
from mcp_jobs.ledger.holdups import living
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.life_locks import LifeLocks
from mcp_jobs.ledger.queue import eligibility, processes
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.queue.processes import Report
from mcp_jobs.model.errors import LedgerError, ServerStopping
from mcp_jobs.worker.waiter import until_tick

DEPLOYED = ("server", "worker")
TICK = 1.0  # a report is at most this stale
BEATS = 3  # reports within the time for which one is good, so that one of them may fail
# Seconds for which an idle process's report is good, if a lock would tell of its death. It is long because each report
# flushes the disk, which keeps a laptop awake.
GOOD_WHILE_IDLE = 300.0


class Presence:
    def __init__(self, ledger: Ledger, claimant: Claimant, role: Role) -> None:
        self._ledger, self._claimant, self._role = ledger, claimant, role
        self._log = log_of(ledger.database, ledger.server) if role.kind == "background" else None
        self._locks = LifeLocks.of(ledger.database)
        self._lock: ExitStack | None = None
        self._started_at = time.time()
        self._has_withdrawn = False

    @property
    def report(self) -> Report:
        claimant = self._claimant
        return Report(
            kind=self._role.kind,
            machine=socket.gethostname(),
            pid=os.getpid(),
            folder=claimant.folder,
            started_at=self._started_at,
            tools=sorted(claimant.policies),
            slots=claimant.capacity,
            slots_in_use=len(claimant.slots),
            slots_overrun=len(claimant.slots.copy().keys() - {job_id for job_id, _ in claimant.leases.copy()}),
            has_engine=self._role.options.engine is not None,
            launches=sorted(claimant.launches),
            log=self._log,
            editions=sorted(claimant.editions),
            environment=claimant.environment,
            takes_others=claimant.takes_others,
        )

    def begin(self) -> None:
        if self._locks:
            self._locks.remove_litter()
            with suppress(OSError):  # then only its leases tell of this process's death
                self._lock = self._locks.hold(self._claimant.worker)

    async def enter_environment(self) -> None:
        """A process has one only in a default ledger, and not with an engine, whose workers are elsewhere."""
        options, assignment = self._role.options, self._role.assignment
        if assignment and assignment.environment:
            self._claimant.environment = assignment.environment
        elif is_default(options.ledger) and not options.engine:
            await self._ledger.transact(self._add_environment)
            if self._role.kind in DEPLOYED:
                await self._refuse_other_deployments()

    async def _add_environment(self, tx: Transaction) -> None:
        """The report is saved with it, so that of two processes which start together at least one sees the other."""
        server = self._ledger.server
        self._claimant.environment = await Environments(tx.fetch, server).add(self._role.options.variables, tx)
        await processes.save(self._claimant.worker, server, self.report, max(self._claimant.lease, BEATS * TICK), tx)

    async def _refuse_other_deployments(self) -> None:
        """Refuse to share a default ledger with an HTTP server or a worker that has other environment variables.

        Jobs of such processes record no environment, so each would run the other's.
        """
        ledger, environments = self._ledger, self._ledger.environments()
        for process in await living(ledger.database, ledger.server):
            other = process.report
            if other.kind in DEPLOYED and (
                names := await environments.differing(other.environment, self._claimant.environment)
            ):
                raise LedgerError(
                    f"Process {other.pid} is using the default ledger of {ledger.server!r} with other environment "
                    f"variables: {in_words(names)}.",
                    "Name a ledger with `ledger=` or MCP_JOBS_URL: one for each deployment, or the same for both if "
                    f"they are to run each other's jobs. The default one is {ledger.database.name}.",
                )

    async def keep_reporting(self) -> None:
        ledger, saved, beat_at = self._ledger, None, 0.0
        while True:
            report = self.report
            if report != saved or time.time() >= beat_at:
                idle = self._lock and not report.slots_in_use
                good_for = GOOD_WHILE_IDLE if idle else max(self._claimant.lease, BEATS * TICK)
                is_new_code = saved is None or saved.editions != report.editions
                await ledger.transact(partial(self._save, report, good_for, is_new_code))
                if is_new_code:
                    ledger.claim_soon()
                saved, beat_at = report, time.time() + min(good_for, GOOD_WHILE_IDLE) / BEATS
            await asyncio.sleep(until_tick(TICK))

    async def _save(self, report: Report, good_for: float, is_new_code: bool, tx: Transaction) -> None:
        await processes.save(self._claimant.worker, self._ledger.server, report, good_for, tx)
        if is_new_code and (policies := self._claimant.policies.copy()):
            await eligibility.note_editions(self._ledger.server, policies, tx)

    async def withdraw(self) -> None:
        if not self._ledger.failing:  # a stop must not wait for a ledger that is away
            with suppress(LedgerError, ServerStopping):
                await self._ledger.transact(partial(processes.forget, [self._claimant.worker]))
                self._has_withdrawn = True

    def end(self) -> None:
        """Release the lock, after the last write. Its file stays if a job or our report does, for others to clear."""
        if self._locks and self._lock:
            self._lock.close()
            if self._has_withdrawn and not self._claimant.leases:
                self._locks.remove(self._claimant.worker)
