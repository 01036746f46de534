"""`job_retry` calls the job's tool as its client would, so that whatever guards that call guards the retry.

The call passes the server's middleware and auth. Where it would start a job, it finds the `Retry` under way instead.
"""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass

from mcp.types import CallToolResult

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.retries import CALL_AGAIN
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.tools import replies
from mcp_jobs.server.view_context import ViewContext

CallTool = Callable[[str, Json], Awaitable[CallToolResult]]

call_as_client: ContextVar[CallTool] = ContextVar("call_as_client")
"""Set by each framework while it serves `job_retry`."""


@dataclass
class Retry:
    job: JobView
    arguments: Json
    outcome: JobView | JobError | None = None

    async def start(self, views: ViewContext, tool: JobTool, arguments: Json) -> CallToolResult:
        """The answer is for middleware only."""
        try:
            if arguments != self.arguments:
                raise JobError("conflict", "A call would now get other arguments than the job had.", CALL_AGAIN)
            self.outcome = await views.retries.start(self.job, tool.handler)
        except JobError as error:
            self.outcome = error
            return replies.error_reply(error)
        return replies.snapshot_reply(self.outcome, poll=1)


_under_way: ContextVar[Retry | None] = ContextVar("retry_under_way", default=None)


def retry_of(tool: JobTool) -> Retry | None:
    retry = _under_way.get()
    return retry if retry and retry.job.tool == tool.name and retry.outcome is None else None


async def retry(views: ViewContext, job: JobView) -> JobView:
    attempt = Retry(job, await views.api.arguments(job))
    sent = await views.api.arguments(job)  # a copy, which middleware may edit
    token = _under_way.set(attempt)
    try:
        reply = await call_as_client.get()(job.tool, sent)
    finally:
        _under_way.reset(token)
    if isinstance(attempt.outcome, JobView):
        return attempt.outcome
    words = " ".join(getattr(block, "text", "") for block in reply.content) if reply.is_error else ""
    raise attempt.outcome or refused_call(job.tool, words)


def refused_call(tool: str, reason: str) -> JobError:
    return JobError("forbidden", f"A call of {tool} would start no job now. {reason}".strip())
