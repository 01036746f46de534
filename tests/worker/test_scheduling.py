import asyncio
import gc
import weakref

import pytest

from mcp_jobs import Job, Snooze
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record import places, suspects
from tests.support.app import add, build, new_server
from tests.support.driving import events_of, of_type, refusal, result_of, runtime_of, skip_ahead
from tests.support.waiting import snapshot_where, until


async def test_owners_take_turns_and_each_keeps_its_order(ledger):
    front, worker = new_server(ledger=ledger, concurrency=0), new_server(ledger=ledger, concurrency=1)
    order = []

    async def work(number: int, job: Job) -> None:
        order.append((job.owner, number))

    front.job()(work)
    worker.job()(work)
    async with front.jobs as jobs:
        for owner, count in [("a", 30), ("b", 3), ("c", 3)]:
            for number in range(count):
                await jobs.submit("work", {"number": number}, owner=owner)
    async with worker.jobs:
        await until(lambda: len(order) == 36)
    assert order[:9] == [(owner, number) for number in range(3) for owner in "abc"]


async def test_a_tools_concurrency_holds_over_all_workers_and_blocks_no_other_tool(ledger):
    servers = [new_server(ledger=ledger), new_server(ledger=ledger)]
    running, peaks, release = set(), [], asyncio.Event()

    async def scarce(job: Job) -> None:
        running.add(job.id)
        peaks.append(len(running))
        await release.wait()
        await asyncio.sleep(0.005)
        running.remove(job.id)

    for server in servers:
        server.job(concurrency=2)(scarce)
        server.job()(add)
    async with servers[0].jobs, servers[1].jobs:
        started = await asyncio.gather(*(server.jobs.submit("scarce") for server in servers * 10))
        await until(lambda: len(running) == 2)
        assert await result_of(servers[0], "add", {"a": 1, "b": 2}) == 3
        release.set()
        for job in started:
            await servers[0].jobs.result(job.job_id)
    assert (max(peaks), len(peaks)) == (2, 20)


@pytest.mark.slow
async def test_a_thousand_snoozed_jobs_hold_no_worker_and_survive_a_restart(ledger):
    server = new_server(ledger=ledger, concurrency=4)
    server.job()(add)

    @server.job(retries=0)
    async def polls(job: Job) -> int:
        if job.attempt == 1:
            raise Snooze(3600, "The remote job is not ready.")
        return job.attempt

    async with server.jobs as jobs:
        started = await asyncio.gather(*(jobs.submit("polls") for _ in range(1000)))
        for job in started:
            asleep = await snapshot_where(jobs, job.job_id, lambda job: job.message)
        fresh = await events_of(jobs, (await jobs.submit("add", {"a": 1, "b": 2})).job_id)
        assert fresh[0].timestamp == fresh[1].timestamp  # started by the commit that created it
    async with server.jobs as jobs:
        assert await jobs.get(asleep.job_id) == asleep
        skip_ahead(server, 3600)
        assert await asyncio.gather(*(jobs.result(job.job_id) for job in started)) == [2] * 1000
        [snooze] = of_type(await events_of(jobs, asleep.job_id), "job.retrying")
    assert snooze.code == "snoozed" and round((snooze.retry_at - snooze.timestamp).total_seconds()) == 3600
    assert asleep.message == f"The remote job is not ready. (runs again at {snooze.to_wire()['retryAt']})"


async def test_a_deadline_ends_a_job_that_runs_sleeps_or_queues(ledger):
    server = new_server(ledger=ledger, concurrency=1)
    began, stopped = asyncio.Event(), asyncio.Event()

    @server.job(deadline=60)
    async def slow(snooze: bool) -> None:
        if snooze:
            raise Snooze(3600)
        try:
            began.set()
            await asyncio.Event().wait()
        finally:
            stopped.set()

    async with server.jobs as jobs:
        started = [await jobs.submit("slow", {"snooze": snooze}) for snooze in (True, False, False)]
        await began.wait()
        skip_ahead(server, 61)
        errors = [await refusal(jobs.result(job.job_id)) for job in started]
        await stopped.wait()
        assert (await jobs.get(started[2].job_id)).attempt == 0
    assert all(error.code == "timeout" and "deadline of 60 s" in error.message for error in errors)


async def test_retention_counts_from_the_end(server):
    server.job()(add)

    @server.job()
    async def sleeps(job: Job) -> None:
        if job.attempt == 1:
            raise Snooze(30 * 86400)

    async def is_gone(job_id):
        return await runtime_of(server).ledger.job(job_id) is None

    async with server.jobs as jobs:
        slow, quick = await jobs.submit("sleeps"), await jobs.submit("add", {"a": 1, "b": 2}, key="k")
        await jobs.result(quick.job_id)
        await snapshot_where(jobs, slow.job_id, lambda job: job.message)
        skip_ahead(server, 31 * 86400)
        await jobs.result(slow.job_id)
        await until(lambda: is_gone(quick.job_id))
        assert (await refusal(jobs.get(quick.job_id))).code == "not_found"
        assert not await is_gone(slow.job_id)
        assert (await jobs.submit("add", {"a": 5, "b": 5}, key="k")).job_id != quick.job_id


