"""The contenders over HTTP, each on its default settings: `python -m bench.servers ours|baseline|peer|floor PORT`."""

import asyncio
import sys
import time


async def echo(value: int) -> int:
    return value


def floor(port):
    """A plain SDK tool: what a request costs before any job exists."""
    from mcp.server import MCPServer

    server = MCPServer("floor", log_level="WARNING")
    server.tool()(echo)
    server.run("streamable-http", port=port)


def peer(port):
    """FastMCP's tasks on their default back end, which is in memory."""
    from fastmcp import Context, FastMCP
    from fastmcp_tasks import TasksExtension

    async def report(value: int, times: int, ctx: Context) -> int:
        for count in range(times):
            await ctx.report_progress(count + 1, times)
        return value

    server = FastMCP("peer")
    for tool in (echo, report):
        server.tool(task=True)(tool)
    server.add_extension(TasksExtension())
    server.run("http", host="127.0.0.1", port=port, show_banner=False, log_level="WARNING")


def ours(port):
    from mcp_jobs import Job, JobServer

    # Only the fan-out needs more than the default: its hundred jobs must run at once.
    server = JobServer("ours", log_level="WARNING", **({"concurrency": 100} if "--wide" in sys.argv else {}))
    server.job()(echo)
    released = asyncio.Event()

    @server.job()
    async def report(value: int, times: int, job: Job) -> int:
        for count in range(times):
            job.progress(count + 1, times)
        return value

    @server.job()
    async def stages(count: int, pause: float, offset: float, job: Job) -> int:
        """Each stage is named after the time at which it was reported."""
        await released.wait()
        await asyncio.sleep(offset)
        for _ in range(count):
            job.progress(stage=repr(time.time()))
            await asyncio.sleep(pause)
        return count

    @server.tool()
    async def release() -> None:
        released.set()

    server.run("streamable-http", port=port)


if __name__ == "__main__":
    {"ours": ours, "baseline": ours, "peer": peer, "floor": floor}[sys.argv[1]](int(sys.argv[2]))
