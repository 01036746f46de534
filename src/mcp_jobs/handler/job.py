"""What a handler is given: `Job` in an `async def`, `BlockingJob` in a `def`."""

import inspect
import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, Literal, TypeVar, cast, overload

from pydantic import BaseModel

from mcp_jobs.handler import files
from mcp_jobs.handler.attempt import AttemptState
from mcp_jobs.handler.commands.arguments import Folder, Variables, Word
from mcp_jobs.handler.commands.running import CommandResult, command_step
from mcp_jobs.handler.definition.input_file import InputFile
from mcp_jobs.handler.definition.spec import is_async
from mcp_jobs.handler.files import Content, Link, ResourceLink
from mcp_jobs.handler.steps import StepCall, codec_of_return, decoded
from mcp_jobs.handler.waits.children import arguments_of_each, drained
from mcp_jobs.model.callbacks import callback_url
from mcp_jobs.model.errors import Duration, JobError, to_seconds
from mcp_jobs.model.events import LogLevel
from mcp_jobs.model.questions import Answerer
from mcp_jobs.model.values.codec import Codec

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

Named = Mapping[str, Any]

QUESTION_TIMEOUT = MESSAGE_TIMEOUT = timedelta(days=7)


class _Reporting:
    """The part of a job that never waits."""

    def __init__(self, attempt: AttemptState) -> None:
        self._attempt = attempt
        self.id: str = attempt.input.job_id
        self.owner: str | None = attempt.input.owner.name
        """Who started the job. None for an anonymous caller."""
        self.attempt: int = attempt.input.attempt
        """Counts every run of the handler, from 1."""
        self.steps: Mapping[str, Any] = attempt.steps
        """The finished steps' values, as JSON data."""
        self.lifespan_context: Any = attempt.lifespan_context
        """What the server's lifespan yielded. None in an isolated job."""
        self.summary: str | None = None
        """One line for people, carried by `job.completed`."""

    @property
    def cancel_requested(self) -> bool:
        """Whether this run should stop: it was canceled, timed out, or is going to another worker."""
        if stopping := self._attempt.stopping:
            self._attempt.saw_stop = True
        return stopping

    def progress(
        self,
        done: float | None = None,
        total: float | None = 100,
        *,
        stage: str | None = None,
        message: str | None = None,
        eta: Duration | None = None,
    ) -> None:
        """Report progress. Returns at once, and is cheap enough for an inner loop.

        Without `done` the percentage stays, and without `stage` the stage. The ETA is estimated unless given.
        """
        self._attempt.checkpoint()
        self._attempt.reporter.progress(done, total, stage, message, None if eta is None else to_seconds(eta))

    def partial(self, key: str, data: object) -> None:
        """Show an early piece of the result. The same key replaces the piece."""
        if not self._attempt.texts.replace(key, data):
            self._attempt.reporter.partial(key, data)

    def write(self, key: str, text: str) -> None:
        """Append to a partial result that is a string. Returns at once, and is cheap enough for each token.

        A re-run doubles nothing, and what finished steps wrote stays. A step that is tried again writes afresh.
        """
        self._attempt.checkpoint()
        self._attempt.texts.write(key, text)

    def warn(self, message: str, *, code: str = "degraded") -> None:
        """Tell clients that something is amiss, though the job goes on."""
        self._attempt.reporter.say("system.warning", code=code, message=message)

    def log(self, message: str, *, level: LogLevel = "info") -> None:
        """Add a line to the job's log, which its owner can read."""
        self._attempt.reporter.log(level, message)

    def step_key(self, key: str) -> str:
        """An idempotency key for an outside call, the same on every run and after an operator's retry."""
        return self._attempt.steps.step_key(key)

    def callback_url(self, key: str) -> str:
        """A secret URL, the same on every run. JSON that is POSTed to it reaches `receive(key, …)`."""
        given = self._attempt.input
        if not isinstance(key, str):
            raise TypeError(f"A callback's key must be a string, not {type(key).__name__}.")
        if not (given.public_url and given.mailbox_secret):
            hint = "The server's operator must set `public_url` or $MCP_JOBS_PUBLIC_URL, and serve HTTP there."
            raise JobError("no_public_url", "A callback needs the server's `public_url`, which is not set.", hint)
        return callback_url(given.public_url, given.mailbox_secret, key)

    def _run_plain_step(
        self, step: StepCall, fn: Callable[..., Any], args: tuple[Any, ...], codec: Codec
    ) -> Awaitable[Any] | None:
        """Stores from the step's own thread, so a step that ends during a cancel is still known to the cleanup.

        If `fn` returns an awaitable, as a lambda may, that is left to the caller.
        """
        if inspect.isawaitable(value := fn(*args)):
            return value
        self._attempt.steps.save(step, codec, value)
        return None


