"""A job is suspended when its handler can do nothing else, and only then."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import anyio
import pytest

from mcp_jobs import BlockingJob, Job
from mcp_jobs.testing import harness
from mcp_jobs.worker.resting import Resting
from tests.handler.waits.support import server_with, started, suspended
from tests.support.app import Confirmation, add
from tests.support.driving import events_of, of_type, result_of, skip_ahead
from tests.support.waiting import until

HOUR = 3600


async def by_gather(wait):
    await asyncio.gather(asyncio.gather(wait), asyncio.sleep(0))


async def by_task_group(wait):
    async with asyncio.TaskGroup() as group:
        group.create_task(wait)


async def by_anyio(wait):
    async with anyio.create_task_group() as group:
        group.start_soon(lambda: by_shield(wait))


async def by_shield(wait):
    await asyncio.shield(wait)


async def by_as_completed(wait):
    for coming in asyncio.as_completed([wait]):
        await coming


async def behind_a_semaphore(wait):
    room = asyncio.Semaphore(1)

    async def limited(work):
        async with room:
            await work()

    await asyncio.gather(limited(lambda: wait), limited(lambda: asyncio.sleep(0)))


async def by_event(wait):
    event = asyncio.Event()

    async def tell():
        await wait
        event.set()

    task = asyncio.create_task(tell())
    await event.wait()
    await task


async def beside_a_heartbeat(wait):
    async def beat():
        while True:
            await asyncio.sleep(0.001)

    heart = asyncio.create_task(beat())
    try:
        await asyncio.create_task(wait)
    finally:
        heart.cancel()


WAYS = [
    by_gather,
    by_task_group,
    by_anyio,
    by_shield,
    by_as_completed,
    behind_a_semaphore,
    by_event,
    beside_a_heartbeat,
]


@pytest.mark.parametrize("way", WAYS)
async def test_a_job_frees_its_slot_however_its_handler_awaits_the_wait(server, way):
    @server.job()
    async def naps(job: Job) -> int:
        await way(job.sleep("nap", HOUR))
        return job.attempt

    async with harness(server) as h:
        assert (await h.run("naps")).result == 2


@pytest.mark.parametrize("work", ["sleep", "thread", "lock", "event"])
async def test_a_suspension_cuts_no_work_short(server, work):
    lock, event, loop = asyncio.Lock(), asyncio.Event(), asyncio.get_running_loop()
    await lock.acquire()
    works = {
        "sleep": lambda: asyncio.sleep(0.2),
        "thread": lambda: asyncio.to_thread(time.sleep, 0.2),
        "lock": lock.acquire,
        "event": event.wait,
    }

    @server.job()
    async def works_on(job: Job) -> int:
        stop = asyncio.create_task(job.receive("stop", bool))
        loop.call_later(0.2, lock.release), loop.call_later(0.2, event.set)
        await asyncio.gather(works[work]())
        stop.cancel()
        return job.attempt

    assert await result_of(server, "works_on") == 1


async def test_a_question_is_shown_though_its_handler_polls_for_the_answer(server, monkeypatch):
    monkeypatch.setattr("mcp_jobs.handler.waits.coordinator.LONGEST_UNSEEN", 0.2)

    @server.job()
    async def asks(job: Job) -> bool:
        asking = asyncio.create_task(job.ask("go", "Go on?", Confirmation))
        while not asking.done():
            await asyncio.sleep(0.01)
        return asking.result().ok

    async with harness(server) as h:
        assert (await h.run("asks", answers={"go": {"ok": True}})).result is True


async def test_a_def_handler_is_suspended_only_once_all_of_its_threads_wait(server):
    finished = []

    @server.job()
    def pooled(job: BlockingJob) -> int:
        def work():
            threading.Event().wait(0.2)
            finished.append(job.attempt)

        with ThreadPoolExecutor() as pool:
            working, napping = pool.submit(work), pool.submit(job.sleep, "nap", HOUR)
            working.result()
            job.step("after", finished.append, "step")
            napping.result()
        return job.attempt

    async with harness(server) as h:
        assert (await h.run("pooled")).result == 2
    assert finished == [1, "step", 2]


async def within_timeout(wait):
    async with asyncio.timeout(HOUR):
        return await wait


async def within_wait_for(wait):
    return await asyncio.wait_for(wait, HOUR)


async def within_wait(wait):
    done, _ = await asyncio.wait([asyncio.create_task(wait)], timeout=HOUR)
    if not done:
        raise TimeoutError
    return done.pop().result()


async def within_fail_after(waiting):
    with anyio.fail_after(HOUR):
        return await waiting


async def within_move_on_after(waiting):
    with anyio.move_on_after(HOUR):
        return await waiting
    raise TimeoutError


@pytest.mark.parametrize(
    "limit", [within_timeout, within_wait_for, within_wait, within_fail_after, within_move_on_after]
)
@pytest.mark.parametrize("comes", [True, False])
async def test_a_timeout_around_waits_holds_across_suspensions(server, limit, comes):
    @server.job()
    async def waits(job: Job) -> str:
        async def both():
            await job.sleep("first", 0.75 * HOUR)
            return await job.receive("second", str)

        outcome = "timed out"
        with suppress(TimeoutError):
            outcome = await limit(both())
        await job.step("note", str, outcome)
        await job.sleep("once more", 0.1 * HOUR)
        return outcome

    async with harness(server) as h:
        job_id = await h.start("waits")
        await h.settle(job_id)
        await h.advance(0.8 * HOUR)
        waiting = (await h.settle(job_id)).snapshot
        assert abs((waiting.wakes_at - waiting.created_at).total_seconds() - HOUR) < 60
        if comes:
            await server.jobs.send(job_id, "second", "in time")
        assert (await h.finish(job_id)).result == ("in time" if comes else "timed out")


@pytest.mark.parametrize("kind", ["sleep", "receive", "call", "ask"])
async def test_a_long_loop_of_waits_goes_on_in_memory_and_still_frees_its_slot(ledger, monkeypatch, kind):
    monkeypatch.setattr("mcp_jobs.worker.resting.LONGEST_REST", HOUR)
    server, starts = server_with(ledger, add, concurrency=1), []

    @server.job(timeout=HOUR, recover=0)
    async def loops(job: Job) -> None:
        starts.append(job.attempt)
        for key in map(str, range(40)):
            await {
                "sleep": lambda key: job.sleep(key, 0.01),
                "receive": lambda key: job.receive(key, int),
                "call": lambda key: job.call(key, add, {"a": 1, "b": 1}),
                "ask": lambda key: job.ask(key, "Go on?", Confirmation),
            }[kind](key)

    async with server.jobs as jobs:
        job_id, sent = await started(jobs, "loops"), 0
        async for event in jobs.events(job_id):
            if event.type == "job.input_required":
                await jobs.answer(job_id, {key: {"ok": True} for key in event.questions})
            elif event.type == "job.suspended" and kind == "receive":
                await jobs.send(job_id, str(sent), sent := sent + 1)
        job = await jobs.get(job_id)
    assert job.status == "completed" and job.attempt == len(starts) <= 21


@pytest.mark.parametrize("end", ["cancel", "another worker", "time"])
async def test_a_handler_in_memory_is_unwound_when_it_cannot_go_on(ledger, monkeypatch, end):
    monkeypatch.setattr("mcp_jobs.handler.waits.coordinator.REST_AFTER", 0)
    monkeypatch.setattr("mcp_jobs.worker.resting.LONGEST_REST", 0.05 if end == "time" else HOUR)
    unwound = []

    async def listens(job: Job) -> int:
        try:
            return await job.receive("first", int) + await job.receive("second", int)
        finally:
            unwound.append(job.attempt)

    server, other = server_with(ledger, listens), server_with(ledger, listens)
    async with server.jobs as jobs:
        job_id = await started(jobs, "listens")
        await suspended(jobs, job_id, "message")
        if end == "cancel":
            await jobs.cancel(job_id)
        elif end == "another worker":
            claimant = jobs._core.runtime.worker.claimant
            slots, claimant.capacity = claimant.capacity, 0
            async with other.jobs:
                await other.jobs.send(job_id, "first", 1)
                await until(lambda: len(claimant.resting) and other.jobs._core.runtime.worker.claimant.resting)
            claimant.capacity = slots
            await jobs.send(job_id, "second", 2)
            assert await jobs.result(job_id) == 3 and unwound == [2, 1, 3]
        await until(lambda: 1 in unwound)


async def test_a_handler_that_is_unwound_just_as_its_job_is_claimed_repeats_no_step(ledger, monkeypatch):
    monkeypatch.setattr("mcp_jobs.handler.waits.coordinator.REST_AFTER", 0)
    monkeypatch.setattr("mcp_jobs.worker.resting.LONGEST_REST", HOUR)
    take, charges = Resting.take, []

    async def take_too_late(resting, claim):
        resting.unwind(claim.id)
        return await take(resting, claim)

    async def orders(job: Job) -> None:
        await job.step("charge", charges.append, "once")
        await job.receive("go", bool)

    monkeypatch.setattr(Resting, "take", take_too_late)
    async with server_with(ledger, orders).jobs as jobs:
        job_id = await started(jobs, "orders")
        await suspended(jobs, job_id, "message")
        await until(lambda: jobs._core.runtime.worker.claimant.resting)
        await jobs.send(job_id, "go", True)
        await jobs.result(job_id)
    assert charges == ["once"]


async def test_a_later_attempt_says_nothing_twice_and_all_that_is_new(server):
    @server.job()
    async def talks(job: Job) -> None:
        async def think(turn):
            job.partial("status", f"thinking {turn}")
            job.log("thought")

        job.log(f"attempt {job.attempt}")
        for turn in range(4):
            job.progress(stage="Thinking", message=f"turn {turn}")
            await job.step(f"think {turn}", think, turn)
            job.progress(stage="Waiting", message=f"turn {turn}")
            job.partial("status", "waiting")
            job.warn("slow")
            await job.sleep(f"pause {turn}", HOUR)

    async with server.jobs as jobs:
        job_id = await started(jobs, "talks")
        async for event in jobs.events(job_id):
            if event.type == "job.suspended":
                skip_ahead(server, HOUR)
        events = await events_of(jobs, job_id)
    stages = [(event.stage, event.message) for event in of_type(events, "job.progress")]
    assert stages == [(stage, f"turn {turn}") for turn in range(4) for stage in ("Thinking", "Waiting")]
    values = [event.data for event in of_type(events, "job.partial")]
    assert values == [value for turn in range(4) for value in (f"thinking {turn}", "waiting")]
    lines = [event.message for event in of_type(events, "system.log")]
    assert lines == [line for attempt in range(1, 6) for line in (f"attempt {attempt}", "thought")][:-1]
    assert len(of_type(events, "system.warning")) == 4
