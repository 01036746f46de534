"""A read-only picture of a job, as one caller saw it at one moment."""

from collections.abc import Mapping
from types import MappingProxyType

from mcp_jobs.core.api.children import count_of
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.callers import Viewer
from mcp_jobs.model.questions import OpenQuestion
from mcp_jobs.model.snapshot import Snapshot
from mcp_jobs.model.states import Status
from mcp_jobs.model.wire import Json


class JobView:
    """Only the core makes one, after it has checked the owner. So holding one is the right to read more of its job."""

    __slots__ = ("_joined", "_row", "_twin", "_viewer")

    def __init__(self, row: JobRow, viewer: Viewer, *, joined: bool = False, twin: str | None = None) -> None:
        self._row = row
        self._viewer = viewer
        self._joined = joined
        self._twin = twin

    @property
    def joined(self) -> bool:
        """Whether the start that gave this picture found the job under way."""
        return self._joined

    def as_joined(self) -> "JobView":
        """For `wrap`, which knows by itself which call repeats which."""
        return JobView(self._row, self._viewer, joined=True)

    @property
    def twin(self) -> str | None:
        """The id of an identical job that was under way, if that start did not join it."""
        return self._twin

    @property
    def viewer(self) -> Viewer:
        return self._viewer

    @property
    def id(self) -> str:
        return self._row.id

    @property
    def tool(self) -> str:
        return self._row.tool

    @property
    def status(self) -> Status:
        return self._row.status

    @property
    def sequence(self) -> int:
        return self._row.sequence

    @property
    def created_at(self) -> float:
        return self._row.created_at

    @property
    def ended_at(self) -> float | None:
        return self._row.ended_at

    @property
    def ended(self) -> bool:
        return self._row.ended

    @property
    def cancel_requested(self) -> bool:
        return "cancelRequested" in self._row.snapshot

    @property
    def handed_over(self) -> bool:
        return self._row.handed_over

    @property
    def settled(self) -> bool:
        """Whether the job has ended or asks something: either way, waiting longer is no use."""
        return self._row.ended or (self._row.status == "waiting" and not self.cancel_requested)

    @property
    def snapshot(self) -> Json:
        """A copy of the snapshot, in its wire form."""
        return self._row.snapshot.copy()

    @property
    def questions(self) -> Mapping[str, OpenQuestion]:
        return MappingProxyType(self._row.questions)

    @property
    def result_sizes(self) -> Mapping[str, int]:
        """The bytes of each payload of a completed job's result."""
        return self._row.result_sizes

    @property
    def asked_in_place(self) -> int:
        return self._row.asked_in_place

    @property
    def sleeps_until(self) -> float | None:
        """When the job goes on, if it waits for nothing but a sleep or the time for which it was submitted."""
        return self._row.sleeps_until

    @property
    def children_count(self) -> Json:
        """`done`, `total` and `percentage`, while the job waits for a map."""
        return count_of(self._row)

    @property
    def has_partials(self) -> bool:
        return self._row.has_partials

    @property
    def has_commands(self) -> bool:
        """Whether a command of `job.run` has printed something."""
        return self._row.has_commands

    def times_asked(self, key: str) -> int:
        return self._row.times_asked(key)

    def has_ended_by(self, sequence: int) -> bool:
        return self._row.has_ended_by(sequence)

    def to_snapshot(self) -> Snapshot:
        return self._row.to_snapshot()