class Job(_Reporting):
    """The running job, for an `async def` handler."""

    @overload
    async def step(self, key: str, fn: Callable[..., Awaitable[T]], /, *args: Any) -> T: ...
    @overload
    async def step(self, key: str, fn: Callable[..., T], /, *args: Any) -> T: ...
    async def step(self, key: str, fn: Callable[..., Any], /, *args: Any) -> Any:
        """Run `fn(*args)` and store its value, unless an earlier run did. A plain `fn` runs in a thread.

        Every run gets the stored value: equal where `fn` declares its return type, and else as JSON data.
        """
        attempt, codec = self._attempt, codec_of_return(key, fn)

        async def work(step: StepCall) -> None:
            with attempt.tracing(key):
                pending = (
                    fn(*args) if is_async(fn) else await attempt.in_thread(self._run_plain_step, step, fn, args, codec)
                )
                if pending is not None:
                    attempt.steps.save(step, codec, await pending)

        with attempt.steps.using(key, args) as step:
            return decoded(key, await attempt.in_task(attempt.steps.run, step, work), codec)

    async def run(
        self,
        key: str,
        command: Iterable[Word],
        *,
        cwd: Folder = None,
        env: Variables = None,
        timeout: Duration | None = None,
        check: bool = True,
    ) -> CommandResult:
        """Run a program as a step, with no shell. It outlives the server, and the next attempt takes it up.

        Its last lines are the partial result `key`, and its whole output is attached as `KEY.log`.

        Args:
            env: Variables to add to the server's. None removes one.
            timeout: After this the program is killed, and `JobError` with code `timeout` is raised.
            check: Whether a status other than 0 raises `JobError` with code `command_failed`.
        """
        with command_step(self._attempt, key, command, cwd, env, timeout, check) as step:
            return await self._attempt.in_task(step.run)

    async def ask(
        self,
        key: str,
        message: str,
        model: type[Model],
        *,
        by: Answerer = "caller",
        timeout: Duration = QUESTION_TIMEOUT,
    ) -> Model:
        """Ask the user. Until the answer comes the job holds no worker; then the handler runs again from the top.

        Raises `JobError` with code `declined` or `unanswered`. No model can answer a question with `by="user"`,
        and only `server.jobs.answer` and the operator can answer one with `by="app"`.
        """
        return cast("Model", (await self.ask_all({key: (message, model)}, by=by, timeout=timeout))[key])

    async def ask_all(
        self,
        questions: Mapping[str, tuple[str, type[BaseModel]]],
        *,
        by: Answerer = "caller",
        timeout: Duration = QUESTION_TIMEOUT,
    ) -> dict[str, Any]:
        """Ask several questions at once, as `{key: (message, Model)}`, and return the answers by key."""
        return await self._attempt.waiting.ask(questions, by, timeout)

    async def sleep(self, key: str, until: Duration | datetime) -> None:
        """Wait for some seconds, a `timedelta`, or until an aware `datetime`. The first call fixes the time.

        As with every wait, the job holds no worker meanwhile, and the handler then runs again from the top.
        """
        await self._attempt.waiting.sleep(key, until)

    @overload
    async def call(self, key: str, handler: Callable[..., Awaitable[T]], arguments: Named | None = None) -> T: ...
    @overload
    async def call(self, key: str, handler: Callable[..., T], arguments: Named | None = None) -> T: ...
    @overload
    async def call(self, key: str, handler: str, arguments: Named | None = None) -> Any: ...
    async def call(self, key: str, handler: Callable[..., Any] | str, arguments: Named | None = None) -> Any:
        """Run a child job, once per key. Returns its result in the handler's return type, or raises its `JobError`."""
        return await self._attempt.waiting.call(key, handler, drained(arguments or {}))

    async def map(
        self,
        key: str,
        handler: Callable[..., Any] | str,
        arguments: Iterable[Named],
        *,
        concurrency: int | None = None,
        errors: Literal["raise", "collect"] = "raise",
        progress_to: float | None = None,
    ) -> list[Any]:
        """Run a child job for each item of `arguments`, on all workers, and return their results in order.

        Args:
            concurrency: The most children that are started and unfinished at once.
            errors: With "raise", the first failure cancels the rest and is raised. With "collect", a `JobError`
                stands in a failed child's place.
            progress_to: The percentage that this job reaches when all are done.
        """
        each = arguments_of_each(key, arguments, self._attempt.input.limits)
        return await self._attempt.waiting.map(key, handler, each, concurrency, errors, progress_to)

    @overload
    async def receive(self, key: str, model: type[T], *, timeout: Duration = MESSAGE_TIMEOUT) -> T: ...
    @overload
    async def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any: ...
    async def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any:
        """The first message under `key` that fits `model`, also if it came early. Others are passed over.

        After `timeout` it raises `JobError` with code `unanswered`.
        """
        return await self._attempt.waiting.receive(key, model, timeout)

    async def throttle(self, name: str, limit: int, per: Duration = 1) -> None:
        """Return once this call fits `limit` calls in `per` seconds, over all jobs and workers. Call it in a step."""
        await self._attempt.waiting.throttle(name, limit, per)

    async def attach(self, source: Content, name: str | None = None, mime_type: str | None = None) -> ResourceLink:
        """Store a copy of a file, given as its path or its bytes, for the job's owner. The same name replaces it."""
        return await files.attach(self._attempt, source, name, mime_type)

    async def open(self, link: Link) -> InputFile:
        """Bring a file of this job's family to this machine, by the link that `attach` returned."""
        return await files.open_link(self._attempt, link)

    async def messages(self, key: str) -> list[str]:
        """The texts sent by `job_steer` that no earlier key has returned. It waits for none, and is a step."""
        with self._attempt.steps.using(key) as step:
            return await self._attempt.in_task(self._attempt.steering.messages, step)


