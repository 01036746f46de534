"""Real servers are killed while their commands run."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import PIPE

import pytest
from mcp import Client

from mcp_jobs import JobsClient
from tests.commands.app import builder, started, survivors
from tests.support import needs
from tests.support.app import lines
from tests.support.clients import data
from tests.support.driving import refusal
from tests.support.processes import environment, is_running, stdio
from tests.support.waiting import until

APP = "tests.commands.app"
pytestmark = pytest.mark.slow
on_sqlite = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)


@pytest.fixture
def orphan(processes, ledger, tmp_path):
    """Starts a job, and stops its server once the command runs."""

    async def start(tool="build", stop="kill", options=None, **arguments):
        server = processes(ledger, module=APP, **{"lease": 2, "grace": 0} | (options or {}))
        async with JobsClient(server.url) as client:
            job = await client.start(tool, {"folder": str(tmp_path), **arguments})
        await started(tmp_path)
        getattr(server, stop)()
        return job.job_id

    return start


async def taken_up(ledger, job_id, folder):
    """The job's result from a new server, under which the command ends."""
    async with builder(ledger=ledger).jobs as jobs:
        async for event in jobs.events(job_id):
            if event.type == "job.retrying":
                await asyncio.sleep(0.5)  # time for a second copy to start
                (folder / "gate").touch()
        return await jobs.result(job_id)


@pytest.mark.parametrize(
    ("ledger", "tool", "stop"),
    [
        ("sqlite", "build", "kill"),
        ("sqlite", "build_blocking", "terminate"),
        ("sqlite", "build_isolated", "kill"),
        ("postgres", "build", "terminate"),
    ],
    indirect=["ledger"],
)
async def test_the_next_server_takes_the_command_up(ledger, orphan, tmp_path, tool, stop):
    job_id = await orphan(tool, stop)
    assert await taken_up(ledger, job_id, tmp_path) == "waiting\nthrough"
    assert len(lines(tmp_path / "starts")) == 1


@on_sqlite
@pytest.mark.skipif(sys.platform == "win32", reason="the SDK's client kills all that is in its job object")
async def test_a_command_that_ends_after_its_host_has_quit_leaves_its_status(ledger, tmp_path):
    async with Client(stdio(ledger, APP, grace=0)) as host:
        job_id = (await data(host, "build", {"folder": str(tmp_path)}))["jobId"]
        await started(tmp_path)
    (tmp_path / "draft").write_text("4")
    (tmp_path / "draft").rename(tmp_path / "gate")
    await until(lambda: not any(map(is_running, lines(tmp_path / "parents"))))
    async with builder(ledger=ledger).jobs as jobs:
        assert "status 4.\nIts last lines were:\nwaiting\nthrough" in (await refusal(jobs.result(job_id))).message
    assert len(lines(tmp_path / "starts")) == 1


@on_sqlite
async def test_a_command_whose_supervisor_is_killed_runs_again_but_not_beside_itself(ledger, orphan, tmp_path):
    job_id = await orphan(deeds=["children", "marked"])
    first = lines(tmp_path / "pids")
    os.kill(int(lines(tmp_path / "parents")[0]), getattr(signal, "SIGKILL", signal.SIGTERM))
    async with builder(ledger=ledger).jobs as jobs:
        await started(tmp_path, times=2)
        assert not any(map(is_running, first))
        (tmp_path / "gate").touch()
        assert await jobs.result(job_id) == "waiting\nthrough"


@pytest.mark.parametrize(
    ("ledger", "machine"), [("sqlite", "same"), ("postgres", "same"), ("postgres", "other")], indirect=["ledger"]
)
async def test_an_operators_cancel_reaches_a_grandchilds_command_with_no_server(ledger, orphan, tmp_path, machine):
    job_id = await orphan("delegate", levels=2, options={"lease": 600})
    env = environment(ledger, {}) | ({"XDG_DATA_HOME": str(tmp_path / "elsewhere")} if machine == "other" else {})
    cancel = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "mcp_jobs.cli", "cancel", job_id, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    assert b"canceled" in (await cancel.communicate())[0]
    if machine == "other":
        await until(lambda: not survivors(tmp_path))
    assert survivors(tmp_path) == []


@on_sqlite
@pytest.mark.parametrize("limit", ["timeout", "deadline", "its own"])
async def test_time_runs_out_with_no_server(ledger, orphan, tmp_path, limit):
    seconds = 20 if sys.platform == "win32" else 5  # the program must have started by then
    options = {"seconds": seconds} if limit == "its own" else {"options": {"limit": {limit: seconds}}}
    job_id = await orphan(deeds=["children"], **options)
    await until(lambda: not survivors(tmp_path) and not any(map(is_running, lines(tmp_path / "parents"))))
    async with builder(ledger=ledger).jobs as jobs:
        assert (await refusal(jobs.result(job_id))).code == "timeout"
    assert len(lines(tmp_path / "starts")) == 1


@on_sqlite
@needs.posix_signals
async def test_a_command_dies_with_its_ledgers_folder(orphan, tmp_path):
    await orphan(deeds=["children"])
    (tmp_path / "ledger.db.commands").rename(tmp_path / "gone")
    await until(lambda: not survivors(tmp_path))
