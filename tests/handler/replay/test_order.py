"""A later attempt is given steps and waits in the order in which the first one got them."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from mcp_jobs import BlockingJob, Job, Snooze
from mcp_jobs.testing import harness
from tests.handler.waits.support import children_where, server_with, started, suspended
from tests.support.app import Confirmation, passed
from tests.support.driving import events_of, of_type, result_of, skip_ahead
from tests.support.waiting import until

HOUR = 3600


async def ran(server, tool, **options):
    async with harness(server) as h:
        return await h.run(tool, **options)


class Relay:
    """Steps that can end only in the order of `keys`, each after the handler has seen the one before."""

    def __init__(self, *keys):
        self._turns = {key: asyncio.Event() for key in keys}
        self._next = iter(keys)
        self.pass_on()

    def pass_on(self):
        if key := next(self._next, None):
            self._turns[key].set()

    async def step(self, key):
        await self._turns[key].wait()
        return key


async def test_as_completed_gives_the_same_order_after_each_wake(server):
    orders, relay = [], Relay(*"cadb")

    @server.job()
    async def collects(job: Job) -> None:
        orders.append([])
        for coming in asyncio.as_completed([job.step(key, relay.step, key) for key in "abcd"]):
            orders[-1].append(await coming)
            relay.pass_on()
        await job.sleep("first", HOUR)
        await job.sleep("second", HOUR)

    await ran(server, "collects")
    assert orders == [[*"cadb"]] * 3


@pytest.mark.parametrize("cancels", [True, False])
async def test_a_race_has_one_winner_whether_or_not_the_loser_is_canceled(server, cancels):
    winners, began, relay = [], [], Relay("b", "a")

    async def step(key):
        began.append(key)
        return await relay.step(key)

    @server.job()
    async def races(job: Job) -> None:
        tasks = [asyncio.create_task(job.step(key, step, key)) for key in "ab"]
        done, [loser] = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        winners.append([task.result() for task in done])
        relay.pass_on()
        loser.cancel() if cancels else await loser
        await job.sleep("nap", HOUR)

    await ran(server, "races")
    assert winners == [["b"], ["b"]] and began == ["a", "b"]


async def test_a_branch_that_won_after_a_plain_await_wins_again(server):
    winners, relay = [], Relay("a", "b")

    @server.job()
    async def races(job: Job) -> None:
        async def dawdles():
            await job.step("a", relay.step, "a")
            await asyncio.sleep(0.05)
            return "a"

        tasks = [asyncio.create_task(job.step("b", relay.step, "b")), asyncio.create_task(dawdles())]
        [winner], [loser] = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        winners.append(winner.result())
        relay.pass_on()
        await loser
        await job.sleep("nap", HOUR)

    await ran(server, "races")
    assert winners == ["a", "a"]


@pytest.mark.parametrize("interruption", ["sleep", "snooze"])
async def test_a_canceled_thread_that_ends_late_does_not_win_later(server, interruption):
    winners, may_end, ended = [], threading.Event(), []

    def charge():
        may_end.wait(30)
        ended.append(1)

    @server.job()
    async def order(job: Job) -> None:
        paid, late = asyncio.create_task(job.step("charge", charge)), asyncio.create_task(job.sleep("late", 0.05))
        done, pending = await asyncio.wait([paid, late], return_when=asyncio.FIRST_COMPLETED)
        winners.append("paid" if paid in done else "late")
        for task in pending:
            task.cancel()
        may_end.set()
        if interruption == "snooze" and job.attempt == 1:
            raise Snooze(0)
        await job.sleep("nap", HOUR if interruption == "sleep" else 0)

    await ran(server, "order")
    assert winners == ["late", "late"] and ended == [1]


async def test_threads_end_in_the_same_order(server):
    orders, turns = [], {key: threading.Event() for key in "cab"}

    def step(key):
        assert turns[key].wait(30)
        return key

    @server.job()
    def collects(job: BlockingJob) -> None:
        orders.append([])
        following = iter("cab")
        turns[next(following)].set()
        with ThreadPoolExecutor() as pool:
            for future in as_completed([pool.submit(job.step, key, step, key) for key in "abc"]):
                orders[-1].append(future.result())
                job.step(f"note {len(orders[-1])}", str)
                turns[next(following, "a")].set()
        job.sleep("nap", HOUR)

    await ran(server, "collects")
    assert orders == [[*"cab"]] * 2


@pytest.mark.parametrize("style", ["timeout", "wait_for"])
async def test_a_step_that_timed_out_stays_so_and_its_timeout_takes_no_time_again(server, style):
    began = []

    async def hangs():
        began.append(1)
        await asyncio.Event().wait()

    @server.job()
    async def impatient(job: Job) -> str:
        seconds = 0.05 if job.attempt == 1 else HOUR
        with pytest.raises(TimeoutError):
            if style == "timeout":
                async with asyncio.timeout(seconds):
                    await job.step("slow", hangs)
            else:
                await asyncio.wait_for(job.step("slow", hangs), seconds)
        await job.sleep("nap", HOUR)
        return "gave up"

    assert (await ran(server, "impatient")).result == "gave up" and began == [1]


async def test_one_wait_may_stand_in_several_races(server):
    seen = []

    @server.job()
    async def loops(job: Job) -> None:
        seen.append([])
        stop = asyncio.create_task(job.sleep("stop", 2.5 * HOUR))
        for turn in range(9):
            tick = asyncio.create_task(job.sleep(f"tick {turn}", HOUR))
            await asyncio.wait([stop, tick], return_when=asyncio.FIRST_COMPLETED)
            seen[-1].append(stop.done())
            if stop.done():
                tick.cancel()
                break
        await job.sleep("nap", HOUR)

    await ran(server, "loops")
    assert seen[-2:] == [[False, False, True]] * 2


@pytest.mark.parametrize("kind", ["call", "map"])
async def test_canceling_a_call_or_a_map_cancels_its_children(ledger, gate, kind):
    server = server_with(ledger, passed)

    @server.job()
    async def parent(job: Job) -> None:
        arguments = {"gate": str(gate)}
        waiting = (
            job.call("a", passed, arguments) if kind == "call" else job.map("a", passed, [arguments] * 3, concurrency=2)
        )
        task = asyncio.create_task(waiting)
        await job.receive("enough", bool)
        task.cancel()
        await job.sleep("nap", HOUR)

    async with server.jobs as jobs:
        job_id = await started(jobs, "parent")
        await suspended(jobs, job_id, "children")
        await jobs.send(job_id, "enough", True)
        await children_where(server, job_id, lambda children: {child.status for child in children} == {"canceled"})
        assert (await suspended(jobs, job_id, "sleep")).total is None
        skip_ahead(server, HOUR)
        await jobs.result(job_id)


async def test_no_step_begins_after_a_cancel_that_a_step_has_swallowed(server):
    began = []

    async def swallows(number):
        began.append(number)
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            return

    @server.job()
    async def mails(job: Job) -> None:
        for number in range(3):
            await job.step(f"mail {number}", swallows, number)

    async with server.jobs as jobs:
        job_id = await started(jobs, "mails")
        await until(lambda: began)
        await jobs.cancel(job_id)
        assert (await jobs.wait(job_id)).status == "canceled" and began == [0]


CHANGES = {"gained": "anbc", "lost": "ac", "reordered": "cab"}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("style", ["in a row", "gathered"])
async def test_changed_code_goes_on_and_says_so_once(server, monkeypatch, change, style):
    monkeypatch.setattr("mcp_jobs.handler.replay.order.LONGEST_WAIT", 0.2 if style == "gathered" else HOUR)
    ran_steps = []

    @server.job()
    async def changes(job: Job) -> None:
        steps = (job.step(key, ran_steps.append, key) for key in ("abc" if job.attempt == 1 else CHANGES[change]))
        if style == "gathered":
            await asyncio.gather(*steps)
        else:
            for step in steps:
                await step
        await job.ask("go", "Go on?", Confirmation)
        await job.sleep("nap", HOUR)

    job = await ran(server, "changes", answers={"go": {"ok": True}})
    said = [line.message for line in of_type(job.events, "system.log")]
    assert job.status == "completed" and sorted(ran_steps) == sorted({*"abc", *CHANGES[change]})
    assert len(said) == len({*said}) and (change != "lost" or "'b'" in said[0])


async def test_a_canceled_step_that_new_code_awaits_runs_after_all(server, monkeypatch):
    monkeypatch.setattr("mcp_jobs.handler.replay.order.LONGEST_WAIT", 0.1)

    @server.job()
    async def changes(job: Job) -> int:
        task = asyncio.create_task(job.step("a", asyncio.sleep, HOUR * (job.attempt == 1), 7))
        await job.step("b", int)
        if job.attempt == 1:
            task.cancel()
            await job.sleep("nap", HOUR)
        return await task

    assert (await ran(server, "changes")).result == 7


async def test_other_arguments_are_logged_once_and_the_value_stays(server, caplog):
    @server.job()
    async def fresh(job: Job) -> str:
        value = await job.step("fetch", str, f"token {job.attempt}")
        if job.attempt < 3:
            raise Snooze(0)
        return value

    async with server.jobs as jobs:
        job_id = await started(jobs, "fresh")
        [line] = of_type(await events_of(jobs, job_id), "system.log")
        assert await jobs.result(job_id) == "token 1"
    assert "'fetch' has other arguments" in line.message and caplog.text.count("other arguments") == 1


async def test_an_outer_step_may_be_tried_again_with_its_inner_steps_finished(server):
    tries = []

    @server.job()
    async def nested(job: Job) -> int:
        async def outer():
            await job.step("inner", tries.append, "inner")
            tries.append("outer")
            return 1 // (len(tries) - 2)

        with pytest.raises(ZeroDivisionError):
            await job.step("outer", outer)
        return await job.step("outer", outer)

    assert await result_of(server, "nested") == 1 and tries == ["inner", "outer", "outer"]


async def test_a_race_is_not_decided_again_before_a_loser_has_come_to_its_finished_step(server):
    @server.job()
    async def races(job: Job) -> None:
        has_won = asyncio.Event()

        async def win():
            has_won.set()

        async def late():
            await (has_won.wait() if job.attempt == 1 else asyncio.sleep(0.05))
            await asyncio.sleep(0)  # so that it begins after the winner has ended
            await job.step("loser", asyncio.sleep, 0)

        tasks = [asyncio.create_task(each) for each in (job.step("winner", win), late(), asyncio.sleep(HOUR))]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        if job.attempt == 1:
            raise Snooze(0)
        await job.step("next", str)

    async with server.jobs as jobs:
        events = await events_of(jobs, await started(jobs, "races"))
    assert events[-1].type == "job.completed" and not [each for each in events if each.type.startswith("system.")]
