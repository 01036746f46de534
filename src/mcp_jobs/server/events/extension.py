"""The extension itself: its five methods and its capability."""

from collections.abc import Sequence
from typing import Any

from mcp.server import Extension
from mcp.server.context import CallNext, HandlerResult
from mcp.server.extension import MethodBinding
from mcp.types import PaginatedRequestParams

from mcp_jobs.model.feeds import Interest
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.events import wire
from mcp_jobs.server.events.catalog import topics
from mcp_jobs.server.events.interest import caller_of, interest_of
from mcp_jobs.server.events.reading import EventStream, poll
from mcp_jobs.server.events.subscribing import subscribe, unsubscribe
from mcp_jobs.server.view_context import ViewContext, as_protocol_error


class EventsExtension(Extension):
    """Bound in every protocol version, since ChatGPT also subscribes after `initialize`."""

    identifier = wire.EVENTS_ID

    def __init__(self, views: ViewContext) -> None:
        self.streams_over_http = True
        """False under `json_response=True`, where the SDK would drop every notification in silence."""
        self._views = views

    def methods(self) -> Sequence[MethodBinding]:
        return [
            MethodBinding("events/list", PaginatedRequestParams, self._list),
            MethodBinding("events/poll", wire.PollParams, self._poll),
            MethodBinding("events/stream", wire.StreamParams, self._stream),
            MethodBinding("events/subscribe", wire.SubscribeParams, self._subscribe),
            MethodBinding("events/unsubscribe", wire.UnsubscribeParams, self._unsubscribe),
        ]

    def _can_push(self, ctx: RequestContext) -> bool:
        return self.streams_over_http or ctx.request is None

    async def _interest(self, ctx: RequestContext, params: wire.ReadParams) -> Interest:
        return await interest_of(self._views, caller_of(self._views, ctx, params), params)

    async def _list(self, ctx: RequestContext, params: Any) -> Json:
        modes = ["poll", "push", "webhook"] if self._can_push(ctx) else ["poll", "webhook"]
        known = topics(self._views.registry.events)
        return {"events": [topic.describe(name, modes) for name, topic in known.items()]}

    async def _poll(self, ctx: RequestContext, params: wire.PollParams) -> Json:
        with as_protocol_error():
            return await poll(self._views, await self._interest(ctx, params), params)

    async def _stream(self, ctx: RequestContext, params: wire.StreamParams) -> Json:
        if not self._can_push(ctx):
            raise wire.unsupported_mode("push", "This server answers with plain JSON. Use events/poll or a webhook.")
        with as_protocol_error():
            return await EventStream(self._views, ctx, await self._interest(ctx, params), params).run()

    async def _subscribe(self, ctx: RequestContext, params: wire.SubscribeParams) -> Json:
        with as_protocol_error():
            return await subscribe(self._views, ctx, params)

    async def _unsubscribe(self, ctx: RequestContext, params: wire.UnsubscribeParams) -> Json:
        with as_protocol_error():
            return await unsubscribe(self._views, ctx, params)


async def events_middleware(ctx: RequestContext, call_next: CallNext) -> HandlerResult:
    """ChatGPT looks for the capability at the top level, not under `extensions`."""
    result = await call_next(ctx)
    if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
        result["capabilities"]["events"] = {}
    return result
