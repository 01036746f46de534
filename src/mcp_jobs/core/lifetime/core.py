"""Opens and closes a server's ledger and worker.

    closed -> opening -> open -> closing -> closed

It opens with its first user and closes with its last. A user is a server that serves, or `async with server.jobs`,
which the worker command, Celery and the test harness use too. The rules:

- The app's lifespan lies inside the ledger's life and around the worker's. So a lifespan may submit jobs at its start
  and at its end, and no handler starts outside one.
- The ledger opens when it is first needed, as a lifespan may be what prepares it.
- Whoever enters during a close waits for its end, and opens anew.
- Code that the core itself runs, a lifespan or a handler, may enter, but holds nothing open.
- Everything lives on the opener's event loop. Calls from other loops are carried there.
"""

import asyncio
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from contextvars import Context, ContextVar
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from mcp_jobs.core.detach.outliving import exit_in_time
from mcp_jobs.core.files.service import required
from mcp_jobs.core.lifetime import signals
from mcp_jobs.core.lifetime.cycle import DRAIN_POLL, Cycle, Lifespan, State, run_by, undisturbed
from mcp_jobs.core.lifetime.role import Role, off_stdio, on_stdio
from mcp_jobs.core.lifetime.runtime import Runtime
from mcp_jobs.core.options import Options
from mcp_jobs.handler.definition.spec import Handler
from mcp_jobs.ledger.queue.processes import ProcessKind
from mcp_jobs.worker.settings import WorkerSettings
from mcp_jobs.worker.worker import Worker
from mcp_jobs.worker.writer import AttemptWriter

Model = TypeVar("Model", bound=type[BaseModel])

_EVENT_NAME = re.compile(r"(?!(job|system|resource)\.)[\w-]+(\.[\w-]+)*", re.ASCII)


__all__ = ["Core", "Lifespan", "State"]

T = TypeVar("T")

NOT_OPEN = (
    "The job ledger is not open. Run the server, give a mounting app "
    "`lifespan=lambda _: server.session_manager.run()`, or use `async with server.jobs:`."
)
OTHER_LOOP = "This server's jobs are open on another event loop. Serve it there, or build a server for each loop."
WAIT_IN_LIFESPAN = (
    "No job runs until the lifespan has yielded, so this wait would never end. "
    "Wait in a task of its own, or inside `async with server.jobs:`."
)


_guest: ContextVar[object] = ContextVar("guest", default=None)


class Registry:
    """What an app has declared: its handlers, and its own events."""

    def __init__(self) -> None:
        self.handlers: dict[str, Handler] = {}
        self.events: dict[str, type[BaseModel]] = {}

    def declare_event(self, name: str) -> Callable[[Model], Model]:
        if not isinstance(name, str) or not _EVENT_NAME.fullmatch(name) or len(name) > 128:
            raise ValueError(
                'An event is declared as @server.event("order.paid"): words joined by dots, and not under '
                f"job., system. or resource., which are the library's. Got {name!r}."
            )

        def declare(model: Model) -> Model:
            if not (isinstance(model, type) and issubclass(model, BaseModel)):
                raise TypeError(f"The event {name!r} must be a pydantic model; got {model!r}.")
            if name in self.events or model in self.events.values():
                raise ValueError(f"{name!r} or {model.__name__} is declared already. Each event needs its own of both.")
            self.events[name] = model
            return model

        return declare


