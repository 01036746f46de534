"""A server whose tools run `program.py`."""

import json
import os
import subprocess
import sys
from contextlib import aclosing
from pathlib import Path

from mcp_jobs import BlockingJob, Job
from tests.support.app import lines, new_server, serve
from tests.support.processes import is_running
from tests.support.waiting import until

PROGRAM = Path(__file__).with_name("program.py")
TOOLS = ["build", "build_blocking", "build_isolated"]


def program(folder, *deeds):
    return [sys.executable, "-S", str(PROGRAM), str(folder), *deeds]


def python(code):
    return [sys.executable, "-S", "-X", "utf8", "-c", code]


async def started(folder, times=1):
    await until(lambda: len(lines(folder / "starts")) >= times)


async def has_printed(jobs, job_id):
    async with aclosing(jobs.events(job_id)) as events:
        await anext(event async for event in events if event.type == "job.partial")


def survivors(folder):
    assert lines(folder / "pids")
    return [*filter(is_running, lines(folder / "pids"))]


async def build(folder: str, job: Job, deeds: tuple[str, ...] = (), seconds: float | None = None) -> str:
    return (await job.run("build", program(folder, *deeds), timeout=seconds)).tail


def build_blocking(folder: str, job: BlockingJob, deeds: tuple[str, ...] = ()) -> str:
    return job.run("build", program(folder, *deeds)).tail


async def delegate(folder: str, job: Job, levels: int = 1) -> str:
    if levels:
        return await job.call("next", "delegate", {"folder": folder, "levels": levels - 1})
    return await build(folder, job, ("children",))


def spawn(folder: str) -> int:
    return subprocess.run(program(folder, "children"), stdout=subprocess.DEVNULL).returncode


def builder(limit=None, **options):
    """`limit` has the options of the tool `build`."""
    server = new_server(**options)
    server.job(**{"wait": 0} | (limit or {}))(build)
    server.job(wait=0)(build_blocking)
    server.job(wait=0)(delegate)
    server.job(name="build_isolated", isolated=True, wait=0)(build)
    server.job(isolated=True, wait=0)(spawn)
    return server


if __name__ == "__main__":
    serve(builder(**json.loads(os.environ["TEST_OPTIONS"])))
