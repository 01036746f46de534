"""The SDK's `Context` in a job: the SDK's own class, with stand-ins for the request and its session."""

from typing import Any, cast

from mcp.server.mcpserver import Context
from mcp.types import ElicitResult

from mcp_jobs.handler.context import ContextServices, needs_request
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json

_USE_RESOLVE = "Get it during the call, in a `Resolve` parameter, whose value is stored with the job."


class StandIn:
    """Takes the place of a request or a session in a job. An attribute that it lacks raises an error with `cure`."""

    def __init__(self, path: str, cure: str, **known: Any) -> None:
        vars(self).update(known, _path=path, _cure=cure)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise needs_request(f"`{self._path}.{name}`", self._cure)


class _Session(StandIn):
    def __init__(self, services: ContextServices) -> None:
        super().__init__("ctx.session", _USE_RESOLVE)
        self._services = services

    async def report_progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        self._services.progress(progress, total, message)

    async def send_log_message(self, level: str, data: Any, *_: Any, **__: Any) -> None:
        self._services.log(level, data)

    async def elicit_form(self, message: str, requested_schema: Json, *_: Any, **__: Any) -> ElicitResult:
        action, values = await self._services.elicit(message, requested_schema)
        return ElicitResult.model_construct(action=cast("Any", action), content=values)

    elicit = elicit_form


class _ServerElsewhere:
    """In an isolated process."""

    def __init__(self, services: ContextServices) -> None:
        self._services = services

    async def read_resource(self, uri: object, *_: Any) -> Any:
        return await self._services.read_resource(uri)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise no_server_here()


def no_server_here() -> JobError:
    return JobError("request_over", "An isolated job cannot reach its server.", "Leave out `isolated=True`.")


def job_context(services: ContextServices, server: Any, bus: Any) -> Context[Any, Any]:
    request = StandIn(
        "ctx.request_context",
        _USE_RESOLVE,
        session=_Session(services),
        lifespan_context=services.lifespan_context,
        request_id=services.job_id,
        request=StandIn("request", _USE_RESOLVE),
        owner=services.owner,
        method="tools/call",
        protocol_version=None,
        close_sse_stream=None,
        close_standalone_sse_stream=None,
    )
    elsewhere: Any = _ServerElsewhere(services)
    return Context(request_context=cast("Any", request), mcp_server=server or elsewhere, subscriptions=bus or elsewhere)
