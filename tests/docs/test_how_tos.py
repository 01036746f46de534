"""Saves the files that a how-to names, and runs them as its reader would."""

import asyncio
import re

import pytest

from tests.docs.excerpt import saved_files
from tests.docs.test_tutorial import output_of, reader  # noqa: F401
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def follow(reader):  # noqa: F811
    # A stdio client gives its server HOME, but not XDG_DATA_HOME, and both must find the same ledger.
    reader.env["HOME"] = str(reader.folder)
    del reader.env["XDG_DATA_HOME"]

    def save_files_of(name):
        reader.page = (ROOT / "docs" / name).read_text("utf-8")
        for file, code in saved_files(reader.page):
            (reader.folder / file).write_text(code)
        return reader

    return save_files_of


async def test_the_test_runner_gives_the_output_and_keeps_the_log(follow):
    user = follow("commands.md")
    (user.folder / "test_sums.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    job_id, *output = (await user.run("python try_runner.py .")).splitlines()
    assert output[-1].startswith("1 passed")
    events = await user.run(f"mcp-jobs watch {job_id}")
    assert "pytest.log" in events and "The tests passed." in events


async def test_the_agent_publishes_once_a_person_has_approved(follow):
    user = follow("agents.md")
    script = await user.begin("python try_researcher.py")
    job_id = (await asyncio.wait_for(script.stdout.readline(), 120)).decode().split()[0]
    await user.run(re.search(r"^mcp-jobs answer .*", user.page, re.M)[0].replace("JOB_ID", job_id))
    assert await output_of(script) == '{"publish":"Published."}\n'


async def test_the_agents_test_passes(follow):
    assert "1 passed" in await follow("agents.md").run("pytest -o anyio_mode=auto")
