"""The `job_*` tools on FastMCP."""

from collections.abc import Callable, Sequence
from typing import Any

from fastmcp import FastMCP
from fastmcp.exceptions import DisabledError, FastMCPError, NotFoundError
from fastmcp.server.providers import Provider
from fastmcp.tools import Tool
from mcp.types import CallToolResult

from mcp_jobs.fastmcp.components import ViewTool
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS, ControlTool, Reply, call_control_tool
from mcp_jobs.server.tools.retrying import call_as_client, refused_call
from mcp_jobs.server.view_context import ViewContext


class ControlTools(Provider):
    """Adds the `job_*` tools. Those that an app may replace with its own are provided only if it has not."""

    def __init__(self, mcp: FastMCP[Any], views: ViewContext, is_outermost: Callable[[], bool]) -> None:
        super().__init__()
        self._mcp, self._views, self._is_outermost = mcp, views, is_outermost
        self._tools: dict[str, Tool] = {}
        for name, tool in CONTROL_TOOLS.items():
            if tool.gives_way:
                self._tools[name] = self._component(tool)
            else:
                mcp.add_tool(self._component(tool))

    async def note_apps_own(self) -> None:
        """Note which of those the app has replaced. It runs at the start, so it asks no mounted or proxied server."""
        self._views.withheld.update([name for name in self._tools if await self._mcp.local_provider.get_tool(name)])

    async def get_tasks(self) -> Sequence[Any]:
        return []

    async def _list_tools(self) -> Sequence[Tool]:
        return [tool for name in self._tools if (tool := await self._get_tool(name))]

    async def _get_tool(self, name: str, version: Any = None) -> Tool | None:
        if name not in self._tools or not CONTROL_TOOLS[name].is_offered(self._views):
            return None
        for provider in self._mcp.providers:
            if provider is not self and await _has_own(provider, name):
                self._views.withheld.add(name)
                return None
        return self._tools[name]

    def _component(self, tool: type[ControlTool]) -> Tool:
        async def answer(ctx: RequestContext | None, arguments: Json) -> Reply:
            token = call_as_client.set(self._call)
            try:
                return await call_control_tool(self._views, ctx, tool, arguments)
            finally:
                call_as_client.reset(token)

        listed = tool.describe()
        return ViewTool(
            name=listed.name,
            title=listed.title,
            description=listed.description,
            parameters=listed.input_schema,
            output_schema=listed.output_schema,
            annotations=listed.annotations,
            meta=listed.meta,
            answer=answer,
        )

    async def _call(self, name: str, arguments: Json) -> CallToolResult:
        if not self._is_outermost():  # the middleware and the auth of the server around it are out of reach
            raise JobError("forbidden", "A mounted server cannot retry a job.", "Call the tool again instead.")
        try:
            result = await self._mcp.call_tool(name, arguments)
        except (FastMCPError, NotFoundError, DisabledError) as error:
            raise refused_call(name, str(error)) from error
        return CallToolResult(content=result.content, is_error=result.is_error)


async def _has_own(provider: Provider, name: str) -> bool:
    try:
        tool = await provider.get_tool(name)
    except Exception:  # a proxy whose server is away, which FastMCP passes over too
        return False
    return tool is not None
