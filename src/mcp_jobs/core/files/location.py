"""Which store a server's `files` option means."""

from pathlib import Path

from mcp_jobs.core.files.store import FolderStore, Store
from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.drivers.sqlite.database import SqliteDatabase
from mcp_jobs.model.errors import JobError


def store_at(location: Path | str | None, database: Database) -> Store | None:
    if isinstance(location, str):
        from mcp_jobs.core.files.remote_store import RemoteStore

        return RemoteStore(location)
    if location is None and isinstance(database, SqliteDatabase):
        location = Path(f"{database.name}.files")
    return FolderStore(location) if location else None


def no_store() -> JobError:
    hint = "Its operator must set `files` or $MCP_JOBS_FILES to a folder or an fsspec URL that all replicas share."
    return JobError("files_unavailable", "This server has a PostgreSQL ledger, and no place for files.", hint)
