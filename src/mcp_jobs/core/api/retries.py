"""A retry by the job's owner, who may do less than the operator."""

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.definition.spec import Handler
from mcp_jobs.ledger import children
from mcp_jobs.ledger.operator import retry
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.worker.telemetry import tracing

CALL_AGAIN = "Call the tool again instead."


class Retries:
    def __init__(self, core: Core) -> None:
        self._core = core

    def refusal(self, job: JobView) -> JobError | None:
        """What the job's own record has against a retry. The tool, and who calls, are for the view to judge."""
        row = job._row
        if "caller" not in row.state and not row.parent:
            return JobError("forbidden", "The job was not started by a call of its tool.", "Ask the server's operator.")
        if error := retry.refusal(row):
            return JobError(error.code, error.message, error.hint if row.parent or not row.ended else CALL_AGAIN)
        if "cancel_reason" in row.state or (row.status == "canceled" and "message" in row.snapshot):
            return JobError("forbidden", "The server's operator canceled the job.", "Only they can retry it.")
        if row.state.get("cleanups"):
            return JobError("conflict", "The job's cleanup has run, and may have undone its steps.", CALL_AGAIN)
        if row.state.get("recover") == 0:
            return runs_only_once()
        return None

    def refusal_from_here(self, job: JobView, *, on_stdio: bool) -> JobError | None:
        """Arguments that came over stdio may name local files, and relative to one folder."""
        state, folder = job._row.state, self._core.runtime.worker.settings.folder
        if state.get("caller") == "stdio" and not on_stdio:
            return JobError("forbidden", "The job was started on the server's own machine.", CALL_AGAIN)
        if state.get("folder", folder) != folder:
            return JobError("conflict", "The job was started in another working folder.", CALL_AGAIN)
        return None

    def saves_work(self, job: JobView) -> bool:
        return "has_steps" in job._row.state or "descendants" in job._row.state

    async def start(self, job: JobView, handler: Handler) -> JobView:
        """As a call does, it counts against the quota, and joins an equal job that is under way."""
        runtime, row = self._core.runtime, job._row
        if "descendants" in row.state and any(
            map(_app_answered, await children.completed_descendants(runtime.ledger.database, row))
        ):
            raise JobError("forbidden", "A finished part of the job rests on an approval given in the app.", CALL_AGAIN)
        start, _ = await retry.retry_start(runtime.ledger, row, keep_steps=True)
        start.state["answers"] = {key: given for key, given in start.state["answers"].items() if "by_app" not in given}
        start.quota, start.joins = runtime.options.limits.unfinished_per_owner, True
        start.dedupe_key = start.dedupe_key if handler.dedupe else None
        if launch := runtime.worker.claimant.launch:
            start.state["launch"] = launch
        return JobView(await tracing.traced_start(runtime.ledger.write, start), job.viewer, joined=start.joined)


def runs_only_once() -> JobError:
    return JobError("forbidden", "The job may run only once.", "Check what it had done before you call the tool again.")


def _app_answered(row: JobRow) -> bool:
    return any("by_app" in given for given in row.state.get("answers", {}).values())
