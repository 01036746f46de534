"""All that an attempt starts from. Plain data, so that it can be sent to an isolated process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mcp_jobs.handler.limits import Limits
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.journal import EarlierReports, Entry
from mcp_jobs.model.waits import Begun
from mcp_jobs.model.wire import Json


class Report(NamedTuple):
    """A report of progress."""

    percentage: int
    stage: str
    message: str | None = None
    eta: float | None = None
    step: str | None = None  # in which it was made


@dataclass(slots=True, kw_only=True, repr=False)
class AttemptInput:
    job_id: str
    origin: str
    earlier_origins: Sequence[tuple[int, str]]
    owner: Caller
    attempt: int
    is_cleanup: bool
    is_child: bool
    is_steerable: bool = False
    is_isolated: bool = False
    arguments: Json
    secrets: list[str]  # the text of each that the job knows of
    journal: list[Entry]
    waits: dict[str, Begun]  # by the digest of their names
    has_waited: bool  # the previous attempt ended in a wait
    signals: int
    public_url: str | None
    mailbox_secret: str | None
    events: int
    progress: Report | None
    stages: list[str]
    reports: EarlierReports | None
    texts: dict[str, str]  # as clients have them
    limits: Limits
