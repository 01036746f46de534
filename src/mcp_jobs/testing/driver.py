"""`harness`, and the `Harness` that it yields."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json

from mcp_jobs.core.api.messages import Messages
from mcp_jobs.core.api.secrets import opened_result
from mcp_jobs.core.files.service import required
from mcp_jobs.core.jobs import Jobs
from mcp_jobs.core.lifetime.core import State
from mcp_jobs.core.options import DEFAULT_CONCURRENCY
from mcp_jobs.handler.definition.spec import checked_seconds
from mcp_jobs.ledger import files, journal
from mcp_jobs.ledger.journal import finished_steps
from mcp_jobs.ledger.operator import retry
from mcp_jobs.ledger.record.places import Place, has_retired, place_of
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.ledger.record.state import NEVER
from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.errors import Duration, not_found
from mcp_jobs.model.events import AnyJobEvent, parse_event
from mcp_jobs.model.snapshot import Snapshot
from mcp_jobs.model.values.codec import json_of
from mcp_jobs.model.values.numbers import WITH_NUMBERS
from mcp_jobs.server.sdk.job_server import JobServer
from mcp_jobs.testing.crashes import CrashingWriter, Script
from mcp_jobs.testing.record import JobRecord
from mcp_jobs.worker.sealing import Sealer

Answers = Mapping[str, Mapping[str, Any] | BaseModel | None]
StepKeys = str | Iterable[str]

LEASE = 100 * 24 * 3600.0  # never due for renewal, which could revive a lease that a crash has let go
MOST_WAITS = 200  # back-offs and snoozes of the job itself
MOST_ROUNDS = 2000
POLL = 0.002
AGENTS_APPROVAL = re.compile(r"/tool:.+:\d+/approval$")


class Harness:
    """Runs one server's jobs in a test. Get it from `harness`. All of `server.jobs` works beside it."""

    def __init__(self, jobs: Jobs, scripts: dict[str, Script]) -> None:
        self._jobs = jobs
        self._runtime = jobs._core.runtime
        self._scripts = scripts
        self._runtime.worker.throttles.pause = self.advance

    async def run(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        owner: str | None = "local",
        answers: Answers | None = None,
        crash_after: StepKeys = (),
        crash_in: StepKeys = (),
        crash_everywhere: bool = False,
    ) -> JobRecord:
        """Run a job of `tool` to its end, skipping sleeps and back-offs, and return its record.

            job = await h.run("order", {"cents": 500}, answers={"sure": {"ok": True}}, crash_everywhere=True)

        It is `start`, which explains the arguments, and then `finish`. A job that fails raises nothing until you read
        the record's `result`.
        """
        crashes: dict[str, Any] = {
            "crash_after": crash_after,
            "crash_in": crash_in,
            "crash_everywhere": crash_everywhere,
        }
        return await self.finish(await self.start(tool, arguments, owner=owner, answers=answers, **crashes))

    async def start(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        owner: str | None = "local",
        answers: Answers | None = None,
        crash_after: StepKeys = (),
        crash_in: StepKeys = (),
        crash_everywhere: bool = False,
    ) -> str:
        """Start a job of `tool`, and return its id. Bad arguments raise `JobError`.

        Args:
            arguments: The handler's arguments, by name.
            owner: Whose job it is. None is an anonymous caller.
            answers: What to answer when the job or a child of it asks, by the question's key. None declines.
            crash_after: The keys of steps after which the worker is lost, once each. The step's value is stored.
            crash_in: The keys of steps that do their work, but lose their worker before the value is stored.
            crash_everywhere: Lose the worker once in and once after each step, also in children, at no cost to
                `recover`. `finish` then fails if a finished step comes again with other arguments, or not at all.
                It also fails if the handler runs an agent but cannot resume, because it takes no `Job`.
        """
        script = Script(dict(answers or {}), crash_after=_listed(crash_after), crash_in=_listed(crash_in))
        script.crashed = {} if crash_everywhere else None
        job = await self._jobs.submit(tool, arguments, owner=owner)
        self._scripts[job.job_id] = script  # this task is woken before the handler's is created
        return job.job_id

    async def settle(self, job_id: str) -> JobRecord:
        """Return the job's record once it has ended, waits for the clock, or asks a question that has no answer."""
        return await self._record_of(await self._standstill(job_id))

    async def finish(self, job_id: str) -> JobRecord:
        """Return the job's record once it has ended and been cleaned up. The clock is moved past each wait.

        Raises:
            AssertionError: If the job asks a question that has no answer, does not end, misses a planned crash,
                or completes without asking for an agent's approval that is among the `answers`.
        """
        waits = 0
        for rounds in count():
            row = await self._standstill(job_id)
            if questions := row.questions:
                asked = "; ".join(f"{key!r} ({question['message']})" for key, question in questions.items())
                raise AssertionError(f"{row.tool} asks {asked}. Give `answers`, or use `start` and `settle`.")
            if has_retired(row):
                break
            if waits == MOST_WAITS or rounds == MOST_ROUNDS:
                said = row.snapshot.get("message", "")
                raise AssertionError(f"{row.tool} has not ended after {rounds} waits. Use `settle`. {said}")
            waits += place_of(row) is Place.ASLEEP
            await self.advance(max(await self._next_time(row) - self._runtime.ledger.now(), 0))
        record = await self._record_of(row)
        _check(row.tool, record, self._scripts.get(job_id, Script()))
        return record

    async def steer(self, job_id: str, message: str) -> None:
        """Send the job a text, as the tool `job_steer` does. The handler reads it with `job.messages`."""
        await Messages(self._jobs._core).steer(await self._jobs._find(job_id, EVERYONE), message)

    async def retry(self, job_id: str) -> JobRecord:
        """Retry a failed or canceled job with its finished steps, `finish` the new job, and return its record.

        The new job gets the `answers` that the old one did not use.
        """
        ledger, row = self._runtime.ledger, await self._standstill(job_id)
        if error := retry.refusal(row):
            raise error
        new = await ledger.write(await retry.retry_start(ledger, row, keep_steps=True))
        self._scripts[new.id] = Script(self._scripts.get(job_id, Script()).answers)
        return await self.finish(new.id)

    async def advance(self, seconds: Duration) -> None:
        """Move the ledger's clock forward by seconds or a `timedelta`.

        That clock times sleeps, back-offs, deadlines, questions, schedules and retention. It does not move
        `time.time()`, `asyncio.sleep` or an attempt's `timeout`.
        """
        runtime = self._runtime
        runtime.ledger.skew += checked_seconds("seconds", seconds, zero=True)
        now, held = runtime.ledger.now(), runtime.worker.claimant.leases
        runtime.timekeeper.wake()
        while any(
            due_at <= now and (job_id, fence) not in held
            for job_id, due_at, fence in await runtime.ledger.next_due(len(held) + 1)
        ):
            await asyncio.sleep(POLL)
        await runtime.scheduler.tick()

    async def _next_time(self, row: JobRow) -> float:
        """Of whatever the job waits for, which may be a child or the holder of its key."""
        if not _waits_for_others(row) and row.due_at:
            return row.due_at
        due = await self._runtime.ledger.next_due(1)
        return float(due[0][1]) if due and due[0][1] < NEVER else 0.0

    async def _others_are_moving(self) -> bool:
        ledger = self._runtime.ledger
        await ledger.delivered()
        due = await ledger.next_due(1)
        moving = (due and due[0][1] <= ledger.now()) or await ledger.any_queued()
        return bool(moving or ledger.committing or self._runtime.worker.claimant.leases)

    async def _standstill(self, job_id: str) -> JobRow:
        script = self._scripts.get(job_id, Script())
        while True:
            if (row := await self._runtime.ledger.job(job_id)) is None:
                raise not_found(job_id)
            if answers := _scripted_answers(row, script):
                await self._jobs.answer(job_id, answers)
            elif (
                row.is_overrun
                or (place_of(row) in (Place.QUEUED, Place.HELD) and row.status != "waiting")
                or (row.due_at and row.due_at <= self._runtime.ledger.now())
            ):
                await asyncio.sleep(POLL)  # not a wake-up: a cleanup changes the row without an event
            elif not _waits_for_others(row):
                return row
            elif await self._others_are_moving():
                await asyncio.sleep(POLL)
            elif (latest := await self._runtime.ledger.job(job_id)) and not latest.differs_from(row):
                return row

    async def _record_of(self, row: JobRow) -> JobRecord:
        ledger = self._runtime.ledger
        await ledger.delivered()  # a commit can be read before it is logged and counted
        events: list[AnyJobEvent] = []
        while page := await ledger.events(row, events[-1].sequence if events else 0):
            events += [parse_event(from_json(body)) for body in page]
        sealer = Sealer(self._runtime.options.vault)
        entries = [*map(sealer.open_entry, await journal.read(ledger.database, row.number))]
        steps = {step.key: from_json(json_of(step.value)) for step in finished_steps(entries)}
        payloads = await (opened_result(self._runtime, row) if row.has_sealed_result else ledger.payloads(row))
        traceback, result = await ledger.payload(row, "traceback"), payloads.get(WITH_NUMBERS) or payloads.get("result")
        store, attached = required(self._runtime.files).shelf.store, await files.attached(ledger.database, row)
        paths = {file["name"]: path for file in attached if (path := store.path_of(file))}
        snapshot = Snapshot.model_validate(await files.whole_snapshot(ledger.database, row))
        return JobRecord(snapshot, events, steps, traceback.decode() if traceback else None, result or None, paths)


