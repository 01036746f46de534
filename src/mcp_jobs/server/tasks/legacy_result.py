"""The 2025 era's `tasks/result`, which waits for the task's end and puts its questions to the client meanwhile."""

from contextlib import aclosing

from mcp import MCPError
from mcp.types import INTERNAL_ERROR

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tasks import handover, status
from mcp_jobs.server.tasks.legacy import related_to
from mcp_jobs.server.tools import forms
from mcp_jobs.server.view_context import ViewContext

LONGEST_WAIT = 24 * 3600  # a 2025-era request outlives its dead client, so it must end by itself


async def result(views: ViewContext, ctx: RequestContext, job: JobView) -> Json:
    while not (job.ended or handover.has_happened(ctx, job)):
        if (seconds := handover.seconds_left(views, ctx, job)) is None or views.api.stopping.is_set():
            job = await _next_turn(views, ctx, job)
        else:
            job = await views.api.wait(job.id, job.viewer, seconds, lambda job: job.status != "waiting")
            job = await handover.if_due(views, ctx, job)
    if not handover.has_happened(ctx, job) and (error := status.protocol_error(job)):
        raise MCPError(**error)
    reply = await status.tool_result(views, job, streamed=ctx.request is not None)
    reply["_meta"] |= related_to(job)
    return reply


async def _next_turn(views: ViewContext, ctx: RequestContext, job: JobView) -> JobView:
    """The job once it has ended or has another form to show."""
    shown = _first_form(ctx, job)
    return await forms.show_until(_moved_on(views, ctx, job, shown), views, ctx, job, shown, related_to(job))


def _first_form(ctx: RequestContext, job: JobView) -> str | None:
    return next(iter(forms.forms_for(ctx, job)), None)


async def _moved_on(views: ViewContext, ctx: RequestContext, job: JobView, shown: str | None) -> JobView:
    async with aclosing(views.api.changes(job, LONGEST_WAIT)) as jobs:
        async for latest in jobs:
            is_unshown = handover.seconds_left(views, ctx, latest) is not None and not views.api.stopping.is_set()
            if latest.ended or is_unshown or handover.has_happened(ctx, latest) or _first_form(ctx, latest) != shown:
                return latest
    raise MCPError(INTERNAL_ERROR, f"The server has stopped waiting for the task {job.id}, which goes on. Ask again.")
