"""Makes a job of a call that is under way. The job's handler only waits for that call."""

import asyncio
from contextlib import suppress

from mcp import MCPError

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.handler.context import ContextServices
from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.errors import JobError, ProcessLost
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.tools.calls import start_job
from mcp_jobs.server.view_context import ViewContext
from mcp_jobs.wrap.calls import Call, Calls
from mcp_jobs.wrap.process import ServerGone
from mcp_jobs.wrap.tools import Traits

RUNS_AGAIN = 3
CHECK_FIRST = "Check what the call had done before you repeat it."


class Adoption:
    def __init__(self, views: ViewContext, calls: Calls) -> None:
        self._views, self._calls = views, calls
        self._starting = asyncio.Lock()
        self._unclaimed: dict[str, Call] = {}

    async def start(self, ctx: RequestContext, tool: JobTool, call: Call) -> JobView:
        """If this raises `JobError`, the call goes on as a plain one."""
        with call.detaching():
            # A cancel must not part the job from its call, or the job's handler would make the call again.
            return await asyncio.shield(self._start(ctx, tool, call))

    async def settled(self) -> None:
        """Return once no job is being started."""
        async with self._starting:
            pass

    async def _start(self, ctx: RequestContext, tool: JobTool, call: Call) -> JobView:
        async with self._starting:  # the handler may begin before we know the job's id
            job = await start_job(self._views, ctx, tool, call.params.get("arguments") or {}, {})
            if job.joined:
                call.answer.cancel()
            else:
                self._unclaimed[job.id] = call
                self._views.api.spawn(self._end_with(job, call))
        return job

    async def run(self, name: str, traits: Traits, arguments: Json, job: ContextServices) -> Json:
        """The handler. It makes the call itself if the job came first, or if the server has died under it."""
        await self.settled()
        if (call := self._unclaimed.pop(job.job_id, None)) is None:
            api = self._views.api
            if not api.is_of_this_launch(await api.find(job.job_id, EVERYONE)):
                raise JobError("worker_lost", "The server that had accepted the call has ended.", CHECK_FIRST)
            call = self._calls.begin("tools/call", {"name": name, "arguments": arguments}, as_task=traits.needs_task)
        call.adopt(job)
        try:
            return await call.answer
        except ServerGone as error:
            if traits.may_repeat:
                raise ProcessLost(RUNS_AGAIN) from error
            raise JobError("worker_lost", error.message, CHECK_FIRST) from error
        except MCPError as error:
            raise JobError("tool_error", error.message) from error

    async def _end_with(self, job: JobView, call: Call) -> None:
        """A job may be canceled before its handler has begun."""
        with suppress(JobError):
            await self._views.api.wait(job.id, job.viewer, None, lambda job: job.id not in self._unclaimed)
            if self._unclaimed.pop(job.id, None):
                call.answer.cancel()
