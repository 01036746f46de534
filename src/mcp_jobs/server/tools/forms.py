"""A job's questions as MCP's elicitation forms, and the replies as answers."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NamedTuple

from mcp import MCPError
from mcp.shared.message import ServerMessageMetadata
from mcp.types import (
    ClientCapabilities,
    ElicitationCapability,
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    FormElicitationCapability,
    InputRequiredResult,
)

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.forms.check import meant, problems_with
from mcp_jobs.model.forms.elicitation import requested_schema, values_in
from mcp_jobs.model.forms.schema import filled_in, with_notes
from mcp_jobs.model.questions import Dismissal
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.view_context import ViewContext, is_modern

META_FORM_TOKENS = "mcp-jobs/formTokens"
TRIES_PER_FORM = 3  # a program may give the same wrong answer for ever

_FORMS = ClientCapabilities(elicitation=ElicitationCapability(form=FormElicitationCapability()))


FORMS_IN_A_ROW = 5  # clients give a request only so many rounds


def open_keys(job: JobView) -> dict[str, str]:
    """The keys of the questions that a form may answer now, by their keys on the wire.

    Clients answer a key only once, so a question that is asked again gets a new one.
    """
    return {
        f"{key}#{times}" if (times := job.times_asked(key)) > 1 else key: key
        for key, question in job.questions.items()
        if question["by"] != "app"
    }


def has_forms(ctx: RequestContext) -> bool:
    return ctx.session.check_client_capability(_FORMS)


def forms_for(ctx: RequestContext, job: JobView) -> dict[str, Json]:
    """The parameters of an `elicitation/create` for each question that this client can show, by wire key."""
    if job.status != "waiting" or not has_forms(ctx):
        return {}
    asked = job.questions
    return {
        wire_key: {
            "mode": "form",
            "message": asked[key]["message"],
            "requestedSchema": requested_schema(asked[key]["schema"]),
        }
        for wire_key, key in open_keys(job).items()
    }


def can_be_shown_forms(ctx: RequestContext | None) -> bool:
    """Whether a tool's call can put a form to this client."""
    return ctx is not None and has_forms(ctx) and (is_modern(ctx) or ctx.session.can_send_request)


def key_for_form(ctx: RequestContext | None, job: JobView) -> str | None:
    """The wire key of a question that `job_wait` puts to this client as a form: a user's, or `Context.elicit`'s."""
    if not job.questions or job.cancel_requested or not can_be_shown_forms(ctx):
        return None
    asked = ((wire_key, job.questions[key]) for wire_key, key in open_keys(job).items())
    return next((wire_key for wire_key, each in asked if each["by"] == "user" or each.get("in_place")), None)


def form_tokens(job: JobView) -> dict[str, str]:
    """For the widget, by the question's key. Hosts give a result's `_meta` to a view, and not to the model."""
    return {key: asked["form_token"] for key, asked in job.questions.items() if "form_token" in asked}


def answer_in(job: JobView, wire_key: str, reply: object) -> object:
    """A dismissed form declines too: no client shows it a second time."""
    match reply:
        case {"action": "accept", "content": dict(content)}:
            return values_in(content, _schema(job, wire_key))
        case {"action": "accept", **rest}:
            return {} if rest.get("content") is None else rest["content"]
        case {"action": "cancel"} if job.questions[open_keys(job)[wire_key]].get("in_place"):
            return Dismissal.DISMISSED
        case {"action": "decline" | "cancel"}:
            return None
    message = f"The reply to {wire_key!r} needs an `action`: accept, decline or cancel."
    raise JobError("invalid_arguments", message, "The job is still waiting. Answer again.")


def once_more(job: JobView, wire_key: str, sent: object) -> Json:
    """The `requestedSchema` after a wrong answer: filled in with that, and with the reason at each wrong field."""
    schema = _schema(job, wire_key)
    values = meant(sent, schema) if isinstance(sent, dict) else {}
    return requested_schema(with_notes(filled_in(schema, values), problems=problems_with(values, schema)))


def _schema(job: JobView, wire_key: str) -> Json:
    return job.questions[open_keys(job)[wire_key]]["schema"]


