"""A server whose job writes for a while."""

import asyncio

from mcp_jobs import Job
from tests.support.app import new_server, options_from_environment, serve

server = new_server(**options_from_environment())


@server.job(recover=10)
async def story(chapters: int, job: Job) -> None:
    async def tell():
        for word in range(40):
            job.write("story", f"😀{word} ")
            await asyncio.sleep(0.01)

    for chapter in range(chapters):
        job.write("story", f"# {chapter}\n")
        await job.step(f"chapter-{chapter}", tell)


if __name__ == "__main__":
    serve(server)
