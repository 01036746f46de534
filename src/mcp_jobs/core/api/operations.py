"""What an operator's commands do, for the app's own code. They go through this server's open ledger."""

import asyncio
from functools import partial

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.files.erasing import erase_from
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.ledger.operator import purge, retry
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

    async def purge(self, owner: str) -> int:
        """Erase an owner. This goes on if its caller is canceled, since the caller may be one of that owner's jobs."""
        done: asyncio.Future[int] = asyncio.get_running_loop().create_future()

        async def run() -> None:
            try:
                done.set_result(await self._purge(owner))
            except Exception as error:
                done.set_exception(error)
            finally:
                done.cancel()

        self._core.runtime.background.spawn(run())
        return await asyncio.shield(done)

    async def _purge(self, owner: str) -> int:
        runtime = self._core.runtime
        store = runtime.files.shelf.store if runtime.files else None
        try:
            purged = await purge.purge(self._operator, owner, lambda _, *what: erase_from(store, *what))
        finally:
            runtime.ledger.recent.completed.clear()
        purged.refuse_if_unfinished()
        return purged.jobs
