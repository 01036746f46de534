"""Metrics and log lines for the turns in a job's life.

Both come from committed events, in the process that wrote them. So each turn is counted once over all
processes, and only if it happened.
"""

import asyncio
import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from opentelemetry.metrics import CallbackOptions, Observation, get_meter, get_meter_provider
from pydantic_core import from_json

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.lifecycle import STAGED_CRASH
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.waiter import until_tick

logger = logging.getLogger("mcp_jobs")

SAMPLE_INTERVAL = 5.0

# The SDK logs at INFO by default, so a job that goes well must stay below it.
_NOTABLE = frozenset({"job.failed", "job.canceled", "job.retrying"})
_ALL = _NOTABLE | {"job.created", "job.started", "job.input_required", "job.resumed", "job.completed"}
_FAULTS = ("internal_error", "timeout", "worker_lost")
_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60, 300, 900, 3600, 4 * 3600, 24 * 3600)

_meter = get_meter("mcp_jobs")
_created = _meter.create_counter("mcp_jobs.jobs.created", "{job}", "Jobs accepted.")
_ended = _meter.create_counter("mcp_jobs.jobs.ended", "{job}", "Jobs that completed, failed or were canceled.")
# A tool's own error codes cannot be exported in advance, so alerts need a counter that has none.
_failed = _meter.create_counter("mcp_jobs.jobs.failed", "{job}", "Jobs that failed, for any reason.")
_retries = _meter.create_counter("mcp_jobs.retries", "{attempt}", "Further attempts that were scheduled.")
_recoveries = _meter.create_counter("mcp_jobs.recoveries", "{job}", "Jobs taken over from a lost worker.")
_deliveries = _meter.create_counter("mcp_jobs.webhook.deliveries", "{attempt}", "Attempts to deliver a webhook.")
_job_duration, _attempt_duration, _queue_wait = (
    _meter.create_histogram(name, "s", description, explicit_bucket_boundaries_advisory=_BUCKETS)
    for name, description in (
        ("mcp_jobs.job.duration", "From a job's creation to its end."),
        ("mcp_jobs.attempt.duration", "One run of a handler."),
        ("mcp_jobs.queue.wait", "From a job's creation to its first attempt."),
    )
)


def metering() -> bool:
    """Whether a provider is configured. The API's own placeholder has no public name."""
    return not type(get_meter_provider()).__module__.startswith("opentelemetry.metrics")


def _labels(server: str, tool: str) -> dict[str, str]:
    return {"mcp_jobs.server": server, "mcp_jobs.tool": tool}


def record_attempt(row: JobRow, outcome: str, seconds: float) -> None:
    _attempt_duration.record(seconds, _labels(row.server, row.tool) | {"mcp_jobs.outcome": outcome})


def count_delivery(server: str, outcome: str) -> None:
    _deliveries.add(1, {"mcp_jobs.server": server, "mcp_jobs.outcome": outcome})


def _count_from_zero(server: str, tools: Iterable[str]) -> None:
    """Prometheus sees a rise only between two samples, so a series that began at 1 would hide its first event."""
    for outcome in ("delivered", "retrying", "skipped", "abandoned"):
        _deliveries.add(0, {"mcp_jobs.server": server, "mcp_jobs.outcome": outcome})
    for tool in tools:
        labels = _labels(server, tool)
        for counter in (_created, _failed, _recoveries):
            counter.add(0, labels)
        for status in ("completed", "canceled"):
            _ended.add(0, labels | {"mcp_jobs.status": status})
        for code in _FAULTS:
            _ended.add(0, labels | {"mcp_jobs.status": "failed", "error.type": code})
        for code in (*_FAULTS, "snoozed"):
            _retries.add(0, labels | {"mcp_jobs.reason": code})


