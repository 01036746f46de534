"""The common test server, with what a fleet's tests need. With $TEST_BROKER set, its jobs run on Celery."""

import os
import time
from contextlib import asynccontextmanager

from mcp.server.mcpserver import Context

from mcp_jobs import BlockingJob, Job
from tests.core.files.app import copy
from tests.support import app as common
from tests.support.app import note, passed


@asynccontextmanager
async def lifespan(server):
    yield {"pid": os.getpid()}
    note(os.environ.get("TEST_LIFESPANS"), f"closed {os.getpid()}")


async def where(job: Job, label: str = "", effects: str = "") -> dict[str, int]:
    note(effects, label)
    return {"pid": os.getpid(), "lifespan": job.lifespan_context["pid"]}


async def flaky(job: Job) -> int:
    if job.attempt == 1:
        raise RuntimeError("the first attempt fails")
    return job.attempt


async def booking(effects: str, gate: str, job: Job) -> None:
    await job.step("book", str, effects)
    job.progress(50, stage="Booked")
    await passed(gate)


def unbook(job):
    note(job.steps["book"], "undone")


async def one_at_a_time(effects: str, number: int, gate: str) -> None:
    note(effects, "in")
    await passed(gate)
    note(effects, "out")


async def interview(ctx: Context, job: Job) -> list[str]:
    job.write("notes", "Asked. ")
    job.write("notes", (await ctx.elicit("Ready?", common.Confirmation)).action)
    return await job.messages("look")


async def fan(count: int, job: Job) -> int:
    await job.sleep("nap", 0.1)
    return sum(await job.map("sums", "add", [{"a": n, "b": 0} for n in range(count)], concurrency=2))


def deaf(job: BlockingJob) -> None:
    """A thread that reaches no checkpoint, so nothing can stop it."""
    job.progress(stage="Waiting")
    time.sleep(600)


def new_celery(broker):
    from celery import Celery

    celery = Celery("fleet", broker=broker, set_as_current=False)
    celery.conf.task_default_queue = os.environ.get("TEST_QUEUE", "celery")
    return celery


def build(celery=None, without=(), **options):
    if celery:
        from mcp_jobs.celery import CeleryEngine

        options["engine"] = CeleryEngine(celery, queues={"elsewhere": f"{celery.conf.task_default_queue}.other"})
    server = common.build(lifespan=lifespan, **options)
    for name in {"where", "elsewhere"}.difference(without):
        server.job(name, wait=0)(where)
    server.job(wait=0)(deaf)
    server.job(steerable=True)(interview)
    server.job()(copy)
    server.job(wait=0)(fan)
    server.job(retries=1)(flaky)
    server.job(cleanup=unbook)(booking)
    server.job(concurrency=1)(one_at_a_time)
    return server


if "TEST_PATIENT_STOP" in os.environ:  # a busy machine may need more than half a second for a last write and message
    from mcp_jobs.celery import outbox
    from mcp_jobs.worker import worker

    worker.LAST_WRITE_WAIT = outbox.LAST_SEND_WAIT = 30

celery = new_celery(os.environ["TEST_BROKER"]) if "TEST_BROKER" in os.environ else None
server = build(celery, **common.options_from_environment())

if __name__ == "__main__":
    common.serve(server, stateless_http=True)