class Core:
    """`lifespan` is the app's, for when no server is there to enter it."""

    def __init__(self, options: Options, lifespan: Lifespan) -> None:
        self.registry = Registry()
        self._options = options
        self._writer: Callable[..., AttemptWriter] = AttemptWriter
        self._lifespan = lifespan
        self._cycle: Cycle | None = None
        self._lock = threading.Lock()
        if options.engine:
            options.engine._attach(options.server, self.working)

    @property
    def options(self) -> Options:
        return self._options

    @property
    def state(self) -> State:
        return self._cycle.state if self._cycle else State.CLOSED

    @property
    def is_serving(self) -> bool:
        return bool(self._cycle and self._cycle.servers)

    @property
    def outlives_its_app(self) -> bool:
        """False on stdio, unless another process runs the jobs."""
        return self.runtime.outlives_its_app

    @property
    def runtime(self) -> Runtime:
        if (cycle := self._cycle) is None or (runtime := cycle.runtime) is None:
            raise RuntimeError(NOT_OPEN)
        return runtime

    def register(self, handler: Handler) -> None:
        self.registry.handlers[handler.name] = handler
        if (cycle := self._cycle) and cycle.runtime:
            cycle.runtime.add(handler)

    @contextmanager
    def under(self, options: Options, writer: Callable[..., AttemptWriter] = AttemptWriter) -> Iterator[None]:
        """Open with other options than the server's own, as the worker command and the test harness do."""
        before = self._options, self._writer
        self._options, self._writer = options, writer
        try:
            yield
        finally:
            self._options, self._writer = before

    @asynccontextmanager
    async def serving(self, lifespan: Lifespan, *, stdio: bool = False) -> AsyncIterator[Any]:
        """For a server. Its lifespan runs in its own task, as its framework would have run it."""
        if cycle := self._own_cycle():
            await self._start_early(cycle)
            yield cycle.contexts[0] if cycle.contexts else {}
            return
        user = object()
        cycle = await self._join(user, on_stdio(self._options) if stdio else off_stdio(self._options))
        try:
            if user in cycle.guests:
                raise RuntimeError(OTHER_LOOP)
            async with cycle.living(lifespan) as context, AsyncExitStack() as stack:
                stack.enter_context(cycle.owning_signals())
                stack.push_async_callback(self._leave, cycle, user)
                await self._start(cycle, may_be_probe=cycle.role.kind == "stdio")
                cycle.servers += 1
                try:
                    yield context
                    await self.outlive()
                finally:
                    cycle.servers -= 1
        finally:
            await self._leave(cycle, user)
            await self._settle(cycle)

    @asynccontextmanager
    async def entered(self, kind: ProcessKind = "script") -> AsyncIterator[None]:
        """For `async with server.jobs`. It may be left from another task than the one that entered."""
        if cycle := self._own_cycle():
            await self._start_early(cycle)
            yield
            return
        user = object()
        cycle = await self._join(user, Role(kind, self._options))
        try:
            if user in cycle.users:
                self._ensure_lifespan(cycle)
            await asyncio.wrap_future(cycle.opened)
            yield
        finally:
            await self._leave(cycle, user, waits_for_guests=True)
            await self._settle(cycle)

    @asynccontextmanager
    async def working(self) -> AsyncIterator[Worker]:
        """For an engine's own processes."""
        async with self.entered("worker"):
            yield self.runtime.worker

    @asynccontextmanager
    async def until_signal(self) -> AsyncIterator[asyncio.Event]:
        """For a process that only runs jobs. The event is set by the first signal, and a second ends the process."""
        with signals.noting_signals() as signalled:
            async with self.entered("worker"):
                yield signalled

    def take_signals_again(self) -> None:
        """For a framework that starts uvicorn inside its lifespan: uvicorn has replaced our handlers since."""
        if cycle := self._cycle:
            cycle.take_signals()

    async def outlive(self) -> None:
        """For a server that has served. A background process stays in here, until it has nothing left to do."""
        if (cycle := self._cycle) and (runtime := cycle.runtime) and runtime.outliving:
            await runtime.outliving.until_done(runtime.stopping)
            exit_in_time(runtime.options.grace if runtime.stopping.is_set() else 0)
            runtime.begin_stop()

    async def call(self, operation: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        """Run `operation` on the open ledger, from any loop. A close waits for it, or comes first and refuses it."""
        token = object()
        with self._lock:
            cycle = self._cycle
            if cycle is None or not cycle.takes_calls or cycle.loop.is_closed():
                raise RuntimeError(NOT_OPEN)
            cycle.calls.add(token)
        try:
            if cycle.loop is not asyncio.get_running_loop():
                carried = asyncio.run_coroutine_threadsafe(self._call_here(cycle, operation, arguments), cycle.loop)
                return await asyncio.wrap_future(carried)
            return await self._call_here(cycle, operation, arguments)
        finally:
            cycle.calls.discard(token)

    def call_soon(self, callback: Callable[[Runtime], object]) -> None:
        """Run `callback` on the core's loop, from any thread. Nothing happens while the ledger is not open."""
        if (cycle := self._cycle) and cycle.runtime and not cycle.loop.is_closed():
            cycle.loop.call_soon_threadsafe(callback, cycle.runtime)

    def check_wait_can_end(self) -> None:
        cycle = self._cycle
        if cycle and not cycle.has_context.is_set() and asyncio.current_task() in cycle.lifespans:
            raise RuntimeError(WAIT_IN_LIFESPAN)

    async def _call_here(self, cycle: Cycle, operation: Callable[..., Awaitable[T]], arguments: tuple[Any, ...]) -> T:
        if cycle.runtime is None:
            await self._connect(cycle)
        return await operation(*arguments)

    def _own_cycle(self) -> Cycle | None:
        """The cycle, if the code that asks is a lifespan or a handler of it."""
        cycle = run_by.get()
        return cycle if cycle is self._cycle else None

    async def _join(self, user: object, role: Role) -> Cycle:
        while True:
            with self._lock:
                if self._cycle is None or self._cycle.loop.is_closed():
                    self._cycle = Cycle(role, self._lock)
                cycle = self._cycle
                if cycle.state is not State.CLOSING or (_guest.get() in cycle.guests and cycle.takes_calls):
                    if cycle.loop is asyncio.get_running_loop():
                        cycle.users.add(user)
                    else:
                        cycle.guests.add(user)
                        if _guest.get() not in cycle.guests:
                            _guest.set(user)  # a nested entry that waited for the close would deadlock
                    return cycle
            await asyncio.wrap_future(cycle.closed)

    async def _leave(self, cycle: Cycle, user: object, *, waits_for_guests: bool = False) -> None:
        """The last user to leave begins the close, and returns once the worker has stopped."""
        with self._lock:
            cycle.guests.discard(user)
            if user not in cycle.users:
                return
            cycle.users.remove(user)
            if cycle.users:
                return
            self._begin_closing(cycle, waits_for_guests=waits_for_guests)
        await undisturbed(cycle.worker_stopped)

    async def _settle(self, cycle: Cycle) -> None:
        """After a user and its lifespan have left, wait for the close, or start a lifespan for those who remain."""
        if cycle.loop is not asyncio.get_running_loop():
            return
        if cycle.state is not State.CLOSING:
            self._ensure_lifespan(cycle)
            return
        await undisturbed(cycle.closed)
        if cycle.keeper and cycle.keeper.done() and not cycle.keeper.cancelled():
            cycle.keeper.result()

    def _ensure_lifespan(self, cycle: Cycle) -> None:
        if not cycle.lifespans and cycle.keeper is None:
            cycle.keeper = asyncio.create_task(self._keep(cycle))
            cycle.lifespans.append(cycle.keeper)  # now, or a close could come before its first step

    async def _keep(self, cycle: Cycle) -> None:
        """In a task of its own: a lifespan must end in the task that began it, and users come and go."""
        try:
            async with cycle.living(self._lifespan):
                try:
                    await self._start(cycle)
                    await asyncio.wrap_future(cycle.worker_stopped)
                finally:
                    self._begin_closing(cycle)
                    await undisturbed(cycle.worker_stopped)
        except Exception as error:
            if cycle.opened.done():
                raise
            cycle.opened.set_exception(error)
        finally:
            cycle.lifespans.remove(cycle.keeper)
            self._begin_closing(cycle)

    async def _connect(self, cycle: Cycle) -> Runtime:
        if cycle.connecting is None or (cycle.connecting.done() and cycle.runtime is None):
            cycle.connecting = asyncio.create_task(self._open_ledger(cycle))
        return await asyncio.shield(cycle.connecting)

    async def _open_ledger(self, cycle: Cycle) -> Runtime:
        async def lifespan_context() -> Any:
            await cycle.has_context.wait()
            return cycle.contexts[0] if cycle.contexts else {}  # the oldest is the likeliest to outlast the job

        options, variables = cycle.role.options, Context()
        variables.run(run_by.set, cycle)
        settings = WorkerSettings(
            server=options.server,
            handlers=self.registry.handlers,
            slots=cycle.role.slots,
            lease=options.lease,
            folder=str(Path.cwd()),  # now, as a handler may change it
            limits=options.limits,
            vault=options.vault,
            public_url=options.public_url,
            writer=self._writer,
            lifespan_context=lifespan_context,
            serve_files=lambda *request: required(runtime.files).serve(*request),
            variables=variables,
        )
        runtime: Runtime = Runtime(cycle.role, settings)
        await runtime.open()
        cycle.runtime = runtime
        if cycle.worker_stopped.done():
            await runtime.begin_stop()
        return runtime

    async def _start(self, cycle: Cycle, *, may_be_probe: bool = False) -> None:
        (await self._connect(cycle)).start_work(may_be_probe=may_be_probe)
        with self._lock:
            if cycle.state is State.OPENING:
                cycle.state = State.OPEN
        if not cycle.opened.done():
            cycle.opened.set_result(None)

    async def _start_early(self, cycle: Cycle) -> None:
        """Start the worker for a lifespan that enters `server.jobs` before it yields, and so has no context yet."""
        if cycle.state is State.OPENING and cycle.loop is asyncio.get_running_loop():
            cycle.has_context.set()
            (await self._connect(cycle)).start_work()

    def _begin_closing(self, cycle: Cycle, *, waits_for_guests: bool = False) -> None:
        cycle.state = State.CLOSING
        cycle.closing = cycle.closing or asyncio.create_task(self._close(cycle, waits_for_guests))

    async def _close(self, cycle: Cycle, waits_for_guests: bool) -> None:
        try:
            while waits_for_guests and cycle.guests:
                await asyncio.sleep(DRAIN_POLL)
            if cycle.runtime:
                await cycle.runtime.begin_stop()
            cycle.worker_stopped.set_result(None)
            while cycle.lifespans:
                await asyncio.sleep(DRAIN_POLL)
            await cycle.close_ledger()
        finally:
            with self._lock:
                cycle.takes_calls, cycle.runtime = False, None
                if self._cycle is cycle:
                    self._cycle = None
            if not cycle.opened.done():
                cycle.opened.set_exception(RuntimeError(NOT_OPEN))
            for done in (cycle.worker_stopped, cycle.closed):
                if not done.done():
                    done.set_result(None)
