"""Calls a handler or a cleanup with its `Job`. Whatever the function does, that gives an outcome."""

import asyncio
import inspect
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from mcp_jobs.handler import files
from mcp_jobs.handler.attempt import AttemptState, Sink
from mcp_jobs.handler.context import ContextServices
from mcp_jobs.handler.definition.spec import Signature, runs_on_loop
from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.job import BlockingJob, Job
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.masked_logs import current_redactor, learn_secrets
from mcp_jobs.handler.output.reporter import fitted
from mcp_jobs.handler.tracebacks import users_traceback
from mcp_jobs.handler.waits.children import for_parent
from mcp_jobs.handler.waits.questions import Suspended
from mcp_jobs.model import outcomes
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError, LedgerError, ProcessLost, ServerStopping, Snooze, ToolFailed
from mcp_jobs.model.outcomes import Outcome
from mcp_jobs.model.secret_values import secrets_in
from mcp_jobs.model.snapshot import SNAPSHOT_TEXT
from mcp_jobs.model.values.classes import note_loaded_modules
from mcp_jobs.model.values.numbers import with_numbers
from mcp_jobs.model.values.readable import is_large
from mcp_jobs.model.wire import Json

LONGEST_CAUSE = 1000

job_owner: ContextVar[Caller | None] = ContextVar("job_owner", default=None)
"""Inside a handler, its job's owner. `job.owner` is only the name, which an anonymous one lacks."""


