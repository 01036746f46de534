"""`JobRecord`: what a test gets back from the harness."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from mcp_jobs.model.events import AnyJobEvent, method_of
from mcp_jobs.model.snapshot import ErrorInfo, Snapshot, error_of
from mcp_jobs.model.states import Status
from mcp_jobs.model.tracker import JobTracker


@dataclass(frozen=True)
class JobRecord:
    """All that the ledger holds about a job at one moment. The `Harness` returns it for a test to check."""

    snapshot: Snapshot
    """The job as a client sees it."""
    events: list[AnyJobEvent] = field(repr=False)
    """Every event of the job so far, in order."""
    steps: dict[str, Any] = field(repr=False)
    """The values of the finished steps, by key, as JSON data."""
    traceback: str | None
    """The traceback of the latest attempt that raised, or None."""
    _result: bytes | None = field(repr=False)
    files: dict[str, Path] = field(default_factory=dict, repr=False)
    """The paths of the attached files, by name. They are deleted when the harness closes."""

    @property
    def status(self) -> Status:
        """One of "pending", "running", "waiting", "completed", "failed" and "canceled"."""
        return self.snapshot.status

    @property
    def error(self) -> ErrorInfo | None:
        """The `code`, `message` and `hint` of a job that has failed, or None."""
        return self.snapshot.error

    @property
    def partials(self) -> dict[str, Any]:
        """What `job.partial` and `job.write` have made so far, by key, as a client has it."""
        tracker = JobTracker()
        for event in self.events:
            tracker.apply(method_of(event.type), event.to_wire())
        return dict(tracker[self.snapshot.job_id].partials)

    @property
    def result(self) -> Any:
        """The handler's value, as JSON data.

        If the job failed or was canceled, reading this raises its `JobError`, with the handler's traceback as a note.
        """
        if self._result is not None:
            return from_json(self._result)
        if not self.snapshot.ended:
            raise AssertionError(f"The job is {self.status}, so it has no result yet. Await `finish` first.")
        error = error_of(self.snapshot)
        if self.traceback:
            error.add_note(f"In the handler:\n{self.traceback}")
        raise error
