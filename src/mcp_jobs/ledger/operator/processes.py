"""The processes that have the ledger open, as an operator sees them."""

from mcp_jobs.ledger.holdups import not_dead
from mcp_jobs.ledger.operator.diagnosis import without_nones
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.queue import processes
from mcp_jobs.model.wire import Json, rfc3339


async def running(operator: Operator) -> list[Json]:
    """Oldest first. One that is `silent` has not reported in time: it is frozen, cut off, or on PostgreSQL dead."""
    database = operator.database
    now = database.now()
    servers = [operator.server] if operator.server else await processes.servers(database.fetch)
    found = [
        without_nones(
            worker=name,
            server=server,
            kind=report.kind,
            host=report.machine,
            pid=report.pid,
            folder=report.folder,
            tools=report.tools,
            slots=report.slots,
            slotsInUse=report.slots_in_use,
            slotsOverrun=report.slots_overrun,
            takesJobs=report.takes_jobs,
            startedAt=rfc3339(report.started_at),
            seenAt=rfc3339(seen_at),
            silent=expires_at < now,
            detached=report.kind == "background",
            log=report.log,
        )
        for server in servers
        for name, seen_at, expires_at, report in await not_dead(database, server)
    ]
    return sorted(found, key=lambda process: process["startedAt"])
