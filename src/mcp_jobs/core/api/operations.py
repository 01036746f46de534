"""What an operator's commands do, for the app's own code. They go through this server's open ledger."""

from functools import partial

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.ledger.operator import retry
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.queue import pauses


class Operations:
    def __init__(self, core: Core) -> None:
        self._core = core

    @property
    def _operator(self) -> Operator:
        ledger = self._core.runtime.ledger
        return Operator(ledger, ledger.server)

    async def retry(self, job: JobView, redo: retry.Redo) -> JobView:
        launch = self._core.runtime.worker.claimant.launch
        made = await retry.retry(self._operator, job.id, redo.keep_steps, from_step=redo.from_step, launch=launch)
        return JobView(made.job, job.viewer)

    async def set_paused(self, tool: str, paused: bool) -> None:
        ledger = self._core.runtime.ledger
        await ledger.transact(partial(pauses.pause if paused else pauses.resume, ledger.server, tool))
        ledger.claim_soon()
