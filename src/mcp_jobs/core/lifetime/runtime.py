"""All that runs while the ledger is open: the worker, the timekeeper, wake-ups, webhooks and chores."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

from mcp_jobs.core.background import Background
from mcp_jobs.core.delivery.sender import Sender
from mcp_jobs.core.delivery.turn import SenderSettings
from mcp_jobs.core.detach.delegation import Delegation
from mcp_jobs.core.detach.outliving import Outliving
from mcp_jobs.core.files.service import files_of
from mcp_jobs.core.lifetime.presence import Presence
from mcp_jobs.core.lifetime.role import Role
from mcp_jobs.core.lifetime.scheduler import Scheduler
from mcp_jobs.core.lifetime.wakeups import Wakeups
from mcp_jobs.handler.definition.spec import Handler
from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.retention import sweep
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.worker.settings import WorkerSettings
from mcp_jobs.worker.takeover import Takeover
from mcp_jobs.worker.telemetry.metrics import Monitor
from mcp_jobs.worker.timekeeper import Timekeeper
from mcp_jobs.worker.waiter import Waiter, until_tick
from mcp_jobs.worker.worker import Worker

CHORE_INTERVAL = 1.0
DOZING_POLL = 0.5
PROBE_LIFETIME = 2.0  # seconds
CATCH_UP_PAUSE = 0.002  # so that a stream of commits elsewhere is read in batches


class Runtime:
    """Made anew for each opening. Its worker takes no job until it is started."""

    def __init__(self, role: Role, settings: WorkerSettings) -> None:
        self.role = role
        self.options = options = role.options
        self.ledger = Ledger(database_at(options.ledger, options.server), options.server)
        self.background = Background()
        self.wakeups = Wakeups(self.ledger)
        self.worker = Worker(self.ledger, settings)
        claimant = self.worker.claimant
        claimant.launch, claimant.launches = next(iter(role.launches), ""), frozenset(role.launches)
        self.timekeeper = Timekeeper(self.ledger, claimant)
        self.presence = Presence(self.ledger, claimant, role)
        self.delegation = Delegation(self.ledger, claimant, options.concurrency) if role.delegates else None
        self.outliving = Outliving(self.ledger, claimant, role.assignment) if role.assignment else None
        self.scheduler = Scheduler(self.worker, lambda: not (self.host_has_gone or self.stopping.is_set()))
        sending = SenderSettings(options.webhooks, options.vault, options.lease, options.retention)
        self.sender = Sender(self.ledger, sending, self.background.spawn)
        self.files = files_of(options, self.ledger, self.background, claimant.worker)
        self.stopping = asyncio.Event()
        """Set when a graceful stop begins. Open streams end on it."""
        self._takeover = Takeover(self.ledger, claimant.worker)
        self._foreign_commit = Waiter()
        self._worker_stopped: asyncio.Task[None] | None = None
        self._delayed_start: asyncio.TimerHandle | None = None
        self._is_working = False

    @property
    def host_has_gone(self) -> bool:
        """True in a background process that only finishes its own jobs now. It must start none on a schedule."""
        return self.outliving is not None and self.outliving.host_has_gone

    @property
    def outlives_its_app(self) -> bool:
        if self.delegation:
            return self.delegation.works
        return self.role.kind != "stdio" or not self.role.slots

    async def open(self) -> None:
        monitor = Monitor(self.ledger, self.worker.claimant)
        self.ledger.listeners += [self, monitor, self.sender]
        self.ledger.listeners += [self.delegation] if self.delegation else []
        # A worker or a background process gets all its jobs from others' commits, so it keeps the faster poll.
        if self.role.kind != "worker" and not self.role.assignment:
            self.ledger.database.dozing_poll = DOZING_POLL
        await self.ledger.open()
        self.presence.begin()
        try:
            await self.presence.enter_environment()
        except BaseException:
            await self.close()
            raise
        self.background.keep_doing(self.presence.keep_reporting)
        self.background.keep_doing(self._takeover.run)
        for duty in (self.timekeeper.run, self._catch_up, self._do_chores, monitor.sample, *self.sender.duties):
            self.background.keep_doing(duty)
        self.background.keep_doing(self._sweep_commands)
        if self.files:
            self.ledger.listeners.append(self.files)
            self.background.keep_doing(self.files.keep_up)
        if engine := self.options.engine:
            self.background.keep_doing(lambda: engine._dispatch(self.worker))

    def start_work(self, *, may_be_probe: bool = False) -> None:
        """Some hosts start a stdio server only to see what it speaks, and kill it. That one must claim no job."""
        if self._is_working or self.stopping.is_set():
            return
        if may_be_probe:
            self._delayed_start = asyncio.get_running_loop().call_later(PROBE_LIFETIME, self._settle_in)
            return
        self._is_working = True
        if self.delegation:
            self.background.keep_doing(self.delegation.run)
        if self.outliving:
            self.outliving.begin()
            self.background.keep_doing(partial(self._watch_host, self.outliving))
        self.background.keep_doing(self.scheduler.run)
        self.worker.start()

    def add(self, handler: Handler) -> None:
        """For a handler that was registered after the opening."""
        self.worker.add(handler)
        self.scheduler.waiter.wake()

    async def _watch_host(self, outliving: Outliving) -> None:
        await outliving.watch_host()
        self.worker.unattended.set()

    def note_use(self) -> None:
        """Start work at once: a host that asks about a job has not launched this server only to probe it."""
        if self._delayed_start:
            self._delayed_start.cancel()
            self._delayed_start = None
            self.start_work()

    def _settle_in(self) -> None:
        """The host keeps this server open. So have a background process ready, and spare the first job its start."""
        self.note_use()
        if self.delegation and not self.stopping.is_set():
            self.delegation.ensure_background()

    def begin_stop(self) -> Awaitable[None]:
        """End streams and wind the worker down. Requests are still served until `close`."""
        if self._worker_stopped is None:
            self.stopping.set()
            self.wakeups.wake_all()
            if self.role.kind in ("stdio", "background"):
                self.worker.unattended.set()
            if self.delegation:
                self.delegation.stop()
            self._worker_stopped = self.worker.stop(self.options.grace)
        return self._worker_stopped

    async def close(self) -> None:
        await self.begin_stop()
        await self.background.cancel()
        try:
            with suppress(LedgerError):
                await self.ledger.commands.sweep()
            if self.files:
                await self.files.close()
            await self.presence.withdraw()
            await self.ledger.close()
        finally:
            self.presence.end()
            if self.delegation:
                self.delegation.close()

    def committed(self, batch: Batch) -> None:
        self.worker.committed(batch)
        self.wakeups.committed(batch)
        self.timekeeper.committed(batch)

    def changed_elsewhere(self) -> None:
        self._foreign_commit.wake()
        self._takeover.changed_elsewhere()

    async def _catch_up(self) -> None:
        while True:
            await self.wakeups.catch_up()
            await self.worker.catch_up()
            await asyncio.sleep(CATCH_UP_PAUSE)
            await self._foreign_commit.wait()

    async def _sweep_commands(self) -> None:
        while True:
            await self.ledger.commands.sweep()
            await asyncio.sleep(until_tick(CHORE_INTERVAL))

    async def _do_chores(self) -> None:
        while True:
            self.ledger.database.eager = self.wakeups.awaited or self.worker.busy
            if await self.ledger.any_queued():  # a fault or a lock may have turned a claim away
                self.ledger.claim_soon()
            if not await sweep(self.ledger, self.options.retention):
                await asyncio.sleep(until_tick(min(CHORE_INTERVAL, self.options.retention)))
