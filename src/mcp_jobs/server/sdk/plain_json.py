"""Answers the HTTP requests that cannot stream on the SDK's path for plain JSON, which costs much less.

That path drops notifications and sends no keep-alive comments. So it gets only requests that our own code answers,
soon and in silence. A 2025-era request always streams, because the SDK chooses once for its whole session.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import cast

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.inbound import MCP_METHOD_HEADER, MCP_PROTOCOL_VERSION_HEADER
from mcp.types import CLIENT_CAPABILITIES_META_KEY, LOG_LEVEL_META_KEY
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic_core import from_json
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcp_jobs.model.wire import META_WAIT, Json
from mcp_jobs.server.tasks.modern import TASKS_ID
from mcp_jobs.server.tools.control_tools import offered_tool
from mcp_jobs.server.view_context import ViewContext

QUICK_METHODS = frozenset(
    {"tasks/get", "server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list"}
)
QUICK_TOOLS = ("job_result", "job_list")
LONGEST_SILENCE = 10  # seconds; the streaming path sends its first keep-alive comment after 15
LARGEST_CALL = 16 * 1024  # bytes; a larger call could lose more by being parsed twice than it would gain


_is_plain: ContextVar[bool] = ContextVar("is_plain", default=False)


class _PerRequest:
    """The session manager's `json_response`, which it tests for each request.

    A second manager with that option would enter the lifespan again.
    """

    def __bool__(self) -> bool:
        return _is_plain.get()


def answer_plainly(manager: StreamableHTTPSessionManager, views: ViewContext, is_all_ours: Callable[[], bool]) -> None:
    """Choose the path of each request, behind the app's authentication and the limit on a body's size.

    `is_all_ours` is false if the app has middleware or the like, which could send on any request.
    """
    serve = manager.asgi_app.app

    async def choose_and_serve(scope: Scope, receive: Receive, send: Send) -> None:
        method = _modern_method(scope) if is_all_ours() else None
        is_plain = method in QUICK_METHODS
        if method == "tools/call":
            whole = await receive()  # the limit's middleware has joined the body's parts
            is_plain, rest = _is_silent_call(views, whole.get("body", b"")), receive
            receive = _starting_with(whole, rest)
        token = _is_plain.set(is_plain)
        try:
            if is_plain and method == "tools/call":
                await _until_disconnect(serve, scope, receive, send, rest)
            else:
                await serve(scope, receive, send)
        finally:
            _is_plain.reset(token)

    manager.json_response = cast("bool", _PerRequest())
    manager.asgi_app.app = choose_and_serve


def _modern_method(scope: Scope) -> str | None:
    """The SDK refuses a request whose body names another method, or that has one of these headers twice."""
    headers: dict[bytes, bytes] = dict(reversed(scope["headers"]))  # so that the first counts, as it does there
    if headers.get(MCP_PROTOCOL_VERSION_HEADER.encode(), b"").decode("latin-1") not in MODERN_PROTOCOL_VERSIONS:
        return None
    return headers.get(MCP_METHOD_HEADER.encode(), b"").decode("latin-1")


def _is_silent_call(views: ViewContext, body: bytes) -> bool:
    with suppress(ValueError):  # the SDK says what is wrong with it
        match from_json(body) if len(body) <= LARGEST_CALL else None:
            case {"params": {"name": str(name), "_meta": dict(meta)}}:
                return _is_silent_tool(views, name, meta)
    return False


def _is_silent_tool(views: ViewContext, name: str, meta: Json) -> bool:
    if name in QUICK_TOOLS and offered_tool(views, name):
        return True
    if (tool := views.tools.get(name)) is None or tool.signature.resolved:  # a resolver is the app's own code
        return False
    match meta.get(CLIENT_CAPABILITIES_META_KEY):
        case {"extensions": dict(declared)} if TASKS_ID in declared and not tool.widget:
            return True
    wait = meta.get(META_WAIT, tool.wait)
    is_short = isinstance(wait, int | float) and wait <= LONGEST_SILENCE
    return is_short and "progressToken" not in meta and LOG_LEVEL_META_KEY not in meta


def _starting_with(first: Message, rest: Receive) -> Receive:
    unread = [first]

    async def receive() -> Message:
        return unread.pop() if unread else await rest()

    return receive


async def _until_disconnect(serve: ASGIApp, scope: Scope, receive: Receive, send: Send, after_body: Receive) -> None:
    """Cancel a call whose client has left, so that its repeat counts as a retry.

    The SDK's `json_cancel_on_disconnect` opens a task group for that, which costs most of what this path saves.
    """
    has_answered = False

    async def answer(message: Message) -> None:
        nonlocal has_answered
        has_answered = True
        await send(message)

    async def watch() -> None:
        while (await after_body())["type"] != "http.disconnect":
            pass
        serving.cancel()

    with anyio.CancelScope() as serving:
        watching = asyncio.create_task(watch())
        try:
            await serve(scope, receive, answer)
        finally:
            watching.cancel()
    if not has_answered:  # nobody reads this, but the app's middleware may demand a response
        await Response(status_code=400)(scope, receive, send)
