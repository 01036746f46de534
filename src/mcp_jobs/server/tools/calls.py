"""A call of a job tool: start the job or join it, wait a little, and answer.

A dropped connection or a cancelled request ends the wait, never the job: hosts cancel on their own timeouts.
"""

from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager, aclosing, suppress

import anyio
from mcp.types import CallToolResult

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.open_calls import OpenCall
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import META_IDEMPOTENCY_KEY, META_JOINED, META_WAIT, Json
from mcp_jobs.server.callers.owners import RequestContext, is_proxied
from mcp_jobs.server.files.links import is_on_stdio, links_for
from mcp_jobs.server.files.resources import for_protocol
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.streams import notifications
from mcp_jobs.server.streams.connections import client_name, connection_of, needs_of
from mcp_jobs.server.streams.request_progress import RequestProgress
from mcp_jobs.server.tools import forms, notes, partials, replies, results
from mcp_jobs.server.view_context import ViewContext, is_without_http

TIME_FOR_TWINS = 0.003
"""Seconds that a call which waits for nothing still stays open on stdio.

A host may send two identical calls at once. If the first were answered before the second had been read, the second
would be taken for its retry, and would join its job.
"""
TIME_FOR_TWINS_OVER_HTTP = 0.05
"""The same over HTTP, where calls that are sent at once arrive further apart, each on a TCP connection of its own."""


async def call_job(
    views: ViewContext, ctx: RequestContext | None, tool: JobTool, arguments: Json, resolved: Json
) -> CallToolResult:
    """`resolved` holds the values of the tool's `Resolve` parameters. `ctx` is None for a call from code."""
    with notifications.answering(ctx):
        try:
            seconds = seconds_to_wait(views, ctx, tool.wait)
        except JobError as error:
            return replies.error_reply(error)
        with open_call(views, ctx, will_wait=seconds > 0) as call:
            try:
                job = await start_job(views, ctx, tool, arguments, resolved, call)
            except JobError as error:
                return replies.error_reply(error)
            return await answer_call(views, ctx, job, seconds)


def open_call(views: ViewContext, ctx: RequestContext | None, *, will_wait: bool) -> AbstractContextManager[OpenCall]:
    """Note the call as open. A proxied call has no connection, as a proxy puts many remote callers on one."""
    connection = connection_of(ctx) if ctx and not is_proxied(ctx) else None
    call = OpenCall(connection.id if connection else "", will_wait, forms.can_be_shown_forms(ctx))
    return views.api.open_calls.during(call)


async def answer_call(
    views: ViewContext, ctx: RequestContext | None, job: JobView, seconds: float, said: Sequence[str] = ()
) -> CallToolResult:
    """The answer to a call that has just started `job`, or joined it."""
    if ctx and views.push:
        notifications.push(views.api, ctx, job)
    with views.wakes.during_call(ctx, job.id):
        reply = await _outcome_within(views, ctx, job, seconds, [*notes.of_start(job), *said])
    if job.joined:
        reply.meta = (reply.meta or {}) | {META_JOINED: True}
    return for_protocol(ctx, reply)


async def _outcome_within(
    views: ViewContext, ctx: RequestContext | None, job: JobView, seconds: float, said: list[str]
) -> CallToolResult:
    started = job
    with suppress(JobError):  # the job exists, so the caller must get its id whatever befell the read
        if seconds:
            job = await wait_for(views, ctx, job, seconds)
        if seconds and job.status == "completed" and results.fits_inline(job, inline_limit(views, ctx)):
            reply = await results.plain_reply(views.api, job, notes.of_steering(job))
            reply["_meta"] = reply.get("_meta", {}) | replies.meta("result", job.id)
            # Without structured content, the text blocks are the tool's value. So a note is added to them only if the
            # call has joined another job, which the caller must always be told.
            if started.joined or ("structuredContent" in reply and await _twin_runs(views, started)):
                reply["content"] += [{"type": "text", "text": note} for note in said]
            views.wakes.note_told(ctx, job)
            return CallToolResult.model_validate(reply)
    await views.api.note_replied(job)
    said = [*said, *await _notes(views, ctx, job)]
    if seconds and job.status in ("failed", "canceled"):
        return await failure_reply(views, job, inline_limit(views, ctx), said)
    return replies.snapshot_reply(job, poll=1, notes=said)


async def _twin_runs(views: ViewContext, job: JobView) -> bool:
    with suppress(JobError):  # it may have expired
        return job.twin is not None and not (await views.api.find(job.twin, job.viewer)).ended
    return False


async def failure_reply(views: ViewContext, job: JobView, limit: int, said: Sequence[str]) -> CallToolResult:
    """A job that failed or was canceled, as its tool's error, with all that the tool said if that fits in `limit`."""
    with suppress(JobError):
        if results.has_blocks(job) and results.fits_inline(job, limit):
            return replies.failure_reply(job, said, await results.read_whole(views.api, job))
    return replies.failure_reply(job, said)


