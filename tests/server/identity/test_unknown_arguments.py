import pytest
from mcp import Client

from mcp_jobs import Job
from tests.support.clients import data
from tests.support.driving import refusal


@pytest.mark.parametrize("how", ["submit", "call", "map"])
async def test_code_that_misspells_an_argument_starts_nothing(server, how):
    purged = []

    @server.job()
    async def purge(dry_run: bool = False) -> bool:
        purged.append(dry_run)
        return dry_run

    @server.job()
    async def plan(job: Job) -> None:
        if how == "call":
            await job.call("purge", purge, {"dryrun": True})
        else:
            await job.map("purge", purge, [{"dry_run": True}, {"dryrun": True}])

    async def start():
        job = await (server.jobs.submit("purge", {"dryrun": True}) if how == "submit" else server.jobs.submit("plan"))
        await server.jobs.result(job.job_id)

    async with Client(server) as client:
        error = await refusal(start())
        assert error.code == "invalid_arguments" and "'dryrun'" in error.message and "'dry_run'" in error.hint
        assert not purged
        assert await data(client, "purge", {"dry_run": True, "extra": 1}, wait=20) == {
            "result": True
        }  # as a plain tool
