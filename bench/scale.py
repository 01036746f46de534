"""Whether a large ledger is as quick as a small one, and whether memory stays flat while it fills."""

import statistics
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial

import psutil

from bench.timing import milliseconds, per_second
from mcp_jobs import Job, JobServer
from mcp_jobs.ledger.queue.claims import Claimant

JOBS = 100_000
EVENTS_PER_JOB = 10
SAMPLES = 200


def _server(path, **options):
    server = JobServer("scale", ledger=path, log_level="WARNING", **options)

    @server.job()
    async def logs(job: Job) -> int:
        for _ in range(EVENTS_PER_JOB - 3):
            job.log("a line")
        return 1

    return server


async def _finish_one(jobs):
    assert await jobs.result((await jobs.submit("logs")).job_id) == 1


async def _claim(server):
    """The statements that choose a worker's next job. The write that follows them is the same as a start's."""
    host = server.jobs._core
    claimant = Claimant("bench", "", 15, 1, {"logs": host.registry.handlers["logs"].policy})
    assert len(await host.runtime.ledger.transact(lambda tx: claimant.choose(tx, "scale"))) == 1


async def _operations(server):
    jobs = server.jobs
    job_id = (await jobs.submit("logs")).job_id
    return {
        "start": partial(jobs.submit, "logs"),
        "get": partial(jobs.get, job_id),
        "list": partial(jobs.list, owner="local", limit=20),
        "list of a rare status": partial(jobs.list, owner="local", status="failed", limit=20),
        "claim": partial(_claim, server),
    }


async def measure(rounds):
    figures = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        async with _server(f"{folder}/1,000,000 events").jobs as jobs:
            for name, count in (("after 10,000 jobs", JOBS // 10), ("after 100,000 jobs", JOBS - JOBS // 10)):
                await per_second(partial(_finish_one, jobs), count, 64)
                figures["memory, MiB"][name].append(psutil.Process().memory_info().rss / 2**20)
        queued = {"1,000,000 events": 100, "backlog of 100,000": JOBS, "nearly empty": 100}
        servers = {name: _server(f"{folder}/{name}", concurrency=0) for name in queued}
        async with AsyncExitStack() as stack:
            for name, server in servers.items():
                await stack.enter_async_context(server.jobs)
                await per_second(partial(server.jobs.submit, "logs"), queued[name], 500)
            operations = {name: await _operations(server) for name, server in servers.items()}
            for _ in range(rounds):
                for what in operations["nearly empty"]:
                    # Turn by turn, so that the machine's moods fall on all three alike.
                    turns = [[await milliseconds(operations[name][what]) for name in servers] for _ in range(SAMPLES)]
                    for name, times in zip(servers, zip(*turns, strict=True), strict=True):
                        figures[f"{what}, ms"][name].append(statistics.median(times))
    return figures
