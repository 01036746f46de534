"""The steps of one attempt: their keys, their way through the journal, and their values as JSON."""

import asyncio
import hashlib
import inspect
import marshal
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from pydantic import PydanticUserError, ValidationError
from pydantic_core import from_json

from mcp_jobs.handler.drafts import Drafts
from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.output.reporter import current_step
from mcp_jobs.handler.output.texts import Texts
from mcp_jobs.handler.replay.journal import Journal
from mcp_jobs.handler.replay.order import Turn
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobCanceled, JobError
from mcp_jobs.model.journal import Traces
from mcp_jobs.model.values.codec import DECLARE_IT, Codec, HoldsSecret, codec_for, json_of
from mcp_jobs.model.values.declared import return_type_of

OTHER_ARGUMENTS = "The step {!r} has other arguments than in an earlier attempt. It keeps the value that it had then."

step_around_agent: ContextVar[str | None] = ContextVar("step_around_agent", default=None)
"""The step in which a whole agent runs. Its key is no idempotency key for one of that agent's tool calls."""


@dataclass(slots=True)
class StepCall:
    """One call of a step."""

    key: str
    outer: str | None
    """The key of the step inside which this one runs."""
    thread: threading.Thread | None
    """The thread that makes the call, in a `def` handler."""
    arguments: str | None
    started_at: float
    turn: Turn | None = None
    stored: Future[None] | None = None
    """Only of a step within a step, which has no turn."""


class Steps(Mapping[str, Any]):
    """As a mapping: each finished step's value, as JSON data."""

    def __init__(self, given: AttemptInput, journal: Journal, texts: Texts, loop: asyncio.AbstractEventLoop) -> None:
        self.journal = journal
        self._input, self._texts, self._limits = given, texts, given.limits
        self._finished = journal.finished
        self._size = sum(len(json_of(step.value)) for step in self._finished.values())
        self._repairs = sum(len(step.value) for step in self._finished.values()) - self._size
        self._used: set[str] = set()
        self._inner: dict[str, list[str]] = {}
        self._drafts: Drafts | None = None
        self._loop = loop
        self._lock = threading.Lock()
        self.under_way: set[str] = set()
        """The keys of the steps whose functions are running."""
        self.on_idle: Callable[[], None] | None = None

    def __getitem__(self, key: str) -> Any:
        self.journal.looked_up.add(key)
        return from_json(json_of(self._finished[key].value))

    def __contains__(self, key: object) -> bool:
        if is_finished := key in self._finished:
            self.journal.looked_up.add(str(key))
        return is_finished

    def __iter__(self) -> Iterator[str]:
        self.journal.looked_up.update(keys := list(self._finished))
        return iter(keys)

    def __len__(self) -> int:
        return len(self._finished)

    def __repr__(self) -> str:
        return repr(dict(self))

    def step_key(self, key: str | None) -> str:
        """A retry from a step gives new keys to all steps but those that it kept."""
        key = _own_step() if key is None else key
        position = step.position if (step := self._finished.get(key)) else float("inf")
        origins = (origin for last, origin in self._input.earlier_origins if position <= last)
        return digest(next(origins, self._input.origin), key)

    def reserve(self, key: str) -> None:
        """Take a key for this attempt."""
        if not isinstance(key, str):
            raise TypeError(f"A step's key must be a string, not {type(key).__name__}.")
        if self.journal.is_closed:  # `asyncio.gather` leaves its other tasks going, and they must begin no step
            raise JobCanceled
        with self._lock:
            if key in self._used:
                hint = 'Give each step and each wait its own key, such as f"fetch-{item.id}".'
                raise JobError("duplicate_step", f"The step key {key!r} was used twice in one run.", hint)
            self._used.add(key)

    def release(self, key: str) -> None:
        self._used.discard(key)
        for inner in self._inner.pop(key, ()):
            self.release(inner)

    @contextmanager
    def using(self, key: str, args: tuple[Any, ...] = (), thread: threading.Thread | None = None) -> Iterator[StepCall]:
        """Around a step, in the task or thread that calls it. One that raises frees its key."""
        self.reserve(key)
        if (outer := current_step.get()) is not None:
            self._inner.setdefault(outer, []).append(key)
        token = current_step.set(key)
        try:
            with self._texts.in_step(key, self._finished.get(key)):
                yield StepCall(key, outer, thread, _digest_if_plain(args), time.time())
        except BaseException as error:
            self.release(key)
            if isinstance(error, SystemExit):  # from a task of its own, it would stop the whole event loop
                raise RuntimeError(f"The step {key!r} raised {error!r}") from error
            raise
        finally:
            current_step.reset(token)

    async def run(self, step: StepCall, work: Callable[[StepCall], Awaitable[None]]) -> bytes:
        """The step's stored value. If it has none, `work` must `keep` one."""

        async def work_in_turn(turn: Turn | None) -> None:
            step.turn = turn
            self.under_way.add(step.key)
            try:
                await work(step)
                if not (turn or step.stored):  # a thread's `keep` may still be in the event loop's queue
                    await asyncio.sleep(0)
                if step.stored:
                    await asyncio.wrap_future(step.stored)
            finally:
                self.under_way.discard(step.key)
                if (on_idle := self.on_idle) and not self.under_way:
                    on_idle()

        if step.outer is None:
            entry = await self.journal.call(step.key, "step", work_in_turn, step.thread)
        else:
            if step.key not in self._finished:
                await self.journal.begin_inner()
                await work_in_turn(None)
            entry = self._finished[step.key]
        if (earlier := entry.traces and entry.traces.get("arguments")) and step.arguments not in (None, earlier):
            self.journal.tell_of_change(OTHER_ARGUMENTS.format(step.key[:200]))
        return entry.value

    def save(self, step: StepCall, codec: Codec, value: object) -> None:
        """Store what a step's function returned. Safe on any thread."""
        try:
            encoded = codec.encode(value, room=self._limits.result - self._repairs)
        except HoldsSecret:
            hint = "Fetch the secret outside a step, or in the step that uses it."
            message = f"The step {step.key!r} returned a secret, which cannot be stored."
            raise JobError("invalid_result", message, hint) from None
        except ValueError as error:
            raise _unfit(step.key, "returned", error) from error
        traces = Traces(pieces=pieces) if (pieces := self._texts.written_by(step.key)) else Traces()
        if self._drafts and (drafts := self._drafts.replaced_by(step.key)):
            traces["drafts"] = drafts
        if step.outer is not None:
            traces["within"] = digest(step.outer)
        if step.arguments:
            traces["arguments"] = step.arguments
        self.keep(step, encoded, traces or None)

    def keep(self, step: StepCall, encoded: bytes, traces: Traces | None) -> None:
        self.count(encoded)
        if asyncio._get_running_loop() is self._loop:
            self._finish(step, encoded, traces)
        else:
            with suppress(RuntimeError):  # the loop has closed under a thread that was left behind
                self._loop.call_soon_threadsafe(self._finish, step, encoded, traces)

    def _finish(self, step: StepCall, encoded: bytes, traces: Traces | None) -> None:
        if step.turn:
            self.journal.finish(step.turn, encoded, traces)
        else:
            step.stored = self.journal.finish_inner(step.key, step.started_at, encoded, traces)

    def count(self, encoded: bytes) -> None:
        """Add a value to what the job's steps take together, or refuse it."""
        size = len(json_of(encoded))
        with self._lock:
            hint = "Keep bulk in a file or a database, and return its name."
            check_size(self._limits, "result", self._size + size, "The job's steps", hint)
            self._size += size
            self._repairs += len(encoded) - size

    def note_attachment(self, name: str) -> bool:
        """Returns whether a finished step has replaced this file, in an earlier attempt."""
        self._drafts = self._drafts or Drafts(self._finished, self._used)
        return self._drafts.note(name, current_step.get())


