"""The PostgreSQL driver. A process holds a fixed few connections, however many clients it serves.

Writes run on a thread of their own, so a handler that blocks the server's loop loses no lease.
"""

import asyncio
import queue
import random
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, cast

from psycopg.errors import DeadlockDetected, LockNotAvailable

from mcp_jobs.ledger.database import OneStatement, Row, T, Transaction, Work
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.ledger.drivers.postgres.connection import STATEMENT_WAIT, Connection, Statement, for_each
from mcp_jobs.ledger.drivers.postgres.faults import FAULTS, is_outage
from mcp_jobs.ledger.drivers.postgres.link import APPLICATION, OUTAGE_WAIT, Connector, Link
from mcp_jobs.ledger.drivers.postgres.names import qualify
from mcp_jobs.ledger.drivers.postgres.readers import Readers
from mcp_jobs.ledger.drivers.postgres.signals import NET_POLL, Signals
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.feeds import BYTES_PER_READ

MIGRATION_WAIT = 3600.0
CLOSING_WAIT = 0.3  # for the threads that read and listen, which a silent server can hold up

# The lock timeout is above PostgreSQL's own second for finding a deadlock.
BEGIN = (
    "BEGIN ISOLATION LEVEL READ COMMITTED",
    "SET LOCAL lock_timeout = '1200ms'",
    "SET LOCAL idle_in_transaction_session_timeout = '10s'",
)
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

# A text's length is known without reading it. The window takes the rows as they come, and keeps their order.
_PAGE = """
    SELECT * FROM (
        SELECT *, sum(octet_length(body)) OVER (ROWS UNBOUNDED PRECEDING) AS total FROM ({}) AS page
    ) AS sized WHERE total - octet_length(body) < {}"""


class _Transaction:
    """BEGIN and the rows of `execute_many` travel with the next statement, which saves a round trip for each."""

    def __init__(self, connection: Connection, schema_name: str, now: float, begin: Sequence[str] = ()) -> None:
        self.now = now
        self.wrote = False
        self.is_news = True
        self._connection = connection
        self._schema = schema_name
        self._unsent: list[Statement] = [(sql, ()) for sql in begin]

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        self.wrote = self.wrote or "RETURNING" in sql
        self._unsent.append((qualify(sql, self._schema), parameters))
        return self._send()

    async def execute(self, sql: str, *parameters: Any) -> None:
        self.wrote = True
        await self.fetch(sql, *parameters)

    async def execute_many(self, sql: str, rows: Iterable[Row]) -> None:
        if rows := list(rows):
            self.wrote = True
            self._unsent += for_each(qualify(sql, self._schema), rows)

    async def new_job_numbers(self, count: int) -> Sequence[int]:
        sql = f"SELECT nextval('\"{self._schema}\".job_numbers') FROM generate_series(1, $1)"
        return [number for (number,) in await self.fetch(sql, count)]

    async def try_lock(self, name: str) -> bool:
        sql = "SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))"
        [(locked,)] = await self.fetch(sql, f"{self._schema}/{name}")
        return bool(locked)

    async def lock(self, name: str) -> None:
        await self.fetch("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", f"{self._schema}/{name}")

    def run(self, work: Work[T]) -> T:
        """Run `work` to its end. No method here suspends, so that takes no event loop."""
        try:
            work(self).__await__().send(None)
        except StopIteration as finished:
            self._send()
            return cast("T", finished.value)
        raise RuntimeError("A ledger transaction awaited something other than its own statements.")

    def _send(self) -> Sequence[Row]:
        statements, self._unsent = self._unsent, []
        return self._connection.run(statements) if statements else []


