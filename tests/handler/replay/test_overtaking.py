"""What follows a job's end waits until its work has really stopped, and what was sent to it is not lost."""

import asyncio
import threading

import pytest
from mcp import Client

from mcp_jobs import BlockingJob, Job, JobError
from mcp_jobs.testing import harness
from tests.handler.waits.support import children_where, started
from tests.support.driving import refusal
from tests.support.waiting import snapshot_where, until


@pytest.fixture
def stubborn(monkeypatch):
    """A function that ignores a cancel, and outlasts its job, until the test releases it."""
    monkeypatch.setattr("mcp_jobs.ledger.record.lifecycle.TIME_TO_CANCEL", 0.5)

    def work():
        work.done.append("began")
        work.released.wait(60)
        work.done.append("ended")

    work.done, work.released = [], threading.Event()
    yield work
    work.released.set()


async def test_a_cleanup_starts_once_the_descendants_have_stopped(server, stubborn):
    @server.job()
    def provision(job: BlockingJob) -> None:
        job.step("create", stubborn)

    async def tear_down(job: Job) -> None:
        stubborn.done.append("cleanup")

    @server.job(cleanup=tear_down)
    async def deploy(job: Job) -> None:
        await job.call("provision", provision)

    async with server.jobs as jobs:
        job_id = await started(jobs, "deploy")
        await until(lambda: stubborn.done)
        await jobs.cancel(job_id)
        await children_where(server, job_id, lambda children: children[0].status == "canceled")
        stubborn.released.set()
        await until(lambda: len(stubborn.done) == 3)
    assert stubborn.done == ["began", "ended", "cleanup"]


async def test_a_key_stays_held_while_a_thread_of_its_job_runs(server, stubborn):
    @server.job(exclusive="database")
    def migrate() -> None:
        stubborn()

    async with server.jobs as jobs:
        first, second = await started(jobs, "migrate"), await started(jobs, "migrate")
        await until(lambda: stubborn.done)
        await jobs.cancel(first)
        await snapshot_where(jobs, first, lambda job: job.ended)
        assert (await jobs.get(second)).status == "pending"
        stubborn.released.set()
        await jobs.result(second)
    assert stubborn.done == ["began", "ended"] * 2


async def test_a_message_to_the_first_id_reaches_the_latest_retry(server):
    ids = []

    @server.job(wait=0)
    async def order(job: Job) -> int:
        ids.append(job.id)
        await job.step("register", int)
        if len(ids) < 3:
            raise JobError("mail_down", "No mail.")
        return await job.receive("paid", int)

    async with Client(server) as client:
        job = {"jobId": (await client.call_tool("order")).meta["mcp-jobs/jobId"]}
        for _ in range(2):
            await server.jobs.wait(job["jobId"])
            job = {"jobId": (await client.call_tool("job_retry", job)).meta["mcp-jobs/jobId"]}
        await server.jobs.send(ids[0], "paid", 100)
        assert await server.jobs.result(job["jobId"]) == 100


async def test_a_jobs_last_answer_names_the_steering_that_it_did_not_read(server):
    looked, steered = asyncio.Event(), asyncio.Event()

    @server.job(steerable=True, wait=0)
    async def write(job: Job) -> list[str]:
        await job.receive("go", bool)
        read = await job.messages("wishes")
        looked.set()
        await steered.wait()
        return read

    async with harness(server) as h, Client(server) as client:
        job = {"jobId": (await client.call_tool("write")).structured_content["jobId"]}
        await client.call_tool("job_steer", job | {"message": "Short."})
        await server.jobs.send(job["jobId"], "go", True)
        await looked.wait()
        await client.call_tool("job_steer", job | {"message": "In French."})
        steered.set()
        end = await client.call_tool("job_wait", job)
        page = await client.call_tool("job_result", job)
        assert (await refusal(h.steer(job["jobId"], "Too late."))).code == "conflict"
    assert (end.structured_content["result"], end.structured_content["unreadSteering"]) == (["Short."], ["In French."])
    for answer in (end, page):
        assert 'before it read this steering: "In French."' in "".join(block.text for block in answer.content)
