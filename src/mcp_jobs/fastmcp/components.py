"""Our tools and resources as FastMCP components, so that its auth, visibility and middleware apply to them."""

import base64
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from fastmcp.exceptions import ResourceError
from fastmcp.resources import Resource, ResourceContent, ResourceResult, ResourceTemplate
from fastmcp.server.dependencies import get_context
from fastmcp.tools import InputRequiredToolResult, Tool, ToolResult
from mcp import types
from pydantic import Field

from mcp_jobs.fastmcp.requests import current_request, sdk_context
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import FileSlot
from mcp_jobs.model.wire import Json
from mcp_jobs.server import extension
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.files.resources import read_file
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.mount import Mount
from mcp_jobs.server.tools import replies
from mcp_jobs.server.tools.control_tools import Reply
from mcp_jobs.server.view_context import ViewContext, is_modern


class ViewTool(Tool):
    """A tool that one of the views answers."""

    answer: Callable[[RequestContext | None, Json], Awaitable[Reply]] = Field(exclude=True)

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        context = get_context()
        responses = {key: reply.model_dump(mode="json") for key, reply in (context.input_responses or {}).items()}
        reply = await self.answer(sdk_context(context, params={"inputResponses": responses}), arguments)
        return (
            InputRequiredToolResult(reply)
            if isinstance(reply, types.InputRequiredResult)
            else ToolResult.from_mcp_result(reply)
        )


async def reply_to_call(
    mount: Mount, tool: JobTool, serves_tasks: Callable[[], bool], ctx: RequestContext | None, arguments: Json
) -> types.CallToolResult:
    request = current_request.get()
    # FastMCP cannot answer a 2025-era call with a task.
    task_request = request.ctx if request and serves_tasks() and is_modern(request.ctx) else None
    if tool.task_required and request and not task_request and (request.ctx.params or {}).get("name") == tool.name:
        message = f"{tool.name} runs only as an MCP task, in protocol 2026-07-28 or later."
        return replies.error_reply(JobError("task_required", message, "Use a client that supports MCP Tasks."))
    reply = await mount.dispatch(tool, arguments, ctx, task_request)
    if isinstance(reply, types.CallToolResult):
        return reply
    assert request and isinstance(reply, dict)
    request.task = reply
    return replies.tool_reply(f"Started the task {reply['taskId']}.", reply)  # only middleware sees this


def resource_template(views: ViewContext, listed: types.ResourceTemplate) -> ResourceTemplate:
    async def job_resource(jobId: str) -> ResourceResult:
        return await _read(views, listed.uri_template, jobId)

    return ResourceTemplate.from_function(
        job_resource, listed.uri_template, listed.name, description=listed.description, mime_type=listed.mime_type
    )


async def _read(views: ViewContext, template: str, job_id: str) -> ResourceResult:
    # FastMCP takes the first template that matches, and its `{jobId}` may have swallowed the end of another.
    resource = extension.job_resource(views, template.replace("{jobId}", job_id))
    resource = resource or extension.JobResource(job_id, is_result=True)
    try:
        read = await extension.read(views, views.owners.of(sdk_context(get_context())), template, resource)
    except JobError as error:  # FastMCP would log any other exception, with its traceback
        raise ResourceError(str(error), log_level=logging.DEBUG) from error
    [contents] = read.contents
    assert isinstance(contents, types.TextResourceContents)
    content = ResourceContent(contents.text, mime_type=contents.mime_type)
    return ResourceResult([content], ttl_ms=read.ttl_ms, cache_scope=read.cache_scope)


def file_resource(views: ViewContext, uri: str, place: FileSlot) -> Resource:
    async def job_file() -> ResourceResult:
        try:
            read = await read_file(views.files, views.owners.of(sdk_context(get_context())), uri, place)
        except JobError as error:
            raise ResourceError(str(error), log_level=logging.DEBUG) from error
        [file] = read.contents
        data = file.text if isinstance(file, types.TextResourceContents) else base64.b64decode(file.blob)
        content = ResourceContent(data, mime_type=file.mime_type)
        return ResourceResult([content], ttl_ms=read.ttl_ms, cache_scope=read.cache_scope)

    return Resource.from_function(job_file, uri)
