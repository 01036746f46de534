"""The core beside job queues: from the first submission until the last result has been checked.

Each contender gets a fresh process: `python -m bench.queues NAME LOCATION`.
"""

import asyncio
import itertools
import os
import subprocess
import sys
import tempfile
import time

from bench.timing import SOURCES, per_second

JOBS = 10_000
SUBMITTERS = 64
HUEY_WORKERS = 2
ON_SQLITE = [*SOURCES, "huey"]


async def on_sqlite(name):
    with tempfile.TemporaryDirectory() as folder:
        return {"jobs/s in the core, SQLite": await _in_a_process(name, f"{folder}/queue.db")}


async def on_postgres(url, name):
    return {"jobs/s in the core, PostgreSQL": await _in_a_process(name, url)}


async def _in_a_process(name, location):
    command = [sys.executable, "-m", "bench.queues", "ours" if name in SOURCES else name, location]
    variables = os.environ | ({"PYTHONPATH": str(SOURCES[name])} if name in SOURCES else {})
    return float(await asyncio.to_thread(subprocess.check_output, command, env=variables, timeout=300))


async def ours(location):
    from mcp_jobs import JobServer

    server = JobServer(f"bench-{os.getpid()}", ledger=location, log_level="WARNING")

    @server.job()
    async def in_a_dict(value: int) -> dict[str, int]:
        return {"value": value}

    values = itertools.count()

    async def one():
        value = next(values)
        job = await server.jobs.submit("in_a_dict", {"value": value})
        assert await server.jobs.result(job.job_id) == {"value": value}

    async with server.jobs:
        await per_second(one, 100, SUBMITTERS)
        return await per_second(one, JOBS, SUBMITTERS)


def _huey(path):
    from huey import SqliteHuey

    queue = SqliteHuey(filename=path, fsync=True, timeout=60)
    return queue, queue.task(name="echo")(lambda value: value)


async def huey_consumer(path):
    _huey(path)[0].create_consumer(workers=HUEY_WORKERS, periodic=False, initial_delay=0.001, max_delay=0.01).run()


async def huey(path):
    _, echo = _huey(path)

    def run(count):
        began = time.perf_counter()
        for value, result in enumerate([echo(value) for value in range(count)]):
            # Kept, as ours are: deleting a result would cost huey one more commit.
            assert result.get(blocking=True, max_delay=0.01, preserve=True) == value
        return count / (time.perf_counter() - began)

    consumer = subprocess.Popen([sys.executable, "-m", "bench.queues", "huey_consumer", path])
    try:
        run(100)
        return run(JOBS)
    finally:
        consumer.kill()
        consumer.wait()


async def procrastinate(url):
    import logging

    from procrastinate import App, PsycopgConnector

    logging.disable(logging.WARNING)
    app = App(connector=PsycopgConnector(conninfo=url, max_size=10))
    done, values = {}, itertools.count()

    @app.task(name="echo")
    async def echo(value):
        done[value].set_result(value)  # it stores no results, so this is all that there is to check

    async def one():
        value = next(values)
        done[value] = asyncio.get_running_loop().create_future()
        await echo.defer_async(value=value)
        assert await done[value] == value

    async with app.open_async():
        if not await app.check_connection_async():
            await app.schema_manager.apply_schema_async()
        worker = asyncio.create_task(app.run_worker_async(concurrency=32, install_signal_handlers=False))
        await per_second(one, 100, SUBMITTERS)
        rate = await per_second(one, JOBS // 4, SUBMITTERS)
        worker.cancel()
        await asyncio.wait([worker])
    return rate


if __name__ == "__main__":
    contenders = {each.__name__: each for each in (ours, huey, huey_consumer, procrastinate)}
    print(asyncio.run(contenders[sys.argv[1]](sys.argv[2])))
