"""Opening and closing: whatever races a close returns or raises, and the lifespan is around every handler."""

import asyncio
import random
import threading
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import fastmcp
import pytest
from mcp import Client

from mcp_jobs import Job, JobError
from mcp_jobs.core.lifetime.core import State
from mcp_jobs.fastmcp import attach
from tests.support.app import add, new_server
from tests.support.waiting import until


@pytest.fixture(params=["JobServer", "FastMCP"])
def app(request, tmp_path):
    """A server whose lifespan opens a pool, and runs `app.on_start` and `app.on_end`."""
    app = SimpleNamespace(pools=[], on_start=None, on_end=None, go=asyncio.Event())

    @asynccontextmanager
    async def lifespan(_):
        if app.on_start:
            await app.on_start()
        app.pools.append(pool := {"open": True})
        try:
            yield pool
        finally:
            pool["open"] = False
            if app.on_end:
                await app.on_end()

    options = {"ledger": tmp_path / "ledger.db", "grace": 600}
    if request.param == "JobServer":
        server = new_server(lifespan=lifespan, **options)
        app.jobs, decorate, app.client = server.jobs, server.job, lambda: Client(server)
    else:
        mcp = fastmcp.FastMCP("test", lifespan=lifespan)
        app.jobs = attach(mcp, **options)
        decorate, app.client = app.jobs.job, lambda: fastmcp.Client(mcp)

    @decorate()
    async def pool_is_open(job: Job) -> bool:
        return job.lifespan_context["open"]

    @decorate()
    async def held() -> None:
        await app.go.wait()
        async with app.jobs:  # a handler may enter, also during the close that waits for it
            await app.jobs.submit("add", {"a": 1, "b": 1})

    decorate()(add)
    return app


async def run(jobs, tool):
    return await jobs.result((await jobs.submit(tool)).job_id)


@pytest.mark.parametrize("first_user", ["jobs", "client"])
async def test_an_entry_during_a_close_waits_and_gets_a_lifespan_of_its_own(app, first_user):
    async def first():
        async with app.jobs if first_user == "jobs" else app.client():
            await app.jobs.submit("held")

    async def second():
        async with app.jobs as jobs:
            return await run(jobs, "pool_is_open"), len(await jobs.list())

    leaving = asyncio.create_task(first())
    await until(lambda: app.jobs._core.state is State.CLOSING)
    entering = asyncio.create_task(second())
    await asyncio.sleep(0)
    app.go.set()
    assert await entering == (True, 3)
    await leaving
    assert app.pools == [{"open": False}] * 2


@pytest.mark.parametrize("user", ["jobs", "client"])
async def test_a_lifespan_may_submit_at_its_start_and_its_end(app, user):
    submitted = []

    async def submit():
        submitted.append((await app.jobs.submit("pool_is_open")).job_id)

    app.on_start = app.on_end = submit
    async with app.jobs if user == "jobs" else app.client():
        assert await app.jobs.result(submitted[0]) is True  # it did not start before the lifespan had yielded
    app.on_start = app.on_end = None
    async with app.jobs as jobs:
        assert await jobs.result(submitted[1]) is True


async def test_a_task_that_the_lifespan_starts_may_submit_and_wait(app):
    tasks = []

    async def start_ticker():
        tasks.append(asyncio.create_task(run(app.jobs, "pool_is_open")))

    app.on_start = start_ticker
    async with app.client():
        assert await tasks[0] is True


async def test_a_lifespan_that_would_wait_for_ever_is_told_so(app):
    app.on_start = lambda: run(app.jobs, "pool_is_open")
    with pytest.raises(RuntimeError, match="until the lifespan has yielded"):
        async with app.jobs:
            pass
    assert app.jobs._core.state is State.CLOSED


