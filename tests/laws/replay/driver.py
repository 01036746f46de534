"""Runs programs as jobs, many at once on one server, and plays their callers: it answers, sends, steers and retries."""

import asyncio
import itertools
import pickle
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mcp_jobs import JobError, JobServer
from mcp_jobs.core.api.messages import Messages
from mcp_jobs.ledger.operator import retry
from mcp_jobs.ledger.record import lifecycle, places
from mcp_jobs.model.callers import EVERYONE
from tests.laws.replay import interpreter, operations, oracle
from tests.laws.replay.branching import walk

AT_ONCE = {"async": 40, "blocking": 16, "isolated": 3}
TICK, SECONDS_PER_TICK = 0.01, 2  # the ledger's clock runs fast, so that back-offs and sleeps cost little time
# Ticks without a new note, after which a job counts as stuck. A busy machine has fewer ticks in a second.
PATIENCE = {"async": 1500, "blocking": 1500, "isolated": 6000}
MOST_JOBS = 20
YEAR = 365 * 24 * 3600


class Levers:
    """All that the driver does behind the library's public names."""

    def __init__(self, jobs):
        self._jobs, self._runtime = jobs, jobs._core.runtime
        self._loop = asyncio.get_running_loop()

    def advance(self, seconds):
        self._runtime.ledger.skew += seconds
        self._runtime.timekeeper.wake()

    def lose_worker(self, attempt):
        """Takes the job from an attempt, as the end of its lease would. What it has not yet written is lost."""

        def lose(row):
            if not (attempt.is_dead or attempt.is_over) and places.place_of(row) is places.Place.HELD:
                attempt.is_dead = True
                lifecycle.lose(row)

        return asyncio.run_coroutine_threadsafe(self._runtime.ledger.update(attempt.job.id, lose), self._loop)

    async def steer(self, job_id, text):
        await Messages(self._jobs._core).steer(await self._jobs._find(job_id, EVERYONE), text)

    async def retry(self, job_id):
        ledger = self._runtime.ledger
        while retry.refusal(row := await ledger.job(job_id)):  # its children are still stopping
            await asyncio.sleep(TICK)
        start = await retry.retry_start(ledger, row, keep_steps=True)
        return (await ledger.write(start)).id


class Driver:
    def __init__(self, jobs, folder, kind):
        self.kind, self.has_threads = kind, kind == "blocking"
        self.attempts = 0
        self.levers = Levers(jobs)
        self._jobs, self._folder = jobs, Path(folder)
        self._room = asyncio.Semaphore(AT_ONCE[kind])
        self._numbers = itertools.count(1)
        self._ticks = 0

    async def keep_time(self):
        while True:
            await asyncio.sleep(TICK)
            self._ticks += 1
            self.levers.advance(SECONDS_PER_TICK)

    async def violations(self, program):
        """Runs the program, and returns what the oracle has against it."""
        found = await self._run(program)
        # The system may switch threads between the library's return and the handler's next line, and no library can
        # prevent that. It is rare, so another order of threads counts only if it comes twice more.
        for _ in range(2):
            if any(each.kind == oracle.THREADS_REORDERED for each in found):
                found = await self._run(program)
        return found

    async def _run(self, program):
        async with self._room:
            case = self._folder / f"case-{next(self._numbers)}"
            case.write_bytes(pickle.dumps(program))
            notes = Path(f"{case}.notes")
            notes.touch()
            job_ids, events = [(await self._jobs.submit("handler", {"case": str(case)})).job_id], []
            following = asyncio.create_task(self._follow(program, job_ids, events))
            size, moved_at = 0, self._ticks
            while not following.done() and self._ticks < moved_at + PATIENCE[self.kind]:
                await asyncio.wait([following], timeout=1)
                if size != (size := notes.stat().st_size):
                    moved_at = self._ticks
            if following.cancel():
                await self._jobs.cancel(job_ids[-1])
            else:
                following.result()
            for job_id in job_ids:
                interpreter.attempts_by_job.pop(job_id, None)
            taken = interpreter.read_notes(case)
            self.attempts += sum(note["what"] == "attempt" for note in taken)
            return oracle.judge(taken, events)

    async def _follow(self, program, job_ids, events):
        while True:
            events.append([])
            await self._attend(program, job_ids[-1], events[-1])
            if events[-1][-1].get("code") not in interpreter.PLANNED_CODES or len(job_ids) == MOST_JOBS:
                return
            job_ids.append(await self.levers.retry(job_ids[-1]))

    async def _attend(self, program, job_id, events):
        """Follows one job to its end."""
        by_key = {key: operation for operation, key in walk(program)}
        async with asyncio.TaskGroup() as group:
            senders = [
                group.create_task(self._send(job_id, key, operation))
                for key, operation in by_key.items()
                if isinstance(operation, operations.Receive | operations.Messages)
            ]
            async for event in self._jobs.events(job_id):
                events.append(event.to_wire())
                for key in events[-1].get("questions", ()):
                    await self._answer(job_id, key, by_key.get(key.partition("-")[0]))
            for sender in senders:
                sender.cancel()

    async def _send(self, job_id, key, operation):
        await asyncio.sleep(operation.sent_after)
        send = self.levers.steer if isinstance(operation, operations.Messages) else self._send_message
        with suppress(JobError):  # the job has ended
            await send(job_id, key)

    async def _send_message(self, job_id, key):
        await self._jobs.send(job_id, key, f"message {next(self._numbers)}")

    async def _answer(self, job_id, key, ask):
        """Each answer is a new number, so a question that is asked twice shows as another value."""
        if ask.fails == "never" or ask.is_declined:
            with suppress(JobError):  # the question has been closed
                await self._jobs.answer(
                    job_id, {key: {"number": next(self._numbers)} if ask.fails == "never" else None}
                )


@asynccontextmanager
async def driving(ledger, folder, kind):
    options = {"lease": YEAR, "retention": YEAR, "grace": 0, "concurrency": 200, "log_level": "CRITICAL"}
    server = JobServer("replay", ledger=ledger, files=Path(folder, "files"), **options)
    handler = interpreter.blocking_handler if kind == "blocking" else interpreter.handler
    server.job("handler", retries=12, recover=100, isolated=kind == "isolated")(handler)
    server.job("child", listed=False)(interpreter.child)
    async with server.jobs as jobs:
        driver = Driver(jobs, folder, kind)
        interpreter.Attempt.lose_worker = driver.levers.lose_worker
        clock = asyncio.create_task(driver.keep_time())
        try:
            with interpreter.listening_only_for_skips():
                yield driver
        finally:
            clock.cancel()
