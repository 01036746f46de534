"""The servers that `wide.py` times: `python -m bench.wide_app ours|fastmcp|plain [PORT]`. No port means stdio."""

import inspect
import sys
from types import SimpleNamespace
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from pydantic import BaseModel

from mcp_jobs import BlockingJob, Job, JobServer

OWNER = "bench"  # an anonymous caller's jobs are not listed
COMMAND = [sys.executable, "-IS", "-c", "for n in range(1000): print('line', n)"]

Rows = list[dict[str, Any]]


class Answer(BaseModel):
    number: int


def rows(count):
    return [{"number": number, "name": f"row {number}"} for number in range(count)]


async def _done(value):
    return await value if inspect.isawaitable(value) else value


async def _use(job, feature, size, given):
    """Uses a feature of a `Job` or of a `BlockingJob`. Most return how many times that worked."""
    match feature:
        case "plain" | "listing":
            return size
        case "arguments":
            return len(given)
        case "result":
            return rows(size)
        case "large-file":
            await _done(job.attach(bytes(size), "large.bin"))
            return size
        case "children":
            results = await _done(job.map("all", "work", [{"feature": "plain", "size": n} for n in range(size)]))
            return sum(result == n for n, result in enumerate(results))
    return sum([await _use_once(job, feature, n, size) for n in range(size)])


async def _use_once(job, feature, n, size):
    match feature:
        case "steps":
            return await _done(job.step(f"step {n}", int, n)) == n
        case "questions":
            return (await _done(job.ask(str(n), "Which?", Answer))).number == n
        case "job.run":
            return "line 999" in (await _done(job.run(f"run {n}", COMMAND))).tail
        case "progress":
            await _done(job.progress(n + 1, size, message=f"at {n}"))
        case "text":
            job.write("text", "word ")
        case "partials":
            job.partial(f"part {n}", n)
        case "events":
            job.log(f"line {n}")
        case "files":
            await _done(job.attach(bytes(1000), f"{n}.bin"))
        case "waits":
            await _done(job.sleep(f"sleep {n}", 0.001))
    return True


async def work(feature: str, size: int, job: Job, given: Rows | None = None) -> int | Rows:
    return await _use(job, feature, size, given)


def work_blocking(feature: str, size: int, job: BlockingJob, given: Rows | None = None) -> int | Rows:
    try:
        _use(job, feature, size, given).send(None)  # with a blocking job, the coroutine never pauses
    except StopIteration as end:
        return end.value
    raise AssertionError("it paused")


def add_tools(server):
    server.job()(work)
    server.job("def")(work_blocking)
    server.job("isolated", isolated=True)(work)
    return server


def ours(**options):
    return add_tools(JobServer("wide", log_level="ERROR", owner=OWNER, **options))


def serve_ours(port):
    ours().run(**{"transport": "streamable-http", "port": port} if port else {})


def serve_fastmcp(port):
    from fastmcp import FastMCP

    from mcp_jobs.fastmcp import attach

    add_tools(attach(server := FastMCP("wide"), owner=OWNER))
    server.run("http", host="127.0.0.1", port=port, show_banner=False, log_level="ERROR")


def serve_plain(_):
    """A server without jobs, for `wrap`."""
    server = MCPServer("plain", log_level="ERROR")

    @server.tool("work")
    async def plain_work(feature: str, size: int, ctx: Context, given: Rows | None = None) -> int | Rows:
        return await _use(SimpleNamespace(progress=ctx.report_progress), feature, size, given)

    server.run()


if __name__ == "__main__":
    serve = {"ours": serve_ours, "fastmcp": serve_fastmcp, "plain": serve_plain}[sys.argv[1]]
    serve(int(sys.argv[2]) if sys.argv[2:] else None)
