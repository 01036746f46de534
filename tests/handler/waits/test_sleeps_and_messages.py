import asyncio
import gc
from datetime import UTC, datetime, timedelta
from typing import Literal

import pytest
from pydantic import BaseModel, SecretStr

from mcp_jobs import BlockingJob, Job, JobError
from tests.handler.waits.support import server_with, started, suspended
from tests.support.app import Confirmation, add, lines, note, passed
from tests.support.driving import events_of, of_type, refusal, result_of, runtime_of, skip_ahead, types
from tests.support.waiting import snapshot_where, until

HOUR = 3600


class Done(BaseModel):
    status: Literal["done"]
    url: str = ""


async def nap(job: Job, effects: str = "") -> int:
    await job.step("before", note, effects, "before")
    await job.sleep("nap", timedelta(hours=1))
    await job.step("after", note, effects, "after")
    return job.attempt


def blocking_nap(job: BlockingJob) -> str:
    job.sleep("nap", HOUR)
    job.throttle("api", 5)
    url, total = job.receive("ci", Done).url, job.call("sum", add, {"a": 1, "b": 2})
    return f"{url} {total} {job.map('m', 'add', [{'a': 2, 'b': 2}])}"


async def listen_in_a_loop(job: Job) -> int:
    for turn in range(6):
        await job.receive(f"turn {turn}", int)
    return job.attempt


async def listen(job: Job, gate: str = "") -> str:
    await passed(gate)
    return (await job.receive("ci", Done, timeout=HOUR)).url


async def test_a_sleeper_holds_no_slot_survives_a_restart_and_spends_no_retry(ledger, effects):
    server = server_with(ledger, add, concurrency=1)
    server.job(recover=0)(nap)
    async with server.jobs as jobs:
        job = await suspended(jobs, await started(jobs, "nap", {"effects": effects}), "sleep")
        assert job.status == "running" and abs((job.wakes_at - job.created_at).total_seconds() - HOUR) < 60
        assert await result_of(server, "add", {"a": 1, "b": 2}) == 3
    async with server.jobs as jobs:
        skip_ahead(server, HOUR)
        assert await jobs.result(job.job_id) == 2
        events = await events_of(jobs, job.job_id)
        ended = await jobs.get(job.job_id)
    assert types(events) == ["job.created", "job.started", "job.suspended", "job.resumed", "job.completed"]
    assert (events[2].reason, events[2].until) == ("sleep", job.wakes_at)
    assert lines(effects) == ["before", "after"] and (ended.waiting_for, ended.wakes_at) == (None, None)


async def test_the_first_call_fixes_a_sleeps_time(server):
    @server.job()
    async def both(job: Job) -> None:
        await asyncio.gather(job.sleep("nap", HOUR * job.attempt), job.receive("poke", int))

    async with server.jobs as jobs:
        first = await suspended(jobs, await started(jobs, "both"), "message")
        await jobs.send(first.job_id, "poke", 1)
        assert (await suspended(jobs, first.job_id, "sleep")).wakes_at == first.wakes_at


@pytest.mark.parametrize("isolated", [False, True])
async def test_every_wait_works_in_a_plain_def(ledger, isolated):
    server = server_with(ledger, add)
    server.job(isolated=isolated)(blocking_nap)
    async with server.jobs as jobs:
        job = await suspended(jobs, await started(jobs, "blocking_nap"), "sleep")
        await jobs.send(job.job_id, "ci", Done(status="done", url="u"))
        skip_ahead(server, HOUR)
        assert await jobs.result(job.job_id) == "u 3 [4]"


@pytest.mark.slow
async def test_an_isolated_loop_of_waits_soon_keeps_its_process(tmp_path, monkeypatch):
    monkeypatch.setattr("mcp_jobs.worker.resting.LONGEST_REST", HOUR)
    server = server_with(tmp_path / "ledger.db")
    server.job(isolated=True)(listen_in_a_loop)
    async with server.jobs as jobs:
        job_id, sequence = await started(jobs, "listen_in_a_loop"), 0
        for turn in range(6):
            async for event in jobs.events(job_id, sequence):
                if event.type == "job.suspended":
                    sequence = event.sequence
                    break
            await jobs.send(job_id, f"turn {turn}", turn)
        assert await jobs.result(job_id) == 4


async def test_a_time_that_has_passed_suspends_nothing(server):
    @server.job()
    async def late(job: Job) -> int:
        await job.sleep("past", datetime(2001, 1, 1, tzinfo=UTC))
        await job.sleep("negative", -5)
        return job.attempt

    assert await result_of(server, "late") == 1


