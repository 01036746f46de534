import asyncio
import logging
from datetime import timedelta

import pytest
from mcp import Client
from pydantic import BaseModel, field_validator

from mcp_jobs import BlockingJob, Job, JobError, JobServer, Snooze
from mcp_jobs.testing import harness
from tests.support.app import Confirmation, add, confirm, crash, lines, note, spin


async def pay(effects: str, job: Job) -> int:
    await job.step("charge", note, effects, "charge")
    note(effects, "unguarded")
    await job.step("ship", note, effects, "ship")
    return job.attempt


def pay_blocking(effects: str, job: BlockingJob) -> int:
    job.step("charge", note, effects, "charge")
    note(effects, "unguarded")
    job.step("ship", note, effects, "ship")
    return job.attempt


async def pay_natively(effects: str, job: Job) -> int:
    async def do(what):
        note(effects, what)

    await job.step("charge", do, "charge")
    note(effects, "unguarded")
    await job.step("ship", do, "ship")
    return job.attempt


async def test_a_retry_gets_the_answers_that_its_job_never_came_to():
    server, is_down = JobServer("test"), [True]

    @server.job(retries=0)
    async def order(job: Job) -> bool:
        if is_down:
            raise JobError("down", "The shop is down.")
        return (await job.ask("sure", "Order?", Confirmation)).ok

    async with harness(server) as test:
        failed = await test.run("order", answers={"sure": {"ok": True}})
        is_down.clear()
        assert (failed.status, (await test.retry(failed.snapshot.job_id)).result) == ("failed", True)


async def flaky(job: Job) -> int:
    if job.attempt < 9:
        raise ConnectionError
    return job.attempt


@pytest.fixture
def server():
    """The harness brings its own ledger, so one back end is enough."""
    return JobServer("test")


def codes(job):
    return [event.code for event in job.events if event.type == "job.retrying"]


async def test_a_run_gives_the_result_and_every_event(server):
    @server.job()
    async def many(job: Job) -> int:
        for number in range(1200):
            job.partial(str(number), number)
        return await job.step("sum", add, 1, 2)

    async with harness(server) as h:
        job = await h.run("many")
    assert (job.result, job.steps, job.status, job.error) == (3, {"sum": 3}, "completed", None)
    assert [event.sequence for event in job.events] == list(range(1, 1204))


async def test_the_real_ledger_is_never_touched_and_each_harness_starts_empty(tmp_path, monkeypatch):
    monkeypatch.setenv("MCP_JOBS_URL", str(tmp_path / "from-environment.db"))
    for options in ({}, {"ledger": tmp_path / "real.db", "concurrency": 0}):
        server = JobServer("shop", **options)
        server.job()(add)
        for _ in range(2):
            async with harness(server) as h, Client(server) as client:
                assert await server.jobs.list() == []
                await h.run("add", {"a": 1, "b": 2})
                await client.call_tool("add", {"a": 2, "b": 2})
                assert len(await server.jobs.list()) == 2
    assert list(tmp_path.iterdir()) == []
    async with server.jobs:
        assert (await server.jobs.submit("add", {"a": 1, "b": 2})).status == "pending"
    assert (tmp_path / "real.db").exists()


async def test_a_server_that_is_already_open_is_refused(server):
    for outer in (server.jobs, harness(server)):
        async with outer:
            with pytest.raises(RuntimeError, match="already has a ledger open"):
                async with harness(server):
                    pass


async def test_a_failed_job_raises_with_the_handlers_traceback(server):
    server.job()(crash)
    async with harness(server) as h:
        job = await h.run("crash")
    assert job.error.code == "internal_error"
    with pytest.raises(JobError, match=r"(?s)in crash.*RuntimeError"):
        _ = job.result


@pytest.mark.parametrize("handler", [pay, pay_blocking, pay_natively])
@pytest.mark.parametrize(
    ("script", "done"),
    [
        ({"crash_after": "charge"}, "charge unguarded ship"),
        ({"crash_after": "ship"}, "charge unguarded ship unguarded"),
        ({"crash_in": "charge"}, "charge charge unguarded ship"),
        ({"crash_in": "ship", "crash_after": ["charge", "ship"]}, "charge unguarded ship unguarded ship unguarded"),
    ],
)
async def test_a_crash_repeats_just_what_a_real_one_would(server, effects, caplog, handler, script, done):
    server.job("pay")(handler)
    async with harness(server) as h:
        job = await h.run("pay", {"effects": effects}, **script)
    crashes = 3 if len(script) == 2 else 1
    assert lines(effects) == done.split()
    assert (job.result, codes(job)) == (crashes + 1, ["worker_lost"] * crashes)
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


