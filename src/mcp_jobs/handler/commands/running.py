"""The step of one command. The worker starts and kills it, and this follows it through its folder."""

import asyncio
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from pydantic_core import to_json

from mcp_jobs.handler import files
from mcp_jobs.handler.attempt import AttemptState
from mcp_jobs.handler.commands.arguments import Folder, Variables, Word, order_of, why_not_started
from mcp_jobs.handler.files import ResourceLink
from mcp_jobs.handler.output.reporter import ENVELOPE
from mcp_jobs.handler.output.texts import LONGEST_ESCAPE
from mcp_jobs.handler.steps import StepCall, decoded
from mcp_jobs.model.errors import Duration, JobCanceled, JobError
from mcp_jobs.model.files import log_name
from mcp_jobs.model.snapshot import SNAPSHOT_TEXT
from mcp_jobs.model.values.codec import codec_for
from mcp_jobs.processes.command import Command, Exit, Order
from mcp_jobs.processes.terminal import last_of

MOST_STARTS = 3  # in one attempt, of a command that keeps losing its supervisor
# Seconds. Each pause is a share of the time so far, so a short command is prompt and a long one makes few events.
LOOKS, REPORTS = (0.005, 0.1), (0.2, 5.0)
SHARE = 0.02
_OUTPUT = "`tail` for the last lines, or `await job.open(ran.log)` for the whole output"
_FOR_SUBPROCESS_NAMES = {"returncode": "`status`", "stdout": _OUTPUT, "stderr": _OUTPUT, "output": _OUTPUT}


@dataclass(frozen=True)
class CommandResult:
    """What `job.run` returns."""

    status: int
    """The exit status. If a signal killed the program, minus that signal's number."""
    tail: str
    """The last lines, as a terminal would show them."""
    log: ResourceLink | None
    """The whole output. None in a cleanup, and if the job has no room or place for files."""

    if not TYPE_CHECKING:  # or a type checker would accept every name

        def __getattr__(self, name):
            instead = _FOR_SUBPROCESS_NAMES.get(name, "`status`, `tail` or `log`")
            raise AttributeError(f"A CommandResult has no `{name}`. Use {instead}.")


class StartCommand(NamedTuple):
    """Answered with the `Command`, which an earlier attempt may have started."""

    key: str
    order: Order
    log_name: str
    """The name under which the worker attaches the log, if the command is stopped before its step can."""


class ReleaseLog(NamedTuple):
    """The step has dealt with the command's log, so the worker need not keep it."""

    key: str


class EndCommand(NamedTuple):
    """Kills its tree and forgets its exit, so that its key starts it afresh."""

    key: str


