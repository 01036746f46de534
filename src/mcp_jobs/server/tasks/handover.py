"""Ends a task whose client cannot show its question.

A host gives its model no turn until the task ends, so such a question would wait for ever. The task completes with
the job's snapshot, and the model goes on with `job_answer`. The job remembers that, as a task's end is final.
"""

from datetime import datetime

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tools import forms
from mcp_jobs.server.view_context import ViewContext

TIME_TO_ANSWER = 5.0  # seconds, for a program that reads the question in `statusMessage` and answers it


def has_happened(ctx: RequestContext, job: JobView) -> bool:
    return job.handed_over and not forms.has_forms(ctx)


def seconds_left(views: ViewContext, ctx: RequestContext, job: JobView) -> float | None:
    """None if this client's task is not about to end so."""
    if job.status != "waiting" or job.handed_over or not forms.open_keys(job) or forms.has_forms(ctx):
        return None
    asked_at = datetime.fromisoformat(job.snapshot["updatedAt"]).timestamp()
    return max(0.0, asked_at + TIME_TO_ANSWER - views.api.now())


async def if_due(views: ViewContext, ctx: RequestContext, job: JobView) -> JobView:
    return await views.api.hand_over(job) if seconds_left(views, ctx, job) == 0 else job
