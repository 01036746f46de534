import asyncio
import random
import sys
import threading
import time

from mcp_jobs import BlockingJob, Job, JobCanceled
from tests.support.app import add, new_server
from tests.support.driving import events_of, refusal, result_of, skip_ahead, types
from tests.support.waiting import snapshot_where, until


async def test_a_pending_job_ends_at_once_and_a_second_cancel_changes_nothing(ledger):
    server = new_server(ledger=ledger, concurrency=0)
    server.job()(add)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("add", {"a": 1, "b": 2})).job_id
        first = await jobs.cancel(job_id)
        assert (first.status, first.sequence) == ("canceled", 2)
        assert await jobs.cancel(job_id) == first
        assert (await refusal(jobs.result(job_id))).code == "canceled"


async def test_another_process_cancels_an_async_handler_whose_finally_may_await(ledger, endless_cancel):
    worker, front = new_server(ledger=ledger, concurrency=1), new_server(ledger=ledger, concurrency=0)
    worker.job()(add)
    ended = []

    @worker.job()
    async def drives(job: Job) -> None:
        child = await asyncio.create_subprocess_exec(sys.executable, "-c", "import time; time.sleep(60)")
        try:
            job.progress(1)
            await child.wait()
        finally:
            child.kill()
            ended.append((await child.wait(), job.cancel_requested))

    async with worker.jobs, front.jobs:
        job_id = (await worker.jobs.submit("drives")).job_id
        await snapshot_where(front.jobs, job_id, lambda job: job.percentage)
        assert (await front.jobs.cancel(job_id)).cancel_requested
        assert types(await events_of(front.jobs, job_id))[-2:] == ["job.cancel_requested", "job.canceled"]
        assert ended == [(-9, True)]
        assert await result_of(worker, "add", {"a": 1, "b": 2}) == 3


async def test_a_blocking_handler_stops_at_its_next_report(server, endless_cancel):
    raised = []

    @server.job()
    def loops(job: BlockingJob) -> None:
        try:
            while not threading.Event().wait(0.005):
                job.progress(5)
        except BaseException as error:
            raised.append(type(error))
            raise

    async with server.jobs as jobs:
        job_id = (await jobs.submit("loops")).job_id
        await snapshot_where(jobs, job_id, lambda job: job.percentage)
        await jobs.cancel(job_id)
        assert (await jobs.wait(job_id)).status == "canceled"
    assert raised == [JobCanceled] and not issubclass(JobCanceled, Exception)


async def test_a_handler_that_does_not_stop_is_left_behind_after_five_seconds(server):
    release, states = threading.Event(), []

    @server.job()
    def deaf() -> str:
        states.append("began")
        release.wait()
        states.append("returned")
        return "too late"

    async with server.jobs as jobs:
        job_id = (await jobs.submit("deaf")).job_id
        await until(lambda: states)
        assert (await jobs.cancel(job_id)).status == "running"
        skip_ahead(server, 5)
        ended = await jobs.wait(job_id)
        release.set()
        await until(lambda: "returned" in states)
        assert ended.status == "canceled" and await jobs.get(job_id) == ended


async def test_a_cancel_that_races_the_end_leaves_one_end_on_which_every_view_agrees(server):
    chance = random.Random(12)

    @server.job()
    async def brief(seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def race(jobs, seconds, delay):
        job_id = (await jobs.submit("brief", {"seconds": seconds})).job_id
        await asyncio.sleep(delay)
        await jobs.cancel(job_id)
        status = (await jobs.wait(job_id)).status
        ends = [name for name in types(await events_of(jobs, job_id)) if name in ("job.completed", "job.canceled")]
        assert ends == [f"job.{status}"] and (await jobs.get(job_id)).status == status

    async with server.jobs as jobs:
        for _ in range(5):
            await asyncio.gather(*(race(jobs, chance.random() / 20, chance.random() / 20) for _ in range(20)))


async def test_a_handler_that_sees_the_cancel_and_returns_half_a_result_is_canceled(server):
    @server.job()
    def polls(job: BlockingJob) -> str:
        job.progress(1)
        while not job.cancel_requested:
            time.sleep(0.005)
        return "half"

    async with server.jobs as jobs:
        job_id = (await jobs.submit("polls")).job_id
        await snapshot_where(jobs, job_id, lambda job: job.percentage)
        await jobs.cancel(job_id)
        assert (await jobs.wait(job_id)).status == "canceled"
