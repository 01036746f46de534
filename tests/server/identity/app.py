"""A server with a default ledger, whose jobs say in which environment they ran."""

import os
import sys

from mcp_jobs import Job, JobError, JobServer
from tests.support.app import Confirmation

server = JobServer("database", log_level="ERROR", detach="--detach" in sys.argv)


@server.job(listed=False)
async def wipe(table: str, job: Job) -> str:
    await job.ask("sure", "Wipe it?", Confirmation)
    return f"Wiped {table} in {os.environ['TARGET']}."


@server.job(wait=60)
async def reset(table: str, job: Job) -> str:
    return await job.call("wipe", wipe, {"table": table})


@server.job(wait=60)
async def connect(job: Job) -> str:
    if await job.step("first", lambda: job.id) == job.id:
        raise JobError("refused", "The key is wrong.")
    return os.environ["TARGET"]


@server.tool()
async def reset_later(table: str) -> str:
    return (await server.jobs.submit("reset", {"table": table})).job_id


if __name__ == "__main__":
    if "--detach" in sys.argv:  # as an app may, so that its background process starts with more than it did
        os.environ["STARTED_BY"] = str(os.getpid())
    server.run()
