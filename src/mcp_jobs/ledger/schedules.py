"""When each scheduled tool is next due. A row per expression, so that replicas in a rolling deploy do not fight."""

from typing import NamedTuple

from mcp_jobs.ledger.database import Database, Transaction

_WHICH = "server = $1 AND tool = $2 AND expression = $3 AND zone = $4"
ALL = """
    SELECT tool, expression, zone, next_at, last_job, keeper FROM schedules WHERE server = $1
    ORDER BY tool, expression"""
INSERT = """
    INSERT INTO schedules (server, tool, expression, zone, next_at, last_job, keeper)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING"""
ADVANCE = f"UPDATE schedules SET next_at = $5 WHERE {_WHICH} AND next_at < $5"
IS_NEXT = f"SELECT 1 FROM schedules WHERE {_WHICH} AND next_at = $5"
NOTE_JOB = "UPDATE schedules SET last_job = $3 WHERE server = $1 AND tool = $2"
SET_KEEPER = f"UPDATE schedules SET keeper = $5 WHERE {_WHICH}"
DELETE = f"DELETE FROM schedules WHERE {_WHICH}"


class Schedule(NamedTuple):
    tool: str
    expression: str
    zone: str
    next_at: float
    last_job: str | None = None
    keeper: str | None = None
    """The name of one process whose code has this schedule. None once only code without it was left running."""


class TimeHasPassed(Exception):
    """Another process has skipped a schedule's time, or served it together with others, since this one read it."""


async def is_next(server: str, schedule: Schedule, tx: Transaction) -> bool:
    return bool(await tx.fetch(IS_NEXT, server, *schedule[:4]))


async def schedules_of(database: Database, server: str) -> list[Schedule]:
    return [Schedule(*row) for row in await database.fetch(ALL, server)]


async def add(server: str, schedule: Schedule, tx: Transaction) -> None:
    await tx.execute(INSERT, server, *schedule)


async def advance(server: str, schedule: Schedule, started: str | None, tx: Transaction) -> None:
    await tx.execute(ADVANCE, server, *schedule[:4])
    if started:
        await tx.execute(NOTE_JOB, server, schedule.tool, started)


async def set_keeper(server: str, schedule: Schedule, keeper: str | None, tx: Transaction) -> None:
    await tx.execute(SET_KEEPER, server, *schedule[:3], keeper)


async def remove(server: str, schedule: Schedule, tx: Transaction) -> None:
    await tx.execute(DELETE, server, *schedule[:3])
