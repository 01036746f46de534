"""The Tasks extension of 2026-07-28. Clients poll it hard, so it deals in plain dictionaries."""

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tasks import handover, status
from mcp_jobs.server.tools import forms, replies
from mcp_jobs.server.view_context import ViewContext

TASKS_ID = "io.modelcontextprotocol/tasks"
FASTEST_POLL = 0.25


def is_declared(ctx: RequestContext) -> bool:
    capabilities = ctx.session.client_capabilities
    return capabilities is not None and TASKS_ID in (capabilities.extensions or ())


def created(views: ViewContext, job: JobView) -> Json:
    """Always `working`, even for a call that joined an older job: only `tasks/get` can carry the rest."""
    meta = replies.meta("snapshot", job.id, joined=job.joined)
    return _task(views, job, "working") | {"resultType": "task", "_meta": meta}


async def detailed(views: ViewContext, ctx: RequestContext, job: JobView, *, streamed: bool = False) -> Json:
    """The task with its questions, result or error. A tool's own error is a result, so that task has completed."""
    if asked := forms.forms_for(ctx, job):
        requests = {key: {"method": "elicitation/create", "params": form} for key, form in asked.items()}
        return _task(views, job, "input_required") | {"inputRequests": requests}
    if not handover.has_happened(ctx, job):
        if not job.ended:
            return _task(views, job, "working")
        if job.status == "canceled":
            return _task(views, job, "cancelled")
        if error := status.protocol_error(job):
            return _task(views, job, "failed") | {"error": error}
    result = await status.tool_result(views, job, streamed=streamed)
    result["resultType"] = "complete"
    return _task(views, job, "completed") | {"result": result}


def _task(views: ViewContext, job: JobView, state: str) -> Json:
    task = status.described(job, state)
    task["ttlMs"] = status.ttl_ms(views, job)
    task["pollIntervalMs"] = status.poll_interval_ms(views, job, FASTEST_POLL)
    return task


async def update(views: ViewContext, job: JobView, replies: Json) -> None:
    """Replies to anything but an open question of the caller's are ignored, as the extension asks."""
    keys = forms.open_keys(job)
    if given := {keys[key]: forms.answer_in(job, key, reply) for key, reply in replies.items() if key in keys}:
        await views.api.answer(job, given, by="user")
