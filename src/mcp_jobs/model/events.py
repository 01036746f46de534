"""Typed events: their fields, JSON Schemas, JSON-RPC methods and CloudEvents form."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, JsonValue

from mcp_jobs.model.waits import WaitReason
from mcp_jobs.model.wire import Json, Timestamp, WireModel

LogLevel = Literal["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"]
LOG_LEVELS: tuple[LogLevel, ...] = get_args(LogLevel)

Percentage = Annotated[int, Field(ge=0, le=100)]


class Question(WireModel):
    """What a waiting job asks, and the flat JSON Schema of the answer. `by` is set if no model may answer."""

    message: str
    """The question, in words for a person."""
    answer_schema: Json = Field(alias="schema")
    """The JSON Schema that an answer must fit. On the wire its name is `schema`."""
    by: Literal["user", "app"] | None = None
    """Who must answer: "user" for a person, or "app" for the app's own code. With None, any caller may."""


class Event(WireModel):
    """Something that happened. `event_id` is the same in every view and on every redelivery."""

    event_id: str
    """The event's id, by which a receiver knows a repeat."""
    type: str
    """The kind of event, such as "job.progress". Compare it, and a type checker knows the other fields."""
    timestamp: Timestamp
    """When it happened."""

    def to_wire(self) -> Json:
        wire = super().to_wire()
        if "data" in type(self).model_fields:
            wire.setdefault("data", None)  # the app's own value, so null is a value and not an absence
        return wire

    def to_cloudevent(self, source: str) -> Json:
        """Return this event as CloudEvents 1.0 structured JSON. `source` is a URI that names your server."""
        wire = self.to_wire()
        subject = wire.get("jobId") or wire.get("resourceId")
        return {
            "specversion": "1.0",
            "id": self.event_id,
            "source": source,
            "type": self.type,
            "time": wire["timestamp"],
            **({"subject": subject} if subject else {}),
            "datacontenttype": "application/json",
            "data": wire,
        }


class JobEvent(Event):
    """An event of one job. `sequence` rises from 1; a reader may see gaps."""

    job_id: str
    """The job's id."""
    sequence: int = Field(ge=1)
    """The event's number in its job. To read on from here, pass it as `after`."""


class Created(JobEvent):
    """The job is on disk, and waits for a worker."""

    type: Literal["job.created"]
    tool: str
    """The name of the job's tool."""


class Started(JobEvent):
    """A worker has begun the first attempt."""

    type: Literal["job.started"]
    summary: str
    """The tool's title, or else the first line of its description."""


class Progress(JobEvent):
    """The job has advanced. The percentage never falls. `done` and `total` count the children of its maps."""

    type: Literal["job.progress"]
    percentage: Percentage
    """How far the job has come, from 0 to 100."""
    stage: str
    """The phase of the work. It is "Working" until the handler names one."""
    message: str | None = None
    """A line of detail."""
    eta_seconds: int | None = Field(None, ge=0)
    """About how many seconds are left."""
    done: int | None = None
    """How many children have ended, while the job waits for a `map`."""
    total: int | None = None
    """How many children there are, while the job waits for a `map`."""


class Partial(JobEvent):
    """An early piece of the result. It replaces the piece with the same key."""

    type: Literal["job.partial"]
    key: str
    """The name of the piece."""
    data: JsonValue
    """The piece, as JSON data."""
    log: str | None = None
    """The name of the file that gets a command's whole output, if `data` is that command's last lines."""


class FileAttached(JobEvent):
    """The job has a file for its owner. It replaces the file with the same name."""

    type: Literal["job.file"]
    name: str
    """The file's name."""
    mime_type: str
    """The file's media type, such as "text/csv"."""
    size: int = Field(ge=0)
    """The file's size in bytes."""
    uri: str
    """Where the file is."""


class Text(JobEvent):
    """Cut the partial result `key`, which is a string, at `offset` code points, and append `text`."""

    type: Literal["job.text"]
    key: str
    """The name of the partial result."""
    offset: int = Field(ge=0)
    """How many code points of the text so far are kept."""
    text: str
    """What follows them."""


