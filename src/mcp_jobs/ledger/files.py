"""What the ledger knows of files. The bytes are in the store.

A job's row lists its files, and only whole ones. The table `file_holds` says which jobs need which of the store's
folders: a job holds its own from before the first byte is written, and a retry also those of the files that it kept.
A folder is removed once no job holds it. A hold's `due_at` is when it needs attention: the job has expired, or the
process that copies its inputs has fallen silent.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from mcp_jobs.ledger import children
from mcp_jobs.ledger.database import Database, Row
from mcp_jobs.ledger.record.row import JobRow, JobState
from mcp_jobs.model.files import MOST_FILES, StoredFile, as_shown, folder_of, slot_of, too_large, too_many

HEAD_START = 15.0  # seconds in which only the process that accepted a job, or one that runs it, begins the copying

INSERT_HOLD = """
    INSERT INTO file_holds (folder, job, server, copier, due_at) VALUES ($1, $2, $3, '', $4) ON CONFLICT DO NOTHING"""
RELEASE_HOLDS = "UPDATE file_holds SET due_at = 0 WHERE job IN (SELECT id || '' FROM jobs WHERE number = ANY($1))"


def new_holds(changed: Iterable[JobRow], stored: Mapping[str, JobRow]) -> Iterator[Row]:
    """The parameters of `INSERT_HOLD` for the jobs that begin to have files in this commit."""
    for row in changed:
        if "files" in row.state and (row.id not in stored or "files" not in stored[row.id].state):
            yield folder_of(row.id), row.id, row.server, row.now + HEAD_START if row.state.get("to_copy") else None
            for folder in sorted({file["folder"] for file in files_of(row.state)} - {folder_of(row.id)}):
                yield folder, row.id, row.server, None


def files_of(state: JobState) -> list[StoredFile]:
    return [*state.get("files", {}).values(), *state.get("inputs", {}).values(), *state.get("unlisted", ())]


def hold_folder(row: JobRow) -> None:
    row.state.setdefault("files", {})


def room_in(row: JobRow, limit: int, replacing: str | None = None) -> int:
    """The bytes that one more file may have. Raises `JobError` if there may be none."""
    others = [file for name, file in row.state.get("files", {}).items() if name != replacing]
    others += row.state.get("inputs", {}).values()
    if len(others) >= MOST_FILES:
        raise too_many()
    return limit - sum(file["size"] for file in others)


def check_room(row: JobRow, limit: int, size: int, replacing: str | None = None) -> None:
    if size > room_in(row, limit, replacing):
        raise too_large(limit)


def attach(row: JobRow, file: StoredFile) -> None:
    attached = row.state["files"]
    if (before := attached.get(file["name"])) and slot_of(before) != slot_of(file):
        row.state["unlisted"] = [*row.state.get("unlisted", ()), before]  # a kept step may link to it
    row.state["files"] = {**attached, file["name"]: file}
    if not before or as_shown(before) != as_shown(file):
        row.record("job.file", **as_shown(file))


async def kept_by_retry(database: Database, row: JobRow, *, resumes: bool) -> JobState:
    """The inputs always stay, as their links may have expired. What the family made stays with the steps."""
    names = ("links", "inputs", "to_copy", *(("files", "unlisted") if resumes else ()))
    kept = cast("JobState", {name: value for name, value in row.state.items() if name in names})
    if resumes and "descendants" in row.state:
        completed = await children.completed_descendants(database, row)
        if theirs := [file for child in completed for file in files_of(child.state)]:
            kept["unlisted"] = [*kept.get("unlisted", ()), *theirs]
    if "files" in row.state or "unlisted" in kept:
        kept.setdefault("files", {})
    return kept


def add_input(row: JobRow, key: str, file: StoredFile) -> None:
    row.state["inputs"] = {key: file, **row.state.get("inputs", {})}
    row.state["to_copy"] = {other: source for other, source in row.state.get("to_copy", {}).items() if other != key}
