"""No handler hangs its job or leaks its slot."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

from mcp_jobs import BlockingJob, Job
from tests.support.app import new_server
from tests.support.driving import result_of, run, time_out
from tests.support.waiting import until

pytestmark = [
    pytest.mark.parametrize("ledger", ["sqlite"], indirect=True),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


async def test_a_step_that_its_handler_gave_up_on_is_stopped_and_frees_the_slot(ledger):
    server, stopped = new_server(ledger=ledger, concurrency=1), []

    @server.job()
    async def gives_up(job: Job) -> str:
        began = asyncio.Event()

        async def endless():
            await job.step("inner", asyncio.sleep, 0)
            began.set()
            try:
                await asyncio.Event().wait()
            finally:
                stopped.append(job.id)

        left_behind = asyncio.create_task(job.step("outer", lambda: endless()))
        await began.wait()
        return "fallback" if not left_behind.done() else "too late"

    async with server.jobs:
        assert [await result_of(server, "gives_up") for _ in range(2)] == ["fallback"] * 2
        await until(lambda: len(stopped) == 2)


async def test_a_thread_that_cannot_start_fails_its_job_and_frees_the_slot(ledger, monkeypatch):
    server, start = new_server(ledger=ledger, concurrency=1), threading.Thread.start

    def start_unless_for_a_job(thread):
        if thread.name.startswith("mcp-jobs-job_"):
            raise RuntimeError("can't start new thread")
        start(thread)

    @server.job()
    async def fetches(job: Job) -> int:
        return await job.step("fetch", lambda: 1)

    async with server.jobs:
        with monkeypatch.context() as shortage:
            shortage.setattr(threading.Thread, "start", start_unless_for_a_job)
            assert (await run(server, "fetches"))[-1].code == "internal_error"
        assert await result_of(server, "fetches") == 1


async def test_a_thread_that_timed_out_still_counts_against_concurrency(server):
    running, may_end = [], threading.Event()

    @server.job(concurrency=1, timeout=600)
    def render(n: int) -> None:
        running.append(n)
        may_end.wait()

    @server.job()
    async def other() -> None: ...

    async with server.jobs as jobs:
        first, second = [(await jobs.submit("render", {"n": n})).job_id for n in range(2)]
        await until(lambda: running)
        time_out(server)
        assert (await jobs.wait(first)).error.code == "timeout"
        await result_of(server, "other")  # so the worker has looked at the queue since
        status = (await jobs.get(second)).status
        may_end.set()
        assert (status, (await jobs.wait(second)).status) == ("pending", "completed")


async def test_a_handler_that_blocks_the_loop_is_named_once(server, caplog):
    def warnings():
        return [record.getMessage() for record in caplog.records if "blocked the event loop" in record.getMessage()]

    @server.job()
    async def convert() -> None:
        deadline = time.monotonic() + 30
        while not warnings() and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(0.6)

    await result_of(server, "convert")
    [warning] = warnings()
    assert "The job convert" in warning and "plain `def`" in warning and __file__ in warning


async def test_a_forked_child_does_not_inherit_the_servers_signal_handler(server):
    @server.job()
    def gives_up_on_child() -> int | None:
        fork = multiprocessing.get_context("fork")
        began = fork.Event()
        child = fork.Process(target=lambda: (began.set(), time.sleep(60)))
        child.start()
        began.wait()
        child.terminate()
        child.join(30)
        child.kill()
        return child.exitcode

    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, print)  # as `mcp-jobs worker` and stdio have one
    try:
        assert await result_of(server, "gives_up_on_child") == -signal.SIGTERM
    finally:
        asyncio.get_running_loop().remove_signal_handler(signal.SIGTERM)


def dies_beside_its_pool(job: BlockingJob) -> int:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        pool.submit(abs, -1).result()
        if job.attempt == 1:
            os.kill(os.getpid(), signal.SIGKILL)
    return job.attempt


@pytest.mark.slow
async def test_an_isolated_job_that_is_killed_while_its_pool_lives_runs_again(server):
    server.job(isolated=True)(dies_beside_its_pool)
    assert await result_of(server, "dies_beside_its_pool") == 2
