"""Among one owner's jobs of one tool the highest priority goes first, while owners and tools take turns."""

import asyncio
import random

import pytest
from mcp import Client

from mcp_jobs import Job, JobError
from tests.support.app import new_server


@pytest.fixture
def ran():
    return []


@pytest.fixture
def server(ledger, ran):
    """It has one slot. Its tools are to be paused while a test fills the queue."""
    server = new_server(ledger=ledger, concurrency=1)

    async def work(name: str) -> None:
        ran.append(name)
        if name == "fails" and ran.count(name) == 1:
            raise JobError("once", "It fails once.")

    @server.job()
    async def parent(job: Job) -> None:
        await job.call("child", "work", {"name": "child"})

    server.job("work", wait=0)(work)
    server.job("other")(work)
    return server


async def submit(server, name, priority=0, owner="local", tool="work"):
    return (await server.jobs.submit(tool, {"name": name}, owner=owner, priority=priority)).job_id


async def drain(server):
    await asyncio.gather(server.jobs.resume("work"), server.jobs.resume("other"))
    for job in await server.jobs.list():
        await server.jobs.wait(job.job_id)


async def test_the_highest_goes_first_and_equals_keep_their_order(server, ran):
    priorities = random.Random(1).choices([-(10**15), -1, 0, 1, 7, 10**15], k=30)
    async with server.jobs:
        await server.jobs.pause("work")
        for place, priority in enumerate(priorities):
            await submit(server, str(place), priority)
        await drain(server)

    assert [*map(int, ran)] == sorted(range(30), key=lambda place: -priorities[place])


@pytest.mark.parametrize("rival", [{"owner": "bob"}, {"tool": "other"}])
async def test_other_owners_and_tools_still_get_their_turns(server, ran, rival):
    async with server.jobs:
        await server.jobs.pause("work"), await server.jobs.pause("other")
        for _ in range(8):
            await submit(server, "urgent", 100)
        for _ in range(3):
            await submit(server, "rival", -100, **rival)
        await drain(server)

    assert ran[:7].count("rival") == 3


async def test_priority_holds_between_calls_and_submitted_jobs(server, ran):
    async with Client(server) as client:
        await server.jobs.pause("work")
        for number in range(3):
            await submit(server, "batch", -1)
            await client.call_tool("work", {"name": f"call {number}"})
            await submit(server, "urgent", 1)
        await drain(server)

    assert ran == [*["urgent"] * 3, "call 0", "call 1", "call 2", *["batch"] * 3]


async def test_a_child_and_a_retry_inherit_it(server, ran):
    async with server.jobs as jobs:
        failed = (await jobs.wait(await submit(server, "fails", 1))).job_id
        await jobs.pause("work")
        await submit(server, "plain")
        await jobs.retry(failed)
        await jobs.submit("parent", priority=2)
        await jobs.wait((await jobs.submit("other", {"name": "after the parent"})).job_id)
        await jobs.wait((await jobs.submit("other", {"name": "after the parent"})).job_id)
        await drain(server)

    assert ran[3:] == ["child", "fails", "plain"]


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
@pytest.mark.parametrize("priority", ["high", 1.5, True, None, 2**63])
async def test_what_is_no_priority_is_refused(server, priority):
    with pytest.raises(ValueError, match="whole number"):
        await submit(server, "x", priority)
