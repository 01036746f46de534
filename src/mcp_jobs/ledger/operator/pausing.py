"""Pauses and resumes a tool, in every server that has one of that name."""

from functools import partial

from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.queue import pauses
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json, rfc3339

TOOLS_IN_HINT = 30

# A ledger that was migrated may have jobs of a tool whose code it has never seen.
KNOWN_TOOLS = """
    SELECT server, tool FROM editions UNION SELECT server, tool FROM pauses
    UNION SELECT server, tool FROM jobs WHERE server <> ''"""
NEWEST_JOB = f"SELECT {COLUMNS} FROM jobs WHERE server = $1 AND server <> '' ORDER BY number DESC LIMIT 1"
COUNTS = """
    SELECT count(lane), count(worker) FROM jobs
    WHERE server = $1 AND server <> '' AND status IN ('pending', 'running', 'waiting') AND tool = $2"""


async def set_paused(ledgers: Ledgers, tool: str, paused: bool, *, server: str | None = None) -> list[Json]:
    """How the tool stands afterwards in each server that has it, or only in `server`.

    A name that no server has is refused, as a misspelt pause would stop nothing.
    """
    known: set[str] = set()

    async def in_one(operator: Operator) -> list[tuple[Operator, str]]:
        found = await operator.database.fetch(KNOWN_TOOLS)
        tools = [(its, name) for its, name in found if {operator.server, server} <= {None, its}]
        known.update(name for _, name in tools)
        return [(operator, its) for its, name in sorted(tools) if name == tool]

    if not (places := [place for found in await ledgers.each(in_one) for place in found]):
        names = ", ".join(sorted(known)[:TOOLS_IN_HINT])
        hint = f"These are known: {names}." if known else "Start its server once, so that the ledger knows its tools."
        raise JobError("invalid_arguments", f"There is no job tool {tool[:80]!r} in {ledgers.place}.", hint)
    for operator, its in places if paused else ():
        if await is_wrapped(operator, its):
            message = f"{ledgers.known_name(its)} is a wrapped server, whose calls reach it before they become jobs."
            raise JobError("conflict", message, "Turn the tool off in the host. For another server's, give --server.")
    return [ledgers.named(await _set(operator, its, tool, paused)) for operator, its in places]


async def is_wrapped(operator: Operator, server: str) -> bool:
    """Such a server's tools cannot be paused."""
    return any(
        job.is_wrapped_call for job in map(JobRow.from_stored, await operator.database.fetch(NEWEST_JOB, server))
    )


async def _set(operator: Operator, server: str, tool: str, paused: bool) -> Json:
    fetch = operator.database.fetch
    if changed := (tool in await pauses.of_server(fetch, server)) != paused:
        await operator.transact(partial(pauses.pause if paused else pauses.resume, server, tool))
    [(queued, running)] = await fetch(COUNTS, server, tool)
    return {"server": server, "tool": tool, "paused": paused, "changed": changed, "queued": queued, "running": running}


async def paused_tools(operator: Operator) -> list[Json]:
    rows = await operator.database.fetch(pauses.ALL)
    return [
        {"server": server, "tool": tool, "since": rfc3339(since)}
        for server, tool, since in rows
        if operator.server in (None, server)
    ]
