"""Names the handler that blocks this process, once for each tool. Nothing can interrupt it, but its author can."""

import asyncio
import logging
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from contextvars import Context, ContextVar
from types import FrameType

logger = logging.getLogger("mcp_jobs")

TICK = 0.25
LONGEST_BLOCK = 1.0

BLOCKS_THE_LOOP = (
    "The job %s has blocked the event loop for over a second, at %s:%d, and no request is answered meanwhile. "
    "Make its handler a plain `def`, or move the blocking call into `asyncio.to_thread`."
)
STOOD_STILL = (
    "This process stood still for %.0f s, longer than its lease, so other workers may have taken its jobs. "
    "If %s calls C code that keeps the GIL, give it `isolated=True`."
)

running_tool: ContextVar[str | None] = ContextVar("running_tool", default=None)


class Watchdog:
    """`tools` gives those whose handlers run in this process. While there are none, its thread ends."""

    def __init__(self, lease: float, tools: Callable[[], Collection[str]]) -> None:
        self._lease, self._tools = lease, tools
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.get_ident()
        self._turned_at = 0.0
        self._thread: threading.Thread | None = None
        self._blocked_the_loop: set[str] = set()
        self._stood_still: set[str] = set()

    def watch(self) -> None:
        """Call it on the loop as a handler begins."""
        if self._thread is None:
            self._turned_at = time.monotonic()
            self._thread = threading.Thread(target=self._watch, name="mcp-jobs-watchdog", daemon=True)
            try:
                self._thread.start()
            except RuntimeError:  # threads are short, and jobs need them more
                self._thread = None

    def _turn(self) -> None:
        self._turned_at = time.monotonic()
        if not self._tools():
            self._thread = None

    def _watch(self) -> None:
        task, now, cpu = None, self._turned_at, time.process_time()
        while self._thread is threading.current_thread() and not self._loop.is_closed():
            last_task, before, last_cpu, running = task, now, cpu, self._tools()
            time.sleep(TICK)
            task, now, cpu = asyncio.current_task(self._loop), time.monotonic(), time.process_time()
            # A task that holds the GIL is seen only once. A process that was merely frozen has used no CPU.
            if task and now - self._turned_at > LONGEST_BLOCK and (task is last_task or cpu - last_cpu > LONGEST_BLOCK):
                self._blame(task)
            if now - before > self._lease + TICK and (suspects := {*running, *self._tools()} - self._stood_still):
                self._stood_still |= suspects
                logger.warning(STOOD_STILL, now - before, " or ".join(sorted(suspects)))
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._turn)

    def _blame(self, task: asyncio.Task[object]) -> None:
        frame = sys._current_frames()[self._loop_thread]
        tool = _variables_of(task, frame).get(running_tool)
        if tool and tool not in self._blocked_the_loop:
            self._blocked_the_loop.add(tool)
            logger.warning(BLOCKS_THE_LOOP, tool, frame.f_code.co_filename, frame.f_lineno)


def _variables_of(task: asyncio.Task[object], innermost: FrameType) -> Context:
    if sys.version_info >= (3, 12):
        return task.get_context()
    # Before that, only the callback that is running the task has them.
    frames = (frame for frame, _ in traceback.walk_stack(innermost) if frame.f_code is asyncio.Handle._run.__code__)
    return next((frame.f_locals["self"]._context for frame in frames), Context())
