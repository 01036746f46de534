"""A job as it stands."""

import operator

from pydantic import Field

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.events import Percentage, Question
from mcp_jobs.model.states import ENDS, Status
from mcp_jobs.model.waits import WaitReason
from mcp_jobs.model.wire import Timestamp, WireModel

SNAPSHOT_TEXT = 2000  # characters; a snapshot must suit a model's context, and the event has the whole text


class ErrorInfo(WireModel):
    """Why a job or a request failed, and what to do about it."""

    code: str
    message: str
    hint: str | None = None


class WarningInfo(WireModel):
    """The job's latest warning."""

    code: str
    message: str


class FileInfo(WireModel):
    """A file that the job has attached."""

    name: str
    mime_type: str
    size: int
    uri: str


class Snapshot(WireModel):
    """A job as it stands after event number `sequence`."""

    job_id: str
    tool: str
    status: Status
    percentage: Percentage
    stage: str | None = None
    message: str | None = None
    eta_seconds: int | None = None
    summary: str | None = None
    warning: WarningInfo | None = None
    attempt: int
    cancel_requested: bool = Field(False, exclude_if=operator.not_)
    sequence: int
    created_at: Timestamp
    updated_at: Timestamp
    questions: dict[str, Question] | None = None
    error: ErrorInfo | None = None
    result_resource_id: str | None = None
    files: list[FileInfo] | None = None
    parent_id: str | None = None
    waiting_for: WaitReason | None = None
    wakes_at: Timestamp | None = None
    done: int | None = None
    total: int | None = None
    unread_steering: list[str] | None = None

    @property
    def ended(self) -> bool:
        """Whether the job has completed, failed or been canceled."""
        return self.status in ENDS


def error_of(job: Snapshot) -> JobError:
    """Why a job that has ended has no result."""
    if job.error:
        return JobError(job.error.code, job.error.message, job.error.hint)
    return JobError(
        "canceled", job.message or "The job was canceled.", "Start it again only if the user asks for that."
    )
