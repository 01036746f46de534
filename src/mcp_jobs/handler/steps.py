"""The steps of one run: which are finished, and how their values get to JSON and back."""

import functools
import inspect
import threading
import time
import typing
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

from pydantic import PydanticUserError, ValidationError
from pydantic_core import from_json

from mcp_jobs.handler.drafts import Drafts
from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.output.texts import Texts
from mcp_jobs.model.errors import JobCanceled, JobError
from mcp_jobs.model.steps import Step, Traces
from mcp_jobs.model.values.codec import DECLARE_IT, Codec, HoldsSecret, codec_for, json_of
from mcp_jobs.model.values.readable import warn_of_change

current_step: ContextVar[str | None] = ContextVar("current_step", default=None)


class Steps(Mapping[str, Any]):
    """As a mapping: each finished step's value, as JSON data."""

    def __init__(self, given: AttemptInput, store: Callable[[Step], Future[None]], texts: Texts) -> None:
        self._texts = texts
        self._finished = given.steps
        self._size = sum(len(json_of(step.value)) for step in given.steps.values())
        self._repairs = sum(len(step.value) for step in given.steps.values()) - self._size
        self._warned: set[tuple[Codec, str]] = set()
        self._limits = given.limits
        self._store = store
        self._used: set[str] = set()
        self._drafts: Drafts | None = None
        self._last_stored: Future[None] | None = None
        self._lock = threading.Lock()
        self.under_way: set[str] = set()
        self.on_idle: Callable[[], None] | None = None
        self.closed = False
        """Set once the run is over. `asyncio.gather` leaves its other tasks going, and they must begin no step."""

    def __getitem__(self, key: str) -> Any:
        return from_json(json_of(self._finished[key].value))

    def __contains__(self, key: object) -> bool:
        return key in self._finished

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._finished))

    def __len__(self) -> int:
        return len(self._finished)

    def __repr__(self) -> str:
        return repr(dict(self))

    def reserve(self, key: str) -> None:
        """Take a key for this run."""
        if not isinstance(key, str):
            raise TypeError(f"A step's key must be a string, not {type(key).__name__}.")
        if self.closed:
            raise JobCanceled
        with self._lock:
            if key in self._used:
                hint = 'Give each step and each wait its own key, such as f"fetch-{item.id}".'
                raise JobError("duplicate_step", f"The step key {key!r} was used twice in one run.", hint)
            self._used.add(key)

    def release(self, key: str) -> None:
        self._used.discard(key)

    @contextmanager
    def using(self, key: str) -> Iterator[None]:
        """Around a step. One that raises frees its key."""
        self.reserve(key)
        self.under_way.add(key)
        token = current_step.set(key)
        try:
            with self._texts.in_step(key, self._finished.get(key)):
                yield
        except BaseException as error:
            self.release(key)
            if isinstance(error, SystemExit):  # from a task of its own, it would stop the whole event loop
                raise RuntimeError(f"The step {key!r} raised {error!r}") from error
            raise
        finally:
            current_step.reset(token)
            self.under_way.discard(key)
            if (on_idle := self.on_idle) and not self.under_way:
                on_idle()

    def save(self, key: str, codec: Codec, value: object, started_at: float) -> Future[None]:
        """Store what a step returned. The future is done once that is on disk."""
        try:
            encoded, changed = codec.encode(value, room=self._limits.result - self._repairs)
        except HoldsSecret:
            hint = "Fetch the secret outside a step, or in the step that uses it."
            message = f"The step {key!r} returned a secret, which cannot be stored."
            raise JobError("invalid_result", message, hint) from None
        except ValueError as error:
            raise _unfit(key, "returned", error) from error
        # Once for a function's field, as a fan-out has thousands of steps.
        if fresh := [path for path in changed if (codec, path) not in self._warned]:
            self._warned.update((codec, path) for path in fresh)
            warn_of_change(f"The value of the step {key!r}", fresh, DECLARE_IT)
        traces = Traces(pieces=pieces) if (pieces := self._texts.written_by(key)) else Traces()
        if self._drafts and (drafts := self._drafts.replaced_by(key)):
            traces["drafts"] = drafts
        return self.keep(key, encoded, started_at, traces or None)

    def note_attachment(self, name: str) -> bool:
        """Returns whether a finished step has replaced this file, in an earlier run."""
        self._drafts = self._drafts or Drafts(self._finished, self._used)
        return self._drafts.note(name, current_step.get())

    def keep(self, key: str, encoded: bytes, started_at: float, traces: Traces | None = None) -> Future[None]:
        size = len(json_of(encoded))
        with self._lock:
            if self._last_stored and key in self._finished:  # by the thread of a try that the handler gave up on
                return self._last_stored
            hint = "Keep bulk in a file or a database, and return its name."
            check_size(self._limits, "result", self._size + size, "The job's steps", hint)
            self._size += size
            self._repairs += len(encoded) - size
            step = self._finished[key] = Step(key, started_at, time.time(), encoded, traces)
            self._last_stored = self._store(step)
            return self._last_stored

    def stored(self, key: str) -> bytes:
        return self._finished[key].value

    def read(self, key: str, codec: Codec) -> Any:
        try:
            return codec.decode(self._finished[key].value, f"The value of the step {key!r}")
        except ValueError as error:
            raise _unfit(key, "stored", error) from error


def _unfit(key: str, verb: str, error: ValueError) -> JobError:
    # A validation error would quote the value, which is not the caller's to see.
    reason = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
    message = f"The step {key!r} {verb} a value that is not JSON of its function's return type: {reason}"
    return JobError("invalid_result", message, "This is a fault in the tool. Tell the server's operator.")


def codec_of_return(key: str, fn: Callable[..., Any]) -> Codec:
    """For a step's values. Ask before the step runs: work whose value cannot be stored would be done in vain."""
    if not callable(fn):
        if inspect.iscoroutine(fn):
            fn.close()
        raise TypeError(f"Give the step {key!r} a function and its arguments, as in job.step(key, fetch, url).")
    try:
        return codec_for(_return_type(fn))
    except (NameError, PydanticUserError) as error:
        reason = str(error).partition("\n")[0].partition(". ")[0]
        hint = "Return JSON data, or a dataclass or pydantic model that is defined or imported at module level."
        raise JobError("invalid_result", f"The step {key!r} has no usable return type: {reason}", hint) from error


def _return_type(fn: Callable[..., Any]) -> Any:
    while isinstance(fn, functools.partial):
        fn = fn.func
    if inspect.isclass(fn):
        return Any
    if not inspect.isroutine(fn) and not hasattr(fn, "__wrapped__"):
        fn = type(fn).__call__
    annotation = getattr(fn, "__annotations__", {}).get("return", Any)
    if not isinstance(annotation, type):  # only this one: parameters may name types that exist just for the checker
        holder = SimpleNamespace(__annotations__={"return": annotation})
        names = getattr(inspect.unwrap(fn), "__globals__", {})
        annotation = typing.get_type_hints(holder, names, include_extras=True)["return"]
    if annotation is typing.Self and inspect.ismethod(fn):
        return fn.__self__ if inspect.isclass(fn.__self__) else type(fn.__self__)
    return typing.get_args(annotation)[-1] if typing.get_origin(annotation) in (Awaitable, Coroutine) else annotation
