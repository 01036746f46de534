import asyncio
from contextlib import aclosing

import pytest
from mcp import Client

from mcp_jobs import JobsClient
from tests.support import needs
from tests.support.app import build, gated, lines, new_server
from tests.support.clients import listening, watch
from tests.support.driving import events_of, of_type, refusal, runtime_of, types
from tests.support.waiting import snapshot_where, until


async def at_the_gate(client, gate, effects, tool="gated"):
    job = await client.start(tool, {"gate": str(gate), "effects": effects})
    return (await snapshot_where(client, job.job_id, lambda job: job.sequence == 6)).job_id


async def collect(client, job_id):
    return [event async for event in client.watch(job_id)]


async def test_after_a_kill_the_job_resumes_and_a_watching_client_misses_nothing(ledger, processes, gate, effects):
    server = processes(ledger, lease=1)
    async with JobsClient(server.url) as client:
        job_id, once = await at_the_gate(client, gate, effects), await at_the_gate(client, gate, "", "gated_once")
        watching = asyncio.create_task(collect(client, job_id))
        server.kill()
        gate.touch()
        await asyncio.to_thread(server.start)
        events = await watching
        assert (await client.result(job_id))["attempt"] == 2
        lost = await refusal(client.result(once))
        assert lost.code == "worker_lost" and lost.hint.startswith("Check what it had done")
    assert lines(effects) == ["run 1", "first", "run 2", "second"]
    assert [event.sequence for event in events] == [*range(1, len(events) + 1)]
    assert [event.percentage for event in of_type(events, "job.progress")] == [10, 50, 90]
    assert [event.code for event in of_type(events, "job.retrying")] == ["worker_lost"]
    assert len(of_type(events, "job.partial")) == 1

    server.kill()
    async with build(ledger=ledger).jobs as jobs:
        assert await events_of(jobs, job_id) == events


@needs.posix_signals
async def test_sigterm_ends_a_watch_and_hands_the_job_back_at_no_cost(ledger, processes, gate, effects):
    server = processes(ledger, grace=0.1, lease=600)
    watcher, heard = listening(server.url)
    async with JobsClient(server.url) as client, watcher:
        job_id, once = await at_the_gate(client, gate, effects), await at_the_gate(client, gate, "", "gated_once")
        watching = asyncio.create_task(watch(watcher, job_id))
        await until(lambda: heard)
        await asyncio.to_thread(server.terminate)
        assert (await watching)["status"] == "running"
    gate.touch()
    async with build(ledger=ledger).jobs as jobs:
        assert [event.code for event in of_type(await events_of(jobs, job_id), "job.retrying")] == ["restarted"]
        assert "only once" in (await refusal(jobs.result(once))).message
    assert lines(effects) == ["run 1", "first", "run 2", "second"]


async def test_a_handler_that_ends_within_the_grace_is_not_run_again(ledger, gate, effects):
    server = build(ledger=ledger, grace=30)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("gated", {"gate": str(gate), "effects": effects})).job_id
        await until(lambda: lines(effects))
        stopping = asyncio.create_task(runtime_of(server).stopping.wait())
        stopping.add_done_callback(lambda _: gate.touch())
    async with build(ledger=ledger, concurrency=0).jobs as jobs:
        assert (await jobs.get(job_id)).status == "completed"


@needs.posix_signals
async def test_a_worker_frozen_past_its_lease_changes_nothing_when_it_wakes(ledger, processes, gate, effects):
    frozen, successor = processes(ledger, lease=1), build(ledger=ledger)
    async with JobsClient(frozen.url) as client:
        job_id = await at_the_gate(client, gate, effects)
        async with successor.jobs as jobs:
            await frozen.freeze_outside_a_write(runtime_of(successor).ledger)
            gate.touch()
            events, result = await events_of(jobs, job_id), await jobs.result(job_id)
        frozen.thaw()
        assert await client.result((await client.start("add", {"a": 1, "b": 2})).job_id) == 3
    await asyncio.to_thread(frozen.terminate)  # so it has written all that it ever will
    async with build(ledger=ledger).jobs as jobs:
        assert (await events_of(jobs, job_id), await jobs.result(job_id)) == (events, result)
    assert result["attempt"] == 2 and result["pid"] != frozen.process.pid