class BlockingJob(_Reporting):
    """The running job, for a `def` handler. After a cancel, the next `progress` or `step` raises `JobCanceled`."""

    @overload
    def step(self, key: str, fn: Callable[..., Awaitable[T]], /, *args: Any) -> T: ...
    @overload
    def step(self, key: str, fn: Callable[..., T], /, *args: Any) -> T: ...
    def step(self, key: str, fn: Callable[..., Any], /, *args: Any) -> Any:
        """As `Job.step`. An async `fn` runs on the server's event loop."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        attempt, codec = self._attempt, codec_of_return(key, fn)

        def work(step: StepCall) -> None:
            with attempt.tracing(key):
                if (pending := self._run_plain_step(step, fn, args, codec)) is not None:
                    attempt.steps.save(step, codec, attempt.await_from_thread(pending))

        with attempt.steps.using(key, args, threading.current_thread()) as step:
            return decoded(key, attempt.step_from_thread(step, work), codec)

    def run(
        self,
        key: str,
        command: Iterable[Word],
        *,
        cwd: Folder = None,
        env: Variables = None,
        timeout: Duration | None = None,
        check: bool = True,
    ) -> CommandResult:
        """As `Job.run`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        with command_step(self._attempt, key, command, cwd, env, timeout, check, threading.current_thread()) as step:
            return self._attempt.await_from_thread(step.run())

    def ask(
        self,
        key: str,
        message: str,
        model: type[Model],
        *,
        by: Answerer = "caller",
        timeout: Duration = QUESTION_TIMEOUT,
    ) -> Model:
        """As `Job.ask`."""
        return cast("Model", self.ask_all({key: (message, model)}, by=by, timeout=timeout)[key])

    def ask_all(
        self,
        questions: Mapping[str, tuple[str, type[BaseModel]]],
        *,
        by: Answerer = "caller",
        timeout: Duration = QUESTION_TIMEOUT,
    ) -> dict[str, Any]:
        """As `Job.ask_all`."""
        return self._attempt.wait_from_thread(lambda waiting: waiting.ask(questions, by, timeout))

    def sleep(self, key: str, until: Duration | datetime) -> None:
        """As `Job.sleep`."""
        self._attempt.wait_from_thread(lambda waiting: waiting.sleep(key, until))

    @overload
    def call(self, key: str, handler: Callable[..., Awaitable[T]], arguments: Named | None = None) -> T: ...
    @overload
    def call(self, key: str, handler: Callable[..., T], arguments: Named | None = None) -> T: ...
    @overload
    def call(self, key: str, handler: str, arguments: Named | None = None) -> Any: ...
    def call(self, key: str, handler: Callable[..., Any] | str, arguments: Named | None = None) -> Any:
        """As `Job.call`."""
        given = drained(arguments or {})  # in this thread, as a generator may block, or take steps
        return self._attempt.wait_from_thread(lambda waiting: waiting.call(key, handler, given))

    def map(
        self,
        key: str,
        handler: Callable[..., Any] | str,
        arguments: Iterable[Named],
        *,
        concurrency: int | None = None,
        errors: Literal["raise", "collect"] = "raise",
        progress_to: float | None = None,
    ) -> list[Any]:
        """As `Job.map`."""
        each = arguments_of_each(key, arguments, self._attempt.input.limits)
        options = concurrency, errors, progress_to
        return self._attempt.wait_from_thread(lambda waiting: waiting.map(key, handler, each, *options))

    @overload
    def receive(self, key: str, model: type[T], *, timeout: Duration = MESSAGE_TIMEOUT) -> T: ...
    @overload
    def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any: ...
    def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any:
        """As `Job.receive`."""
        return self._attempt.wait_from_thread(lambda waiting: waiting.receive(key, model, timeout))

    def throttle(self, name: str, limit: int, per: Duration = 1) -> None:
        """As `Job.throttle`."""
        self._attempt.wait_from_thread(lambda waiting: waiting.throttle(name, limit, per))

    def attach(self, source: Content, name: str | None = None, mime_type: str | None = None) -> ResourceLink:
        """As `Job.attach`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        return self._attempt.await_from_thread(files.attach(self._attempt, source, name, mime_type))

    def open(self, link: Link) -> InputFile:
        """As `Job.open`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        return self._attempt.await_from_thread(files.open_link(self._attempt, link))

    def messages(self, key: str) -> list[str]:
        """As `Job.messages`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        with self._attempt.steps.using(key, thread=threading.current_thread()) as step:
            return self._attempt.await_from_thread(self._attempt.steering.messages(step))
