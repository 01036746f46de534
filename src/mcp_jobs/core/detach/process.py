"""This program, started a second time as a background process."""

import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from mcp_jobs.core.detach.assignment import Assignment, open_log
from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.drivers.location import default_path, file_of

LARGEST_LOG = 1024 * 1024  # bytes, at a start; one older log is kept


if sys.platform == "win32":
    import win32api  # pywin32 comes with the SDK
    import win32con
    import win32job

    def start_apart(command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Raises `OSError` if the app forbids it."""
        flags = subprocess.CREATE_BREAKAWAY_FROM_JOB | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        process: subprocess.Popen[bytes] = subprocess.Popen(command, creationflags=flags, **options)
        # Job objects nest. A virtual environment's launcher adds one that lets go, and the app's may still hold on.
        if win32job.IsProcessInJob(win32api.OpenProcess(win32con.PROCESS_QUERY_INFORMATION, False, process.pid), None):
            process.kill()
            process.wait()
            raise PermissionError("The app keeps its servers' processes in a job object")
        return process

else:

    def start_apart(command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, start_new_session=True, **options)


def _launch_folder() -> str | None:
    with suppress(OSError):  # it has been deleted
        return str(Path.cwd())
    return None


_LAUNCH_FOLDER = _launch_folder()  # now: the command line may name a file in it, and the program may go elsewhere


class BackgroundProcess:
    """Raises `OSError` if it cannot be started. To it, the host has gone once this is closed or this process dies.

    `pipes` is `subprocess.PIPE` for a caller that relays its three streams. Otherwise it writes to its log.
    """

    def __init__(self, server: str, launches: list[str], database: Database, pipes: int = subprocess.DEVNULL) -> None:
        beside = file_of(database) or default_path(server)
        self.assignment = given = Assignment(
            server=server, launches=launches, beside=str(beside), lifeline=secrets.token_hex(8)
        )
        with ExitStack() as stack:
            stack.callback(given.locks.remove, given.lifeline)
            stack.enter_context(given.locks.hold(given.lifeline))
            given.unready.touch(0o600)
            stack.callback(given.unready.unlink, missing_ok=True)
            _rotate(Path(given.log))
            with open_log(given.log) as log:
                self.process = start_apart(
                    _command_line(),
                    cwd=_LAUNCH_FOLDER,
                    env={**os.environ, **given.to_environment()},
                    stdin=pipes,
                    stdout=log if pipes == subprocess.DEVNULL else pipes,
                    stderr=log if pipes == subprocess.DEVNULL else pipes,
                )
            self._while_open = stack.pop_all()

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    @property
    def was_ready(self) -> bool:
        return not self.assignment.unready.exists()

    def close(self) -> None:
        self._while_open.close()


def _command_line() -> list[str]:
    arguments = sys.orig_argv[1:]
    # Only Python knows where a script is that changed its folder before it imported us.
    if script := getattr(sys.modules["__main__"], "__file__", None):
        place = len(arguments) - len(sys.argv)
        if place >= 0 and arguments[place] == sys.argv[0] and Path(script).name == Path(sys.argv[0]).name:
            arguments[place] = script
    return [sys.executable, "-u", *arguments]


def _rotate(log: Path) -> None:
    with suppress(OSError):  # there is none, or Windows keeps it for a process that has it open
        if log.stat().st_size > LARGEST_LOG:
            log.replace(f"{log}.1")
