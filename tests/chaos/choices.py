"""The chaos run's jobs that race and choose. What they write down is judged by `choice_checks.py`.

Each choice would go the other way if a later attempt made it afresh.
"""

import asyncio
import time

from mcp_jobs import JobError
from tests.chaos.choice_checks import CHOICES

SLOW = 0.3  # seconds


async def choose(job, journal):
    for choice, make in zip(CHOICES, (two_steps, step_or_sleep, caught_failure), strict=True):
        branch = await make(job)
        await job.step(f"after {choice}: {branch}", asyncio.sleep, 0.02)
        journal.write("took a branch", job=job.id, choice=choice, branch=branch)
    await job.sleep("so that the handler runs again", 2 * SLOW)


async def first_of(**branches):
    """The name of the winner, which is the first one named if they end together, and the tasks that lost."""
    tasks = {name: asyncio.create_task(branch) for name, branch in branches.items()}
    done, pending = await asyncio.wait(tasks.values(), return_when=asyncio.FIRST_COMPLETED)
    for task in done:
        task.result()
    return next(name for name, task in tasks.items() if task in done), pending


async def two_steps(job):
    """The loser runs on, so a later attempt finds both steps finished."""
    winner, losers = await first_of(
        slow=job.step("slow", asyncio.sleep, SLOW), quick=job.step("quick", asyncio.sleep, 0.01)
    )
    await asyncio.gather(*losers)
    return winner


async def step_or_sleep(job):
    """The loser is cancelled. A step's thread cannot be, so its value comes late."""
    winner, losers = await first_of(step=job.step("charge", time.sleep, SLOW), sleep=job.sleep("too late", 0.05))
    for task in losers:
        task.cancel()
    return winner


async def caught_failure(job):
    async def charge_card():
        if job.attempt == 1:
            raise JobError("declined", "A planned failure.")

    try:
        await job.step("card", charge_card)
    except JobError:
        return "invoice"
    return "receipt"
