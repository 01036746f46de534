"""Whether a call of a job tool becomes a task, and its answer if so."""

from typing import Literal

from mcp import MCPError
from mcp.server.apps import client_supports_apps
from mcp.server.context import CallNext, HandlerResult
from mcp.server.mcpserver import require_client_extension
from mcp.types import INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND, CallToolResult

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.tasks import legacy, modern, status
from mcp_jobs.server.tools import calls, notes, replies
from mcp_jobs.server.view_context import ViewContext, is_modern

# The SDK strips a 2025-era tool result of all but its own fields, so the task leaves the handler inside `_meta`.
_CARRIED = "mcp-jobs/task"


def task_support(ctx: RequestContext, tool: JobTool | None) -> Literal["forbidden", "optional", "required"]:
    """A host draws a widget from the call's answer, which a task would hold back until the end."""
    if tool and tool.task_required:
        return "required"
    return "forbidden" if tool is None or (tool.widget and client_supports_apps(ctx)) else "optional"


def wants_task(ctx: RequestContext, tool: JobTool) -> bool:
    """Whether to answer with `start_task`. Refuses a client that lacks what `task_required` asks for."""
    params = ctx.params or {}
    if ctx.method != "tools/call" or params.get("name") != tool.name:
        return False  # another handler's own call of this tool
    if is_modern(ctx):
        if tool.task_required:
            require_client_extension(ctx, modern.TASKS_ID)
        return modern.is_declared(ctx) and task_support(ctx, tool) != "forbidden"
    asked = ctx.protocol_version == legacy.VERSION and params.get("task") is not None
    if tool.task_required and not asked:
        raise MCPError(METHOD_NOT_FOUND, f"{tool.name} runs only as an MCP task. Call it with `task` in the params.")
    return asked


async def start_task(
    views: ViewContext, ctx: RequestContext, tool: JobTool, arguments: Json, resolved: Json
) -> Json | CallToolResult:
    """The handler's result for `tools/call`: the task, whose job is on disk, or the tool's error."""
    with calls.open_call(views, ctx, will_wait=False) as call:
        try:
            job = await calls.start_job(views, ctx, tool, arguments, resolved, call)
        except JobError as error:
            return replies.error_reply(error)
        await views.api.note_replied(job)
        return await task_for(views, ctx, job)


async def task_for(views: ViewContext, ctx: RequestContext, job: JobView) -> Json:
    said = [*notes.of_start(job), *await notes.about(views, job)]
    if is_modern(ctx):
        return status.with_notes(modern.created(views, job), said)
    legacy.keep_informed(views, ctx, job)
    task = legacy.task(views, ctx, job, "working")  # as the protocol demands, even if the call joined an older job
    meta = replies.meta("snapshot", job.id, joined=job.joined) | {_CARRIED: status.with_notes(task, said)}
    return {"content": [], "_meta": meta}


async def legacy_middleware(views: ViewContext, ctx: RequestContext, call_next: CallNext) -> HandlerResult:
    """The parts of 2025-era tasks that lie in the SDK's own methods."""
    if ctx.method == "initialize":
        return _with_capability(views, ctx, await call_next(ctx))
    if ctx.protocol_version != legacy.VERSION:
        return await call_next(ctx)
    if ctx.method == "tools/call" and (ctx.params or {}).get("task") is not None:
        return await _call_as_task(views, ctx, call_next)
    result = await call_next(ctx)
    if ctx.method == "tools/list" and isinstance(result, dict):
        for listed in result["tools"]:
            if tool := views.tools.get(listed["name"]):
                listed["execution"] = {"taskSupport": task_support(ctx, tool)}
    return result


def _with_capability(views: ViewContext, ctx: RequestContext, result: HandlerResult) -> HandlerResult:
    if isinstance(result, dict):
        capabilities = result["capabilities"]
        capabilities.get("extensions", {}).pop(modern.TASKS_ID, None)
        if result["protocolVersion"] == legacy.VERSION:
            listing: Json = {"list": {}} if _is_known(views, ctx) else {}
            capabilities["tasks"] = {**listing, "cancel": {}, "requests": {"tools": {"call": {}}}}
    return result


def _is_known(views: ViewContext, ctx: RequestContext) -> bool:
    try:
        return views.owners.of(ctx).name is not None
    except JobError:
        return False


async def _call_as_task(views: ViewContext, ctx: RequestContext, call_next: CallNext) -> HandlerResult:
    name = str((ctx.params or {}).get("name"))
    if task_support(ctx, views.tools.get(name)) == "forbidden":
        raise MCPError(METHOD_NOT_FOUND, f"There is no tool {name[:128]!r} that runs as a task. Call without `task`.")
    result = await call_next(ctx)
    if not isinstance(result, dict):
        return result
    if task := result.get("_meta", {}).pop(_CARRIED, None):
        result["task"] = task
    elif result.get("isError"):  # no job was started, and this client can read only a task or a protocol error
        error = (result.get("structuredContent") or {}).get("error")
        words = "\n".join(block.get("text", "") for block in result["content"])
        by_caller = error and error["code"] != "ledger_unavailable"
        raise MCPError(INVALID_PARAMS if by_caller else INTERNAL_ERROR, words, error)
    return result