async def test_a_message_may_come_early_or_late_and_others_are_passed_over(ledger, gate):
    server = server_with(ledger, listen)
    async with server.jobs as jobs:
        early, late = await started(jobs, "listen", {"gate": str(gate)}), await started(jobs, "listen")
        await suspended(jobs, late, "message")
        for job_id in (early, late):
            await jobs.send(job_id, "other", {"status": "done", "url": "wrong key"})
            await jobs.send(job_id, "ci", {"status": "queued"})
            await jobs.send(job_id, "ci", {"status": "done", "url": "first"})
            await jobs.send(job_id, "ci", {"status": "done", "url": "second"})
        gate.touch()
        for job_id in (early, late):
            assert await jobs.result(job_id) == "first"
            [line] = of_type(await events_of(jobs, job_id), "system.log")
            assert "'ci'" in line.message and "status" in line.message
        assert (await jobs.get(early)).attempt == 1


async def test_a_timeout_is_final_though_the_message_comes_after_all(server):
    @server.job()
    async def patient(job: Job) -> str:
        try:
            first = await job.receive("ci", str, timeout=HOUR)
        except JobError as error:
            first = error.code
        return f"{first} {await job.receive('go', str)}"

    async with server.jobs as jobs:
        job = await suspended(jobs, await started(jobs, "patient"), "message")
        skip_ahead(server, HOUR)
        await snapshot_where(jobs, job.job_id, lambda job: "'go'" in (job.message or ""))
        await jobs.send(job.job_id, "ci", "late")
        await jobs.send(job.job_id, "go", "on")
        assert await jobs.result(job.job_id) == "unanswered on"


async def test_a_key_keeps_a_hundred_messages_and_a_repeat_takes_no_room(ledger, gate):
    server = server_with(ledger, listen, limits={"event": 1000})
    async with server.jobs as jobs:
        job_id = await started(jobs, "listen", {"gate": str(gate)})
        await asyncio.gather(*(jobs.send(job_id, "ci", number % 100) for number in range(200)))
        assert (await refusal(jobs.send(job_id, "ci", 100))).code == "limit_exceeded"
        assert "`event`" in (await refusal(jobs.send(job_id, "big", "x" * 1000))).message
        assert (await refusal(jobs.send(job_id, "s", [SecretStr("s")]))).code == "invalid_arguments"
        assert (await refusal(jobs.send(job_id, "ci", 1, owner="eve"))).code == "not_found"
        gate.touch()
        await suspended(jobs, job_id, "message")
        await jobs.send(job_id, "ci", {"status": "done", "url": "after the chatter"})
        assert await jobs.result(job_id) == "after the chatter"


async def race(job: Job, effects: str) -> str:
    waits = {
        "message": job.receive("ci", int),
        "time": job.sleep("limit", HOUR),
        "answer": job.ask("q", "Go?", Confirmation),
    }
    tasks = {asyncio.ensure_future(wait): name for name, wait in waits.items()}
    done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in pending:
        task.cancel()
    winner = " ".join(sorted(tasks[task] for task in done))
    note(effects, winner)
    await job.receive("end", int, timeout=timedelta(days=9))
    return winner


@pytest.mark.parametrize("winner", ["message", "time", "answer"])
async def test_any_raced_wait_wakes_the_job_and_stays_the_winner(ledger, effects, winner, caplog):
    server = server_with(ledger, race)
    async with server.jobs as jobs:
        job = await jobs.wait(await started(jobs, "race", {"effects": effects}))
        assert job.status == "waiting" and lines(effects) == []
        if winner == "message":
            await jobs.send(job.job_id, "ci", 1)
        elif winner == "answer":
            await jobs.answer(job.job_id, {"q": {"ok": True}})
        else:
            skip_ahead(server, HOUR)
        await snapshot_where(jobs, job.job_id, lambda job: "'end'" in (job.message or ""))
        skip_ahead(server, HOUR)
        await jobs.send(job.job_id, "ci", 2)
        await jobs.send(job.job_id, "end", 0)
        assert await jobs.result(job.job_id) == winner
    gc.collect()
    assert lines(effects) == [winner, winner] and not caplog.records


async def test_of_two_that_came_while_nothing_ran_the_earlier_wins(ledger, effects):
    server, front = server_with(ledger, race), server_with(ledger, race, concurrency=0)
    async with server.jobs as jobs:
        job = await jobs.wait(await started(jobs, "race", {"effects": effects}))
    async with front.jobs as jobs:
        await jobs.send(job.job_id, "ci", 1)
        await jobs.send(job.job_id, "end", 0)
    async with server.jobs as jobs:
        skip_ahead(server, 2 * HOUR)
        assert await jobs.result(job.job_id) == "message"


