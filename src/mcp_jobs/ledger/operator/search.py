"""Finds jobs among every owner's, a page at a time."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from mcp_jobs.ledger.operator.ledgers import Found, Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.owners import owners_like
from mcp_jobs.ledger.reads import LAST_NUMBER
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import owner_key
from mcp_jobs.model.states import STATUSES

JOBS_PER_PAGE = 500  # SQLite reads on the event loop

BY_NUMBER = f"SELECT {COLUMNS} FROM jobs WHERE number = ANY($1) ORDER BY number DESC"


@dataclass(frozen=True)
class Filters:
    """One that is empty lets all through."""

    statuses: Sequence[str] = ()
    server: str | None = None
    tool: str | None = None
    tool_like: str | None = None
    owner: str | None = None
    owner_like: str | None = None
    code: str | None = None
    """Of the error with which the job failed."""
    parent: JobRow | None = None
    with_children: bool = False
    # The span in which the job was unfinished for at least a moment.
    since: float | None = None
    until: float | None = None


async def newest(ledgers: Ledgers, filters: Filters, limit: int, before: JobRow | None = None) -> list[Found]:
    return await _nearest(ledgers, filters, 0, before.number if before else LAST_NUMBER, "DESC", limit)


async def page_above(ledgers: Ledgers, filters: Filters, limit: int, before: JobRow) -> JobRow | None:
    """The `before` of the page that ends with the job `before`. The first page has none."""
    found = await _nearest(ledgers, filters, before.number - 1, LAST_NUMBER, "ASC", limit + 1)
    return found[0].row if len(found) > limit else None


async def pages(
    operator: Operator, filters: Filters, above: int = 0, below: int = LAST_NUMBER, order: str = "DESC"
) -> AsyncGenerator[list[JobRow]]:
    """All of one ledger's jobs that match, by default newest first. A page may be empty and yet not the last."""
    while numbers := await _from_indexes(operator, filters, above, below, order, JOBS_PER_PAGE):
        rows = [row for row in await _rows(operator, numbers) if not filters.code or filters.code == _code_of(row)]
        yield rows if order == "DESC" else rows[::-1]
        above, below = (above, numbers[-1]) if order == "DESC" else (numbers[-1], below)
        await asyncio.sleep(0)


def _code_of(row: JobRow) -> str | None:
    return str(row.snapshot["error"]["code"]) if "error" in row.snapshot else None


async def _nearest(ledgers: Ledgers, filters: Filters, above: int, below: int, order: str, limit: int) -> list[Found]:
    """The first jobs of all ledgers in that order. They are returned newest first."""

    async def numbers_in(operator: Operator) -> list[tuple[int, Operator]]:
        return [(number, operator) for number in await _numbers(operator, filters, above, below, order, limit)]

    pairs = [pair for pairs in await ledgers.each(numbers_in) for pair in pairs]
    first = sorted(pairs, key=lambda pair: pair[0], reverse=order == "DESC")[:limit]
    return await ledgers.rows(lambda operator: _rows(operator, [number for number, its in first if its is operator]))


async def _rows(operator: Operator, numbers: list[int]) -> list[JobRow]:
    return [JobRow.from_stored(stored) for stored in await operator.database.fetch(BY_NUMBER, numbers)]


async def _numbers(operator: Operator, filters: Filters, above: int, below: int, order: str, limit: int) -> list[int]:
    if not filters.code:
        return await _from_indexes(operator, filters, above, below, order, limit)
    numbers: list[int] = []
    async with aclosing(pages(operator, filters, above, below, order)) as found:  # no index has the code
        while len(numbers) < limit and (rows := await anext(found, None)) is not None:
            numbers += [row.number for row in rows]
    return numbers[:limit]


async def _from_indexes(
    operator: Operator, filters: Filters, above: int, below: int, order: str, limit: int
) -> list[int]:
    """Takes the first of each status from an index, and merges them. So a rare status is found as fast as any."""
    statuses = [status for status in filters.statuses or STATUSES if status == "failed" or not filters.code]
    if not statuses:
        return []
    if "\x00" in f"{filters.tool}{filters.tool_like}":  # which no name has, and PostgreSQL refuses
        return []
    numbers: list[int] = []
    for server in await operator.servers():
        if filters.server not in (None, server):
            continue
        conditions = {"number > ?": above, "number < ?": below} | await _conditions(operator, server, filters)
        where = " AND ".join(text.replace("?", f"${place}") for place, text in enumerate(conditions, 2))
        sql = " UNION ALL ".join(
            f"SELECT * FROM (SELECT number FROM jobs WHERE status = '{status}' AND {where}"
            f" ORDER BY number {order} LIMIT $1) AS of_status"
            for status in STATUSES
            if status in statuses
        )
        numbers += [number for (number,) in await operator.database.fetch(sql, limit, *conditions.values())]
    return sorted(numbers, reverse=order == "DESC")[:limit]


async def _conditions(operator: Operator, server: str, filters: Filters) -> dict[str, object]:
    """Each with its one parameter. `server <> ''` and `owner <> ''` always hold, and each opens an index."""
    parent, owners = filters.parent, [owner_key(filters.owner)] if filters.owner else None
    if filters.owner_like:
        owners = await owners_like(operator, server, filters.owner_like)
    only_roots = not (parent or filters.with_children)
    index = "owner <> ''" if only_roots and owners is not None else "server <> ''"
    conditions = {
        f"server = ? AND {index}" + (" AND root = ''" if only_roots else ""): server,
        "root = ?": parent and (parent.root or parent.id),
        "parent = ?": parent and parent.id,
        "owner = ANY(?)": owners,
        "tool = ?": filters.tool or None,
        "lower(tool) LIKE ? ESCAPE '!'": _pattern(filters.tool_like) if filters.tool_like else None,
        "(ended_at IS NULL OR ended_at >= ?)": filters.since,
        "created_at < ?": filters.until,
    }
    return {text: value for text, value in conditions.items() if value is not None}


def _pattern(text: str) -> str:
    """A space stands for any one character, as names have `_` or `-` there."""
    return "%" + re.sub(r"[!%_]", r"!\g<0>", text.lower()).replace(" ", "_") + "%"
