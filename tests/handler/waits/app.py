"""Jobs that wait, as a process. $TEST_OPTIONS may choose FastMCP."""

import os
import sys

from mcp_jobs import Job
from tests.support.app import add, confirm, new_server, note, options_from_environment, serve


async def sleep(seconds: float, job: Job) -> str:
    await job.sleep("nap", seconds)
    return "rested"


async def build(job: Job) -> dict:
    job.log(job.callback_url("ci"))
    return await job.receive("ci", dict[str, int])


async def delegate(job: Job) -> bool:
    await job.map("sums", add, [{"a": n, "b": n} for n in range(3)])
    return await job.call("sure", confirm)


async def leaf(number: int, effects: str, job: Job) -> int:
    await job.step("work", note, effects, f"ran {number} {job.attempt}")
    note(effects, f"stored {number} {job.attempt}")
    return number


async def parent(numbers: list[int], effects: str, job: Job) -> int:
    return sum(await job.map("leaves", leaf, [{"number": number, "effects": effects} for number in numbers]))


def add_tools(server):
    for handler in (sleep, build, delegate, parent):
        server.job(wait=0, recover=100)(handler)
    for handler in (add, confirm, leaf):
        server.job(listed=False, recover=100)(handler)
    return server


if __name__ == "__main__":
    options = options_from_environment()
    if options.get("name") == "FastMCP":
        del os.environ["TEST_OPTIONS"]  # which the next import would read too
        from fastmcp import FastMCP

        from mcp_jobs.fastmcp import attach
        from tests.fastmcp_adapter.app import Tokens

        mcp = FastMCP("test", auth=Tokens(required_scopes=["jobs"]))
        add_tools(attach(mcp, public_url=options["public_url"]))
        mcp.run("http", port=int(sys.argv[-1]), show_banner=False)
    else:
        serve(add_tools(new_server(**options)))
