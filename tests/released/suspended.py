"""The second ledger on record, from 1b26412 on: a job of every kind that can be in flight. It uses only public names.

`build` is the server, and `write` brings a release to fill its ledger. `test_suspended.py` says what must become of
each job. The records name this module's models, so it cannot be moved.
"""

import asyncio
import math
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mcp import Client
from mcp.types import ResourceLink
from pydantic import BaseModel

from mcp_jobs import InputFile, Job, JobError, JobsClient, JobServer
from tests.released.in_flight import CENTURY, OWNER, Sure
from tests.support.waiting import snapshot_where, until

FOLDER = "/"  # a call's job runs only in its working folder, so this is one that every machine has
LONG = CENTURY // 4
SOON = 60  # seconds: longer than recording takes, and over by the time that a test opens the record
YES = {"ok": True}


class Animal(BaseModel):
    name: str


class Dog(Animal):
    tricks: int


def build(ledger, files, effects, cron, stalls=False):
    """Each step that runs adds "JOB KEY" to `effects`. With `stalls`, it is the server that wrote the ledger."""
    options = {"owner": OWNER, "retention": CENTURY, "grace": 0, "log_level": "ERROR", "lease": 30}
    server = JobServer("old", ledger=ledger, files=files, public_url="https://old.example", **options)
    first_ids, failed_once = {}, set()

    def step(job, key, value=None, text=None):
        async def run():
            effects.append(f"{job.id} {key}")
            if text:
                job.write("story", text)
            return value

        return job.step(key, run)

    def attach(job, key, data, name):
        async def run() -> ResourceLink:
            effects.append(f"{job.id} {key}")
            return await job.attach(data, name)

        return job.step(key, run)

    async def ask(job, key):
        return (await job.ask(key, f"{key}?", Sure, timeout=CENTURY)).ok

    async def stall(job):
        if stalls:
            job.progress(stage="Stalled")
            await asyncio.Event().wait()

    async def code_of(wait):
        try:
            return await wait
        except JobError as error:
            return error.code

    @server.job()
    async def nap(seconds: int, job: Job) -> list:
        before = await step(job, "before", job.attempt)
        await job.sleep("over", 0.01)
        await job.sleep("nap", seconds)
        return [before, await step(job, "after", "awake")]

    @server.job(listed=False)
    async def part(number: int, job: Job, does: str = "work") -> int:
        await step(job, f"part {number}")
        if does == "ask":
            await ask(job, "sure")
        if does == "fail" or (does == "fail once" and stalls and number not in failed_once):
            failed_once.add(number)
            raise JobError("broken", "It broke.")
        return number

    @server.job()
    async def tree(job: Job) -> list:
        one = await job.call("one", part, {"number": 1})
        kinds = ["work", "fail", "ask", "work", "ask", "work", "work"]
        each = [{"number": number, "does": does} for number, does in enumerate(kinds, 2)]
        parts = await job.map("parts", part, each, concurrency=2, errors="collect")
        return [one, *(found.code if isinstance(found, JobError) else found for found in parts)]

    @server.job()
    async def called_back(job: Job) -> list:
        job.partial("url", url := await step(job, "url", job.callback_url("late")))
        got = [await job.receive(key, int, timeout=LONG) for key in ("read", "late", "early")]
        return [*got, url == job.callback_url("late")]

    @server.job(exclusive="repo:{repo}")
    async def take_turn(repo: str, job: Job) -> int:
        await step(job, "begin")
        got = await job.receive("go", int, timeout=LONG)
        return await step(job, "end", got)

    @server.job()
    async def author(job: Job) -> None:
        async def cut_short():
            effects.append(f"{job.id} third")
            job.write("story", "draft " if stalls else "three ")
            await stall(job)

        job.write("story", "Grüße 😀 ")
        await step(job, "first", text="one ")
        job.write("story", "between ")
        job.write("aside", "apart")
        await step(job, "second", text="two ")
        await job.step("third", cut_short)
        job.write("story", "end")

    @server.job()
    async def pack(notes: InputFile, job: Job) -> list:
        kept = await attach(job, "kept", b"\0\xff", "kept.bin")
        await attach(job, "draft", b"draft", "report.txt")
        await attach(job, "final", b"final", "report.txt")
        await job.attach(b"at each attempt", "outside.txt")
        await ask(job, "sure")
        await attach(job, "last", b"last", "last.txt")
        return [notes.path.read_text(), (await job.open(kept)).path.read_bytes().hex()]

    @server.job(steerable=True)
    async def steered(job: Job) -> list:
        texts = []
        for key in ("first", "second"):
            await ask(job, key)
            texts.append(await job.messages(f"after {key}"))
        return texts

    @server.job()
    async def deploy(number: int, job: Job, retry_stalls: str = "") -> list:
        is_retry = first_ids.setdefault(number, job.id) != job.id
        if is_retry and retry_stalls == "at once":
            await stall(job)
        step_key = await step(job, "first", job.step_key("charge"), text="kept ")
        await attach(job, "plan", b"plan", "plan.txt")
        sure = await ask(job, "sure")
        one = await job.call("one", part, {"number": number})
        each = [{"number": number + n, "does": "fail once" if n == 2 else "work"} for n in (1, 2, 3)]
        parts = await job.map("parts", part, each, concurrency=1)
        await stall(job)
        await step(job, "last", text="new")
        return [step_key == job.step_key("charge"), sure, one, *parts]

    @server.job()
    async def interview(job: Job) -> list:
        first = await ask(job, "first")
        rest = await job.ask_all({key: (f"{key}?", Sure) for key in ("second", "third")}, timeout=CENTURY)
        return [first, rest["second"].ok, rest["third"].ok]

    @server.job()
    async def carry_on(job: Job) -> list:
        codes = [
            await code_of(job.receive("never", int, timeout=0.01)),
            await code_of(job.ask("ignored", "Ignored?", Sure, timeout=0.01)),
            await code_of(job.call("child", part, {"number": 9, "does": "fail"})),
            await code_of(ask(job, "declined")),
        ]
        await step(job, "instead")
        await ask(job, "sure")
        return codes

    @server.job()
    async def race(job: Job) -> str:
        waits = [asyncio.create_task(job.receive(key, str, timeout=LONG)) for key in ("loser", "winner")]
        [first], [other] = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        other.cancel()
        await ask(job, "sure")
        return first.result()

    @server.job()
    async def repaired(job: Job) -> list:
        def odd_values() -> tuple[Animal, float, bytes]:
            effects.append(f"{job.id} odd")
            return Dog(name="Rex", tricks=3), math.nan, b"\xff\n"

        animal, number, data = await job.step("odd", odd_values)
        await ask(job, "sure")
        return [repr(animal), repr(number), data.hex()]

    async def undo(job: Job):
        done = await step(job, "undo first", job.steps["first"])
        await stall(job)
        await step(job, f"undo the rest of {done}")

    @server.job(cleanup=undo)
    async def give_up(job: Job) -> None:
        await step(job, "first", "the change")
        raise JobError("gave_up", "It gave up.")

    @server.job()
    async def joinable(text: str, job: Job, times: int = 2) -> str:
        await ask(job, "sure")
        return text * times

    @server.job(cron=cron, listed=False)
    async def scheduled(job: Job) -> None:
        await step(job, "scheduled")

    return server


