"""A failed job's traceback shows the user's frames, and ours only where the error came from them."""

import asyncio
import re

import pytest

from mcp_jobs import Job, JobServer
from tests.cli.shop import Commands, ended


def tax():
    raise KeyError("FR")


async def in_step(job: Job) -> None:
    await job.step("tax", tax)


async def in_group(job: Job) -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(in_step(job))


async def misuse(job: Job) -> None:
    for _ in range(2):
        await job.step("same", int)


@pytest.mark.parametrize("handler", [in_step, in_group, misuse])
async def test_our_frames_above_the_users_are_left_out(ledger, handler, caplog):
    server = JobServer("shop", ledger=ledger)
    server.job("tool")(handler)
    async with server.jobs:
        job_id = await ended(server, "tool")
    trace = (await Commands("--ledger", ledger).json("show", job_id))["traceback"]
    frames = re.findall(r'File "(.*)", line \d+, in (\w+)', trace)
    assert frames[0] == (__file__, handler.__name__)
    if handler is misuse:
        assert "mcp_jobs" in frames[-1][0]
    else:
        assert [name for _, name in frames[-2:]] == ["in_step", "tax"] and "mcp_jobs" not in trace
        assert trace.strip() in caplog.text
