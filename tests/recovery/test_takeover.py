"""Beside a SQLite ledger a death is known at once. And which losses count against a job."""

import asyncio

import pytest

from mcp_jobs import Job, JobsClient
from mcp_jobs.ledger.record import lifecycle, suspects
from mcp_jobs.model.policy import HandlerPolicy
from tests.support import needs
from tests.support.app import build, gated, lines, new_server
from tests.support.driving import events_of, of_type, refusal, runtime_of
from tests.support.waiting import snapshot_where, until

on_sqlite = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)


@on_sqlite
async def test_a_killed_process_s_jobs_are_taken_over_together_with_no_wait_for_the_lease(ledger, processes, gate):
    killed = processes(ledger, lease=600)
    async with JobsClient(killed.url) as client:
        ids = [(await client.start("gated", {"gate": str(gate), "effects": f"{gate}.{n}"})).job_id for n in range(8)]
        await until(lambda: all("first" in lines(f"{gate}.{n}") for n in range(8)))
    async with build(ledger=ledger, lease=600).jobs as jobs:
        killed.kill()
        await until(lambda: all("run 2" in lines(f"{gate}.{n}") for n in range(8)))
        gate.touch()
        losses = [of_type(await events_of(jobs, job_id), "job.retrying") for job_id in ids]
    assert [[event.code for event in events] for events in losses] == [["worker_lost"]] * 8


@on_sqlite
@needs.posix_signals
async def test_a_frozen_process_keeps_its_jobs_for_the_lease(ledger, processes, gate, effects):
    frozen, killed = processes(ledger, lease=600, concurrency=1), processes(ledger, lease=600, concurrency=1)
    async with JobsClient(frozen.url) as client:
        for name in ("a", "b"):
            await client.start("gated", {"gate": str(gate), "effects": effects + name})
    await until(lambda: lines(effects + "a") and lines(effects + "b"))
    successor = build(ledger=ledger, lease=600)
    async with successor.jobs as jobs:
        await frozen.freeze_outside_a_write(runtime_of(successor).ledger)
        killed.kill()
        await until(lambda: "run 2" in lines(effects + "a") + lines(effects + "b"))
        assert sorted(job.attempt for job in await jobs.list()) == [1, 2]


async def lose(server, job_id):
    """As if the job's worker had died. The same process then takes it up again."""
    await runtime_of(server).ledger.update(job_id, lifecycle.lose)


@pytest.mark.parametrize(("options", "attempts"), [({}, None), ({"recover": 3}, 4)])
async def test_a_new_step_clears_the_losses_unless_recover_is_given(ledger, options, attempts):
    server, stored = new_server(ledger=ledger), asyncio.Queue()

    @server.job(**options)
    async def advance(job: Job) -> int:
        stored.put_nowait(await job.step(f"step {job.attempt}", int))
        if job.attempt < 7:
            await asyncio.Event().wait()
        return job.attempt

    async with server.jobs as jobs:
        job_id = (await jobs.submit("advance")).job_id
        for _ in range(attempts or 6):
            await stored.get()
            await lose(server, job_id)
        if attempts:
            assert "4 times" in (await refusal(jobs.result(job_id))).message
        else:
            assert await jobs.result(job_id) == 7


async def test_a_step_that_is_only_read_again_clears_nothing(ledger, gate):
    server = new_server(ledger=ledger)
    server.job()(gated)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("gated", {"gate": str(gate)})).job_id
        await snapshot_where(jobs, job_id, lambda job: job.percentage == 50)
        for attempt in range(1, 5):
            await snapshot_where(jobs, job_id, lambda job: job.attempt == attempt)  # noqa: B023
            await lose(server, job_id)
        assert (await refusal(jobs.result(job_id))).code == "worker_lost"


@pytest.mark.parametrize("sign_of_health", ["a step", "a lease"])
async def test_suspects_run_side_by_side_again_once_they_look_healthy(ledger, sign_of_health):
    front = new_server(ledger=ledger, concurrency=0)
    worker = new_server(ledger=ledger, lease=600 if sign_of_health == "a step" else 1, grace=0)
    inside = set()

    async def linger(job: Job) -> None:
        inside.add(job.id)
        if sign_of_health == "a step":
            await job.step("new", int)
        await asyncio.Event().wait()

    def lose_twice(row):
        for _ in range(suspects.STRIKES):
            lifecycle.claim(row, "gone", 600, HandlerPolicy("Lingers.", 3, False, None))
            lifecycle.lose(row)

    for server in (front, worker):
        server.job()(linger)
    async with front.jobs as jobs:
        for _ in range(2):
            row = await runtime_of(front).ledger.update((await jobs.submit("linger")).job_id, lose_twice)
            assert suspects.is_suspect(row)
        async with worker.jobs:
            await until(lambda: len(inside) == 2)


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_process_that_stops_while_the_ledger_is_away_is_still_forgotten(ledger):
    """Or its launch's jobs would be kept for it until its report expired."""
    leaver, stayer = new_server(ledger=ledger), new_server(ledger=ledger)
    async with stayer.jobs:

        async def reports():
            return len(await runtime_of(stayer).ledger.database.fetch("SELECT 1 FROM processes"))

        async def there_are(count):
            return await reports() == count

        async with leaver.jobs:
            await until(lambda: there_are(2))
            runtime_of(leaver).ledger._last_fault = "the database is locked"
        await until(lambda: there_are(1))
