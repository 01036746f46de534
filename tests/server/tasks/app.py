"""The common test server, with the tools that tests of tasks and subscriptions need."""

from typing import Annotated

from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.server.mcpserver.resources import TextResource
from pydantic import BaseModel, field_validator

from mcp_jobs import EVERYONE, Job
from tests.support import app
from tests.support.app import Confirmation, passed
from tests.support.forms import plan_trip


class Seats(BaseModel):
    count: int

    @field_validator("count")
    @classmethod
    def in_pairs(cls, count):
        if count % 2:
            raise ValueError("seats come in pairs")
        return count


async def book(job: Job) -> int:
    answers = await job.ask_all({"seats": ("How many?", Seats), "sure": ("Are you sure?", Confirmation)})
    return answers["seats"].count


async def staged(gate: str, job: Job) -> str:
    """Report before and after the gate, then wait at a second one."""
    job.progress(10, stage="Early")
    await passed(gate)
    job.log("a detail", level="debug")
    job.log("a worry", level="warning")
    job.progress(10, stage="No further")
    job.progress(60, stage="Late", message="6 of 10")
    await passed(f"{gate}.end")
    return "done"


def tenant() -> str:
    return "own"


def seats() -> Elicit[Seats]:
    return Elicit("How many?", Seats)


async def whose(name: Annotated[str, Resolve(tenant)]) -> str:
    return name


async def asks_first(wanted: Annotated[Seats, Resolve(seats)]) -> int:
    return wanted.count


def build(**options):
    server = app.build(**options)
    for handler in (book, staged, whose, asks_first, plan_trip):
        server.job(wait=25)(handler)
    server.job("only_task", task_required=True)(app.add)
    server.job("drawn", widget=True, wait=0)(app.add)
    server.job("late", timeout=0.01)(staged)

    @server.tool()
    async def approve(job_id: str) -> None:
        await server.jobs.answer(job_id, {"sure": {"ok": True}})

    @server.tool()
    async def announce(uri: str, to: str = "", times: int = 1) -> None:
        for number in range(times):
            await server.jobs.resource_updated(uri, change=f"edition_{number}", to=to or EVERYONE)

    @server.tool()
    async def publish(uri: str, ctx: Context) -> None:
        await ctx.notify_resource_updated(uri)

    @server.tool()
    def create(uri: str) -> None:
        server.add_resource(TextResource(uri=uri, name=uri, text=""))

    @server.tool()
    async def nested(ctx: Context) -> int:
        return (await server.call_tool("add", {"a": 1, "b": 1}, ctx)).structured_content["result"]

    return server


if __name__ == "__main__":
    options = app.options_from_environment()
    http = options.pop("http", {})
    app.serve(build(**options), **http)