@needs.posix_signals
async def test_a_worker_that_wakes_while_its_successor_runs_is_stopped(ledger, processes, gate, effects):
    frozen = processes(ledger, lease=1, concurrency=1)
    successor = new_server(ledger=ledger, lease=600)
    successor.job()(gated)
    async with JobsClient(frozen.url) as client:
        job_id = await at_the_gate(client, gate, effects)
        async with successor.jobs as jobs:
            await frozen.freeze_outside_a_write(runtime_of(successor).ledger)
            await until(lambda: "run 2" in lines(effects))
            frozen.thaw()
            # Only the woken process has this tool, and its one slot is free once the stale handler has stopped.
            assert await client.result((await client.start("add", {"a": 1, "b": 2})).job_id) == 3
            gate.touch()
            assert (await jobs.result(job_id))["attempt"] == 2
    assert lines(effects) == ["run 1", "first", "run 2", "second"]


async def test_a_worker_that_was_itself_asleep_waits_one_lease_before_it_takes_over(ledger, gate):
    holder, woken = build(ledger=ledger, lease=600), build(ledger=ledger, lease=600, concurrency=0)
    async with holder.jobs, woken.jobs:
        job_id = (await holder.jobs.submit("gated", {"gate": str(gate)})).job_id
        await snapshot_where(woken.jobs, job_id, lambda job: job.sequence == 6)
        timekeeper, book = runtime_of(woken).timekeeper, runtime_of(woken).ledger
        timekeeper._awake_at -= 3600
        book.skew += 3600
        assert (await book.update(job_id, timekeeper._apply)).worker is not None
        runtime_of(holder).ledger.skew += 3600  # or its next lease would look expired too
        timekeeper._take_over_from -= 600
        await book.update(job_id, timekeeper._apply)
        assert (await snapshot_where(woken.jobs, job_id, lambda job: job.attempt == 2)).status == "running"


@needs.posix_signals
async def test_a_lone_worker_that_slept_past_its_lease_keeps_its_job(ledger, processes, gate, effects):
    server = processes(ledger, lease=0.3)
    async with JobsClient(server.url) as client:
        job_id = await at_the_gate(client, gate, effects)
        server.freeze()
        await asyncio.sleep(1)  # the sleep is the fault
        server.thaw()
        await client.result((await client.start("add", {"a": 1, "b": 2})).job_id)
        gate.touch()
        assert (await client.result(job_id))["attempt"] == 1


@pytest.mark.slow
async def test_a_handler_that_blocks_the_event_loop_for_three_leases_runs_once(ledger, processes, effects):
    server = processes(ledger, lease=3)
    async with JobsClient(server.url) as client, build(ledger=ledger, concurrency=0, lease=3).jobs as others:
        job = await client.start("block_the_loop", {"seconds": 9.1, "effects": effects})
        assert types(await events_of(others, job.job_id)) == ["job.created", "job.started", "job.completed"]
    assert lines(effects) == ["run"]


async def test_a_job_that_kills_its_worker_fails_and_its_neighbours_complete(ledger, processes, tmp_path):
    async with build(ledger=ledger, concurrency=0).jobs as jobs:
        gate, fuse = tmp_path / "gate", tmp_path / "fuse"
        first, culprit, last = [
            (await jobs.submit(tool, {"gate": str(path)})).job_id
            for tool, path in [("gated", gate), ("die", fuse), ("gated", gate)]
        ]
        server = processes(ledger, wait=False, lease=2)
        for job_id in (first, last):  # a step stored in the second run would keep its job from being a suspect
            await snapshot_where(jobs, job_id, lambda job: job.stage == "Waiting")
        fuse.touch()
        for death in range(4):
            await asyncio.to_thread(server.process.wait, 60)
            if death == 1:
                gate.touch()  # until now the neighbours were running, and went down with it
            for job_id in [first, culprit, last] if death < 2 else [culprit]:
                await losses_reach(jobs, job_id, death + 1)
            server = processes(ledger, wait=False, lease=0.5 if death < 3 else 600)  # the last one lives
        assert (await refusal(jobs.result(culprit))).code == "worker_lost"
        assert [(await jobs.result(job_id))["attempt"] for job_id in (first, last)] == [3, 3]
        async with Client(server.wait_until_listening().url) as client:
            assert (await client.call_tool("add", {"a": 1, "b": 2})).structured_content == {"result": 3}


async def losses_reach(jobs, job_id, count):
    """Wait until the ledger has noticed the latest death, so that the next worker takes the jobs up together."""
    async with aclosing(jobs.events(job_id)) as events:
        async for event in events:
            count -= getattr(event, "code", None) == "worker_lost"
            if not count:
                return
