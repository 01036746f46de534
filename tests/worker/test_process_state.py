"""As a library, mcp-jobs leaves alone what belongs to the whole process: the garbage collector, and the app's forks."""

import os
import sys

import pytest

from tests.support.forking import start_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks after imports")

COLLECTOR = """
import asyncio, gc, os, sys

hooked_by, register = [], os.register_at_fork
os.register_at_fork = lambda **hooks: (hooked_by.append(sys._getframe(1).f_globals["__name__"]), register(**hooks))
gc.unfreeze()
state = lambda: (gc.get_freeze_count(), gc.get_threshold(), gc.isenabled())
before = state()

import mcp_jobs
from mcp_jobs import *
from tests.support.processes import free_port

assert state() == before
assert not [name for name in hooked_by if name.startswith("mcp_jobs")], hooked_by
server = JobServer("app", ledger=sys.argv[1])

@server.job()
async def look() -> bool:
    return state() == before

async def main():
    from tests.support.waiting import until

    serving = asyncio.create_task(server.run_streamable_http_async(port=free_port()))
    await until(lambda: server.jobs._core.is_serving or serving.done())
    assert await server.jobs.result((await server.jobs.submit("look")).job_id) is True
    os._exit(0)

asyncio.run(main())
"""

FORKS = """
import asyncio, multiprocessing, os, signal, sys, time
from concurrent.futures import ThreadPoolExecutor
from mcp_jobs import JobServer

server, fork = JobServer("app", ledger=sys.argv[1], log_level="ERROR"), multiprocessing.get_context("fork")
holding, go_on = asyncio.Event(), asyncio.Event()

def terminated():
    began = fork.Event()
    child = fork.Process(target=lambda: (began.set(), [time.sleep(0.01) for _ in range(6000)]))
    child.start()
    began.wait()
    for _ in range(200):  # in a thread's fork, Python 3.15 can miss a signal for the app's own handler
        child.terminate()
        child.join(0.1)
        if child.exitcode is not None:
            break
    child.kill()
    return child.exitcode

@server.job()
async def forks() -> list:
    ends = [terminated(), await asyncio.to_thread(terminated)]
    holding.set()
    await go_on.wait()
    return ends

async def main(kind):
    loop = asyncio.get_running_loop()
    if kind == "own":
        signal.signal(signal.SIGTERM, lambda *_: os._exit(7))
    elif kind == "loop":
        loop.add_signal_handler(signal.SIGTERM, print)
    server.streamable_http_app()
    async with server.session_manager.run():
        job = await server.jobs.submit("forks")
        await holding.wait()
        from_a_bare_thread = await loop.run_in_executor(ThreadPoolExecutor(), terminated)
        assert from_a_bare_thread == (7 if kind == "own" else -signal.SIGTERM), from_a_bare_thread
        if kind != "loop":  # asyncio's own handler does nothing in a fork, with or without us
            assert terminated() == from_a_bare_thread
        go_on.set()
        assert await server.jobs.result(job.job_id) == [-signal.SIGTERM] * 2

asyncio.run(main(sys.argv[2]))
"""


def run(program, tmp_path, *arguments):
    (tmp_path / "app.py").write_text(program)
    arguments, log = [tmp_path / "app.py", tmp_path / "ledger.db", *arguments], tmp_path / "log"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert start_python(arguments, env=env, cwd=tmp_path, log=log).wait() == 0, log.read_text()


def test_neither_importing_nor_serving_touches_the_collector_and_importing_adds_no_fork_hook(tmp_path):
    run(COLLECTOR, tmp_path)


@pytest.mark.parametrize("apps_handler", ["own", "loop", "none"])
def test_a_handlers_forks_can_be_terminated_and_the_apps_keep_its_signal_handler(tmp_path, apps_handler):
    run(FORKS, tmp_path, apps_handler)
