"""While a tool is paused no attempt of it begins, in any process, and its callers are told why."""

import pytest
from mcp import Client

from mcp_jobs import Job, JobError
from tests.cli.shop import ended, shop
from tests.fleet.test_celery import NO_SWEEP, Fleet
from tests.support.app import new_server
from tests.support.waiting import snapshot_where, until


async def knows_its_tools(cli):
    async def has_reported():
        return (await cli.json("stats"))["processes"]

    await until(has_reported)


async def test_a_pause_holds_over_replicas_and_a_restart(ledger, cli):
    one, other = shop(ledger), shop(ledger)
    async with one.jobs, other.jobs:
        await ended(one, "add", a=0, b=0)
        assert "add of test is paused" in (await cli("pause", "add")).stdout
        held = [(await server.jobs.submit("add", {"a": 1, "b": 2})).job_id for server in (one, other)]
        await ended(one, "refuse"), await ended(other, "refuse")  # each has looked at the queue since
    assert [job["holdup"] for job in await cli.json("list", "--status", "pending")] == ["paused"] * 2

    restarted = shop(ledger)
    async with restarted.jobs:
        await ended(restarted, "refuse")
        [state] = await cli.json("pause", "add")
        assert state == {"server": "test", "tool": "add", "paused": True, "changed": False, "queued": 2, "running": 0}
        assert "Its tool is paused" in (await cli("list")).stdout
        assert "mcp-jobs resume add" in (await cli("stats")).stdout
        await cli("resume", "add")
        assert [await restarted.jobs.result(job_id) for job_id in held] == [3, 3]
        assert (await cli.json("stats"))["pauses"] == []


async def test_a_call_is_accepted_and_told_why_it_waits(ledger):
    server = shop(ledger)
    async with Client(server) as client:
        await server.jobs.pause("add")
        answer = await client.call_tool("add", {"a": 1, "b": 2}, meta={"mcp-jobs/wait": 0})
        assert answer.structured_content["status"] == "pending"
        assert "operator has paused" in "".join(block.text for block in answer.content)
        await server.jobs.resume("add")
        assert await server.jobs.result(answer.structured_content["jobId"]) == 3


async def test_a_handler_that_rests_in_memory_does_not_go_on(ledger, cli):
    server, heard = new_server(ledger=ledger), []

    @server.job()
    async def listen(job: Job) -> None:
        heard.append("started")
        heard.append(await job.receive("word", str))

    async with server.jobs as jobs:
        job_id = (await jobs.submit("listen")).job_id
        await snapshot_where(jobs, job_id, lambda job: job.waiting_for)
        await jobs.pause("listen")
        await jobs.send(job_id, "word", "go")
        assert (await cli.json("show", job_id))["holdup"] == "paused"
        assert heard == ["started"]
        await jobs.resume("listen")
        await jobs.result(job_id)
        assert heard[-1] == "go"


async def test_a_misspelt_or_another_servers_tool_is_not_paused(ledger, cli):
    mine, theirs = shop(ledger), shop(ledger, name="other")
    async with mine.jobs, theirs.jobs:
        await ended(mine, "add", a=0, b=0), await ended(theirs, "add", a=0, b=0)
        assert "known: add" in (await cli("pause", "ad", exits=2)).stderr
        with pytest.raises(JobError, match="no job tool 'ad'"):
            await mine.jobs.pause("ad")
        await cli("pause", "add", "--server", "other")
        await ended(mine, "add", a=1, b=2)
        assert [pause["server"] for pause in (await cli.json("stats"))["pauses"]] == ["other"]


@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["postgres"], indirect=True)
async def test_a_pause_holds_on_celery_and_a_resume_sends_the_spent_messages_again(ledger, cli, redis, tmp_path):
    with Fleet(ledger, redis, tmp_path, **NO_SWEEP) as fleet:
        fleet.worker("threads", 1)
        async with fleet.jobs:
            await knows_its_tools(cli)
            await cli("pause", "add")
            held = await fleet.start("add", a=1, b=2)
            await fleet.result(await fleet.start("where"))  # its message came after that of the paused job
            assert (await cli.json("show", held))["holdup"] == "paused"
            assert (await fleet.jobs._api.obstacle(await fleet.jobs._find(held, "local"))).reason == "paused"
            await cli("resume", "add")
            assert await fleet.result(held) == 3
