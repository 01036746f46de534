"""`jobs/watch`: replay a job's events on the request's own stream, and follow it to its end."""

import time
from contextlib import aclosing

import anyio
from mcp import Method
from mcp.types import RequestParams, Result
from pydantic import ConfigDict, Field

from mcp_jobs.model.wire import Json, new_id, rfc3339
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.streams.notifications import send_event
from mcp_jobs.server.view_context import ViewContext, as_protocol_error

HEARTBEAT = 15.0  # below the 30 s after which proxies close a silent stream
LONGEST_WATCH = 24 * 3600  # a 2025-era request outlives its dead client, so it must end by itself


class WatchParams(RequestParams):
    job_id: str
    after: int = Field(0, ge=0)


class WatchResult(Result):
    """The snapshot."""

    model_config = ConfigDict(extra="allow")


WATCH = Method("jobs/watch", WatchParams, WatchResult)


def heartbeat() -> Json:
    return {"eventId": new_id("evt"), "type": "system.heartbeat", "timestamp": rfc3339(time.time())}


async def watch(views: ViewContext, ctx: RequestContext, params: WatchParams) -> WatchResult:
    api = views.api
    with as_protocol_error():
        job = await api.find(params.job_id, views.owners.of(ctx))
        with anyio.move_on_after(LONGEST_WATCH):
            async with aclosing(api.follow(job, params.after, HEARTBEAT)) as events:
                async for event in events:
                    await send_event(ctx, event or heartbeat())
        return WatchResult.model_validate((await api.refresh(job)).snapshot)
