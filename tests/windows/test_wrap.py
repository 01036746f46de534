"""`mcp-jobs wrap` on Windows. `make windows` runs it."""

import sys

import pytest

from tests.core.detach.hosting import Launch
from tests.support.app import lines
from tests.support.needs import ROOT
from tests.support.processes import environment, is_running
from tests.support.waiting import until
from tests.wrap.host import Host, text_of


@pytest.mark.parametrize("way", ["closes stdin", "kills the relay"])
async def test_a_wrapped_job_outlives_its_host_and_leaves_no_server(tmp_path, gate, way):
    puppet = [sys.executable, ROOT / "tests" / "wrap" / "puppet.py", "legacy", tmp_path / "notes"]
    command = [sys.executable, "-m", "mcp_jobs.cli", "wrap", "--wait", "20", *puppet]
    env = environment(tmp_path / "ledger.db", {})
    first, second = [Host(await Launch.of(command, env, ROOT), era) for era in ("legacy", "modern")]
    await first.greet()
    assert text_of(await first.call("act", script=[["fill", 1_000_000]])) == ["x" * 1_000_000]
    job_id = await first.start("act", ["gate", gate], ["stderr", "nobody reads this"], ["fill", 2])
    if way == "kills the relay":
        first.launch.process.kill()
    await first.leave()
    gate.touch()
    assert text_of(await second.end_of(job_id)) == ["xx"]
    await second.leave()
    servers = [int(line.split()[1]) for line in lines(tmp_path / "notes") if line.startswith("start")]
    await until(lambda: not any(map(is_running, servers)))


async def test_a_relaunch_takes_over_the_server_of_a_job(tmp_path, gate):
    puppet = [sys.executable, ROOT / "tests" / "wrap" / "puppet.py", "legacy", tmp_path / "notes"]
    command = [sys.executable, "-m", "mcp_jobs.cli", "wrap", "--wait", "20", *puppet]
    env = environment(tmp_path / "ledger.db", {})
    first = Host(await Launch.of(command, env, ROOT), "legacy")
    await first.greet()
    job_id, server = await first.start("act", ["gate", gate]), text_of(await first.call("act", script=[["pid"]]))
    await first.leave()
    second = Host(await Launch.of(command, env, ROOT), "legacy")
    await second.greet()
    assert text_of(await second.call("act", script=[["pid"]])) == server
    gate.touch()
    assert (await second.end_of(job_id))["status"] == "completed"
    await second.leave()
    await until(lambda: not is_running(server[0]))