@asynccontextmanager
async def harness(server: JobServer | Jobs) -> AsyncIterator[Harness]:
    """Run a server's jobs in this process, inside its lifespan, on an empty ledger that is deleted afterwards.

        async def test_add():
            async with harness(server) as h:
                job = await h.run("add", {"a": 1, "b": 2})
            assert job.result == 3

    For a FastMCP server, pass what `attach` returned. Enter the harness before any client of the server.
    """
    jobs = server if isinstance(server, Jobs) else getattr(server, "jobs", None)
    if not isinstance(jobs, Jobs):
        raise TypeError(f"`harness` takes a JobServer, or what mcp_jobs.fastmcp.attach returned; got {server!r}.")
    core = jobs._core
    if core.state is not State.CLOSED:
        raise RuntimeError("This server already has a ledger open. Enter `harness` first, and one at a time.")
    scripts: dict[str, Script] = {}
    with TemporaryDirectory(prefix="mcp-jobs-") as folder:
        concurrency = core.options.concurrency or DEFAULT_CONCURRENCY
        options = replace(
            core.options,
            ledger=Path(folder, "ledger.db"),
            files=None,
            concurrency=concurrency,
            engine=None,
            lease=LEASE,
            grace=0,
        )
        with core.under(options, partial(CrashingWriter, scripts)):
            async with jobs:
                yield Harness(jobs, scripts)


