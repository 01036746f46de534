"""The request behind a FastMCP call, in the SDK's form, which the views take."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from fastmcp import Context
from mcp.server import ServerRequestContext

from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext


@dataclass
class Request:
    """What the client itself asked for, as opposed to the calls that handlers make in serving it."""

    ctx: RequestContext
    task: Json | None = None
    """The answer, if the call became a task. A FastMCP tool can return only a tool's result."""


current_request: ContextVar[Request | None] = ContextVar("current_request", default=None)


def sdk_context(context: Context | None, method: str = "", params: Json | None = None) -> RequestContext | None:
    """None for a call from code, outside any request."""
    known = context and context.request_context
    if not known:
        return None
    meta: Any = {"progress_token" if name == "progressToken" else name: v for name, v in (known.meta or {}).items()}
    return ServerRequestContext(
        session=known.session,
        lifespan_context=known.lifespan_context,
        protocol_version=known.protocol_version,
        method=method,
        params=params,
        request_id=known.request_id,
        meta=meta,
        request=known.request,
    )
