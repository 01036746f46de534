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
    """A short name for programs to test, such as "timeout"."""
    message: str
    """What went wrong."""
    hint: str | None = None
    """What the caller can do about it."""


class WarningInfo(WireModel):
    """The job's latest warning."""

    code: str
    """A short name for programs to test, such as "degraded"."""
    message: str
    """What is amiss."""


class FileInfo(WireModel):
    """A file that the job has attached."""

    name: str
    """The file's name, which no other file of the job has."""
    mime_type: str
    """The file's media type, such as "text/csv"."""
    size: int
    """The file's size in bytes."""
    uri: str
    """Where the file is. `JobsClient.download` reads every form that this can take."""


class Snapshot(WireModel):
    """A job as it stands after event number `sequence`."""

    job_id: str
    """The job's id."""
    tool: str
    """The name of the job's tool."""
    status: Status
    """Where the job stands. It is "waiting" only for an answer: one that sleeps is still "running"."""
    percentage: Percentage
    """How far the job has come, from 0 to 100. It never falls."""
    stage: str | None = None
    """The phase that the handler last reported."""
    message: str | None = None
    """The latest line of progress, or why the job pauses."""
    eta_seconds: int | None = None
    """About how many seconds are left."""
    summary: str | None = None
    """The line that the handler put in `job.summary`, once the job has completed."""
    warning: WarningInfo | None = None
    """The latest warning."""
    attempt: int
    """How many attempts there have been so far."""
    cancel_requested: bool = Field(False, exclude_if=operator.not_)
    """Whether the job has been canceled, and its handler has yet to stop."""
    sequence: int
    """The number of the job's latest event. To follow the job from here, pass it as `after`."""
    created_at: Timestamp
    """When the job was created."""
    updated_at: Timestamp
    """When the job's latest event happened."""
    questions: dict[str, Question] | None = None
    """The questions that wait for an answer, by key."""
    error: ErrorInfo | None = None
    """Why the job failed, if it did."""
    result_resource_id: str | None = None
    """The URI of the resource that holds the result, once the job has completed."""
    files: list[FileInfo] | None = None
    """The files that the job has attached."""
    parent_id: str | None = None
    """The id of the job's parent, if it is a child."""
    waiting_for: WaitReason | None = None
    """What the job waits for while it is suspended."""
    wakes_at: Timestamp | None = None
    """When the job goes on at the latest, while it is suspended."""
    done: int | None = None
    """How many children have ended, while the job waits for a `map`."""
    total: int | None = None
    """How many children there are, while the job waits for a `map`."""
    unread_steering: list[str] | None = None
    """The texts from `job_steer` that the job never read, once it has ended."""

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