class CommandStep:
    def __init__(self, attempt: AttemptState, step: StepCall, order: Order, check: bool) -> None:
        self._attempt, self._step, self._order, self._check = attempt, step, order, check
        self._key = step.key
        self._log_name = log_name(attempt.redactor.text(step.key))
        self._codec = codec_for(CommandResult)
        self._command: Command | None = None
        self._has_worked = False

    async def run(self) -> CommandResult:
        attempt = self._attempt
        try:
            stored = await attempt.steps.run(self._step, self._work)
        except asyncio.CancelledError:
            # An earlier attempt's command may still be running, and this cancel must kill it. But if the cancel only
            # comes from the journal, any command under this key belongs to a later call.
            is_replayed = any(entry.key == self._key for entry in attempt.input.journal)
            if not (self._has_worked or is_replayed or attempt.journal.is_closed):
                attempt.request(EndCommand(self._key))
            raise
        # The log goes only now, since after a crash before the step is stored, the next attempt needs it.
        if self._command:
            with suppress(OSError):
                self._command.log.unlink()
        result: CommandResult = decoded(self._key, stored, self._codec)
        return result

    async def _work(self, step: StepCall) -> None:
        attempt, self._has_worked = self._attempt, True
        try:
            with attempt.tracing(self._key):
                attempt.steps.save(step, self._codec, await self._result())
        except (Exception, asyncio.CancelledError):
            if not attempt.journal.is_closed:  # else the attempt is ending, and the next one may take the command up
                await asyncio.wrap_future(attempt.request(EndCommand(self._key)))
            raise

    async def _result(self) -> CommandResult:
        command, ending = await self._run_to_exit()
        if "errno" in ending:
            raise why_not_started(self._order, ending["errno"])
        tail, status = self._show(ending["tail"]), ending["status"]
        log = await self._attach(command)
        await asyncio.wrap_future(self._attempt.request(ReleaseLog(self._key)))
        if ending["timed_out"]:
            raise self._failure("timeout", "ran out of time, and was killed", tail, log)
        if status and self._check:
            raise self._failure("command_failed", _in_words(status), tail, log)
        return CommandResult(status, tail, log)

    async def _run_to_exit(self) -> tuple[Command, Exit]:
        for _ in range(MOST_STARTS):
            if self._attempt.journal.is_closed:
                raise JobCanceled
            started = self._attempt.request(StartCommand(self._key, self._order, self._log_name))
            command = self._command = await asyncio.wrap_future(started)
            if ending := await self._follow(command):
                return command, ending
        message = f"The command {self._key!r} was killed from outside {MOST_STARTS} times, and left no exit status."
        raise JobError("command_lost", message, "The machine may be short of memory. Tell the server's operator.")

    async def _follow(self, command: Command) -> Exit | None:
        """None if the command is gone without an exit."""
        began = report_at = time.monotonic()
        shown = ""
        while command.is_supervised and not command.exit:
            now = time.monotonic()
            if now >= report_at and (tail := command.read("tail")) and tail != shown:
                self._show(shown := tail)
                report_at = now + _pause(now - began, *REPORTS)
            await asyncio.sleep(_pause(now - began, *LOOKS))
        return command.exit

    def _show(self, tail: str) -> str:
        """Masked once more, as a redraw may have put a secret together."""
        attempt, reporter = self._attempt, self._attempt.reporter
        key = reporter.redactor.text(self._key)
        reporter.logs[key] = log_name(key)
        room = attempt.input.limits.event - ENVELOPE - len(to_json({"key": key, "log": log_name(key)}))
        tail = last_of(reporter.redactor.text(tail), max(room // LONGEST_ESCAPE, 0))
        if tail and not attempt.texts.replace(key, tail):
            reporter.partial(key, tail)
        return tail

    async def _attach(self, command: Command) -> ResourceLink | None:
        if self._attempt.input.is_cleanup:
            return None
        try:
            return await files.attach(self._attempt, command.log, self._log_name, "text/plain")
        except (JobError, OSError) as error:
            reason = f"{error.message} {error.hint}" if isinstance(error, JobError) else error.strerror
            message = f"The log of the command {self._key!r} could not be attached. {reason}"
            self._attempt.reporter.say("system.warning", code="log_not_attached", message=message)
            return None

    def _failure(self, code: str, what: str, tail: str, log: ResourceLink | None) -> JobError:
        message = f"The command {self._key!r:.200} {what}." + (
            "\nIts last lines were:\n" if tail else " It printed nothing."
        )
        hint = f"Its whole output is in the job's file {log.name}." if log and tail else None
        return JobError(
            code, message + last_of(tail, SNAPSHOT_TEXT - len(message)), hint
        )  # a snapshot would cut the end


@contextmanager
def command_step(
    attempt: AttemptState,
    key: str,
    command: Iterable[Word],
    cwd: Folder,
    env: Variables,
    timeout: Duration | None,
    check: bool,
    thread: threading.Thread | None = None,
) -> Iterator[CommandStep]:
    """Around the step, in the task or thread that calls it."""
    order = order_of(command, cwd, env, timeout, attempt.redactor)
    with attempt.steps.using(key, (command,), thread) as step:
        yield CommandStep(attempt, step, order, check)


def _pause(elapsed: float, shortest: float, longest: float) -> float:
    return min(max(elapsed * SHARE, shortest), longest)


def _in_words(status: int) -> str:
    with suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name}"
    return f"ended with status {status}"
