"""What `mcp-jobs wrap` adds to a quick call of a server that has no SDK, and so takes next to no time itself."""

import asyncio
import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from bench.timing import milliseconds
from tests.core.detach.hosting import Launch
from tests.support.needs import ROOT
from tests.support.processes import environment
from tests.wrap.host import Host, text_of

ERAS = ["legacy", "modern"]
CALLS = 1000
LARGE = 50_000_000
SETTLING = 3.5  # by then the process has reported itself and its tools


async def measure(era):
    with tempfile.TemporaryDirectory() as folder:
        ledger = Path(folder, "ledger.db")
        puppet = [sys.executable, ROOT / "tests" / "wrap" / "puppet.py", era, Path(folder, "notes")]
        commands = puppet, [sys.executable, "-m", "mcp_jobs.cli", "wrap", "--wait", "20", "--", *puppet]
        hosts = [Host(await Launch.of(command, environment(ledger, {}), ROOT), era) for command in commands]
        try:
            starts = [await milliseconds(host.greet) for host in hosts]
            return await _calls(hosts, ledger) | {"added to the start, s": starts[1] / 1000}
        finally:
            for host in hosts:
                await host.leave()
            await asyncio.sleep(SETTLING)  # for the background process to leave the folder


async def _calls(hosts, ledger):
    for host in hosts:
        await host.tools()
    await asyncio.sleep(SETTLING)
    figures = {}
    with closing(sqlite3.connect(ledger)) as stored:
        before = stored.execute("PRAGMA data_version").fetchone()
        for tool, kind in (("act", "quick call"), ("look", "quick, read-only call")):
            turns = [[await milliseconds(partial(_call, host, tool, 1)) for host in hosts] for _ in range(CALLS)]
            bare, wrapped = map(statistics.median, zip(*turns, strict=True))
            figures[f"added to a {kind}, ms"] = wrapped - bare
        figures["whether they wrote to the ledger"] = before != stored.execute("PRAGMA data_version").fetchone()
    bare, wrapped = [await milliseconds(partial(_call, host, "act", LARGE)) for host in hosts]
    return figures | {"a 50 MB answer, bare, ms": bare, "a 50 MB answer, wrapped, ms": wrapped}


async def _call(host, tool, size):
    assert len(text_of(await host.call(tool, script=[["fill", size]]))[0]) == size
