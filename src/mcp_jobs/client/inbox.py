"""Acting on each event once, although it may be delivered many times."""

import inspect
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from os import PathLike

from mcp_jobs.model.errors import Duration, to_seconds

_BUSY_SECONDS = 30
# More than one, so that pruning outruns recording; few, so that no call pays for a backlog.
_PRUNED_PER_CALL = 100
_PRUNE = "DELETE FROM mcp_jobs_inbox WHERE rowid IN (SELECT rowid FROM mcp_jobs_inbox WHERE handled_at < ? LIMIT ?)"


class Inbox:
    """Lets a receiver of webhooks act on each event once, although it may be delivered many times.

        inbox = Inbox("orders.db")
        inbox.handle(event["eventId"], lambda db: db.execute("UPDATE totals SET paid = paid + 1"))

    It stores the event's id in a SQLite file, in the same transaction as the work that the event caused. So keep your
    own tables in that file. Threads and processes may share it.

    Args:
        path: The file. It is created when first used.
        retention: How long an id is remembered (30 days). An event that comes again later is handled again, so keep
            this above the sender's `retention`.
    """

    def __init__(self, path: str | PathLike[str], *, retention: Duration = timedelta(days=30)) -> None:
        if path in ("", ":memory:"):
            raise ValueError("Inbox needs the path of a file: it must remember across restarts.")
        self._path = path
        self._retention = to_seconds(retention)
        if not self._retention > 0:
            raise ValueError(f"retention must be longer than zero; got {retention!r}.")

    def handle(self, event_id: str, fn: Callable[[sqlite3.Connection], object]) -> bool:
        """Run `fn(connection)` unless `event_id` was handled before, and return whether it ran.

        What `fn` writes through the connection is committed with the id. If it raises, or the process
        dies, neither is kept and the next delivery runs it again. This blocks: in async code, use a thread.
        """
        if not isinstance(event_id, str) or not event_id:
            raise ValueError(f"event_id must be the event's eventId, a string that is not empty; got {event_id!r}.")
        # Closing without a commit rolls back.
        with closing(self._begin()) as connection:
            now = time.time()
            if not connection.execute("INSERT OR IGNORE INTO mcp_jobs_inbox VALUES (?, ?)", (event_id, now)).rowcount:
                return False
            _run_inside_transaction(fn, connection)
            connection.execute(_PRUNE, (now - self._retention, _PRUNED_PER_CALL))
            connection.commit()
            return True

    def _begin(self) -> sqlite3.Connection:
        try:
            connection = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None)
        except sqlite3.OperationalError as error:
            error.add_note(f"Inbox could not open {self._path}. Check that its folder exists and is writable.")
            raise
        try:
            connection.execute("PRAGMA synchronous = EXTRA")  # FULL leaves the journal's removal unsynced
            connection.execute("BEGIN IMMEDIATE")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS mcp_jobs_inbox (event_id TEXT PRIMARY KEY, handled_at REAL NOT NULL)"
            )
            connection.execute("CREATE INDEX IF NOT EXISTS mcp_jobs_inbox_by_age ON mcp_jobs_inbox (handled_at)")
        except BaseException:
            connection.close()
            raise
        return connection


def _run_inside_transaction(fn: Callable[[sqlite3.Connection], object], connection: sqlite3.Connection) -> None:
    """Run `fn`, refusing it a commit of its own: that would record the id with only part of the work."""
    connection.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK
    )
    try:
        outcome = fn(connection)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH:
            raise RuntimeError(
                "Inbox commits for you. Leave out commit(), rollback(), executescript() and `with connection:`."
            ) from error
        raise
    connection.set_authorizer(None)
    if inspect.iscoroutine(outcome):
        outcome.close()
        raise TypeError("Inbox.handle needs a plain function, not `async def`: its work must end before the commit.")