async def call_without_a_key(server, tool, arguments):
    async with Client(server) as client:
        return (await client.call_tool(tool, arguments, meta={"mcp-jobs/wait": 0})).structured_content["jobId"]


async def write(store, files):
    """The ledger as a kill would leave it, with the store's files and what the server had told its callers by then."""
    soon = datetime.now(UTC) + timedelta(seconds=2 * SOON)
    cron, effects = f"{soon.minute} {soon.hour} {soon.day} {soon.month} *", []
    server = build(store.location, files, effects, cron, stalls=True)
    async with server.jobs as jobs, JobsClient(server) as client:
        scene = Scene(jobs, client)
        await scene.start_sleepers()
        await scene.start_receivers()
        await scene.start_writers(files.with_suffix(".txt"))
        await scene.start_askers()
        await scene.start_retries()
        await scene.start("tree", "tree", {}, lambda job: len(job.questions or ()) == 2)
        await scene.start("owes a cleanup", "give_up", {}, lambda job: job.ended)
        ids = scene.ids | {"joinable": await call_without_a_key(server, "joinable", {"text": "é"})}
        await snapshot_where(jobs, ids["joinable"], asks("sure"))
        await until(lambda: f"{ids['owes a cleanup']} undo first" in effects)
        await asyncio.sleep(1)  # nothing public shows that a cleanup's step is stored
        facts = {
            "jobs": ids,
            "cron": cron,
            "callback": (await client.partials(ids["called back"]))["url"],
            "snapshots": {name: (await jobs.get(job_id)).to_wire() for name, job_id in ids.items()},
            "files": stored_files(files),
        }
        return store.dump(), facts


