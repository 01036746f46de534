"""All that one run of a handler starts from. Plain data, so that it can be sent to an isolated process."""

from dataclasses import dataclass
from typing import NamedTuple

from mcp_jobs.handler.limits import Limits
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.questions import Answer
from mcp_jobs.model.steps import Step
from mcp_jobs.model.waits import Begun
from mcp_jobs.model.wire import Json


class Report(NamedTuple):
    """A report of progress."""

    percentage: int
    stage: str
    message: str | None = None
    eta: float | None = None


@dataclass(slots=True, kw_only=True, repr=False)
class AttemptInput:
    job_id: str
    origin: str
    owner: Caller
    attempt: int
    is_cleanup: bool
    is_child: bool
    arguments: Json
    steps: dict[str, Step]
    answers: dict[str, Answer]
    waits: dict[str, Begun]  # by the digest of their names
    signals: int
    public_url: str | None
    mailbox_secret: str | None
    events: int
    progress: Report | None
    stages: list[str]
    partials: dict[str, list[str]]  # by the digest of its key, the digest of each value recorded so far
    texts: dict[str, str]  # as clients have them
    limits: Limits