async def test_a_job_that_runs_or_waits_for_longer_than_retention_is_kept(ledger, gate):
    server = build(ledger=ledger, retention=60, lease=600)
    async with server.jobs as jobs:
        running, asking = await jobs.submit("gated", {"gate": str(gate)}), await jobs.submit("confirm")
        await jobs.wait(asking.job_id)
        await result_of(server, "add", {"a": 1, "b": 2})
        skip_ahead(server, 120)

        async def swept():
            return [job.status for job in await jobs.list()] == ["waiting", "running"]

        await until(swept)
        gate.touch()
        await jobs.answer(asking.job_id, {"sure": {"ok": True}})
        assert (await jobs.result(running.job_id))["attempt"] == 1 and await jobs.result(asking.job_id) is True


async def test_servers_with_different_names_share_a_ledger_without_meeting(ledger):
    one, other = new_server("one", ledger=ledger, concurrency=0), new_server("other", ledger=ledger)
    one.job()(add)
    other.job()(add)
    async with one.jobs, other.jobs:
        job = await one.jobs.submit("add", {"a": 1, "b": 2}, key="k")
        assert await other.jobs.result((await other.jobs.submit("add", {"a": 2, "b": 2}, key="k")).job_id) == 4
        assert (await refusal(other.jobs.get(job.job_id))).code == "not_found"
        assert [job.status for job in await one.jobs.list()] == ["pending"]


async def test_a_wait_never_answers_from_what_another_process_has_changed_since(ledger):
    worker, front = build(ledger=ledger), build(ledger=ledger, concurrency=0)
    async with worker.jobs, front.jobs:
        for _ in range(10):
            job = await worker.jobs.wait((await front.jobs.submit("confirm")).job_id)
            await front.jobs.cancel(job.job_id)
            assert [(await server.jobs.wait(job.job_id)).status for server in (worker, front)] == ["canceled"] * 2


@pytest.mark.parametrize("way_out", ["catching up", "distrust"])
async def test_a_stale_hint_does_not_hide_an_end_that_another_process_wrote(ledger, monkeypatch, way_out):
    monkeypatch.setattr("mcp_jobs.core.api.job_api.HINT_TRUST", 3600 if way_out == "catching up" else 0.01)
    monkeypatch.setattr("mcp_jobs.ledger.ledger.Ledger._tell_of_foreign_commit", lambda _: None)  # the notice is late
    front, other = build(ledger=ledger, concurrency=0), build(ledger=ledger, concurrency=0)
    async with front.jobs, other.jobs:
        job_id = (await front.jobs.submit("confirm")).job_id
        await other.jobs.cancel(job_id)
        waiting = asyncio.create_task(front.jobs.wait(job_id))
        await until(lambda: runtime_of(front).wakeups.awaited or waiting.done())
        if way_out == "catching up":
            await runtime_of(front).wakeups.catch_up()
        assert (await asyncio.wait_for(waiting, 30)).status == "canceled"


async def test_a_run_is_freed_at_its_end_without_a_collection(server):
    runs = []

    @server.job()
    async def remembers(job: Job) -> None:
        runs.append(weakref.ref(job._attempt))

    gc.disable()
    try:
        async with server.jobs:
            await result_of(server, "remembers")
            await until(lambda: runs[0]() is None)
    finally:
        gc.enable()


async def test_a_worker_claims_no_suspect_until_the_end_of_the_one_before_is_on_disk(ledger, monkeypatch):
    """Or a job that kills its worker would cost an innocent one, which has just returned, another loss."""
    held, most, deliver = set(), 0, Ledger._deliver

    async def report(job: Job) -> None:
        job.log("This write is still under way when the handler returns.")

    def quarantine(row):
        row.state["strikes"] = suspects.STRIKES
        places.enqueue(row, first=True)

    def count_held(self, changes, batch):
        nonlocal most
        for row in batch.changed.values() if batch else ():
            (held.add if row.worker else held.discard)(row.id)
        most = max(most, len(held))
        deliver(self, changes, batch)

    monkeypatch.setattr(Ledger, "_deliver", count_held)
    front, worker = new_server(ledger=ledger, concurrency=0), new_server(ledger=ledger)
    for server in (front, worker):
        server.job()(report)
    async with front.jobs as jobs:
        job_ids = [(await jobs.submit("report")).job_id for _ in range(20)]
        for job_id in job_ids:
            await runtime_of(front).ledger.update(job_id, quarantine)
        async with worker.jobs:
            for job_id in job_ids:
                await jobs.result(job_id)
    assert most == 1
