"""Whether cost grows no faster than the work: loops of waits, a late wake, files, and the cancel of a tree.

Each figure gets a fresh process and ledger: `python -m bench.loops WORK COUNT [TIMEOUT]`.
"""

import asyncio
import subprocess
import sys
import tempfile
import time

from pydantic import BaseModel

from mcp_jobs import Job, JobServer

TURNS = {"5,000 turns": 5000, "500 turns": 500}
FILES = {"1,000 files": 1000, "100 files": 100}
TREES = {"5,000 children": 5000, "500 children": 500}
WAITS_BEFORE_WAKE = 10_000
WAITS = ("sleep", "receive", "call", "ask")
WARM_UP = 10
DAY = 24 * 3600


async def loops(name):
    return {
        f"a loop of {wait}{' with a timeout' if timeout else ''}, s": await _in_a_process(wait, TURNS[name], timeout)
        for wait in WAITS
        for timeout in (0, DAY)
    }


async def wake(name):
    stall = await _in_a_process("wake", WAITS_BEFORE_WAKE)
    return {f"the event loop's longest stall in a wake after {WAITS_BEFORE_WAKE:,} waits, ms": 1000 * stall}


async def files(name):
    return {"attaching files, s": await _in_a_process("attach", FILES[name])}


async def trees(name):
    return {"cancelling a tree, s": await _in_a_process("cancel", TREES[name])}


async def _in_a_process(*arguments):
    command = [sys.executable, "-m", "bench.loops", *map(str, arguments)]
    return float(await asyncio.to_thread(subprocess.check_output, command, timeout=1800))


class Turn(BaseModel):
    number: int


class Bench:
    """`seconds` runs one piece of work. What a job waits for is given to it as soon as it waits."""

    def __init__(self, ledger, timeout):
        server = JobServer("bench", ledger=ledger, log_level="WARNING")
        self.jobs = server.jobs
        self._wanted, self._asked_for, self._children = asyncio.Queue(), set(), set()

        @server.job()
        async def echo(number: int) -> int:
            return number

        @server.job(timeout=timeout or None)
        async def loop(wait: str, count: int, job: Job) -> int:
            return sum([await self._take_turn(job, wait, number) for number in range(count)])

        @server.job()
        async def long_lived(count: int, job: Job) -> int:
            for number in range(count):
                await job.sleep(str(number), 0)
            await job.receive("wake", int)
            return job.attempt

        @server.job()
        async def leaf(job: Job) -> None:
            self._children.add(job.id)
            await job.sleep("until it is canceled", DAY)

        @server.job()
        async def tree(count: int, job: Job) -> None:
            await job.map("all", leaf, [{}] * count)

    async def seconds(self, work, count):
        if work in ("wake", "cancel"):
            return await (self._wake if work == "wake" else self._cancel)(count)
        began = time.perf_counter()
        job_id = (await self.jobs.submit("loop", {"wait": work, "count": count})).job_id
        async with asyncio.TaskGroup() as group:
            caller = group.create_task(self._answer(job_id) if work == "ask" else self._send(job_id))
            assert await self.jobs.result(job_id) == sum(range(count))
            caller.cancel()
        return time.perf_counter() - began

    async def _take_turn(self, job, wait, number):
        key = str(number)
        match wait:
            case "sleep":
                await job.sleep(key, 0.001)
            case "receive":
                if (job.id, number) not in self._asked_for:
                    self._asked_for.add((job.id, number))
                    self._wanted.put_nowait(number)
                return await job.receive(key, int)
            case "call":
                return await job.call(key, "echo", {"number": number})
            case "ask":
                return (await job.ask(key, "Which turn is it?", Turn)).number
            case "attach":
                await job.attach(key.encode(), f"{key}.txt")
            case _:
                raise ValueError(f"There is no work {wait!r}.")
        return number

    async def _send(self, job_id):
        while True:
            number = await self._wanted.get()
            await self.jobs.send(job_id, str(number), number)

    async def _answer(self, job_id):
        async for event in self.jobs.events(job_id):
            if event.type == "job.input_required":
                await self.jobs.answer(job_id, {key: Turn(number=int(key)) for key in event.questions})

    async def _until_suspended(self, job_id, reason):
        while (await self.jobs.get(job_id)).waiting_for != reason:
            await asyncio.sleep(0.01)

    async def _wake(self, count):
        job_id = (await self.jobs.submit("long_lived", {"count": count})).job_id
        await self._until_suspended(job_id, "message")
        await self.jobs.send(job_id, "wake", 0)
        result, longest = asyncio.create_task(self.jobs.result(job_id)), 0.0
        while not result.done():
            before = time.perf_counter()
            await asyncio.sleep(0.001)
            longest = max(longest, time.perf_counter() - before - 0.001)
        assert result.result() > 1, "The job was never suspended."
        return longest

    async def _cancel(self, count):
        """Waits for only ten of the children, as reading them all would add a cost that is sure to be linear."""
        self._children.clear()
        job_id = (await self.jobs.submit("tree", {"count": count})).job_id
        while len(self._children) < count:
            await asyncio.sleep(0.01)
        children = sorted(self._children, reverse=True)
        for child in children:
            await self._until_suspended(child, "sleep")
        began = time.perf_counter()
        await self.jobs.cancel(job_id)
        for each in (job_id, *children[:: max(count // 10, 1)]):
            await self.jobs.wait(each)
        seconds = time.perf_counter() - began
        assert {(await self.jobs.get(child)).status for child in children} == {"canceled"}
        return seconds


async def measure(work, count, timeout=0):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(f"{folder}/jobs.db", float(timeout))
        async with bench.jobs:
            await bench.seconds(work, WARM_UP)
            return await bench.seconds(work, int(count))


if __name__ == "__main__":
    print(asyncio.run(measure(*sys.argv[1:])))
