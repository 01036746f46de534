"""The SQLite driver: WAL, `synchronous=FULL`, and one thread that does all of a process's writing."""

import asyncio
import json
import math
import os
import queue
import re
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any, cast
from urllib.parse import quote

from mcp_jobs.ledger.database import NoRoom, Row, T, Work
from mcp_jobs.ledger.drivers.sqlite.connection import Connection
from mcp_jobs.ledger.drivers.sqlite.faults import explain, lacks_room
from mcp_jobs.ledger.drivers.sqlite.files import SqliteFiles
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.feeds import BYTES_PER_READ

LOCK_WAIT = 3.0  # below the 5 s after which the least patient host gives up on a call
FIRST_LOCK_WAIT = 30.0  # many servers may start on a new file at once
WIDEST_INSERT = 64  # rows
MOST_VARIABLES = 999  # in one statement, before SQLite 3.32
EAGER_POLL, IDLE_POLL = 0.005, 0.1
DOZES_AFTER = 1.0  # seconds without a commit, so that an idle server on a laptop seldom wakes
NULL = math.nan  # which SQLite stores as NULL. Python's driver binds it five times as fast as None


@lru_cache(maxsize=512)
def translate(sql: str) -> tuple[str, list[int]]:
    """The statement, and which parameter each `?` stands for. `?1` would do, but early Python 3.12 warns of it."""
    sql = re.sub(r"= ANY\((\$\d+)\)", r"IN (SELECT value FROM json_each(\1))", sql)
    sql = re.sub(r"\sFOR UPDATE( SKIP LOCKED)?", "", sql)
    sql = sql.replace("json_build_array(", "json_array(").replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY")
    return re.sub(r"\$\d+", "?", sql), [int(number) - 1 for number in re.findall(r"\$(\d+)", sql)]


@lru_cache(maxsize=128)
def _inserting(sql: str, width: int, count: int) -> str | None:
    """A plain INSERT, widened to `count` rows. None for any other statement."""
    head, found, tail = sql.partition(f"VALUES ({', '.join(f'${n + 1}' for n in range(width))})")
    row = f"({', '.join('?' * width)})"
    return f"{head}VALUES {', '.join([row] * count)}{tail}" if found and "$" not in head + tail else None


def uri_of(path: PurePath) -> str:
    r"""All of the path is escaped, or SQLite would take the start of `\\?\C:\…` for a host."""
    # mode=rw: a ledger that has vanished is a fault, not a reason to start an empty one.
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


def _execute(connection: sqlite3.Connection, sql: str, parameters: Row) -> sqlite3.Cursor:
    values = [json.dumps(value) if isinstance(value, list) else value for value in parameters]
    statement, places = translate(sql)
    return connection.execute(statement, [values[place] for place in places])


def _fetch(connection: sqlite3.Connection, sql: str, parameters: Row) -> list[Row]:
    return _execute(connection, sql, parameters).fetchall()


def _fetch_page(connection: sqlite3.Connection, sql: str, parameters: Row) -> list[Row]:
    rows: list[Row] = []
    room = BYTES_PER_READ
    with closing(_execute(connection, sql, parameters)) as cursor:
        while room > 0 and (row := cursor.fetchone()):
            rows.append(row)
            room -= len(row[-1])
    return rows


