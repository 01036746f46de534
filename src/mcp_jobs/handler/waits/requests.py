"""What an attempt asks of its worker in order to wait, and what it is told. A wait's `id` is the digest of its name."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from mcp_jobs.handler.definition.spec import Arguments
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.outcomes import Suspending
from mcp_jobs.model.questions import Answer
from mcp_jobs.model.waits import Begun, Tally


@dataclass
class Begin:
    """Fix a wait's time, by the ledger's clock. Answered with its `Begun`."""

    id: str
    seconds: float = 0.0
    at: float | None = None


@dataclass
class Remember:
    id: str
    begun: Begun


@dataclass
class Look:
    """Answered with `Seen`."""

    messages: list[str]  # the digests of their keys
    calls: list[str]
    maps: dict[str, int]  # with how many children


class Message(NamedTuple):
    position: int
    at: float
    data: bytes


class Ends(NamedTuple):
    """How a call or a map came out: each child's result or error, or else the one error that stopped it."""

    at: float
    outcomes: list[bytes | JobError] | JobError
    child: str | None = None
    """The id of a call's child, or of the child that stopped a map."""


class Seen(NamedTuple):
    now: float
    signals: int
    answers: dict[str, Answer]
    messages: dict[str, Message]
    children: dict[str, Ends]
    secrets: list[str]  # all that the job knows of by now, as a child's result may bring more


@dataclass
class Watch:
    """Answered once the job's count of signals is no longer this."""

    signals: int


@dataclass
class Rest:
    """Suspend the job, and keep its handler in memory. Answered with whether the handler goes on from there."""

    suspending: Suspending


@dataclass
class GiveUpChildren:
    id: str


@dataclass
class PassOver:
    key: str
    position: int


@dataclass
class FindTool:
    """Answered with the tool's name and its signature, which for an isolated run is pickled."""

    name: str | None = None
    fn: Callable[..., Any] | None = None
    defined_at: tuple[str, str] | None = None

    @classmethod
    def of(cls, handler: str | Callable[..., Any]) -> Self:
        return cls(handler) if isinstance(handler, str) else cls(fn=handler)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the function as the place of its definition, as another process may name its module otherwise."""
        return type(self), (self.name, None, self.fn and defined_at(self.fn))


def defined_at(fn: Callable[..., Any]) -> tuple[str, str] | None:
    code = getattr(inspect.unwrap(fn), "__code__", None)
    return (str(Path(code.co_filename).resolve()), code.co_qualname) if code else None


@dataclass
class StartChildren:
    """Some of a wait's children, from number `first`."""

    id: str
    tool: str
    first: int
    arguments: list[Arguments]
    total: int
    tally: Tally | None  # of a map
    fingerprint: str


@dataclass(frozen=True)
class Throttle:
    name: str
    limit: int
    per: float