def _check(tool: str, record: JobRecord, script: Script) -> None:
    """Fail the test if the job that has ended did not go as its script says."""
    if script.cannot_recover:
        raise AssertionError(
            f"{tool} has steps, but a crash fails it with worker_lost, because its handler takes no `Job`. "
            "Give it a parameter `job: Job`, even if it does not use that, or set `recover`."
        )
    if script.crashed is not None and script.changes:
        hint = "Put whatever may differ between attempts, such as a time, a random number or a listing, in a step."
        raise AssertionError("\n".join([f"{tool} went another way after a crash.", *script.changes, hint]))
    if script.crashed is None and (missed := script.crash_in + script.crash_after):
        raise AssertionError(
            f"{tool} was to crash at the step {missed[0]!r}, but it ended as {record.status} without that. "
            f"Its steps were {list(record.steps)}.\n{record.traceback or ''}"
        )
    unasked = [key for key in script.answers if AGENTS_APPROVAL.search(key) and key not in script.answered]
    if unasked and record.status == "completed":
        raise AssertionError(
            f"{tool} completed without asking for {unasked[0]!r}. Its steps were {list(record.steps)}. An agent asks "
            "only if the tool needs approval, and the agent has JobDurability or is run by mcp_jobs.openai_agents.run."
        )


def _waits_for_others(row: JobRow) -> bool:
    return row.has_open_children or place_of(row) is Place.IN_LINE


def _scripted_answers(row: JobRow, script: Script) -> Answers:
    """The job's own are used once. One for a child's key answers every child that asks under it, once each."""
    answers, scripted = {}, script.answers
    for key, question in row.questions.items():
        if key in scripted:
            answers[key] = scripted.pop(key)
        elif question.get("key") in scripted and "." not in key.rpartition("@")[2]:
            answers[key] = scripted[question["key"]]
            script.answered.add(question["key"])
    return answers


def _listed(keys: StepKeys) -> list[str]:
    return [keys] if isinstance(keys, str) else list(keys)
