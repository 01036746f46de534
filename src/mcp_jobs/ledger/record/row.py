"""A job's row, and the one way to add an event to it.

`JobRow.record` consults the state machine and updates the snapshot, and it runs while the row is locked.
So an illegal event cannot be stored, and a snapshot cannot disagree with its events.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self, TypedDict

from pydantic_core import from_json

from mcp_jobs.ledger.database import Row
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.files import Source, StoredFile, as_shown
from mcp_jobs.model.questions import Answer, OpenQuestion
from mcp_jobs.model.snapshot import Snapshot
from mcp_jobs.model.states import ENDS, Status, next_state
from mcp_jobs.model.waits import Suspension, Tally
from mcp_jobs.model.wire import Json, rfc3339

SNAPSHOT_TEXT = 2000  # characters; a snapshot must suit a model's context, and the event has the whole text
STAGES_KEPT = 50
NEVER = 1e18

FIXED_COLUMNS = "number, id, server, owner, tool, key, created_at, parent, root"
# The column `twin` is the field `dedupe_key`, and the column `notes` is the field `state`.
_PLAIN_COLUMNS = "status, sequence, twin, lane, queued_at, worker, fence, cancel_by, ended_at, awaits, holds, mailbox"
CHANGING_COLUMNS = f"{_PLAIN_COLUMNS}, snapshot, notes, due_at"
# What to select for `JobRow.from_stored`. Packed, as Python's SQLite driver gives up the GIL for every column.
COLUMNS = f"json_build_array({FIXED_COLUMNS}, {_PLAIN_COLUMNS}), snapshot, notes"


class Trial(TypedDict):
    """An attempt that follows a loss. `suspects.py` has the rules."""

    since: float
    lenient: bool  # under the default `recover`
    excused: bool  # its loss would not count


class JobState(TypedDict, total=False):
    """What the ledger keeps about a job that no client sees and no statement filters by."""

    fingerprint: str  # of the arguments, to tell a repeated start from a reused key
    secret_mark: tuple[str, str]  # the same for its secrets: the name of a key, and a MAC under that
    folder: str  # the only working folder in which the job may run
    launch: str  # whose background process sees to the job; a child inherits it
    origin: str  # the job that an operator's retry copied; step keys derive from it
    terms: list[str]  # what code must know to run it
    lacked: list[str]  # those of them for which it was set aside
    has_secrets: bool  # stays after they are erased
    retry_of: str  # the job that this one retries, which may itself be a retry
    trace: dict[str, str]  # the W3C trace context of the start
    cancel_reason: str
    deadline: float
    time_allowed: float  # the deadline's length, which a retry gets afresh
    recover: int
    cleanup: bool  # a cleanup is owed if the job fails or is canceled
    failures: int
    losses: int
    strikes: int  # losses since the last sign of health
    trial: Trial
    cleanups: int
    lease_until: float
    wake_at: float
    writes: int  # of the current attempt, so that a write whose outcome was unknown can be repeated
    questions: dict[str, OpenQuestion]
    answers: dict[str, Answer]
    rounds: dict[str, int]  # how often a question has been asked, if more than once
    asked_in_place: int  # how many questions its handler has waited for without leaving its slot
    handed_over: bool  # its task has ended with a question, for clients that have no forms
    stages: list[str]
    has_partials: bool
    has_text: bool
    has_steps: bool
    caller: Literal["stdio", "other"]  # how it came, if an MCP caller started it
    sizes: dict[str, int]  # of the result's payloads, in bytes
    suspension: Suspension
    signals: int  # counts what may wake the job, so that a run cannot be suspended past something that it has not seen
    still_open: dict[str, OpenQuestion]  # the questions of a job that something else has woken
    mailbox_secret: str
    exclusive: str  # the key's text
    # Files.
    links: str  # what their URIs begin with, if the caller's transport says
    files: dict[str, StoredFile]  # the attached ones, by name. Once this is there, the job holds its folder
    inputs: dict[str, StoredFile]  # by the digest of the argument
    to_copy: dict[str, Source]  # the inputs that are not yet in the store
    unlisted: list[StoredFile]  # not listed, but what a retry has kept may link to them
    # Of a parent.
    open_children: int  # those that have not retired
    maps: dict[str, Tally]
    # Of a root.
    descendants: int
    passed_down: list[str]  # the latest of its descendants' questions that were answered on it
    # Of a child.
    ancestors: list[str]  # from the root down
    lineage: str  # the same for the child that a retry of the root would start in its place
    kept_by: int  # the root, if that is a retry and may have such children's results
    wait: str  # the parent's call or map that made it
    held_above: dict[str, str]  # for each key that an ancestor holds, the nearest such ancestor


class NewEvent(NamedTuple):
    type: str
    sequence: int
    body: str
    subject: str | None


@dataclass(slots=True)
class JobRow:
    """A job as stored. A change works on a `draft`, so a row that was handed out never changes."""

    number: int
    id: str
    server: str
    owner: str
    tool: str
    key: str | None
    created_at: float
    parent: str | None = None
    root: str = ""
    status: Status = "pending"
    sequence: int = 0
    dedupe_key: str | None = None  # what a repeated call looks for, while it may join this job
    lane: str | None = None  # the queue in which the job waits for a worker
    queued_at: float | None = None
    worker: str | None = None
    fence: int = 0
    cancel_by: float | None = None
    ended_at: float | None = None
    awaits: str | None = None  # the line in which the job stands
    holds: str | None = None  # the exclusive line whose turn it has
    mailbox: str | None = None
    snapshot: Json = field(default_factory=dict)  # the snapshot, in its wire form
    state: JobState = field(default_factory=JobState)
    # Only on a draft: the transaction's time, and what to write with the row. None deletes a payload.
    now: float = 0.0
    new_events: list[NewEvent] = field(default_factory=list)
    new_payloads: dict[str, bytes | None] = field(default_factory=dict)
    for_children: tuple[tuple[str, str, object], ...] = ()  # answers to pass down: the job, its key, the value
    arguments: bytes | None = None  # only on a claim, and only if they were at hand

    @classmethod
    def from_stored(cls, stored: Row) -> Self:
        columns, snapshot, state = stored
        row = cls(*from_json(columns))
        row.snapshot, row.state = from_json(snapshot), from_json(state)
        return row

    def _fixed_values(self) -> tuple[Any, ...]:
        return (
            self.number,
            self.id,
            self.server,
            self.owner,
            self.tool,
            self.key,
            self.created_at,
            self.parent,
            self.root,
        )

    def _plain_values(self) -> tuple[Any, ...]:
        queue = self.dedupe_key, self.lane, self.queued_at
        waits = self.awaits, self.holds, self.mailbox
        return self.status, self.sequence, *queue, self.worker, self.fence, self.cancel_by, self.ended_at, *waits

    def to_stored(self) -> tuple[Any, ...]:
        """The values of the fixed columns, then of the changing ones."""
        return *self._fixed_values(), *self._plain_values(), dumps(self.snapshot), dumps(self.state), self.due_at

    def draft(self, now: float) -> "JobRow":
        """A copy to change. It is shallow: replace a nested value, never edit it."""
        changing: tuple[Any, ...] = self.snapshot.copy(), self.state.copy(), now
        return JobRow(*self._fixed_values(), *self._plain_values(), *changing)

    def differs_from(self, other: "JobRow") -> bool:
        if self.fence != other.fence or self.sequence != other.sequence:  # as for nearly every change
            return True
        return (self._plain_values(), self.state) != (other._plain_values(), other.state)

    @property
    def ended(self) -> bool:
        return self.ended_at is not None

    @property
    def is_tied(self) -> bool:
        """Whether a change of this job may change another."""
        return bool(self.parent or self.awaits or self.holds or self.for_children or "open_children" in self.state)

    def has_ended_by(self, sequence: int) -> bool:
        """Whether a reader who has seen event number `sequence` has seen the end."""
        return self.ended and self.sequence <= sequence

    @property
    def attempt(self) -> int:
        return int(self.snapshot["attempt"])

    @property
    def needs_only_arguments(self) -> bool:
        return self.attempt == 1 and not (self.ended or "origin" in self.state or "has_secrets" in self.state)

    @property
    def due_at(self) -> float | None:
        """When time alone next changes this job."""
        state = self.state
        if self.ended and self.worker is None and "wake_at" not in state:
            return NEVER if "open_children" in state else None  # retention spares any job that has a due time
        times = [state.get("lease_until"), state.get("wake_at"), state.get("deadline"), self.cancel_by]
        if "questions" in state:
            times += [question["expires_at"] for question in state["questions"].values() if "job" not in question]
        if "suspension" in state:
            times.append(state["suspension"].get("until"))
        return min(filter(None, times), default=None)

    def to_snapshot(self) -> Snapshot:
        return Snapshot.model_validate(self.snapshot)

    def record(self, event_type: str, *, subject: str | None = None, **fields: Any) -> None:
        """Add an event, with fields by their wire names. Raises `IllegalTransition` if the table forbids it.

        `subject` is stored beside the event, and is cheap to read however large that is.
        """
        self.status = next_state(self.status if self.sequence else None, event_type)
        self.sequence += 1
        timestamp = rfc3339(self.now)
        fields = {name: value for name, value in fields.items() if value is not None or name == "data"}
        if event_type == "job.progress":
            fields["percentage"] = min(100, max(fields["percentage"], self.snapshot["percentage"]))
        event = {
            "eventId": f"evt_{self.id[4:]}_{self.sequence}",
            "type": event_type,
            "jobId": self.id,
            "sequence": self.sequence,
            "timestamp": timestamp,
            **fields,
        }
        body = dumps(event)
        self.new_events.append(NewEvent(event_type, self.sequence, body, subject))
        self._show(event_type, _clipped(fields) if len(body) > SNAPSHOT_TEXT else fields)
        self.snapshot.update(status=self.status, sequence=self.sequence, updatedAt=timestamp)
        self.snapshot.setdefault("createdAt", timestamp)

    def _show(self, event_type: str, fields: Json) -> None:
        snapshot = self.snapshot
        if self.status in ENDS:
            self.ended_at = self.now
            self.hide("etaSeconds", "questions", "cancelRequested", "message", "waitingFor", "wakesAt")
        match event_type:
            case "job.created":
                snapshot.update(jobId=self.id, tool=self.tool, status=self.status, percentage=0, attempt=0)
                if self.parent:
                    snapshot["parentId"] = self.parent
                if self.state.get("files"):  # a retry has kept them
                    self._show_files()
            case "job.file":
                self._show_files()
            case "job.progress":
                self.hide("message", "etaSeconds")
                snapshot.update(fields)
                stages = self.state.get("stages", [])
                if fields["stage"] not in stages:
                    self.state["stages"] = [*stages[-STAGES_KEPT:], fields["stage"]]
            case "job.partial":
                self.state["has_partials"] = True
            case "job.text":
                self.state["has_partials"] = self.state["has_text"] = True
            case "job.retrying":
                self.hide("etaSeconds")
                snapshot["message"] = f"{fields['message']} (runs again at {fields['retryAt']})"
            case "job.input_required":
                self.hide("etaSeconds", "waitingFor", "wakesAt")
                snapshot.update(fields)
            case "job.suspended":
                self.hide("etaSeconds", "wakesAt")
                snapshot.update(waitingFor=fields["reason"], message=fields["message"])
                if "until" in fields:
                    snapshot["wakesAt"] = fields["until"]
            case "job.resumed":
                self.hide("questions")
            case "job.cancel_requested":
                snapshot["cancelRequested"] = True
            case "job.completed":
                snapshot.update(fields, percentage=100)
            case "job.failed":
                snapshot["error"] = fields
            case "job.canceled" if "reason" in fields:
                snapshot["message"] = fields["reason"]
            case "system.warning":
                snapshot["warning"] = fields

    def _show_files(self) -> None:
        self.snapshot["files"] = [*map(as_shown, self.state["files"].values())]

    def hide(self, *names: str) -> None:
        for name in names:
            self.snapshot.pop(name, None)


def _clipped(fields: Json) -> Json:
    return {
        name: value[:SNAPSHOT_TEXT] + "…" if isinstance(value, str) and len(value) > SNAPSHOT_TEXT else value
        for name, value in fields.items()
    }
