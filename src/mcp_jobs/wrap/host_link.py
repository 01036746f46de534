"""What the wrapped server says and asks of its own accord, on its way to the host.

A host of 2026 takes no requests. It gets them as the answer to one of its own, which it then repeats with its replies.
"""

import asyncio
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from mcp import MCPError
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    PromptsListChanged,
    ResourcesListChanged,
    ResourceUpdated,
    ServerEvent,
    ToolsListChanged,
)
from mcp.types import INTERNAL_ERROR, METHOD_NOT_FOUND, Request
from pydantic import RootModel

from mcp_jobs.model.events import LOG_LEVELS
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.streams.notifications import log_level
from mcp_jobs.wrap.eras import as_object
from mcp_jobs.wrap.pipes import Pipes

CARRIED = ("elicitation/create", "sampling/createMessage", "roots/list")
CARRIER_WAIT = 60.0  # for a request of the host's to ride on
REPLY_WAIT = 3600.0
MOST_HELD = 100  # notifications before the handshake is over

_LISTS: dict[str, ServerEvent] = {
    "notifications/tools/list_changed": ToolsListChanged(),
    "notifications/prompts/list_changed": PromptsListChanged(),
    "notifications/resources/list_changed": ResourcesListChanged(),
}
_AnyRequest = Request[dict[str, Any] | None, str]
_AnyResult = RootModel[dict[str, Any]]


class _Ask(NamedTuple):
    request: Json
    carried: asyncio.Event
    reply: asyncio.Future[Json]


def nobody_answers() -> MCPError:
    return MCPError(INTERNAL_ERROR, "No host is there to answer.")


class HostLink:
    def __init__(self, pipes: Pipes, bus: InMemorySubscriptionBus, spawn: Callable[..., object]) -> None:
        loop = asyncio.get_running_loop()
        self.gone: asyncio.Future[None] = loop.create_future()
        self.asking: asyncio.Future[None] = loop.create_future()
        """Done once there may be something to `carry`."""
        self.missed_roots = False
        self._pipes, self._bus, self._spawn = pipes, bus, spawn
        self._ready: asyncio.Future[RequestContext | None] = loop.create_future()
        self._held: list[tuple[str, Json | None]] = []
        self._asks: dict[str, _Ask] = {}
        self._open: list[RequestContext] = []

    def begin(self, legacy: RequestContext | None) -> None:
        """The handshake is over. `legacy` is any message of a host that made one."""
        if not self._ready.done():
            self._ready.set_result(legacy)
            for method, params in self._held:
                self.notify(method, params)

    def end(self) -> None:
        self.gone.set_result(None)

    @contextmanager
    def answering(self, ctx: RequestContext) -> Iterator[None]:
        self._open.append(ctx)
        try:
            yield
        finally:
            self._open = [other for other in self._open if other is not ctx]

    def notify(self, method: str, params: Json | None) -> None:
        if self.gone.done():
            return
        if not self._ready.done():
            self._held = [*self._held, (method, params)][-MOST_HELD:]
        elif self._ready.result():
            self._pipes.notify(method, params)
        elif method in _LISTS:
            self._spawn(self._bus.publish(_LISTS[method]))
        elif method == "notifications/resources/updated":
            self._spawn(self._bus.publish(ResourceUpdated(uri=str(as_object(params).get("uri")))))
        elif method != "notifications/message" or self._wants_log(as_object(params).get("level")):
            self._pipes.notify(method, params)

    async def ask(self, method: str, params: Json) -> Json:
        asking: asyncio.Future[Any] = asyncio.ensure_future(self._ask(method, params))
        try:
            await asyncio.wait([asking, self.gone], return_when=asyncio.FIRST_COMPLETED)
            if self.gone.done():
                raise nobody_answers()
            return dict(asking.result())
        finally:
            asking.cancel()

    def carry(self) -> Json:
        """The `inputRequests` that wait for a request of the host's."""
        if self.asking.done():
            self.asking = asyncio.get_running_loop().create_future()
        waiting = {key: ask for key, ask in self._asks.items() if not ask.carried.is_set()}
        for ask in waiting.values():
            ask.carried.set()
        return {key: ask.request for key, ask in waiting.items()}

    def settle(self, keys: list[str], replies: Json) -> None:
        for key in keys:
            if (ask := self._asks.get(key)) and not ask.reply.done():
                if isinstance(replies.get(key), dict):
                    ask.reply.set_result(replies[key])
                else:
                    ask.reply.set_exception(MCPError(INTERNAL_ERROR, "The host gave no answer."))

    def _wants_log(self, level: object) -> bool:
        asked = [LOG_LEVELS.index(each) for each in map(log_level, self._open) if each in LOG_LEVELS]
        return bool(asked) and level in LOG_LEVELS[min(asked) :]

    async def _ask(self, method: str, params: Json) -> Json:
        if legacy := await asyncio.shield(self._ready):
            request: Any = _AnyRequest.model_construct(method=method, params=params or None)
            return (await legacy.session.send_request(request, _AnyResult)).root
        if method not in CARRIED:
            raise MCPError(METHOD_NOT_FOUND, "Method not found")
        key, request = secrets.token_hex(4), {"method": method, **({"params": params} if params else {})}
        ask = self._asks[key] = _Ask(request, asyncio.Event(), asyncio.get_running_loop().create_future())
        if not self.asking.done():
            self.asking.set_result(None)
        try:
            await asyncio.wait_for(ask.carried.wait(), CARRIER_WAIT)
            return await asyncio.wait_for(ask.reply, REPLY_WAIT)
        except TimeoutError:
            raise nobody_answers() from None
        finally:
            del self._asks[key]
            self.missed_roots |= method == "roots/list" and not ask.carried.is_set()
