"""What the dashboard reads when it opens, on a ledger of 100,000 jobs and on a parent of 10,000 children."""

import asyncio
import tempfile
import time
from collections import defaultdict
from functools import partial
from itertools import count

from bench.timing import milliseconds, per_second
from mcp_jobs import Job, JobServer
from mcp_jobs.cli.operating.dashboard.api import Api, Query
from mcp_jobs.ledger.operator.ledgers import Ledgers

JOBS = 100_000
CHILDREN = 10_000
OWNERS = 500


async def fill(ledger):
    """Returns the parent's id."""
    server, numbers = JobServer("dashboard", ledger=ledger, log_level="CRITICAL"), count()

    @server.job()
    async def item(number: int) -> int:
        return 1 // (number != CHILDREN // 2)

    @server.job()
    async def parent(job: Job) -> int:
        return len(await job.map("all", item, [{"number": n} for n in range(CHILDREN)], errors="collect"))

    async def finish_one():
        number = next(numbers)
        owner = f"https://login.example.com/#user{number % OWNERS}"
        await server.jobs.wait((await server.jobs.submit("item", {"number": number}, owner=owner)).job_id)

    async with server.jobs as jobs:
        await per_second(finish_one, JOBS - CHILDREN - 1, 64)
        parent_id = (await jobs.submit("parent")).job_id
        assert await jobs.result(parent_id) == CHILDREN
    return parent_id


async def read(ledger, parent_id):
    """Each time by a dashboard that has just started, and so remembers nothing."""
    async with Ledgers.open(ledger, None) as ledgers:

        async def open_page(*job_ids):
            api = Api(ledgers)
            *_, last = await asyncio.gather(
                api.overview(Query()), api.jobs(Query()), *(api.job(Query(), job_id) for job_id in job_ids)
            )
            assert last["children"]["jobs"][0]["status"] == "failed" if job_ids else last["hasMore"]

        searches = {
            "a rare tool": Query(tool="rare"),
            "part of all owners' names": Query(owner="user"),
            "an owner and a status": Query(owner="user499", status="completed"),
            "yesterday": Query(until=time.time() - 86400),
            "a parent's children": Query(parent=parent_id),
        }
        return {
            "the page": await milliseconds(open_page),
            "the page with the parent open": await milliseconds(partial(open_page, parent_id)),
            **{name: await milliseconds(partial(Api(ledgers).jobs, query)) for name, query in searches.items()},
        }


async def measure(postgres_url, rounds):
    figures = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        for name, ledger in {"postgres": postgres_url, "sqlite": f"{folder}/jobs.db"}.items():
            parent_id = await fill(ledger)
            for _ in range(rounds):
                for what, value in (await read(ledger, parent_id)).items():
                    figures[f"{what}, ms"][name].append(value)
    return figures
