"""Attaching a file has no entry in the journal, and yet a replay goes as the first attempt did."""

import asyncio

import pytest

from mcp_jobs import Job, Snooze
from mcp_jobs.handler.files import Attach
from mcp_jobs.worker.requests.sink import SERVED
from tests.handler.waits.support import started
from tests.support.app import new_server
from tests.support.driving import events_of


@pytest.fixture
def server(ledger, tmp_path, monkeypatch):
    monkeypatch.setattr("mcp_jobs.handler.replay.order.LONGEST_WAIT", 0.3)
    return new_server(ledger=ledger, files=tmp_path / "files")


async def assert_that_nothing_is_skipped(server, tool):
    async with server.jobs as jobs:
        events = await events_of(jobs, await started(jobs, tool))
    assert events[-1].type == "job.completed" and not [each for each in events if each.type.startswith("system.")]


async def test_replay_waits_for_a_file_that_the_handler_attaches_again(server, monkeypatch):
    serve = SERVED[Attach]

    async def serve_slowly(request, attempt):
        await asyncio.sleep(0.6)
        return await serve(request, attempt)

    monkeypatch.setitem(SERVED, Attach, serve_slowly)

    @server.job()
    async def attaches(job: Job) -> None:
        first = asyncio.Event()

        async def attach_and_step():
            await job.attach(b"text", "file.txt")
            await job.step("first", str)
            first.set()

        async def second():
            await job.step("second", first.wait)

        await asyncio.gather(attach_and_step(), second())
        if job.attempt == 1:
            raise Snooze(0)

    await assert_that_nothing_is_skipped(server, "attaches")


async def test_a_loser_does_not_get_past_its_file_while_the_winner_is_on_its_way(server, monkeypatch):
    serve, is_stored, has_won = SERVED[Attach], asyncio.Event(), asyncio.Event()

    async def answer_as_the_race_ends(request, attempt):
        if has_won.is_set():  # in the second attempt, the cancel comes first
            await asyncio.Event().wait()
        answer = await serve(request, attempt)
        is_stored.set()
        await has_won.wait()
        return answer

    monkeypatch.setitem(SERVED, Attach, answer_as_the_race_ends)

    @server.job()
    async def races(job: Job) -> None:
        strays = []

        async def win():
            await job.step("winner", is_stored.wait)
            has_won.set()
            for _ in range(20):
                await asyncio.sleep(0)

        async def lose():
            await job.attach(b"text", "file.txt")
            strays.append(asyncio.create_task(job.step("stray", str)))
            await asyncio.Event().wait()

        loser = asyncio.create_task(lose())
        await asyncio.create_task(win())
        loser.cancel()
        await asyncio.gather(*strays)
        await job.step("last", str)
        if job.attempt == 1:
            raise Snooze(0)

    await assert_that_nothing_is_skipped(server, "races")
