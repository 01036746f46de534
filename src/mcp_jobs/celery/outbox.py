"""Sends a message for each job that is queued, and sends again for those that the broker forgot.

Three times per lease, each process looks for jobs that wait beside an empty queue, and sends up to 1,000 messages per
tool again. If other tasks never let the queue run empty, it does so once a job has stood at the head for two leases.
"""

import asyncio
import logging
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from kombu.exceptions import ChannelError

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.queue import pauses
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.state import NEVER
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.worker.waiter import Waiter
from mcp_jobs.worker.worker import Worker

logger = logging.getLogger("mcp_jobs")

SWEEPS_PER_LEASE = 3
RESENT_AT_ONCE = 1000  # per tool
UNSENT_KEPT = 10_000  # while the broker hangs; the sweep makes up for the rest
BROKER_WAIT = 2.0
LAST_SEND_WAIT = 0.5
PAUSE_POLL = 1.0


class _Parcel(NamedTuple):
    tool: str
    job_ids: list[str]
    only_if_idle: bool = False


@dataclass
class _Stall:
    """The job at the head of a tool's queue has not moved. Its jobs will be sent again at `resend_at`."""

    head: str
    since: float
    resend_at: float


class Outbox:
    def __init__(self, worker: Worker, task: Any, queues: Mapping[str, str]) -> None:
        self._worker = worker
        self._handlers = worker.settings.handlers
        self._task = task
        self._queues = queues
        self._parcels: queue.SimpleQueue[_Parcel | None] = queue.SimpleQueue()
        self._stalls: dict[str, _Stall] = {}
        self._connection: Any = None
        self._failing = False
        self._owner_has_room = Waiter()
        self._paused: set[str] = set()

    async def run(self) -> None:
        if unknown := self._queues.keys() - self._handlers.keys():
            logger.warning("CeleryEngine has a queue for %s, but there is no such job tool", ", ".join(sorted(unknown)))
        # A thread, as a broker's client blocks. A daemon, as it may block for good.
        courier = threading.Thread(target=self._send_forever, name="mcp-jobs-outbox", daemon=True)
        courier.start()
        self._worker.ledger.listeners.append(self)
        duties = [asyncio.create_task(duty()) for duty in (self._ask_for_every_tool, self._watch_pauses)]
        try:
            while True:
                await self._sweep()
        finally:
            for duty in duties:
                duty.cancel()
            self._worker.ledger.listeners.remove(self)
            self._parcels.put(None)
            await asyncio.to_thread(courier.join, LAST_SEND_WAIT)

    def committed(self, batch: Batch) -> None:
        claimed = {row.id for row in batch.claimed}
        for row in batch.changed.values():
            # Messages that found a tool at its limit are spent, so each start and end of its jobs asks again.
            limited = self._worker.claimant.is_limited(row.tool)
            if row.lane is not None or (limited and (row.worker is None or row.id in claimed)):
                self._post(_Parcel(row.tool, [row.id]))
            if self._worker.claimant.per_owner is not None and row.worker is None:
                self._owner_has_room.wake()

    def changed_elsewhere(self) -> None:
        """Whoever queues a job sends its message."""

    def _post(self, parcel: _Parcel) -> None:
        if self._parcels.qsize() < UNSENT_KEPT:
            self._parcels.put(parcel)

    async def _ask_for_every_tool(self) -> None:
        """Under `running_per_owner`, a job that leaves its slot makes room for its owner's jobs of any tool."""
        ledger = self._worker.ledger
        while True:
            await self._owner_has_room.wait()
            with suppress(LedgerError):  # the sweep makes up for it
                for lane in await ledger.lanes(1):
                    if job_ids := await ledger.queued_before(lane, NEVER, 1):
                        self._post(_Parcel(Lane.parse(lane).tool, job_ids))

    async def _watch_pauses(self) -> None:
        """The messages of a paused tool's jobs were spent on nothing, so they are sent again when it is resumed."""
        ledger = self._worker.ledger
        while True:
            with suppress(LedgerError):  # the sweep makes up for it
                before, self._paused = self._paused, await pauses.of_server(ledger.database.fetch, ledger.server)
                if resumed := before - self._paused:
                    for tool, job_ids in (await self._queued(resumed, NEVER)).items():
                        self._post(_Parcel(tool, job_ids))
            await asyncio.sleep(PAUSE_POLL)

    async def _sweep(self) -> None:
        """Jobs that wait beside an empty broker queue have lost their messages. A backlog is not sent twice."""
        interval = self._worker.settings.lease / SWEEPS_PER_LEASE
        await asyncio.sleep(interval)
        queued = await self._queued(self._handlers.keys() - self._paused, self._worker.ledger.now() - interval)
        for tool, job_ids in queued.items():
            self._post(_Parcel(tool, job_ids, only_if_idle=not self._has_stalled(tool, job_ids[0])))

    async def _queued(self, tools: set[str], before: float) -> dict[str, list[str]]:
        """For each of these tools that has any, the first jobs that were queued before that time."""
        ledger, queued = self._worker.ledger, defaultdict[str, list[str]](list)
        for lane in await ledger.lanes(RESENT_AT_ONCE):
            if (tool := Lane.parse(lane).tool) in tools and tool in self._handlers:
                most = self._handlers[tool].concurrency or RESENT_AT_ONCE
                if room := most - len(queued[tool]):
                    queued[tool] += await ledger.queued_before(lane, before, room)
        return {tool: job_ids for tool, job_ids in queued.items() if job_ids}

    def _has_stalled(self, tool: str, head: str) -> bool:
        """For a queue that other tasks never let run empty: true after two leases, then after ever longer."""
        now, stall = time.monotonic(), self._stalls.get(tool)
        if stall is None or stall.head != head:
            self._stalls[tool] = _Stall(head, now, now + 2 * self._worker.settings.lease)
            return False
        if now < stall.resend_at:
            return False
        stall.resend_at = now + 3 * (now - stall.since)
        return True

    def _send_forever(self) -> None:
        while parcel := self._parcels.get():
            try:
                self._send_or_reconnect(parcel)
            except Exception as error:  # each transport has errors of its own
                self._disconnect()
                if not self._failing:
                    logger.error("Cannot reach the Celery broker, so jobs wait in the ledger: %s", error)
                self._failing = True
                if None in [self._parcels.get() for _ in range(self._parcels.qsize())]:
                    return
            else:
                self._failing = False
        self._disconnect()

    def _send_or_reconnect(self, parcel: _Parcel) -> None:
        if self._connection:
            with suppress(Exception):  # the broker may have restarted since
                return self._send(parcel)
            self._disconnect()
        timeouts = {"socket_timeout": BROKER_WAIT, "max_retries": 0}
        self._connection = self._task.app.connection_for_write(connect_timeout=BROKER_WAIT, transport_options=timeouts)
        self._connection.ensure_connection(max_retries=0)
        return self._send(parcel)

    def _send(self, parcel: _Parcel) -> None:
        options = {"queue": self._queues[parcel.tool]} if parcel.tool in self._queues else {}
        if parcel.only_if_idle and self._length(options):
            return
        for job_id in parcel.job_ids:
            self._task.apply_async((job_id,), connection=self._connection, retry=False, **options)

    def _length(self, options: dict[str, str]) -> int:
        name = self._task.app.amqp.router.route(dict(options), self._task.name)["queue"].name
        try:
            return int(self._connection.default_channel.queue_declare(queue=name, passive=True).message_count)
        except ChannelError:  # in Redis, an empty queue does not exist
            return 0

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.collect()
        self._connection = None
