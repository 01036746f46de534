"""What each process that has the ledger open says of itself."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger.database import Fetch, Transaction
from mcp_jobs.model.encoding import dumps

ProcessKind = Literal["stdio", "background", "server", "worker", "script"]

OF_SERVER = "SELECT name, seen_at, expires_at, facts FROM processes WHERE server = $1 ORDER BY name"
SERVERS = "SELECT DISTINCT server FROM processes"
SAVE = """
    INSERT INTO processes (name, server, seen_at, expires_at, facts) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name)
    DO UPDATE SET seen_at = excluded.seen_at, expires_at = excluded.expires_at, facts = excluded.facts"""
FORGET = "DELETE FROM processes WHERE name = ANY($1)"
HOLDERS = "SELECT DISTINCT worker FROM jobs WHERE server = $1 AND worker IS NOT NULL"
HELD_BY = "SELECT id, worker FROM jobs WHERE server = $1 AND worker IS NOT NULL AND worker = ANY($2)"


class Report(NamedTuple):
    kind: ProcessKind
    machine: str
    pid: int
    folder: str
    started_at: float
    tools: Sequence[str]
    slots: int
    slots_in_use: int
    slots_overrun: int
    """Of those, the ones whose handler runs on though it has lost its job, as a blocked thread does after a cancel."""
    has_engine: bool
    launches: Sequence[str]
    """The launches whose jobs this process runs. No other process takes those jobs while it lives."""
    log: str | None
    editions: Sequence[str] = ()
    """Of its tools' code."""
    environment: str = ""
    takes_others: bool = True
    """Whether it takes any jobs but those of its `launches`."""

    @property
    def takes_jobs(self) -> bool:
        """Itself, or through an engine or a background process."""
        return bool(self.slots or self.has_engine or self.launches)


class Process(NamedTuple):
    name: str
    """What the jobs that it holds have as their `worker`."""
    seen_at: float
    expires_at: float
    """From then on it counts as silent: frozen, cut off or dead."""
    report: Report


async def servers(fetch: Fetch) -> list[str]:
    return [server for (server,) in await fetch(SERVERS)]


async def of_server(fetch: Fetch, server: str) -> list[Process]:
    rows = await fetch(OF_SERVER, server)
    return [Process(name, seen_at, expires_at, _parsed(report)) for name, seen_at, expires_at, report in rows]


async def live_reports(fetch: Fetch, server: str, now: float) -> list[Report]:
    return [process.report for process in await of_server(fetch, server) if process.expires_at > now]


async def holders(fetch: Fetch, server: str) -> set[str]:
    """The names of the processes that hold jobs."""
    return {name for (name,) in await fetch(HOLDERS, server)}


async def held_by(fetch: Fetch, server: str, names: list[str]) -> dict[str, str]:
    """The holder of each of their jobs, by the job's id."""
    return {row[0]: row[1] for row in await fetch(HELD_BY, server, names)}


async def save(name: str, server: str, report: Report, good_for: float, tx: Transaction) -> None:
    await tx.execute(SAVE, name, server, tx.now, tx.now + good_for, dumps(report._asdict()))


async def forget(names: list[str], tx: Transaction) -> None:
    await tx.execute(FORGET, names)


def _parsed(stored: str) -> Report:
    fields = from_json(stored)
    return Report(*(fields[name] for name in Report._fields))  # a later release may say more