async def test_a_job_is_not_suspended_while_a_step_is_under_way(server, gate, effects):
    @server.job()
    async def beside(job: Job) -> int:
        async def chain():
            await job.receive("first", int)
            await job.step("noted", note, effects, "received")

        await asyncio.gather(job.step("long", passed, str(gate)), job.sleep("nap", HOUR), chain())
        return job.attempt

    async with server.jobs as jobs:
        job_id = await started(jobs, "beside")
        await jobs.send(job_id, "first", 1)
        await until(lambda: lines(effects))
        assert (await jobs.get(job_id)).waiting_for is None
        gate.touch()
        await suspended(jobs, job_id, "sleep")
        skip_ahead(server, HOUR)
        assert await jobs.result(job_id) == 2 and lines(effects) == ["received"]


@pytest.mark.parametrize("style", ["gather", "swallowing", "group"])
async def test_gathered_waits_all_begin_at_once(server, effects, style):
    @server.job()
    async def naps(job: Job) -> int:
        waits = [job.sleep(f"nap-{n}", HOUR + n) for n in range(5)]
        if style == "group":
            async with asyncio.TaskGroup() as group:
                for wait in waits:
                    group.create_task(wait)
        else:
            await asyncio.gather(*waits, return_exceptions=style == "swallowing")
        note(effects, "through")
        return job.attempt

    async with server.jobs as jobs:
        job = await suspended(jobs, await started(jobs, "naps"), "sleep")
        skip_ahead(server, HOUR + 5)
        assert await jobs.result(job.job_id) == 2 and lines(effects) == ["through"]


async def test_a_cancel_or_a_deadline_ends_a_suspended_job(ledger):
    server = server_with(ledger, listen)
    server.job(deadline=60)(nap)
    async with server.jobs as jobs:
        listener = await suspended(jobs, await started(jobs, "listen"), "message")
        sleeper = await suspended(jobs, await started(jobs, "nap"), "sleep")
        assert (await jobs.cancel(listener.job_id)).status == "canceled"
        skip_ahead(server, 60)
        assert (await refusal(jobs.result(sleeper.job_id))).code == "timeout"


async def test_misuse_names_its_cause(server):
    @server.job()
    async def clumsy(job: Job) -> list[str]:
        async def twice():
            await job.sleep("same", 0)
            await job.sleep("same", 0)

        said = []
        for mistake in (
            lambda: job.step("outer", job.sleep, "inner", 1),
            twice,
            lambda: job.sleep(5, 5),
            lambda: job.sleep("naive", datetime(2030, 1, 1)),
            lambda: job.sleep("nan", float("nan")),
            lambda: job.throttle("api", 0),
            lambda: job.callback_url("ci"),
        ):
            with pytest.raises((JobError, TypeError, ValueError)) as raised:
                await mistake()
            said.append(str(raised.value))
        return said

    causes = ["inside the step 'outer'", "used twice", "key first", "time zone", "30 years", "`limit`", "`public_url`"]
    for cause, words in zip(causes, await result_of(server, "clumsy"), strict=True):
        assert cause in words


async def test_a_job_for_later_is_pending_and_its_deadline_counts_from_then(server):
    server.job(deadline=60)(add)
    at = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=1)
    async with server.jobs as jobs:
        job = await jobs.submit("add", {"a": 1, "b": 2}, at=at)
        assert (job.status, job.wakes_at) == ("pending", at)
        with pytest.raises(ValueError, match="time zone"):
            await jobs.submit("add", {"a": 1, "b": 2}, at=datetime(2030, 1, 1))
        skip_ahead(server, HOUR)
        assert await jobs.result(job.job_id) == 3
        assert (await jobs.get(job.job_id)).wakes_at is None


async def test_a_throttle_counts_the_calls_of_all_jobs_and_workers(ledger):
    async def calls(job: Job) -> None:
        await asyncio.gather(*(job.step(str(n), job.throttle, "api", 7, HOUR) for n in range(5)))

    servers = [server_with(ledger, calls) for _ in range(2)]
    async with servers[0].jobs as first, servers[1].jobs as second:
        pauses = []

        async def pause(seconds):
            pauses.append(seconds)
            await asyncio.Event().wait()

        for server in servers:
            runtime_of(server).worker.throttles.pause = pause
        for jobs in (first, second, first):
            await started(jobs, "calls")

        async def steps():
            fetch = runtime_of(servers[0]).ledger.database.fetch
            return (await fetch("SELECT count(*) FROM journal"))[0][0]

        async def all_are_through_or_paused():
            workers = [runtime_of(server).worker for server in servers]
            paused = sum(line.length for worker in workers for line in worker.throttles._lines.values())
            return (
                pauses
                and await steps() + paused == 15
                and len(pauses) == sum(bool(w.throttles._lines) for w in workers)
            )

        await until(all_are_through_or_paused)
        assert await steps() == 7 and all(HOUR - 60 < seconds < HOUR + 1 for seconds in pauses)
