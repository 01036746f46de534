"""Removes the bytes of deleted rows, which SQLite leaves in free pages, in the gaps of used ones, and in its log."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from mcp_jobs.ledger.drivers.sqlite.connection import Connection
from mcp_jobs.ledger.drivers.sqlite.database import FIRST_LOCK_WAIT, LOCK_WAIT, uri_of
from mcp_jobs.ledger.drivers.sqlite.faults import explain
from mcp_jobs.ledger.drivers.sqlite.files import SqliteFiles
from mcp_jobs.model.errors import LedgerError

TRIES = 3


def erase_what_was_deleted(path: Path) -> None:
    """Writes the whole file anew, while other writers wait. It blocks, so it is not for the event loop."""
    files = SqliteFiles(path)
    try:
        with closing(Connection(uri_of(path), timeout=LOCK_WAIT / 2, isolation_level=None, uri=True)) as connection:
            connection.execute("PRAGMA synchronous=FULL")
            connection.execute("PRAGMA fullfsync=ON")
            connection.hold_files()
            with files.rewriting(FIRST_LOCK_WAIT):
                connection.execute("VACUUM")
            for _ in range(TRIES):
                with files.rewriting(FIRST_LOCK_WAIT):
                    [(is_busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                if not is_busy:
                    return
                time.sleep(LOCK_WAIT / 10)  # so that the writers who have waited get their turn
    except (sqlite3.Error, OSError) as error:
        raise explain(error, path) from error
    message = f"Another program is in the middle of reading {path.name}, so its files still hold what was deleted."
    raise LedgerError(message, "Close that program, and run the purge again.")
