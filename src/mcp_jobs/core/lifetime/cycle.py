"""The state of a `Core` from one opening to its close: its users, lifespans, runtime and signal handlers."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import Any

import anyio

from mcp_jobs.core.lifetime.role import Role
from mcp_jobs.core.lifetime.runtime import Runtime
from mcp_jobs.core.lifetime.signals import stopping_on_signals
from mcp_jobs.handler.attempt import uncancellable_future

Lifespan = Callable[[], AbstractAsyncContextManager[Any]]

DRAIN_POLL = 0.002


class State(Enum):
    CLOSED = "closed"
    OPENING = "opening"
    OPEN = "open"
    CLOSING = "closing"


class Cycle:
    def __init__(self, role: Role, lock: threading.Lock) -> None:
        self.role = role
        self._lock = lock
        self.loop = asyncio.get_running_loop()
        self.state = State.OPENING
        self.users: set[object] = set()
        self.guests: set[object] = set()  # users on other event loops, which cannot keep this loop running
        self.calls: set[object] = set()
        self.takes_calls = True
        self.servers = 0
        self.signals: ExitStack | None = None
        self.lifespans: list[asyncio.Task[Any] | None] = []  # the tasks that are inside the app's lifespan
        self.contexts: list[Any] = []  # what those yielded, oldest first
        self.has_context = asyncio.Event()
        self.keeper: asyncio.Task[None] | None = None  # runs the lifespan when no server is there to run it
        self.connecting: asyncio.Task[Runtime] | None = None
        self.runtime: Runtime | None = None
        self.closing: asyncio.Task[None] | None = None
        self.opened: Future[None] = uncancellable_future()
        self.worker_stopped: Future[None] = uncancellable_future()
        self.closed: Future[None] = uncancellable_future()

    @asynccontextmanager
    async def living(self, lifespan: Lifespan) -> AsyncIterator[Any]:
        task = asyncio.current_task()
        self.lifespans.append(task)
        try:
            async with _marked(self, lifespan()) as context:
                self.contexts.append(context)
                self.has_context.set()
                try:
                    yield context
                finally:
                    del self.contexts[[known is context for known in self.contexts].index(True)]
                    if not self.contexts and self.state is not State.CLOSING:
                        self.has_context.clear()
        finally:
            self.lifespans.remove(task)

    async def close_ledger(self) -> None:
        with self._lock:
            self.takes_calls = False
        while self.calls or (self.connecting and not self.connecting.done()):
            await asyncio.sleep(DRAIN_POLL)
        if self.runtime:
            await self.runtime.close()

    @contextmanager
    def owning_signals(self) -> Iterator[None]:
        if self.signals:
            yield
            return
        try:
            with ExitStack() as self.signals:
                self.take_signals()
                yield
        finally:
            self.signals = None

    def take_signals(self) -> None:
        if self.signals:
            self.signals.enter_context(stopping_on_signals(self._stop_on_signal))

    async def _stop_on_signal(self, then_dies: bool) -> None:
        if not self.runtime:
            return
        was_stopping = self.runtime.stopping.is_set()
        stopped = self.runtime.begin_stop()
        if was_stopping and self.role.kind == "stdio":  # a host kills within half a second of its second signal
            self.runtime.worker.hurry()
        if then_dies:
            self.state = State.CLOSING
            await stopped
            await self.close_ledger()


run_by: ContextVar[Cycle | None] = ContextVar("run_by", default=None)


@asynccontextmanager
async def _marked(cycle: Cycle, lifespan: AbstractAsyncContextManager[Any]) -> AsyncIterator[Any]:
    """Run `lifespan` so that `run_by` marks its code and its tasks, and not the code of the block that it surrounds."""
    before = run_by.get()
    run_by.set(cycle)
    try:
        async with lifespan as context:
            run_by.set(before)
            try:
                yield context
            finally:
                run_by.set(cycle)
    finally:
        run_by.set(before)


async def undisturbed(future: Future[None]) -> None:
    with anyio.CancelScope(shield=True):
        await asyncio.wrap_future(future)
