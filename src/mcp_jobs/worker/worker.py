"""This process's worker: runs what the ledger claims for it, keeps its leases, and stops what is no longer its own."""

import asyncio
import os
import secrets
import socket
import threading
from contextlib import ExitStack
from functools import partial
from itertools import zip_longest

from mcp_jobs.handler.definition.spec import Handler
from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue.claims import Claimant, OnDemand
from mcp_jobs.ledger.record import lifecycle, suspects
from mcp_jobs.ledger.record.changes import Update
from mcp_jobs.model.policy import HandlerPolicy
from mcp_jobs.worker.attempt import RENEWALS_PER_LEASE, TIME_TO_STOP, Attempt, Stop
from mcp_jobs.worker.forks import default_signals_in_forks
from mcp_jobs.worker.resting import Resting
from mcp_jobs.worker.settings import WorkerSettings
from mcp_jobs.worker.telemetry.tracing import attempts_are_observed
from mcp_jobs.worker.throttles import Throttles
from mcp_jobs.worker.watchdog import Watchdog

LAST_WRITE_WAIT = 0.5
TIME_TO_STOP_IN_A_HURRY = 0.1
HEAD_START = 1.0  # seconds before the next quarantined job starts, so that its crash spares one that is about to end


class Worker:
    def __init__(self, ledger: Ledger, settings: WorkerSettings) -> None:
        self.ledger = ledger
        self.settings = settings
        name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
        policies = {name: self._policy_of(handler) for name, handler in settings.handlers.items()}
        self.claimant = Claimant(
            name, settings.folder, settings.lease, settings.slots, policies, settings.limits.running_per_owner
        )
        self._on_demand: dict[str, OnDemand] = {}
        self._askers: dict[str, list[asyncio.Future[Attempt | None]]] = {}
        self._claiming = asyncio.Lock()
        self._taking = True
        self._unrecorded: dict[tuple[str, int], Attempt] = {}
        self._running: set[Attempt] = set()
        self._closing = False
        self._closed = threading.Event()
        self._while_started = ExitStack()
        self.unattended = asyncio.Event()
        self.throttles = Throttles(ledger)
        self.resting = Resting(self.claimant.resting)
        self.watchdog = Watchdog(settings.lease, self._tools_in_this_process)

    @property
    def busy(self) -> bool:
        return bool(self._unrecorded)

    def start(self) -> None:
        if self.ledger.claimant or not self._taking:
            return
        self._while_started.enter_context(default_signals_in_forks(lambda: self.busy))
        self.ledger.claimant = self.claimant
        self.ledger.claim_soon()
        # A thread, so that a handler that blocks the event loop keeps its job.
        threading.Thread(target=self._renew_forever, name="mcp-jobs-leases", daemon=True).start()

    def add(self, handler: Handler) -> None:
        """Take the jobs of a handler that was registered after the start."""
        self.claimant.policies[handler.name] = self._policy_of(handler)
        self.ledger.claim_soon()

    async def claim_next(self, tool: str) -> Attempt | None:
        """For an engine: start the tool's next job, if one is queued and may run.

        Calls that overlap share a transaction. With one each, they would queue up ahead of the renewals of leases.
        """
        asker: asyncio.Future[Attempt | None] = asyncio.get_running_loop().create_future()
        self._askers.setdefault(tool, []).append(asker)
        async with self._claiming:
            if not asker.done():
                await self._claim_for(self._askers.pop(tool), tool)
        return asker.result()

    async def _claim_for(self, askers: list[asyncio.Future[Attempt | None]], tool: str) -> None:
        claimant = self._on_demand.setdefault(tool, OnDemand(self.claimant, tool))
        claimant.capacity, claims = len(askers), []
        try:
            claims = await self.ledger.claim(claimant) if self._taking else []
        finally:
            for asker, claim in zip_longest(askers, claims):
                asker.set_result(self._unrecorded.get((claim.id, claim.fence)) if claim else None)

    def stop(self, grace: float) -> asyncio.Task[None]:
        """Take no more jobs, give handlers `grace` seconds, and hand the rest back."""
        self.claimant.capacity, self._taking = 0, False
        return asyncio.create_task(self._wind_down(grace))

    def hurry(self) -> None:
        """Cut a stop's grace short, as a kill is about to follow."""
        self._closing = True
        for attempt in self._running:
            attempt.stop(Stop.CLOSING, TIME_TO_STOP_IN_A_HURRY)

    async def _wind_down(self, grace: float) -> None:
        await self._all_recorded(grace)
        self._closing = True
        for attempt in self._running:
            attempt.stop(Stop.CLOSING)
        await self._all_recorded(TIME_TO_STOP[Stop.CLOSING] + LAST_WRITE_WAIT)
        await self.resting.close()
        self._closed.set()
        self._while_started.close()

    def committed(self, batch: Batch) -> None:
        is_observed = bool(batch.claimed) and attempts_are_observed()
        for claim in batch.claimed:
            attempt = Attempt(self, claim, is_observed=is_observed)
            self._unrecorded[claim.id, claim.fence] = attempt
            self._running.add(attempt)
            if self._closing:
                attempt.stop(Stop.CLOSING)
        for job_id in self.claimant.resting.keys() & batch.changed.keys():
            if batch.changed[job_id].ended and not batch.changed[job_id].worker:
                self.resting.unwind(job_id)
        for attempt in self._running:
            if row := batch.changed.get(attempt.claim.id):
                _obey(attempt, row.fence, row.cancel_by is not None)
                if self.claimant.slots.get(row.id) and not suspects.is_suspect(row):
                    head_start = 0 if suspects.is_on_trial(row) else HEAD_START
                    asyncio.get_running_loop().call_later(head_start, self._let_next_suspect_in, attempt)

    def _let_next_suspect_in(self, cleared: Attempt) -> None:
        if cleared in self._running and self.claimant.slots[cleared.claim.id]:
            self.claimant.slots[cleared.claim.id] = False
            self.ledger.claim_soon()

    async def catch_up(self) -> None:
        """Act on what other processes have written: cancels, takeovers and new jobs."""
        attempts = list(self._unrecorded.values())
        versions = await self.ledger.versions({attempt.claim.id for attempt in attempts})
        for attempt in attempts:
            version = versions.get(attempt.claim.id)
            _obey(attempt, version.fence if version else -1, bool(version and version.cancel_requested))
        if self.claimant.capacity and await self.ledger.any_queued():
            self.ledger.claim_soon()

    def free_slot(self, attempt: Attempt, *, look_for_work: bool) -> None:
        self._running.discard(attempt)
        self.claimant.slots.pop(attempt.claim.id, None)
        if look_for_work:  # otherwise the write of the outcome claims the next job
            self.ledger.claim_soon()

    def drop_lease(self, attempt: Attempt) -> None:
        claim = attempt.claim.id, attempt.claim.fence
        self.claimant.leases.discard(claim)
        del self._unrecorded[claim]

    def _policy_of(self, handler: Handler) -> HandlerPolicy:
        return handler.policy._replace(takes_callbacks=self.settings.public_url is not None)

    def _tools_in_this_process(self) -> set[str]:
        handlers = self.settings.handlers
        return {attempt.claim.tool for attempt in self._running.copy() if not handlers[attempt.claim.tool].isolated}

    async def _all_recorded(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while loop.time() < deadline and (self.claimant.leases or self.ledger.committing or self._claiming.locked()):
            if waiting := [attempt.recorded for attempt in self._unrecorded.values()]:
                await asyncio.wait(waiting, timeout=deadline - loop.time())
            else:
                await asyncio.sleep(0.001)  # a commit under way may still bring claims

    def _renew_forever(self) -> None:
        lease = self.settings.lease
        while not self._closed.wait(lease / RENEWALS_PER_LEASE):
            renew = partial(lifecycle.renew, lease=lease, suspects_wait=self.claimant.suspects_wait)
            for job_id, fence in self.claimant.leases.copy():
                self.ledger.send(Update(job_id, partial(renew, fence=fence)))


def _obey(attempt: Attempt, fence: int, cancel_requested: bool) -> None:
    attempt.changed.wake()
    if fence != attempt.claim.fence:
        attempt.stop(Stop.FENCED)
    elif cancel_requested:
        attempt.stop(Stop.CANCELED)
