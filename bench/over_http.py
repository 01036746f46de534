"""What a client sees: throughput, latency, progress, fan-out, and what an idle server costs."""

import asyncio
import statistics
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial

from bench.timing import SOURCES, median_milliseconds, milliseconds, per_second
from bench.wire import WITH_TASKS, started

AT_ONCE = 16
TURNS = 5
JOBS_IN_A_TURN = dict.fromkeys(SOURCES, 400) | {"peer": 150, "floor": 400}
IDLE_SECONDS = 10


async def requests(rounds):
    figures = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        async with AsyncExitStack() as stack:
            servers = {name: await stack.enter_async_context(started(name)) for name in JOBS_IN_A_TURN}
            turns = defaultdict(list)
            for turn in range(TURNS + 1):
                for name, server in servers.items():
                    for what, value in (await _turn(name, server)).items():
                        turns[what, name] += [value] if turn else []  # the first warms up
            for (what, name), values in turns.items():
                figures[what][name].append(statistics.median(values))
            for name in ("ours", "peer"):
                reporting = partial(servers[name].task, "report", times=10_000)
                figures["10,000 reports, ms"][name].append(await milliseconds(reporting))
    return figures


async def _turn(name, server):
    """Short, so that all contenders meet the machine at the same speed."""
    # A polled job takes two requests, so the floor's job is two plain calls.
    operation, per_job = (server.plain_call, 2) if name == "floor" else (server.task, 1)
    jobs, before = JOBS_IN_A_TURN[name], _cpu_seconds(server)
    figures = {"jobs/s over HTTP": await per_second(operation, jobs * per_job, AT_ONCE) / per_job}
    figures["CPU for a job, ms"] = 1000 * (_cpu_seconds(server) - before) / jobs
    if name != "floor":
        figures["call to completed, ms"] = await median_milliseconds(server.task, 30)
    return figures


def _cpu_seconds(server):
    return sum(server.process.cpu_times()[:2])


async def idle(name):
    async with started(name) as server:
        for _ in range(20):
            await server.plain_call()
        await asyncio.sleep(2)
        before = _cpu_seconds(server)
        await asyncio.sleep(IDLE_SECONDS)
        used = _cpu_seconds(server) - before
        return {"idle, % of a core": 100 * used / IDLE_SECONDS, "idle, MiB": server.process.memory_info().rss / 2**20}


async def watching(name):
    alone = await _delays(jobs=1, watchers=1, stages=40, pause=0.11)
    crowd = await _delays(jobs=100, watchers=10, stages=8, pause=1.0)
    return {
        "progress to one watcher, median ms": statistics.median(alone),
        "progress to 1,000 watchers, p99 ms": statistics.quantiles(crowd, n=100)[-1],
    }


async def _delays(jobs, watchers, stages, pause):
    """Milliseconds from each `job.progress()` to each of the job's watchers. The jobs' reports are spread evenly."""
    delays = []
    async with started("ours", "--wide") as server:

        async def watch(job_id, opened):
            async for message in server.messages("jobs/watch", {"jobId": job_id}):
                if message.get("method") == "notifications/job/started":
                    opened.set()
                elif message.get("method") == "notifications/job/progress":
                    delays.append(1000 * (time.time() - float(message["params"]["stage"])))

        async with asyncio.TaskGroup() as group:
            for number in range(jobs):
                task = await server.call("stages", WITH_TASKS, count=stages, pause=pause, offset=pause * number / jobs)
                for _ in range(watchers):
                    group.create_task(watch(task["taskId"], opened := asyncio.Event()))
                    await opened.wait()
            await server.call("release", {})
    assert len(delays) == jobs * watchers * stages, len(delays)
    return delays
