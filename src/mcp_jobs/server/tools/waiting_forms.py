"""`job_wait` puts a question from `Context.elicit` as a form, as the plain tool would have."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from mcp.types import InputRequiredResult

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tools import forms
from mcp_jobs.server.view_context import ViewContext, is_modern

FORMS_IN_A_ROW = 5  # clients give a request only so many rounds


class Unshown(NamedTuple):
    """The client could not answer the form, so the model must ask."""

    job: JobView
    reason: str


async def wait(
    views: ViewContext, ctx: RequestContext, job: JobView, until_settled: Callable[[JobView], Awaitable[JobView]]
) -> JobView | Unshown | InputRequiredResult:
    try:
        if is_modern(ctx):
            return await _in_rounds(views, ctx, job, until_settled)
        job = await until_settled(job)
        while (wire_key := forms.in_place_key(ctx, job)) and not views.api.stopping.is_set():
            job = await until_settled(await _show(views, ctx, job, wire_key))
    except JobError as error:
        if error.code not in ("unanswered", "invalid_arguments"):
            raise
        return Unshown(await views.api.refresh(job), error.message)
    return job


async def _in_rounds(
    views: ViewContext, ctx: RequestContext, job: JobView, until_settled: Callable[[JobView], Awaitable[JobView]]
) -> JobView | InputRequiredResult:
    """The client repeats the call with its reply. The question's key is all the state that this takes."""
    replies, keys = (ctx.params or {}).get("inputResponses") or {}, forms.open_keys(job)
    if answers := {keys[key]: forms.answer_in(job, key, reply) for key, reply in replies.items() if key in keys}:
        job = await views.api.answer(job, answers, by_app=False)
    job = await until_settled(job)
    if (wire_key := forms.in_place_key(ctx, job)) is None or (replies and job.asked_in_place % FORMS_IN_A_ROW == 1):
        return job
    request = {"method": "elicitation/create", "params": forms.forms_for(ctx, job)[wire_key]}
    return InputRequiredResult.model_validate({"inputRequests": {wire_key: request}})


async def _show(views: ViewContext, ctx: RequestContext, job: JobView, wire_key: str) -> JobView:
    """The job once the question is settled."""
    settled = views.api.wait(job.id, job.viewer, None, lambda job: forms.in_place_key(ctx, job) != wire_key)
    return await forms.show_until(settled, views, ctx, job, wire_key, {})