class Monitor:
    """Listens to one open ledger."""

    def __init__(self, ledger: Ledger, claimant: Claimant) -> None:
        self._ledger = ledger
        self._claimant = claimant
        self._depths: Counter[str] = Counter()
        self._oldest: dict[str, float] = {}

    def changed_elsewhere(self) -> None:
        """The process that made the change counts it."""

    def committed(self, batch: Batch) -> None:
        measured = metering()
        for body in batch.event_bodies(_ALL if measured or logger.isEnabledFor(logging.DEBUG) else _NOTABLE):
            event = from_json(body)
            row = batch.changed[event["jobId"]]
            _log(row, event)
            if measured:
                _measure(row, event)

    async def sample(self) -> None:
        """Keep the gauges' values at hand: an exporter asks from a thread that cannot wait for the ledger."""
        _monitors.add(self)
        try:
            while True:
                if metering():
                    _count_from_zero(self._ledger.server, [*self._claimant.policies])
                    await self._read_queues()
                await asyncio.sleep(until_tick(SAMPLE_INTERVAL))
        finally:
            _monitors.discard(self)

    async def _read_queues(self) -> None:
        depths = Counter(dict.fromkeys([*self._claimant.policies, *self._depths], 0))
        oldest: dict[str, float] = {}
        for lane, count, since in await self._ledger.queues():
            tool = Lane.parse(lane).tool
            depths[tool] += count
            oldest[tool] = min(since, oldest.get(tool, math.inf))
        self._depths, self._oldest = depths, oldest

    def depths(self) -> Iterator[Observation]:
        for tool, depth in self._depths.items():
            yield Observation(depth, _labels(self._ledger.server, tool))

    def ages(self) -> Iterator[Observation]:
        now = self._ledger.now()
        for tool in self._depths:
            yield Observation(max(now - self._oldest.get(tool, now), 0), _labels(self._ledger.server, tool))

    def busy(self) -> Iterator[Observation]:
        yield Observation(len(self._claimant.slots), {"mcp_jobs.server": self._ledger.server})


_monitors: set[Monitor] = set()


def _gauge(name: str, unit: str, description: str, read: Callable[[Monitor], Iterator[Observation]]) -> None:
    def observe(_: CallbackOptions) -> list[Observation]:
        return [observation for monitor in _monitors.copy() for observation in read(monitor)]

    _meter.create_observable_gauge(name, [observe], unit, description)


_gauge("mcp_jobs.queue.depth", "{job}", "Jobs that wait for a worker, in the whole ledger.", Monitor.depths)
_gauge("mcp_jobs.queue.age", "s", "How long the first of them has waited.", Monitor.ages)
_gauge("mcp_jobs.handlers.running", "{handler}", "Handlers running in this process.", Monitor.busy)


def _measure(row: JobRow, event: Json) -> None:
    labels = _labels(row.server, row.tool)
    cause = {"error.type": event["code"]} if "code" in event else {}
    match event["type"]:
        case "job.created":
            _created.add(1, labels)
        case "job.started":
            _queue_wait.record(max(row.now - row.created_at, 0), labels)
        case "job.retrying":
            _retries.add(1, labels | {"mcp_jobs.reason": event["code"]})
            if event["code"] == "worker_lost":
                _recoveries.add(1, labels)
        case "job.completed" | "job.failed" | "job.canceled":
            _failed.add(int(row.status == "failed"), labels)
            labels = labels | {"mcp_jobs.status": row.status}
            _ended.add(1, labels | cause)
            _job_duration.record(max(row.now - row.created_at, 0), labels)


def _log(row: JobRow, event: Json) -> None:
    code = event.get("code")
    if code == "worker_lost":
        level = logging.DEBUG if event["message"] == STAGED_CRASH else logging.WARNING
    else:
        level = logging.INFO if event["type"] in _NOTABLE and code != "snoozed" else logging.DEBUG
    # Quoted, so that a message with a line break or a terminal escape stays one line of text.
    cause = " " + repr(f"{code}: {event['message'][:500]}") if code else ""
    logger.log(level, "%s (%s): %s%s", row.id, row.tool, event["type"], cause, extra={"job_id": row.id})
