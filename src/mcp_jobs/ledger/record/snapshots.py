"""How each event changes a job's snapshot, which is in its wire form here."""

from mcp_jobs.ledger.record.state import JobState
from mcp_jobs.model.snapshot import SNAPSHOT_TEXT
from mcp_jobs.model.states import ENDS
from mcp_jobs.model.wire import Json

STAGES_KEPT = 50
_OF_A_WAIT = ("waitingFor", "wakesAt", "done", "total")


def show_event(snapshot: Json, state: JobState, event_type: str, fields: Json) -> None:
    """The snapshot already has the status to which the event leads."""
    if snapshot["status"] in ENDS:
        _hide(snapshot, "etaSeconds", "questions", "cancelRequested", "message", *_OF_A_WAIT)
        if unread := state.get("steering"):
            snapshot["unreadSteering"] = [text for _, text in unread]
    match event_type:
        case "job.progress":
            _hide(snapshot, "message", "etaSeconds", "done", "total")
            snapshot.update(fields)
            stages = state.get("stages", [])
            if fields["stage"] not in stages:
                state["stages"] = [*stages[-STAGES_KEPT:], fields["stage"]]
        case "job.partial":
            state["has_partials"] = True
            if "log" in fields:
                state["has_commands"] = True
        case "job.text":
            state["has_partials"] = state["has_text"] = True
        case "job.retrying":
            _hide(snapshot, "etaSeconds")
            state["pause"] = fields["message"]
            snapshot["message"] = f"{fields['message']} (runs again at {fields['retryAt']})"
        case "job.input_required":
            _hide(snapshot, "etaSeconds", "waitingFor", "wakesAt")
            snapshot.update(fields)
        case "job.suspended":
            _hide(snapshot, "etaSeconds", *_OF_A_WAIT)
            snapshot.update(waitingFor=fields["reason"], message=fields["message"])
            if "total" in fields:
                snapshot.update(done=fields["done"], total=fields["total"])
            if "until" in fields:
                snapshot["wakesAt"] = fields["until"]
        case "job.resumed":
            _hide(snapshot, "questions")
            if "suspension" in state:
                _hide(snapshot, "message", *_OF_A_WAIT)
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


def _hide(snapshot: Json, *names: str) -> None:
    for name in names:
        snapshot.pop(name, None)


def clipped(fields: Json) -> Json:
    return {
        name: value[:SNAPSHOT_TEXT] + "…" if isinstance(value, str) and len(value) > SNAPSHOT_TEXT else value
        for name, value in fields.items()
    }