def stored_files(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes().hex() for path in paths}


def asks(key):
    return lambda job: key in (job.questions or ())


def is_stalled(job):
    return job.stage == "Stalled"


class Scene:
    def __init__(self, jobs, client):
        self.jobs, self.client, self.ids = jobs, client, {}

    async def start(self, name, tool, arguments, condition, **options):
        self.ids[name] = (await self.jobs.submit(tool, arguments, owner=OWNER, **options)).job_id
        await self.until(name, condition)

    async def until(self, name, condition):
        await snapshot_where(self.jobs, self.ids[name], condition)

    async def answer(self, name, answers, condition):
        await self.jobs.answer(self.ids[name], answers)
        await self.until(name, condition)

    async def start_sleepers(self):
        now = datetime.now(UTC)
        for name, seconds in {"briefly": SOON, "for long": LONG}.items():
            naps = lambda job: job.wakes_at and job.wakes_at > now + timedelta(seconds=SOON / 2)  # noqa: E731
            await self.start(f"asleep {name}", "nap", {"seconds": seconds}, naps)
            await self.start(f"put off {name}", "nap", {"seconds": 0}, bool, at=now + timedelta(seconds=seconds))

    async def start_receivers(self):
        await self.start("called back", "called_back", {}, lambda job: job.waiting_for)
        for key, data in [("early", 3), ("late", "no number"), ("read", 1)]:
            await self.jobs.send(self.ids["called back"], key, data)
        await self.until("called back", lambda job: job.attempt > 1 and job.waiting_for)
        await self.start("holder", "take_turn", {"repo": "app"}, lambda job: job.waiting_for)
        for name in ("first in line", "second in line"):
            await self.start(name, "take_turn", {"repo": "app"}, lambda job: job.status == "pending")
        await self.start("race", "race", {}, lambda job: job.waiting_for)
        await self.jobs.send(self.ids["race"], "winner", "won")
        await self.until("race", asks("sure"))

    async def start_writers(self, notes):
        await self.start("author", "author", {}, is_stalled)
        await until(lambda: self._has_written("author", "draft "))
        notes.write_text("from a path")
        await self.start("given data", "pack", {"notes": "data:,from%20data"}, asks("sure"))
        await self.start("given a path", "pack", {"notes": notes}, asks("sure"))

    async def _has_written(self, name, text):
        return (await self.client.partials(self.ids[name]))["story"].endswith(text)

    async def start_askers(self):
        await self.start("steered", "steered", {}, asks("first"))
        await self.client.steer(self.ids["steered"], "read")
        await self.answer("steered", {"first": YES}, asks("second"))
        for text in ("unread", "also unread"):
            await self.client.steer(self.ids["steered"], text)
        await self.start("interview", "interview", {}, asks("first"))
        await self.answer("interview", {"first": {"ok": False}}, asks("third"))
        await self.answer("interview", {"second": YES}, lambda job: [*(job.questions or ())] == ["third"])
        await self.start("carries on", "carry_on", {}, asks("declined"))
        await self.answer("carries on", {"declined": None}, asks("sure"))
        await self.start("repaired", "repaired", {}, asks("sure"))

    async def start_retries(self):
        for number, name, retry_stalls in [(10, "failed", ""), (20, "early", "at once"), (30, "late", "at its end")]:
            started = await self.client.start("deploy", {"number": number, "retry_stalls": retry_stalls})
            self.ids[name] = started.job_id  # started by a call, so that its owner may retry it
            await self.until(name, asks("sure"))
            await self.answer(name, {"sure": YES}, lambda job: job.ended)
            if retry_stalls:
                self.ids[f"retry of {name}"] = (await self.client.retry(started.job_id)).job_id
                await self.until(f"retry of {name}", is_stalled)
