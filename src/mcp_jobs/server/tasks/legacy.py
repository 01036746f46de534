"""The core tasks of 2025-11-25."""

from contextlib import aclosing

from mcp import MCPError
from mcp.types import INTERNAL_ERROR, INVALID_PARAMS

from mcp_jobs.core.api.job_api import CANCEL_WAIT
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.streams import notifications
from mcp_jobs.server.streams.connections import connection_of
from mcp_jobs.server.tasks import handover, status
from mcp_jobs.server.tools import forms
from mcp_jobs.server.view_context import ViewContext

VERSION = "2025-11-25"
FASTEST_POLL = 0.5  # one host keeps the first interval for the task's whole life
TASKS_PER_PAGE = 50

_ENDS = {"completed": "completed", "failed": "failed", "canceled": "cancelled"}


LONGEST_WAIT = 24 * 3600  # a 2025-era request outlives its dead client, so it must end by itself


def related_to(job: JobView) -> Json:
    return {"io.modelcontextprotocol/related-task": {"taskId": job.id}}


def _end_of(ctx: RequestContext, job: JobView) -> str | None:
    return "completed" if handover.has_happened(ctx, job) else _ENDS.get(job.status)


def task(views: ViewContext, ctx: RequestContext, job: JobView, state: str | None = None) -> Json:
    state = state or _end_of(ctx, job) or ("input_required" if forms.forms_for(ctx, job) else "working")
    timing = {"ttl": status.ttl_ms(views, job), "pollInterval": status.poll_interval_ms(views, job, FASTEST_POLL)}
    return status.described(job, state) | timing


async def page(views: ViewContext, ctx: RequestContext, cursor: str | None) -> Json:
    jobs, more = await views.api.page(views.owners.of(ctx), None, cursor, TASKS_PER_PAGE)
    return {"tasks": [task(views, ctx, job) for job in jobs], **more}


async def cancel(views: ViewContext, ctx: RequestContext, job: JobView) -> Json:
    """A task must be `cancelled` before the reply, and stay so. So the reply waits for the handler to stop."""
    if not _end_of(ctx, job):
        await views.api.cancel(job)
        job = await views.api.wait(job.id, job.viewer, CANCEL_WAIT, lambda job: job.ended)
        if not job.ended:
            raise MCPError(INTERNAL_ERROR, f"The task {job.id} is being canceled, but has not stopped yet. Poll it.")
        if job.status == "canceled":
            return task(views, ctx, job)
    raise MCPError(INVALID_PARAMS, f"The task {job.id} cannot be canceled: it has ended as {_end_of(ctx, job)}.")


def keep_informed(views: ViewContext, ctx: RequestContext, job: JobView) -> None:
    """Send the task's changes of status, and progress under the call's token, until it ends."""
    connection, api = connection_of(ctx), views.api
    token = (ctx.meta or {}).get("progress_token")
    if connection is None or (job.id, token) in connection.followed_tasks:
        return
    if views.push:
        notifications.push(api, ctx, job, related_to(job))
    told, reported = "working", -1

    async def tell(job: JobView) -> None:
        nonlocal told, reported
        snapshot, now = job.snapshot, task(views, ctx, job)
        if token is not None and not job.ended and "stage" in snapshot and snapshot["percentage"] > reported:
            reported = snapshot["percentage"]
            message = notifications.progress_message(snapshot)
            progress = {"progressToken": token, "progress": reported, "total": 100, "message": message}
            await notifications.notify(
                ctx, "notifications/progress", progress | {"_meta": related_to(job)}, on_request=False
            )
        if now["status"] != told:
            told = now["status"]
            await notifications.notify(ctx, "notifications/tasks/status", now, on_request=False)

    async def follow() -> None:
        async with aclosing(api.changes(job)) as jobs:
            async for latest in jobs:
                await tell(latest)

    connection.followed_tasks.add((job.id, token))
    following = api.spawn(notifications.keep_pushing(follow))
    following.add_done_callback(lambda _: connection.followed_tasks.discard((job.id, token)))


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
