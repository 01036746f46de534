"""The PostgreSQL driver. A process holds a fixed few connections, however many clients it serves.

Writes run on a thread and an event loop of their own, so a handler that blocks the server's loop loses no lease.
"""

import asyncio
import random
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, cast

import asyncpg

from mcp_jobs.ledger.database import OneStatement, Row, T, Work
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.ledger.drivers.postgres.link import FAULTS, OUTAGE_WAIT, Connector, Link, is_outage, storable
from mcp_jobs.ledger.drivers.postgres.login import APPLICATION, Connection
from mcp_jobs.ledger.drivers.postgres.names import qualify
from mcp_jobs.ledger.drivers.postgres.signals import NET_POLL, Signals
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.feeds import BYTES_PER_READ

READERS = 4
MIGRATION_WAIT = 3600.0

# The lock timeout is above PostgreSQL's own second for finding a deadlock.
BEGIN = """
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '1200ms'; SET LOCAL idle_in_transaction_session_timeout = '10s'"""
# A process that froze or lost its network inside a write holds its owners' feeds. Ending its session rolls that
# write back, and it tries again if it wakes. The timeout above misses one that stopped in mid-statement.
EVICT_FROZEN = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = '{APPLICATION}' AND datname = current_database() AND usename = current_user
        AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < now() - interval '2 seconds'
        AND pid IN (SELECT pid FROM pg_locks WHERE relation = to_regclass($1) OR relation = to_regclass($2))"""
SERVER_FACTS = """
    SELECT current_setting('server_encoding'), current_setting('synchronous_commit'),
        EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = $1 AND tablename = 'ledger_format')"""

_CONFLICTS = (asyncpg.DeadlockDetectedError, asyncpg.LockNotAvailableError)

# A text's length is known without reading it. The window takes the rows as they come, and keeps their order.
_PAGE = """
    SELECT * FROM (
        SELECT *, sum(octet_length(body)) OVER (ROWS UNBOUNDED PRECEDING) AS total FROM ({}) AS page
    ) AS sized WHERE total - octet_length(body) < {}"""


class _Transaction:
    def __init__(self, connection: Connection, schema_name: str, now: float, timeout: float | None = None) -> None:
        self.now = now
        self.wrote = False
        self.is_news = True
        self._connection = connection
        self._schema = schema_name
        self._timeout = timeout

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        self.wrote = self.wrote or "RETURNING" in sql
        statement = qualify(sql, self._schema)
        rows: Sequence[Row] = await self._connection.fetch(statement, *storable(parameters), timeout=self._timeout)
        return rows

    async def execute(self, sql: str, *parameters: Any) -> None:
        self.wrote = True
        await self.fetch(sql, *parameters)

    async def execute_many(self, sql: str, rows: Iterable[Row]) -> None:
        if rows := list(rows):
            self.wrote = True
            await self._connection.executemany(qualify(sql, self._schema), rows, timeout=self._timeout)

    async def new_job_numbers(self, count: int) -> Sequence[int]:
        sql = f"SELECT nextval('\"{self._schema}\".job_numbers') FROM generate_series(1, $1)"
        return [number for (number,) in await self.fetch(sql, count)]

    async def try_lock(self, name: str) -> bool:
        sql = "SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))"
        [(locked,)] = await self.fetch(sql, f"{self._schema}/{name}")
        return bool(locked)

    async def lock(self, name: str) -> None:
        await self.fetch("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", f"{self._schema}/{name}")


class PostgresDatabase:
    def __init__(self, url: str) -> None:
        address = Address(url)
        self.name = address.name
        self.eager = False
        self.runs_statements_alone = True
        self._schema = address.schema
        self._connector = Connector(address)
        self._begin = BEGIN
        self._reads: set[asyncio.Task[Sequence[Row]]] = set()

    async def open(self, on_foreign_commit: Callable[[], None], *, create: bool) -> None:
        self._idle_readers: asyncio.LifoQueue[Link] = asyncio.LifoQueue()
        self._readers = [Link(self._connector) for _ in range(READERS)]
        for reader in self._readers:
            self._idle_readers.put_nowait(reader)
        self._loop = asyncio.new_event_loop()
        self._queue: asyncio.Queue[tuple[Work[Any], Callable[..., None]] | None] = asyncio.Queue()
        self._signals = Signals(self._connector, on_foreign_commit, lambda: self.eager)
        opened: Future[None] = Future()
        opened.set_running_or_notify_cancel()

        def write_forever() -> None:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._write_forever(opened, create))

        self._thread = threading.Thread(target=write_forever, name="mcp-jobs-ledger", daemon=True)
        self._thread.start()
        try:
            await asyncio.wrap_future(opened)
        except BaseException:
            self._enqueue(None)
            raise

    async def close(self) -> None:
        self._enqueue(None)
        for read in self._reads:
            read.cancel()
        await asyncio.gather(*self._reads, return_exceptions=True)
        for reader in self._readers:
            reader.drop()
        await asyncio.to_thread(self._thread.join)

    def now(self) -> float:
        return time.time() + self._signals.clock_offset

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        # Shielded: to interrupt a statement takes a new connection, which costs more than any of ours.
        read = asyncio.create_task(self._read(qualify(sql, self._schema), storable(parameters)))
        self._reads.add(read)
        read.add_done_callback(self._forget)
        return await asyncio.shield(read)

    async def fetch_page(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return [row[:-1] for row in await self.fetch(_PAGE.format(sql, BYTES_PER_READ), *parameters)]

    def transact(self, work: Work[T], done: Callable[[T | None, Exception | None], None]) -> None:
        self._enqueue((work, done))

    async def _read(self, sql: str, parameters: list[Any]) -> Sequence[Row]:
        reader = await self._idle_readers.get()
        try:
            rows: Sequence[Row] = await reader.run(lambda connection: connection.fetch(sql, *parameters))
            return rows
        finally:
            self._idle_readers.put_nowait(reader)

    def _forget(self, read: asyncio.Task[Sequence[Row]]) -> None:
        self._reads.discard(read)
        if not read.cancelled():
            read.exception()  # or asyncio would log the fault of a read whose caller had gone

    def _enqueue(self, item: tuple[Work[Any], Callable[..., None]] | None) -> None:
        if threading.current_thread() is self._thread:
            self._queue.put_nowait(item)
        else:
            with suppress(RuntimeError):  # the ledger is closed
                self._loop.call_soon_threadsafe(self._queue.put_nowait, item)

    async def _write_forever(self, opened: Future[None], create: bool) -> None:
        writer = Link(self._connector)
        try:
            await writer.run(partial(self._prepare, create))
            await self._signals.start()
        except Exception as error:
            writer.drop()
            if isinstance(error, LedgerError):
                message = error.message.replace("The PostgreSQL ledger", f"The ledger {self.name}")
                error = LedgerError(message, error.hint or "", error.code)
            opened.set_exception(error)
            return
        opened.set_result(None)
        while item := await self._queue.get():
            work, done = item
            try:
                schema.refuse_newer(self._signals.format)  # a newer release may have migrated the ledger under us
                result = await writer.run(partial(self._write, work))
            except Exception as error:
                done(None, error)
            else:
                done(result, None)
        writer.drop()
        await self._signals.close()

    async def _prepare(self, create: bool, connection: Connection) -> None:
        encoding, synchronous_commit, exists = await connection.fetchrow(SERVER_FACTS, self._schema)
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise LedgerError(f"The database {self.name} has encoding {encoding}.", "Create one with ENCODING 'UTF8'.")
        if synchronous_commit == "off":  # a job whose id was handed out must be on disk
            self._begin = f"{BEGIN}; SET LOCAL synchronous_commit = on"
            self.runs_statements_alone = False
        found = await connection.fetchval(qualify(schema.READ_FORMAT, self._schema)) if exists else 0
        if not found and not create:
            raise LedgerError(f"There is no ledger at {self.name}.", "Check the URL.", code="no_ledger")
        if found > schema.FORMAT:
            schema.refuse_newer(await connection.fetchval(qualify(schema.READ_NEEDED_FORMAT, self._schema)))
        if found < schema.FORMAT:
            async with connection.transaction(isolation="read_committed"):
                await self._migrate(_Transaction(connection, self._schema, time.time(), MIGRATION_WAIT))
            if found:  # an older release's processes write on until their next poll tells them of the new format
                await asyncio.sleep(1.5 * NET_POLL)

    async def _migrate(self, tx: _Transaction) -> None:
        await tx.fetch("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", self._schema)
        # IF NOT EXISTS would need the right to create schemas even when an administrator has made this one.
        if not await tx.fetch("SELECT 1 FROM pg_namespace WHERE nspname = $1", self._schema):
            await tx.execute(f'CREATE SCHEMA "{self._schema}"')
        # For what a migration names besides tables: indexes, functions and sequences.
        await tx.execute(f'SET LOCAL search_path = "{self._schema}"')
        await tx.execute(f'CREATE SEQUENCE IF NOT EXISTS "{self._schema}".job_numbers')
        await schema.migrate(tx)

    async def _write(self, work: Work[T], connection: Connection) -> T:
        if isinstance(work, OneStatement):
            return cast("T", await work(_Transaction(connection, self._schema, self.now())))
        give_up_at = time.monotonic() + OUTAGE_WAIT
        while True:
            await connection.execute(self._begin)
            tx = _Transaction(connection, self._schema, self.now())
            try:
                result = await work(tx)
            except _CONFLICTS:
                if time.monotonic() > give_up_at:
                    raise
                await connection.execute("ROLLBACK")
                await connection.execute(EVICT_FROZEN, f'"{self._schema}".jobs', f'"{self._schema}".feeds')
                await asyncio.sleep(random.uniform(0, 0.02))
            except Exception as error:
                if not isinstance(error, FAULTS):  # after those, the link drops the connection
                    await connection.execute("ROLLBACK")
                raise
            else:
                await self._commit(connection, tx)
                return result

    async def _commit(self, connection: Connection, tx: _Transaction) -> None:
        try:
            await connection.execute("COMMIT")
        except FAULTS as error:
            if not tx.wrote or not is_outage(error):
                raise
            connection.terminate()
            # Not run again: that could start a job twice.
            message = "The connection to the PostgreSQL ledger broke during a commit, which may have succeeded."
            raise LedgerError(message, "Try again, with the same arguments and idempotency key.") from None
        if tx.wrote and tx.is_news:
            self._signals.announce()
