"""`JobServer`'s own middleware: for `job_retry`, and for an app that mounts the server without its lifespan."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from mcp.types import INTERNAL_ERROR, CallToolResult
from pydantic import BaseModel
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tools.retrying import call_as_client

logger = logging.getLogger("mcp_jobs")

ADVICE = (
    "The MCP server is mounted, but its lifespan is not running, so it cannot run jobs. "
    "Give the outer app `lifespan=lambda _: server.session_manager.run()`."
)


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


class RequireLifespan:
    """Says what is wrong when the server is mounted in an app that does not run its lifespan."""

    def __init__(self, app: ASGIApp, is_running: Callable[[], bool]) -> None:
        self._app = app
        self._is_running = is_running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or self._is_running():
            await self._app(scope, receive, send)
            return
        logger.error(ADVICE)
        error = {"jsonrpc": "2.0", "id": None, "error": {"code": INTERNAL_ERROR, "message": ADVICE}}
        await JSONResponse(error, status_code=500)(scope, receive, send)
