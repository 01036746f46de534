"""Opens connections to PostgreSQL, and replaces those that fail. Everything here blocks, so it runs on our threads.

Nothing here relies on session state, which a pooler in transaction mode does not keep.
"""

import logging
import time
from collections.abc import Callable
from typing import Any

import psycopg

from mcp_jobs.ledger.database import T
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.ledger.drivers.postgres.connection import Connection
from mcp_jobs.ledger.drivers.postgres.faults import FAULTS, explain, is_outage

logger = logging.getLogger("mcp_jobs")

APPLICATION = "mcp-jobs"
# Seconds for which a caller waits out an outage. The least patient host gives up on a call after 5.
OUTAGE_WAIT = 3.0
RECONNECT_PAUSE = 0.1

# A plan outlives the statistics that it was made from, and a queue goes from empty to huge between two
# ANALYZEs. Every statement of ours has an index, so the planner is left no other choice.
PLANNER = [(f"SET {setting} = off", ()) for setting in ("enable_seqscan", "enable_bitmapscan", "jit")]


class Connector:
    """Opens connections on any thread, and knows for how long the database has been away."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.pooled: bool | None = None
        """Whether a pooler stands in between. The first connection finds out."""
        self._down_since: float | None = None

    def connect(self) -> Connection:
        settings: dict[str, Any] = {"connect_timeout": OUTAGE_WAIT, **self.address.settings}
        settings |= {"application_name": APPLICATION, "client_encoding": "UTF8"}
        try:
            connection = Connection(psycopg.connect(**settings))
        except UnicodeError:
            raise psycopg.OperationalError("invalid host value") from None  # from looking up a name such as a..b
        try:
            if self.pooled is None:  # a pooler makes up the process id that it tells its clients
                self.pooled = connection.fetch("SELECT pg_backend_pid()") != [(connection.backend_pid,)]
            self._apply_server_settings(connection)
            if not self.pooled:
                connection.run(PLANNER)
                connection.prepares = True
        except BaseException:
            connection.close()
            raise
        return connection

    def answered(self) -> None:
        self._down_since = None

    def is_worth_waiting(self) -> bool:
        """Note an outage. Callers sit out a short one, such as a restart, and are refused at once in a long one."""
        self._down_since = since = self._down_since or time.monotonic()
        return time.monotonic() - since < OUTAGE_WAIT

    def _apply_server_settings(self, connection: Connection) -> None:
        """A parameter that neither libpq nor the server knows is some other client's."""
        for name, value in list(self.address.server_settings.items()):
            if self.pooled:
                self._drop_setting(name, "a pooler does not keep it")
                continue
            try:
                connection.fetch("SELECT set_config($1, $2, false)", name, value)
            except (psycopg.errors.UndefinedObject, psycopg.errors.InvalidName):
                self._drop_setting(name, "the server does not take it")

    def _drop_setting(self, name: str, reason: str) -> None:
        if self.address.server_settings.pop(name, None):
            logger.warning("The ledger's `%s` has no effect, as %s.", name, reason)


class Link:
    """One connection, for one user at a time, replaced whenever it fails."""

    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._connection: Connection | None = None

    def run(self, use: Callable[[Connection], T]) -> T:
        """Call `use`, again if the connection is lost under it. A fault that lasts is a `LedgerError`."""
        give_up_at = None
        while True:
            began = time.monotonic()
            if self._connection and self._connection.closed:
                self.drop()
            was_idle = self._connection is not None
            try:
                self._connection = self._connection or self._connector.connect()
                result = use(self._connection)
            except FAULTS as error:
                self.drop()
                if not is_outage(error):
                    raise explain(error) from None
                give_up_at = give_up_at or began + OUTAGE_WAIT
                patient = self._connector.is_worth_waiting() and time.monotonic() < give_up_at
                if not (was_idle or patient):
                    raise explain(error) from None
                time.sleep(0 if was_idle else RECONNECT_PAUSE)
            else:
                self._connector.answered()
                return result

    def drop(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
