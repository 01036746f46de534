"""One run of an agent in a job, whatever its framework: its steps' keys, its text, its steering and its approvals.

A later attempt runs the agent's loop again from the start. Each request and tool call then gets its stored value, so
the framework rebuilds the history by itself, and no step needs to store it.
"""

import asyncio
import itertools
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from mcp_jobs.handler.attempt import AttemptState, running_attempt
from mcp_jobs.handler.job import Job
from mcp_jobs.handler.output.reporter import current_step
from mcp_jobs.handler.steps import step_around_agent
from mcp_jobs.handler.waits.waiting import calling_thread
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.values.codec import json_of

START = "/agent"
"""Ends the key of a run's first step, whose value is a digest of the prompt."""
LONGEST_MESSAGE = 200
PATIENCE, POLL = 2.0, 0.01  # seconds that a run with an unknown prompt leaves to those with known ones
REFUSED = "The user did not allow this call."
OTHER_PROMPT = "The agent {!r} has another prompt than in an earlier attempt. It keeps its finished requests and calls."

T = TypeVar("T")
Questions = Mapping[str, Callable[[dict[str, Any]], str]]
"""By a tool's name, a function that words the question of its approval from the call's arguments."""


class Approval(BaseModel):
    approved: bool = Field(title="Allow it")
    reason: str = Field("", title="If not, what should the agent know?")


class _Runs:
    """What the runs of one attempt share."""

    def __init__(self, attempt: AttemptState) -> None:
        self.steering: list[str] = []
        self.ids = Counter[str]()
        self.by_id: dict[tuple[str, str | None], AgentRun] = {}
        self._taken: set[str] = set()
        self._give_up_at: float | None = None
        self._unclaimed = {
            key.removesuffix(START): from_json(json_of(entry.value))
            for key, entry in attempt.journal.finished.copy().items()
            if key.endswith(START)
        }
        """By key, the prompts of the earlier attempts' runs that this attempt has not come to."""

    async def claim(self, name: str, prompt: str) -> str:
        """The key of a run: its agent's name, and from the second run on its number.

        Parallel runs may begin in another order than before, so the prompt decides which is which. But a prompt may
        also differ between attempts, as one with the date does. Then the order decides.
        """
        while earlier := [key for key in [*self._unclaimed] if name in (key, key.rpartition("#")[0])]:
            if same := next((key for key in earlier if self._unclaimed.get(key) == prompt), None):
                return self._take(same)
            self._give_up_at = self._give_up_at or time.monotonic() + PATIENCE
            if time.monotonic() >= self._give_up_at:
                break
            await asyncio.sleep(POLL)
        keys = (_numbered(name, number) for number in itertools.count(1))
        return self._take(next(key for key in keys if key not in self._taken))

    def _take(self, key: str) -> str:
        self._taken.add(key)
        self._unclaimed.pop(key, None)
        return key


def _runs_of(attempt: AttemptState) -> _Runs:
    runs: _Runs = attempt.agent_runs or _Runs(attempt)
    attempt.agent_runs = runs
    return runs


def new_run_id(name: str) -> str | None:
    """For a run that is about to begin: unique, and the same in every attempt. None outside a job."""
    if (attempt := running_attempt.get()) is None:
        return None
    ids, name = _runs_of(attempt).ids, _within_step(name)
    ids[name] += 1
    return f"{attempt.input.job_id}-{digest(name, ids[name])[:12]}"


@contextmanager
def around_agent() -> Iterator[None]:
    """Around an agent whose tool calls may not all be steps."""
    token = step_around_agent.set(current_step.get())
    try:
        yield
    finally:
        step_around_agent.reset(token)


