"""What a handler can wait for. `docs/architecture.md` lists what a new kind of wait needs."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from mcp_jobs.handler.output.reporter import Reporter
from mcp_jobs.handler.replay.order import Turn
from mcp_jobs.handler.steps import Steps
from mcp_jobs.handler.waits.questions import Suspended
from mcp_jobs.handler.waits.requests import Ends, Look, PassOver, Seen
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.journal import Traces
from mcp_jobs.model.questions import Answer, Asked
from mcp_jobs.model.values.codec import Codec
from mcp_jobs.model.waits import CHILDREN, Begun, WaitReason
from mcp_jobs.model.wire import Json, rfc3339

LONGEST_KEY_SHOWN = 80


@dataclass
class Record:
    """What a wait is known by, and where its beginning is kept."""

    key: str
    name: str
    """Its key in the journal."""
    id: str
    known: dict[str, Begun]
    steps: Steps
    reporter: Reporter
    request: Callable[[object], Awaitable[Any]]

    @property
    def shown(self) -> str:
        return repr(self.reporter.redactor.text(self.key)[:LONGEST_KEY_SHOWN])

    @property
    def has_begun(self) -> bool:
        return self.id in self.known

    @property
    def begun(self) -> Begun:
        return self.known[self.id]


class Wait(ABC):
    reason: WaitReason | None = None
    until: float | None = None
    signal: str | None = None
    questions: dict[str, Asked] = {}  # noqa: RUF012 (replaced, never changed)

    def __init__(self, record: Record, turn: Turn) -> None:
        self.record, self.turn = record, turn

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

    def _finish(self, value: bytes, traces: Traces | None = None) -> bool:
        steps = self.record.steps
        steps.count(value)
        if self.record.has_begun:
            self.turn.started_at = self.record.begun.at or self.turn.started_at
        steps.journal.finish(self.turn, value, traces)
        return True


class Sleep(Wait):
    reason = "sleep"
    until: float

    def __init__(self, record: Record, turn: Turn) -> None:
        super().__init__(record, turn)
        self.until = record.begun.until

    def came_at(self, seen: Seen) -> float | None:
        return self.until if self.until <= seen.now else None

    async def take(self, seen: Seen) -> bool:
        return self._finish(b"null")

    def describe(self, count: int) -> str:
        return f"Sleeping until {rfc3339(self.until)}."


class Receive(Wait):
    reason = "message"
    until: float
    signal: str

    def __init__(self, record: Record, turn: Turn, codec: Codec) -> None:
        super().__init__(record, turn)
        self._codec = codec
        self.until, self.signal = record.begun.until, digest(record.key)

    def add_to(self, look: Look) -> None:
        look.messages.append(self.signal)

    def came_at(self, seen: Seen) -> float | None:
        if message := seen.messages.get(self.signal):
            return min(message.at, self.until)
        return self.until if self.until <= seen.now else None

    async def take(self, seen: Seen) -> bool:
        record, message = self.record, seen.messages.get(self.signal)
        if message is None or message.at > self.until:
            words = f"No fitting message came under {record.shown} in time."
            raise JobError("unanswered", words, "Check that its sender can reach the server.")
        try:
            self._codec.decode(message.data)
        except ValidationError as error:
            problem = error.errors()[0]
            why = ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
            line = f"Passed over a message under {record.shown}, as it does not fit. {why[:200]}"
            record.reporter.say("system.log", level="info", message=line)
            await record.request(PassOver(self.signal, message.position))
            return False
        except ValueError as error:
            raise JobError("invalid_result", f"The message under {record.shown} cannot be read: {error}.") from error
        return self._finish(message.data)

    def describe(self, count: int) -> str:
        return f"Waiting for {self.record.shown}." if count == 1 else f"Waiting for {count} messages."


class Call(Wait):
    reason = "children"
    signal = CHILDREN

    def __init__(self, record: Record, turn: Turn, tool: str) -> None:
        super().__init__(record, turn)
        self._tool = tool

    def add_to(self, look: Look) -> None:
        look.calls.append(self.record.id)

    def came_at(self, seen: Seen) -> float | None:
        ends: Ends | None = seen.children.get(self.record.id)
        return ends.at if ends else None

    async def take(self, seen: Seen) -> bool:
        _, outcomes, child = seen.children[self.record.id]
        value = outcomes if isinstance(outcomes, JobError) else self._value_of(outcomes)
        if isinstance(value, JobError):
            value._child = child
            raise value
        return self._finish(value)

    def describe(self, count: int) -> str:
        return f"Waiting for {self._tool}." if count == 1 else f"Waiting for {count} jobs."

    def _value_of(self, outcomes: list[bytes | JobError]) -> bytes | JobError:
        return outcomes[0]


class Map(Call):
    def __init__(self, record: Record, turn: Turn, tool: str, total: int) -> None:
        super().__init__(record, turn, tool)
        self._total = total

    def add_to(self, look: Look) -> None:
        look.maps[self.record.id] = self._total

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
    """`check` raises `Suspended` with the questions that the answers in `given` leave open, or else their refusal."""

    def __init__(
        self, record: Record, turn: Turn, keys: list[str], given: dict[str, Answer], check: Callable[[], object]
    ) -> None:
        super().__init__(record, turn)
        self._keys, self._given, self._check = keys, given, check

    def came_at(self, seen: Seen) -> float | None:
        return max((answer.get("at", 0.0) for answer in self._news(seen).values()), default=None)

    async def take(self, seen: Seen) -> bool:
        self._given.update(self._news(seen))
        return self.end_if_answered()

    def end_if_answered(self) -> bool:
        try:
            self._check()
        except Suspended as suspended:
            self.questions = suspended.questions
            return False
        except JobError as error:
            refused = [key for key in self._keys if "refusal" in self._given.get(key, {})]
            self.record.steps.journal.fail(self.turn, error, self._traces_of(refused))
            return True
        return self._finish(to_json({key: self._given[key] for key in self._keys}), self._traces_of(self._keys))

    def _traces_of(self, keys: list[str]) -> Traces:
        by_app = any("by_app" in self._given[key] for key in keys)
        return Traces(questions=keys, by_app=True) if by_app else Traces(questions=keys)

    def _news(self, seen: Seen) -> dict[str, Answer]:
        answers = seen.answers
        return {key: answers[key] for key in self.questions if key in answers and answers[key] != self._given.get(key)}
