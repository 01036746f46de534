"""What an operator's bad day costs as it grows: a bulk retry beside a running server, and a claim from a long queue."""

import asyncio
import itertools
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

from bench.timing import milliseconds, per_second
from mcp_jobs import JobError, JobServer

FAILED = {"10,000 failed jobs": 10_000, "1,000 failed jobs": 1000}
QUEUED = {"100,000 queued jobs": 100_000, "1,000 queued jobs": 1000}
SAMPLES = 200


def _server(ledger, **options):
    return JobServer("operating", ledger=ledger, grace=0, log_level="ERROR", **options)


async def _retry(ledger, count):
    server, is_down, completed = _server(ledger), True, 0

    @server.job()
    async def send() -> None:
        nonlocal completed
        if is_down:
            raise JobError("down", "The service is down.")
        completed += 1

    @server.job()
    async def quick() -> int:
        return 1

    async def fail_one():
        await jobs.wait((await jobs.submit("send")).job_id)

    async def quick_job():
        assert await jobs.result((await jobs.submit("quick")).job_id) == 1

    async def command():
        words = "retry", "--code", "down", "--yes", "--json", "--ledger", ledger
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.DEVNULL}
        process = await asyncio.create_subprocess_exec(sys.executable, "-m", "mcp_jobs.cli", *words, **pipes)
        return json.loads((await process.communicate())[0])["counts"]

    async with server.jobs as jobs:
        await per_second(fail_one, count, 64)
        is_down, answers, began = False, [], time.perf_counter()
        retrying = asyncio.ensure_future(command())
        while not retrying.done():
            answers.append(await milliseconds(quick_job))
            await asyncio.sleep(0.01)
        took = time.perf_counter() - began
        assert retrying.result()["done"] == count
        assert await command() == {"done": 0, "already": count, "refused": 0}
        while await jobs.list(status="pending", limit=1) or await jobs.list(status="running", limit=1):
            await asyncio.sleep(0.1)
        assert completed == count
    return {
        "the retry command, s": took,
        "a job meanwhile, median ms": statistics.median(answers),
        "a job meanwhile, longest ms": max(answers),
    }


@asynccontextmanager
async def _queue_of(ledger, count):
    """Gives a function that ends the one running job, and times the start of the next."""
    server, started, turn = _server(ledger, concurrency=1), asyncio.Queue(), asyncio.Semaphore(0)

    @server.job()
    async def work(name: str) -> None:
        started.put_nowait(name)
        await turn.acquire()

    async def next_job(name):
        if name == "urgent":
            await jobs.submit("work", {"name": name}, priority=1)
        began = time.perf_counter()
        turn.release()
        assert await started.get() == name
        return 1000 * (time.perf_counter() - began)

    async with server.jobs as jobs:
        priorities = itertools.cycle([0, -1, -2])
        await per_second(lambda: jobs.submit("work", {"name": "batch"}, priority=next(priorities)), count, 500)
        await started.get()
        yield next_job


async def claims(postgres):
    """Each queue has a ledger of its own. They take turns claim by claim, as the machine's speed varies."""
    figures = defaultdict(lambda: defaultdict(list))
    for database in ("SQLite", "PostgreSQL"):
        async with AsyncExitStack() as stack:
            folder, queues = stack.enter_context(tempfile.TemporaryDirectory()), {}
            for size, count in QUEUED.items():
                ledger = f"{folder}/{count}.db" if database == "SQLite" else postgres.new_ledger()
                queues[size] = await stack.enter_async_context(_queue_of(ledger, count))
            for name, _, size in itertools.product(["batch", "urgent"], range(SAMPLES), queues):
                figures[f"{database}: the claim of a job, {name}, ms"][size].append(await queues[size](name))
    return figures


async def retries(postgres, name):
    with tempfile.TemporaryDirectory() as folder:
        return {
            f"{database}: {what}": value
            for database, ledger in (("SQLite", f"{folder}/jobs.db"), ("PostgreSQL", postgres.new_ledger()))
            for what, value in (await _retry(ledger, FAILED[name])).items()
        }
