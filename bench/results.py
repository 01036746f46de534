"""What a long list costs as a result. Each size runs in a fresh process, as peak memory never falls."""

import asyncio
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp_jobs import JobServer

SIZES = {"5,000,000 items": 5_000_000, "500,000 items": 500_000}


def _peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


async def _in_this_process(count, folder):
    server = JobServer("results", ledger=f"{folder}/jobs.db", log_level="ERROR")
    items = [*range(10**6, 10**6 + count)]  # of seven digits each, so that the JSON grows as the count does

    @server.job()
    async def listed() -> list[int]:
        return items

    async with server.jobs as jobs:
        before, began, stall = _peak(), time.perf_counter(), 0.0
        ending = asyncio.ensure_future(jobs.wait((await jobs.submit("listed")).job_id))
        while not ending.done():
            turn = time.perf_counter()
            await asyncio.sleep(0.001)
            stall = max(stall, time.perf_counter() - turn)
        took, grown = time.perf_counter() - began, _peak() - before
        assert await jobs.result(ending.result().job_id) == items
    size = len(json.dumps(items, separators=(",", ":")))
    return {
        "a list result, s": took,
        "the loop's longest stall, ms": 1000 * stall,
        "peak memory, times the result's JSON": grown / size,
        "on disk, times the result's JSON": sum(file.stat().st_size for file in Path(folder).glob("*.db")) / size,
    }


async def measure(name):
    # On Linux a process inherits the peak of the one that forked it, so a small shell stands between.
    command = ["sh", "-c", '"$@" || exit', "sh", sys.executable, "-m", "bench.results", str(SIZES[name])]
    return json.loads(await asyncio.to_thread(subprocess.check_output, command))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(asyncio.run(_in_this_process(int(sys.argv[1]), folder))))
