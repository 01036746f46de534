"""The parts of the views that lie in FastMCP's own methods."""

from collections.abc import Callable
from typing import Any

from fastmcp.exceptions import ResourceError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from mcp.types import DiscoverResult, InitializeResult
from pydantic import RootModel

from mcp_jobs.fastmcp.requests import Request, current_request, sdk_context
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import slot_in
from mcp_jobs.model.wire import Json
from mcp_jobs.server import extension
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.streams.connections import connection_of, note_request
from mcp_jobs.server.tools.control_tools import offered_tool
from mcp_jobs.server.view_context import ViewContext, as_protocol_error

_Verbatim = RootModel[Json]  # any other model would lose its nulls, such as a task's TTL


class JobsMiddleware(Middleware):
    """Goes first. It answers nothing by itself, so the app's middleware sees, and may refuse, every request."""

    def __init__(self, on_request: Callable[[], None]) -> None:
        self._on_request = on_request

    async def __call__(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        named = {"name": context.message.name} if context.method == "tools/call" and _is_typed(context) else None
        ctx, outer = sdk_context(context.fastmcp_context, context.method or "", named), current_request.get()
        if ctx is None:
            return await call_next(context)
        self._on_request()
        note_request(ctx)
        # A session object serves one request, so the same one means a handler's own call.
        request = None if outer and outer.ctx.session is ctx.session else Request(ctx)
        token = current_request.set(request or outer)
        try:
            result = await call_next(context)
        except ResourceError as error:
            if request is None or not isinstance(error.__cause__, JobError):
                raise
            with as_protocol_error():
                raise error.__cause__ from None
        finally:
            current_request.reset(token)
        return _Verbatim(request.task) if request and request.task else _noted(ctx, context.message, result)


def _is_typed(context: MiddlewareContext[Any]) -> bool:
    """A malformed request is shown to middleware as it came."""
    return not isinstance(context.message, dict)


def _noted(ctx: RequestContext, message: Any, result: Any) -> Any:
    if isinstance(result, InitializeResult | DiscoverResult):  # ChatGPT looks for events here, not under `extensions`
        result.capabilities = result.capabilities.model_copy(update={"events": {}})
    elif ctx.method == "logging/setLevel" and (connection := connection_of(ctx)):
        connection.log_level = message["level"]
    return result


class ExceptJobs(Middleware):
    """Keeps a response cache away from jobs. A cached `job_wait` would say "running" for an hour."""

    def __init__(self, views: ViewContext, cache: Middleware) -> None:
        self.cache = cache
        self._views = views

    async def __call__(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        return await (call_next(context) if self._is_ours(context) else self.cache(context, call_next))

    def _is_ours(self, context: MiddlewareContext[Any]) -> bool:
        if context.method == "tools/call" and _is_typed(context):
            return context.message.name in self._views.tools or bool(offered_tool(self._views, context.message.name))
        if context.method == "resources/read" and _is_typed(context):
            return bool(extension.job_resource(self._views, uri := str(context.message.uri)) or slot_in(uri))
        return False
