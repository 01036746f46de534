"""What the server remembers of a 2025-era connection, for as long as the SDK keeps that connection."""

import asyncio
import secrets
import weakref
from dataclasses import dataclass, field
from functools import partial

from mcp_jobs.model.events import LogLevel
from mcp_jobs.model.wire import EXTENSION_ID
from mcp_jobs.server.callers import known_hosts
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.view_context import is_modern

TIME_TO_CLOSE = 0.5  # seconds


@dataclass(eq=False)
class LegacyConnection:
    id: str = field(default_factory=partial(secrets.token_hex, 16))
    log_level: LogLevel | None = None
    pushed_jobs: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    followed_tasks: set[tuple[str, object]] = field(default_factory=set)  # job id and progress token
    host: str | None = None  # where the name in its handshake does not tell
    _staying: asyncio.Event | None = None

    def note_call(self) -> None:
        if self._staying:
            self._staying.set()

    def note_answer(self) -> None:
        """Hold notifications back for a moment after the first answer.

        A host that opens a session for each call closes it now, and crashes if a notification arrives meanwhile.
        """
        if self._staying is None:
            self._staying = asyncio.Event()
            asyncio.get_running_loop().call_later(TIME_TO_CLOSE, self._staying.set)

    async def ready_for_news(self) -> None:
        if self._staying:
            await self._staying.wait()


_connections: dict[int, LegacyConnection] = {}


def connection_of(ctx: RequestContext) -> LegacyConnection | None:
    """None where there is no lasting connection: in the 2026 era, and over stateless HTTP."""
    # `ctx.session` is made anew for each request. The handshake's parameters are one object for the connection.
    handshake = None if is_modern(ctx) else ctx.session.client_params
    if handshake is None:
        return None
    if id(handshake) not in _connections:
        _connections[id(handshake)] = LegacyConnection()
        weakref.finalize(handshake, _connections.pop, id(handshake), None)
    return _connections[id(handshake)]


def note_request(ctx: RequestContext) -> None:
    """For every request. A client that declares our extension gets our notifications, whatever it is built on."""
    if _is_python_sdk_1(ctx) and (connection := connection_of(ctx)):
        can = ctx.session.client_capabilities
        if not (can and EXTENSION_ID in {**(can.experimental or {}), **(can.extensions or {})}):
            connection.host = known_hosts.PYTHON_SDK_1


def _is_python_sdk_1(ctx: RequestContext) -> bool:
    """Whether the client is the Python SDK 1.x. It has the same name as 2.x, but numbers its handshake 0, not 1."""
    return str(ctx.request_id) == "1" and client_name(ctx) == "mcp"  # FastMCP passes an id on as text


def client_name(ctx: RequestContext | None) -> str:
    handshake = ctx and ctx.session.client_params
    return handshake.client_info.name if handshake else ""


def needs_of(ctx: RequestContext | None) -> known_hosts.Needs:
    connection, handshake = ctx and connection_of(ctx), ctx and ctx.session.client_params
    version = handshake.client_info.version if handshake else ""
    return known_hosts.needs_of((connection and connection.host) or client_name(ctx), version)
