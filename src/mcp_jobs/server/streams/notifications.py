"""Events as JSON-RPC notifications: on a request's own stream, or pushed on a 2025-era connection."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult
from mcp.types import INVALID_PARAMS, LOG_LEVEL_META_KEY, Notification

from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError, LedgerError
from mcp_jobs.model.events import LOG_LEVELS, method_of
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.streams.connections import connection_of, needs_of, note_request
from mcp_jobs.server.view_context import is_modern

LONGEST_PUSH = 24 * 3600  # a send never reveals a dead client, so a push must end by itself
LONGEST_CATCH_UP = 0.25  # a client that reads slowly must still get its answer

_AnyNotification = Notification[dict[str, Any], str]


async def notify(ctx: RequestContext, method: str, params: Json, *, on_request: bool = True) -> None:
    """Send on the request's stream, or else on its connection. Blocks while the client does not read."""
    notification: Any = _AnyNotification.model_construct(method=method, params=params)
    await ctx.session.send_notification(notification, ctx.request_id if on_request else None)


def progress_message(progress: Json) -> str:
    return ": ".join(progress[part] for part in ("stage", "message") if part in progress)


def log_level(ctx: RequestContext) -> Any:
    """The lowest level of log that the client has asked for, if any."""
    if is_modern(ctx):
        return (ctx.meta or {}).get(LOG_LEVEL_META_KEY)
    connection = connection_of(ctx)
    return connection and connection.log_level


async def send_event(ctx: RequestContext, event: Json, *, on_request: bool = True, meta: Json | None = None) -> None:
    """A log goes only to a client that asked for its level."""
    params = event
    if event["type"] == "system.log":
        asked = log_level(ctx)
        if asked not in LOG_LEVELS or LOG_LEVELS.index(event["level"]) < LOG_LEVELS.index(asked):
            return
        params = {"level": event["level"], "logger": "mcp-jobs", "data": event}
    await notify(ctx, method_of(event["type"]), params | {"_meta": meta} if meta else params, on_request=on_request)


def is_pushed(ctx: RequestContext, job: JobView) -> bool:
    connection = connection_of(ctx)
    return connection is not None and job.id in connection.pushed_jobs


def push(api: JobApi, ctx: RequestContext, job: JobView, meta: Json | None = None) -> None:
    """Send the job's events to the caller, unasked, if the connection has a channel for that."""
    connection = connection_of(ctx)
    if connection is None or job.id in connection.pushed_jobs:
        return

    after, reads_all = 0, needs_of(ctx).reads_our_notifications

    async def send_the_rest() -> None:
        nonlocal after
        async with aclosing(api.follow(job, after)) as events:
            async for event in events:
                assert event
                if reads_all or event["type"] == "system.log":
                    await connection.ready_for_news()
                    await send_event(ctx, event, on_request=False, meta=meta)
                after = event["sequence"]

    connection.pushed_jobs[job.id] = pushing = api.spawn(keep_pushing(send_the_rest))
    pushing.add_done_callback(lambda _: connection.pushed_jobs.pop(job.id))


async def catch_up(ctx: RequestContext | None, job: JobView) -> None:
    """Let the last events of a job that has ended go before the answer, on which a host may close its session."""
    connection = connection_of(ctx) if ctx and job.ended else None
    if connection and (pushing := connection.pushed_jobs.get(job.id)):
        await asyncio.wait([pushing], timeout=LONGEST_CATCH_UP)


@contextmanager
def answering(ctx: RequestContext | None) -> Iterator[None]:
    """Around a call of a job tool or of a `job_*` tool."""
    if connection := ctx and connection_of(ctx):
        connection.note_call()
    yield
    if connection:
        connection.note_answer()


async def keep_pushing(send: Callable[[], Awaitable[None]]) -> None:
    """Run `send` to its end, starting it again after a fault of the ledger. There is nobody to tell of other errors."""
    with suppress(TimeoutError, JobError, MCPError):
        async with asyncio.timeout(LONGEST_PUSH):
            while True:
                with suppress(LedgerError):
                    return await send()
                await asyncio.sleep(1)


async def logging_middleware(ctx: RequestContext, call_next: CallNext) -> HandlerResult:
    """Declares logging, and serves the 2025 era's `logging/setLevel`, which the SDK does not."""
    note_request(ctx)
    if ctx.method == "logging/setLevel" and not is_modern(ctx):
        level = (ctx.params or {}).get("level")
        if level not in LOG_LEVELS:
            raise MCPError(INVALID_PARAMS, f"A log level is one of {', '.join(LOG_LEVELS)}.")
        if connection := connection_of(ctx):
            connection.log_level = level
        return {}
    result = await call_next(ctx)
    if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
        result["capabilities"].setdefault("logging", {})
    return result
