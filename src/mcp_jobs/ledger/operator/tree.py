"""A job's ancestors, and those of its descendants that an operator looks for first. All others are only counted."""

from collections import defaultdict

from mcp_jobs.ledger.operator.diagnosis import diagnosed
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.wire import Json

BY_URGENCY = ("failed", "waiting", "running", "pending", "canceled", "completed")
CHILDREN_SHOWN = 12
GRANDCHILDREN_SHOWN = 3  # of each child, and so on down
TREE_SHOWN = 60
ARGUMENT_BYTES = 120

_IN_TREE = "server = $1 AND server <> '' AND root = $2"
COUNTS = f"""
    SELECT parent, status, count(*) FROM jobs WHERE {_IN_TREE} AND status IN {BY_URGENCY} GROUP BY parent, status"""
FIRST_CHILDREN = f"""
    SELECT {COLUMNS} FROM jobs WHERE number IN (
        SELECT number FROM jobs WHERE {_IN_TREE} AND status = $3 AND parent = $4 ORDER BY number LIMIT $5)
    ORDER BY number"""
ARGUMENTS = f"""
    SELECT job, substr(data, 1, {ARGUMENT_BYTES + 1}) FROM payloads
    WHERE job = ANY($1) AND name = 'arguments' AND part = 0"""


async def ancestors_of(operator: Operator, row: JobRow) -> list[Json]:
    """From the root down."""
    return await diagnosed(operator, await operator.find_all(row.state.get("ancestors", ())))


async def children_of(operator: Operator, row: JobRow) -> Json | None:
    """`counts` by status, and some `jobs`, each with the start of its `arguments` and with its own `children`."""
    if not (row.parent or "descendants" in row.state):
        return None
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for parent, status, count in await operator.database.fetch(COUNTS, row.server, row.root or row.id):
        counts[parent][status] = count
    top: Json = {}
    # Level by level, so that one deep branch does not use up the room.
    unvisited, room = [(row, top)], TREE_SHOWN
    for parent, job in unvisited:
        if parent.id in counts:
            ordered = {status: counts[parent.id][status] for status in BY_URGENCY if status in counts[parent.id]}
            most = min(room, CHILDREN_SHOWN if parent is row else GRANDCHILDREN_SHOWN)
            rows = await _first_children(operator, parent, list(ordered), most)
            job["children"] = {"counts": ordered, "jobs": await _with_arguments(operator, rows)}
            unvisited += zip(rows, job["children"]["jobs"], strict=True)
            room -= len(rows)
    return top.get("children")


def origin_of_failure(job: Json) -> Json | None:
    """The deepest descendant whose failure was handed up to the job, as far as the tree shows it."""
    for child in job.get("children", {}).get("jobs", ()):
        if child["jobId"] == job.get("failedChild"):
            return origin_of_failure(child) or child
    return None


async def _first_children(operator: Operator, parent: JobRow, statuses: list[str], most: int) -> list[JobRow]:
    rows: dict[str, JobRow] = {}  # by id, as a child may be met again under its next status
    for status in statuses:
        if room := most - len(rows):
            place = parent.server, parent.root or parent.id, status, parent.id
            found = map(JobRow.from_stored, await operator.database.fetch(FIRST_CHILDREN, *place, room))
            rows |= {row.id: row for row in found}
    return list(rows.values())


async def _with_arguments(operator: Operator, rows: list[JobRow]) -> list[Json]:
    """Children of one tool differ only in these."""
    starts = {
        number: bytes(data[:ARGUMENT_BYTES]).decode(errors="ignore") + ("…" if data[ARGUMENT_BYTES:] else "")
        for number, data in await operator.database.fetch(ARGUMENTS, [row.number for row in rows])
    }
    jobs = await diagnosed(operator, rows)
    return [job | {"arguments": starts.get(row.number, "")} for row, job in zip(rows, jobs, strict=True)]
