"""The job state machine, as one table.

A move that the table lacks is illegal. An end has no row, so nothing follows it. A job that must run
again stays `running` and records `job.retrying`: it never goes back to `pending`.
"""

from collections.abc import Mapping
from typing import Literal, get_args

Status = Literal["pending", "running", "waiting", "completed", "failed", "canceled"]

STATUSES: tuple[Status, ...] = get_args(Status)
ENDS: frozenset[Status] = frozenset({"completed", "failed", "canceled"})


def _unfinished(state: Status) -> dict[str, Status]:
    return {
        "job.cancel_requested": state,
        "system.warning": state,
        "system.log": state,
        "job.failed": "failed",
        "job.canceled": "canceled",
    }


# State (None before the job exists) -> event type -> next state.
TRANSITIONS: Mapping[Status | None, Mapping[str, Status]] = {
    None: {"job.created": "pending"},
    "pending": {"job.started": "running", **_unfinished("pending")},
    "running": {
        "job.progress": "running",
        "job.partial": "running",
        "job.file": "running",
        "job.text": "running",
        "job.retrying": "running",
        "job.suspended": "running",
        "job.resumed": "running",
        "job.input_required": "waiting",
        "job.completed": "completed",
        **_unfinished("running"),
    },
    "waiting": {"job.input_required": "waiting", "job.resumed": "running", **_unfinished("waiting")},
}


class IllegalTransition(Exception):
    """An event that the state machine forbids. Always a bug in this library, never a caller's fault."""


def next_state(state: Status | None, event_type: str) -> Status:
    """The state that `event_type` leads to from `state`."""
    try:
        return TRANSITIONS[state][event_type]
    except KeyError:
        raise IllegalTransition(f"{event_type} cannot happen to a job that is {state or 'not created'}") from None
