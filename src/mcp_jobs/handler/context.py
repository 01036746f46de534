"""The services behind a framework's `Context` in a job. Each method works on any event loop, in any thread."""

import asyncio
import itertools
from typing import Any, NamedTuple

from pydantic_core import to_json

from mcp_jobs.handler.attempt import AttemptState, Sink
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.output.reporter import ENVELOPE
from mcp_jobs.model.errors import JobCanceled, JobError
from mcp_jobs.model.forms.schema import flattened
from mcp_jobs.model.questions import Answer, Asked
from mcp_jobs.model.wire import Json

ELICIT_TIMEOUT = 3600.0


class AskInPlace(NamedTuple):
    ticket: int
    asked: Asked


class GiveUp(NamedTuple):
    ticket: int


class ReadResource(NamedTuple):
    uri: str


class ContextServices:
    def __init__(self, attempt: AttemptState, sink: Sink, *, is_blocking: bool) -> None:
        self.job_id = attempt.input.job_id
        self.owner = attempt.input.owner
        self.lifespan_context = attempt.lifespan_context
        self._attempt, self._sink, self._is_blocking = attempt, sink, is_blocking
        self._tickets = itertools.count()

    def progress(self, done: float, total: float | None, message: str | None) -> None:
        self._checkpoint()
        if message is None and not total:  # there is no percentage to show
            message = f"{done:.12g} so far"
        self._attempt.reporter.progress(done, total, None, message, None)

    def log(self, level: str, data: object) -> None:
        text = data if isinstance(data, str) else to_json(data, fallback=str).decode()
        self._attempt.reporter.log(level, text)

    async def elicit(self, message: str, schema: Json, by: str = "caller") -> tuple[str, Json | None]:
        """MCP's action, and the values if that is "accept"."""
        self._checkpoint()
        form = self._attempt.redactor.of_unique().data(flattened(schema))
        for name, field in form["properties"].items():
            if field.get("format") == "password":
                hint = "Answers are stored as they are, and a model may read them. Take it as a SecretStr parameter."
                raise JobError("invalid_question", f"The field {name!r} is a secret, which no form may ask for.", hint)
            if arms := field.get("items", {}).get("anyOf"):  # choices with titles, which a list in a form lacks
                field["items"] = {"type": "string", "enum": [arm["const"] for arm in arms]}
        asked = Asked(self._attempt.redactor.text(message), form, by, ELICIT_TIMEOUT)
        size = len(to_json(asked)) + ENVELOPE
        check_size(self._attempt.input.limits, "event", size, "The question", "Ask less at once.")
        ticket = next(self._tickets)
        try:
            with self._attempt.working():
                answer: Answer = await self._request(AskInPlace(ticket, asked))
        except asyncio.CancelledError:
            self._sink.request(GiveUp(ticket))
            raise
        if "value" in answer:
            return "accept", answer["value"]
        return "decline" if answer.get("refusal") == "declined" else "cancel", None

    async def read_resource(self, uri: object) -> Any:
        """For an isolated process, which has no server."""
        return await self._request(ReadResource(str(uri)))

    async def _request(self, request: object) -> Any:
        try:
            return await asyncio.wrap_future(self._sink.request(request))
        except JobCanceled:
            raise asyncio.CancelledError from None

    def _checkpoint(self) -> None:
        """Stop a `def` handler that must stop. It gets here through a task, which cannot pass `JobCanceled` on."""
        if self._is_blocking and self._attempt.stopping:
            raise asyncio.CancelledError


def needs_request(what: str, cure: str) -> JobError:
    return JobError("request_over", f"{what} needs the request, which is over by the time a job runs.", cure)
