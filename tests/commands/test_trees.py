"""The process trees of isolated jobs, which commands share."""

import os
import subprocess
import sys

import pytest

from mcp_jobs import JobsClient
from mcp_jobs.processes.tree import VARIABLE, ProcessTree, birth_of
from tests.commands.app import builder, program, started, survivors
from tests.support import needs
from tests.support.waiting import until


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["canceled", "completed"])
async def test_an_isolated_jobs_end_kills_its_whole_tree(tmp_path, ending, endless_cancel):
    async with builder(ledger=tmp_path / "ledger.db").jobs as jobs:
        job_id = (await jobs.submit("spawn", {"folder": str(tmp_path)})).job_id
        await started(tmp_path)
        await jobs.cancel(job_id) if ending == "canceled" else (tmp_path / "gate").touch()
        assert ((await jobs.wait(job_id)).status, survivors(tmp_path)) == (ending, [])


@pytest.mark.slow
async def test_an_isolated_jobs_whole_tree_dies_with_the_server(tmp_path, processes):
    server = processes(tmp_path / "ledger.db", module="tests.commands.app")
    async with JobsClient(server.url) as client:
        await client.start("spawn", {"folder": str(tmp_path)})
    await started(tmp_path)
    server.kill()
    await until(lambda: not survivors(tmp_path))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has job objects")
async def test_without_proc_a_tree_is_found_by_ps_and_a_stranger_is_spared(tmp_path, monkeypatch):
    needs.program("ps")
    monkeypatch.setattr("mcp_jobs.processes.listing.HAS_PROC", False)
    name, nap = f"tree-{os.getpid()}", [sys.executable, "-S", "-c", "input()"]
    with (
        subprocess.Popen(program(tmp_path, "children", "marked"), env=os.environ | {VARIABLE: name}) as root,
        subprocess.Popen(nap, stdin=subprocess.PIPE, env=os.environ | {VARIABLE: f"{name}0"}) as stranger,
    ):
        await started(tmp_path)
        assert birth_of(root.pid)
        ProcessTree(name).kill()
        assert (survivors(tmp_path), stranger.poll()) == ([], None)
        stranger.kill()