class Retrying(JobEvent):
    """The handler runs again at `retryAt`, as attempt number `attempt`. `code` says why."""

    type: Literal["job.retrying"]
    attempt: int
    """The number of the coming attempt."""
    code: str
    """The error's code, or "worker_lost", "restarted" or "snoozed"."""
    message: str
    """Why the handler runs again."""
    retry_at: Timestamp
    """When the coming attempt is due."""


class InputRequired(JobEvent):
    """The job waits for answers to these questions."""

    type: Literal["job.input_required"]
    questions: dict[str, Question]
    """The questions that are still open, by key."""


class Suspended(JobEvent):
    """The job holds no worker until what it waits for has come. `until` is the latest time at which it wakes."""

    type: Literal["job.suspended"]
    reason: WaitReason
    """What the job waits for."""
    message: str
    """What the job waits for, in words for a person."""
    until: Timestamp | None = None
    """When the job goes on at the latest."""
    done: int | None = None
    """How many children have ended, if the job waits for a `map`."""
    total: int | None = None
    """How many children there are, if the job waits for a `map`."""


class Resumed(JobEvent):
    """What the job waited for has come, or its last open question is settled, and it goes on."""

    type: Literal["job.resumed"]


class CancelRequested(JobEvent):
    """The handler has been told to stop."""

    type: Literal["job.cancel_requested"]


class Completed(JobEvent):
    """The job has ended with a result."""

    type: Literal["job.completed"]
    result_resource_id: str
    """The URI of the resource that holds the result."""
    summary: str | None = None
    """The line that the handler put in `job.summary`."""


class Failed(JobEvent):
    """The job has ended with an error."""

    type: Literal["job.failed"]
    code: str
    """A short name for programs to test, such as "timeout"."""
    message: str
    """What went wrong."""
    hint: str | None = None
    """What the caller can do about it."""


class Canceled(JobEvent):
    """The job was stopped before it had a result."""

    type: Literal["job.canceled"]
    reason: str | None = None
    """Why the job was canceled, if that is known."""


class SystemWarning(JobEvent):
    """The job goes on, but something is amiss."""

    type: Literal["system.warning"]
    code: str
    """A short name for programs to test, such as "degraded"."""
    message: str
    """What is amiss."""


class SystemLog(JobEvent):
    """A line of the handler's log."""

    type: Literal["system.log"]
    level: LogLevel
    """How grave it is."""
    message: str
    """The line itself."""


AnyJobEvent = (
    Created
    | Started
    | Progress
    | Partial
    | FileAttached
    | Text
    | Retrying
    | InputRequired
    | Suspended
    | Resumed
    | CancelRequested
    | Completed
    | Failed
    | Canceled
    | SystemWarning
    | SystemLog
)
"""A type checker narrows this by `event.type`."""


class ResourceUpdated(Event):
    """A resource has changed."""

    type: Literal["resource.updated"]
    resource_id: str
    """The URI of the resource."""
    change_type: str
    """What happened to it. It is "updated" unless the app gave another word."""


class Heartbeat(Event):
    """A quiet stream is still alive. Never stored."""

    type: Literal["system.heartbeat"]


class AppEvent(Event):
    """An event that the app declares and publishes itself."""

    data: JsonValue
    """The fields of the published model, as JSON data."""


_MODELS: tuple[type[Event], ...] = (*get_args(AnyJobEvent), ResourceUpdated, Heartbeat)
EVENT_TYPES: dict[str, type[Event]] = {get_args(model.model_fields["type"].annotation)[0]: model for model in _MODELS}

END_TYPES = frozenset({"job.completed", "job.failed", "job.canceled"})

# The two types that travel under MCP's own methods.
_MCP_METHODS = {"system.log": "notifications/message", "resource.updated": "notifications/resources/updated"}


def method_of(event_type: str) -> str:
    """The JSON-RPC method under which events of this type travel."""
    return _MCP_METHODS.get(event_type) or "notifications/" + event_type.replace(".", "/")


def parse_event(wire: Json) -> Any:
    """The typed event for its wire form."""
    return EVENT_TYPES.get(wire["type"], AppEvent).model_validate(wire)


def event_schemas() -> dict[str, Json]:
    """The JSON Schema of each of the library's events, keyed by type."""
    return {name: model.model_json_schema(mode="serialization") for name, model in EVENT_TYPES.items()}
