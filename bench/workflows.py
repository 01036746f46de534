"""Steps and children beside DBOS, how a map's cost grows, and what sleeping jobs cost.

Each contender gets a fresh process: `python -m bench.workflows NAME LEDGER WORK COUNT`.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime

MAPS = {"10,000 children": 10_000, "1,000 children": 1000}
STEPS = 1000
CHILDREN = {"ours": 2000, "dbos": 200}
SLEEPERS, SPREAD, QUIET = 10_000, 60, 10


async def beside_dbos(postgres, name):
    rates = {}
    for work, count in (("steps", STEPS), ("children", CHILDREN[name])):
        with tempfile.TemporaryDirectory() as folder:
            for database, ledger in (("SQLite", f"sqlite:///{folder}/jobs.db"), ("PostgreSQL", postgres)):
                rates[f"{work}/s, {database}"] = count / await _in_a_process(name, ledger, work, count)
    return rates


async def maps(postgres, name):
    with tempfile.TemporaryDirectory() as folder:
        return {
            f"a map, s, {database}": await _in_a_process("ours", ledger, "children", MAPS[name])
            for database, ledger in (("SQLite", f"{folder}/jobs.db"), ("PostgreSQL", postgres))
        }


async def sleepers(name):
    with tempfile.TemporaryDirectory() as folder:
        return await _in_a_process("asleep", f"{folder}/jobs.db", "sleep", SLEEPERS)


async def _in_a_process(*arguments):
    command = [sys.executable, "-m", "bench.workflows", *map(str, arguments)]
    return json.loads(await asyncio.to_thread(subprocess.check_output, command, timeout=600))


async def _seconds(run, count):
    await run(10)
    began = time.perf_counter()
    assert await run(count) == sum(range(count))
    return time.perf_counter() - began


def _server(ledger):
    from mcp_jobs import JobServer

    return JobServer(f"bench-{os.getpid()}", ledger=ledger, log_level="WARNING")


async def ours(ledger, work, count):
    from mcp_jobs import Job

    server = _server(ledger)

    @server.job()
    async def echo(value: int) -> int:
        return value

    @server.job()
    async def steps(count: int, job: Job) -> int:
        return sum([await job.step(str(value), echo, value) for value in range(count)])

    @server.job()
    async def children(count: int, job: Job) -> int:
        return sum(await job.map("all", echo, [{"value": value} for value in range(count)]))

    async def run(count):
        return await server.jobs.result((await server.jobs.submit(work, {"count": count})).job_id)

    async with server.jobs:
        return await _seconds(run, count)


def dbos(ledger, work, count):
    """With as many children at once as we have slots, and polling every 10 ms where its default is 1 s."""
    from dbos import DBOS

    DBOS(config={"name": "bench", "system_database_url": ledger, "log_level": "ERROR"})

    async def echo(value):
        return value

    as_step, as_child = DBOS.step(name="step")(echo), DBOS.workflow(name="child")(echo)

    @DBOS.workflow()
    async def steps(count):
        return sum([await as_step(value) for value in range(count)])

    @DBOS.workflow()
    async def children(count):
        queued = [await DBOS.enqueue_workflow_async("all", as_child, value) for value in range(count)]
        return sum([await child.get_result(polling_interval_sec=0.01) for child in queued])

    DBOS.launch()
    try:
        DBOS.register_queue("all", worker_concurrency=32, polling_interval_sec=0.01)
        return asyncio.run(_seconds({"steps": steps, "children": children}[work], count))
    finally:
        DBOS.destroy()


async def asleep(ledger, work, count):
    from mcp_jobs import Job

    server, lateness, done = _server(ledger), [], asyncio.Event()

    @server.job()
    async def sleep(until: float, job: Job) -> None:
        await job.sleep("nap", datetime.fromtimestamp(until, UTC))
        lateness.append(time.time() - until)
        if len(lateness) == count:
            done.set()

    async with server.jobs as jobs:
        first = time.time() + 30 + QUIET
        await asyncio.gather(*(jobs.submit(work, {"until": first + SPREAD * n / count}) for n in range(count)))
        await asyncio.sleep(first - QUIET - 1 - time.time())
        assert not await jobs.list(status="pending") and not jobs._core.runtime.worker.claimant.slots
        before = time.process_time()
        await asyncio.sleep(QUIET)
        used = time.process_time() - before
        await done.wait()
    return {"10,000 asleep, % of a core": 100 * used / QUIET, "the latest to wake, ms late": 1000 * max(lateness)}


if __name__ == "__main__":
    name, ledger, work, count = sys.argv[1:]
    outcome = {"ours": ours, "dbos": dbos, "asleep": asleep}[name](ledger, work, int(count))
    print(json.dumps(asyncio.run(outcome) if asyncio.iscoroutine(outcome) else outcome))
