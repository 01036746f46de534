"""The state of one attempt, in the process where its handler or cleanup runs: its steps, tasks and threads."""

import asyncio
import concurrent.futures
import contextvars
import inspect
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cached_property
from typing import Any, Protocol, TypeVar

import anyio.to_thread

from mcp_jobs.handler.definition.spec import is_async
from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.output.reporter import Reporter
from mcp_jobs.handler.output.texts import Texts
from mcp_jobs.handler.recorders import Recorders
from mcp_jobs.handler.replay.journal import Journal
from mcp_jobs.handler.replay.order import Caller
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.handler.steering import Steering
from mcp_jobs.handler.steps import StepCall, Steps
from mcp_jobs.handler.waits.coordinator import Waits
from mcp_jobs.handler.waits.waiting import Waiting, calling_thread
from mcp_jobs.model.errors import JobCanceled
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.wire import Json

LONGEST_NAME = 100
UNOBSERVED = nullcontext()
WAITS_ON_LOOP = "A BlockingJob cannot wait inside an `async def`. Make that function a plain `def`."

T = TypeVar("T")


class StepObserver(Protocol):
    """Lets the worker see each step begin and end, for its traces."""

    def step(self, key: str) -> AbstractContextManager[None]: ...


step_observer: ContextVar[StepObserver | None] = ContextVar("step_observer", default=None)
running_attempt: ContextVar["AttemptState | None"] = ContextVar("running_attempt", default=None)
"""In a handler or a cleanup, and in the tasks and threads that have its context. An agent finds its job by it."""


class Sink(Protocol):
    """Where an attempt's records go, in order. Each method returns at once, on any thread."""

    def record(self, event_type: str, fields: Json) -> None: ...

    def store(self, change: JournalChange) -> Future[None]: ...

    def request(self, request: object) -> Future[Any]:
        """Ask the worker for something. Request and answer are plain data, as they may cross to another process."""


