"""A job's row, and the one way to add an event to it.

`JobRow.record` consults the state machine and updates the snapshot, and it runs while the row is locked.
So an illegal event cannot be stored, and a snapshot cannot disagree with its events.

Only the ledger touches a row's `state`, which `make lint` checks. Other code reads the row's properties, and changes
it through the transitions in this package.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from pydantic_core import from_json

from mcp_jobs.ledger.database import Row
from mcp_jobs.ledger.record.snapshots import clipped, show_event
from mcp_jobs.ledger.record.state import JobState, times_in
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.files import FILES_SHOWN, Source, StoredFile, as_shown
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.questions import Answer, OpenQuestion
from mcp_jobs.model.snapshot import SNAPSHOT_TEXT, Snapshot
from mcp_jobs.model.states import ENDS, Status, next_state
from mcp_jobs.model.waits import Tally
from mcp_jobs.model.wire import Json, rfc3339

FIXED_COLUMNS = "number, id, server, owner, tool, key, created_at, parent, root"
_PLAIN_COLUMNS = (
    "status, sequence, dedupe_key, lane, queued_at, worker, fence, cancel_by, ended_at, awaits, holds, mailbox"
)
CHANGING_COLUMNS = f"{_PLAIN_COLUMNS}, snapshot, state, due_at, priority"
# For `JobRow.from_stored`. Most columns come as one array, as Python's SQLite driver gives up the GIL for each column.
COLUMNS = f"json_build_array({FIXED_COLUMNS}, {_PLAIN_COLUMNS}), snapshot, state"


class Fenced(Exception):
    """The write came from a worker that no longer holds the job."""


class NewEvent(NamedTuple):
    type: str
    sequence: int
    body: str
    subject: str | None
    ends_attempt: int | None


class ListedFile(NamedTuple):
    role: Literal["attached", "input", "linked"]
    """A linked file is shown nowhere, but a step or a child's result that a retry kept may link to it."""
    key: str
    """An attached file's name, the digest of an input's argument, or a linked file's slot."""
    position: int
    file: StoredFile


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
    awaits: str | None = None  # the line (`lines.py`) in which the job waits for an exclusive key or for room in a map
    holds: str | None = None  # the line of the exclusive key that the job holds
    mailbox: str | None = None  # a digest of the secret by which a callback finds the job
    snapshot: Json = field(default_factory=dict)  # the snapshot, in its wire form
    state: JobState = field(default_factory=JobState)
    # Only on a draft: the transaction's time, and what to write with the row. None deletes a payload.
    now: float = 0.0
    new_events: tuple[NewEvent, ...] = ()
    new_payloads: dict[str, bytes | None] = field(default_factory=dict)
    journal_changes: tuple[JournalChange, ...] = ()
    new_files: tuple[ListedFile, ...] = ()
    given_up: str | None = None  # a call or a map whose children are to be canceled
    for_children: tuple[tuple[str, str, object], ...] = ()  # answers to pass down: the job, its key, the value
    arguments: bytes | None = None  # only on a claim: small or new arguments, if `needs_only_arguments`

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
        derived = self.due_at, self.priority
        return *self._fixed_values(), *self._plain_values(), dumps(self.snapshot), dumps(self.state), *derived

    def draft(self, now: float) -> "JobRow":
        """A copy to change. It is shallow: replace a nested value, never edit it."""
        changing: tuple[Any, ...] = self.snapshot.copy(), self.state.copy(), now
        return JobRow(*self._fixed_values(), *self._plain_values(), *changing)

    def check_fence(self, fence: int) -> None:
        if self.fence != fence:
            raise Fenced(self.id)

    def differs_from(self, other: "JobRow") -> bool:
        if self.fence != other.fence or self.sequence != other.sequence:  # as for nearly every change
            return True
        return (self._plain_values(), self.state) != (other._plain_values(), other.state)

    @property
    def size_of_additions(self) -> int:
        """The bytes of the payloads, events and steps that this draft adds."""
        steps = sum(len(entry.value) for change in self.journal_changes for entry in change.added)
        payloads = sum(len(data or b"") for data in self.new_payloads.values())
        return steps + payloads + sum(len(event.body) for event in self.new_events)

    @property
    def ended(self) -> bool:
        return self.ended_at is not None

    @property
    def is_tied(self) -> bool:
        """Whether a change of this job may change another: its parent, its children, or the next in its line."""
        return bool(self.parent or self.awaits or self.holds or self.for_children or self.has_open_children)

    def has_ended_by(self, sequence: int) -> bool:
        """Whether a reader who has seen event number `sequence` has seen the end."""
        return self.ended and self.sequence <= sequence

    @property
    def attempt(self) -> int:
        return int(self.snapshot["attempt"])

    @property
    def needs_only_arguments(self) -> bool:
        """Whether the job has no journal and no secrets to load. A resting handler's job is still in attempt 1."""
        has_more = not self.state.keys().isdisjoint(("origin", "has_secrets", "has_waited", "has_steps"))
        return self.attempt == 1 and not (self.ended or has_more)

    @property
    def origin(self) -> str:
        """What the job's step keys derive from. A retry keeps it, so that outside services recognise a repeat."""
        return self.state.get("origin") or self.state.get("lineage") or self.id

    @property
    def earlier_origins(self) -> Sequence[tuple[int, str]]:
        return self.state.get("earlier_origins", ())

    @property
    def launch(self) -> str:
        return self.state.get("launch", "")

    @property
    def priority(self) -> int:
        return self.state.get("priority", 0)

    @property
    def folder(self) -> str:
        return self.state.get("folder", "")

    @property
    def environment(self) -> str:
        return self.state.get("environment", "")

    @property
    def awaits_reply(self) -> bool:
        """Whether no tool call has been answered with this job yet. It has nothing to do with questions."""
        return "unanswered" in self.state

    @property
    def caller(self) -> Literal["stdio", "other"] | None:
        return self.state.get("caller")

    @property
    def trace(self) -> Mapping[str, str]:
        return self.state.get("trace", {})

    @property
    def deadline(self) -> float | None:
        return self.state.get("deadline")

    @property
    def wake_at(self) -> float | None:
        """When a job that is asleep between two attempts, or was submitted for later, is next queued."""
        return self.state.get("wake_at")

    @property
    def sleeps_until(self) -> float | None:
        """When the job goes on, if it waits only for a sleep or for the time for which it was submitted."""
        if self.snapshot.get("waitingFor") == "sleep":
            return self.state["suspension"]["until"]
        return self.wake_at if self.status == "pending" else None

    @property
    def has_waited(self) -> bool:
        return "has_waited" in self.state

    @property
    def is_overrun(self) -> bool:
        return "overrun_until" in self.state

    @property
    def signals(self) -> int:
        return self.state.get("signals", 0)

    @property
    def questions(self) -> dict[str, OpenQuestion]:
        return self.state.get("questions", {})

    @property
    def answers(self) -> dict[str, Answer]:
        return self.state.get("answers", {})

    def times_asked(self, key: str) -> int:
        return self.state.get("rounds", {}).get(key, 1)

    @property
    def asked_in_place(self) -> int:
        return self.state.get("asked_in_place", 0)

    @property
    def handed_over(self) -> bool:
        return "handed_over" in self.state

    @property
    def mailbox_secret(self) -> str | None:
        return self.state.get("mailbox_secret")

    @property
    def stages(self) -> list[str]:
        return self.state.get("stages", [])

    @property
    def is_wrapped_call(self) -> bool:
        return "adopted" in self.state

    @property
    def has_no_steps(self) -> bool:
        return "has_no_steps" in self.state

    @property
    def has_commands(self) -> bool:
        return "has_commands" in self.state

    @property
    def has_partials(self) -> bool:
        return "has_partials" in self.state

    @property
    def has_text(self) -> bool:
        return "has_text" in self.state

    @property
    def stored_sizes(self) -> Mapping[str, int]:
        """Of the result's payloads, for a reader who has no key."""
        return self.state.get("sizes", {})

    @property
    def result_sizes(self) -> Mapping[str, int]:
        return self.state.get("sealed_sizes") or self.stored_sizes

    @property
    def has_sealed_result(self) -> bool:
        return "sealed_sizes" in self.state

    @property
    def has_secrets(self) -> bool:
        return "has_secrets" in self.state

    @property
    def links(self) -> str | None:
        return self.state.get("links")

    @property
    def holds_folder(self) -> bool:
        return "file_totals" in self.state

    @property
    def file_count(self) -> int:
        return self.state.get("file_totals", (0, 0))[0]

    @property
    def to_copy(self) -> Mapping[str, Source]:
        return self.state.get("to_copy", {})

    @property
    def ancestors(self) -> Sequence[str]:
        return self.state.get("ancestors", ())

    @property
    def has_open_children(self) -> bool:
        return "open_children" in self.state

    @property
    def has_descendants(self) -> bool:
        """Whether the job has started any. Only the root of a tree counts them, so this is False for a child."""
        return "descendants" in self.state

    @property
    def maps(self) -> Mapping[str, Tally]:
        return self.state.get("maps", {})

    @property
    def root_with_kept_results(self) -> int | None:
        """The number of the tree's root, if that is a retry and may have kept its children's results."""
        return self.number if "retry_of" in self.state else self.state.get("kept_by")

    @property
    def due_at(self) -> float | None:
        """When time alone next changes this job."""
        return min(filter(None, [self.cancel_by, *times_in(self.state, ended=self.ended)]), default=None)

    def to_snapshot(self) -> Snapshot:
        return Snapshot.model_validate(self.snapshot)

    def record(self, event_type: str, *, subject: str | None = None, ends_attempt: bool = False, **fields: Any) -> None:
        """Add an event, with fields by their wire names. Raises `IllegalTransition` if the table forbids it.

        `subject` is stored beside the event, and is cheap to read however large that is.
        """
        self.status = next_state(self.status if self.sequence else None, event_type)
        self.sequence += 1
        began_earlier = self.is_wrapped_call and event_type in ("job.created", "job.started")
        timestamp = rfc3339(self.created_at if began_earlier else self.now)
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
        self.new_events += (NewEvent(event_type, self.sequence, body, subject, self.attempt if ends_attempt else None),)
        if event_type == "job.created":
            self.snapshot.update(jobId=self.id, tool=self.tool, status=self.status, percentage=0, attempt=0)
            if self.parent:
                self.snapshot["parentId"] = self.parent
        if self.status in ENDS:
            self.ended_at = self.now
        self.snapshot["status"] = self.status
        show_event(self.snapshot, self.state, event_type, clipped(fields) if len(body) > SNAPSHOT_TEXT else fields)
        self.snapshot.update(sequence=self.sequence, updatedAt=timestamp)
        self.snapshot.setdefault("createdAt", timestamp)

    def list_file(self, listed: ListedFile, replaced: StoredFile | None = None) -> None:
        """Write a file with this row, count it, and show it in the snapshot if it is among the first."""
        self.new_files += (listed,)
        count, size = self.state.setdefault("file_totals", (0, 0))
        if listed.role == "linked":
            return
        more = listed.file["size"] - (replaced["size"] if replaced else 0)
        self.state["file_totals"] = count + (replaced is None), size + more
        if listed.role == "input":
            return
        shown, files = as_shown(listed.file), self.snapshot.get("files", [])
        if replaced:
            self.snapshot["files"] = [shown if each["name"] == shown["name"] else each for each in files]
        elif len(files) < FILES_SHOWN:
            self.snapshot["files"] = [*files, shown]
        else:
            self.snapshot["moreFiles"] = self.snapshot.get("moreFiles", 0) + 1