async def test_crash_everywhere_logs_no_warning_of_its_own_crashes(server, effects, caplog):
    server.job()(pay)
    async with harness(server) as h:
        job = await h.run("pay", {"effects": effects}, crash_everywhere=True)
    assert codes(job) == ["worker_lost"] * 4
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []


async def test_a_crash_takes_concurrent_steps_with_it(server):
    @server.job()
    async def both(job: Job) -> list[int]:
        async def attempt():
            return job.attempt

        return await asyncio.gather(job.step("a", attempt), job.step("b", attempt))

    async with harness(server) as h:
        assert (await h.run("both", crash_after="a")).result == [1, 2]


@pytest.mark.slow
async def test_a_crash_kills_an_isolated_process(server, effects):
    server.job(isolated=True)(spin)
    async with harness(server) as h:
        job = await h.run("spin", {"pids": effects, "then": "return"}, crash_after="once")
    assert (job.status, codes(job), lines(f"{effects}.steps")) == ("completed", ["worker_lost"], ["once"])


async def test_a_crash_spends_the_recover_budget_and_the_cleanup_is_awaited(server, effects):
    async def refund(job):
        if "first try" not in lines(effects):
            note(effects, "first try")
            raise ConnectionError
        note(effects, f"refund {list(job.steps)}")

    server.job(recover=0, cleanup=refund)(pay)
    async with harness(server) as h:
        job = await h.run("pay", {"effects": effects}, crash_after="charge")
    assert job.error.code == "worker_lost"
    assert lines(effects) == ["charge", "first try", "refund ['charge']"]


async def test_a_crash_that_never_came_fails_the_test(server, effects):
    server.job()(pay)
    async with harness(server) as h:
        with pytest.raises(AssertionError, match=r"'chrage'.*\['charge', 'ship'\]"):
            await h.run("pay", {"effects": effects}, crash_after="chrage")


async def test_a_run_skips_minutes_of_back_off(server):
    server.job(retries=8)(flaky)
    async with harness(server) as h:
        job = await h.run("flaky")
    assert job.result == 9
    assert job.events[-1].timestamp - job.events[0].timestamp > timedelta(seconds=255)


async def test_the_clock_moves_only_as_far_as_it_is_told(server):
    @server.job(deadline=timedelta(days=1))
    async def poll() -> None:
        raise Snooze(timedelta(hours=1), "Not ready.")

    async with harness(server) as h:
        job_id = await h.start("poll")
        await h.settle(job_id)
        await h.advance(timedelta(minutes=50))
        job = await h.settle(job_id)
        assert job.snapshot.attempt == 1
        with pytest.raises(AssertionError, match="no result yet"):
            _ = job.result
        await h.advance(timedelta(minutes=10))
        assert (await h.settle(job_id)).snapshot.attempt == 2
        await h.advance(timedelta(days=365))
        assert (await server.jobs.get(job_id)).error.code == "timeout"


async def test_a_job_that_snoozes_for_ever_fails_the_test(server):
    @server.job()
    async def poll() -> None:
        raise Snooze(60, "Not ready.")

    async with harness(server) as h:
        with pytest.raises(AssertionError, match=r"has not ended after 200 waits.*Not ready"):
            await h.run("poll")


async def test_questions_are_answered_declined_or_left_to_expire(server):
    server.job()(confirm)
    async with harness(server) as h:
        assert (await h.run("confirm", {"by": "app"}, answers={"sure": {"ok": True}})).result is True
        assert (await h.run("confirm", answers={"sure": None})).error.code == "declined"
        job_id = await h.start("confirm")
        with pytest.raises(AssertionError, match=r"asks 'sure' \(Are you sure\?\)"):
            await h.finish(job_id)
        await h.advance(timedelta(days=7))
        assert (await h.finish(job_id)).error.code == "unanswered"


async def test_an_answer_that_the_model_refuses_is_not_given_for_ever(server):
    class Even(BaseModel):
        number: int

        @field_validator("number")
        @classmethod
        def even(cls, number):
            assert number % 2 == 0, "odd"
            return number

    @server.job()
    async def pick(job: Job) -> int:
        return (await job.ask("n", "Which?", Even)).number

    async with harness(server) as h:
        with pytest.raises(AssertionError, match="last answer was refused"):
            await h.run("pick", answers={"n": {"number": 3}})
