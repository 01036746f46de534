"""A stdio server for every launcher. $TEST_FRAMEWORK chooses FastMCP, and $TEST_OPTIONS holds the options."""

import os
import threading
from contextlib import asynccontextmanager
from pathlib import Path

from mcp_jobs import Job, JobServer, Snooze
from mcp_jobs.core.lifetime import role, runtime
from tests.core.detach.hosting import connect_to_host
from tests.support.app import add, confirm, die, note, options_from_environment, passed

RELEASE = os.environ.get("TEST_RELEASE", "1")
alive = set()
# So that a test need not race these times.
role.STDIO_GRACE = float(os.environ.get("TEST_STDIO_GRACE", role.STDIO_GRACE))
runtime.PROBE_LIFETIME = float(os.environ.get("TEST_PROBE_LIFETIME", runtime.PROBE_LIFETIME))


@asynccontextmanager
async def lifespan(_):
    if claimed := os.environ.get("TEST_ONLY_ONCE"):
        Path(claimed).touch(exist_ok=False)
    alive.add("lifespan")
    try:
        yield {}
    finally:
        alive.remove("lifespan")


@asynccontextmanager
async def mounted_lifespan(_):
    alive.add("mounted")
    yield {}
    alive.remove("mounted")


async def long_step(gate: str, effects: str, job: Job) -> dict:
    async def work():
        note(effects, os.getpid())
        await passed(gate)

    await job.step("long", work)
    return {"attempt": job.attempt, "pid": os.getpid(), "release": RELEASE, "alive": sorted(alive)}


async def step_by_step(gate: str, effects: str, job: Job) -> int:
    """Each attempt stores a step that is new."""
    await job.step(f"step {job.attempt}", int)
    note(effects, job.attempt)
    await passed(gate)
    return job.attempt


async def snooze(seconds: float, gate: str, job: Job) -> int:
    if job.attempt == 1:
        await passed(gate)
        raise Snooze(seconds)
    return os.getpid()


async def sleep(seconds: float, job: Job) -> int:
    await job.sleep("nap", seconds)
    return os.getpid()


async def family(gate: str, seconds: float, job: Job) -> list[int]:
    await passed(gate)
    return [*await job.map("naps", sleep, [{"seconds": seconds}] * 3, concurrency=2), os.getpid()]


async def tick() -> None:
    note(os.environ["TEST_TICKS"], os.getpid())


async def leave_a_thread() -> int:
    threading.Thread(target=threading.Event().wait, daemon=False).start()
    return os.getpid()


if os.environ.get("TEST_FRAMEWORK") == "fastmcp":
    from fastmcp import FastMCP

    from mcp_jobs.fastmcp import attach

    server = FastMCP("test", lifespan=lifespan)
    jobs = attach(server, **options_from_environment())
    server.mount(FastMCP("mounted", lifespan=mounted_lifespan))
else:
    server = jobs = JobServer("test", lifespan=lifespan, log_level="WARNING", **options_from_environment())

for handler in (long_step, step_by_step, snooze, sleep, family, leave_a_thread, confirm, die, add):
    jobs.job(wait=0)(handler)
if "TEST_TICKS" in os.environ:
    jobs.job(cron="* * * * * *")(tick)


def main():
    connect_to_host()
    server.run()


if __name__ == "__main__":
    main()
