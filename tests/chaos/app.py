"""The server under test. Its handlers write down what they do, and sign what they report with their attempt."""

import asyncio
import time
from functools import partial
from typing import Any

from celery import Celery

from mcp_jobs import BlockingJob, Job, JobError, Snooze
from mcp_jobs.celery import CeleryEngine
from mcp_jobs.ledger import batch
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.server.callers import owners
from mcp_jobs.worker import worker
from tests.chaos import choices, outputs, waits
from tests.chaos.journal import Journal
from tests.chaos.ousting import Ousting
from tests.support.app import Confirmation, new_server


class Work:
    """One attempt. A step's value is the attempt that ran it, so a second run would show in the result too."""

    def __init__(self, journal, job, steps):
        self._note = partial(journal.write, job=job.id, attempt=job.attempt)
        self._job = job
        self._steps = steps
        self._values = {}
        job.summary = f"attempt {job.attempt}"
        self._note("handler ran")

    def begin(self, step):
        self._note("step ran", step=step)
        return self._job.attempt

    def stored(self, step, value):
        self._note("step stored", step=step, value=value)
        self._values[step] = value
        self._job.progress(len(self._values), self._steps, message=self._job.summary)
        if int(step) % 3 == 2:
            self._job.partial(step, self._job.summary)

    def result(self, number):
        return {"number": number, "attempt": self._job.attempt, "steps": self._values}


def add_tools(server, journal, ousting):
    async def work(number: int, kind: str, steps: int, pause: float, job: Job) -> dict[str, Any]:
        work = Work(journal, job, steps)

        async def run(step):
            value = work.begin(step)
            await asyncio.sleep(pause)
            return value

        async def take(step):
            work.stored(step, await job.step(step, run, step))

        await take("0")
        await half_way(kind, job)
        await waits.wait_as(kind, number, job, journal)
        if kind == "choosing":
            await choices.choose(job, journal)
        if kind == "parallel":
            await asyncio.gather(*(take(str(step)) for step in range(1, steps)))
        else:
            for step in range(1, steps):
                await take(str(step))
        return work.result(number)

    async def work_in_turn(number: int, kind: str, steps: int, pause: float, key: int, job: Job) -> dict[str, Any]:
        return await work(number, kind, steps, pause, job)

    def work_blocking(number: int, kind: str, steps: int, pause: float, job: BlockingJob) -> dict[str, Any]:
        work = Work(journal, job, steps)

        def run(step):
            value = work.begin(step)
            time.sleep(pause)
            return value

        for step in map(str, range(steps)):
            work.stored(step, job.step(step, run, step))
        return work.result(number)

    async def work_ousted(number: int, kind: str, steps: int, pause: float, job: Job) -> dict[str, Any]:
        work = Work(journal, job, steps)
        await ousting.step(job, work)
        return work.result(number)

    async def clean_up(job):
        await asyncio.sleep(0.05)  # long enough to be interrupted now and then
        journal.write("cleaned up", job=job.id)

    # `recover` is far above the default, as one job may meet many faults here and must still complete.
    server.job(retries=1, recover=100, cleanup=clean_up)(work)
    server.job(recover=100, cleanup=clean_up)(work_blocking)
    if ousting:
        server.job(recover=100, cleanup=clean_up)(work_ousted)
    server.job(recover=100, cleanup=clean_up, exclusive="turn:{key}")(work_in_turn)
    waits.add_tools(server, journal)
    outputs.add_tools(server, journal, partial(Work, journal), clean_up)
    server.job("work_once", recover=0, cleanup=clean_up)(work)


async def half_way(kind, job):
    if kind == "flaky" and job.attempt == 1:
        raise RuntimeError("A planned failure.")
    if kind == "snooze" and job.attempt <= 2:
        raise Snooze(0.3)
    if kind == "refuse":
        raise JobError("refused", "A planned refusal.")
    if kind == "ask":
        await job.ask("go", "Go on?", Confirmation)
    if kind == "slow":
        job.warn("This one is slow.")


def take_fencing_out():
    """Let a worker that has lost its job write on, to show that the checker notices."""

    obey = worker._obey
    JobRow.check_fence = lambda row, fence: None
    worker._obey = lambda attempt, fence, cancel_requested: obey(attempt, attempt.claim.fence, cancel_requested)
    batch._REPLACEABLE = ("",)  # or a step that is stored twice would keep its first value


def build(folder, ledger, lease, unfenced, celery, **of_stdio):
    if unfenced:
        take_fencing_out()
    owners.LOCAL = "nobody"  # a reader of the scheduled jobs must be "local", which no remote caller can otherwise be
    options = {"grace": 0.3, "secret_key": "a made-up key for the chaos run", "engine": celery and CeleryEngine(celery)}
    options |= {"public_url": waits.PUBLIC_URL, "owner": waits.owner_of} | of_stdio
    options |= {"files": folder / "files"} if ledger.startswith("postgres") else {}
    server = new_server("chaos", auth=True, webhooks={"allow": ["127.0.0.1"]}, ledger=ledger, lease=lease, **options)
    # Only a member of the fleet can be ousted.
    add_tools(server, Journal(folder / "handlers.jsonl"), None if of_stdio else Ousting(folder))
    return server


def serve(port, broker, **settings):
    build(celery=broker and Celery(broker=broker), **settings).run("streamable-http", port=port)


def work_for_celery(pool, slots, broker, **settings):
    celery = Celery(broker=broker)
    build(celery=celery, **settings)
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    celery.worker_main(["--quiet", "worker", f"--pool={pool}", f"--concurrency={slots}", *quiet])
