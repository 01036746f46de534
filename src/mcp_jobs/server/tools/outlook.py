"""What `job_events` tells a view beside the job's own record, so that the view need not guess it."""

from mcp_jobs.core.api.children import Activity
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.wire import Json, rfc3339
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.signature.schemas import OBJECT, STRING
from mcp_jobs.server.tools import notes
from mcp_jobs.server.view_context import ViewContext, is_without_http

SHORT_SLEEP = 30  # seconds; children that wake sooner count as busy

FIELDS: Json = {
    "offers": {"type": "array", "items": STRING},
    "children": OBJECT,
    "recheck": {"type": "boolean"},
    "latestRetry": OBJECT,
}


async def outlook(views: ViewContext, ctx: RequestContext | None, job: JobView, below: Activity) -> Json:
    """Those of `FIELDS` that apply."""
    wakes_soon = below.wakes_at is not None and below.wakes_at < views.api.now() + SHORT_SLEEP
    wake = {"wakesAt": rfc3339(below.wakes_at)} if below.wakes_at and not wakes_soon else {}
    retry = await views.retries.latest(job)
    fields = {
        "offers": await _offers(views, ctx, job),
        "children": job.children_count | wake,
        "recheck": below.is_busy or wakes_soon,
        "latestRetry": retry and {"jobId": retry.id, "status": retry.status},
    }
    return {name: value for name, value in fields.items() if value}


async def _offers(views: ViewContext, ctx: RequestContext | None, job: JobView) -> list[str]:
    """The tools that would work on the job now, for this caller."""
    if job.ended:
        may_retry = (
            notes.offers_retry(views, job)
            and not await views.retries.refusal_from_here(job, on_stdio=is_without_http(ctx))
            and not await views.retries.refusal_by_children(job)
        )
        return ["job_retry"] if may_retry else []
    if job.cancel_requested:
        return []
    works = {
        "job_cancel": True,
        "job_answer": any(question["by"] != "app" for question in job.questions.values()),
        "job_steer": notes.is_steerable(views, job),
    }
    return [tool for tool in works if works[tool]]
