"""`health` fails when a job waits for a process that is not there, and only then."""

from datetime import UTC, datetime, timedelta

import pytest

from mcp_jobs.ledger.operator import health
from tests.cli.shop import ended, shop
from tests.fleet.test_celery import NO_SWEEP, Fleet
from tests.support.app import new_server
from tests.support.needs import posix_signals
from tests.support.waiting import snapshot_where, until


async def with_processes(cli, count):
    async def have_reported():
        return len((await cli.json("stats"))["processes"]) == count

    await until(have_reported)


async def problems(cli):
    return [(each["tool"], each["holdup"], each["jobs"]) for each in (await cli.json("health", exits=1))["problems"]]


async def test_it_names_what_is_missing_until_a_worker_comes(ledger, cli):
    assert (await cli.json("health", exits=5))["error"]["code"] == "no_ledger"
    front = shop(ledger, concurrency=0)
    async with front.jobs:
        await with_processes(cli, 1)
        assert "Healthy" in (await cli("health")).stdout
        jobs = [await front.jobs.submit("add", {"a": 1, "b": 2}, owner=owner) for owner in ("ada", "bob")]
        assert await problems(cli) == [("add", "no_worker", 2)]
    assert "2 jobs of test/add cannot run. No server is running" in (await cli("health", exits=1)).stdout

    async with new_server(ledger=ledger).jobs:
        await with_processes(cli, 1)
        assert await problems(cli) == [("add", "no_tool", 2)]
    async with shop(ledger).jobs as worker:
        for job in jobs:
            await worker.result(job.job_id)
        assert await cli.json("health") == {"healthy": True, "problems": [], "pauses": []}


async def test_full_slots_a_pause_and_waits_are_no_faults(ledger, cli, gate):
    server = shop(ledger, concurrency=1)
    async with server.jobs as jobs:
        await with_processes(cli, 1)
        await ended(server, "confirm")
        await jobs.submit("add", {"a": 0, "b": 0}, at=datetime.now(UTC) + timedelta(days=1))
        await jobs.pause("add")
        queued = [
            await jobs.submit(*call) for call in [("add", {"a": 1, "b": 2}), *[("gated", {"gate": str(gate)})] * 2]
        ]
        assert "test/add has been paused" in (await cli("health")).stdout
        for job in queued[1:]:
            await jobs.cancel(job.job_id)
            await jobs.wait(job.job_id)
    assert await problems(cli) == [("add", "no_process", 1)]  # a resume would not help it


@posix_signals
@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_job_whose_only_process_was_killed_is_a_fault(ledger, cli, processes, gate):
    process, front = processes(ledger), shop(ledger, concurrency=0)
    async with front.jobs as jobs:
        job = await jobs.submit("gated", {"gate": str(gate)})
        await snapshot_where(jobs, job.job_id, lambda job: job.stage == "Waiting")
    await cli("health")
    process.kill()
    assert await problems(cli) == [("gated", "no_process", 1)]


@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["postgres"], indirect=True)
async def test_a_celery_front_end_alone_is_no_worker(ledger, cli, redis, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "SHORTEST_HOLDUP", -1)
    with Fleet(ledger, redis, tmp_path, **NO_SWEEP) as fleet:
        async with fleet.jobs:
            await with_processes(cli, 1)
            await fleet.jobs.pause("add")
            await fleet.start("add", a=1, b=2)
            assert await problems(cli) == [("add", "no_worker", 1)]
            fleet.worker()
            await with_processes(cli, 2)
            await cli("health")
