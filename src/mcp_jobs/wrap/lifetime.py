"""The life of the process that carries messages: it serves one host after another, while there is one or a job."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from mcp_jobs.wrap.carrier import Carrier, LoadJobs
from mcp_jobs.wrap.host import Host
from mcp_jobs.wrap.messages import Message, read_message
from mcp_jobs.wrap.relay import FAREWELLS
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.streams import ErrorStream, LineReader, Writer, on_loop

if TYPE_CHECKING:
    from mcp_jobs.wrap.takeover import Door, Guest

TIME_TO_ASK = 0.5  # so that a host which is about to ask hears why the server did not start
TIME_FOR_WEBHOOKS = 1.0  # of the last job


class Link(NamedTuple):
    input: int | Callable[[], bytes]
    output: int | Callable[[bytes], None]


class Lifetime:
    """`settings.detach` says whether a relay stands between this process and its host."""

    def __init__(self, settings: Settings, load_jobs: LoadJobs) -> None:
        self._loop = loop = asyncio.get_running_loop()
        self._link = Link(os.dup(0), os.dup(1))
        self._errors = ErrorStream()
        self._carrier = Carrier(settings, self._errors, load_jobs, self._open_door)
        self._signalled: asyncio.Future[None] = loop.create_future()
        self._guest: asyncio.Future[Guest] | None = None  # while a launch may take over
        self._door: Door | None = None
        self._is_ending, self._server_has_stopped = False, asyncio.Event()

    async def run(self, unsent: bytes) -> int:
        """Returns an exit status. `unsent` is what has already been read from the host."""
        self._note_signals()
        carrier, is_first = self._carrier, True
        while True:
            host = carrier.host = Host(Writer(self._link.output), is_first=is_first, wants_wakes=carrier.settings.wake)
            reader = LineReader(self._link.input, partial(carrier.receive, host), unsent if is_first else b"")
            await _first_of(reader.ended, *self._ends)
            if carrier.upstream.failed.done():
                print(f"mcp-jobs wrap: {carrier.upstream.failed.result()}", file=sys.stderr)
                await asyncio.sleep(TIME_TO_ASK)
            host.leave()
            if not carrier.settings.detach or self._signalled.done() or not carrier.calls.unfinished:
                return await self._end(host)
            carrier.part_from(host)
            self._dismiss(host, 0)
            if not await self._next_host():
                return await self._end(None)
            is_first = False

    @property
    def _ends(self) -> list[asyncio.Future[Any]]:
        return [self._signalled, self._carrier.upstream.failed]

    async def _next_host(self) -> bool:
        from mcp_jobs.wrap.takeover import ERRORS, OUTPUT

        self._guest = arriving = self._loop.create_future()
        finishing = asyncio.create_task(self._carrier.calls.finished())
        await _first_of(arriving, finishing, *self._ends)
        finishing.cancel()
        self._guest = None
        if arriving.done():
            guest = arriving.result()
            self._link = Link(guest.receive, partial(guest.send, OUTPUT))
            self._errors.to_host = partial(guest.send, ERRORS)
            self._carrier.settings = guest.settings
        return arriving.done()

    async def _end(self, host: Host | None) -> int:
        """The server stops before the host is let go, as the next launch's server may need what this one holds."""
        carrier, self._is_ending = self._carrier, True
        if carrier.calls.unfinished:
            await carrier.close_jobs()
        await carrier.upstream.stop()
        self._server_has_stopped.set()
        if self._door:
            self._door.close()
        status = int(carrier.upstream.failed.done())
        self._errors.close()
        if host:
            self._dismiss(host, status)
            await host.output.flushed()
        await carrier.close_jobs(after=TIME_FOR_WEBHOOKS if host is None and not self._signalled.done() else 0)
        return status

    def _dismiss(self, host: Host, status: int) -> None:
        if self._carrier.settings.detach:
            host.output.write(FAREWELLS[status])
        host.output.close()

    def _note_signals(self) -> None:
        def note() -> None:
            if not self._signalled.done():
                self._signalled.set_result(None)

        for number in (signal.SIGINT, signal.SIGTERM):
            if sys.platform == "win32":
                signal.signal(number, lambda *_: on_loop(self._loop, note))
            else:
                self._loop.add_signal_handler(number, note)

    def _open_door(self) -> None:
        if self._door or not self._carrier.settings.detach:
            return
        from mcp_jobs.wrap.takeover import Door

        def decide(guest: "Guest", line: bytes) -> bytes:
            return asyncio.run_coroutine_threadsafe(self._decide(guest, line), self._loop).result()

        try:
            self._door = Door(self._carrier.settings, decide)
        except OSError as error:
            print(
                f"mcp-jobs wrap: A later launch will not be able to take over this server ({error}).", file=sys.stderr
            )

    async def _decide(self, guest: "Guest", line: bytes) -> bytes:
        from mcp_jobs.wrap.takeover import NO, YES

        if self._is_ending:
            await self._server_has_stopped.wait()
        if self._guest is None or self._guest.done() or (request := read_message(line)) is None:
            return NO
        match self._carrier.admits(request):
            case Message() as refusal:
                return refusal.line
            case True:
                guest.welcome()
                self._guest.set_result(guest)
                return YES
        return NO


async def _first_of(*futures: asyncio.Future[Any]) -> None:
    await asyncio.wait(futures, return_when=asyncio.FIRST_COMPLETED)
