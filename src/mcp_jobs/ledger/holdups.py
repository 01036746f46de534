"""Why a job is not moving. The model and the operator are both told what this finds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.life_locks import LifeLocks
from mcp_jobs.ledger.queue import processes
from mcp_jobs.ledger.queue.eligibility import Eligibility
from mcp_jobs.ledger.queue.processes import Report
from mcp_jobs.ledger.record import lines
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.row import JobRow

Reason = Literal[
    "paused",
    "worker_gone",
    "no_process",
    "no_worker",
    "no_tool",
    "other_folder",
    "other_environment",
    "old_code",
    "overruns",
    "slots_full",
    "engine",
    "limit",
]

NOTHING_CAN_RUN: tuple[Reason, ...] = ("old_code", "other_environment", "other_folder", "no_tool", "no_worker")
"""The reasons for which waiting does not help. If processes differ in their reasons, the earliest here is told."""

SHORTEST_HOLDUP = 3.0  # seconds in the queue that need no reason, as a process's report may be a second old


class Holdup(NamedTuple):
    reason: Reason
    job: JobRow
    """The job with which the reason lies: the one that was asked about, or the holder of its exclusive key."""
    variables: Sequence[str] = ()
    """For `other_environment`: the names of those that differ in the process that comes closest."""


class Holdups:
    """For one server at one moment. `own` is the asking process's report, which is fresher than the stored one."""

    def __init__(self, database: Database, server: str, now: float, own: Report | None = None) -> None:
        self._database, self._server, self._now, self._own = database, server, now, own
        self._reports: list[Report] | None = None
        self._rules = Eligibility(database.fetch, server, now)

    async def of(self, row: JobRow) -> Holdup | None:
        if row.ended:
            return None
        if reason := await self._reason(row):
            return await self._holdup(reason, row)
        if row.awaits and (holder := await lines.holder_of(self._database.fetch, row.awaits)):
            reason = await self._reason(holder)
            return await self._holdup(reason, holder) if reason else None
        return None

    async def _holdup(self, reason: Reason, row: JobRow) -> Holdup:
        if reason != "other_environment":
            return Holdup(reason, row)
        environments, reports = self._rules.environments, await self._live_reports()
        each = [await environments.differing(report.environment, row.environment) for report in reports]
        return Holdup(reason, row, min(filter(None, each), key=len, default=()))

    async def _reason(self, row: JobRow) -> Reason | None:
        if row.worker:
            return "worker_gone" if worker_has_left(self._database, row, self._now) else None
        if row.lane and await self._rules.is_paused(row.tool):
            return "paused"
        if not (reports := await self._live_reports()):
            return "no_process"
        if row.queued_at is None:  # its children may be queued, and they have its environment
            admits = self._rules.environments.admits
            return (
                None
                if any([await admits(each.environment, row.environment) for each in reports])
                else "other_environment"
            )
        reason = await self.of_lane(Lane.of(row))
        return None if reason in ("engine", "limit") and self._now - row.queued_at < SHORTEST_HOLDUP else reason

    async def of_lane(self, lane: Lane) -> Reason | None:
        """Why the lane's jobs would wait, were their tool not paused."""
        if not (reports := await self._live_reports()):
            return "no_process"
        rules = Eligibility(self._database.fetch, self._server, self._now, reports)
        answers = [(report, await rules.why_not(lane, report)) for report in reports if report.takes_jobs]
        if not (able := [report for report, reason in answers if reason in (None, "paused")]):
            return next((each for each in NOTHING_CAN_RUN if any(each == reason for _, reason in answers)), "no_worker")
        if any(report.has_engine for report in able):
            return "engine"
        if not any(report.slots for report in able):
            return None  # a background process is being started
        if any(report.slots_in_use < report.slots for report in able):
            return "limit"
        return "overruns" if any(report.slots_overrun for report in able) else "slots_full"

    async def _live_reports(self) -> list[Report]:
        if self._reports is None:
            alive = await not_dead(self._database, self._server)
            self._reports = [process.report for process in alive if process.expires_at >= self._now]
            self._reports += [self._own] if self._own else []
        return self._reports


async def not_dead(database: Database, server: str) -> list[processes.Process]:
    """The processes that have reported themselves, without those that are known to have died."""
    return [each for each in await processes.of_server(database.fetch, server) if not _has_died(database, each.name)]


async def living(database: Database, server: str) -> list[processes.Process]:
    return [process for process in await not_dead(database, server) if process.expires_at >= database.now()]


def worker_has_left(database: Database, held: JobRow, now: float) -> bool:
    """Whether the job's worker has died or fallen silent."""
    return held.state["lease_until"] < now or _has_died(database, str(held.worker))


def _has_died(database: Database, name: str) -> bool:
    locks = LifeLocks.of(database)
    return locks is not None and locks.has_died(name)
