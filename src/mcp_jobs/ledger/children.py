"""How a parent finds its children and their results, and what a retry keeps of them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.outcomes import packed, unpacked

T = TypeVar("T")

READ_AT_ONCE = 500
KEPT = "kept:"  # starts the name of a retry's payload that holds a child's result; that child's lineage follows

ENDED_BY_KEY = f"SELECT {COLUMNS} FROM jobs WHERE key = ANY($1) AND ended_at + 0 IS NOT NULL"
BY_KEY = f"SELECT {COLUMNS} FROM jobs WHERE key = ANY($1)"
RESULTS = "SELECT job, name, data FROM payloads WHERE job = ANY($1) AND name = ANY($2) ORDER BY job, name, part"
COMPLETED_DESCENDANTS = f"""
    SELECT {COLUMNS} FROM jobs WHERE server = $1 AND server <> '' AND status = 'completed' AND root = $2"""
_UNFINISHED_BELOW = "server = $1 AND server <> '' AND status IN ('pending', 'running', 'waiting') AND root = $2"
ANY_AT_WORK = f"SELECT 1 FROM jobs WHERE {_UNFINISHED_BELOW} AND coalesce(lane, worker) IS NOT NULL LIMIT 1"
FIRST_DUE = f"""
    SELECT {COLUMNS} FROM jobs WHERE {_UNFINISHED_BELOW} AND due_at + 0 IS NOT NULL ORDER BY due_at + 0 LIMIT 1"""


def key_of(parent_id: str, wait: str, place: int) -> str:
    return digest("child", parent_id, wait, place)


async def ended(database: Database, keys: Sequence[str]) -> dict[str | None, JobRow]:
    found = [row for some in _pieces(keys) for row in await database.fetch(ENDED_BY_KEY, some)]
    return {row.key: row for row in map(JobRow.from_stored, found)}


async def by_keys(database: Database, keys: list[str | None]) -> list[JobRow]:
    return [*map(JobRow.from_stored, await database.fetch(BY_KEY, keys))]


async def completed_descendants(database: Database, root: JobRow) -> list[JobRow]:
    return [*map(JobRow.from_stored, await database.fetch(COMPLETED_DESCENDANTS, root.server, root.id))]


async def any_at_work(database: Database, root: JobRow) -> bool:
    """Whether any descendant is running or queued."""
    return bool(await database.fetch(ANY_AT_WORK, root.server, root.id))


async def first_due(database: Database, root: JobRow) -> JobRow | None:
    """The unfinished descendant that time alone changes first."""
    return next(map(JobRow.from_stored, await database.fetch(FIRST_DUE, root.server, root.id)), None)


async def payloads_of(
    database: Database, numbers: Sequence[int], names: Collection[str]
) -> dict[tuple[int, str], bytes]:
    parts = defaultdict(list)
    for some in _pieces(numbers):
        for number, name, data in await database.fetch(RESULTS, some, list(names)):
            parts[number, name].append(data)
    return {place: b"".join(data) for place, data in parts.items()}


async def to_keep(database: Database, root: JobRow, finished_waits: Collection[str]) -> dict[str, bytes]:
    """The results of completed descendants that the root's retry would ask for again, as payloads for that retry."""
    rows = await completed_descendants(database, root)
    completed = {row.id for row in rows}
    needed = [
        row
        for row in rows
        if row.parent not in completed and not (row.parent == root.id and row.state["wait"] in finished_waits)
    ]
    names = {name for row in needed for name in row.state["sizes"]}
    stored = await payloads_of(database, [row.number for row in needed], names)
    return {
        KEPT + row.state["lineage"]: packed({name: stored[row.number, name] for name in sizes})
        for row in needed
        if all((row.number, name) in stored for name in row.state["sizes"]) and (sizes := row.state["sizes"])
    }


async def kept(database: Database, root: int, lineages: Sequence[str]) -> dict[str, dict[str, bytes]]:
    """The payloads of each of these children's results, as far as the root has them."""
    stored = await payloads_of(database, [root], [KEPT + lineage for lineage in lineages])
    return {name.removeprefix(KEPT): unpacked(data) for (_, name), data in stored.items()}


def _pieces(items: Sequence[T]) -> Iterator[list[T]]:
    return (list(items[start : start + READ_AT_ONCE]) for start in range(0, len(items), READ_AT_ONCE))