class Runner:
    def __init__(
        self,
        given: AttemptInput,
        signature: Signature,
        sink: Sink,
        lifespan_context: Any = None,
        cleanup: Callable[[Any], object] | None = None,
    ) -> None:
        self._input = given
        self._signature = signature
        self._cleanup = cleanup
        self._sink = sink
        self._attempt = AttemptState(given, sink, lifespan_context)

    async def execute(self) -> Outcome:
        """Returns a result at once. Any other outcome waits for abandoned steps, so that they are stored."""
        job_owner.set(self._input.owner)
        note_loaded_modules()
        current_redactor.set(self._attempt.redactor)
        learn_secrets(self._input.secrets)
        try:
            outcome = await (self._clean_up() if self._input.is_cleanup else self._handle())
        except BaseException as error:  # SystemExit and CancelledError too: they end this job, not the server
            outcome = self._suspension(list(_leaves(error))) if self._attempt.interrupted else self._outcome_of(error)
        else:
            outcome = self._suspension([]) if self._attempt.interrupted else outcome
        completed = isinstance(outcome, outcomes.Returned)
        self._attempt.wind_up(completed=completed, at_rest=completed or isinstance(outcome, outcomes.Snoozed))
        if (task := asyncio.current_task()) and task.cancelling():
            # Since Python 3.13, a task group that raises keeps a cancel pending, which would discard the outcome.
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(0)
        if not completed:
            await self._attempt.threads_ended()
        return outcome

    @property
    def lingers(self) -> bool:
        """Whether a thread that the function started through us still runs."""
        return self._attempt.has_threads

    async def threads_ended(self) -> None:
        await self._attempt.threads_ended()

    def stop(self) -> None:
        self._attempt.stop()

    def abandon(self) -> None:
        self._attempt.abandon()

    async def _handle(self) -> Outcome:
        signature, attempt = self._signature, self._attempt
        keywords = signature.bind(self._input.arguments)
        learn_secrets(secrets_in(keywords))
        if signature.file_names:
            await attempt.call(files.open_arguments, {}, attempt, keywords)
        job = None
        if signature.job_parameter:
            job = keywords[signature.job_parameter] = self._job_for(signature.fn)
        value = await self._call_handler(keywords)
        if attempt.saw_stop:
            return outcomes.HandedBack()
        payloads = await attempt.in_thread(self._render, value) if is_large(value) else self._render(value)
        hint = "Return less, or a link to a file."
        check_size(self._input.limits, "result", len(payloads["result"]), "The result", hint)
        return outcomes.Returned(payloads, self._presentable(summary=job and job.summary))

    def _render(self, value: Any) -> dict[str, bytes]:
        payloads = self._signature.render(value)
        payloads |= with_numbers(value, payloads["result"])
        if self._input.is_child:
            payloads |= for_parent(self._signature, value, payloads, self._input.limits.result)
        return payloads

    async def _call_handler(self, keywords: dict[str, Any]) -> Any:
        signature, attempt = self._signature, self._attempt
        if (name := signature.context_parameter) is None:
            return await self._final(await attempt.call(signature.fn, keywords))
        attempt.uses_anyio_threads = True
        services = ContextServices(attempt, self._sink, is_blocking=not runs_on_loop(signature.fn))
        async with signature.context(services) as context:
            return await self._final(await attempt.call(signature.fn, keywords | {name: context}))

    async def _final(self, value: Any) -> Any:
        """A wrapper that is a plain `def` may return a coroutine, and a generator has not run yet."""
        call = self._attempt.call
        if inspect.isawaitable(value):
            value = await call(_awaited, {}, value)
        if self._signature.collects_generators and (inspect.isgenerator(value) or inspect.isasyncgen(value)):
            return await call(list if inspect.isgenerator(value) else _collected, {}, value)
        return value

    async def _clean_up(self) -> Outcome:
        if self._cleanup:  # a deploy may have removed it
            await self._attempt.call(self._cleanup, {}, self._job_for(self._cleanup))
        return outcomes.Returned({}, {})

    def _job_for(self, fn: Callable[..., Any]) -> Job | BlockingJob:
        return Job(self._attempt) if runs_on_loop(fn) else BlockingJob(self._attempt)

    def _outcome_of(self, error: BaseException) -> Outcome:
        """In a group, a deliberate failure outranks a crash, a crash a question, and a question a snooze."""
        if isinstance(error, ProcessLost):
            return outcomes.Lost(error.recover)
        leaves = list(_leaves(error))
        trace = self._attempt.redactor.text(users_traceback(error))
        cause = self._attempt.journal.cause_of(error)
        if "step" in cause:
            cause["step"] = self._attempt.redactor.text(cause["step"])
        cause["exception"] = self._attempt.redactor.text(exception_line(leaves[-1]))[:LONGEST_CAUSE]
        for leaf in leaves:
            if isinstance(leaf, ServerStopping | LedgerError):  # from `server.jobs`: no verdict on this job
                continue
            if told := (leaf if isinstance(leaf, JobError) else self._signature.explain(leaf)):
                return outcomes.Failed(self._presentable(**told.to_wire()), trace, cause, self._whole_of(told))
        if any(isinstance(leaf, ServerStopping) for leaf in leaves):
            return outcomes.HandedBack()
        is_suspended = any(isinstance(leaf, Suspended) for leaf in leaves)
        snoozes = [leaf for leaf in leaves if isinstance(leaf, Snooze)]
        if any(isinstance(leaf, Exception) for leaf in leaves) or not (is_suspended or snoozes):
            return outcomes.Crashed(trace, cause)
        if is_suspended:
            return self._suspension(leaves)
        waits = self._attempt.waits
        if isinstance(error, BaseExceptionGroup) and waits and (questions := waits.dropped_questions):
            return outcomes.Suspending(questions, {"answers": [[*questions]]}, self._input.signals)
        longest = max(snoozes, key=lambda snooze: snooze.seconds)
        return outcomes.Snoozed(longest.seconds, self._presentable(message=longest.message or "Waiting.")["message"])

    def _suspension(self, leaves: list[BaseException]) -> outcomes.Suspending:
        """A task group needs all of its questions answered, so these wake the job together."""
        waits = self._attempt.waits
        assert waits and waits.suspending
        suspension = waits.suspending.suspension
        if together := [key for leaf in leaves if isinstance(leaf, Suspended) for key in leaf.questions]:
            suspension["answers"] = [together, *(keys for keys in suspension["answers"] if keys[0] not in together)]
        return waits.suspending

    def _whole_of(self, error: JobError) -> dict[str, bytes]:
        """The payloads of a failure that says more than a snapshot holds. Only a text can have its secrets masked."""
        redactor, most = self._attempt.redactor, self._input.limits.result
        payloads = error.payloads if isinstance(error, ToolFailed) else {}
        if payloads and len(payloads["result"]) <= most and not redactor.held_in(*payloads.values()):
            return payloads
        message = redactor.text(error.message)
        return {"message": message.encode(errors="replace")[:most]} if len(message) > SNAPSHOT_TEXT else {}

    def _presentable(self, **texts: object) -> Json:
        redact = self._attempt.redactor.text
        fields = {name: redact(text) for name, text in texts.items() if text is not None}
        return fitted(fields, self._input.limits) if fields else fields


def exception_line(error: BaseException) -> str:
    """The exception's class and the first line of its text, as a traceback ends."""
    return next(line for line in traceback.format_exception_only(error) if not line.startswith(" ")).partition("\n")[0]


async def _awaited(pending: Awaitable[Any]) -> Any:
    return await pending


async def _collected(items: AsyncIterator[Any]) -> list[Any]:
    return [item async for item in items]


def _leaves(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _leaves(member)
    else:
        yield error
