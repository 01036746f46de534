"""Why a job failed, and why it is not moving."""

from collections.abc import Iterable
from typing import Literal

from mcp_jobs.ledger.operator import processes, waits
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.summary import cause_of, summary, without_nones
from mcp_jobs.ledger.queue.processes import Process, Report
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.wire import Json

Holdup = Literal[
    "worker_gone",
    "no_process",
    "no_worker",
    "no_tool",
    "other_folder",
    "old_code",
    "overruns",
    "slots_full",
    "engine",
    "limit",
]

PATIENCE = 3.0  # seconds in the queue that need no reason, as a process's report may be a second old


async def diagnosed(operator: Operator, rows: Iterable[JobRow]) -> list[Json]:
    """Each job's summary, with its `cause`, `holdup` and `keyHolder` where it has them."""
    now, jobs = operator.database.now(), []
    alive: dict[str, list[Process]] = {}
    for row in rows:
        if not row.ended and row.server not in alive:
            alive[row.server] = await processes.alive(operator, row.server)
        reports = [process.report for process in alive.get(row.server, ()) if process.expires_at >= now]
        found = without_nones(
            cause=await cause_of(operator, row),
            holdup=_holdup(operator, row, reports),
            keyHolder=await waits.key_holder(operator, row),
        )
        jobs.append(summary(row) | found)
    return jobs


def _holdup(operator: Operator, row: JobRow, reports: list[Report]) -> Holdup | None:
    if row.ended:
        return None
    if row.worker:
        return "worker_gone" if processes.has_left(operator, row) else None
    if not reports:
        return "no_process"
    if row.queued_at is None:
        return None
    holdup = _holdup_in_queue(row, reports)
    return None if holdup in ("engine", "limit") and operator.database.now() - row.queued_at < PATIENCE else holdup


def _holdup_in_queue(row: JobRow, reports: list[Report]) -> Holdup | None:
    # A background process takes only the jobs of its own launches, once its app has gone.
    has_app = {launch for report in reports if report.kind == "stdio" for launch in report.launches}
    open_to = has_app | {row.state.get("launch")}
    workers = [report for report in reports if report.kind != "background" or open_to.intersection(report.launches)]
    if not (workers := [report for report in workers if report.takes_jobs]):
        return "no_worker"
    if not (workers := [report for report in workers if row.tool in report.tools]):
        return "no_tool"
    if not (workers := [report for report in workers if row.state.get("folder") in (None, report.folder)]):
        return "other_folder"
    if any(report.has_engine for report in workers):
        return "engine"
    if not any(report.slots for report in workers):
        return None  # a background process is being started
    if any(report.slots_in_use < report.slots for report in workers):
        return "old_code" if row.state.get("lacked") else "limit"
    return "overruns" if any(report.slots_overrun for report in workers) else "slots_full"
