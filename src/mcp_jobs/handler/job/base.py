"""What `Job` and `BlockingJob` have in common."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from datetime import timedelta
from typing import Any, TypeVar

from pydantic import BaseModel

from mcp_jobs.handler.attempt import AttemptState
from mcp_jobs.handler.steps import StepCall
from mcp_jobs.model.callbacks import callback_url
from mcp_jobs.model.errors import Duration, JobError, to_seconds
from mcp_jobs.model.events import LogLevel
from mcp_jobs.model.values.codec import Codec

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

Named = Mapping[str, Any]

QUESTION_TIMEOUT = MESSAGE_TIMEOUT = timedelta(days=7)


class JobBase:
    """The members of a running job that never wait, and so are the same in an `async def` and in a `def`."""

    def __init__(self, attempt: AttemptState) -> None:
        self._attempt = attempt
        self.id: str = attempt.input.job_id
        """The job's id, which is the same in every attempt."""
        self.owner: str | None = attempt.input.owner.name
        """The name of whoever started the job, or None for an anonymous caller."""
        self.attempt: int = attempt.input.attempt
        """The number of this attempt, from 1. It also rises when the handler starts again after a wait."""
        self.steps: Mapping[str, Any] = attempt.steps
        """The values of the steps that have finished, by key, as JSON data. A cleanup reads here what to undo."""
        self.lifespan_context: Any = attempt.lifespan_context
        """What the server's lifespan yielded. It is None in an isolated job."""
        self.summary: str | None = None
        """Set this to one line for people, such as "Sent 12 invoices". The `job.completed` event carries it."""

    @property
    def cancel_requested(self) -> bool:
        """Whether this attempt should stop, because of a cancel, a timeout, a graceful stop or a takeover.

        What the handler returns after it has seen True here is dropped.
        """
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
        """Report how far the job has come. It returns at once, and is cheap enough for an inner loop.

            job.progress(3, 12, stage="Converting", message="chapter-3.md")

        Args:
            done: How much of `total` is done. Without it the percentage stays as it is. It never falls.
            total: How much there is in all. The default of 100 makes `done` a percentage.
            stage: A word or two for this phase of the work. It stays until you give another.
            message: A line of detail.
            eta: The time that is left, as seconds or a `timedelta`. It is estimated unless you give it.
        """
        self._attempt.checkpoint()
        self._attempt.reporter.progress(done, total, stage, message, None if eta is None else to_seconds(eta))

    def partial(self, key: str, data: object) -> None:
        """Show an early piece of the result, such as the rows that were found so far.

        `data` is sent as JSON, and replaces the piece with the same `key`. One that is larger than `Limits.event`
        raises `JobError` with the code `limit_exceeded`.
        """
        if not self._attempt.texts.replace(key, data):
            self._attempt.reporter.partial(key, data)

    def write(self, key: str, text: str) -> None:
        """Append `text` to the partial result `key`. It returns at once, and is cheap enough for each token.

        A later attempt doubles nothing: what finished steps wrote stays, and a step that is tried again writes afresh.
        """
        self._attempt.checkpoint()
        self._attempt.texts.write(key, text)

    def warn(self, message: str, *, code: str = "degraded") -> None:
        """Tell clients that something is amiss, though the job goes on. `code` names the problem for programs."""
        self._attempt.reporter.say("system.warning", code=code, message=message)

    def log(self, message: str, *, level: LogLevel = "info") -> None:
        """Add a line to the job's log, which its owner can read. `level` is one of MCP's, such as "debug"."""
        self._attempt.reporter.log(level, message)

    def step_key(self, key: str | None = None) -> str:
        """Return an idempotency key for a call to another service. It is the same in every attempt, and in a retry.

        A step that a crash cuts short runs again. With this key, the other service can tell that it is a repeat:

            await job.step("charge", charge_card, amount, job.step_key("charge"))

        Without `key`, it is the key of the step that is running, such as one call of an agent's tool. Outside a step,
        that raises `RuntimeError`.
        """
        return self._attempt.steps.step_key(key)

    def callback_url(self, key: str) -> str:
        """Return a secret URL to which another service can POST JSON, which `receive(key, …)` then returns.

        The URL is the same in every attempt. If the server has no `public_url`, this raises `JobError` with the code
        `no_public_url`.
        """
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
