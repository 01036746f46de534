"""What a client is told about a job that runs a command."""

import asyncio
import sys
from asyncio.subprocess import PIPE

import pytest
from mcp import Client

from mcp_jobs import Job
from tests.commands.app import builder, has_printed, program
from tests.support.app import new_server
from tests.support.clients import data
from tests.support.processes import environment, stdio
from tests.support.waiting import until


@pytest.mark.parametrize(("message", "words"), [(None, ""), ("the app", "Building: the app: ")])
async def test_a_progress_callback_gets_each_last_line_after_the_handlers_words(tmp_path, message, words):
    server, seen = new_server(), []

    @server.job(wait=20)
    async def build(job: Job) -> None:
        if message:
            job.progress(40, stage="Building", message=message)
        await job.run("build", program(tmp_path))

    async def note(progress, total, text):
        seen.append((progress, text))
        if text.endswith("waiting"):
            (tmp_path / "gate").touch()

    async with Client(server, mode="legacy") as client:  # with real messages, which carry a progress token
        await client.call_tool("build", {}, progress_callback=note)
        await until(lambda: seen[-1][1].endswith("through"))
    values = [value for value, _ in seen]
    assert [text for _, text in seen][bool(message) :] == [f"{words}waiting", f"{words}through"]
    assert values == sorted(set(values)) and {*map(round, values)} == {40 if message else 0}


@pytest.mark.slow
async def test_on_stdio_a_command_is_said_to_go_on_without_the_app(tmp_path):
    async with Client(stdio(tmp_path / "ledger.db", "tests.commands.app")) as host:
        job = await data(host, "build", {"folder": str(tmp_path)})
        assert "runs only" not in job["note"]
        while "partials" not in job:
            job = await data(host, "job_wait", {"jobId": job["jobId"], "seconds": 0.1})
        assert job["note"] == "Closing the app pauses the job, but not its command."
        await host.call_tool("job_cancel", {"jobId": job["jobId"]})
        [text, link] = (await host.call_tool("job_wait", {"jobId": job["jobId"]})).content
    assert (text.text.count("was canceled"), link.name) == (1, "build.log")


@pytest.mark.slow
async def test_the_log_is_kept_when_another_process_kills_the_command(ledger, tmp_path, endless_cancel):
    async with builder(ledger=ledger, files=tmp_path / "files").jobs as jobs:
        job_id = (await jobs.submit("build", {"folder": str(tmp_path)})).job_id
        await has_printed(jobs, job_id)
        cancel = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "mcp_jobs.cli", "cancel", job_id, env=environment(ledger, {}), stdin=PIPE, stdout=PIPE
        )
        await cancel.communicate()
        job = await jobs.wait(job_id)
    assert (job.status, [file.name for file in job.files]) == ("canceled", ["build.log"])
