"""`job_steer` and `job.messages`."""

import pytest

from mcp_jobs import Job, JobsClient
from mcp_jobs.testing import harness
from tests.support.app import add, new_server
from tests.support.driving import refusal
from tests.support.waiting import snapshot_where


async def agent(rounds: int, job: Job) -> list[list[str]]:
    heard = []
    for turn in range(rounds):
        await job.receive(f"go-{turn}", int)
        heard.append(await job.messages(f"turn-{turn}"))
    return heard


async def test_each_text_comes_once_and_in_order_also_the_same_twice(server):
    server.job(steerable=True)(agent)
    async with JobsClient(server) as client:
        job_id = (await client.start("agent", {"rounds": 4})).job_id
        for turn, texts in enumerate([["Shorter.", "Shorter."], [], [*map(str, range(100))], ["Stop."]]):
            before = await snapshot_where(client, job_id, lambda job: f"go-{turn}" in (job.message or ""))  # noqa: B023
            for text in texts:
                await client.steer(job_id, text)
            if len(texts) == 100:
                assert (await refusal(client.steer(job_id, "One too many."))).code == "limit_exceeded"
            assert (await client.get(job_id)).attempt == before.attempt  # steering wakes no wait
            await server.jobs.send(job_id, f"go-{turn}", 1)
        assert await client.result(job_id) == [["Shorter.", "Shorter."], [], [*map(str, range(100))], ["Stop."]]
        assert (await refusal(client.steer(job_id, "Too late."))).code == "conflict"


@pytest.mark.parametrize("crash", [{"crash_in": "first"}, {"crash_after": "first"}, {"crash_after": "outer"}])
async def test_a_crash_loses_no_text_and_repeats_none(crash):
    server = new_server()

    @server.job(steerable=True)
    async def work(job: Job) -> list[list[str]]:
        await job.sleep("start", 60)
        return [await job.step("outer", job.messages, "first"), await job.messages("second")]

    async with harness(server) as test:
        await test.steer(job_id := await test.start("work", **crash), "Left.")
        assert (await test.finish(job_id)).result == [["Left."], []]


async def test_it_is_listed_only_where_a_tool_is_steerable_and_steers_no_other(server):
    server.job()(add)
    assert "job_steer" not in {tool.name for tool in await server.list_tools()}
    server.job(steerable=True)(agent)
    assert "job_steer" in {tool.name for tool in await server.list_tools()}
    async with JobsClient(server) as client:
        own, others = (
            await client.start("add", {"a": 1, "b": 2}),
            await server.jobs.submit("agent", {"rounds": 1}, owner="bob"),
        )
        assert "cannot be steered" in (await refusal(client.steer(own.job_id, "Left."))).message
        assert (await refusal(client.steer(others.job_id, "Left."))).code == "not_found"
