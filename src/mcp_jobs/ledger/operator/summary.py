"""A job in a few fields: its snapshot, and what only the operator sees of its row."""

import re
from typing import Any

from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.lifecycle import owes_cleanup
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import owner_name
from mcp_jobs.model.wire import Json, rfc3339

LONGEST_CAUSE = 1000

FAILED_CHILDREN = f"""
    SELECT {COLUMNS} FROM jobs WHERE server = $1 AND server <> '' AND status = 'failed' AND root = $2 AND parent = $3
    ORDER BY number LIMIT 5"""
_RAISED = re.compile(r"\n(?: +\| )?([^\s|+].*)")  # a line that is not indented, but for a group's margin


def summary(row: JobRow) -> Json:
    state = row.state
    return row.snapshot | without_nones(
        server=row.server,
        owner=owner_name(row.owner),
        endedAt=to_timestamp(row.ended_at),
        worker=row.worker,
        queued=row.lane is not None or None,
        wakesAt=to_timestamp(state.get("wake_at")),
        inLine=row.awaits and row.awaits.partition(":")[0],
        exclusive=state.get("exclusive"),
        folder=state.get("folder"),
        retryOf=state.get("retry_of"),
        cleanup="owed" if owes_cleanup(row) else "ran" if state.get("cleanups") else None,
    )


async def cause_of(operator: Operator, row: JobRow) -> str | None:
    """The exception behind an `internal_error`, whose own message says nothing. It may be a child's."""
    if row.snapshot.get("error", {}).get("code") != "internal_error":
        return None
    traceback = (await operator.reader(row.server).payload(row, "traceback")).decode()
    if not (raised := _RAISED.search(traceback.rpartition('  File "')[2])):
        return None
    if "JobError: internal_error" in raised[1]:
        for stored in await operator.database.fetch(FAILED_CHILDREN, row.server, row.root or row.id, row.id):
            if cause := await cause_of(operator, JobRow.from_stored(stored)):
                return cause
    return raised[1][:LONGEST_CAUSE]


def without_nones(**fields: Any) -> Json:
    """Absent fields are left out, never null."""
    return {name: value for name, value in fields.items() if value is not None}


def to_timestamp(at: float | None) -> str | None:
    return None if at is None else rfc3339(at)