async def test_whoever_outlasts_the_server_gets_a_live_lifespan(app):
    entered, left = asyncio.Event(), asyncio.Event()

    async def outlast():
        async with app.jobs as jobs:
            entered.set()
            await left.wait()
            return await run(jobs, "pool_is_open")

    async with app.client():
        outlasting = asyncio.create_task(outlast())
        await entered.wait()
    left.set()
    assert await outlasting is True
    assert not any(pool["open"] for pool in app.pools)


async def test_another_threads_loop_can_use_every_method(app):
    async def elsewhere():
        async with app.jobs as jobs:
            job_id = (await jobs.submit("add", {"a": 1, "b": 2})).job_id
            types = [event.type async for event in jobs.events(job_id)]
            return types[-1], await jobs.result(job_id), (await jobs.cancel(job_id)).status, len(await jobs.list())

    async with app.client():
        assert await asyncio.to_thread(asyncio.run, elsewhere()) == ("job.completed", 3, "completed", 1)


async def test_the_opener_waits_for_a_user_on_another_loop(app):
    entered = threading.Event()

    async def elsewhere():
        async with app.jobs:
            entered.set()
            await until(lambda: app.jobs._core.state is State.CLOSING)
            async with app.jobs as jobs:
                return await run(jobs, "pool_is_open")

    async with app.jobs:
        guest = asyncio.create_task(asyncio.to_thread(asyncio.run, elsewhere()))
        await until(entered.is_set)
    assert await guest is True


@pytest.mark.parametrize("seed", range(3))
async def test_entries_and_submits_race_closes_and_a_job_exists_exactly_if_its_id_was_returned(ledger, seed):
    server, returned, refused = new_server(ledger=ledger, grace=0), [], []
    server.job()(add)
    jobs, done = server.jobs, threading.Event()

    async def submit():
        returned.append((await jobs.submit("add", {"a": 1, "b": 2})).job_id)

    async def come_and_go(chance):
        for _ in range(8):
            await asyncio.sleep(chance.uniform(0, 0.06))
            async with jobs:
                for _ in range(chance.randrange(3)):
                    await submit()  # inside, it is never refused

    async def submit_without_entering():
        while not done.is_set():
            try:
                await submit()
            except (RuntimeError, JobError) as error:
                refused.append(str(error))
                await asyncio.sleep(0.001)

    def on_another_loop(work):
        return asyncio.to_thread(asyncio.run, work)

    outsiders = asyncio.gather(submit_without_entering(), on_another_loop(submit_without_entering()))
    try:
        async with asyncio.timeout(120):
            await until(lambda: refused)
            chances = [random.Random(f"{seed}/{n}") for n in range(3)]
            await asyncio.gather(*map(come_and_go, chances[:2]), on_another_loop(come_and_go(chances[2])))
    finally:
        done.set()
    await asyncio.wait_for(outsiders, 30)
    async with jobs:
        assert sorted(job.job_id for job in await jobs.list(limit=10**6)) == sorted(returned)
    assert all("not open" in refusal for refusal in refused)


async def test_a_write_that_a_view_sends_behind_the_close_is_refused_and_not_stored(server):
    server.job()(add)
    async with server.jobs:
        job_id = (await server.jobs.submit("add", {"a": 1, "b": 2})).job_id
        ledger = server.jobs._core.runtime.ledger
    for write in (ledger.update(job_id, print), ledger.transact(print)):
        with pytest.raises(JobError, match="nothing was written"):
            await write


async def test_a_cancelled_entry_leaves_it_closed(app):
    starting = asyncio.Event()

    async def slowly():
        starting.set()
        await app.go.wait()

    async def enter():
        async with app.jobs:
            pytest.fail("It was cancelled before the lifespan yielded")

    app.on_start = slowly
    entering = asyncio.create_task(enter())
    await starting.wait()
    entering.cancel()
    app.go.set()
    with suppress(asyncio.CancelledError):
        await entering
    assert (app.jobs._core.state, app.pools) == (State.CLOSED, [{"open": False}])
