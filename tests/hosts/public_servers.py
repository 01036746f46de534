"""Wraps servers that people really use, from their registries. `make hosts` runs it.

With each, a slow failure must be read whole, and a relaunch during a job must be able to use the server at once. They
may contact their makers, so they run only in a network namespace that has nothing but loopback.
"""

import argparse
import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.core.detach.hosting import Launch
from tests.hosts.installing import install
from tests.hosts.sandbox import environment
from tests.support import namespaces
from tests.support.needs import ROOT
from tests.wrap.host import Host

FAILING, WORKING = 4, 20  # seconds that the two slow calls take
LONG_WORDS = 1500  # "PASSED " this often is more than a snapshot holds


class Server(NamedTuple):
    registry: str
    packages: list[str]
    command: Callable[[Path, Path], list]
    """From the folder in which it is installed, and a scratch one."""
    mark: tuple[str, dict]
    """A call that leaves the word "mine" in the server's process."""
    read_mark: tuple[str, dict]
    slow_failure: tuple[str, dict]
    """Its error ends in "FAILED checkout"."""
    slow_success: tuple[str, dict]
    works_in_turn: bool = False
    """Whether the server itself makes a call wait for the one before."""


def playwright(installed, home):
    browser = ["--headless", "--no-sandbox", "--executable-path", shutil.which("chromium")]
    return [installed / "node_modules/.bin/playwright-mcp", *browser, "--user-data-dir", home / "profile"]


def in_page(code, after=0):
    return "browser_evaluate", {
        "function": f"async () => {{ await new Promise(go => setTimeout(go, {after}000)); {code} }}"
    }


def sql(query):
    return "execute_query", {"sql": query}


def shell(command):
    return "run_command", {"command": command}


SERVERS = {
    "playwright": Server(
        "npm",
        ["@playwright/mcp@0.0.83"],
        playwright,
        in_page("window.mark = 'mi' + 'ne'"),
        in_page("return window.mark"),
        in_page(f"throw new Error('PASSED '.repeat({LONG_WORDS}) + 'FAILED ' + 'checkout')", FAILING),
        in_page("return 1", WORKING),
    ),
    "duckdb": Server(
        "pypi",
        ["mcp-server-motherduck==1.1.0"],
        lambda installed, home: [
            installed / "bin/mcp-server-motherduck",
            "--read-write",
            "--db-path",
            home / "a.duckdb",
        ],
        sql("CREATE TEMP TABLE marks AS SELECT 'mi' || 'ne' AS mark"),
        sql("SELECT * FROM marks"),
        sql(f"SELECT sleep_ms({FAILING}000); SELECT error(repeat('PASSED ', {LONG_WORDS}) || 'FAILED ' || 'checkout')"),
        sql(f"SELECT sleep_ms({WORKING}000)"),
        works_in_turn=True,
    ),
    "shell": Server(
        "npm",
        ["mcp-server-commands@0.5.0"],
        lambda installed, home: [installed / "node_modules/.bin/mcp-server-commands"],
        shell("echo mine > mark.$PPID"),
        shell("cat mark.$PPID"),
        shell(f"sleep {FAILING}; yes PASSED | head -{LONG_WORDS}; printf 'FAILED %s' checkout; exit 1"),
        shell(f"sleep {WORKING}"),
    ),
}


async def call(host, tool_and_arguments):
    """The tool's own content blocks, as a model gets them by following a job, and whether they are an error."""
    tool, arguments = tool_and_arguments
    replies = [await host.call(tool, **arguments)]
    while following := replies[-1].get("structuredContent", {}).get("next"):
        replies.append(await host.call(following["tool"], **following["arguments"]))
    blocks = [block for reply in replies for block in reply["content"]]
    own = [block for block in blocks if not block.get("text", "").startswith(("Job ", "Page "))]
    return own, replies[-1].get("isError", False), len(replies)


async def check(server, installed, home, node):
    """Returns the seconds from the relaunch to its first answer."""
    variables = environment(home, node, "") | {"PYTHONPATH": str(ROOT / "src")}
    bare = server.command(installed, home)

    async def launch(command):
        host = Host(await Launch.of(command, variables, home), "modern", {})
        await host.greet()
        await host.tools()
        return host

    host = await launch(bare)
    theirs, is_error, _ = await call(host, server.slow_failure)
    assert is_error and "FAILED checkout" in json.dumps(theirs), theirs
    await host.leave()

    host = await launch(wrapped := [sys.executable, "-m", "mcp_jobs.cli", "wrap", "--", *bare])
    ours, is_error, calls = await call(host, server.slow_failure)
    assert calls > 1, "the call did not become a job"
    assert is_error and ours == theirs, ours
    await call(host, server.mark)
    job_id = (await host.call(server.slow_success[0], **server.slow_success[1]))["structuredContent"]["jobId"]
    await host.leave("quits as Claude Code")

    began, host = time.monotonic(), await launch(wrapped)
    if not server.works_in_turn:
        await call(host, server.read_mark)
    seconds = time.monotonic() - began
    assert (await host.call("job_wait", jobId=job_id, seconds=0))["structuredContent"]["status"] == "running"
    read, is_error, _ = await call(host, server.read_mark)
    assert "mine" in json.dumps(read) and not is_error, read
    assert (await host.end_of(job_id))["status"] == "completed"
    await host.leave()
    return seconds


def in_namespace(name, options):
    namespaces.enter()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        Path(home, "tmp").mkdir()
        checking = check(SERVERS[name], options.folder / name, Path(home), options.node)
        seconds = asyncio.run(asyncio.wait_for(checking, 180))
    print(f"{name}: a slow failure was read whole, and a relaunch was served after {seconds:.1f} s.")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.hosts.public_servers", description=__doc__)
    parser.add_argument("--server", nargs="+", choices=SERVERS, default=[*SERVERS])
    parser.add_argument("--folder", type=lambda path: Path(path).resolve(), required=True, help="where they are kept")
    parser.add_argument("--node", required=True, help="the path of Node 22 or later")
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.in_namespace:
        return in_namespace(options.server[0], options)
    if reason := namespaces.why_unavailable():
        print(f"SKIPPED: these servers run only in a network namespace, which this machine does not give: {reason}")
        return 0
    if "playwright" in options.server and not shutil.which("chromium"):
        return "Install chromium first."
    for name in options.server:
        install(SERVERS[name], options.folder / name)
    again = [*namespaces.UNSHARE, sys.executable, "-m", __spec__.name, *sys.argv[1:], "--in-namespace", "--server"]
    runs = [subprocess.Popen([*again, name], cwd=ROOT) for name in options.server]
    return int(any([run.wait() for run in runs]))  # noqa: C419 (each must be waited for)


if __name__ == "__main__":
    sys.exit(main())
