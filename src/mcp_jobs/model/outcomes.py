"""How an attempt can come out. `ledger/record/lifecycle.py` says what each outcome does to the job."""

import io
import json
from dataclasses import dataclass, field
from typing import TypedDict

from mcp_jobs.model.questions import Asked
from mcp_jobs.model.waits import Suspension
from mcp_jobs.model.wire import Json

SEALED = "sealed"
"""The payload of a result that holds a secret: a line with its real payloads' sizes, and then those, encrypted."""

LEARNED_SECRETS = "learned_secrets"
"""The payload that lists, encrypted, the secrets that a parent knows. What is sent to it is searched for them."""


def packed(payloads: dict[str, bytes]) -> bytes:
    """A result's payloads as one: a line with their sizes, followed by them."""
    sizes = json.dumps({name: len(data) for name, data in payloads.items()})
    return b"".join([sizes.encode(), b"\n", *payloads.values()])


def unpacked(data: bytes) -> dict[str, bytes]:
    rest = io.BytesIO(data)
    return {name: rest.read(size) for name, size in json.loads(rest.readline()).items()}


class Cause(TypedDict, total=False):
    """Where the exception that ended an attempt came from."""

    exception: str  # its class and the start of its text, which only the operator may see
    step: str  # the key of the step that raised it
    child: str  # the id of the child whose failure it is


@dataclass
class Returned:
    payloads: dict[str, bytes]
    fields: Json


@dataclass
class Failed:
    """A `JobError`: words for the caller, and no retry."""

    error: Json
    traceback: str
    cause: Cause = field(default_factory=Cause)
    payloads: dict[str, bytes] = field(default_factory=dict)
    """All that the tool said, if that is more than a snapshot holds."""


@dataclass
class Crashed:
    """Any other exception. Its text may hold anything, so only the operator sees it."""

    traceback: str
    cause: Cause = field(default_factory=Cause)


@dataclass
class Snoozed:
    seconds: float
    message: str


@dataclass
class Suspending:
    questions: dict[str, Asked]
    suspension: Suspension
    signals: int = 0
    """The job's count of signals when the attempt last looked."""


class TimedOut:
    pass


class HandedBack:
    """The worker is stopping, or the job is no longer this attempt's to finish."""


@dataclass
class Lost:
    """The process that did the work has died, though the worker lives."""

    recover: int | None = None
    """In place of the job's own."""


Outcome = Returned | Failed | Crashed | Snoozed | Suspending | TimedOut | HandedBack | Lost
