"""Joins the views to a FastMCP server, and keeps the ledger open for as long as that serves."""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

import fastmcp
from fastmcp import Context, FastMCP
from fastmcp.resources import Resource
from fastmcp.server.extensions import MethodBinding, ServerExtension
from fastmcp.server.middleware.caching import ResponseCachingMiddleware
from fastmcp.server.providers import Provider
from fastmcp.server.transforms.search.base import BaseSearchTransform
from mcp.server import Extension
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from starlette.requests import Request
from starlette.responses import Response

from mcp_jobs.fastmcp.components import file_resource
from mcp_jobs.fastmcp.control_tools import ControlTools
from mcp_jobs.fastmcp.middleware import ExceptJobs, JobsMiddleware
from mcp_jobs.model.files import slot_in
from mcp_jobs.server.events.extension import EventsExtension
from mcp_jobs.server.extension import JobsExtension
from mcp_jobs.server.files.links import files_route
from mcp_jobs.server.http.callbacks import callback_route
from mcp_jobs.server.http.sse import events_route
from mcp_jobs.server.mount import Mount, divert_stdout
from mcp_jobs.server.tasks.extension import TasksExtension
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS

_entered_by_host: ContextVar[FastMCP[Any] | None] = ContextVar("entered_by_host", default=None)


class _Bound(ServerExtension):
    """An SDK extension's methods, within `versions` if that is given."""

    def __init__(self, extension: Extension, versions: frozenset[str] | None = None) -> None:
        self.identifier = extension.identifier
        self.is_served = False
        """False in a mounted server: clients reach only the methods of the outermost one."""
        self._methods = [
            MethodBinding(bound.method, bound.params_type, bound.handler, versions or bound.protocol_versions)
            for bound in extension.methods()
            if not (versions and bound.protocol_versions) or versions & bound.protocol_versions
        ]

    def methods(self) -> Sequence[MethodBinding]:
        return self._methods

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        self.is_served = True
        try:
            yield
        finally:
            self.is_served = False


class Serving(Provider):
    """A provider without components. Its lifespan checks the finished server, also a mounted one."""

    def __init__(self, mcp: FastMCP[Any], mount: Mount) -> None:
        super().__init__()
        views = mount.views
        self._mcp, self._views, self._core = mcp, views, mount.core
        # FastMCP has no public hook that runs before the app's lifespan, and that lifespan may submit jobs.
        self._app_lifespan = partial(mcp._lifespan, mcp)
        mcp._lifespan = self._lifespan_with_jobs
        self._events = EventsExtension(views)
        self._tasks = _Bound(TasksExtension(views), frozenset(MODERN_PROTOCOL_VERSIONS))
        self._awaits_first_request = False
        self._on_stdio = False
        own = _Bound(JobsExtension(views))
        self._control_tools = ControlTools(mcp, views, lambda: own.is_served)
        mcp.add_extension(own)
        mcp.add_extension(_Bound(self._events))
        with suppress(ValueError):  # FastMCP's own tasks are there, and keep the `tasks/*` methods
            mcp.add_extension(self._tasks)
        mcp.add_provider(self)
        mcp.add_provider(self._control_tools)
        mcp.middleware.insert(0, JobsMiddleware(self._on_request))
        route = events_route(views, None)  # FastMCP's check of Host and Origin covers all of its routes

        @mcp.custom_route(route.path, ["GET"])
        async def job_events(request: Request) -> Response:
            self._on_request()
            response: Response = await route.endpoint(request)
            return response

        callback = callback_route(views)
        mcp.custom_route(callback.path, ["POST"])(callback.endpoint)
        mcp.custom_route((files := files_route(views.files)).path, ["GET"])(files.endpoint)

    async def _get_resource(self, uri: str, version: Any = None) -> Resource | None:
        """A file's URI is a path or a link, for which no template could be listed."""
        return file_resource(self._views, uri, place) if (place := slot_in(uri)) else None

    def serves_tasks(self) -> bool:
        return self._tasks.is_served

    @asynccontextmanager
    async def lifespan(self) -> AsyncGenerator[None]:
        mcp, views = self._mcp, self._views
        await self._refuse_orphaned_tasks()
        await self._control_tools.note_apps_own()
        views.owners.required_scopes = list(mcp.auth.required_scopes) if mcp.auth else None
        self._events.streams_over_http = not fastmcp.settings.json_response
        mcp.middleware[:] = [
            ExceptJobs(views, layer) if isinstance(layer, ResponseCachingMiddleware) else layer
            for layer in mcp.middleware
        ]
        for transform in mcp.transforms:
            if isinstance(transform, BaseSearchTransform):  # a host calls only what is listed, and `next` names these
                transform._always_visible.update(name for name, tool in CONTROL_TOOLS.items() if tool.is_offered(views))
        yield
        await self._core.outlive()  # here, as FastMCP ends its providers and `Shared` values before the lifespan

    @asynccontextmanager
    async def _lifespan_with_jobs(self, mcp: FastMCP[Any]) -> AsyncIterator[Any]:
        if _entered_by_host.get() is mcp:
            lifespan = self._app_lifespan()
        else:
            self._on_stdio, self._awaits_first_request = Context(mcp).transport == "stdio", True
            mcp.providers.sort(key=lambda provider: isinstance(provider, Serving))  # so that ours ends first
            lifespan = self._core.serving(self._app_lifespan, stdio=self._on_stdio)
        async with lifespan as context:
            yield context

    def _on_request(self) -> None:
        """Finish the set-up at the first request. FastMCP has no hook for the moment when its transport has started."""
        if self._awaits_first_request:
            self._awaits_first_request = False
            if self._on_stdio:
                divert_stdout()
            else:
                self._core.take_signals_again()

    async def _refuse_orphaned_tasks(self) -> None:
        """FastMCP would take our Tasks for its own, and run such a tool as a plain one without a word."""
        tools = await self._mcp.get_tasks() if self.serves_tasks() else ()
        if names := sorted(tool.name for tool in tools if tool.task_config.supports_tasks()):
            raise RuntimeError(
                f"Nothing runs `task=True` for {', '.join(names)}. Declare it with @jobs.job() instead, "
                "or add FastMCP's TasksExtension before `attach`."
            )


@asynccontextmanager
async def lifespan_without_transport(mcp: FastMCP[Any]) -> AsyncIterator[Any]:
    """For `async with jobs:`. The core enters it, in a task of its own."""
    _entered_by_host.set(mcp)
    async with mcp.lifespan_context():
        yield Context(mcp).lifespan_context
