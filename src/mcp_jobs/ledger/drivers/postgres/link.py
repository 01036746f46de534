"""Connections to PostgreSQL: the session, and what a fault means.

Nothing here relies on session state, which a pooler in transaction mode does not keep.
"""

import asyncio
import os
import ssl
import time
from collections.abc import Awaitable, Callable
from typing import Any

import asyncpg

from mcp_jobs.ledger.database import NoRoom, Refused, T
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.ledger.drivers.postgres.login import Connection, log_in
from mcp_jobs.model.errors import LedgerError

OUTAGE_WAIT = 3.0  # with an outage; below the 5 s after which the least patient host gives up on a call
RECONNECT_PAUSE = 0.1
STATEMENT_WAIT = 30.0  # after which the network is taken to have swallowed the connection

FAULTS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)

# A plan outlives the statistics that it was made from, and a queue goes from empty to huge between two
# ANALYZEs. Every statement of ours has an index, so the planner is left no other choice.
PLANNER = "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off"

_DOWN = ("cannot be reached", "Try again. If it lasts, check that the database is up.")
_LOCKED = ("is locked by another transaction", "Try again. If it lasts, look for the blocker in pg_stat_activity.")
_FULL = ("is on a full disk", "Free some space, then try again.")
_REFUSED = ("refused a statement", "Check the URL, and that the ledger's schema holds only a ledger.")
_KINDS = {_FULL: NoRoom, _REFUSED: Refused}
_FAULTS = {  # by SQLSTATE, or by its class
    "08": _DOWN,
    "57": _DOWN,
    "40": _LOCKED,
    "55P03": _LOCKED,
    "28": ("refused the login", "Check the user and the password in the URL."),
    "3D000": ("has no such database", "Create the database, or correct the URL."),
    "42501": ("denied a permission", "Let this user create the ledger's schema, or make it that schema's owner."),
    "42P07": ("shares its schema with other tables", "Give it a `schema` of its own, or leave that parameter out."),
    "42P01": ("has lost its tables", "Restore them from a backup, or restart the server to start afresh."),
    "25006": ("is read-only", "Point the URL at the primary."),
    "53100": _FULL,
    "53300": ("has no connection to spare", "Raise max_connections, or put PgBouncer in front."),
}


def storable(parameters: tuple[Any, ...]) -> list[Any]:
    """PostgreSQL refuses NUL. What must come back whole is JSON, so this touches only filters and labels."""
    return [value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in parameters]


def is_outage(error: BaseException) -> bool:
    """Whether a new connection may succeed where this one failed. A read-only one may be to a demoted primary."""
    state = getattr(error, "sqlstate", None)
    return state.startswith(("08", "57", "25P03", "25006", "53300")) if state else not isinstance(error, ValueError)


def explain(error: BaseException) -> LedgerError:
    """Callers may read this, so it names no host."""
    if state := getattr(error, "sqlstate", None):
        cause, hint = _FAULTS.get(state) or _FAULTS.get(state[:2], _REFUSED)
    elif isinstance(error, ssl.SSLCertVerificationError):
        reason = error.verify_message.partition(",")[0]  # the rest names the host
        hint = "Check the host's name, and set `sslrootcert` to the certificate of the authority that signed it."
        return LedgerError(f"The PostgreSQL ledger has a certificate that is not trusted ({reason}).", hint)
    elif "rejected SSL upgrade" in str(error):
        return LedgerError("The PostgreSQL ledger offers no TLS.", "Turn it on in the server, or relax `sslmode`.")
    elif isinstance(error, ValueError):
        cause, hint = "has a URL that cannot be used", "Correct the URL."
    else:
        cause, hint = _DOWN
    detail = str(error).partition("\n")[0] or "timed out"
    if isinstance(error, OSError) and "Connect call failed" in detail:
        detail = os.strerror(error.errno) if error.errno else "no address answered"
    return _KINDS.get((cause, hint), LedgerError)(f"The PostgreSQL ledger {cause} ({detail}).", hint)


class Connector:
    """Opens connections on any event loop, and knows for how long the database has been away."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.pooled: bool | None = None
        """Whether a pooler stands in between. The first connection finds out."""
        self._down_since: float | None = None

    async def connect(self) -> Connection:
        try:
            connection = await log_in(
                self.address,
                OUTAGE_WAIT,
                command_timeout=STATEMENT_WAIT,
                statement_cache_size=200 if self.pooled is False else 0,
                max_cached_statement_lifetime=0,
            )
        except ValueError as error:
            raise explain(error) from None
        try:
            if self.pooled is None:  # a pooler makes up the process id that it tells its clients
                self.pooled = await connection.fetchval("SELECT pg_backend_pid()") != connection.get_server_pid()
                if not self.pooled:
                    await connection.close()
                    return await self.connect()
            if not self.pooled:
                await connection.execute(PLANNER)
        except BaseException:
            connection.terminate()
            raise
        return connection

    def answered(self) -> None:
        self._down_since = None

    def is_worth_waiting(self) -> bool:
        """Note an outage. Callers sit out a short one, such as a restart, and are refused at once in a long one."""
        self._down_since = since = self._down_since or time.monotonic()
        return time.monotonic() - since < OUTAGE_WAIT


class Link:
    """One connection, for one user at a time, replaced whenever it fails."""

    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._connection: Connection = None

    async def run(self, use: Callable[[Connection], Awaitable[T]]) -> T:
        """Call `use`, again if the connection is lost under it. A fault that lasts is a `LedgerError`."""
        give_up_at = None
        while True:
            began = time.monotonic()
            if self._connection is not None and self._connection.is_closed():
                self.drop()
            was_idle = self._connection is not None
            try:
                self._connection = self._connection or await self._connector.connect()
                result = await use(self._connection)
            except FAULTS as error:
                self.drop()
                if not is_outage(error):
                    raise explain(error) from None
                give_up_at = give_up_at or began + OUTAGE_WAIT
                patient = self._connector.is_worth_waiting() and time.monotonic() < give_up_at
                if not (was_idle or patient):
                    raise explain(error) from None
                await asyncio.sleep(0 if was_idle else RECONNECT_PAUSE)
            else:
                self._connector.answered()
                return result

    def drop(self) -> None:
        if self._connection is not None:
            self._connection.terminate()
            self._connection = None
