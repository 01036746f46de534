"""Reads and changes `file_holds` outside a batch: whose file a link names, who copies inputs, what may be removed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger.database import Database, Row, Transaction
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.files import FileSlot, StoredFile, folder_of, slot_of

HOLDS_PER_ROUND = 50

# `|| ''` keeps the planner off the index by job, which it would walk whole if it last saw the tables empty.
_HOLDERS = "FROM jobs WHERE id IN (SELECT job || '' FROM file_holds WHERE folder = $1 AND server = $2)"
_ONE_HOLD = "folder = $1 AND job = $2"
IN_SLOT = f"""
    SELECT {COLUMNS}, file FROM (SELECT job, file FROM files WHERE slot = $1) AS listed JOIN jobs ON number = job + 0
    WHERE server || '' = $2"""
ANY_HOLDER = f"SELECT 1 {_HOLDERS} LIMIT 1"
DUE_HOLDS = "SELECT folder, job FROM file_holds WHERE server = $1 AND due_at < $2 ORDER BY due_at LIMIT $3"
COPIERS = "SELECT job, copier FROM file_holds WHERE job = ANY($1)"
LOCK_HOLD = f"SELECT copier, due_at FROM file_holds WHERE {_ONE_HOLD} FOR UPDATE"
UPDATE_HOLD = f"UPDATE file_holds SET copier = $3, due_at = $4 WHERE {_ONE_HOLD}"
DELETE_HOLD = f"DELETE FROM file_holds WHERE {_ONE_HOLD}"
NOTED_STORE = "SELECT place FROM stores WHERE server = $1"
NOTE_STORE = """
    INSERT INTO stores (server, place) VALUES ($1, $2) ON CONFLICT (server) DO UPDATE SET place = excluded.place"""


class Found(NamedTuple):
    job: JobRow
    file: StoredFile

    @property
    def is_attached(self) -> bool:
        return "uri" in self.file


async def find(ledger: Ledger, place: FileSlot) -> list[Found]:
    """The file in this place, once for each job that has it."""
    rows = await ledger.database.fetch(IN_SLOT, place.slot, ledger.server)
    found = [Found(JobRow.from_stored(job), from_json(file)) for *job, file in rows]
    return [each for each in found if slot_of(each.file) == place]


async def is_held(ledger: Ledger, folder: str) -> bool:
    return bool(await ledger.database.fetch(ANY_HOLDER, folder, ledger.server))


async def due(ledger: Ledger) -> Sequence[Row]:
    """The folder and the job's id of holds that need attention."""
    return await ledger.database.fetch(DUE_HOLDS, ledger.server, ledger.now(), HOLDS_PER_ROUND)


async def postpone(ledger: Ledger, folder: str, job_id: str, seconds: float) -> None:
    await ledger.transact(
        lambda tx: tx.execute(f"{UPDATE_HOLD} AND due_at < $5", folder, job_id, "", tx.now + seconds, tx.now)
    )


async def forget(ledger: Ledger, folder: str, job_id: str) -> None:
    await ledger.transact(lambda tx: tx.execute(DELETE_HOLD, folder, job_id))


async def noted_store(database: Database, server: str) -> str | None:
    """What `as_noted` made of the server's `files`. None if it has the default."""
    return next((place for (place,) in await database.fetch(NOTED_STORE, server)), None)


def as_noted(location: Path | str) -> str:
    """A folder's path, or the digest of a URL, which may hold a password."""
    return str(location) if isinstance(location, Path) else f"url:{digest(location)}"


async def note_store(ledger: Ledger, location: Path | str | None) -> None:
    """So that a purge finds the files while no server runs."""
    server, place = ledger.server, location and as_noted(location)
    if place != await noted_store(ledger.database, server):
        statement = (NOTE_STORE, server, place) if place else ("DELETE FROM stores WHERE server = $1", server)
        await ledger.transact(lambda tx: tx.execute(*statement))


async def copiers(ledger: Ledger, job_ids: list[str]) -> list[tuple[str, str]]:
    return [(job_id, copier) for job_id, copier in await ledger.database.fetch(COPIERS, job_ids)]


async def lease_copying(job_id: str, copier: str, seconds: float, tx: Transaction, *, may_begin: bool) -> bool:
    """Take or renew the right to copy a job's inputs. Without `may_begin`, it is taken only once it is overdue."""
    for holder, due_at in await tx.fetch(LOCK_HOLD, folder_of(job_id), job_id):
        if due_at and (holder == copier or due_at < tx.now or (may_begin and not holder)):
            await tx.execute(UPDATE_HOLD, folder_of(job_id), job_id, copier, tx.now + seconds)
            return True
    return False


async def end_copying(job_id: str, copier: str, tx: Transaction, *, done: bool) -> None:
    """Unless it is `done`, the copying falls due for another process at once."""
    for holder, due_at in await tx.fetch(LOCK_HOLD, folder_of(job_id), job_id):
        if due_at and holder == copier:
            await tx.execute(UPDATE_HOLD, folder_of(job_id), job_id, "", None if done else tx.now)
