"""`GET /jobs/{jobId}/events`: one job's events as plain server-sent events, for browsers and curl."""

import re
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError, LedgerError
from mcp_jobs.server.events.reading import stream_seconds
from mcp_jobs.server.http.errors import refuse
from mcp_jobs.server.streams.watch import HEARTBEAT, heartbeat
from mcp_jobs.server.view_context import ViewContext

_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_RECONNECT = "retry: 1000\n\n"


def events_route(views: ViewContext, security: TransportSecuritySettings | None) -> Route:
    """`security` is that of the MCP endpoint: the SDK checks no route but its own."""
    guard = TransportSecurityMiddleware(security)

    async def job_events(request: Request) -> Response:
        if refusal := await guard.validate_request(request):
            return refusal
        try:
            job = await views.api.find(request.path_params["jobId"], views.owners.of(request))
            after = _sequence_of(job, request.headers.get("last-event-id", ""))
        except LedgerError:
            # EventSource gives up for good on an error status, but comes back to a stream that ends.
            return Response(_RECONNECT, media_type="text/event-stream", headers=_HEADERS)
        except JobError as error:
            return await refuse(request, error)
        if job.has_ended_by(after):
            return Response(status_code=204, headers=_HEADERS)
        if request.method == "HEAD":
            return Response(media_type="text/event-stream", headers=_HEADERS)
        return _EventStream(_frames(views, job, after))

    return Route("/jobs/{jobId}/events", job_events, methods=["GET"])


def _sequence_of(job: JobView, event_id: str) -> int:
    if not event_id:
        return 0
    match = re.fullmatch(rf"evt_{job.id.removeprefix('job_')}_([0-9]{{1,18}})", event_id)
    if match is None:
        raise JobError("invalid_arguments", "Last-Event-ID is not an eventId of this job.", "Leave it out to replay.")
    return int(match[1])


async def _frames(views: ViewContext, job: JobView, after: int) -> AsyncGenerator[str]:
    ends_at = time.monotonic() + stream_seconds()
    yield _RECONNECT
    with suppress(JobError):  # the job has expired, or the ledger is away: the next request will say which
        async with aclosing(views.api.follow(job, after, HEARTBEAT)) as events:
            async for event in events:
                if time.monotonic() >= ends_at:
                    return
                # A heartbeat has no `id` line, or the reader would resume from it.
                id_line, event = (f"id: {event['eventId']}\n", event) if event else ("", heartbeat())
                yield f"{id_line}event: {event['type']}\ndata: {dumps(event)}\n\n"


class _EventStream(StreamingResponse):
    """Closes its generator when the reader leaves, which Starlette leaves to the garbage collector."""

    def __init__(self, frames: AsyncGenerator[str]) -> None:
        super().__init__(frames, media_type="text/event-stream", headers=_HEADERS)
        self._frames = frames

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._frames):
            await super().__call__(scope, receive, send)