class PostgresDatabase:
    def __init__(self, url: str) -> None:
        address = Address(url)
        self.name, self.url = address.name, url
        self.eager = False
        self.dozing_poll: float | None = None
        self.runs_statements_alone = True
        self._schema = address.schema
        self._connector = Connector(address)
        self._begin: Sequence[str] = BEGIN
        self._readers = Readers(self._connector)

    async def open(self, on_foreign_commit: Callable[[], None], *, create: bool) -> None:
        self._queue: queue.SimpleQueue[tuple[Work[Any], Callable[..., None]] | None] = queue.SimpleQueue()
        self._signals = Signals(self._connector, on_foreign_commit, lambda: self.eager)
        opened: Future[None] = Future()
        opened.set_running_or_notify_cancel()
        write_forever = partial(self._write_forever, opened, create)
        self._thread = threading.Thread(target=write_forever, name="mcp-jobs-ledger", daemon=True)
        self._thread.start()
        try:
            await asyncio.wrap_future(opened)
        except BaseException:
            self._queue.put(None)
            raise

    async def close(self) -> None:
        self._queue.put(None)
        readers = self._readers.stop()
        await asyncio.to_thread(self._thread.join)
        await asyncio.to_thread(_join_briefly, readers)

    def now(self) -> float:
        return time.time() + self._signals.clock_offset

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return await self._readers.fetch(qualify(sql, self._schema), parameters)

    async def fetch_page(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return [row[:-1] for row in await self.fetch(_PAGE.format(sql, BYTES_PER_READ), *parameters)]

    def transact(self, work: Work[T], done: Callable[[T | None, Exception | None], None]) -> None:
        self._queue.put((work, done))

    def _write_forever(self, opened: Future[None], create: bool) -> None:
        writer = Link(self._connector)
        try:
            writer.run(partial(self._prepare, create))
            self._signals.start()
        except Exception as error:
            writer.drop()
            if isinstance(error, LedgerError):
                message = error.message.replace("The PostgreSQL ledger", f"The ledger {self.name}")
                error = LedgerError(message, error.hint or "", error.code)
            opened.set_exception(error)
            return
        opened.set_result(None)
        while item := self._queue.get():
            work, done = item
            try:
                schema.refuse_newer(self._signals.format)  # a newer release may have migrated the ledger under us
                result = writer.run(partial(self._write, work))
            except Exception as error:
                done(None, error)
            else:
                done(result, None)
        writer.drop()
        _join_briefly(self._signals.stop())

    def _prepare(self, create: bool, connection: Connection) -> None:
        [(encoding, synchronous_commit, exists)] = connection.fetch(SERVER_FACTS, self._schema)
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise LedgerError(f"The database {self.name} has encoding {encoding}.", "Create one with ENCODING 'UTF8'.")
        if synchronous_commit == "off":  # a job whose id was handed out must be on disk
            self._begin = (*BEGIN, "SET LOCAL synchronous_commit = on")
            self.runs_statements_alone = False
        found = connection.fetch(qualify(schema.READ_FORMAT, self._schema))[0][0] if exists else 0
        if not found and not create:
            raise LedgerError(f"There is no ledger at {self.name}.", "Check the URL.", code="no_ledger")
        if found > schema.FORMAT:
            schema.refuse_newer(connection.fetch(qualify(schema.READ_NEEDED_FORMAT, self._schema))[0][0])
        if found < schema.FORMAT:
            connection.patience = MIGRATION_WAIT
            connection.fetch("BEGIN ISOLATION LEVEL READ COMMITTED")  # after a fault, the connection is dropped
            _Transaction(connection, self._schema, time.time()).run(self._migrate)
            connection.fetch("COMMIT")
            connection.patience = STATEMENT_WAIT
            if found:  # an older release's processes write on until their next poll tells them of the new format
                time.sleep(1.5 * NET_POLL)

    async def _migrate(self, tx: Transaction) -> None:
        await tx.fetch("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", self._schema)
        # IF NOT EXISTS would need the right to create schemas even when an administrator has made this one.
        if not await tx.fetch("SELECT 1 FROM pg_namespace WHERE nspname = $1", self._schema):
            await tx.execute(f'CREATE SCHEMA "{self._schema}"')
        # For what a migration names besides tables: indexes, functions and sequences.
        await tx.execute(f'SET LOCAL search_path = "{self._schema}"')
        await tx.execute(f'CREATE SEQUENCE IF NOT EXISTS "{self._schema}".job_numbers')
        await schema.migrate(tx)

    def _write(self, work: Work[T], connection: Connection) -> T:
        if isinstance(work, OneStatement):
            return cast("T", _Transaction(connection, self._schema, self.now()).run(work))
        give_up_at = time.monotonic() + OUTAGE_WAIT
        while True:
            tx = _Transaction(connection, self._schema, self.now(), self._begin)
            try:
                result = tx.run(work)
            except (DeadlockDetected, LockNotAvailable):
                if time.monotonic() > give_up_at:
                    raise
                connection.fetch("ROLLBACK")
                connection.fetch(EVICT_FROZEN, f'"{self._schema}".jobs', f'"{self._schema}".feeds')
                time.sleep(random.uniform(0, 0.02))
            except Exception as error:
                if not isinstance(error, FAULTS):  # after those, the link drops the connection
                    connection.fetch("ROLLBACK")
                raise
            else:
                self._commit(connection, tx)
                return result

    def _commit(self, connection: Connection, tx: _Transaction) -> None:
        try:
            connection.fetch("COMMIT")
        except FAULTS as error:
            if not tx.wrote or not is_outage(error):
                raise
            connection.close()
            # Not run again: that could start a job twice.
            message = "The connection to the PostgreSQL ledger broke during a commit, which may have succeeded."
            raise LedgerError(message, "Try again, with the same arguments and idempotency key.") from None
        if tx.wrote and tx.is_news:
            self._signals.announce()


def _join_briefly(threads: list[threading.Thread]) -> None:
    give_up_at = time.monotonic() + CLOSING_WAIT
    for thread in threads:
        thread.join(give_up_at - time.monotonic())
