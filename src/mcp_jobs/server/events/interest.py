"""What a request asks for: checks the caller and the arguments, and finds where reading begins."""

from mcp import MCPError
from mcp.shared.inbound import decode_header_value
from mcp.types import HEADER_MISMATCH, INVALID_PARAMS
from pydantic import ValidationError

from mcp_jobs.core.delivery.cursor import from_cursor
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError, in_words, not_found
from mcp_jobs.model.feeds import Bookmark, Interest, Selection
from mcp_jobs.model.wire import JOB_ID
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.events.catalog import JobArguments, topics
from mcp_jobs.server.events.wire import FORBIDDEN, NOT_FOUND, EventParams, ReadParams, speaks_chatgpt
from mcp_jobs.server.view_context import ViewContext, is_modern


def caller_of(views: ViewContext, ctx: RequestContext, params: EventParams) -> Caller:
    """The owner behind a request that names an event."""
    if ctx.request is not None and is_modern(ctx):
        # Checked here, not by the SDK, so that ChatGPT may leave out a header that its dialect does not know.
        header = ctx.request.headers.get("mcp-name")
        if decode_header_value(header) != params.name and not (header is None and speaks_chatgpt(ctx)):
            raise MCPError(HEADER_MISMATCH, "The Mcp-Name header must equal the event's name.")
    try:
        return views.owners.of(ctx)
    except JobError as error:
        raise MCPError(FORBIDDEN, in_words(error)) from error


async def interest_of(views: ViewContext, caller: Caller, params: ReadParams) -> Interest:
    """Raises `MCPError`, or `JobError` for a job that the caller does not have."""
    selection, replay = _select(views, caller, params)
    if params.cursor is not None:
        # The job is not looked up. One that has expired shows as a gap, and so does another owner's.
        start, gap = from_cursor(selection, params.cursor), False
        if start is None:
            hint = "Send the last one that was, or null to start anew."
            raise MCPError(INVALID_PARAMS, f"This cursor was not issued for this subscription. {hint}")
        if params.max_age_ms is not None:
            start, gap = await views.feeds.skip_older(selection, start, params.max_age_ms / 1000)
        return Interest(selection, start, gap)
    # Only a new subscription is checked. In a rolling deploy, an older one may meet a replica that lacks its tool.
    if selection.tool and selection.tool not in views.tools:
        raise MCPError(INVALID_PARAMS, f"No job tool is called {selection.tool!r}. Use: {', '.join(views.tools)}.")
    if not selection.job_id:
        return Interest(selection, await views.feeds.latest(selection))
    job = await views.api.find(selection.job_id, caller)
    if selection.tool not in ("", job.tool):
        raise MCPError(INVALID_PARAMS, f"{job.id} is a job of {job.tool}, not of {selection.tool}. Leave out `tool`.")
    return Interest(selection, Bookmark() if replay else Bookmark(job.sequence, done=job.ended))


def _select(views: ViewContext, caller: Caller, params: ReadParams) -> tuple[Selection, bool]:
    topic = topics(views.registry.events).get(params.name)
    if topic is None:
        raise MCPError(NOT_FOUND, f"There is no event {params.name[:128]!r}. See events/list.", {"kind": "event"})
    try:
        arguments = topic.arguments.model_validate(params.arguments or {})
    except ValidationError as error:
        problem = error.errors()[0]
        known = ", ".join(topic.arguments.model_json_schema()["properties"]) or "no arguments"
        message = f"{'.'.join(map(str, problem['loc']))!r:.80}: {problem['msg']}. {params.name} takes {known}."
        raise MCPError(INVALID_PARAMS, message) from None
    job = arguments if isinstance(arguments, JobArguments) else JobArguments()
    selection = Selection(caller.key, topic.types, job.job_id or "", job.tool or "")
    if job.job_id and not JOB_ID.fullmatch(job.job_id):
        raise not_found(job.job_id)
    if caller.name is None and not job.job_id:
        raise MCPError(
            FORBIDDEN,
            "An anonymous caller can follow only a job whose jobId they give. Sign in; "
            "or, on a server for one person, set `owner`.",
        )
    return selection, job.replay
