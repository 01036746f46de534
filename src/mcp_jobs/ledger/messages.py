"""Messages to a job. They are kept with the job, so one that comes early waits for its `receive`."""

from functools import partial

from pydantic_core import from_json

from mcp_jobs.ledger.database import Database, Transaction
from mcp_jobs.ledger.record import suspensions
from mcp_jobs.ledger.record.changes import Send
from mcp_jobs.ledger.record.locked_rows import LockedRows
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import retry_key
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.values.codec import json_of

MESSAGES_PER_KEY = 100
STEERING = "steering"  # no digest, so no `receive` has this key

LOCK_BY_KEY = f"SELECT {COLUMNS} FROM jobs WHERE key = $1 FOR UPDATE"
UNDER_KEY = "SELECT position, digest, passed_over FROM messages WHERE job = $1 AND key = $2 ORDER BY position"
INSERT = "INSERT INTO messages (job, key, position, digest, at, passed_over, data) VALUES ($1, $2, $3, $4, $5, 0, $6)"
DELETE = "DELETE FROM messages WHERE job = $1 AND key = $2 AND position = $3"
PASS_OVER = "UPDATE messages SET passed_over = 1 WHERE job = $1 AND key = $2 AND position = $3"
NEXT = """
    SELECT key, position, at, data FROM messages WHERE job = $1 AND key = ANY($2) AND position = (
        SELECT min(other.position) FROM messages AS other
        WHERE other.job = $1 AND other.key = messages.key AND other.passed_over = 0)"""
ALL_UNREAD = "SELECT position, data FROM messages WHERE job = $1 AND key = $2 AND passed_over = 0 ORDER BY position"
PASS_OVER_ALL = "UPDATE messages SET passed_over = 1 WHERE job = $1 AND key = $2 AND position <= $3"
COPY = """
    INSERT INTO messages (job, key, position, digest, at, passed_over, data)
    SELECT CAST($2 AS BIGINT), key, position, digest, at, 0, data FROM messages WHERE job = $1"""


async def deliver(rows: LockedRows, send: Send) -> None:
    """A repeat changes nothing. A full key makes room by dropping what its `receive` has passed over."""
    row, tx = rows[send.job_id], rows.tx
    if send.key == STEERING and row.ended:
        raise JobError("conflict", f"The job is {row.status}, so it reads no more messages.")
    while row.status in ("failed", "canceled") and (retries := await rows.lock_where(LOCK_BY_KEY, retry_key(row.id))):
        [row] = retries  # a step that the retry kept may have given the old id out
    if row.ended and row.has_secrets:  # nothing will read it, and the secrets that it may hold are no longer known
        return
    kept = await tx.fetch(UNDER_KEY, row.number, send.key)
    if any(digest == send.digest for _, digest, _ in kept):
        return
    if len(kept) >= MESSAGES_PER_KEY:
        if not kept[0][2]:
            message = f"The job keeps {MESSAGES_PER_KEY} messages under one key, and has not read them."
            raise JobError("limit_exceeded", message, "Send it again later.")
        await tx.execute(DELETE, row.number, send.key, kept[0][0])
    position = kept[-1][0] + 1 if kept else 1
    await tx.execute(INSERT, row.number, send.key, position, send.digest, tx.now, send.data)
    if send.key == STEERING:
        row = rows.apply(row, partial(suspensions.note_steering, position=position, text=from_json(json_of(send.data))))
    rows.apply(row, partial(suspensions.signal, name=send.key))


async def next_unread(database: Database, row: JobRow, keys: list[str]) -> dict[str, tuple[int, float, bytes]]:
    """By key, the position, time and JSON of the first message that has not been passed over."""
    return {key: (position, at, data) for key, position, at, data in await database.fetch(NEXT, row.number, keys)}


async def pass_over(row: JobRow, key: str, position: int, tx: Transaction) -> None:
    await tx.execute(PASS_OVER, row.number, key, position)


async def all_unread(database: Database, row: JobRow, key: str) -> dict[int, bytes]:
    return {found[0]: found[1] for found in await database.fetch(ALL_UNREAD, row.number, key)}


async def pass_over_all(row: JobRow, key: str, last: int, tx: Transaction) -> None:
    await tx.execute(PASS_OVER_ALL, row.number, key, last)
