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
    answer_schema: Json = Field(alias="schema")
    by: Literal["user", "app"] | None = None


class Event(WireModel):
    """Something that happened. `event_id` is the same in every view and on every redelivery."""

    event_id: str
    type: str
    timestamp: Timestamp

    def to_wire(self) -> Json:
        wire = super().to_wire()
        if "data" in type(self).model_fields:
            wire.setdefault("data", None)  # the app's own value, so null is a value and not an absence
        return wire

    def to_cloudevent(self, source: str) -> Json:
        """This event as CloudEvents 1.0 structured JSON."""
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
    sequence: int = Field(ge=1)


class Created(JobEvent):
    """The job is on disk, and waits for a worker."""

    type: Literal["job.created"]
    tool: str


class Started(JobEvent):
    """A worker has begun the first attempt."""

    type: Literal["job.started"]
    summary: str


class Progress(JobEvent):
    """The job has advanced. The percentage never falls. `done` and `total` count the children of its maps."""

    type: Literal["job.progress"]
    percentage: Percentage
    stage: str
    message: str | None = None
    eta_seconds: int | None = Field(None, ge=0)
    done: int | None = None
    total: int | None = None


class Partial(JobEvent):
    """An early piece of the result. It replaces the piece with the same key."""

    type: Literal["job.partial"]
    key: str
    data: JsonValue
    log: str | None = None
    """Only if `data` is a command's last lines: the name of the file that gets its whole output."""


class FileAttached(JobEvent):
    """The job has a file for its owner. It replaces the file with the same name."""

    type: Literal["job.file"]
    name: str
    mime_type: str
    size: int = Field(ge=0)
    uri: str


class Text(JobEvent):
    """Cut the partial result `key`, which is a string, at `offset` code points, and append `text`."""

    type: Literal["job.text"]
    key: str
    offset: int = Field(ge=0)
    text: str


class Retrying(JobEvent):
    """The handler runs again at `retryAt`, as attempt number `attempt`. `code` says why."""

    type: Literal["job.retrying"]
    attempt: int
    code: str
    message: str
    retry_at: Timestamp


class InputRequired(JobEvent):
    """The job waits for answers to these questions."""

    type: Literal["job.input_required"]
    questions: dict[str, Question]


class Suspended(JobEvent):
    """The job holds no worker until what it waits for has come. `until` is the latest time at which it wakes."""

    type: Literal["job.suspended"]
    reason: WaitReason
    message: str
    until: Timestamp | None = None
    done: int | None = None
    total: int | None = None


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
    summary: str | None = None


class Failed(JobEvent):
    """The job has ended with an error."""

    type: Literal["job.failed"]
    code: str
    message: str
    hint: str | None = None


class Canceled(JobEvent):
    """The job was stopped before it had a result."""

    type: Literal["job.canceled"]
    reason: str | None = None


class SystemWarning(JobEvent):
    """The job goes on, but something is amiss."""

    type: Literal["system.warning"]
    code: str
    message: str


class SystemLog(JobEvent):
    """A line of the handler's log."""

    type: Literal["system.log"]
    level: LogLevel
    message: str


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
    change_type: str


class Heartbeat(Event):
    """A quiet stream is still alive. Never stored."""

    type: Literal["system.heartbeat"]


class AppEvent(Event):
    """An event that the app declares and publishes itself."""

    data: JsonValue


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
