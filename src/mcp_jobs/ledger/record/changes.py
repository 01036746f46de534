"""The writes that are committed in groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mcp_jobs.ledger.record.row import JobRow, ListedFile
from mcp_jobs.ledger.record.state import JobState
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


class Kept(NamedTuple):
    """What a retry takes over from the job that it retries."""

    job: JobRow
    resumes: bool
    """False for a retry from the start, which gets no messages and no callback URLs."""
    positions: Sequence[int] = ()
    """Of entries in the journal."""
    steps: int = 0
    """How many of those are finished steps."""
    files: Sequence[ListedFile] = ()


@dataclass(slots=True)
class Start(Change):
    """Create a job, unless `key` or `dedupe_key` names one. The result is the row of whichever job it is.

    Only `starts.py` makes one.
    """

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
    twin: str | None = None
    """Set with the result: the id of an unfinished twin that it did not join."""
    beside: Sequence["Start"] = ()
    """The starts of identical calls that are open with this one, whose jobs it does not join."""
    environment: str = ""
    """Of the process that makes it, whether or not the job is tied to that."""
    callers_key: str | None = None
    """`key` without the environment, if it is an idempotency key."""
    at: float | None = None
    age: float = 0.0
    """Seconds for which its work has been under way already."""
    line: str | None = None
    """Of a map with `concurrency`."""
    known_result: tuple[HandlerPolicy, Returned] | None = None
    """The result of a child that had completed before its root was retried."""
    retries: Kept | None = None
    schedule: Schedule | None = None
    """The job is created only while this is still the schedule's next time."""
    secret_marks: dict[str, str] = field(default_factory=dict)

    @property
    def lineage(self) -> str:
        return self.state["lineage"]

    @property
    def copies_local_files(self) -> bool:
        return any("path" in source for source in self.state.get("to_copy", {}).values())

    def trace_from(self, carrier: dict[str, str]) -> None:
        self.state["trace"] = carrier

    def complete_with(self, policy: HandlerPolicy, payloads: dict[str, bytes]) -> None:
        """The child had completed before its root was retried, so it need not run."""
        self.known_result, self.line = (policy, Returned(payloads, {})), None
        self.state.pop("to_copy", None)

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
