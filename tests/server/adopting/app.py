"""Tools in the manner of each framework's own guide, written for no job. Run as a module, it serves one on stdio."""

import os
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio.from_thread
import fastmcp
from mcp.server.mcpserver import Context
from pydantic import BaseModel, Field

from mcp_jobs.fastmcp import attach
from tests.support.app import new_server, options_from_environment


class Booking(BaseModel):
    try_another: bool = Field(description="Try another date?")
    date: str = "2026-12-26"


async def book_table(date: str, ctx: Context) -> str:
    await ctx.info(f"Looking at {date}")
    await ctx.report_progress(1, 2, "Looked")
    [menu] = await ctx.read_resource("note://menu")
    answer = await ctx.elicit(f"Nothing is free on {date}.", Booking)
    if answer.action != "accept":
        return answer.action
    return f"{ctx.request_context.lifespan_context['place']}, {answer.data.date}, {menu.content}"


def book_blocking(date: str, ctx: Context) -> str:
    return anyio.from_thread.run(book_table, date, ctx)


async def book_isolated(ctx: Context) -> str:
    [menu] = await ctx.read_resource("note://menu")
    return f"{(await ctx.elicit('When?', Booking)).data.date}, {menu.content}"


@dataclass
class FastBooking:
    try_another: bool
    date: str = "2026-12-26"


async def fast_book_table(date: str, ctx: fastmcp.Context) -> str:
    await ctx.info(f"Looking at {date}", extra={"date": date})
    await fastmcp.server.dependencies.get_context().report_progress(progress=1, total=2, message="Looked")
    [menu] = (await ctx.read_resource("note://menu")).contents
    answer = await ctx.elicit(f"Nothing is free on {date}.", response_type=FastBooking)
    if answer.action != "accept":
        return answer.action
    return f"{ctx.lifespan_context['place']}, {answer.data.date}, {menu.content}"


def fast_book_blocking(date: str, ctx: fastmcp.Context) -> str:
    return anyio.from_thread.run(fast_book_table, date, ctx)


async def fast_book_isolated(ctx: fastmcp.Context) -> str:
    [menu] = (await ctx.read_resource("note://menu")).contents
    return f"{(await ctx.elicit('When?', FastBooking)).data.date}, {menu.content}"


@asynccontextmanager
async def lifespan(_):
    yield {"place": "Terrace"}


def build(framework, **options):
    """The server, what has its `job` decorator, and its `jobs`."""
    if framework == "sdk":
        server = adopter = new_server(lifespan=lifespan, **options)
        jobs, tools = server.jobs, (book_table, book_blocking, book_isolated)
    else:
        server = fastmcp.FastMCP("test", lifespan=lifespan)
        adopter = jobs = attach(server, **options)
        tools = fast_book_table, fast_book_blocking, fast_book_isolated
    server.resource("note://menu", name="menu")(lambda: "soup")
    for name, tool in zip(("async", "blocking"), tools, strict=False):
        server.tool(name=f"plain_{name}")(tool)
        adopter.job(name, wait=20)(tool)
    adopter.job("isolated", isolated=True, wait=20)(tools[2])
    return server, adopter, jobs


if __name__ == "__main__":
    build("sdk", ledger=os.environ["MCP_JOBS_URL"], **options_from_environment())[0].run()
