"""The subscription methods of both eras. They are the SDK's own names, so only middleware can serve them."""

import asyncio
from collections.abc import Awaitable, Coroutine
from functools import partial
from typing import Any, Literal

import anyio
from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult
from mcp.server.mcpserver import require_client_extension
from mcp.server.subscriptions import (
    SUBSCRIPTION_ID_META_KEY,
    InMemorySubscriptionBus,
    PromptsListChanged,
    ResourcesListChanged,
    ServerEvent,
    SubscriptionBus,
    ToolsListChanged,
)
from mcp.types import (
    CONNECTION_CLOSED,
    INTERNAL_ERROR,
    INVALID_REQUEST,
    RequestParams,
    SubscribeRequestParams,
    SubscriptionFilter,
)

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.streams.connections import LegacyConnection, connection_of
from mcp_jobs.server.streams.notifications import notify
from mcp_jobs.server.subscriptions.stream import UpdateStream, check_count
from mcp_jobs.server.tasks.modern import TASKS_ID
from mcp_jobs.server.view_context import ViewContext, as_protocol_error, is_modern

MOST_STREAMS = 1024  # as in the SDK
PING_INTERVAL = 300.0  # a send never reveals that a 2025-era connection has closed, but a request does

_LISTS: dict[str, ServerEvent] = {
    "tools": ToolsListChanged(),
    "prompts": PromptsListChanged(),
    "resources": ResourcesListChanged(),
}


class _Filter(SubscriptionFilter):
    task_ids: list[str] | None = None


class _ListenParams(RequestParams):
    notifications: _Filter


class Subscriptions:
    """`bus` is the SDK's `subscriptions` argument, which must be given `self.bus` in its place."""

    def __init__(self, views: ViewContext, bus: SubscriptionBus | Literal[False] | None) -> None:
        self.bus = InMemorySubscriptionBus() if bus is None else bus
        self._views = views
        self._listening = 0
        self._connected: dict[LegacyConnection, UpdateStream] = {}

    def resources_changed(self) -> None:
        """Announce that the list of resources has changed. From any thread."""
        if self.bus is not False:
            self._views.api.spawn_soon(partial(self.bus.publish, ResourcesListChanged()))

    async def middleware(self, ctx: RequestContext, call_next: CallNext) -> HandlerResult:
        if self.bus is False or ctx.request_id is None:
            return await call_next(ctx)
        if is_modern(ctx):
            return await (self._listen(ctx, self.bus) if ctx.method == "subscriptions/listen" else call_next(ctx))
        if ctx.method in ("resources/subscribe", "resources/unsubscribe"):
            return await self._subscribe(ctx, self.bus)
        if ctx.method == "resources/list":  # only a client that has read the list cares when it changes
            self._stream_of(ctx, self.bus)
        result = await call_next(ctx)
        if ctx.method == "initialize" and isinstance(result, dict):
            result["capabilities"].setdefault("resources", {}).update(subscribe=True, listChanged=True)
        return result

    async def _listen(self, ctx: RequestContext, bus: SubscriptionBus) -> Json:
        wanted = _ListenParams.model_validate(ctx.params or {}, by_name=False).notifications
        if wanted.task_ids is not None:
            require_client_extension(ctx, TASKS_ID)
        if self._listening >= MOST_STREAMS:
            raise MCPError(INTERNAL_ERROR, f"The server has {MOST_STREAMS:,} open subscriptions already. Try later.")
        stamp = {"_meta": {SUBSCRIPTION_ID_META_KEY: ctx.request_id}}
        stream = UpdateStream(self._views, ctx, lambda method, params: notify(ctx, method, params | stamp))
        stop_listening = stream.listen_to(bus)
        self._listening += 1
        try:
            with as_protocol_error():
                accepted = await self._accept(ctx, stream, wanted)
                await notify(ctx, "notifications/subscriptions/acknowledged", {"notifications": accepted} | stamp)
                await _first_of(stream.run(), self._views.api.stopping.wait())
        finally:
            self._listening -= 1
            stop_listening()
        return {"resultType": "complete", **stamp}

    async def _accept(self, ctx: RequestContext, stream: UpdateStream, wanted: _Filter) -> Json:
        """The part of the filter that is honoured: all but the jobs that this caller does not have."""
        accepted: Json = {}
        for name, event in _LISTS.items():
            if getattr(wanted, f"{name}_list_changed"):
                stream.lists[event] = f"notifications/{name}/list_changed"
                accepted[f"{name}ListChanged"] = True
        uris, task_ids = wanted.resource_subscriptions or [], wanted.task_ids or []
        check_count(len(uris) + len(task_ids))
        caller = self._views.owners.of(ctx)
        for name, topics, add in (
            ("resourceSubscriptions", uris, stream.add_resource),
            ("taskIds", task_ids, stream.add_task),
        ):
            if topics:
                accepted[name] = [topic for topic in topics if await _is_found(add(topic, caller))]
        return accepted

    async def _subscribe(self, ctx: RequestContext, bus: SubscriptionBus) -> Json:
        uri = SubscribeRequestParams.model_validate(ctx.params or {}, by_name=False).uri
        if (stream := self._stream_of(ctx, bus)) is None:
            raise MCPError(INVALID_REQUEST, "A subscription needs a session. Without one, use subscriptions/listen.")
        if ctx.method == "resources/unsubscribe":
            stream.remove_resource(uri)
        else:
            with as_protocol_error():
                await stream.add_resource(uri, self._views.owners.of(ctx))
        return {}

    def _stream_of(self, ctx: RequestContext, bus: SubscriptionBus) -> UpdateStream | None:
        """The one stream of a 2025-era connection, which lasts as long as that does."""
        connection, api = connection_of(ctx), self._views.api
        if connection is None:
            return None
        if connection in self._connected:
            return self._connected[connection]
        stream = self._connected[connection] = UpdateStream(self._views, ctx, partial(notify, ctx, on_request=False))
        stream.lists[ResourcesListChanged()] = "notifications/resources/list_changed"
        stop_listening = stream.listen_to(bus)

        def forget(_: object) -> None:
            del self._connected[connection]
            stop_listening()

        api.spawn(_first_of(stream.run(), _until_closed(ctx), api.stopping.wait())).add_done_callback(forget)
        return stream


async def _is_found(adding: Awaitable[None]) -> bool:
    try:
        await adding
    except JobError as error:
        if error.code != "not_found":
            raise
        return False
    return True


async def _until_closed(ctx: RequestContext) -> None:
    while True:
        await asyncio.sleep(PING_INTERVAL)
        try:
            with anyio.move_on_after(PING_INTERVAL):  # a client need not keep its stream open
                await ctx.session.send_ping()
        except MCPError as error:
            if error.code == CONNECTION_CLOSED:
                return


async def _first_of(*work: Coroutine[Any, Any, object]) -> None:
    """Run until one ends, and cancel the rest, even one that is stuck in a send."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
