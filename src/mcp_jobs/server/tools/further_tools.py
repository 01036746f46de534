"""`job_retry` and `job_steer`. Unlike the other `job_*` tools, each gives way to an app's own tool of its name."""

from typing import ClassVar

from mcp.types import CallToolResult
from pydantic import Field

from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.streams import notifications
from mcp_jobs.server.tools import calls, notes, retrying
from mcp_jobs.server.tools.control_tools import Context, ControlTool
from mcp_jobs.server.view_context import ViewContext, is_without_http


class JobRetry(ControlTool):
    """Retry a failed or canceled background job, as a new job that keeps the finished steps. Use it in place of calling
    the tool again, if the user wants another try. Safe to repeat.
    """

    name, title = "job_retry", "Retry a job"
    hints: ClassVar[Json] = {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": True}  # as any tool may

    job_id: str

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job, without_http = await views.api.find(self.job_id, caller), is_without_http(ctx)
        if error := notes.retry_refusal(views, job) or await views.retries.refusal_from_here(
            job, on_stdio=without_http
        ):
            raise error
        job = await retrying.retry(views, job)
        if ctx and views.push:
            notifications.push(views.api, ctx, job)
        return await calls.status_reply(views, ctx, job, 1, said=notes.of_start(job))


class JobSteer(ControlTool):
    """Tell a running background job to change course, in plain words. It reads the message when it next looks."""

    name, title = "job_steer", "Steer a job"
    hints: ClassVar[Json] = {"readOnlyHint": False, "destructiveHint": False, "idempotentHint": False}

    job_id: str
    message: str = Field(min_length=1)

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job = await views.api.find(self.job_id, caller)
        if not notes.is_steerable(views, job):
            hint = "To change course, cancel it and call the tool again."
            raise JobError("invalid_arguments", f"A job of {job.tool} cannot be steered.", hint)
        await views.messages.steer(job, self.message)
        return await calls.status_reply(views, ctx, await views.api.refresh(job), job.sequence, said=[notes.STEERED])


FURTHER_TOOLS: dict[str, type[ControlTool]] = {tool.name: tool for tool in (JobRetry, JobSteer)}


def further_tools(views: ViewContext) -> dict[str, type[ControlTool]]:
    """Those that this server offers."""
    has_steering = any(handler.steerable for handler in views.registry.handlers.values())
    return {
        name: tool
        for name, tool in FURTHER_TOOLS.items()
        if name not in views.withheld and (has_steering or tool is JobRetry)
    }
