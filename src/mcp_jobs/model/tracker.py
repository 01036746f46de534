"""A reducer from notifications to the state of each job.

Delivery is at least once, so the tracker is what lets a client act on each event once. It never moves a job
backwards, and it reports an end once. `server/widget/tracker.js` is its twin: both pass one file of test vectors.
"""

import math
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from mcp_jobs.model.events import (
    EVENT_TYPES,
    Completed,
    Event,
    Failed,
    JobEvent,
    Partial,
    Progress,
    Text,
    method_of,
)
from mcp_jobs.model.snapshot import ErrorInfo
from mcp_jobs.model.states import ENDS, TRANSITIONS, Status
from mcp_jobs.model.wire import Json

MAX_JOBS = 10_000
MAX_EVENT_IDS = 10_000
MAX_PARTIALS = 1_000  # for one job

_TYPE_OF_METHOD = {method_of(name): name for name in EVENT_TYPES} | {"resources/updated": "resource.updated"}

# The state that an event proves, whatever came before it. Types that leave the state alone are absent.
_PROVES: dict[str, Status] = {
    name: after
    for row in TRANSITIONS.values()
    for name, after in row.items()
    if all(other.get(name, after) == after for other in TRANSITIONS.values())
}

# Stand-ins for the descriptive fields that other servers leave out.
_OMITTED: dict[str, Json] = {
    "job.created": {"tool": ""},
    "job.started": {"summary": ""},
    "job.completed": {"resultResourceId": ""},
    "job.failed": {"code": "failed", "message": ""},
    "system.warning": {"code": "degraded"},
    "resource.updated": {"changeType": "updated"},
}
_NO_TIME = "1970-01-01T00:00:00Z"


@dataclass(slots=True)
class TrackedJob:
    """What the events so far say about one job."""

    status: Status = "pending"
    """The status that the latest event left the job in."""
    percentage: int = 0
    """How far the job has come, from 0 to 100."""
    stage: str | None = None
    """The phase that the handler last reported."""
    partials: dict[str, JsonValue] = field(default_factory=dict)
    """The partial results and the written texts, by key."""
    result_resource_id: str | None = None
    """The URI of the resource that holds the result, once the job has completed."""
    error: ErrorInfo | None = None
    """Why the job failed, if it did."""
    sequence: int = 0
    """The number of the latest event that was applied."""
    # Whether `status` is sure. After a gap it is only the last one seen, and cannot rule an event out.
    _sure: bool = field(default=False, repr=False, compare=False)


class JobTracker(Mapping[str, TrackedJob]):
    """Works out the state of jobs from their notifications, which may come twice or with gaps.

        if event := tracker.apply(method, params):
            print(event.type)

    It is a mapping: `tracker[job_id]` has that job's `status`, `percentage`, `stage`, `partials` and more. It remembers
    the 10,000 jobs and event ids that it saw last, and 1,000 partial results for each job.
    """

    def __init__(self) -> None:
        self._jobs: OrderedDict[str, TrackedJob] = OrderedDict()
        self._seen: OrderedDict[str, None] = OrderedDict()

    def __getitem__(self, job_id: str) -> TrackedJob:
        return self._jobs[job_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._jobs)

    def __len__(self) -> int:
        return len(self._jobs)

    def __bool__(self) -> bool:
        return True  # or `tracker or JobTracker()` would replace one that has seen nothing yet

    def apply(self, method: str, params: object) -> Event | None:
        """Take in a notification, given as its JSON-RPC `method` and `params`, and return its event.

        One that is a repeat, is malformed or would move its job backwards changes nothing, and gives None.
        """
        try:
            wire = _flatten(method, params)
            job = self._jobs.get(wire.get("jobId", "")) or TrackedJob()
            event = _parse(wire, job)
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
        if event.event_id in self._seen:
            return None
        if isinstance(event, JobEvent):
            follows = "sequence" in wire and event.sequence == job.sequence + 1
            if not _is_legal(job, event, follows):
                return None
            _advance(job, event, follows)
            _remember(self._jobs, event.job_id, job, MAX_JOBS)
        _remember(self._seen, event.event_id, None, MAX_EVENT_IDS)
        return event


def _flatten(method: str, params: Any) -> Json:
    """The event's fields on one level, with its type, and without nulls."""
    name = _TYPE_OF_METHOD[method]
    fields = {**(params["data"] if name == "system.log" else params)}
    if isinstance(fields.get("payload"), Mapping):
        fields = {**fields["payload"], **fields}
    if fields.get("type") in EVENT_TYPES and fields["type"] != name:
        raise ValueError("the method and the type disagree")
    return {key: value for key, value in fields.items() if value is not None or key == "data"} | {"type": name}


def _parse(wire: Json, job: TrackedJob) -> Event:
    known: Json = {
        "timestamp": _NO_TIME,
        "sequence": job.sequence + 1,
        "stage": job.stage or "Working",
        "resourceId": wire.get("uri"),
    }
    fields = known | _OMITTED.get(wire["type"], {}) | wire
    for name in fields.keys() & {"sequence", "percentage", "etaSeconds", "offset"}:
        if isinstance(fields[name], bool):
            raise TypeError(f"{name} is not a number")
        fields[name] = math.floor(fields[name])
    return EVENT_TYPES[wire["type"]].model_validate(fields)


def _is_legal(job: TrackedJob, event: JobEvent, follows: bool) -> bool:
    if job.status in ENDS or event.sequence <= job.sequence:
        return False
    if isinstance(event, Progress) and event.percentage < job.percentage:
        return False
    if follows and job._sure:
        return event.type in TRANSITIONS[job.status]
    # Unseen events may lie between, so only a step backwards is surely wrong.
    if event.type == "job.created":
        return job.sequence == 0
    return event.type != "job.started" or job.status == "pending"


def _advance(job: TrackedJob, event: JobEvent, follows: bool) -> None:
    job.sequence = event.sequence
    job.status = _PROVES.get(event.type, job.status)
    job._sure = event.type in _PROVES or (follows and job._sure)
    match event:
        case Progress():
            job.percentage, job.stage = event.percentage, event.stage
        case Partial():
            _keep_partial(job, event.key, event.data)
        case Text():
            so_far = job.partials.get(event.key)
            _keep_partial(job, event.key, (so_far[: event.offset] if isinstance(so_far, str) else "") + event.text)
        case Completed():
            job.percentage, job.result_resource_id = 100, event.result_resource_id or None
        case Failed():
            job.error = ErrorInfo(code=event.code, message=event.message, hint=event.hint)


def _keep_partial(job: TrackedJob, key: str, value: JsonValue) -> None:
    job.partials[key] = value
    if len(job.partials) > MAX_PARTIALS:
        del job.partials[next(iter(job.partials))]


def _remember(recent: OrderedDict[str, Any], key: str, value: object, limit: int) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > limit:
        recent.popitem(last=False)
