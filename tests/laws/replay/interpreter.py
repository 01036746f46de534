"""The handlers that play a program, and the notes that each attempt takes for the oracle.

A case is two files: the pickled program, and its notes. They are files because an isolated attempt is another process.
"""

import asyncio
import json
import logging
import os
import pickle
import time
from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path

from mcp_jobs import BlockingJob, Job, JobError

# A job may fail with these, and is then retried. The last is how an exception of a local class is replayed.
PLANNED_CODES = ("planned", "unanswered", "declined", "command_failed", "step_failed")


class PlannedError(Exception):
    """A failure that the program asked for."""


def leaves(error):
    if isinstance(error, BaseExceptionGroup):
        return [leaf for member in error.exceptions for leaf in leaves(member)]
    return [error]


def is_planned(error):
    return all(
        isinstance(leaf, PlannedError) or (isinstance(leaf, JobError) and leaf.code in PLANNED_CODES)
        for leaf in leaves(error)
    )


def write_note(case, **note):
    with Path(f"{case}.notes").open("ab", buffering=0) as file:
        file.write(json.dumps(note).encode() + b"\n")


def read_notes(case):
    whole_lines = Path(f"{case}.notes").read_bytes().split(b"\n")[:-1]
    return json.loads(b"[%b]" % b",".join(whole_lines))


class Attempt:
    """Attempts are numbered over all the jobs of a case, so a retry's first attempt follows the failed job's last."""

    lose_worker = None
    """Set by the driver. An isolated process has none, and really dies."""

    def __init__(self, case, job):
        self.case, self.job = case, job
        self.is_blocking = isinstance(job, BlockingJob)
        self.earlier = Counter((note["what"], note.get("key")) for note in read_notes(case))
        self.number = self.earlier["attempt", None] + 1
        self.under_way = {}  # the name of each unfinished step's line, by the step's key
        self.tasks = []  # asyncio keeps only weak references
        self.is_over = self.is_dead = False
        self.note("attempt")

    def note(self, what, **fields):
        """What a handler sees after its attempt has ended is void, but an effect that it then has is still one."""
        if not (self.is_dead or (self.is_over and what not in ("ran", "skipped"))):
            write_note(self.case, attempt=self.number, what=what, **fields)

    def is_first(self, what, key):
        """Notes the deed, and says whether it is the case's first of that kind under `key`."""
        self.note(what, key=key)
        self.earlier[what, key] += 1
        return self.earlier[what, key] == 1

    async def crash(self):
        if Attempt.lose_worker is None:
            os._exit(1)
        lost = Attempt.lose_worker(self)
        lost.result() if self.is_blocking else await asyncio.shield(asyncio.wrap_future(lost))


@dataclass(frozen=True)
class Line:
    """A sequence of operations: the handler's own, or that of a task or a thread which it started."""

    attempt: Attempt
    name: str = "main"
    turn: str = ""  # ends each key in a loop
    is_guarded: bool = False  # whether the handler will catch a failure here
    in_step: bool = False
    is_optional: bool = False  # whether it depends on a choice, which a crash may lose
    on_end: Callable[[], None] | None = None  # called as a step or a wait returns, before a note lets threads switch

    async def play(self, block):
        for operation in block:
            await operation.play(self)

    def but(self, **changes):
        return replace(self, **changes)

    async def job(self, method, *arguments, **options):
        """Calls a method that `Job` awaits and `BlockingJob` does not."""
        outcome = getattr(self.attempt.job, method)(*arguments, **options)
        return outcome if self.attempt.is_blocking else await outcome

    async def pause(self, seconds):
        time.sleep(seconds) if self.attempt.is_blocking else await asyncio.sleep(seconds)

    def chose(self, key, value):
        self.attempt.note("chose", key=key + self.turn, value=value)
        return value

    def gave_up(self, lines):
        """Notes the steps that are under way in `lines`, which the handler has cancelled."""
        for key, name in [*self.attempt.under_way.items()]:
            if name in lines:
                self.attempt.note("cancelled", key=key)


def without_loop(coroutine):
    """Runs a coroutine that never yields, so that one interpreter serves `Job` and `BlockingJob`."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    raise AssertionError("A blocking program awaited something.")


current = ContextVar("current", default=None)
attempts_by_job = {}


class SkipListener(logging.Handler):
    """The library logs it when replay gives up waiting for an entry, which unchanged code must never need."""

    def emit(self, record):
        if " is skipped " in (message := record.getMessage()):
            named = f"{getattr(record, 'job_id', '')} {message}"
            attempt = next((each for job_id, each in [*attempts_by_job.items()] if job_id in named), current.get())
            if attempt:
                attempt.note("skipped", value=message)


@contextmanager
def listening_only_for_skips():
    """The planned failures would fill the screen with tracebacks."""
    logger, listener = logging.getLogger("mcp_jobs"), SkipListener()
    level, propagate = logger.level, logger.propagate
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.addHandler(listener)
    try:
        yield
    finally:
        logger.removeHandler(listener)
        logger.setLevel(level)
        logger.propagate = propagate


async def _play(case, job):
    attempt = attempts_by_job[job.id] = Attempt(case, job)
    current.set(attempt)
    try:
        await Line(attempt).play(pickle.loads(Path(case).read_bytes()))
    except Exception as error:
        if not is_planned(error):
            attempt.note("broke", value=repr(leaves(error)))
        raise
    finally:
        attempt.is_over = True
        for task in attempt.tasks:  # so that asyncio logs nothing of the failures that the program left behind
            task.add_done_callback(lambda task: task.cancelled() or task.exception())


async def handler(case: str, job: Job) -> None:
    is_isolated = Attempt.lose_worker is None
    with listening_only_for_skips() if is_isolated else nullcontext():
        await _play(case, job)


def blocking_handler(case: str, job: BlockingJob) -> None:
    without_loop(_play(case, job))


async def child(case: str, key: str, seconds: float, fails: str, job: Job) -> str:
    """Returns its own id, so that a second child in the place of a finished one shows as another value."""
    is_first = not any(note["what"] == "child ran" and note["key"] == key for note in read_notes(case))
    write_note(case, attempt=0, what="child ran", key=key)
    await asyncio.sleep(seconds)
    if fails == "always" or (fails == "at first" and is_first):
        raise JobError("planned", f"The child {key} failed.")
    return job.id
