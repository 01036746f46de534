"""Starts and ends a handler's commands. The worker does it, so that they are not in an isolated process's tree.

The worker also holds each command's log open. Any process may end a canceled job's commands and remove their folders,
and the open file is what lets the job still get their output.
"""

import asyncio
import time
from contextlib import suppress

from mcp_jobs.handler.commands.running import EndCommand, ReleaseLog, StartCommand
from mcp_jobs.handler.files import Attach
from mcp_jobs.ledger import files
from mcp_jobs.ledger.record.row import Fenced, JobRow
from mcp_jobs.model.errors import JobCanceled, JobError, LedgerError
from mcp_jobs.processes.command import Command
from mcp_jobs.worker.requests.services import AttemptServices

LARGEST_LOG = 128 * 1024 * 1024
SMALL_LOG = 64 * 1024
LEEWAY = 2.0  # seconds, so that a worker which lives acts on the job's limits before the supervisor does


async def start(request: StartCommand, attempt: AttemptServices) -> Command:
    row, commands = await attempt.ledger.claimed(attempt.claim), attempt.ledger.commands
    if await commands.is_over(attempt.claim):
        await asyncio.Event().wait()  # the attempt is about to be stopped
    if row.holds:  # the job that had its exclusive key before may have left a command running
        await commands.sweep()
    timeout = attempt.settings.handlers[row.tool].timeout
    ends = [row.deadline and time.time() + row.deadline - attempt.ledger.now(), timeout and attempt.began_at + timeout]
    until = min((end + LEEWAY for end in ends if end), default=None)
    request.order["log_limit"] = _log_limit(row, attempt.settings.limits.files)
    attempt.may_have_commands = True
    try:
        command = await commands.start(attempt.claim, request.key, request.order, until)
    except OSError as error:
        hint = "The server's operator must check that this machine has free disk space, and that the server may write."
        raise JobError("command_not_started", f"The command {request.key!r} did not start: {error}.", hint) from error
    _close_log(request.key, attempt)
    if not attempt.claim.ended:  # a cleanup cannot attach files
        with suppress(OSError):
            attempt.logs[request.key] = request.log_name, command.log.open("rb")
    return command


async def end(request: EndCommand, attempt: AttemptServices) -> None:
    await attempt.ledger.claimed(attempt.claim)  # or the command is a later attempt's by now
    await attempt.ledger.commands.end(attempt.claim, request.key)
    await _attach_log(request.key, attempt)


async def release_log(request: ReleaseLog, attempt: AttemptServices) -> None:
    _close_log(request.key, attempt)


async def attach_logs(attempt: AttemptServices) -> None:
    """Give the job the output of its commands that were stopped."""
    await asyncio.gather(*(_attach_log(key, attempt) for key in [*attempt.logs]))


def close_logs(attempt: AttemptServices) -> None:
    for key in [*attempt.logs]:
        _close_log(key, attempt)


async def _attach_log(key: str, attempt: AttemptServices) -> None:
    """A fault here must not change how the command or its job ends."""
    if key in attempt.logs:
        name, file = attempt.logs.pop(key)
        with file, suppress(OSError, JobError, JobCanceled, LedgerError, Fenced):
            if output := await asyncio.to_thread(file.read):
                await attempt.settings.serve_files(Attach(output, name, "text/plain"), attempt.claim, attempt.writer)


def _close_log(key: str, attempt: AttemptServices) -> None:
    if key in attempt.logs:
        attempt.logs.pop(key)[1].close()


def _log_limit(row: JobRow, limit: int) -> int:
    """Logs leave about half of the job's room for files to its handler, and each leaves room for the next."""
    with suppress(JobError):  # the job has all the files that it may have
        room = files.room_in(row, limit)
        return min(LARGEST_LOG, room // 2, max((room - limit // 2) // 2, SMALL_LOG))
    return SMALL_LOG
