"""Starts and ends a handler's commands. The worker does it, so that they are not in an isolated process's tree."""

import asyncio
import time
from contextlib import suppress

from mcp_jobs.handler.commands.running import EndCommand, StartCommand
from mcp_jobs.ledger import files
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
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
        return await commands.start(attempt.claim, request.key, request.order, until)
    except OSError as error:
        hint = "The server's operator must check that this machine has free disk space, and that the server may write."
        raise JobError("command_not_started", f"The command {request.key!r} did not start: {error}.", hint) from error


async def end(request: EndCommand, attempt: AttemptServices) -> None:
    await attempt.ledger.claimed(attempt.claim)  # or the command is a later attempt's by now
    await attempt.ledger.commands.end(attempt.claim, request.key)


def _log_limit(row: JobRow, limit: int) -> int:
    """Logs leave about half of the job's room for files to its handler, and each leaves room for the next."""
    with suppress(JobError):  # the job has all the files that it may have
        room = files.room_in(row, limit)
        return min(LARGEST_LOG, room // 2, max((room - limit // 2) // 2, SMALL_LOG))
    return SMALL_LOG
