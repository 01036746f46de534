"""A handler may use `server.jobs`. What befalls the server meanwhile is no verdict on its job."""

from mcp_jobs import Job
from mcp_jobs.model.errors import LedgerError
from tests.support.app import Confirmation, new_server
from tests.support.driving import events_of, of_type, skip_ahead
from tests.support.waiting import snapshot_where, until


async def test_a_job_that_awaits_another_is_handed_back_at_a_stop(ledger):
    server, children = new_server(ledger=ledger), []

    @server.job()
    async def child(job: Job) -> str:
        await job.ask("sure", "Sure?", Confirmation)
        return "done"

    @server.job()
    async def parent(job: Job) -> str:
        children.append((await server.jobs.submit("child", key=job.step_key("child"))).job_id)
        return await server.jobs.result(children[0])

    async with server.jobs as jobs:
        job_id = (await jobs.submit("parent")).job_id
        await until(lambda: children)
        await jobs.wait(children[0])
    async with server.jobs as jobs:
        await jobs.answer(children[0], {"sure": {"ok": True}})
        assert await jobs.result(job_id) == "done"
        assert [event.code for event in of_type(await events_of(jobs, job_id), "job.retrying")] == ["restarted"]


async def test_a_ledger_fault_that_reaches_a_handler_is_retried(server):
    @server.job(retries=1)
    async def publishes(job: Job) -> int:
        if job.attempt == 1:
            raise LedgerError("The ledger is locked.", "Try again.")
        return job.attempt

    async with server.jobs as jobs:
        job_id = (await jobs.submit("publishes")).job_id
        await snapshot_where(jobs, job_id, lambda job: job.sequence > 2)
        skip_ahead(server, 2)
        assert await jobs.result(job_id) == 2
