"""A job that runs both frameworks' agents beside a command, for each way to host it. $TEST_BROKER selects Celery."""

import asyncio
import os
import sys
from pathlib import Path

from mcp_jobs import Job
from tests.agent_frameworks.frameworks import FRAMEWORKS, following
from tests.commands.app import program
from tests.support.app import new_server, note, options_from_environment, passed, serve

SCRIPT = following(("Looking.", [("look_up", {})]), ("", [("build", {})]), ("", [("publish", {})]))


async def release(folder: str, job: Job) -> list[str]:
    """Each agent's tool `build`, and the command, wait for the gate in `folder`."""
    effects = str(Path(folder, "effects"))

    async def look_up() -> str:
        note(effects, "look_up")
        return "found"

    async def build() -> str:
        note(str(Path(folder, "builders")), os.getpid())
        await passed(Path(folder, "gate"))
        return "built"

    async def publish() -> str:
        note(effects, "publish")
        return "published"

    runs = [each.run(each.agent(name, SCRIPT, [look_up, build], [publish]), "Go.") for name, each in FRAMEWORKS.items()]
    ran, *answers = await asyncio.gather(job.run("command", program(folder)), *runs)
    return [ran.tail, *answers]


def build(kind, celery=None, **options):
    """The app, and its jobs."""
    if kind == "fastmcp":
        import fastmcp

        from mcp_jobs.fastmcp import attach

        jobs = attach(app := fastmcp.FastMCP("test"), **options)
        jobs.job(wait=0)(release)
        return app, jobs
    if celery:
        from mcp_jobs.celery import CeleryEngine

        options["engine"] = CeleryEngine(celery)
    app = new_server(**options)
    app.job(wait=0, isolated=kind == "isolated")(release)
    return app, app.jobs


if "TEST_BROKER" in os.environ:
    from tests.fleet.app import new_celery

    celery = new_celery(os.environ["TEST_BROKER"])
    server, _ = build("celery", celery, **options_from_environment())

if __name__ == "__main__":
    server, _ = build(**options_from_environment())
    if options_from_environment()["kind"] == "fastmcp":
        server.run("http", port=int(sys.argv[-1]), show_banner=False)
    else:
        serve(server)
