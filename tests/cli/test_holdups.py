"""Whether anything is running, and why a job is not moving: in the dashboard, and in the terminal."""

import asyncio
import threading

import pytest
from playwright.async_api import expect

from mcp_jobs import Snooze
from mcp_jobs.ledger.record import lifecycle
from tests.cli.browsing import check_looks, dashboard, open_job, open_page, row_of, shows
from tests.cli.shop import shop
from tests.fleet import app as fleet
from tests.support.app import gated, new_server
from tests.support.waiting import snapshot_where, until
from tests.support.workers import plain_worker

pytestmark = pytest.mark.slow


@pytest.fixture
async def server(ledger):
    server = shop(ledger, concurrency=2)
    async with server.jobs:
        yield server


async def submitted(server, tool, count, **arguments):
    return [(await server.jobs.submit(tool, arguments, owner=f"owner {n}")).job_id for n in range(count)]


async def held_up_by(cli, job_id, holdup):
    async def says_so():
        return (await cli.json("show", job_id)).get("holdup") == holdup

    await until(says_so)


async def test_slots_in_use_leave_out_the_jobs_that_sleep(page, server, cli, gate):
    @server.job()
    async def nap() -> None:
        raise Snooze(3600)

    for job_id in await submitted(server, "nap", 4):
        await snapshot_where(server.jobs, job_id, lambda job: job.message)
    first, *_, last = await submitted(server, "gated", 6, gate=str(gate))

    await shows(page.locator("#side"), "2 of 2 slots in use", "4 queued")
    await shows(page.locator("#counts"), "running6 (2 at work)")
    await expect(page.locator(".tools tr", has_text="gated").locator("td").nth(1)).to_have_text("4")
    await shows(row_of(page, last), "All slots are in use")
    await shows(row_of(page, first), "last report")
    await expect(page.locator("#pulse")).to_have_text("Live")
    await check_looks(page, "busy")
    assert "2 of 2 slots in use" in (await cli("stats")).stdout
    gate.touch()


async def test_canceled_threads_that_hold_the_slots_are_named(page, server, cli, monkeypatch):
    monkeypatch.setattr(lifecycle, "TIME_TO_CANCEL", 0.1)
    began, released = threading.Semaphore(0), threading.Event()

    @server.job()
    def blocked() -> None:
        began.release()
        released.wait(120)

    try:
        *held, queued = await submitted(server, "blocked", 3)
        for _ in held:
            await asyncio.to_thread(began.acquire)
        await asyncio.gather(*map(server.jobs.cancel, held))
        await shows(page.locator("#trouble"), "Canceled or timed-out threads still hold 2 slots")
        await shows(row_of(page, queued), "threads hold slots")
        await expect(page.locator("body")).not_to_contain_text("No server")
        await check_looks(page, "overrun")
        stats = (await cli("stats")).stdout
        assert "still hold 2 slots" in stats and "Is the server running?" not in stats
    finally:
        released.set()
    await expect(page.locator("#trouble")).to_be_hidden()


async def test_a_killed_or_stopped_server_is_said_at_the_top_and_on_each_job(browser, ledger, cli, gate, tmp_path):
    front = shop(ledger, concurrency=0)
    async with front.jobs:
        held, queued = await submitted(front, "gated", 2, gate=str(gate))
        async with dashboard(ledger, tmp_path) as (_, url), open_page(browser, url) as page:
            await shows(page.locator("#trouble"), "No running process takes jobs")
            await shows(row_of(page, queued), "No running process takes jobs")
    async with dashboard(ledger, tmp_path) as (_, url), open_page(browser, url) as page:
        await shows(page.locator("#trouble"), "No server is running, so nothing moves for 2 unfinished jobs")
        with plain_worker(ledger, tmp_path / "worker.log", "--concurrency", "1", lease=3):
            await shows(page.locator("#jobs"), "50% Waiting")
            await expect(page.locator("#pulse")).to_have_text("Live")
        await shows(page.locator("#trouble"), "No server is running", "A worker has died or frozen while it held 1 job")
        await expect(page.locator("#pulse")).to_have_text("No server")
        await shows(page.locator("#counts"), "running1 (0 at work)")
        await shows(page.locator("#jobs"), "No server is running", "Its worker has died or frozen")
        await check_looks(page, "dead")
        holdups = {job["holdup"]: job["jobId"] for job in await cli.json("list")}
        assert holdups.keys() == {"worker_gone", "no_process"} and {*holdups.values()} == {held, queued}
        await shows(await open_job(page, holdups["worker_gone"]), "Its worker has died or frozen")
    assert (await cli("stats")).stdout.startswith("No server is running")


async def test_a_missing_tool_and_a_tools_limit_are_told_apart(ledger, cli, gate, monkeypatch):
    monkeypatch.setattr("mcp_jobs.ledger.holdups.SHORTEST_HOLDUP", 0)
    front, worker = shop(ledger, concurrency=0), new_server(ledger=ledger)
    worker.job(concurrency=1)(gated)
    async with front.jobs, worker.jobs:
        [unknown] = await submitted(front, "refuse", 1)
        [first] = await submitted(worker, "gated", 1, gate=str(gate))
        await snapshot_where(front.jobs, first, lambda job: job.stage)
        second = (await worker.jobs.submit("gated", {"gate": str(gate)})).job_id
        await held_up_by(cli, unknown, "no_tool")
        await held_up_by(cli, second, "limit")
        await held_up_by(cli, first, None)
        assert "No running worker has this tool. Queued for a worker" in (await cli("list")).stdout
        gate.touch()


@pytest.mark.slow
async def test_a_job_that_no_celery_worker_takes_says_so(ledger, cli, redis, monkeypatch):
    monkeypatch.setattr("mcp_jobs.ledger.holdups.SHORTEST_HOLDUP", 0)
    monkeypatch.setenv("TEST_QUEUE", "unattended")
    server = fleet.build(fleet.new_celery(redis.url), ledger=ledger)
    async with server.jobs:
        [job_id] = await submitted(server, "refuse", 1)
        await held_up_by(cli, job_id, "engine")
        assert "No running process takes jobs" not in (await cli("stats")).stdout