class AgentRun:
    """Works on any event loop, as a `def` handler or tool runs its agent on a loop of its own."""

    def __init__(self, attempt: AttemptState, name: str, key: str) -> None:
        self._name = name
        self.key = key
        """Begins the keys of its steps and questions, and is the key of its text."""
        self._runs = _runs_of(attempt)
        self._attempt, self._job = attempt, Job(attempt)
        self._outer_step = current_step.get()
        self._counts = Counter[str]()
        self._calls: dict[str, str] = {}
        self._steered = 0

    @classmethod
    async def begin(cls, name: str, prompt: object) -> "AgentRun":
        async def start() -> str:
            return asked

        attempt = running_attempt.get()
        assert attempt
        asked = digest(to_json(prompt, bytes_mode="base64", fallback=lambda each: type(each).__name__).decode())
        run = cls(attempt, name, await _runs_of(attempt).claim(_within_step(name), asked))
        # The replay keeps watching a task that has taken a step, and a framework may idle in this one all the while.
        if await asyncio.create_task(run._on_jobs_loop(lambda: run._job.step(run.key + START, start))) != asked:
            attempt.journal.tell_of_change(OTHER_PROMPT.format(run.key[:200]))
        run._steered = len(run._runs.steering)
        return run

    @classmethod
    async def find_or_begin(cls, name: str, run_id: str | None, prompt: object) -> "AgentRun":
        attempt = running_attempt.get()
        assert attempt
        by_id = _runs_of(attempt).by_id
        return by_id.get((name, run_id)) or by_id.setdefault((name, run_id), await cls.begin(name, prompt))

    @property
    def is_current(self) -> bool:
        """False inside one of its own steps."""
        return current_step.get() == self._outer_step

    async def step(self, name: str, work: Callable[[], Awaitable[Any]]) -> Any:
        """The stored value of `work`. The same name may come again, but not from two tasks at once."""
        key, own_loop = self._next_key(name), asyncio.get_running_loop()

        async def on_own_loop() -> Any:
            return await _on_loop(own_loop, work)

        return await self._on_jobs_loop(lambda: self._job.step(key, on_own_loop))

    async def request(self, name: str, send: Callable[[], Awaitable[Any]]) -> Any:
        """A request that failed leaves its key to the next try, which takes back the text that it had written."""
        try:
            return await self.step(name, send)
        except Exception:
            self._counts[name] -= 1
            raise

    def expect(self, calls: Iterable[tuple[str, str]]) -> None:
        """Number the tool calls of a response, given as ids and names. They may then run in any order."""
        for call_id, tool in dict(calls).items():
            self._calls.pop(call_id, None)  # some models use the same ids in each response
            self.name_of_call(call_id, tool)

    def name_of_call(self, call_id: str, tool: str) -> str:
        """A call that no response of this run made, such as one from a resumed history, is numbered as it comes."""
        if call_id not in self._calls:
            self._counts[kind := f"tool:{tool}"] += 1
            self._calls[call_id] = f"{kind}:{self._counts[kind]}"
        return self._calls[call_id]

    async def call_tool(self, call_id: str, tool: str, arguments: object, work: Callable[[], Awaitable[Any]]) -> Any:
        async def announced() -> Any:
            message = self._attempt.redactor.text(f"Calling {_shown(tool, arguments)}")
            self._job.progress(message=message if len(message) <= LONGEST_MESSAGE else f"{message[:LONGEST_MESSAGE]}…")
            return await work()

        return await self.step(self.name_of_call(call_id, tool), announced)

    def write(self, text: str) -> None:
        self._job.write(self.key, text)

    def end_paragraph(self) -> None:
        """After a response's text, if another response will follow."""
        self.write("\n\n")

    def warn(self, message: str) -> None:
        self._job.warn(message)

    async def steering(self, after: str = "") -> list[str]:
        """The texts that are new to this run. Runs that go on side by side all get them, and a run in a step none."""
        if self._outer_step is not None or not self._attempt.input.is_steerable:
            return []

        async def read() -> list[str]:
            self._runs.steering += await self._job.messages(key)
            texts, self._steered = self._runs.steering[self._steered :], len(self._runs.steering)
            return texts

        key = self._next_key(f"{after}/steering" if after else "steering")
        return await self._on_jobs_loop(read)

    async def refusal_of(self, call_id: str, tool: str, arguments: object, questions: Questions) -> str | None:
        """Ask the user. None if the call is allowed, and else what the model should be told."""
        if self._outer_step is not None:
            raise cannot_ask(tool, self._outer_step)
        key = self._next_key(f"{self.name_of_call(call_id, tool)}/approval")
        question = self._question(tool, arguments, questions)
        self._job.progress(message=f"Waiting for approval of {tool}")
        try:
            answer = await self._on_jobs_loop(lambda: self._job.ask(key, question, Approval, by="user"))
        except JobError as error:
            if error.code == "declined":
                return REFUSED
            raise
        return None if answer.approved else f"{REFUSED} {answer.reason}".strip()

    def _question(self, tool: str, arguments: Any, questions: Questions) -> str:
        if tool in questions:
            try:
                return questions[tool](from_json(arguments or "{}") if isinstance(arguments, str) else arguments)
            except Exception as error:  # a model may give arguments that the function does not expect
                self.warn(f"The function that words the question for {tool} raised {type(error).__name__}.")
        return f"The agent {self._name} wants to call {_shown(tool, arguments)}. Do you allow it?"

    def _next_key(self, name: str) -> str:
        self._counts[name] += 1
        return f"{self.key}/{_numbered(name, self._counts[name])}"

    async def _on_jobs_loop(self, call: Callable[[], Awaitable[T]]) -> T:
        if asyncio.get_running_loop() is self._attempt.loop:
            return await call()
        self._attempt.checkpoint()
        thread = threading.current_thread()

        async def for_thread() -> T:
            calling_thread.set(thread)
            return await call()

        return await _on_loop(self._attempt.loop, for_thread)


def cannot_ask(tool: str, step: str) -> JobError:
    message = f"The tool {tool!r} needs an approval, but its agent runs inside the step {step!r}, which cannot wait."
    return JobError("invalid_question", message, "Run that agent outside any step, or have the outer tool approved.")


async def _on_loop(loop: asyncio.AbstractEventLoop, call: Callable[[], Awaitable[T]]) -> T:
    async def awaited() -> T:
        return await call()

    if loop is asyncio.get_running_loop():
        return await call()
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(awaited(), loop))


def _within_step(name: str) -> str:
    return name if (step := current_step.get()) is None else f"{step}/{name}"


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}#{number}"


def _shown(tool: str, arguments: object) -> str:
    text = arguments if isinstance(arguments, str) else to_json(arguments, bytes_mode="base64", fallback=str).decode()
    return tool if text in ("", "{}") else f"{tool} with {text}"
