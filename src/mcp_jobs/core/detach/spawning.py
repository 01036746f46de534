"""Starts a process out of its app's reach. It uses only the standard library, for the sake of `mcp-jobs wrap`."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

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


def leave_the_family() -> None:
    """The first act of a process that was started apart. Some hosts kill all of a server's descendants as they quit.

    The process that was started exits here, and an orphaned copy of it returns.
    """
    if sys.platform != "win32" and os.fork():
        os._exit(0)


def open_log(path: str) -> BinaryIO:
    return open(path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600))


def rotate_log(path: str) -> None:
    with suppress(OSError):  # there is none, or Windows keeps it for a process that has it open
        if (log := Path(path)).stat().st_size > LARGEST_LOG:
            log.replace(f"{log}.1")
