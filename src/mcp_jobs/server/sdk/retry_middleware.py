"""How `job_retry` reaches the whole middleware of a `JobServer`."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from mcp.types import CallToolResult
from pydantic import BaseModel

from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tools.retrying import call_as_client


async def retry_middleware(ctx: RequestContext, call_next: Callable[[RequestContext], Awaitable[Any]]) -> Any:
    """Goes first."""
    params = ctx.params or {}
    if ctx.method != "tools/call" or params.get("name") != "job_retry":
        return await call_next(ctx)

    async def call(name: str, arguments: Json) -> CallToolResult:
        meta = {"_meta": params["_meta"]} if "_meta" in params else {}
        reply = await call_next(replace(ctx, params={"name": name, "arguments": arguments, **meta}))
        wire = reply.model_dump(by_alias=True) if isinstance(reply, BaseModel) else reply or {}
        return CallToolResult.model_validate({"content": wire.get("content", []), "isError": bool(wire.get("isError"))})

    token = call_as_client.set(call)
    try:
        return await call_next(ctx)
    finally:
        call_as_client.reset(token)
