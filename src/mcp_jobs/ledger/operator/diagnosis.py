"""A job in a few fields: its snapshot, what only the operator sees of its row, and why it failed or is not moving."""

from collections.abc import Sequence
from typing import Any

from mcp_jobs.ledger.holdups import Holdups
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record import lines
from mcp_jobs.ledger.record.places import owes_cleanup
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import owner_name
from mcp_jobs.model.wire import Json, rfc3339


def summary(row: JobRow) -> Json:
    state = row.state
    return row.snapshot | without_nones(
        server=row.server,
        owner=owner_name(row.owner),
        endedAt=to_timestamp(row.ended_at),
        worker=row.worker,
        queued=row.lane is not None or None,
        priority=row.priority or None,
        wakesAt=to_timestamp(row.wake_at),
        message=state.get("pause") if row.wake_at and not row.ended else None,
        inLine=row.awaits and row.awaits.partition(":")[0],
        exclusive=state.get("exclusive"),
        folder=state.get("folder"),
        retryOf=state.get("retry_of"),
        failedStep=state.get("cause", {}).get("step") if row.status == "failed" else None,
        failedChild=state.get("cause", {}).get("child") if row.status == "failed" else None,
        cleanup="owed" if owes_cleanup(row) else "ran" if state.get("cleanups") else None,
    )


async def diagnosed(operator: Operator, rows: Sequence[JobRow]) -> list[Json]:
    """Each job's summary, with its `cause`, `holdup`, `heldUpBy`, `keyHolder` and `retriedAs` where it has them."""
    database, retries, jobs = operator.database, await operator.retries_of(rows), []
    holdups: dict[str, Holdups] = {}
    for row in rows:
        holdup = await holdups.setdefault(row.server, Holdups(database, row.server, database.now())).of(row)
        holder = row if row.holds else row.awaits and await lines.holder_of(database.fetch, row.awaits)
        found = without_nones(
            cause=await _cause_of(operator, row),
            holdup=holdup and holdup.reason,
            heldUpBy=holdup.job.id if holdup and holdup.job is not row else None,
            differingVariables=(holdup and holdup.variables) or None,
            keyHolder=holder.id if holder else None,
            retriedAs=retries[row.id].id if row.id in retries else None,
        )
        jobs.append(summary(row) | found)
    return jobs


async def _cause_of(operator: Operator, row: JobRow) -> str | None:
    """The exception behind an `internal_error`, whose own message says nothing. It may be a child's."""
    if row.snapshot.get("error", {}).get("code") != "internal_error":
        return None
    cause = row.state.get("cause", {})
    child = await operator.reader(row.server).job(cause["child"]) if "child" in cause else None
    return (await _cause_of(operator, child) if child else None) or cause.get("exception")


def without_nones(**fields: Any) -> Json:
    """Absent fields are left out, never null."""
    return {name: value for name, value in fields.items() if value is not None}


def to_timestamp(at: float | None) -> str | None:
    return None if at is None else rfc3339(at)
