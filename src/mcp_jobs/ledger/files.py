"""What the ledger knows of a job's files. The bytes are in the store.

The table `files` lists them, and only whole ones. The row has their count and size, and its snapshot the first few.

The table `file_holds` says which jobs need which of the store's folders. A job holds its own from before the first byte
is written, and a retry also holds those of the files that it kept. A folder is removed once no job holds it. A hold's
`due_at` is when it needs attention: the job has expired, or the process that copies its inputs has fallen silent.
"""

from collections.abc import Iterable, Iterator, Mapping

from pydantic_core import from_json

from mcp_jobs.ledger import children
from mcp_jobs.ledger.database import Database, Row
from mcp_jobs.ledger.record.row import JobRow, ListedFile
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.files import MOST_FILES, StoredFile, as_shown, folder_of, slot_of, too_large, too_many
from mcp_jobs.model.wire import Json

HEAD_START = 15.0  # seconds in which only the process that accepted a job, or one that runs it, begins the copying

SAVE = """
    INSERT INTO files (job, role, key, position, slot, file) VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (job, role, key) DO UPDATE SET slot = excluded.slot, file = excluded.file"""
ONE = "SELECT file FROM files WHERE job = $1 AND role = $2 AND key = $3"
OF_JOBS = "SELECT role, key, position, file FROM files WHERE job = ANY($1)"
INSERT_HOLD = """
    INSERT INTO file_holds (folder, job, server, copier, due_at) VALUES ($1, $2, $3, '', $4) ON CONFLICT DO NOTHING"""
RELEASE_HOLDS = "UPDATE file_holds SET due_at = 0 WHERE job IN (SELECT id || '' FROM jobs WHERE number = ANY($1))"


def to_stored(job: JobRow, listed: ListedFile) -> Row:
    return job.number, listed.role, listed.key, listed.position, listed.file["slot"], dumps(listed.file)


def new_holds(
    changed: Iterable[JobRow], stored: Mapping[str, JobRow], new: Iterable[tuple[JobRow, ListedFile]]
) -> Iterator[Row]:
    """The parameters of `INSERT_HOLD` for the folders that jobs begin to need in this commit."""
    for row in changed:
        if row.holds_folder and not (row.id in stored and stored[row.id].holds_folder):
            yield folder_of(row.id), row.id, row.server, row.now + HEAD_START if row.to_copy else None
    folders = {(listed.file["folder"], row.id, row.server, None) for row, listed in new}
    yield from (hold for hold in folders if hold[0] != folder_of(hold[1]))


async def attached_as(database: Database, row: JobRow, name: str) -> StoredFile | None:
    return await _one(database, row, "attached", name)


async def input_under(database: Database, row: JobRow, key: str) -> StoredFile | None:
    return await _one(database, row, "input", key)


async def _one(database: Database, row: JobRow, role: str, key: str) -> StoredFile | None:
    found = await database.fetch(ONE, row.number, role, key) if row.holds_folder else ()
    return from_json(found[0][0]) if found else None


async def attached(database: Database, row: JobRow) -> list[StoredFile]:
    """In the order in which their names were first used."""
    return [listed.file for listed in await _listed(database, [row]) if listed.role == "attached"]


async def whole_snapshot(database: Database, row: JobRow) -> Json:
    """The job's snapshot with all of its files, where the row has only the first."""
    snapshot = row.snapshot.copy()
    if snapshot.pop("moreFiles", 0):
        snapshot["files"] = [*map(as_shown, await attached(database, row))]
    return snapshot


async def _listed(database: Database, rows: Iterable[JobRow]) -> list[ListedFile]:
    numbers = [row.number for row in rows if row.holds_folder]
    found = await database.fetch(OF_JOBS, numbers) if numbers else ()
    files = (ListedFile(role, key, position, from_json(file)) for role, key, position, file in found)
    return sorted(files, key=lambda listed: listed.position)


async def kept_by_retry(database: Database, row: JobRow, *, resumes: bool) -> list[ListedFile]:
    """The files that a retry gets: always the inputs, whose links may have expired, and with the steps all others."""
    kept = [listed for listed in await _listed(database, [row]) if resumes or listed.role == "input"]
    if resumes and row.has_descendants:
        theirs = await _listed(database, await children.completed_descendants(database, row))
        kept += (_as_linked(listed.file) for listed in theirs)
    return [*{listed[:2]: listed for listed in kept}.values()]


def _as_linked(file: StoredFile) -> ListedFile:
    return ListedFile("linked", file["slot"], 0, file)


def hold_folder(row: JobRow) -> None:
    row.state.setdefault("file_totals", (0, 0))


def room_in(row: JobRow, limit: int, replaced: StoredFile | None = None) -> int:
    """The bytes that one more file may have. Raises `JobError` if there may be none."""
    count, size = row.state.get("file_totals", (0, 0))
    if count >= MOST_FILES and not replaced:
        raise too_many()
    return limit - size + (replaced["size"] if replaced else 0)


def check_room(row: JobRow, limit: int, size: int, replaced: StoredFile | None = None) -> None:
    if size > room_in(row, limit, replaced):
        raise too_large(limit)


def attach(row: JobRow, file: StoredFile, replaced: StoredFile | None) -> None:
    if replaced and slot_of(replaced) != slot_of(file):
        row.list_file(_as_linked(replaced))  # a step that a retry kept may link to it
    row.list_file(ListedFile("attached", file["name"], row.file_count, file), replaced)
    if not replaced or as_shown(replaced) != as_shown(file):
        row.record("job.file", **as_shown(file))


def add_input(row: JobRow, key: str, file: StoredFile) -> None:
    row.list_file(ListedFile("input", key, row.file_count, file))
    row.state["to_copy"] = {other: source for other, source in row.to_copy.items() if other != key}
