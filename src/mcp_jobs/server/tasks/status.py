"""A job's row in a task's words, as far as both eras agree."""

from mcp.types import INTERNAL_ERROR

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.model.questions import WHERE_A_PERSON_ANSWERS
from mcp_jobs.model.wire import Json
from mcp_jobs.server.tools import calls, notes, replies, results
from mcp_jobs.server.view_context import ViewContext

PROTOCOL_FAULTS = frozenset({"internal_error", "timeout", "worker_lost"})
SLOWEST_POLL = 5.0
LARGEST_STREAMED = 1_000_000  # bytes: the Python SDK's client drops a stream that carries an event over 1 MiB


def described(job: JobView, status: str) -> Json:
    snapshot = job.snapshot
    return {
        "taskId": job.id,
        "status": status,
        "statusMessage": _message(job, status),
        "createdAt": snapshot["createdAt"],
        "lastUpdatedAt": snapshot["updatedAt"],
    }


def with_notes(task: Json, notes: list[str]) -> Json:
    return task | {"statusMessage": " ".join([*notes, task["statusMessage"]])}


def _message(job: JobView, status: str) -> str:
    snapshot = job.snapshot
    match job.status:
        case "pending":
            return (
                f"Starts at {snapshot['wakesAt']}" if "wakesAt" in snapshot else str(snapshot.get("message", "Queued"))
            )
        case "running":
            stage = "Canceling" if "cancelRequested" in snapshot else snapshot.get("stage", "Working")
            return f"{stage}, {snapshot['percentage']}%" + (f": {snapshot['message']}" if "message" in snapshot else "")
        case "waiting":
            asked = " ".join(question["message"] for question in snapshot["questions"].values())
            if status == "input_required":
                return asked
            by = {question["by"] for question in job.questions.values()}
            where = "through job_answer" if "caller" in by else WHERE_A_PERSON_ANSWERS if "user" in by else "in the app"
            return f"Waiting for an answer {where}: {asked}"
        case "completed":
            return str(snapshot.get("summary", "Completed"))
        case "failed":  # one host shows nothing else of a failure
            return in_words(JobError(**snapshot["error"]))
        case "canceled":
            return str(snapshot.get("message", "Canceled"))


def ttl_ms(views: ViewContext, job: JobView) -> int | None:
    """Counted from creation. None until the end, as an unfinished job never expires and one host sees a deadline."""
    if job.ended_at is None:
        return None
    return max(1, int(1000 * (job.ended_at - job.created_at + views.retention)))


def poll_interval_ms(views: ViewContext, job: JobView, fastest: float) -> int:
    """A tenth of the job's age, so that polling adds at most that to the wait, and less when the end is near."""
    age = views.api.now() - job.created_at
    seconds = min(age / 10, job.snapshot.get("etaSeconds", SLOWEST_POLL * 2) / 2, SLOWEST_POLL)
    return int(1000 * max(seconds, fastest))


def protocol_error(job: JobView) -> Json | None:
    """The JSON-RPC error of a job that failed through no decision of its tool."""
    error = job.snapshot.get("error")
    if error is None or error["code"] not in PROTOCOL_FAULTS:
        return None
    return {"code": INTERNAL_ERROR, "message": _message(job, "failed"), "data": error}


async def tool_result(views: ViewContext, job: JobView, *, streamed: bool) -> Json:
    """What a plain tool would have answered. A result too large for a stream is left to `job_result`."""
    if not job.ended:  # it has been handed over
        answer = replies.snapshot_reply(job, job.sequence)
    elif job.status != "completed":
        limit = LARGEST_STREAMED // 3 if streamed else views.limits.result  # its text is in both forms of the answer
        answer = await calls.failure_reply(views, job, limit, notes.of_end(views, job))
    elif reply := await _whole_reply(views, job, LARGEST_STREAMED if streamed else None):
        reply["_meta"] = reply.get("_meta", {}) | replies.meta("result", job.id)
        return reply
    else:
        answer = replies.snapshot_reply(job, poll=0)
    return answer.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"result_type"})


async def _whole_reply(views: ViewContext, job: JobView, limit: int | None) -> Json | None:
    if limit and job.result_sizes["result"] > limit:
        return None
    reply = await results.plain_reply(views.api, job, notes.of_steering(job))
    return None if limit and len(dumps(reply).encode()) > limit else reply
