"""The third ledger on record, from 0.2.0 on: the kinds of job that format 3 added. It uses only public names.

`test_journals.py` says what must become of each job. The records name this module's classes, so it cannot be moved.
Run as a program, it is a stdio server on a default ledger, where jobs keep to their environment.
"""

import asyncio
import math
import os
import sys
from collections import Counter, deque
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path, PurePosixPath
from urllib.error import URLError
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import SecretStr, ValidationError

from mcp_jobs import Job, JobError, JobServer
from tests.released.in_flight import CENTURY, KEY, OWNER, Sure
from tests.released.suspended import FOLDER, LONG, Dog, Scene, asks, stored_files
from tests.support.bare_host import BareHost, data_folder
from tests.support.waiting import until

LEDGER = Path("mcp-jobs", "old.db")  # where the default ledger lies in a data folder
TOKEN = "a made-up token"
PRIORITIES = [0, -1, 5]


class Declined(Exception):
    def __init__(self, *, cents):
        super().__init__(f"{cents} cents")
        self.cents = cents


class Size(Enum):
    LARGE = 3


@dataclass
class Parcel:
    size: Size


VALUES = [
    *(Decimal("1.10"), UUID(int=1), PurePosixPath("/a"), b"\xff", math.inf, timedelta(days=1), (1, 2), {3}),
    *({1: "one", (2, 3): None}, Counter("aa"), deque([1], 5), Parcel(Size.LARGE), Dog(name="Rex", tricks=3)),
    datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Berlin")),
]


def new_server(ledger, files):
    options = {"owner": OWNER, "retention": CENTURY, "grace": 0, "log_level": "ERROR", "lease": 5, "secret_key": KEY}
    return JobServer("old", ledger=ledger, files=files, public_url="https://old.example", **options)


async def ask(job, by="caller"):
    return (await job.ask("sure", "Sure?", Sure, by=by, timeout=CENTURY)).ok


def build(ledger, files, effects, stalls=False):
    """Each step that runs adds "JOB KEY" to `effects`. Without `stalls`, a step that ran again would end otherwise."""
    server = new_server(ledger, files)

    def step(job, key, work):
        async def run():
            effects.append(f"{job.id} {key}")
            return await work() if stalls else "again"

        return job.step(key, run)

    def giving(value, after=0):
        return lambda: asyncio.sleep(after, value)

    def raising(error):
        async def work():
            raise error

        return work

    @server.job()
    async def falls_back(job: Job) -> list:
        seen = []
        try:
            await step(job, "card", raising(Declined(cents=5)))
        except Declined as error:
            seen.append(error.cents)
        try:
            await step(job, "fetch", raising(URLError(ConnectionRefusedError(111, "Refused"))))
        except URLError as error:
            seen.append(error.reason.errno)
        try:
            await step(job, "parse", lambda: asyncio.to_thread(Sure, ok="perhaps"))
        except ValidationError as error:
            seen.append(error.errors()[0]["input"])
        return [*seen, await step(job, "invoice", giving("sent")), await ask(job)]

    @server.job()
    async def races(job: Job) -> list:
        """The first to begin loses, so an attempt that ignored the order would have another winner."""
        delays = {"canceled": LONG, "second": 0.5, "first": 0}
        tasks = {key: asyncio.create_task(step(job, key, giving(key, after))) for key, after in delays.items()}
        order = [await ended for ended in asyncio.as_completed([tasks["second"], tasks["first"]])]
        tasks["canceled"].cancel()
        await asyncio.wait(tasks.values())
        await ask(job)
        return [*order, tasks["canceled"].cancelled()]

    @server.job()
    async def times_out(job: Job) -> list:
        outcomes = []
        for key, limit in {"early": 0.2, "late": LONG}.items():
            try:
                async with asyncio.timeout(limit):
                    outcomes.append(await job.receive(key, str, timeout=LONG))
            except TimeoutError:
                outcomes.append("timed out")
                job.progress(stage="Timed out")
        return outcomes

    @server.job()
    async def builds(job: Job) -> list:
        word = {"WORD": "then" if stalls else "now"}
        built = await job.run("build", ["sh", "-c", "echo built $WORD"], env=word)
        try:
            await job.run("lint", ["sh", "-c", "echo linted $WORD; exit 3"], env=word)
        except JobError as error:
            failure = [error.code, error.message.splitlines()[-1]]
        tested = await job.run("test", ["sh", "-c", "echo tested $WORD; [ $WORD = now ] || sleep 60"], env=word)
        return [built.status, built.tail, built.log.name, *failure, tested.tail]

    @server.job(concurrency=1)
    async def queued(priority: int) -> None:
        effects.append(f"priority {priority}")

    @server.job()
    async def asks_a_person(job: Job) -> bool:
        return await ask(job, by="user")

    @server.job()
    async def keeps_values(job: Job) -> str:
        values = await step(job, "values", giving(VALUES))
        await ask(job)
        return repr(values)

    @server.job()
    async def holds_a_secret(token: SecretStr, job: Job, waits: bool = True) -> str:
        header = await step(job, "header", giving(f"Bearer {token.get_secret_value()}"))
        return header if not waits or await ask(job) else ""

    return server


@asynccontextmanager
async def on_stdio(ledger, files, target):
    """The server's environment is `TARGET` alone, so that it is the same on every machine."""
    command = [sys.executable, "-m", "tests.released.journals", Path(ledger).parents[1], files]
    async with BareHost(command, {"TARGET": target}) as host:
        await host.greet()

        async def call(tool, **arguments):
            return (await host.call(tool, arguments))["structuredContent"]

        yield call


def serve(data, files):
    server = new_server(None, files)

    @server.job(wait=30)
    async def where(job: Job) -> str:
        await ask(job)
        return os.environ["TARGET"]

    os.environ.update(data_folder(data))  # only now, as the server has noted its environment
    os.chdir(FOLDER)
    server.run()


async def write(store, files):
    """The ledger as a kill would leave it. Only a default ledger has environments, and that is always SQLite."""
    ids = {}
    if store.back_end == "sqlite":
        async with on_stdio(store.location, files, "staging") as call:
            ids["in staging"] = (await call("where"))["jobId"]
    async with build(store.location, files, [], stalls=True).jobs as jobs:
        scene = Scene(jobs, None)
        for tool in ("falls_back", "races", "asks_a_person", "keeps_values"):
            await scene.start(tool, tool, {}, asks("sure"))
        await scene.start("times_out", "times_out", {}, lambda job: job.stage == "Timed out" and job.waiting_for)
        await scene.start("sealed step", "holds_a_secret", {"token": TOKEN}, asks("sure"))
        await scene.start("sealed result", "holds_a_secret", {"token": TOKEN, "waits": False}, lambda job: job.ended)
        await jobs.pause("queued")
        for priority in PRIORITIES:
            await scene.start(f"priority {priority}", "queued", {"priority": priority}, bool, priority=priority)
        await scene.start("builds", "builds", {}, bool)
        await until(lambda: _has_begun_to_test(jobs, scene.ids["builds"]))
        ids |= scene.ids
        snapshots = {name: (await jobs.get(job_id)).to_wire() for name, job_id in ids.items()}
        record = store.dump(), {"jobs": ids, "snapshots": snapshots, "files": stored_files(files)}
        await jobs.cancel(ids["builds"])  # or its command would outlive the recording
        await jobs.wait(ids["builds"])
        return record


async def _has_begun_to_test(jobs, job_id):
    async for event in jobs.events(job_id):
        if event.type == "job.partial" and event.key == "test":
            return True
    return False


if __name__ == "__main__":
    serve(*sys.argv[1:])