async def status_reply(
    views: ViewContext,
    ctx: RequestContext | None,
    job: JobView,
    poll: int,
    seconds: float | None = None,
    *,
    said: Sequence[str] = (),
    partials_after: int | None = None,
) -> CallToolResult:
    """The snapshot, with all that there is to say about it, and the partial results since an event if that is given."""
    said, extra, after = [*said, *await _notes(views, ctx, job)], {}, None
    if partials_after is not None and job.has_partials and job.status != "completed":
        news, after = await partials.news(views, job, partials_after), job.sequence
        extra = {"partials": news.partials} if news.partials else {}
        said += [partials.ABRIDGED] if news.is_abridged and not job.ended else []
    return replies.snapshot_reply(job, poll, seconds, extra, notes=said, after=after)


async def _notes(views: ViewContext, ctx: RequestContext | None, job: JobView) -> list[str]:
    said = [notes.FORM_FOLLOWS] if forms.key_for_form(ctx, job) else await notes.about(views, job)
    return [*said, notes.WILL_WAKE] if views.wakes.note_told(ctx, job) else said


def inline_limit(views: ViewContext, ctx: RequestContext | None) -> int:
    return min(views.limits.inline, needs_of(ctx).inline)


async def start_job(
    views: ViewContext, ctx: RequestContext | None, tool: JobTool, arguments: Json, resolved: Json, call: OpenCall
) -> JobView:
    caller = views.owners.of(ctx)
    prepared = tool.signature.prepare(tool.signature.from_caller(arguments) | resolved)
    key = _meta(ctx).get(META_IDEMPOTENCY_KEY)
    job = await views.api.start(
        tool.handler,
        prepared,
        caller,
        key,
        over_mcp=True,
        # One stdio server is often set up in several projects, and relative paths mean something else in each.
        in_this_folder=is_without_http(ctx),
        links=links_for(views.files, ctx),
        request=call,
    )
    if not call.will_wait and key is None and call.can_be_joined:
        await _stay_open_for_twins(views, ctx, job)
    return job


async def _stay_open_for_twins(views: ViewContext, ctx: RequestContext | None, job: JobView) -> None:
    """Keep the call open for a moment, so that an identical one which was sent with it is seen to be no retry."""
    if is_on_stdio(views.files, ctx):
        await anyio.sleep(TIME_FOR_TWINS)
    elif ctx and not is_without_http(ctx):
        with suppress(JobError):  # the job exists, so the caller must get its id whatever befell the read
            await views.api.wait(job.id, job.viewer, TIME_FOR_TWINS_OVER_HTTP, lambda job: job.ended)


async def wait_for(
    views: ViewContext, ctx: RequestContext | None, job: JobView, seconds: float, poll: int | None = None
) -> JobView:
    """The job once it ends or asks, or after `seconds`, or just before the client would give up."""
    if ctx and seconds and not job.settled:
        seconds, call = min(seconds, needs_of(ctx).longest_wait), None if poll is None else (job.id, poll)
        with views.patience.waiting(whose_patience(ctx, job), seconds, call) as seconds:
            job = await _wait_and_report(views, ctx, job, seconds)
    elif not job.settled:
        job = await _wait_and_report(views, ctx, job, seconds)
    await notifications.catch_up(ctx, job)
    return job


def whose_patience(ctx: RequestContext, job: JobView) -> Hashable:
    """The key under which this client's timeouts are remembered. Anonymous callers must not shorten each other's."""
    if isinstance(job.viewer, Caller) and job.viewer.name is not None:
        return job.viewer.key, client_name(ctx)[:100]
    return connection_of(ctx) or job.id


async def _wait_and_report(views: ViewContext, ctx: RequestContext | None, job: JobView, seconds: float) -> JobView:
    """The request gets the progress and logs that it asks for."""
    api = views.api
    logs = ctx is not None and notifications.log_level(ctx) is not None and not notifications.is_pushed(ctx, job)
    if ctx is None or not (logs or _meta(ctx).get("progress_token") is not None):
        return await api.wait(job.id, job.viewer, seconds, lambda job: job.settled)
    with anyio.move_on_after(seconds):
        progress = RequestProgress(ctx)
        if "stage" in job.snapshot:
            await progress.report(job.snapshot)
        async with aclosing(api.follow(job, job.sequence)) as events:
            async for event in events:
                assert event
                if event["type"] == "job.progress":
                    await progress.report(event)
                elif event["type"] == "job.partial" and "log" in event:
                    await progress.report_output(event["data"])
                elif event["type"] == "system.log" and logs:
                    await notifications.send_event(ctx, event)
                elif event["type"] == "job.input_required":
                    break
    return await api.refresh(job)


def _meta(ctx: RequestContext | None) -> Json:
    return dict(ctx.meta or {}) if ctx else {}


def seconds_to_wait(views: ViewContext, ctx: RequestContext | None, default: float) -> float:
    seconds = _meta(ctx).get(META_WAIT, default)
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
        raise JobError("invalid_arguments", f"_meta[{META_WAIT!r}] must be a number of seconds, 0 or more.")
    return min(seconds, longest_wait(views, ctx))


def longest_wait(views: ViewContext, ctx: RequestContext | None) -> float:
    """Over HTTP a proxy may cut a silent request, so only on stdio does a known host get the wait that it can bear."""
    if views.has_set_max_wait or not is_without_http(ctx):
        return views.max_wait
    return needs_of(ctx).wait_on_stdio or views.max_wait
