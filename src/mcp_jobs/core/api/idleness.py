"""Why nothing can run a job that is queued."""

from typing import Literal, NamedTuple

from mcp_jobs.core.lifetime.runtime import Runtime
from mcp_jobs.ledger.queue import processes
from mcp_jobs.ledger.queue.processes import Report
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.row import JobRow


class Idle(NamedTuple):
    reason: Literal["other_folder", "no_worker"]
    folder: str
    """The only working folder in which the job may run. Empty if any will do."""


async def why_idle(runtime: Runtime, row: JobRow) -> Idle | None:
    if row.lane is None or runtime.options.engine:  # an engine's workers open the ledger only once they are sent a job
        return None
    ledger, claimant, folder = runtime.ledger, runtime.worker.claimant, row.state.get("folder", "")
    if runtime.stopping.is_set() or ((claimant.capacity or claimant.launches) and claimant.can_run(Lane.of(row))):
        return None

    def has_tool(report: Report) -> bool:
        return row.tool in report.tools and bool(report.slots or report.launches)

    def can_run(report: Report) -> bool:
        return has_tool(report) and folder in ("", report.folder)

    reports = [
        runtime.presence.report,
        *await processes.live_reports(ledger.database.fetch, ledger.server, ledger.now()),
    ]
    if any(map(can_run, reports)):
        return None
    return Idle("other_folder" if any(map(has_tool, reports)) else "no_worker", folder)
