"""Each feature through each interface, at a usual size and at ten times that. Every result is checked.

`python -m bench.wide NAME…` runs only the features and interfaces that are named.
"""

import asyncio
import logging
import os
import statistics
import sys
import tempfile
import time
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from mcp import StdioServerParameters

from bench import wide_app
from mcp_jobs import JobsClient
from tests.support.processes import free_port
from tests.support.waiting import until

SIZES = {
    "listing": 50,  # first, while the ledger holds no other jobs
    "plain": 10,
    "steps": 100,
    "progress": 1000,
    "text": 10_000,
    "partials": 100,
    "events": 200,
    "arguments": 5000,
    "result": 5000,
    "files": 10,
    "large-file": 1_000_000,
    "children": 100,
    "waits": 10,
    "questions": 5,
    "job.run": 1,
}
INTERFACES = "server.jobs", "def", "isolated", "JobsClient", "stdio", "stdio-2025", "HTTP", "FastMCP", "wrap", "CLI"
ONLY = {
    "wrap": {"listing", "plain", "progress", "arguments", "result"},
    "CLI": {"listing", "steps", "progress", "text", "partials", "events", "result", "files", "children"},
}
LEFT_OUT = {("listing", "def"), ("listing", "isolated"), ("plain", "isolated")}  # the last would start 110 processes
STEEPEST = 12
ENOUGH = 0.3  # seconds of tries, whose mean counts; in less, one pause of the garbage collector would decide it
APP = sys.executable, "-m", "bench.wide_app"
CLI = sys.executable, "-m", "mcp_jobs.cli"


class InProcess:
    """`server.jobs`, under the names that `JobsClient` has."""

    def __init__(self, jobs):
        self.get, self.answer, self.watch, self.result = jobs.get, jobs.answer, jobs.events, jobs.result
        self.start, self.list = jobs.submit, partial(jobs.list, limit=1000)


class Trial:
    """One interface in use. `time` returns the seconds that a feature takes, as far as its caller sees it."""

    def __init__(self, client, folder, tool="work"):
        self.client, self.folder, self.tool = client, folder, tool

    async def start(self, feature, size, **more):
        return (await self.client.start(self.tool, {"feature": feature, "size": size, **more})).job_id

    async def time(self, feature, size):
        if feature == "listing":
            for _ in range(size - len(await self.client.list())):
                await self.client.result(await self.start(feature, 0))
        given = {"given": wide_app.rows(size)} if feature == "arguments" else {}
        expected = wide_app.rows(size) if feature == "result" else size
        began = time.perf_counter()
        outcome = await self.use(feature, size, given)
        seconds = time.perf_counter() - began
        assert outcome == expected, (feature, str(outcome)[:200])
        return seconds

    async def use(self, feature, size, given):
        client = self.client
        if feature == "listing":
            return len(await client.list())
        if feature == "plain":
            return sum([await client.result(await self.start(feature, n)) == n for n in range(size)])
        job_id = await self.start(feature, size, **given)
        if feature in ("progress", "text", "partials", "events", "questions"):
            await self.follow(job_id, feature, size)
        result = await client.result(job_id)
        if feature in ("files", "large-file"):
            files = (await client.get(job_id)).files
            if isinstance(client, JobsClient):
                saved = [(await client.download(file, self.folder)).stat().st_size for file in files]
                assert saved == [file.size for file in files]
            assert sum(file.size for file in files) == (1000 * size if feature == "files" else size)
        return result

    async def follow(self, job_id, feature, size):
        seen = 0
        async for event in self.client.watch(job_id):
            match event.type:
                case "job.input_required":
                    await self.client.answer(job_id, {str(seen): {"number": seen}})
                    seen += 1
                case "job.text":
                    seen += event.text.count("w")
                case "job.partial" | "system.log":
                    seen += 1
        is_thinned = feature == "progress"  # the job's end replaces the reports that were held back
        assert event.type == "job.completed" and (is_thinned or seen == size), (feature, event, seen)


