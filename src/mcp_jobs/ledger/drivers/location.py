"""Where a ledger is, and which driver opens it."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import platformdirs

from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.drivers.postgres.pasted import means_postgres
from mcp_jobs.ledger.drivers.sqlite.database import SqliteDatabase
from mcp_jobs.ledger.drivers.sqlite.files import SqliteFiles
from mcp_jobs.model.errors import LedgerError

Location = str | os.PathLike[str]


def default_path(server: str) -> Path:
    """The file of a server that names no ledger."""
    return platformdirs.user_data_path("mcp-jobs", appauthor=False) / f"{quote(server, safe=' ')}.db"


def is_default(location: Location | None) -> bool:
    return not (location or os.environ.get("MCP_JOBS_URL"))


def database_at(location: Location | None, server: str) -> Database:
    """The driver for a path or URL. Nothing is opened yet."""
    where = os.fspath(location or os.environ.get("MCP_JOBS_URL") or default_path(server))
    if means_postgres(where):
        return _postgres(where)
    return SqliteDatabase(_file_at(where))


def _file_at(where: str) -> Path:
    path = where.removeprefix("sqlite:///")
    if "://" not in path and path not in ("", ":memory:"):
        with suppress(ValueError, RuntimeError, OSError):  # a NUL, an unknown ~user, a loop of links
            file = Path(path).expanduser().resolve()
            # These would make a file of a name that nobody meant. One that is there already holds someone's jobs.
            if not re.match(r"\s+$|sqlite:(?!///)|sqlite:.*\?", where) or file.exists():
                return file
    shown = re.split("[:@=]", where.strip(":"))[0]  # without what may be a password
    raise ValueError(
        f"A ledger cannot be at {shown[:200]!r}: give a file's path, sqlite:///path with no options, or postgresql://…"
    )


def file_of(database: Database) -> Path | None:
    return Path(database.name) if isinstance(database, SqliteDatabase) else None


def was_rewritten_within(database: Database, seconds: float) -> bool:
    """A purge rewrites a SQLite ledger, and no process can write meanwhile."""
    return (file := file_of(database)) is not None and SqliteFiles(file).was_rewritten_within(seconds)


def log_of(database: Database, server: str) -> str:
    """Where a background process writes what nobody is there to read."""
    return f"{file_of(database) or default_path(server)}.log"


def _postgres(url: str) -> Database:
    try:
        from mcp_jobs.ledger.drivers.postgres.database import PostgresDatabase
    except ImportError as error:  # psycopg raises one without a name if it finds no libpq
        if (error.name or "psycopg").partition(".")[0] not in ("psycopg", "certifi"):
            raise
        hint = "Install mcp-jobs with its `postgres` extra, or run `pip install 'psycopg[binary]' certifi`."
        raise LedgerError("A PostgreSQL ledger needs psycopg, which is not installed.", hint) from None
    return PostgresDatabase(url)
