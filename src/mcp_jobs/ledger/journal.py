"""Stores a job's journal (`model/journal.py`), apart from its row, so that a write never grows with the job's past.

A wait gets its entry only when it ends. Until then, what its first call fixed, such as the end of a sleep, is stored as
a payload. A retry copies the journal and not those payloads, so its unfinished waits begin anew.
"""

import asyncio
import json
from collections.abc import Iterator, Sequence

from pydantic_core import from_json, to_json

from mcp_jobs.ledger.database import Database, Row
from mcp_jobs.model.journal import Entry, JournalChange
from mcp_jobs.model.values.codec import json_of
from mcp_jobs.model.waits import Begun

BEGUN = "wait:"
READ_AT_ONCE = 500  # entries; SQLite reads on the event loop, which a long read would block

# `call` is a JSON array of the key, `started_at` and `ended_at`. The codec stores a value as JSON, followed by what it
# needs to read back an equal value. Those two parts are `value` and `repair`.
_COLUMNS = "position, kind, ending, call, ordering, traces, value, repair"
INSERT = f"INSERT INTO journal (job, {_COLUMNS}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING"
INSERT_FENCED = f"""
    INSERT INTO journal (job, {_COLUMNS})
    SELECT number, $2, $3, $4, $5, $6, $7, $8, $9 FROM jobs WHERE number = $1 AND fence = $10 FOR UPDATE SKIP LOCKED
    ON CONFLICT DO NOTHING RETURNING 1"""
UNORDER = "UPDATE journal SET ordering = NULL WHERE job = $1 AND position = $2"
DELETE = "DELETE FROM journal WHERE job = $1 AND position = $2"
COPY = f"""
    INSERT INTO journal (job, {_COLUMNS})
    SELECT CAST($2 AS BIGINT), {_COLUMNS} FROM journal WHERE job = $1 AND position = ANY($3)"""
PAGE = f"SELECT {_COLUMNS} FROM journal WHERE job = $1 AND position > $2 ORDER BY position LIMIT $3"
# A semicolon follows the colon in ASCII, so the range holds exactly the names that begin with `BEGUN`.
PAGE_OF_BEGUN = "SELECT name, data FROM payloads WHERE job = $1 AND name > $2 AND name < 'wait;' ORDER BY name LIMIT $3"
PAGE_OF_PREVIEWS = PAGE.replace("value, repair", "substr(value, 1, $4), substr(repair, 1, 0)")


def to_stored(job: int, entry: Entry) -> Row:
    call = json.dumps([entry.key, entry.started_at, entry.ended_at])  # JSON escapes NUL, which PostgreSQL refuses
    ordering = None if entry.order is None else json.dumps(entry.order)
    traces, value = to_json(entry.traces) if entry.traces else None, json_of(entry.value)
    return job, entry.position, entry.kind, entry.ending, call, ordering, traces, value, entry.value[len(value) :]


def statements(changes: Sequence[tuple[int, JournalChange]]) -> Iterator[tuple[str, list[Row]]]:
    """The statements for these changes of these jobs' journals, each with its rows of parameters."""
    yield INSERT, [to_stored(job, entry) for job, change in changes for entry in change.added]
    yield UNORDER, [(job, position) for job, change in changes for position in change.unordered]
    yield DELETE, [(job, position) for job, change in changes for position in change.dropped]


async def read(database: Database, job: int, *, preview: int | None = None) -> list[Entry]:
    """The whole journal of the job with this number. With `preview`, only so many bytes of each value's JSON."""
    entries: list[Entry] = []
    sql, cut = (PAGE, ()) if preview is None else (PAGE_OF_PREVIEWS, (preview,))
    while True:
        rows = await database.fetch(sql, job, entries[-1].position if entries else 0, READ_AT_ONCE, *cut)
        entries += map(_from_stored, rows)
        if len(rows) < READ_AT_ONCE:
            return entries
        await asyncio.sleep(0)


def _from_stored(stored: Row) -> Entry:
    position, kind, ending, call, ordering, traces, value, repair = stored
    key, started_at, ended_at = json.loads(call)
    traces, order = traces and from_json(traces), ordering and json.loads(ordering)
    return Entry(position, kind, key, ending, started_at, ended_at, value + (repair or b""), traces, order)


def finished_steps(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that users are shown as steps: the finished steps and waits, but not answers to questions."""
    return [entry for entry in entries if entry.ending == "finished" and entry.kind != "answer"]


def begun_as_payloads(wait: str, begun: Begun) -> dict[str, bytes]:
    return {BEGUN + wait: to_json(begun._asdict())}


async def begun_waits(database: Database, job: int) -> dict[str, Begun]:
    """What each of the job's waits fixed when it began, by the digest of the wait's key."""
    waits: dict[str, Begun] = {}
    after = BEGUN
    while rows := await database.fetch(PAGE_OF_BEGUN, job, after, READ_AT_ONCE):
        waits.update((name.removeprefix(BEGUN), Begun(**from_json(data))) for name, data in rows)
        after = rows[-1][0]
        await asyncio.sleep(0)
    return waits
