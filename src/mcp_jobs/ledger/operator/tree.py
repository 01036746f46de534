"""A job's ancestors, and those of its descendants that an operator looks for first. All others are only counted."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from pydantic_core import from_json

from mcp_jobs.ledger.operator.diagnosis import diagnosed, summary
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.wire import ONLY_LABEL, Json

BY_URGENCY = ("failed", "waiting", "running", "pending", "canceled", "completed")
CHILDREN_SHOWN = 12
GRANDCHILDREN_SHOWN = 3  # of each child, and so on down
TREE_SHOWN = 60
ARGUMENT_BYTES = 16_000  # of each job, in which a difference from its neighbours is looked for
ARGUMENTS_SHOWN = 120  # characters
LONGEST_COMMON_START = 24  # a longer one would push the difference out of a narrow column
LEAD_IN = 14  # what is left of such a start

_IN_TREE = "server = $1 AND server <> '' AND root = $2"
COUNTS = f"""
    SELECT parent, status, count(*) FROM jobs WHERE {_IN_TREE} AND status IN {BY_URGENCY} GROUP BY parent, status"""
FIRST_CHILDREN = f"""
    SELECT {COLUMNS} FROM jobs WHERE number IN (
        SELECT number FROM jobs WHERE {_IN_TREE} AND status = $3 AND parent = $4 ORDER BY number LIMIT $5)
    ORDER BY number"""
ARGUMENTS = f"""
    SELECT job, substr(data, 1, {ARGUMENT_BYTES}) FROM payloads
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


async def origin_of_failure(operator: Operator, row: JobRow) -> JobRow | None:
    """The deepest descendant whose failure was handed up to the job."""
    child_id = summary(row).get("failedChild")
    if child_id and (child := await operator.reader(row.server).job(child_id)):
        return await origin_of_failure(operator, child) or child
    return None


async def telling_arguments(operator: Operator, rows: Sequence[JobRow]) -> dict[str, str]:
    """By id, a line of each job's arguments. Jobs of one tool differ only in these, so a common start is left out."""
    stored = dict(map(tuple, await operator.database.fetch(ARGUMENTS, [row.number for row in rows])))
    by_tool: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        by_tool[row.tool][row.id] = as_shown(bytes(stored.get(row.number, b""))).decode(errors="ignore")
    lines = {}
    for texts in by_tool.values():
        first, last = min(texts.values()), max(texts.values())  # what these two share, all share
        common = next((at for at, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1]), 0)
        start = common - LEAD_IN if common > LONGEST_COMMON_START else 0
        for job_id, text in texts.items():
            end = start + ARGUMENTS_SHOWN
            lines[job_id] = ("…" if start else "") + text[start:end] + ("…" if text[end:] else "")
    return lines


def as_shown(arguments: bytes) -> bytes:
    """Of a wrapped server's arguments only a line is stored, and people should see that line as it is."""
    if arguments.startswith(f'{{"{ONLY_LABEL}":"'.encode()):
        with suppress(ValueError):
            return str(from_json(arguments, allow_partial="trailing-strings").get(ONLY_LABEL, "")).encode()
    return arguments


async def _first_children(operator: Operator, parent: JobRow, statuses: list[str], most: int) -> list[JobRow]:
    rows: dict[str, JobRow] = {}  # by id, as a child may be met again under its next status
    for status in statuses:
        if room := most - len(rows):
            place = parent.server, parent.root or parent.id, status, parent.id
            found = map(JobRow.from_stored, await operator.database.fetch(FIRST_CHILDREN, *place, room))
            rows |= {row.id: row for row in found}
    return list(rows.values())


async def _with_arguments(operator: Operator, rows: list[JobRow]) -> list[Json]:
    arguments = await telling_arguments(operator, rows)
    return [job | {"arguments": arguments[job["jobId"]]} for job in await diagnosed(operator, rows)]
