"""A SQLite ledger as an operator's command opens it.

A migration locks out the servers of older releases, and looking at their jobs must not do that. So a ledger of an
older format is read from a private copy, which is migrated in its place. The file itself is migrated only to change a
job, and only while no other process has it open.
"""

import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from mcp_jobs.ledger.database import Row, T, Work
from mcp_jobs.ledger.drivers.sqlite.database import SqliteDatabase, _Transaction, uri_of
from mcp_jobs.ledger.drivers.sqlite.faults import explain
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError

SHORTEST_REST = 1.0  # seconds between two copies
REST_PER_WORK = 10  # a large ledger is copied less often


class VisitedSqlite(SqliteDatabase):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._is_older = False
        self._copy_expires_at = math.inf

    def _prepare(self, create: bool) -> None:
        with suppress(sqlite3.Error, OSError):  # the usual preparation explains it
            self._is_older = self._path.exists() and 0 < self._format() < schema.FORMAT
        if self._is_older:
            self._copy_expires_at = 0.0
        else:
            super()._prepare(create)
        self._disconnect_writer()  # most visits only read, and a command may visit many ledgers

    def _notice_foreign_commits(self) -> None:
        if self._writer:
            super()._notice_foreign_commits()

    def _read(self, fetch: Callable[[sqlite3.Connection, str, Row], list[Row]], sql: str, parameters: Row) -> list[Row]:
        if (began := time.monotonic()) >= self._copy_expires_at or (self._is_older and not self._reader):
            self._disconnect_reader()
            self._copy_expires_at = math.inf
            if self._is_older:
                self._reader = self._migrated_copy()
                ended = time.monotonic()
                self._copy_expires_at = ended + max(SHORTEST_REST, REST_PER_WORK * (ended - began))
        return super()._read(fetch, sql, parameters)

    def _migrated_copy(self) -> sqlite3.Connection:
        copy = sqlite3.connect("", isolation_level=None)  # a temporary database, which SQLite deletes when it closes
        try:
            with closing(self._connect()) as original:
                original.backup(copy)
            copy.execute("BEGIN")
            with copy:
                _Transaction(copy).run(schema.migrate)
        except (sqlite3.Error, OSError) as error:
            copy.close()
            raise explain(error, self._path) from error
        return copy

    def _write(self, work: Work[T]) -> T:
        if self._is_older:
            if self._would_lock_out():
                raise LedgerError(
                    f"A server of an older mcp-jobs has {self._path.name} open, and a change would lock it out.",
                    "Restart that server with this version, or use the mcp-jobs command of its own version.",
                )
            super()._prepare(create=False)
            self._is_older, self._copy_expires_at = False, 0.0
        return super()._write(work)

    def _would_lock_out(self) -> bool:
        """Each connection holds a shared lock for as long as it is open, so an exclusive one fails if there is any."""
        try:
            with closing(sqlite3.connect(uri_of(self._path), timeout=0.2, isolation_level=None, uri=True)) as probe:
                if probe.execute(schema.READ_FORMAT).fetchall()[0][0] >= schema.FORMAT:
                    return False  # a newer server has migrated it meanwhile
                probe.execute("PRAGMA locking_mode=EXCLUSIVE")
                probe.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                return True
            raise explain(error, self._path) from error
        return False
