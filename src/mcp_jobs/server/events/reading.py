"""Poll and push. Both are reads from the client's cursor, so the server keeps nothing for them."""

import asyncio
import time

from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.types import INTERNAL_ERROR
from pydantic_core import from_json

from mcp_jobs.core.delivery.cursor import occurrence, to_cursor
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.feeds import EVENTS_PER_READ, Interest
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.events.wire import PollParams, StreamParams
from mcp_jobs.server.streams.notifications import notify
from mcp_jobs.server.streams.watch import HEARTBEAT
from mcp_jobs.server.view_context import ViewContext

NEXT_POLL_MS = 1000
POLL_BYTES = 512 * 1024  # the Python client refuses an SSE message over 1 MiB
SHORTEST_HEARTBEAT_MS = 100
LONGEST_STREAM = 3600.0
FAULT_PAUSE = 1.0


def stream_seconds() -> float:
    """How long this request's stream may last. Its client then reconnects, and is checked again."""
    token = get_access_token()
    return min(LONGEST_STREAM, token.expires_at - time.time()) if token and token.expires_at else LONGEST_STREAM


async def poll(views: ViewContext, interest: Interest, params: PollParams) -> Json:
    limit = min(params.max_events or EVENTS_PER_READ, EVENTS_PER_READ)
    page = await views.feeds.read(interest.selection, interest.start, limit)
    events: list[Json] = []
    size = 0
    for entry in page.entries:
        size += len(entry.body.encode())
        if events and size > POLL_BYTES:
            page.end, page.has_more = entry.before, True
            break
        events.append(occurrence(params.name, from_json(entry.body)))
    return {
        "events": events,
        "cursor": to_cursor(interest.selection, page.end),
        "truncated": interest.gap or page.gap,
        "hasMore": page.has_more,
        "nextPollMs": NEXT_POLL_MS,
    }


class EventStream:
    """One `events/stream`. It outlives its job: a client would only reopen a stream that the server closed."""

    def __init__(self, views: ViewContext, ctx: RequestContext, interest: Interest, params: StreamParams) -> None:
        self._feeds, self._stopping = views.feeds, views.api.stopping
        self._ctx = ctx
        self._name = params.name
        self._selection, self._bookmark, self._gap = interest.selection, interest.start, interest.gap
        self._meta = {"_meta": {"io.modelcontextprotocol/subscriptionId": ctx.request_id}}
        longest = int(HEARTBEAT * 1000)
        self._heartbeat_ms = max(SHORTEST_HEARTBEAT_MS, min(params.heartbeat_ms or longest, longest))
        self._beat_at = 0.0
        self._is_active = False

    async def run(self) -> Json:
        selection = self._selection
        ends_at = time.monotonic() + stream_seconds()
        with self._feeds.waking_on(selection) as waiter:
            while not self._stopping.is_set() and time.monotonic() < ends_at:
                try:
                    has_more = await self._send_page()
                except LedgerError as error:
                    if not self._is_active:
                        raise
                    await self._notify("error", {"error": {"code": INTERNAL_ERROR, "message": str(error)}})
                    await asyncio.sleep(min(FAULT_PAUSE, self._heartbeat_ms / 1000))
                    continue
                if time.monotonic() >= self._beat_at:
                    await self._notify("heartbeat", {"cursor": to_cursor(selection, self._bookmark)})
                await waiter.wait(0 if has_more else min(self._beat_at, ends_at) - time.monotonic())
        return self._meta

    async def _send_page(self) -> bool:
        selection = self._selection
        page = await self._feeds.read(selection, self._bookmark)
        if page.gap or not self._is_active:
            start = {"cursor": to_cursor(selection, page.start), "truncated": page.gap or self._gap}
            await self._notify("active", {**start, "heartbeatMs": self._heartbeat_ms})
            self._is_active = True
        for entry in page.entries:
            event = occurrence(self._name, from_json(entry.body))
            await self._notify("event", {**event, "cursor": to_cursor(selection, entry.after)})
        self._bookmark = page.end
        return page.has_more

    async def _notify(self, kind: str, params: Json) -> None:
        await notify(self._ctx, f"notifications/events/{kind}", params | self._meta)
        self._beat_at = time.monotonic() + self._heartbeat_ms / 1000
