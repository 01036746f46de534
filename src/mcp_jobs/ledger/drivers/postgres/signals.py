"""How processes on one PostgreSQL ledger learn of each other's commits, and of the database's clock.

NOTIFY goes out after the commit, on a connection of its own: inside a transaction it would make all commits take
turns. It only makes things faster. A poll finds whatever it missed, and does all the work where LISTEN cannot.
"""

import logging
import secrets
import selectors
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from mcp_jobs.ledger.drivers.postgres.connection import Connection
from mcp_jobs.ledger.drivers.postgres.faults import FAULTS
from mcp_jobs.ledger.drivers.postgres.link import Connector, Link
from mcp_jobs.ledger.drivers.postgres.names import qualify
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError

logger = logging.getLogger("mcp_jobs")

NET_POLL = 1.0
EAGER_POLL, IDLE_POLL = 0.02, 0.25
NOTIFY_PAUSE = 0.003  # so that a stream of commits is announced in batches

# The snapshot changes with every commit on the server.
POLL = f"SELECT pg_current_snapshot()::text, date_part('epoch', clock_timestamp()), ({schema.READ_NEEDED_FORMAT})"


class _Bell:
    """Wakes a thread that is also waiting for a connection, which a `threading.Event` cannot."""

    def __init__(self) -> None:
        self._heard, self._rung = socket.socketpair()
        self._rung.setblocking(False)

    def ring(self) -> None:
        with suppress(OSError):  # it has been rung many times already, or its thread has ended
            self._rung.send(b"!")

    def wait(self, seconds: float, connection: Connection | None = None) -> None:
        """Return when it rings, when the connection has something to read, or after `seconds`."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._heard, selectors.EVENT_READ)
            if connection:
                selector.register(connection, selectors.EVENT_READ)
            if any(key.fileobj is self._heard for key, _ in selector.select(seconds)):
                self._heard.recv(4096)

    def close(self) -> None:
        self._heard.close()
        self._rung.close()


class Signals:
    """One thread announces, polls and listens. With a `listen` URL, a second one does the listening."""

    def __init__(self, connector: Connector, on_foreign_commit: Callable[[], None], eager: Callable[[], bool]) -> None:
        self.clock_offset = 0.0
        self.format = schema.FORMAT
        self._on_foreign_commit = on_foreign_commit
        self._eager = eager
        self._channel = connector.address.schema
        self._main = connector
        self._direct = Connector(connector.address.listen) if connector.address.listen else None
        self._link = Link(connector)
        self._listening: Connection | None = None
        self._me = secrets.token_hex(8)
        self._snapshot = ""
        self._has_news = self._stopping = False
        self._threads: dict[threading.Thread, _Bell] = {}

    def start(self) -> None:
        self._link.run(self._poll)
        self._bell = self._start_thread(self._announce_and_poll, self._link)
        if self._direct:
            self._start_thread(self._listen_directly, Link(self._direct))

    def announce(self) -> None:
        if not self._has_news:
            self._has_news = True
            self._bell.ring()

    def stop(self) -> list[threading.Thread]:
        """Returns the threads, which end once the last commit is announced: it may have handed jobs back."""
        self._stopping = True
        for bell in self._threads.values():
            bell.ring()
        return list(self._threads)

    def _start_thread(self, serve: Callable[[Link, _Bell], None], link: Link) -> _Bell:
        def run() -> None:
            try:
                serve(link, bell)
            finally:
                link.drop()
                bell.close()

        thread = threading.Thread(target=run, name="mcp-jobs-signals", daemon=True)
        self._threads[thread] = bell = _Bell()
        thread.start()
        return bell

    def _announce_and_poll(self, link: Link, bell: _Bell) -> None:
        polled_at = time.monotonic()
        while not self._stopping:
            listening = self._listening is not None and not self._listening.closed
            poll_at = polled_at + (NET_POLL if listening else EAGER_POLL if self._eager() else IDLE_POLL)
            if self._direct:
                bell.wait(poll_at - time.monotonic())
            else:
                self._hear(bell, poll_at - time.monotonic())
            try:
                if self._has_news:
                    self._notify(link)
                    time.sleep(NOTIFY_PAUSE)
                if time.monotonic() >= poll_at:
                    polled_at = time.monotonic()
                    link.run(self._poll)
            except LedgerError:  # reads and writes report it
                time.sleep(IDLE_POLL)
        if self._has_news:
            with suppress(LedgerError):
                self._notify(link)

    def _notify(self, link: Link) -> None:
        self._has_news = False  # first, so that a commit which comes meanwhile is announced again
        link.run(lambda connection: connection.fetch(f"NOTIFY \"{self._channel}\", '{self._me}'"))

    def _poll(self, connection: Connection) -> None:
        if not self._main.pooled and not self._direct:
            self._listen(connection)
        asked_at = time.time()
        [(snapshot, clock, self.format)] = connection.fetch(qualify(POLL, self._channel))
        # Move no further than this answer proves necessary, so that a slow answer does not jolt the clock.
        self.clock_offset = min(max(self.clock_offset, clock - time.time()), clock - asked_at)
        if snapshot != self._snapshot:
            self._snapshot = snapshot
            self._on_foreign_commit()

    def _listen_directly(self, link: Link, bell: _Bell) -> None:
        def listen(connection: Connection) -> None:
            self._listen(connection)
            connection.fetch("SELECT 1")  # finds a connection that died in silence

        warned = False
        while not self._stopping:
            try:
                link.run(listen)
                warned = False
            except LedgerError as error:
                if not (warned or self._stopping):
                    logger.warning("Polling, as the `listen` URL does not work: %s", error.message)
                warned = True
            check_at = time.monotonic() + NET_POLL
            while not self._stopping and time.monotonic() < check_at:
                self._hear(bell, check_at - time.monotonic())

    def _listen(self, connection: Connection) -> None:
        if connection is not self._listening and not (self._direct and self._direct.pooled):
            connection.fetch(f'LISTEN "{self._channel}"')
            self._listening = connection

    def _hear(self, bell: _Bell, seconds: float) -> None:
        """Pass on the notifications that have come, then wait for another, for the bell, or for `seconds`."""
        connection = self._listening
        if connection is None or connection.closed:
            return bell.wait(seconds)
        try:
            if connection.notifications() - {self._me}:
                self._on_foreign_commit()
            bell.wait(seconds, connection)
        except FAULTS:
            connection.close()  # its link opens another at the next poll
        return None
