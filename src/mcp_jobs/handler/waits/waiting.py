"""A job's methods that wait: each checks its arguments, begins its wait once, and reads the stored value."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from datetime import datetime
from functools import partial
from typing import Any

from pydantic import BaseModel, PydanticUserError
from pydantic_core import from_json, to_json

from mcp_jobs.handler.definition.spec import checked_count, checked_moment, checked_seconds
from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.output.reporter import ENVELOPE, Reporter, current_step
from mcp_jobs.handler.replay.order import Turn
from mcp_jobs.handler.steps import Steps, decoded
from mcp_jobs.handler.waits.children import ChildTool, fingerprint_of, tally_of
from mcp_jobs.handler.waits.coordinator import Waits
from mcp_jobs.handler.waits.kinds import Ask, Call, Map, Receive, Record, Sleep, Wait
from mcp_jobs.handler.waits.questions import Suspended, answers_to
from mcp_jobs.handler.waits.requests import Begin, FindTool, GiveUpChildren, Throttle
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import Duration, JobError, to_seconds
from mcp_jobs.model.questions import Answer
from mcp_jobs.model.values.codec import codec_for
from mcp_jobs.model.waits import LONGEST_SLEEP, Begun, Tally

Handler = str | Callable[..., Any]

calling_thread: ContextVar[threading.Thread | None] = ContextVar("calling_thread", default=None)
"""In the task that waits for a `def` handler, the thread that called the wait."""


class Waiting:
    def __init__(self, given: AttemptInput, steps: Steps, reporter: Reporter, waits: Waits) -> None:
        self._input, self._steps, self._reporter, self.waits = given, steps, reporter, waits
        # An answer that has no place in the order is known from the start. The others are learnt in their turn.
        unordered = (
            each for each in given.journal if (each.kind, each.ending, each.order) == ("answer", "finished", None)
        )
        self._answers: dict[str, Answer] = {
            key: given for each in unordered for key, given in from_json(each.value).items()
        }
        self._fingerprints: dict[str, str] = {}
        self._tools: dict[Handler, ChildTool] = {}
        self._finding = asyncio.Lock()

    async def sleep(self, key: str, until: Duration | datetime) -> None:
        record = self._record("sleep", key)
        if isinstance(until, datetime):
            begin = Begin(record.id, at=checked_moment("until", until))
        elif isinstance(until, str) or not (seconds := to_seconds(until)) < LONGEST_SLEEP:
            raise ValueError(f"`until` is seconds or a timedelta, under 30 years, or a datetime; got {until!r}.")
        else:
            begin = Begin(record.id, max(seconds, 0))
        await self._wait(record, partial(self._begin_timed, begin), partial(Sleep, record))

    async def receive(self, key: str, model: Any, timeout: Duration) -> Any:
        record = self._record("receive", key)
        begin = Begin(record.id, min(checked_seconds("timeout", timeout, zero=True), LONGEST_SLEEP))
        try:
            codec = codec_for(model)
        except (PydanticUserError, TypeError) as error:
            raise TypeError(f"Receive {key!r} as a type that pydantic validates, such as a model or dict.") from error
        stored = await self._wait(record, partial(self._begin_timed, begin), partial(Receive, record, codec=codec))
        return decoded(record.name, stored, codec)

    async def call(self, key: str, handler: Handler, arguments: Mapping[str, Any]) -> Any:
        record = self._record("call", key)
        tool = await self._tool(handler)
        return tool.result(await self._children(record, tool, [arguments], None, partial(Call, record, tool=tool.name)))

    async def map(
        self,
        key: str,
        handler: Handler,
        each: list[Mapping[str, Any]],
        concurrency: int | None,
        errors: str,
        progress_to: float | None,
    ) -> list[Any]:
        record = self._record("map", key)
        tally = tally_of(len(each), concurrency, errors, self._reporter.percentage, progress_to)
        tool = await self._tool(handler)
        if not each and record.id not in record.known:
            return []
        stored = await self._children(record, tool, each, tally, partial(Map, record, tool=tool.name, total=len(each)))
        outcomes = Map.outcomes_in(from_json(stored))
        return [outcome if isinstance(outcome, JobError) else tool.result(outcome) for outcome in outcomes]

    async def ask(
        self, questions: Mapping[str, tuple[str, type[BaseModel]]], by: str, timeout: Duration
    ) -> dict[str, Any]:
        if by not in ("caller", "user", "app"):
            raise ValueError(f'`by` is "caller", "user" or "app"; got {by!r}.')
        if where := self._unfit_place():
            raise JobError("invalid_question", f"A question was asked inside {where}.", "Ask between steps.")
        seconds, limits = checked_seconds("timeout", timeout), self._input.limits
        record = self._record("ask", "+".join(map(str, questions)))
        self.waits.count += 1

        def check() -> dict[str, Any]:
            try:
                return answers_to(questions, self._answers, by, seconds, self._reporter.redactor, limits.event)
            except Suspended as suspended:
                size = len(to_json(suspended.questions)) + ENVELOPE
                check_size(limits, "event", size, "The questions", "Ask less at once.")
                raise

        async def run(turn: Turn) -> None:
            if not (ask := Ask(record, turn, [*questions], self._answers, check)).end_if_answered():
                await self.waits.park(ask)

        while True:
            entry = await self._steps.journal.call(record.name, "answer", run, calling_thread.get())
            self._answers |= from_json(entry.value)
            with suppress(Suspended):
                return check()
            self._steps.journal.drop(entry)

    async def throttle(self, name: str, limit: int, per: Duration) -> None:
        if not isinstance(name, str):
            raise TypeError(f"A throttle's name must be a string, not {type(name).__name__}.")
        request = Throttle(digest(name), checked_count("limit", limit, 1), checked_seconds("per", per))
        with self.waits.working():
            await self.waits.request(request)

    def _unfit_place(self) -> str | None:
        if (step := current_step.get()) is not None:
            return f"the step {step!r}"
        return "a cleanup" if self._input.is_cleanup else None

    def _record(self, kind: str, key: str) -> Record:
        if not isinstance(key, str):
            raise TypeError(f'job.{kind} takes a key first, as in job.{kind}("name", …); got {type(key).__name__}.')
        if where := self._unfit_place():
            raise JobError("invalid_wait", f"job.{kind} was called inside {where}.", "Wait between steps.")
        name = f"{kind}:{key}"
        return Record(key, name, digest(name), self._input.waits, self._steps, self._reporter, self.waits.request)

    async def _wait(
        self,
        record: Record,
        begin: Callable[[], Awaitable[Begun]],
        kind: Callable[[Turn], Wait],
        on_cancel: Callable[[], None] | None = None,
    ) -> bytes:
        """The wait's stored value."""

        async def run(turn: Turn) -> None:
            if not (record.has_begun and record.begun.is_whole):
                with self.waits.working():
                    record.known[record.id] = await begin()
            await self.waits.park(kind(turn))

        await self._reserve(record)
        try:
            return (await self._steps.journal.call(record.name, "wait", run, calling_thread.get(), on_cancel)).value
        except BaseException as error:
            if not (isinstance(error, JobError) and record.has_begun):  # a failure is final, and keeps its key
                self._steps.release(record.name)
            raise

    async def _reserve(self, record: Record) -> None:
        try:
            self._steps.reserve(record.name)
        except JobError:
            await asyncio.sleep(0)  # or a loop that catches this and tries again would block the whole server
            raise
        self.waits.count += 1

    async def _begin_timed(self, begin: Begin) -> Begun:
        begun: Begun = await self.waits.request(begin)
        return begun

    async def _tool(self, handler: Handler) -> ChildTool:
        if not (isinstance(handler, str) or callable(handler)):
            if close := getattr(handler, "close", None):  # a coroutine, which would add a warning to the error
                close()
            raise TypeError('Give the job\'s function or its name, as in job.call("key", review, {"path": path}).')
        if handler not in self._tools:
            with self.waits.arriving():
                async with self._finding:  # gathered calls ask once
                    if handler not in self._tools:
                        self._tools[handler] = ChildTool(*await self.waits.request(FindTool.of(handler)))
        return self._tools[handler]

    async def _children(
        self, record: Record, tool: ChildTool, each: list[Any], tally: Tally | None, kind: Callable[[Turn], Wait]
    ) -> bytes:
        fingerprint = fingerprint_of(tool.name, tool.comparable(each))
        begun = record.known.get(record.id)
        if fingerprint != (begun.fingerprint if begun else self._fingerprints.get(record.id, fingerprint)):
            message = f"The key {record.shown} has started a job already, with another tool or other arguments."
            hint = "Use a key for each child. Make arguments that differ from run to run in a step."
            raise JobError("conflict", message, hint)

        async def begin() -> Begun:
            prepared = await tool.prepare(each, self._input.limits)
            self._fingerprints[record.id] = fingerprint
            for request in tool.starts(record.id, prepared, tally, fingerprint):
                await self.waits.request(request)
            return Begun(time.time(), fingerprint=fingerprint)

        give_up = partial(self.waits.request_before_suspension, GiveUpChildren(record.id))
        return await self._wait(record, begin, kind, give_up)
