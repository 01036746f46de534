"""How processes on one PostgreSQL ledger learn of each other's commits, and of the database's clock.

NOTIFY goes out after the commit, on a connection of its own: inside a transaction it would make all commits take
turns. It only makes things faster. A poll finds whatever it missed, and does all the work where LISTEN cannot.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from mcp_jobs.ledger.drivers.postgres.link import Connector, Link
from mcp_jobs.ledger.drivers.postgres.login import Connection
from mcp_jobs.ledger.drivers.postgres.names import qualify
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError

logger = logging.getLogger("mcp_jobs")

NET_POLL = 1.0
EAGER_POLL, IDLE_POLL = 0.02, 0.25
NOTIFY_PAUSE = 0.003  # so that a stream of commits is announced in batches

# The snapshot changes with every commit on the server.
POLL = f"SELECT pg_current_snapshot()::text, date_part('epoch', clock_timestamp()), ({schema.READ_NEEDED_FORMAT})"


class Signals:
    """Lives on the writing thread's event loop."""

    def __init__(self, connector: Connector, on_foreign_commit: Callable[[], None], eager: Callable[[], bool]) -> None:
        self.clock_offset = 0.0
        self.format = schema.FORMAT
        self._on_foreign_commit = on_foreign_commit
        self._eager = eager
        self._channel = connector.address.schema
        self._main = connector
        self._direct = Connector(connector.address.listen) if connector.address.listen else None
        self._link = Link(connector)
        self._direct_link = Link(self._direct) if self._direct else None
        self._listening: Connection = None
        self._me = secrets.token_hex(8)
        self._snapshot = ""
        self._unannounced = 0
        self._wake = asyncio.Event()

    async def start(self) -> None:
        await self._link.run(self._poll)
        self._tasks = [asyncio.create_task(self._announce_and_poll())]
        if self._direct_link:
            self._tasks.append(asyncio.create_task(self._listen_directly(self._direct_link)))

    def announce(self) -> None:
        self._unannounced += 1
        self._wake.set()

    async def close(self) -> None:
        with suppress(TimeoutError):  # the last commit may have handed jobs back
            async with asyncio.timeout(0.2):
                while self._unannounced:
                    await asyncio.sleep(NOTIFY_PAUSE)
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        for link in filter(None, (self._link, self._direct_link)):
            link.drop()

    async def _announce_and_poll(self) -> None:
        polled_at = time.monotonic()
        while True:
            listening = self._listening is not None and not self._listening.is_closed()
            poll_at = polled_at + (NET_POLL if listening else EAGER_POLL if self._eager() else IDLE_POLL)
            alarm = asyncio.get_running_loop().call_later(poll_at - time.monotonic(), self._wake.set)
            await self._wake.wait()
            alarm.cancel()
            self._wake.clear()
            try:
                if self._unannounced:
                    await self._link.run(self._notify)
                    await asyncio.sleep(NOTIFY_PAUSE)
                if time.monotonic() >= poll_at:
                    polled_at = time.monotonic()
                    await self._link.run(self._poll)
            except LedgerError:  # reads and writes report it
                await asyncio.sleep(IDLE_POLL)

    async def _notify(self, connection: Connection) -> None:
        commits = self._unannounced
        await connection.execute(f"NOTIFY \"{self._channel}\", '{self._me}'")
        self._unannounced -= commits

    async def _poll(self, connection: Connection) -> None:
        if not self._main.pooled and not self._direct:
            await self._listen(connection)
        asked_at = time.time()
        snapshot, clock, self.format = await connection.fetchrow(qualify(POLL, self._channel))
        # Move no further than this answer proves necessary, so that a slow answer does not jolt the clock.
        self.clock_offset = min(max(self.clock_offset, clock - time.time()), clock - asked_at)
        if snapshot != self._snapshot:
            self._snapshot = snapshot
            self._on_foreign_commit()

    async def _listen_directly(self, link: Link) -> None:
        async def listen(connection: Connection) -> None:
            await self._listen(connection)
            await connection.execute("SELECT 1")  # finds a connection that died in silence

        warned = False
        while True:
            try:
                await link.run(listen)
                warned = False
            except LedgerError as error:
                if not warned:
                    logger.warning("Polling, as the `listen` URL does not work: %s", error.message)
                warned = True
            await asyncio.sleep(NET_POLL)

    async def _listen(self, connection: Connection) -> None:
        if connection is not self._listening and not (self._direct and self._direct.pooled):
            await connection.add_listener(self._channel, self._notified)
            self._listening = connection

    def _notified(self, connection: Connection, pid: int, channel: str, sender: str) -> None:
        if sender != self._me:
            self._on_foreign_commit()
