"""The chaos run's jobs that write text, run commands, handle files, are steered or are retried.

`output_checks.py` judges them.
"""

import asyncio
from typing import Any

from mcp_jobs import InputFile, Job, JobError
from tests.chaos.output_checks import HEADING, STOP, words_of

# It notes its start in the journal, and prints which process it is.
SCRIPT = """printf '{"what": "command ran", "job": "%s", "pid": %s}\\n' "$2" $$ >> "$1"; echo began; sleep 1; echo $$"""


def add_tools(server, journal, new_work, clean_up):
    async def take(work, job, step, act=None):
        async def run():
            value = work.begin(step)
            await (act(step) if act else asyncio.sleep(0.05))
            return value

        work.stored(step, await job.step(step, run))

    @server.job(retries=1, recover=100, cleanup=clean_up)
    async def write_text(number: int, kind: str, steps: int, pause: float, job: Job) -> dict[str, Any]:
        async def write(step):
            for word in words_of(step, job.attempt):
                job.write("story", word)
                await asyncio.sleep(pause)
            if (step, job.attempt, number % 2) == ("1", 1, 1):
                raise RuntimeError("A planned failure, whose words must be taken back.")

        work = new_work(job, steps)
        for step in map(str, range(steps)):
            job.write("story", HEADING)
            await take(work, job, step, write)
        ran = await job.run("print", ["sh", "-c", SCRIPT, "sh", journal.path, job.id])
        journal.write("command ended", job=job.id, tail=ran.tail)
        return work.result(number)

    @server.job(recover=100, cleanup=clean_up)
    async def reverse_file(
        number: int, kind: str, steps: int, pause: float, file: InputFile, job: Job
    ) -> dict[str, Any]:
        async def attach(step):
            await asyncio.sleep(pause)
            await job.attach(file.path.read_bytes()[::-1], "reversed.bin")

        work = new_work(job, steps)
        for step in map(str, range(steps)):  # each replaces the last one's file
            await take(work, job, step, attach)
        return work.result(number)

    @server.job(recover=100, cleanup=clean_up, steerable=True)
    async def obey(number: int, kind: str, steps: int, pause: float, job: Job) -> dict[str, Any]:
        work, look, texts = new_work(job, steps), 0, []
        await take(work, job, "0")
        while not any(text.startswith(STOP) for text in texts):
            await asyncio.sleep(pause)
            texts = await job.messages(f"look {(look := look + 1)}")
            journal.write("looked", job=job.id, look=look, texts=texts)
        return work.result(number)

    @server.job(recover=100)  # a cleanup would forbid the retry
    async def fail_at_first(number: int, kind: str, steps: int, pause: float, job: Job) -> dict[str, Any]:
        async def own_id():
            return job.id

        work = new_work(job, steps)
        await take(work, job, "0")
        if await job.step("the first job", own_id) == job.id:
            raise JobError("refused", "A planned refusal, which the owner retries.")
        await take(work, job, "1")
        return work.result(number)
