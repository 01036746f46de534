"""The `tasks/*` methods. A name has one handler, so each branches on the era."""

from collections.abc import Sequence
from typing import Any

from mcp import Method
from mcp.server import Extension
from mcp.server.extension import MethodBinding
from mcp.server.mcpserver import require_client_extension
from mcp.types import PaginatedRequestParams, RequestParams, Result
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import Field

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tasks import handover, legacy, modern, status
from mcp_jobs.server.tools import notes
from mcp_jobs.server.view_context import ViewContext, as_protocol_error, is_modern

# Clients poll at once, and then sleep. A quick job that just missed that poll would cost a whole interval.
FIRST_MOMENT = 0.1  # seconds of a job's life


class TaskParams(RequestParams):
    task_id: str


class UpdateParams(TaskParams):
    input_responses: Json = Field(default_factory=dict)


class TasksExtension(Extension):
    identifier = modern.TASKS_ID

    def __init__(self, views: ViewContext) -> None:
        self._views = views

    def methods(self) -> Sequence[MethodBinding]:
        old, new = frozenset({legacy.VERSION}), frozenset(MODERN_PROTOCOL_VERSIONS)

        def named(name: str, params: type[TaskParams], handler: Any, versions: frozenset[str]) -> MethodBinding:
            method = Method(name, params, Result, name_param="taskId")
            return method.server_binding(handler, protocol_versions=versions)

        return [
            named("tasks/get", TaskParams, self._get, old | new),
            named("tasks/cancel", TaskParams, self._cancel, old | new),
            named("tasks/update", UpdateParams, self._update, new),
            MethodBinding("tasks/result", TaskParams, self._result, old),
            MethodBinding("tasks/list", PaginatedRequestParams, self._list, old),
        ]

    def _caller(self, ctx: RequestContext) -> Caller:
        if is_modern(ctx):
            require_client_extension(ctx, modern.TASKS_ID)
        return self._views.owners.of(ctx)

    async def _find(self, ctx: RequestContext, params: TaskParams) -> JobView:
        return await self._views.api.find(params.task_id, self._caller(ctx))

    async def _get(self, ctx: RequestContext, params: TaskParams) -> Json:
        with as_protocol_error():
            views = self._views
            job = await views.api.find_settled(params.task_id, self._caller(ctx), until_age=FIRST_MOMENT)
            job = await handover.if_due(views, ctx, job)
            task = await modern.detailed(views, ctx, job) if is_modern(ctx) else legacy.task(views, ctx, job)
            return status.with_notes(task, await notes.obstacles(views, job))

    async def _cancel(self, ctx: RequestContext, params: TaskParams) -> Json:
        with as_protocol_error():
            job = await self._find(ctx, params)
            if not is_modern(ctx):
                return await legacy.cancel(self._views, ctx, job)
            await self._views.api.cancel(job)
            return {}

    async def _update(self, ctx: RequestContext, params: UpdateParams) -> Json:
        with as_protocol_error():
            await modern.update(self._views, await self._find(ctx, params), params.input_responses)
            return {}

    async def _result(self, ctx: RequestContext, params: TaskParams) -> Json:
        with as_protocol_error():
            return await legacy.result(self._views, ctx, await self._find(ctx, params))

    async def _list(self, ctx: RequestContext, params: PaginatedRequestParams) -> Json:
        with as_protocol_error():
            return await legacy.page(self._views, ctx, params.cursor)
