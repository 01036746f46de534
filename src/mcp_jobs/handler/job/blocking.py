"""`BlockingJob`, which a `def` handler is given."""

import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, cast, overload

from pydantic import BaseModel

from mcp_jobs.handler import files
from mcp_jobs.handler.commands.arguments import Folder, Variables, Word
from mcp_jobs.handler.commands.running import CommandResult, command_step
from mcp_jobs.handler.definition.input_file import InputFile
from mcp_jobs.handler.files import Content, Link, ResourceLink
from mcp_jobs.handler.job.base import MESSAGE_TIMEOUT, QUESTION_TIMEOUT, JobBase, Model, Named, T
from mcp_jobs.handler.steps import StepCall, codec_of_return, decoded
from mcp_jobs.handler.waits.children import arguments_of_each, drained
from mcp_jobs.model.errors import Duration
from mcp_jobs.model.questions import Answerer


class BlockingJob(JobBase):
    """The running job. A plain `def` handler gets it through a parameter of this type, and runs in a thread.

        @server.job()
        def report(month: str, job: BlockingJob) -> str:
            rows = job.step("fetch", fetch_rows, month)
            return job.step("write", write_report, rows)

    It has the methods of `Job`, without `await`, and `Job` explains them in full. A thread cannot be interrupted, so
    after a cancel the next `progress` or `step` raises `JobCanceled`.
    """

    @overload
    def step(self, key: str, fn: Callable[..., Awaitable[T]], /, *args: Any) -> T: ...
    @overload
    def step(self, key: str, fn: Callable[..., T], /, *args: Any) -> T: ...
    def step(self, key: str, fn: Callable[..., Any], /, *args: Any) -> Any:
        """Run `fn(*args)`, store its value under `key`, and return it. Later attempts get that value without a call.

        An async `fn` runs on the server's event loop. See `Job.step`.
        """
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
        """Run a program as a step, with no shell, and return its exit status, its last lines and its log.

        A status other than 0 raises `JobError`, unless `check` is False. See `Job.run`.
        """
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
        """Ask a question, wait for the answer, and return it as an instance of `model`.

        It raises `JobError` if the question is declined, or is unanswered after `timeout` (7 days). See `Job.ask`.
        """
        return cast("Model", self.ask_all({key: (message, model)}, by=by, timeout=timeout)[key])

    def ask_all(
        self,
        questions: Mapping[str, tuple[str, type[BaseModel]]],
        *,
        by: Answerer = "caller",
        timeout: Duration = QUESTION_TIMEOUT,
    ) -> dict[str, Any]:
        """Ask several questions, as `{key: (message, Model)}`, and return the answers by key. See `Job.ask_all`."""
        return self._attempt.wait_from_thread(lambda waiting: waiting.ask(questions, by, timeout))

    def sleep(self, key: str, until: Duration | datetime) -> None:
        """Wait for some seconds, for a `timedelta`, or until a `datetime` that has a time zone. See `Job.sleep`."""
        self._attempt.wait_from_thread(lambda waiting: waiting.sleep(key, until))

    @overload
    def call(self, key: str, handler: Callable[..., Awaitable[T]], arguments: Named | None = None) -> T: ...
    @overload
    def call(self, key: str, handler: Callable[..., T], arguments: Named | None = None) -> T: ...
    @overload
    def call(self, key: str, handler: str, arguments: Named | None = None) -> Any: ...
    def call(self, key: str, handler: Callable[..., Any] | str, arguments: Named | None = None) -> Any:
        """Run another job as a child of this one, and return its result or raise its `JobError`. See `Job.call`."""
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
        """Run a child job for each item of `arguments`, and return their results in order. See `Job.map`."""
        each = arguments_of_each(key, arguments, self._attempt.input.limits)
        options = concurrency, errors, progress_to
        return self._attempt.wait_from_thread(lambda waiting: waiting.map(key, handler, each, *options))

    @overload
    def receive(self, key: str, model: type[T], *, timeout: Duration = MESSAGE_TIMEOUT) -> T: ...
    @overload
    def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any: ...
    def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any:
        """Wait for a message that was sent under `key`, and return it as `model`. See `Job.receive`."""
        return self._attempt.wait_from_thread(lambda waiting: waiting.receive(key, model, timeout))

    def throttle(self, name: str, limit: int, per: Duration = 1) -> None:
        """Return once this call fits `limit` calls in `per` seconds, over all jobs. See `Job.throttle`."""
        self._attempt.wait_from_thread(lambda waiting: waiting.throttle(name, limit, per))

    def attach(self, source: Content, name: str | None = None, mime_type: str | None = None) -> ResourceLink:
        """Store a file, given as its path or its bytes, for the job's owner, and return a link. See `Job.attach`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        return self._attempt.await_from_thread(files.attach(self._attempt, source, name, mime_type))

    def open(self, link: Link) -> InputFile:
        """Bring a file to this machine, by the link that `attach` returned. See `Job.open`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        return self._attempt.await_from_thread(files.open_link(self._attempt, link))

    def messages(self, key: str) -> list[str]:
        """Return the texts that `job_steer` has sent since the last call, without waiting. See `Job.messages`."""
        self._attempt.checkpoint()
        self._attempt.check_not_forked()
        with self._attempt.steps.using(key, thread=threading.current_thread()) as step:
            return self._attempt.await_from_thread(self._attempt.steering.messages(step))
