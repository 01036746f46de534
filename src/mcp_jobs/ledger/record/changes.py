"""The writes that are committed in groups."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mcp_jobs.ledger.record.row import JobRow, JobState
from mcp_jobs.ledger.schedules import Schedule
from mcp_jobs.model.outcomes import Returned
from mcp_jobs.model.policy import HandlerPolicy
from mcp_jobs.model.waits import Tally
from mcp_jobs.model.wire import Json


@dataclass(slots=True, kw_only=True)
class Change:
    """A write, and what became of it. One that is refused changes nothing, and spoils no other."""

    done: Callable[["Change"], None] | None = None
    """Called on the event loop once the change is committed or has failed."""
    result: Any = None
    error: Exception | None = None


@dataclass(slots=True)
class Update(Change):
    """Change a job. `apply` edits a locked draft, or raises to refuse. The result is the row afterwards."""

    job_id: str
    apply: Callable[[JobRow], None]
    parent: str | None = None
    """Locked with the job if it is known, as a lock that is taken later may deadlock."""


@dataclass(slots=True)
class Start(Change):
    """Create a job, unless `key` or `dedupe_key` names one. The result is the row of whichever job it is."""

    owner: str
    tool: str
    payloads: dict[str, bytes]
    state: JobState = field(default_factory=JobState)
    key: str | None = None
    dedupe_key: str | None = None
    joins: bool = False
    deadline: float | None = None
    quota: int | None = None
    joined: bool = False  # set with the result
    at: float | None = None
    line: str | None = None
    """Of a map with `concurrency`."""
    kept: tuple[HandlerPolicy, Returned] | None = None
    """The result of a child that had completed before its root was retried."""
    retries: JobRow | None = None
    """The job whose messages and callback URLs the new one takes over."""
    schedule: Schedule | None = None
    """The job is created only while this is still the schedule's next time."""
    secret_marks: dict[str, str] = field(default_factory=dict)

    def repeats(self, row: JobRow) -> bool:
        """Whether the arguments are those of `row`. Secrets count where this server has the key to compare them."""
        name, mark = row.state.get("secret_mark", ("", ""))
        return row.state["fingerprint"] == self.state["fingerprint"] and self.secret_marks.get(name, mark) == mark


@dataclass(slots=True)
class Spawn(Change):
    """Create children of a job that is still held as `parent` was. If the first exists, they all do."""

    parent: JobRow
    wait: str
    children: list[Start]
    most: int
    payloads: dict[str, bytes] = field(default_factory=dict)
    # Only with the first children of a call or a map:
    reserves: int = 0
    """How many children it will have in all."""
    tally: Tally | None = None


@dataclass(slots=True)
class Send(Change):
    """Keep a message for a job, and wake the job if it waits for one under `key`, which is a digest."""

    job_id: str
    key: str
    data: bytes
    digest: str


@dataclass(slots=True)
class Publish(Change):
    """Add an event of no job to a feed. The result is the event: the first one, if `key` was used before."""

    owner: str
    type: str
    fields: Json
    key: str | None = None
    subject: str | None = None
