"""Runs the ledger's statements on a psycopg connection, several to a round trip, and gives up on a silent server.

It uses psycopg's libpq layer. A cursor has no time limit, and costs more CPU than most of our statements do.
"""

import itertools
import re
import selectors
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import Transformer
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult
from psycopg.rows import TupleRow
from psycopg.types.string import TextBinaryLoader

from mcp_jobs.ledger.database import Row

STATEMENT_WAIT = 30.0  # after which the network is taken to have swallowed the connection
WIDEST_INSERT = 64  # rows
MOST_PREPARED = 400  # statements, each of which takes memory in the server

Statement = tuple[str, Row]
"""SQL, and its parameters."""

_NUMBERS, _BINARY = (int, float), (bytes, bytearray, memoryview)
_ONE_ROW_INSERT = re.compile(r"(\s*INSERT [^$]*VALUES )(\([^()]*\))([^$]*)")


class Connection:
    """For one thread at a time. After a time-out or a lost connection, it can only be closed."""

    def __init__(self, opened: psycopg.Connection[TupleRow]) -> None:
        self.patience = STATEMENT_WAIT
        """Seconds to wait for the answers to one round trip."""
        self.prepares = False
        self.backend_pid = opened.info.backend_pid
        self._opened, self._libpq = opened, opened.pgconn
        opened.adapters.register_loader("json", TextBinaryLoader)  # the ledger parses JSON itself, as on SQLite
        self._transformer = Transformer(opened)
        self._prepared: dict[str, bytes] = {}
        self._names = (b"s%d" % number for number in itertools.count())
        self._socket = opened.fileno()
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)

    @property
    def closed(self) -> bool:
        return self._opened.closed

    def close(self) -> None:
        self._selector.close()
        self._opened.close()

    def fileno(self) -> int:
        return self._socket

    def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        return self.run([(sql, parameters)])

    def run(self, statements: Sequence[Statement]) -> Sequence[Row]:
        """Send the statements together, and return the rows of the last. The first that fails stops the others."""
        try:
            encoded = [[None if value is None else _encoded(value) for value in row] for _, row in statements]
        except (UnicodeError, TypeError) as error:
            raise psycopg.DataError(f"a value cannot be stored: {type(error).__name__}") from None
        self._libpq.enter_pipeline_mode()
        new_names: dict[str, bytes] = {}
        for (sql, row), values in zip(statements, encoded, strict=True):
            self._send(sql, values, [isinstance(value, _BINARY) for value in row], new_names)
        self._libpq.pipeline_sync()
        results = list(self._results())
        self._libpq.exit_pipeline_mode()
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                raise psycopg.errors.error_from_result(result)
        self._prepared |= new_names
        if not (count := results[-1].ntuples):
            return []
        self._transformer.set_pgresult(results[-1])
        rows: list[Row] = self._transformer.load_rows(0, count, tuple)
        self._transformer.set_pgresult(None)
        return rows

    def notifications(self) -> set[str]:
        """The payloads that have come since the last call. It does not wait."""
        self._libpq.consume_input()
        return {notification.extra.decode() for notification in iter(self._libpq.notifies, None)}

    def _send(self, sql: str, values: list[bytes | None], are_binary: list[bool], new_names: dict[str, bytes]) -> None:
        name = self._prepared.get(sql) or new_names.get(sql)
        if not name and self.prepares and len(self._prepared) < MOST_PREPARED:
            name = new_names[sql] = next(self._names)
            self._libpq.send_prepare(name, sql.encode())
        # Results are binary, as a server may be set to round the floats that it sends as text.
        if name:
            self._libpq.send_query_prepared(name, values, are_binary, Format.BINARY)
        else:
            self._libpq.send_query_params(sql.encode(), values, None, are_binary, Format.BINARY)

    def _results(self) -> Iterator[PGresult]:
        give_up_at = time.monotonic() + self.patience
        if self._libpq.flush():  # the server may answer the first statements before it reads the last
            self._selector.modify(self._socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
            while self._libpq.flush():
                self._read(give_up_at)
            self._selector.modify(self._socket, selectors.EVENT_READ)
        while True:
            while self._libpq.is_busy():
                self._read(give_up_at)
            if result := self._libpq.get_result():
                if result.status == ExecStatus.PIPELINE_SYNC:
                    return
                yield result
            elif self.closed:
                raise psycopg.OperationalError("the connection is lost")

    def _read(self, give_up_at: float) -> None:
        if not self._selector.select(give_up_at - time.monotonic()):
            raise TimeoutError
        self._libpq.consume_input()


def _encoded(value: Any) -> bytes:
    """Anything but bytes is sent as text, and the server infers its type from the statement."""
    if isinstance(value, str):
        # PostgreSQL refuses NUL. What must come back whole is JSON, so this touches only filters and labels.
        return value.replace("\0", "\ufffd").encode()
    if isinstance(value, _NUMBERS):
        return b"%r" % +value  # the sign makes a number of a bool
    if isinstance(value, _BINARY):
        return bytes(value)
    items = [_encoded(item).replace(b"\\", b"\\\\").replace(b'"', b'\\"') for item in value if item is not None]
    return b'{"%b"}' % b'","'.join(items) if items else b"{}"  # a list, for `= ANY($1)`


def for_each(sql: str, rows: Sequence[Row]) -> Iterator[Statement]:
    """The statements that run `sql` for each row. An INSERT takes many rows at once, which is far cheaper."""
    # One statement may not update a row twice. An upsert's first column must be part of its key.
    may_repeat_a_key = "DO UPDATE" in sql and len({row[0] for row in rows}) < len(rows)
    if len(rows) == 1 or may_repeat_a_key or not _ONE_ROW_INSERT.fullmatch(sql):
        yield from ((sql, row) for row in rows)
        return
    start = 0
    while left := len(rows) - start:
        count = 1 << min(left, WIDEST_INSERT).bit_length() - 1  # a power of two, so that few statements are prepared
        yield _widened(sql, len(rows[0]), count), [value for row in rows[start : start + count] for value in row]
        start += count


@lru_cache(maxsize=128)
def _widened(sql: str, width: int, count: int) -> str:
    [(head, row, tail)] = _ONE_ROW_INSERT.findall(sql)

    def shifted(by: int) -> str:
        return re.sub(r"\$(\d+)", lambda place: f"${int(place[1]) + by}", row)

    return f"{head}{', '.join(shifted(width * n) for n in range(count))}{tail}"
