"""`Job`, which an `async def` handler is given."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, cast, overload

from pydantic import BaseModel

from mcp_jobs.handler import files
from mcp_jobs.handler.commands.arguments import Folder, Variables, Word
from mcp_jobs.handler.commands.running import CommandResult, command_step
from mcp_jobs.handler.definition.input_file import InputFile
from mcp_jobs.handler.definition.spec import is_async
from mcp_jobs.handler.files import Content, Link, ResourceLink
from mcp_jobs.handler.job.base import MESSAGE_TIMEOUT, QUESTION_TIMEOUT, JobBase, Model, Named, T
from mcp_jobs.handler.steps import StepCall, codec_of_return, decoded
from mcp_jobs.handler.waits.children import arguments_of_each, drained
from mcp_jobs.model.errors import Duration
from mcp_jobs.model.questions import Answerer


class Job(JobBase):
    """The running job. An `async def` handler gets it through a parameter of this type, which callers do not see.

        @server.job()
        async def report(month: str, job: Job) -> str:
            rows = await job.step("fetch", fetch_rows, month)
            job.progress(50, stage="Writing")
            return await job.step("write", write_report, rows)

    After a crash or a wait, the handler runs again from the top. Each such run is an attempt. A step or a wait that has
    ended gives the same outcome at once in later attempts, and is found by its `key`. So each needs a key of its own,
    and work that must not be repeated belongs in a step.

    The waits are `ask`, `ask_all`, `sleep`, `call`, `map` and `receive`. A job that waits holds no worker. A wait
    cannot stand inside a step or a cleanup.
    """

    @overload
    async def step(self, key: str, fn: Callable[..., Awaitable[T]], /, *args: Any) -> T: ...
    @overload
    async def step(self, key: str, fn: Callable[..., T], /, *args: Any) -> T: ...
    async def step(self, key: str, fn: Callable[..., Any], /, *args: Any) -> Any:
        """Run `fn(*args)`, store its value under `key`, and return it. Later attempts get that value without a call.

            page = await job.step("fetch", fetch_page, url)

        `fn` may be async or plain, and a plain one runs in a thread. For keyword arguments, use `functools.partial`. An
        exception from `fn` is raised here, and leaves the key free for another try.

        Raises:
            JobError: `duplicate_step` if the key has been used, or `invalid_result` if the value would not come back
                equal from the disk, as a generator or a connection would not.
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
        """Run a program as a step, with no shell, and return its exit status, its last lines and its log.

            ran = await job.run("build", ["make", "-j4"], cwd=repo)

        The program outlives the server, and the next attempt takes it up where it is. A cancel kills it, with all that
        it started. Its last lines are the partial result `key`, and its whole output is attached as `KEY.log`.

        Args:
            command: The program and its arguments. Each is a string, a path, a number or a `SecretStr`.
            cwd: The folder to run in. By default it is the server's.
            env: Variables to add to the server's own. None as a value removes one.
            timeout: Seconds or a `timedelta` after which the program is killed. By default there is no limit.
            check: Whether a status other than 0 raises an error.

        Raises:
            JobError: `command_failed`, `timeout`, `command_not_found`, `command_not_started`, `command_lost` or
                `invalid_command`.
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
        """Ask a question, wait for the answer, and return it as an instance of `model`.

            approval = await job.ask("deploy", "Deploy to production?", Approval, by="user")

        Args:
            message: The question, in words for a person.
            model: A pydantic model whose fields make the form. It must be flat, with no model inside it.
            by: Who may answer. With "caller", the model in the chat may. With "user" it may not, and a person answers
                in a form. With "app", only `server.jobs.answer` and the operator may.
            timeout: How long to wait, as seconds or a `timedelta`. The default is 7 days.

        Raises:
            JobError: `declined` if the question was declined, or `unanswered` after `timeout`.
        """
        return cast("Model", (await self.ask_all({key: (message, model)}, by=by, timeout=timeout))[key])

    async def ask_all(
        self,
        questions: Mapping[str, tuple[str, type[BaseModel]]],
        *,
        by: Answerer = "caller",
        timeout: Duration = QUESTION_TIMEOUT,
    ) -> dict[str, Any]:
        """Ask several questions at once, and return the answers by key. `by`, `timeout` and errors are as for `ask`.

        answers = await job.ask_all({"size": ("Which size?", Size), "gift": ("Wrap it?", Wrapping)})
        """
        return await self._attempt.waiting.ask(questions, by, timeout)

    async def sleep(self, key: str, until: Duration | datetime) -> None:
        """Wait for some seconds, for a `timedelta`, or until a `datetime` that has a time zone.

            await job.sleep("trial", timedelta(days=14))

        The first attempt fixes the time, so a restart does not make the sleep longer.
        """
        await self._attempt.waiting.sleep(key, until)

    @overload
    async def call(self, key: str, handler: Callable[..., Awaitable[T]], arguments: Named | None = None) -> T: ...
    @overload
    async def call(self, key: str, handler: Callable[..., T], arguments: Named | None = None) -> T: ...
    @overload
    async def call(self, key: str, handler: str, arguments: Named | None = None) -> Any: ...
    async def call(self, key: str, handler: Callable[..., Any] | str, arguments: Named | None = None) -> Any:
        """Run another job as a child of this one, wait for it, and return its result.

            text = await job.call("transcript", transcribe, {"url": url})

        `handler` is a function that was decorated with `@server.job`, or its tool's name. The child is started only
        once for each `key`, and is canceled if this job ends first.

        Raises:
            JobError: The child's own error if it fails, or `conflict` if `key` comes again with other arguments.
        """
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

            texts = await job.map("pages", read_page, [{"url": url} for url in urls], concurrency=5)

        Args:
            handler: A function that was decorated with `@server.job`, or its tool's name.
            concurrency: The most children that are under way at once. By default there is no limit.
            errors: With "raise", the first failure cancels the other children and is raised. With "collect", a failed
                child's `JobError` stands in its place in the list.
            progress_to: The percentage that this job reaches when all the children are done.
        """
        each = arguments_of_each(key, arguments, self._attempt.input.limits)
        return await self._attempt.waiting.map(key, handler, each, concurrency, errors, progress_to)

    @overload
    async def receive(self, key: str, model: type[T], *, timeout: Duration = MESSAGE_TIMEOUT) -> T: ...
    @overload
    async def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any: ...
    async def receive(self, key: str, model: object, *, timeout: Duration = MESSAGE_TIMEOUT) -> Any:
        """Wait for a message that was sent under `key`, and return it as `model`, any type that pydantic validates.

            payment = await job.receive("paid", Payment, timeout=3600)

        Messages come from `server.jobs.send`, or through `callback_url(key)`. One that came early is kept, and one that
        does not fit `model` is passed over.

        Raises:
            JobError: `unanswered` after `timeout`, which is 7 days by default.
        """
        return await self._attempt.waiting.receive(key, model, timeout)

    async def throttle(self, name: str, limit: int, per: Duration = 1) -> None:
        """Keep to a rate limit: return once this call fits `limit` calls in `per` seconds.

        Calls with the same `name` are counted together, over all jobs and workers. Call it inside a step, so that a
        later attempt spends none of the limit. The job keeps its worker meanwhile.
        """
        await self._attempt.waiting.throttle(name, limit, per)

    async def attach(self, source: Content, name: str | None = None, mime_type: str | None = None) -> ResourceLink:
        """Store a copy of a file for the job's owner, and return a link to it that the handler can return.

            return await job.attach(csv_text.encode(), "report.csv")

        Args:
            source: The path of a file, or its bytes.
            name: What the owner sees, by default the file's own name. It replaces a file of the same name.
            mime_type: By default it is told from the name.

        Raises:
            JobError: `invalid_file` if `source` is no file or `name` has a slash, or `limit_exceeded`.
        """
        return await files.attach(self._attempt, source, name, mime_type)

    async def open(self, link: Link) -> InputFile:
        """Bring an attached file to this machine, and return it. Read it through its `path`.

        `link` is what `attach` returned, in this job or in another of its tree of children.
        """
        return await files.open_link(self._attempt, link)

    async def messages(self, key: str) -> list[str]:
        """Return the texts that the job's owner has sent with `job_steer` since the last call, oldest first.

        It never waits, so the list may be empty. It is a step, so give each call its own `key`. The tool needs
        `steerable=True`.
        """
        with self._attempt.steps.using(key) as step:
            return await self._attempt.in_task(self._attempt.steering.messages, step)
