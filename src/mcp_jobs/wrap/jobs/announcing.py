"""Answers a slow call with its job: a task or a snapshot, at once or when the host can wait no longer."""

from contextlib import suppress
from typing import NamedTuple

from mcp.server.context import CallNext, HandlerResult
from mcp.types import CallToolResult

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.basics import META_WAIT, Json
from mcp_jobs.model.errors import JobError
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.streams import notifications
from mcp_jobs.server.tasks.creation import task_for, wants_task
from mcp_jobs.server.tools import calls, notes, replies
from mcp_jobs.server.view_context import ViewContext, as_protocol_error, is_modern
from mcp_jobs.server.wake import codex
from mcp_jobs.wrap.calls import Call
from mcp_jobs.wrap.catalog import ENVELOPE
from mcp_jobs.wrap.host import Exchange
from mcp_jobs.wrap.jobs.adoption import Adoption
from mcp_jobs.wrap.messages import Message
from mcp_jobs.wrap.requests import own_id
from mcp_jobs.wrap.settings import SLOW_AFTER

TICKET = "mcp-jobs/announcement"
KEPT_META = (*ENVELOPE, META_WAIT, "progressToken", codex.THREAD, codex.TURN)


class _Announcement(NamedTuple):
    call: Call
    tool: JobTool
    job: JobView | JobError
    hold: float
    joined: bool
    twin: str


class Announcing:
    """The innermost middleware of the job server. It serves the requests that `request_for` has made."""

    def __init__(self, views: ViewContext) -> None:
        self._views = views
        self._due: dict[str, _Announcement] = {}

    def request_for(
        self, exchange: Exchange, call: Call, adoption: Adoption, hold: float, *, joined: bool, twin: str
    ) -> Message:
        """The host's request without its arguments, which the SDK need not be able to read."""
        ticket = own_id()
        self._due[ticket] = _Announcement(call, adoption.tool_of(call), adoption.pictures[call], hold, joined, twin)
        meta = {name: value for name, value in exchange.meta.items() if name in KEPT_META}
        task: Json = {"task": {}} if exchange.request.params.get("task") is not None else {}
        return exchange.request.having("params", value={"name": call.name, "_meta": meta | {TICKET: ticket}} | task)

    async def __call__(self, ctx: RequestContext, call_next: CallNext) -> HandlerResult:
        if (due := self._due.pop(str(dict(ctx.meta or {}).get(TICKET)), None)) is None:
            return await call_next(ctx)
        with notifications.answering(ctx), as_protocol_error():
            return _in_era(ctx, await self._announce(ctx, due))

    async def _announce(self, ctx: RequestContext, due: _Announcement) -> Json:
        views = self._views
        if isinstance(job := due.job, JobError):
            return _dumped(replies.error_reply(job))
        if due.hold or due.joined:
            job = await self._after_holding(ctx, job, due.hold)
        if due.call.was_passed_on:  # the host has the server's own reply, and never hears of the job
            return {"content": []}
        job = job.as_joined() if due.joined else job
        if wants_task(ctx, due.tool):
            return await task_for(views, ctx, job)
        # A call that does not wait always gets a snapshot, so one that should get a result or an error must wait.
        waits = due.call.key is not None or (due.hold and job.ended)
        seconds = calls.seconds_to_wait(views, ctx, SLOW_AFTER) if waits else 0
        said = [notes.TWIN_RUNS.format(due.twin)] if due.twin else []
        return _dumped(await calls.answer_call(views, ctx, job, seconds, said))

    async def _after_holding(self, ctx: RequestContext, job: JobView, seconds: float) -> JobView:
        """Meanwhile the carrier gives the host the server's own reply, if that comes."""
        views = self._views
        with views.patience.waiting(calls.whose_patience(ctx, job), seconds) as seconds, suppress(JobError):
            return await views.api.wait(job.id, job.viewer, seconds, lambda job: job.ended)
        return job


def _dumped(reply: CallToolResult) -> Json:
    return reply.model_dump(by_alias=True, mode="json", exclude_none=True, exclude={"result_type"})


def _in_era(ctx: RequestContext, result: Json) -> Json:
    return {"resultType": "complete"} | result if is_modern(ctx) else result