class _Transaction:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.creates_jobs = False
        self.is_news = True
        self.now = round(time.time(), 4)  # SQLite keeps 15 digits of a number in JSON

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return _fetch(self._connection, sql, parameters)

    async def execute(self, sql: str, *parameters: Any) -> None:
        _fetch(self._connection, sql, parameters)

    async def execute_many(self, sql: str, rows: Iterable[Row]) -> None:
        """Many rows to a statement where it can: the driver gives up the GIL at every step, and must wait for it."""
        left = list(rows)
        while left:
            most = min(len(left), WIDEST_INSERT, MOST_VARIABLES // len(left[0]))
            count = 1 << most.bit_length() - 1  # a power of two, so that few statements need preparing
            if (widened := _inserting(sql, len(left[0]), count)) is None:
                statement, places = translate(sql)
                self._connection.executemany(statement, [[row[place] for place in places] for row in left])
                return
            values = [NULL if value is None else value for row in left[:count] for value in row]
            self._connection.execute(widened, values)
            del left[:count]

    async def new_job_numbers(self, count: int) -> Sequence[int]:
        self.creates_jobs = True
        # At least the time in microseconds, so that the number of an expired job is not given out again.
        [(last,)] = await self.fetch("SELECT max(coalesce(max(number), 0), $1) FROM jobs", int(self.now * 1e6))
        return range(last + 1, last + 1 + count)

    async def try_lock(self, name: str) -> bool:
        return True  # the transaction already holds the whole file

    async def lock(self, name: str) -> None:
        pass

    def run(self, work: Work[T]) -> T:
        """Run `work` to its end. No method here suspends, so that takes no event loop."""
        try:
            work(self).__await__().send(None)
        except StopIteration as finished:
            return cast("T", finished.value)
        raise RuntimeError("A ledger transaction awaited something other than its own statements.")


class SqliteDatabase:
    """Reads run on the caller's thread: under WAL they never wait, and a hop would cost more than they do."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.runs_statements_alone = sqlite3.sqlite_version_info >= (3, 35)  # which brought RETURNING
        self._eager = False
        self.dozing_poll: float | None = None
        self._committed_at = 0.0
        self._path = path
        self._files = SqliteFiles(path)
        self._page_size = 0
        self._size = 0  # to which the main file is known to be able to grow
        self._queue: queue.SimpleQueue[tuple[Work[Any], Callable[..., None]] | tuple[()] | None] = queue.SimpleQueue()
        self._writer: Connection | None = None
        self._reader: sqlite3.Connection | None = None
        self._data_version: int | None = None

    @property
    def eager(self) -> bool:
        return self._eager

    @eager.setter
    def eager(self, eager: bool) -> None:
        was_eager, self._eager = self._eager, eager
        if eager and not was_eager:
            self._queue.put(())  # which only ends the writer's long pause

    async def open(self, on_foreign_commit: Callable[[], None], *, create: bool) -> None:
        try:
            await asyncio.to_thread(self._prepare, create)
        except NoRoom:  # even to read, SQLite makes a small file
            self._files.release()
            await asyncio.to_thread(self._prepare, create)
        self._on_foreign_commit = on_foreign_commit
        self._thread = threading.Thread(target=self._write_forever, name="mcp-jobs-ledger", daemon=True)
        self._thread.start()

    async def close(self) -> None:
        self._disconnect_reader()
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def now(self) -> float:
        return time.time()

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return self._read(_fetch, sql, parameters)

    async def fetch_page(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return self._read(_fetch_page, sql, parameters)

    def _read(self, fetch: Callable[[sqlite3.Connection, str, Row], list[Row]], sql: str, parameters: Row) -> list[Row]:
        try:
            self._reader = self._reader or self._connect()
            return fetch(self._reader, sql, parameters)
        except (sqlite3.Error, OSError) as error:
            self._disconnect_reader()
            raise explain(error, self._path) from error

    def transact(self, work: Work[T], done: Callable[[T | None, Exception | None], None]) -> None:
        self._queue.put((work, done))

    def _prepare(self, create: bool) -> None:
        try:
            if create and not self._path.exists():
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # Arguments and results are private. SQLite gives its side files the same mode.
                os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
            found = self._format() if self._path.exists() else 0
            if not found and not create:
                raise LedgerError(f"There is no ledger at {self.name}.", "Check the path.", code="no_ledger")
            schema.refuse_newer(found)
            if found < schema.FORMAT:
                with self._files.locked(FIRST_LOCK_WAIT, poll_interval=0.01):
                    self._connected_writer().execute("PRAGMA journal_mode=WAL")
                    with self._transaction() as tx:
                        tx.run(schema.migrate)
            self._connected_writer().hold_files()  # a new ledger was not yet in WAL mode when the writer connected
        except (sqlite3.Error, OSError) as error:
            self._disconnect_writer()
            raise explain(error, self._path) from error

    def _connect(self) -> Connection:
        self._files.check_main()
        uri = uri_of(self._path)
        connection = Connection(uri, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False, uri=True)
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # on macOS, a plain fsync leaves the data in the drive's cache
        connection.hold_files()
        return connection

    def _connected_writer(self) -> Connection:
        self._writer = self._writer or self._connect()
        return self._writer

    def _disconnect_writer(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = self._data_version = None
        self._files.forget_log()

    def _disconnect_reader(self) -> None:
        if self._reader:
            self._reader.close()
        self._reader = None

    def _format(self) -> int:
        writer = self._connected_writer()
        exists = writer.execute("SELECT 1 FROM sqlite_master WHERE name = 'ledger_format'").fetchall()
        found = int(writer.execute(schema.READ_FORMAT).fetchall()[0][0]) if exists else 0
        if found > schema.FORMAT:  # a later format may have room for this code
            return max(schema.FORMAT, int(writer.execute(schema.READ_NEEDED_FORMAT).fetchall()[0][0]))
        return found

    @contextmanager
    def _transaction(self) -> Iterator[_Transaction]:
        writer = self._connected_writer()
        writer.execute("BEGIN IMMEDIATE")
        with writer:  # commits, or rolls back
            yield _Transaction(writer)

    def _write_forever(self) -> None:
        while True:
            dozing_poll = self.dozing_poll if time.monotonic() - self._committed_at > DOZES_AFTER else None
            try:
                item = self._queue.get(timeout=EAGER_POLL if self._eager else dozing_poll or IDLE_POLL)
            except queue.Empty:
                with suppress(sqlite3.Error, OSError, LedgerError):  # the next read or write reports it
                    self._notice_foreign_commits()
                continue
            if item is None:
                break
            if not item:
                continue
            work, done = item
            self._committed_at = time.monotonic()
            try:
                result = self._write(work)
            except Exception as error:
                done(None, error)
            else:
                done(result, None)
        # The last connection to close checkpoints, which is a write.
        with suppress(OSError), self._files.locked(0.5):
            self._disconnect_writer()
        self._disconnect_writer()

    def _write(self, work: Work[T]) -> T:
        try:
            with self._files.locked(LOCK_WAIT):
                try:
                    return self._commit(work)
                except (sqlite3.Error, OSError) as error:
                    if not lacks_room(error):
                        raise
                return self._commit_in_little_room(work)
        except (sqlite3.Error, OSError) as error:
            if isinstance(error, FileNotFoundError):  # the lock's folder is gone, and the ledger with it
                self._files.check_main()
            self._disconnect_writer()  # a new connection sees a file that was repaired
            raise explain(error, self._path) from error

    def _commit(self, work: Work[T]) -> T:
        with self._transaction() as tx:
            self._notice_foreign_commits()
            result = tx.run(work)
            self._files.check_main()
            self._files.check_log()
            [(pages,)] = self._connected_writer().execute("PRAGMA page_count")
            size = pages * self._page_size
            is_large = size != self._size and self._files.reserve_for(size, for_new_jobs=tx.creates_jobs)
        self._size = size
        if is_large:
            with suppress(sqlite3.Error, OSError):  # the commit stands
                self._empty_log()
                self._files.restore_margin()
        return result

    def _commit_in_little_room(self, work: Work[T]) -> T:
        writer = self._connected_writer()
        [(erases,)] = writer.execute("PRAGMA secure_delete")
        try:
            self._empty_log()
            self._shrink()
            writer.execute("PRAGMA secure_delete=OFF")  # or to delete a result would take as much room again
            return self._commit(work)
        except (sqlite3.Error, OSError):
            self._empty_log()  # of what did not fit
            raise
        finally:
            writer.execute(f"PRAGMA secure_delete={('OFF', 'ON', 'FAST')[erases]}")
            self._files.restore_margin()

    def _shrink(self) -> None:
        """A large write passes through the log, which cannot use the room that expired jobs left in the main file."""
        writer = self._connected_writer()
        [(pages, unused)] = writer.execute("SELECT * FROM pragma_page_count, pragma_freelist_count")
        if unused > pages / 2 and 2 * (pages - unused) * self._page_size < shutil.disk_usage(self._path.parent).free:
            with suppress(sqlite3.Error):  # its temporary file may be on another disk
                writer.execute("VACUUM")
            self._empty_log()

    def _empty_log(self) -> None:
        """Spend the reserve on a checkpoint, which gives the log's room back to the disk."""
        self._files.release()
        self._connected_writer().execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _notice_foreign_commits(self) -> None:
        [(version,)] = self._connected_writer().execute("PRAGMA data_version")
        if version != self._data_version:
            schema.refuse_newer(self._format())  # a newer release may have migrated the file under us
            self._files.check_log()
            [(self._page_size,)] = self._connected_writer().execute("PRAGMA page_size")
            self._data_version, self._committed_at = version, time.monotonic()
            self._on_foreign_commit()