def _own_step() -> str:
    if (key := current_step.get()) is None:
        raise RuntimeError('Outside a step, `step_key` needs a key, as in job.step_key("charge").')
    if key == step_around_agent.get():
        raise RuntimeError(
            f"This tool call is not a step of its own, so it would share the key of {key!r} with other calls. "
            "Run its agent with mcp_jobs.openai_agents.run in place of `as_tool`, or remove `durable=False`."
        )
    return key


def decoded(key: str, stored: bytes, codec: Codec) -> Any:
    try:
        return codec.decode(stored, f"The value of the step {key!r}")
    except ValueError as error:
        raise _unfit(key, "stored", error) from error


def _digest_if_plain(args: tuple[Any, ...]) -> str | None:
    """`marshal` takes only the built-in types, and its version 2 writes equal values alike."""
    try:
        return hashlib.sha256(marshal.dumps(args, 2)).hexdigest()[:8] if args else None
    except ValueError:
        return None


def _unfit(key: str, verb: str, error: ValueError) -> JobError:
    if not isinstance(error, ValidationError):
        message = f"The step {key!r} {verb} a value that cannot come back as it was: {error}."
        return JobError("invalid_result", message, DECLARE_IT)
    reason = error.errors()[0]["msg"]  # the whole error would quote the value, which is not the caller's to see
    message = f"The step {key!r} {verb} a value that is not of its function's return type: {reason}"
    return JobError("invalid_result", message, "This is a fault in the tool. Tell the server's operator.")


def codec_of_return(key: str, fn: Callable[..., Any]) -> Codec:
    """For a step's values. Ask before the step runs: work whose value cannot be stored would be done in vain."""
    if not callable(fn):
        if inspect.iscoroutine(fn):
            fn.close()
        raise TypeError(f"Give the step {key!r} a function and its arguments, as in job.step(key, fetch, url).")
    try:
        return codec_for(return_type_of(fn))
    except (NameError, PydanticUserError) as error:
        reason = str(error).partition("\n")[0].partition(". ")[0]
        hint = "Return JSON data, or a dataclass or pydantic model that is defined or imported at module level."
        raise JobError("invalid_result", f"The step {key!r} has no usable return type: {reason}", hint) from error
