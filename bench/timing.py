"""The two ways in which anything here is timed, and the versions to time."""

import asyncio
import os
import statistics
import time
from pathlib import Path

# BENCH_BASELINE names the `src` folder of another version, which some groups then measure in the same run.
SOURCES = {"ours": Path(__file__).parent.parent / "src"}
if baseline := os.environ.get("BENCH_BASELINE"):
    SOURCES["baseline"] = Path(baseline)


async def per_second(operation, count, at_once):
    left = iter(range(count))

    async def repeat():
        for _ in left:
            await operation()

    began = time.perf_counter()
    await asyncio.gather(*(repeat() for _ in range(at_once)))
    return count / (time.perf_counter() - began)


async def milliseconds(operation):
    began = time.perf_counter()
    await operation()
    return 1000 * (time.perf_counter() - began)


async def median_milliseconds(operation, count):
    return statistics.median([await milliseconds(operation) for _ in range(count)])
