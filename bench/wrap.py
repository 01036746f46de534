"""What `mcp-jobs wrap` costs, beside a bare server that has no SDK and so costs next to nothing itself.

With BENCH_BASELINE set to the `src` folder of another version, that version's `wrap` is measured in the same run.
Memory, CPU and wake-ups are read from /proc, so this needs Linux.
"""

import asyncio
import json
import os
import statistics
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from bench.timing import SOURCES, milliseconds
from tests.core.detach.hosting import Launch
from tests.support.needs import ROOT
from tests.support.processes import environment
from tests.wrap.host import Host, text_of

CALLS = 1000
LARGE = 50_000_000
SETTLING, IDLE = 4.0, 5.0  # seconds
JOB_SERVER = "from mcp_jobs import JobServer; s = JobServer('s'); s.job('one', wait=0)(lambda: 1); s.run()"


class Processes:
    """All that were started with one mark in their environment, also those that have left their parent."""

    def __init__(self, mark):
        self._folders = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if mark.encode() in (folder / "environ").read_bytes() and b"puppet.py" not in _own_words(folder):
                    self._folders.append(folder)

    def megabytes(self):
        return sum(_field(folder / "smaps_rollup", "Pss:") for folder in self._folders) * 1024 / 1e6

    def cpu_seconds(self):
        running = sum(int((task / "schedstat").read_text().split()[0]) for task in self._threads()) / 1e9
        children = sum(int(n) for folder in self._folders for n in _status(folder)[13:15])
        return running + children / os.sysconf("SC_CLK_TCK")

    async def wake_ups_per_second(self):
        await asyncio.sleep(SETTLING)
        before = self._switches()
        await asyncio.sleep(IDLE)
        return sum(count - before.get(task, 0) for task, count in self._switches().items()) / IDLE

    def _switches(self):
        return {task: _field(task / "status", "voluntary_ctxt_switches:") for task in self._threads()}

    def _threads(self):
        return [task for folder in self._folders for task in (folder / "task").iterdir()]


def _own_words(folder):
    """The start of its command line. The rest of `wrap`'s is the server's."""
    return b" ".join((folder / "cmdline").read_bytes().split(b"\0")[:2])


def _status(folder):
    return (folder / "stat").read_text().rpartition(")")[2].split()


def _field(path, name):
    return next(int(line.split()[1]) for line in path.read_text().splitlines() if line.startswith(name))


async def measure(source):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        variables = environment(Path(folder, "ledger.db"), {}) | {"XDG_DATA_HOME": folder}
        variables["PYTHONPATH"] = str(SOURCES[source])
        puppet = [sys.executable, ROOT / "tests" / "wrap" / "puppet.py", "legacy", Path(folder, "notes")]
        wrap = [sys.executable, "-m", "mcp_jobs.cli", "wrap", "--wait", "20", "--", *puppet]
        hosts = [Host(await Launch.of(command, variables, folder), "legacy") for command in (puppet, wrap)]
        try:
            figures = await _wrapped(*hosts, folder)
        finally:
            for host in hosts:
                await host.leave()
        await asyncio.sleep(SETTLING)  # for the background process to go
        return figures | await _job_server(variables, folder)


async def _wrapped(bare, wrapped, mark):
    hosts = bare, wrapped
    for host in hosts:
        await host.greet()
    processes = Processes(mark)
    figures = {"CPU to start, s": processes.cpu_seconds()}
    listed = [len(json.dumps([*(await host.tools()).values()], separators=(",", ":"))) for host in hosts]
    figures["added to the list of tools, bytes"] = listed[1] - listed[0]
    figures["idle wake-ups a second, before any job"] = await processes.wake_ups_per_second()
    turns = [[await milliseconds(partial(_call, host, 1)) for host in hosts] for _ in range(CALLS)]
    plain, through = map(statistics.median, zip(*turns, strict=True))
    figures |= {"added to a quick call, ms": through - plain, "memory before any job, MB": processes.megabytes()}
    first = await milliseconds(partial(wrapped.call, "act", {"mcp-jobs/wait": 0}))
    figures["from the first slow call to its job, s"] = first / 1000
    figures["idle wake-ups a second, with a finished job"] = await processes.wake_ups_per_second()
    figures["memory with a finished job, MB"] = processes.megabytes()
    plain, through = [await milliseconds(partial(_call, host, LARGE)) for host in hosts]
    return figures | {"a 50 MB answer, in times the bare server's": through / plain}


async def _job_server(variables, folder):
    host = Host(await Launch.of([sys.executable, "-c", JOB_SERVER], variables, folder), "legacy")
    try:
        await host.greet()
        job = await host.end_of((await host.call("one"))["structuredContent"]["jobId"])
        assert job["status"] == "completed"
        return {"idle wake-ups a second of a JobServer": await Processes(folder).wake_ups_per_second()}
    finally:
        await host.leave()


async def _call(host, size):
    assert len(text_of(await host.call("act", script=[["fill", size]]))[0]) == size
