"""What a run can wait for. A new kind of wait is one more class here."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from mcp_jobs.handler.output.reporter import Reporter
from mcp_jobs.handler.steps import Steps
from mcp_jobs.handler.waits.questions import Suspended
from mcp_jobs.handler.waits.requests import Ends, Look, PassOver, Remember, Seen
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.questions import Answer, Asked
from mcp_jobs.model.values.codec import Codec
from mcp_jobs.model.waits import CHILDREN, Begun, WaitReason
from mcp_jobs.model.wire import Json, rfc3339

LONGEST_KEY_SHOWN = 80


class Wait(ABC):
    reason: WaitReason | None = None
    until: float | None = None
    signal: str | None = None
    questions: dict[str, Asked] = {}  # noqa: RUF012 (replaced, never changed)

    def add_to(self, look: Look) -> None:
        """Say what else to read than the job's row."""
        return

    @abstractmethod
    def came_at(self, seen: Seen) -> float | None: ...

    @abstractmethod
    async def take(self, seen: Seen) -> bool:
        """Store what has come, or raise the wait's error. False if it turns out not to be what was waited for."""

    def describe(self, count: int) -> str:
        """For people, where the job has `count` waits of this reason."""
        return "Waiting."


@dataclass
class Record:
    """Where a wait is kept: its beginning and any failure in a `Begun`, and its value as a step."""

    key: str
    name: str
    id: str
    known: dict[str, Begun]
    steps: Steps
    reporter: Reporter
    request: Callable[[object], Awaitable[Any]]

    @property
    def shown(self) -> str:
        return repr(self.reporter.redactor.text(self.key)[:LONGEST_KEY_SHOWN])

    @property
    def begun(self) -> Begun:
        return self.known[self.id]

    async def finish(self, value: bytes) -> bool:
        await asyncio.wrap_future(self.steps.keep(self.name, value, self.begun.at or time.time()))
        return True

    async def fail(self, error: JobError) -> bool:
        """For good: a handler that caught the error must find it again, whatever has come since."""
        self.known[self.id] = self.begun._replace(error=error.to_wire())
        await self.request(Remember(self.id, self.begun))
        raise error


class Sleep(Wait):
    reason = "sleep"
    until: float

    def __init__(self, record: Record) -> None:
        self._record, self.until = record, record.begun.until

    def came_at(self, seen: Seen) -> float | None:
        return self.until if self.until <= seen.now else None

    async def take(self, seen: Seen) -> bool:
        return await self._record.finish(b"null")

    def describe(self, count: int) -> str:
        return f"Sleeping until {rfc3339(self.until)}."


class Receive(Wait):
    reason = "message"
    until: float
    signal: str

    def __init__(self, record: Record, codec: Codec) -> None:
        self._record, self._codec = record, codec
        self.until, self.signal = record.begun.until, digest(record.key)

    def add_to(self, look: Look) -> None:
        look.messages.append(self.signal)

    def came_at(self, seen: Seen) -> float | None:
        if message := seen.messages.get(self.signal):
            return min(message.at, self.until)
        return self.until if self.until <= seen.now else None

    async def take(self, seen: Seen) -> bool:
        record, message = self._record, seen.messages.get(self.signal)
        if message is None or message.at > self.until:
            words = f"No fitting message came under {record.shown} in time."
            return await record.fail(JobError("unanswered", words, "Check that its sender can reach the server."))
        try:
            self._codec.decode(message.data)
        except ValidationError as error:
            problem = error.errors()[0]
            why = ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
            line = f"Passed over a message under {record.shown}, as it does not fit. {why[:200]}"
            record.reporter.say("system.log", level="info", message=line)
            await record.request(PassOver(self.signal, message.position))
            return False
        return await record.finish(message.data)

    def describe(self, count: int) -> str:
        return f"Waiting for {self._record.shown}." if count == 1 else f"Waiting for {count} messages."


class Call(Wait):
    reason = "children"
    signal = CHILDREN

    def __init__(self, record: Record, tool: str) -> None:
        self._record, self._tool = record, tool

    def add_to(self, look: Look) -> None:
        look.calls.append(self._record.id)

    def came_at(self, seen: Seen) -> float | None:
        ends: Ends | None = seen.children.get(self._record.id)
        return ends.at if ends else None

    async def take(self, seen: Seen) -> bool:
        outcomes = seen.children[self._record.id].outcomes
        value = outcomes if isinstance(outcomes, JobError) else self._value_of(outcomes)
        return await (self._record.fail(value) if isinstance(value, JobError) else self._record.finish(value))

    def describe(self, count: int) -> str:
        return f"Waiting for {self._tool}." if count == 1 else f"Waiting for {count} jobs."

    def _value_of(self, outcomes: list[bytes | JobError]) -> bytes | JobError:
        return outcomes[0]


class Map(Call):
    def __init__(self, record: Record, tool: str, total: int) -> None:
        super().__init__(record, tool)
        self._total = total

    def add_to(self, look: Look) -> None:
        look.maps[self._record.id] = self._total

    def _value_of(self, outcomes: list[bytes | JobError]) -> bytes:
        stored = [
            outcome.partition(b"\n") if isinstance(outcome, bytes) else (b"null", b"", b"") for outcome in outcomes
        ]
        results = b",".join(text for text, _, _ in stored)
        repairs = {place: repair.decode() for place, (_, _, repair) in enumerate(stored) if repair}
        errors = {place: outcome.to_wire() for place, outcome in enumerate(outcomes) if isinstance(outcome, JobError)}
        return b'{"results":[%b],"errors":%b,"repairs":%b}' % (results, to_json(errors), to_json(repairs))

    @staticmethod
    def outcomes_in(value: Json) -> list[bytes | JobError]:
        outcomes: list[Any] = [*map(to_json, value["results"])]
        for place, repair in value["repairs"].items():
            outcomes[int(place)] += b"\n" + repair.encode()
        for place, error in value["errors"].items():
            outcomes[int(place)] = JobError(**error)
        return outcomes


class Ask(Wait):
    """`attempt` returns the answers as models, or raises `Suspended` with the questions that are still open."""

    def __init__(self, attempt: Callable[[], object], given: dict[str, Answer], questions: dict[str, Asked]) -> None:
        self._attempt, self._given, self.questions = attempt, given, questions

    def came_at(self, seen: Seen) -> float | None:
        return seen.now if self._news(seen) else None

    async def take(self, seen: Seen) -> bool:
        self._given.update(self._news(seen))
        try:
            self._attempt()
        except Suspended as suspended:
            self.questions = suspended.questions
            return False
        return True

    def _news(self, seen: Seen) -> dict[str, Answer]:
        answers = seen.answers
        return {key: answers[key] for key in self.questions if key in answers and answers[key] != self._given.get(key)}
