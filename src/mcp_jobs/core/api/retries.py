"""A retry by the job's owner, who may do less than the operator."""

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.definition.spec import Handler
from mcp_jobs.ledger import environments
from mcp_jobs.ledger.operator import retry
from mcp_jobs.ledger.operator.retry import CALL_AGAIN, runs_only_once
from mcp_jobs.model.errors import JobError, LedgerError
from mcp_jobs.worker.telemetry import tracing

__all__ = ["CALL_AGAIN", "Retries", "runs_only_once"]


class Retries:
    def __init__(self, core: Core) -> None:
        self._core = core

    def refusal(self, job: JobView) -> JobError | None:
        """What the job's own record has against a retry. The tool, and who calls, are for the view to judge."""
        return retry.refusal_to_caller(job._row)

    async def refusal_from_here(self, job: JobView, *, on_stdio: bool) -> JobError | None:
        """Why this process must not retry the job: its arguments may mean something else in this place."""
        if job._row.caller == "stdio" and not on_stdio:
            return JobError("forbidden", "The job was started on the server's own machine.", CALL_AGAIN)
        if job._row.folder not in ("", self._core.runtime.worker.settings.folder):
            return JobError("conflict", "The job was started in another working folder.", CALL_AGAIN)
        runtime = self._core.runtime
        if names := await runtime.ledger.environments().differing(
            runtime.worker.claimant.environment, job._row.environment
        ):
            message = f"The job was started with other environment variables: {environments.in_words(names)}."
            return JobError("conflict", message, CALL_AGAIN)
        return None

    async def refusal_by_children(self, job: JobView) -> JobError | None:
        try:
            await retry.refuse_childrens_approvals(self._core.runtime.ledger, job._row)
        except LedgerError:
            raise
        except JobError as error:
            return error
        return None

    async def latest(self, job: JobView) -> JobView | None:
        """The last in the job's chain of retries, or None. A retry has the same owner, whoever asked for it."""
        row = await retry.last_retry(self._core.runtime.ledger, job._row)
        return None if row is job._row else JobView(row, job.viewer)

    def saves_work(self, job: JobView) -> bool:
        return retry.saves_work(job._row)

    async def start(self, job: JobView, handler: Handler) -> JobView:
        """As a call does, it counts against the quota, and joins an equal job that is under way."""
        runtime = self._core.runtime
        ledger, launch = runtime.ledger, runtime.worker.claimant.launch
        environment = runtime.worker.claimant.environment
        start = await retry.retry_start(
            ledger, job._row, keep_steps=True, by_caller=True, launch=launch, environment=environment
        )
        start.quota = runtime.options.limits.unfinished_per_owner
        start.dedupe_key = start.dedupe_key if handler.dedupe else None
        return JobView(
            await tracing.traced_start(ledger.write, start), job.viewer, joined=start.joined, twin=start.twin
        )
