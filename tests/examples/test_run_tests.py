import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support.app import lines
from tests.support.clients import data
from tests.support.needs import ROOT
from tests.support.waiting import until

TESTS = """
import os, time

def test_slow():
    with open("starts", "a") as starts:
        starts.write("start\\n")
    while not os.path.exists("gate"):
        time.sleep(0.01)

def test_sum():
    assert 1 + 1 == 3

def test_left_out():
    pass
"""


@pytest.mark.slow
async def test_the_tests_run_once_though_the_host_quits_meanwhile(tmp_path, ledger, gate):
    (tmp_path / "test_it.py").write_text(TESTS)
    env = os.environ | {"MCP_JOBS_URL": ledger, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    arguments = [str(ROOT / "examples/run_tests.py"), str(tmp_path)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=env)
    async with Client(server) as host:
        job_id = (await data(host, "run_tests", {"matching": "slow or sum"}, wait=0))["jobId"]
        await until(lambda: lines(tmp_path / "starts"))
    gate.touch()
    async with Client(server) as host:

        async def result():
            return (await data(host, "job_wait", {"jobId": job_id})).get("result")

        outcome = await until(result)
    assert (outcome["passed"], outcome["log"]["name"], lines(tmp_path / "starts")) == (False, "pytest.log", ["start"])
    assert "1 failed, 1 passed, 1 deselected" in outcome["last_lines"].splitlines()[-1]
