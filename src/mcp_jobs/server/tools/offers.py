"""Whether a job may be retried or steered, for the tools that do so and the answers that offer them."""

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.retries import CALL_AGAIN, runs_only_once
from mcp_jobs.model.errors import JobError
from mcp_jobs.server.view_context import ViewContext


def retry_refusal(views: ViewContext, job: JobView) -> JobError | None:
    if error := views.retries.refusal(job):
        return error
    if (tool := views.tools.get(job.tool)) is None:
        return JobError("forbidden", f"The tool {job.tool} can no longer be called.")
    if tool.handler.recover == 0:
        return runs_only_once()
    if tool.signature.secret_names or tool.signature.resolved:
        return JobError("forbidden", "The job needs values that only a call can give it.", CALL_AGAIN)
    if tool.task_required:
        return JobError("forbidden", f"{job.tool} runs only as an MCP task.", CALL_AGAIN)
    return None


def offers_retry(views: ViewContext, job: JobView) -> bool:
    """After a failure, if that would save any work."""
    is_worth_it = job.status == "failed" and views.retries.saves_work(job) and "job_retry" not in views.withheld
    return is_worth_it and retry_refusal(views, job) is None


def is_steerable(views: ViewContext, job: JobView) -> bool:
    handler = views.registry.handlers.get(job.tool)
    return handler is not None and handler.steerable and "job_steer" not in views.withheld