def uncancellable_future() -> Future[Any]:
    """A future whose waiter may give up without spoiling it for whoever sets it."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


class AttemptState:
    def __init__(self, given: AttemptInput, sink: Sink, lifespan_context: Any = None) -> None:
        self.input = given
        self.lifespan_context = lifespan_context
        self.redactor = Redactor()
        self.request = sink.request
        self.stopping = False
        self.uses_anyio_threads = False
        """For a `def` with a `Context`, which calls that through `anyio.from_thread`, as in a plain tool."""
        self.saw_stop = False
        """Whether the handler has read that it should stop. What it then returns is not its whole result."""
        self.loop = asyncio.get_running_loop()
        self._loop_thread = threading.get_ident()
        self._cancellable: set[asyncio.Task[Any] | Future[Any]] = set()
        self._threads: set[Future[Any]] = set()
        self._stepping: set[asyncio.Task[Any]] = set()
        self._pid = os.getpid()
        self._over = False
        self._sink = sink
        self._waiting: Waiting | None = None
        self._main_task: asyncio.Task[Any] | None = None
        self.interrupted = False
        self.agent_runs: Any = None
        """Belongs to `agents.py`."""
        self._caller: Caller | None = None
        self._recorders: Recorders | None = None
        self._making_recorders = threading.Lock()
        self._has_ended = False
        # The attempt's end must account for what earlier attempts left, even if the handler records nothing.
        if given.journal or given.texts:
            self._make_recorders()

    @property
    def reporter(self) -> Reporter:
        return (self._recorders or self._make_recorders()).reporter

    @property
    def texts(self) -> Texts:
        return (self._recorders or self._make_recorders()).texts

    @property
    def journal(self) -> Journal:
        return (self._recorders or self._make_recorders()).journal

    @property
    def steps(self) -> Steps:
        return (self._recorders or self._make_recorders()).steps

    def _make_recorders(self) -> Recorders:
        """Make the recorders at their first use, on any thread.

        A plain tool never needs them, and making them would be a third of what its job costs the event loop.
        """
        with self._making_recorders:
            if self._recorders is None:
                made = Recorders(self.input, self._sink.record, self._sink.store, self.redactor, self.loop)
                made.journal.order.main, self._recorders = self._caller, made
                if self._has_ended:
                    made.close()
                elif self.stopping:
                    made.journal.close()
            return self._recorders

    @cached_property
    def steering(self) -> Steering:
        return Steering(self.input, self.steps, self.request)

    @property
    def waiting(self) -> Waiting:
        """Made at the first wait, on the event loop, so that a job without one pays nothing."""
        if self._waiting is None:
            flush = self._make_recorders().flush
            waits = Waits(self.steps, self._sink.request, self._interrupt, flush, is_isolated=self.input.is_isolated)
            self._waiting = Waiting(self.input, self.steps, self.reporter, waits)
        return self._waiting

    @property
    def waits(self) -> Waits | None:
        return self._waiting.waits if self._waiting else None

    def working(self) -> AbstractContextManager[None]:
        """Around a request that a suspension must not cut short. A thread's own loop must not touch the waits."""
        return self.waiting.waits.working() if threading.get_ident() == self._loop_thread else nullcontext()

    async def between_outcomes(self) -> None:
        """Await this after work that has no entry in the journal, so that it ends between two outcomes, not in one."""
        if threading.get_ident() == self._loop_thread:
            await self.journal.order.pause.until_over()

    def wind_up(self, *, completed: bool, at_rest: bool) -> None:
        """The function has returned. Stop the steps that it abandoned, which would run beside the next attempt."""
        self._has_ended = True
        if recorders := self._recorders:
            if completed:
                recorders.journal.note_unreached()
            recorders.journal.close()
        if self._waiting:
            self._waiting.waits.close()
        for task in self._stepping:
            if not task.cancelling():
                task.cancel()
        if recorders:
            recorders.close(completed=completed, at_rest=at_rest)
        if self._threads or self._cancellable:
            self.stop()
        self._over = not self._threads

    @property
    def has_threads(self) -> bool:
        return bool(self._threads)

    async def threads_ended(self) -> None:
        """Wait for the threads of abandoned steps, which nothing can kill."""
        if threads := self._threads.copy():
            await asyncio.gather(*map(asyncio.wrap_future, threads), return_exceptions=True)
        self._over = True

    def stop(self) -> None:
        """Cancel what is async, once, so that its `finally` blocks can await. A thread stops at its next checkpoint."""
        if not self.stopping:
            self.stopping = True
            if self._recorders:
                self._recorders.journal.close()
            for running in self._cancellable.copy():
                running.cancel()

    def abandon(self) -> None:
        """The outcome is being recorded without waiting for the handler."""
        self._has_ended = True
        if self._recorders:
            self._recorders.close()

    def checkpoint(self) -> None:
        if self.stopping and not self._over and threading.get_ident() != self._loop_thread:
            raise JobCanceled

    def check_not_forked(self) -> None:
        """A fork has none of the threads that write to the ledger, so it would wait for them for ever."""
        if os.getpid() != self._pid:
            raise RuntimeError(
                "A forked process cannot run a step or wait. Put the step around the call of the pool instead."
            )

    def tracing(self, key: str) -> AbstractContextManager[None]:
        """A step's span."""
        observer = step_observer.get()
        return observer.step(self.redactor.text(key)[:LONGEST_NAME]) if observer else UNOBSERVED

    async def in_task(self, fn: Callable[..., Awaitable[T]], *args: Any) -> T:
        """Await a step, which is cancelled if the handler ends first."""
        task = asyncio.current_task()
        assert task
        if task in self._stepping:  # a step within a step
            return await fn(*args)
        self._stepping.add(task)
        try:
            return await fn(*args)
        finally:
            self._stepping.discard(task)

    def in_thread(self, fn: Callable[..., T], *args: Any) -> Awaitable[T]:
        """A daemon thread each: a shared pool would let long jobs starve plain tools, and hold up the exit."""
        future = uncancellable_future()
        self._threads.add(future)

        def work() -> None:
            try:
                result = fn(*args)
            except BaseException as error:
                self._threads.discard(future)
                future.set_exception(_safe_to_await(error))
            else:
                self._threads.discard(future)
                future.set_result(result)

        def not_started(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                self._threads.discard(future)
                future.set_exception(error)

        if self.uses_anyio_threads:
            running = anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1))
            self.loop.create_task(running).add_done_callback(not_started)
            return asyncio.wrap_future(future)
        context = contextvars.copy_context()
        thread = threading.Thread(target=context.run, args=(work,), name=f"mcp-jobs-{self.input.job_id}", daemon=True)
        try:
            thread.start()
        except BaseException:
            self._threads.discard(future)
            raise
        return asyncio.wrap_future(future)

    def await_from_thread(self, awaitable: Awaitable[T]) -> T:
        async def wait() -> T:
            return await awaitable

        if threading.get_ident() == self._loop_thread:  # it would wait for the loop that it blocks
            if inspect.iscoroutine(awaitable):
                awaitable.close()
            raise RuntimeError(WAITS_ON_LOOP)
        future = asyncio.run_coroutine_threadsafe(wait(), self.loop)
        self._cancellable.add(future)
        if self.stopping:  # since the thread's last checkpoint
            future.cancel()
        try:
            return future.result()
        finally:
            self._cancellable.discard(future)
            if future.cancelled():
                self.checkpoint()

    def wait_from_thread(self, wait: Callable[[Waiting], Awaitable[T]]) -> T:
        self.checkpoint()
        self.check_not_forked()
        thread = threading.current_thread()

        async def in_task() -> T:
            calling_thread.set(thread)
            return await wait(self.waiting)

        return self.await_from_thread(in_task())

    def step_from_thread(self, step: StepCall, work: Callable[[StepCall], None]) -> bytes:
        """The step's stored value. The journal lives on the event loop, and `work` runs here if the step has none."""
        if threading.get_ident() == self._loop_thread:
            raise RuntimeError(WAITS_ON_LOOP)
        may_work, has_worked = uncancellable_future(), uncancellable_future()

        async def let_thread_work(_: StepCall) -> None:
            may_work.set_result(None)
            if error := await asyncio.wrap_future(has_worked):
                raise error

        running = asyncio.run_coroutine_threadsafe(self.steps.run(step, let_thread_work), self.loop)
        concurrent.futures.wait([may_work, running], return_when=concurrent.futures.FIRST_COMPLETED)
        if may_work.done():
            try:
                work(step)
            except BaseException as error:
                has_worked.set_result(_safe_to_await(error))
            else:
                has_worked.set_result(None)
        try:
            return running.result()
        except concurrent.futures.CancelledError:
            raise JobCanceled from None

    def _interrupt(self, cancel: bool) -> None:
        """The job is being suspended. Whatever the handler makes of that, as in a `finally`, must have no effect."""
        self.interrupted = True
        self.reporter.close(at_rest=True)
        self.abandon()
        if cancel and self._main_task:
            self._main_task.cancel()

    async def call(self, fn: Callable[..., Any], keywords: dict[str, Any], *args: Any) -> Any:
        token = running_attempt.set(self)
        try:
            return await self._call(fn, keywords, args)
        finally:
            running_attempt.reset(token)

    async def _call(self, fn: Callable[..., Any], keywords: dict[str, Any], args: tuple[Any, ...]) -> Any:
        task = asyncio.current_task()
        assert task
        if self.stopping:
            raise JobCanceled
        if not is_async(fn):
            try:
                return await self.in_thread(self._call_as_main, fn, keywords, args)
            finally:
                # Only a loop that is closing cancels this task, and such a loop must not wait for a thread.
                if task.cancelling():
                    self._threads.clear()
        self._cancellable.add(task)
        self._main_task = task
        self._note_caller(task)
        try:
            return await fn(*args, **keywords)
        finally:
            self._cancellable.discard(task)
            self._main_task = None

    def _call_as_main(self, fn: Callable[..., Any], keywords: dict[str, Any], args: tuple[Any, ...]) -> Any:
        self._note_caller(threading.current_thread())
        return fn(*args, **keywords)

    def _note_caller(self, caller: Caller) -> None:
        self._caller = caller
        if self._recorders:
            self._recorders.journal.order.main = caller


def _safe_to_await(error: BaseException) -> BaseException:
    """Wrap the exceptions that a future cannot pass on: asyncio refuses `StopIteration`, and stops for the others."""
    if not isinstance(error, SystemExit | KeyboardInterrupt | StopIteration):
        return error
    wrapped = RuntimeError(f"The function raised {error!r}")
    wrapped.__cause__ = error
    return wrapped