async def show_until(
    moved_on: Coroutine[Any, Any, JobView],
    views: ViewContext,
    ctx: RequestContext,
    job: JobView,
    wire_key: str | None,
    meta: Json,
) -> JobView:
    """In the 2025 era, where a server may send requests. A form that is settled elsewhere is withdrawn."""
    moved = asyncio.create_task(moved_on)
    asking = asyncio.create_task(_put_to_client(views, ctx, job, wire_key, meta))
    try:
        await asyncio.wait([moved, asking], return_when=asyncio.FIRST_COMPLETED)
        if asking.done():
            asking.result()
        return await moved
    finally:
        moved.cancel()
        asking.cancel()


async def _put_to_client(
    views: ViewContext, ctx: RequestContext, job: JobView, wire_key: str | None, meta: Json
) -> None:
    if wire_key is None:
        return
    key, form = open_keys(job)[wire_key], forms_for(ctx, job)[wire_key]
    # A JSON response has no room for a request, which then goes on the connection's own stream.
    route = ServerMessageMetadata(related_request_id=ctx.request_id) if ctx.session.can_send_request else None
    message = form["message"]
    for tries_left in reversed(range(TRIES_PER_FORM)):
        params = ElicitRequestFormParams.model_validate(form | {"_meta": meta})
        try:
            reply = await ctx.session.send_request(ElicitRequest(params=params), ElicitResult, metadata=route)
        except (MCPError, ValueError) as error:
            problem = f"The client did not answer the question {key!r}."
            raise JobError("unanswered", problem, "The job is still waiting. Ask again.") from error
        values = answer_in(job, wire_key, reply.model_dump())
        try:
            await views.api.answer(job, {key: values}, by="user")
        except JobError as error:
            if error.code != "invalid_arguments" or not tries_left:
                raise
            form |= {
                "message": f"{message} ({error.message})",
                "requestedSchema": once_more(job, wire_key, values),
            }
        else:
            return


class Unshown(NamedTuple):
    """The client could not answer the form, so the model must tell the user."""

    job: JobView
    reason: str


async def wait(
    views: ViewContext, ctx: RequestContext, job: JobView, until_settled: Callable[[JobView], Awaitable[JobView]]
) -> JobView | Unshown | InputRequiredResult:
    try:
        if is_modern(ctx):
            return await _in_rounds(views, ctx, job, until_settled)
        job = await until_settled(job)
        while (wire_key := key_for_form(ctx, job)) and not views.api.stopping.is_set():
            job = await until_settled(await _show(views, ctx, job, wire_key))
    except JobError as error:
        if error.code not in ("unanswered", "invalid_arguments"):
            raise
        return Unshown(await views.api.refresh(job), error.message)
    return job


async def _in_rounds(
    views: ViewContext, ctx: RequestContext, job: JobView, until_settled: Callable[[JobView], Awaitable[JobView]]
) -> JobView | InputRequiredResult:
    """Put questions as forms in the 2026 protocol, where the client repeats the call with its reply."""
    replies, keys = (ctx.params or {}).get("inputResponses") or {}, open_keys(job)
    if answers := {keys[key]: answer_in(job, key, reply) for key, reply in replies.items() if key in keys}:
        job = await views.api.answer(job, answers, by="user")
    job = await until_settled(job)
    if (wire_key := key_for_form(ctx, job)) is None:
        return job
    is_counted = job.questions[open_keys(job)[wire_key]].get("in_place")
    if replies and (not is_counted or job.asked_in_place % FORMS_IN_A_ROW == 1):
        return job
    request = {"method": "elicitation/create", "params": forms_for(ctx, job)[wire_key]}
    return InputRequiredResult.model_validate({"inputRequests": {wire_key: request}})


async def _show(views: ViewContext, ctx: RequestContext, job: JobView, wire_key: str) -> JobView:
    """The job once the question is settled."""
    settled = views.api.wait(job.id, job.viewer, None, lambda job: key_for_form(ctx, job) != wire_key)
    return await show_until(settled, views, ctx, job, wire_key, {})
