import asyncio
import logging

import pytest

from mcp_jobs import Job, JobError, Snooze
from tests.support.app import Confirmation, new_server
from tests.support.driving import events_of, payloads_of, result_of, runtime_of, skip_ahead
from tests.support.waiting import snapshot_where, until


async def reserve(then: str, job: Job) -> None:
    await job.step("reserve", str, "seat 7")
    job.progress(50)
    match then:
        case "fail":
            raise JobError("sold_out", "Sold out.")
        case "ask":
            await job.ask("sure", "Sure?", Confirmation)
        case "snooze":
            raise Snooze(3600)
        case "run":
            await asyncio.Event().wait()


@pytest.mark.parametrize("then", ["fail", "ask", "snooze", "run"])
async def test_cleanup_follows_a_failure_or_a_cancel_and_sees_the_steps(server, then):
    undone = []
    server.job(cleanup=lambda job: undone.append(dict(job.steps)))(reserve)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("reserve", {"then": then})).job_id
        await snapshot_where(jobs, job_id, lambda job: job.sequence == (3 if then == "run" else 4))
        await jobs.cancel(job_id)
        assert await until(lambda: undone) == [{"reserve": "seat 7"}]


async def test_no_cleanup_after_success_or_before_a_start(ledger):
    server = new_server(ledger=ledger, concurrency=1)
    undone = []
    server.job(cleanup=lambda job: undone.append(job.id))(reserve)
    async with server.jobs as jobs:
        await result_of(server, "reserve", {"then": "return"})
        running, pending = [(await jobs.submit("reserve", {"then": "run"})).job_id for _ in range(2)]
        await jobs.cancel(pending)
        await jobs.cancel(running)
        await until(lambda: undone)
        await result_of(server, "reserve", {"then": "return"})
    assert undone == [running]


async def test_a_failing_cleanup_is_retried_then_logged_and_never_changes_the_end(server, caplog):
    tries = []

    async def broken(job):
        job.progress(99)
        tries.append(job.id)
        raise RuntimeError("cannot undo")

    def gave_up():
        skip_ahead(server, 1)
        return [r for r in caplog.records if "Gave up" in r.getMessage() and r.levelno == logging.ERROR]

    server.job(cleanup=broken)(reserve)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("reserve", {"then": "fail"})).job_id
        ended, events = await jobs.wait(job_id), await events_of(jobs, job_id)
        [record] = await until(gave_up)
        await until(lambda: not runtime_of(server).worker.busy)
        assert b"cannot undo" in (await payloads_of(server, job_id))["cleanup_failure"]
        assert (await jobs.get(job_id), await events_of(jobs, job_id)) == (ended, events)
    assert (len(tries), record.job_id) == (5, job_id)


async def test_a_cleanup_cut_short_by_a_stop_runs_again_and_outlives_retention(ledger):
    server = new_server(ledger=ledger, grace=0, retention=0.01)
    tries = []

    async def slow(job):
        tries.append(dict(job.steps))
        await asyncio.Event().wait()

    server.job(cleanup=slow)(reserve)
    async with server.jobs as jobs:
        await jobs.submit("reserve", {"then": "fail"})
        await until(lambda: tries)
    async with server.jobs:
        await until(lambda: len(tries) == 2)
    assert tries[1] == {"reserve": "seat 7"}