class CommandTrial(Trial):
    """The job has ended before the clock starts, and a command reads it. The launch of Python is included."""

    async def time(self, feature, size):
        if feature == "listing":
            await super().time(feature, size)
            command, expected = ["list", "--limit", str(size)], "completed"
        else:
            await self.client.result(job_id := await self.start(feature, size))
            is_streamed = feature in ("progress", "text", "partials", "events")
            command, expected = ["watch" if is_streamed else "show", job_id], "ompleted"
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(*CLI, *command, env=_environment(self.folder), stdout=PIPE)
        output, _ = await process.communicate()
        assert process.returncode == 0 and expected in output.decode(), output[-200:]
        return time.perf_counter() - began


def _environment(folder):
    return os.environ | {"MCP_JOBS_URL": f"{folder}/ledger.db", "XDG_DATA_HOME": folder}


@asynccontextmanager
async def _over_http(kind, folder):
    process = await asyncio.create_subprocess_exec(*APP, kind, str(port := free_port()), env=_environment(folder))

    async def is_listening():
        with suppress(OSError):
            (await asyncio.open_connection("127.0.0.1", port))[1].close()
            return True

    try:
        await until(is_listening)
        async with JobsClient(f"http://127.0.0.1:{port}/mcp") as client:
            yield client
    finally:
        process.kill()
        await process.wait()


def _over_stdio(folder, command, **options):
    return JobsClient(StdioServerParameters(command=command[0], args=command[1:], env=_environment(folder)), **options)


@asynccontextmanager
async def _opened(interface, folder):
    server = wide_app.ours(ledger=Path(folder, "ledger.db"))
    match interface:
        case "server.jobs" | "def" | "isolated" | "CLI":
            async with server.jobs as jobs:
                trial = CommandTrial if interface == "CLI" else Trial
                yield trial(InProcess(jobs), folder, interface if interface in ("def", "isolated") else "work")
            return
        case "JobsClient":
            opening = JobsClient(server)
        case "stdio" | "stdio-2025":
            opening = _over_stdio(folder, [*APP, "ours"], mode="auto" if interface == "stdio" else "legacy")
        case "HTTP" | "FastMCP":
            opening = _over_http("ours" if interface == "HTTP" else "fastmcp", folder)
        case "wrap":
            opening = _over_stdio(folder, [*CLI, "wrap", "--", *APP, "plain"])
    async with opening as client:
        yield Trial(client, folder)


async def _seconds(trial, feature, size):
    tries = []
    while sum(tries) < ENOUGH:
        tries.append(await trial.time(feature, size))
    return statistics.mean(tries)


async def _times_and_growths(interface, features):
    cells = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        async with _opened(interface, folder) as trial:
            await trial.client.result(await trial.start("plain", 0))  # warms up
            for feature in features:
                usual, large = [await _seconds(trial, feature, SIZES[feature] * times) for times in (1, 10)]
                cells[feature, interface] = usual, large / usual
                print(interface, feature, _cell(cells[feature, interface]), file=sys.stderr)
    return cells


def _steep(cells):
    return [place for place, (_, growth) in cells.items() if growth > STEEPEST]


async def measure(names=()):
    """Prints the matrix. Each cell has the milliseconds at the usual size, and the growth at ten times that."""
    features = [name for name in SIZES if name in names] or [*SIZES]
    interfaces = [name for name in INTERFACES if name in names] or INTERFACES
    cells = {}
    for interface in interfaces:
        offered = [name for name in features if name in ONLY.get(interface, SIZES)]
        cells |= await _times_and_growths(interface, [name for name in offered if (name, interface) not in LEFT_OUT])
    for feature, interface in _steep(cells):  # a pause of the machine looks like growth, so a second round counts
        cells |= await _times_and_growths(interface, [feature])
    print(f"{'ms, and growth':<21}", *(f"{name:>13}" for name in interfaces))
    for feature in features:
        print(
            f"{feature:<11}{SIZES[feature]:>10,}", *(f"{_cell(cells.get((feature, name))):>13}" for name in interfaces)
        )
    steep = map(" through ".join, _steep(cells))
    print(f"Over {STEEPEST} times as much at ten times the size: {', '.join(steep) or 'nothing'}.", flush=True)


def _cell(figures):
    return f"{1000 * figures[0]:.1f} x{figures[1]:<4.1f}" if figures else "-      "


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*SIZES, *INTERFACES}:
        sys.exit(f"There is no {unknown.pop()!r}. Choose from {', '.join([*SIZES, *INTERFACES])}.")
    logging.disable(logging.INFO)
    asyncio.run(measure(sys.argv[1:]))
