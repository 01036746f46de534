"""Blocking pipes, served on the event loop. They may break at any time, and nothing here polls.

On POSIX the loop itself reads and writes what cannot block, as each change of thread adds to the time of a quick call.
"""

import asyncio
import os
import queue
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from mcp_jobs.core.detach.spawning import open_log
from mcp_jobs.wrap.relay import CHUNK, write_all

TAIL = 600  # bytes
FLUSH_WAIT = 1.0


def on_loop(loop: asyncio.AbstractEventLoop, callback: Callable[..., object], *arguments: object) -> None:
    """From any thread, also after the loop has closed."""
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(callback, *arguments)


class LineReader:
    """`source` is a descriptor, or a function that blocks for the next bytes. `ended` is done at the input's end."""

    def __init__(self, source: int | Callable[[], bytes], take: Callable[[bytes], None], first: bytes = b"") -> None:
        self._loop, self._source, self._take = asyncio.get_running_loop(), source, take
        self.ended: asyncio.Future[None] = self._loop.create_future()
        self.bytes_read = 0
        self._begun: list[bytes] = []
        self._read = partial(os.read, source, CHUNK) if isinstance(source, int) else source
        if first:
            self._feed(first)
        if isinstance(source, int) and sys.platform != "win32":
            with suppress(OSError):  # a plain file cannot be watched
                self._loop.add_reader(source, lambda: self._feed(self._next()))
                return
        threading.Thread(target=self._read_in_thread, daemon=True).start()

    def end_line(self) -> None:
        """Take what has come since the last newline as a line."""
        line, self._begun = b"".join(self._begun), []
        if line:
            self._take(line)

    def _next(self) -> bytes:
        try:
            return self._read()
        except (OSError, EOFError):
            return b""

    def _read_in_thread(self) -> None:
        while data := self._next():
            on_loop(self._loop, self._feed, data)
        on_loop(self._loop, self._feed, b"")

    def _feed(self, data: bytes) -> None:
        if not data:
            if isinstance(self._source, int) and sys.platform != "win32":
                self._loop.remove_reader(self._source)
            self.ended.set_result(None)
            self.end_line()
            return
        self.bytes_read += len(data)
        *whole, rest = data.split(b"\n")
        for piece in whole:
            self._begun.append(piece + b"\n")
            try:
                self.end_line()
            except Exception as error:  # the lines behind it must still be carried
                self._loop.call_exception_handler({"message": "A message could not be carried.", "exception": error})
        self._begun += [rest] if rest else []


class Writer:
    """`target` is a descriptor, or a function that blocks until it has written. `write` never blocks."""

    def __init__(self, target: int | Callable[[bytes], None], close: Callable[[], None] = lambda: None) -> None:
        self._target, self._close = target, close
        self._write = partial(write_all, target) if isinstance(target, int) else target
        self._queue: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._queued = self._written = 0  # bytes; each is counted by one thread only
        self._is_closed = False
        self._thread = threading.Thread(target=self._write_in_thread, daemon=True)
        self._thread.start()

    @property
    def unread(self) -> int:
        return self._queued - self._written

    def write(self, data: bytes) -> None:
        if self._is_closed:
            return
        if self._has_room_for(data):
            with suppress(OSError):
                self._write(data)
        else:
            self._queued += len(data)
            self._queue.put(data)

    def close(self) -> None:
        """What was given before is still written."""
        self._is_closed = True
        self._queue.put(b"")

    async def flushed(self) -> None:
        """After `close`. It gives up on a reader that takes nothing more."""
        written = -1
        while self._thread.is_alive() and written != self._written:
            written = self._written
            await asyncio.to_thread(self._thread.join, FLUSH_WAIT)

    def _has_room_for(self, data: bytes) -> bool:
        if sys.platform == "win32":
            return False
        is_small = not self.unread and len(data) <= select.PIPE_BUF
        return is_small and isinstance(self._target, int) and bool(select.select([], [self._target], [], 0)[1])

    def _write_in_thread(self) -> None:
        while data := self._queue.get():
            for start in range(0, len(data), CHUNK):
                piece = data[start : start + CHUNK]
                with suppress(OSError):
                    self._write(piece)
                self._written += len(piece)
        with suppress(OSError):
            self._close()


class ErrorStream:
    """Takes over standard error, which the wrapped server inherits. While there is no host, it goes to `log`."""

    def __init__(self) -> None:
        self.log = os.devnull
        self._own = os.dup(2)
        self.to_host: Callable[[bytes], None] = partial(write_all, self._own)
        self._tail = b""
        self._source, sink = os.pipe()
        os.dup2(sink, 2)
        os.dup2(sink, 1)
        os.close(sink)
        self._pump = threading.Thread(target=self._pass_on, daemon=True)
        self._pump.start()

    def take_tail(self) -> str:
        """The end of what was written since the last call."""
        tail, self._tail = self._tail, b""
        return tail.decode(errors="replace").strip()

    def close(self) -> None:
        for descriptor in (1, 2):
            os.dup2(self._own, descriptor)
        self._pump.join(FLUSH_WAIT / 4)  # a program that the server has left behind may hold the pipe open

    def _pass_on(self) -> None:
        while data := os.read(self._source, CHUNK):
            self._tail = (self._tail + data)[-TAIL:]
            try:
                self.to_host(data)
            except OSError:
                with suppress(OSError), open_log(self.log) as log:
                    log.write(data)
