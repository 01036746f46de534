"""A registered job: its function, and the rules under which it runs."""

import functools
import inspect
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, Protocol
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from mcp_jobs.handler.definition.exclusive import KeyTemplate
from mcp_jobs.handler.definition.file_arguments import NamedFiles
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import Duration, JobError, to_seconds
from mcp_jobs.model.policy import CLEANUP, HandlerPolicy
from mcp_jobs.model.waits import LONGEST_SLEEP
from mcp_jobs.model.wire import Json


class Cron:
    """The times of `cron="0 3 * * *", tz="Europe/Berlin"`."""

    def __init__(self, expression: str, zone: str) -> None:
        self.expression, self.zone = expression, zone
        try:
            self._zone = ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
            raise ValueError(f'`tz` is the name of a time zone, such as "Europe/Berlin"; got {zone!r}.') from None
        try:
            self.after(time.time())
        except (CronSimError, StopIteration, AttributeError) as error:
            reason = error if isinstance(error, CronSimError) else "It names no time to come"
            raise ValueError(
                f'`cron` is minute, hour, day, month and weekday, such as "0 3 * * *"; got {expression!r}. {reason}.'
            ) from None

    def after(self, moment: float) -> float:
        times = map(datetime.timestamp, CronSim(self.expression, datetime.fromtimestamp(moment, self._zone)))
        return next(at for at in times if at > moment)  # in an hour that repeats, the first may be behind us


class Arguments(NamedTuple):
    """A call's arguments, valid and ready to store."""

    plain: Json
    secret: Json
    fingerprint: str  # the same for calls that mean the same, secrets aside
    terms: Sequence[str] = ()  # those of the handler's that the call uses
    files: NamedFiles | None = None


class Signature(Protocol):
    """Converts between a function's values and JSON. The server supplies it, by its framework's rules."""

    fn: Callable[..., Any]
    job_parameter: str | None
    context_parameter: str | None
    server: Any
    """The framework's server. None in an isolated process."""
    secret_names: set[str]
    collects_generators: bool
    """Whether a generator's items are the result, as a list."""
    file_names: set[str]
    """The parameters that hold an `InputFile`."""

    def prepare(self, arguments: Json) -> Arguments:
        """Validate the arguments of a job that does not exist yet. Raises `JobError`."""

    def bind(self, stored: Json) -> dict[str, Any]:
        """Validate stored arguments afresh, and return the function's keywords. Raises `JobError`."""

    def context(self, services: Any) -> AbstractAsyncContextManager[object]:
        """The framework's `Context`, standing on a run's `ContextServices`."""

    def render(self, value: Any) -> dict[str, bytes]:
        """The payloads of a returned value. `"result"` is its JSON. Raises `JobError`."""

    def explain(self, error: BaseException) -> JobError | None:
        """The caller's view of an exception that the framework treats as a tool's own error."""


@dataclass(frozen=True, kw_only=True)
class Handler:
    name: str
    summary: str
    signature: Signature
    retries: int
    recover: int
    timeout: float | None
    deadline: float | None
    dedupe: bool
    concurrency: int | None
    isolated: bool
    cleanup: Callable[[Any], object] | None
    result_uri: str
    steerable: bool = False
    terms: frozenset[str] = frozenset()
    """The names of its parameters, and of the fields inside them."""
    lenient: bool = False
    has_no_steps: bool = False
    exclusive: KeyTemplate | None = None
    cron: Cron | None = None

    @functools.cached_property
    def policy(self) -> HandlerPolicy:
        terms = self.terms | {CLEANUP} if self.cleanup else self.terms
        return HandlerPolicy(
            self.summary,
            self.recover,
            self.cleanup is not None,
            self.concurrency,
            self.retries,
            self.timeout,
            self.result_uri,
            self.lenient,
            self.has_no_steps,
            terms=terms,
            edition=digest(self.name, sorted(terms), _code_of(self.signature.fn)),
        )

    def terms_for(self, arguments: Arguments) -> list[str]:
        """What code must know to run this job."""
        return [*arguments.terms, CLEANUP] if self.cleanup else [*arguments.terms]


def _code_of(fn: Callable[..., Any]) -> list[str]:
    """A fingerprint of the function's code, by which the removal of a parameter is told from a roll-back."""
    if (code := getattr(inspect.unwrap(fn), "__code__", None)) is None:
        return []
    constants = [repr(value) for value in code.co_consts if isinstance(value, str | int | float)]
    return [code.co_code.hex(), *code.co_names, *constants]


def is_async(fn: object) -> bool:
    while isinstance(fn, functools.partial):
        fn = fn.func
    return inspect.iscoroutinefunction(fn) or inspect.iscoroutinefunction(type(fn).__call__)


def runs_on_loop(fn: object) -> bool:
    return is_async(fn) or inspect.isasyncgenfunction(fn)


def checked_seconds(name: str, duration: Duration, *, zero: bool = False) -> float:
    """A duration from configuration, refused at once if it makes no sense."""
    try:
        seconds = to_seconds(duration)
    except (TypeError, ValueError):
        seconds = -1
    if not (0 < seconds < float("inf") or (zero and seconds == 0)):
        least = "0 or more" if zero else "more than 0"
        raise ValueError(f"`{name}` must be a timedelta or a finite number of seconds, {least}; got {duration!r}.")
    return seconds


def checked_moment(name: str, moment: datetime) -> float:
    if not isinstance(moment, datetime) or moment.utcoffset() is None:
        raise ValueError(f"`{name}` must be a datetime with a time zone, as from datetime.now(UTC); got {moment!r}.")
    if (seconds := moment.timestamp()) > time.time() + LONGEST_SLEEP:
        raise ValueError(f"`{name}` must be within 30 years; got {moment}.")
    return max(seconds, 1.0)


def checked_count(name: str, count: int, least: int = 0) -> int:
    if not isinstance(count, int) or count < least:
        raise ValueError(f"`{name}` must be a whole number, {least} or more; got {count!r}.")
    return count
