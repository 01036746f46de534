"""Starts a process out of its app's reach. It uses only the standard library, for the sake of `mcp-jobs wrap`."""

import os
import signal
import subprocess
import sys
import weakref
from collections.abc import Sequence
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
        # Job objects nest. The process may have left the one of a virtual environment's launcher, and still be in the
        # app's.
        if win32job.IsProcessInJob(win32api.OpenProcess(win32con.PROCESS_QUERY_INFORMATION, False, process.pid), None):
            process.kill()
            process.wait()
            raise PermissionError("The app keeps its servers' processes in a job object")
        return process

    class Orphan:
        """A process outside the app's job object. On Windows it stays our child, as no process gets a new parent."""

        def __init__(self, command: list[str], **options: Any) -> None:
            self._process = start_apart(command, **options)

        @property
        def is_running(self) -> bool:
            return self._process.poll() is None

        def kill(self) -> None:
            self._process.kill()

else:
    _GO_BETWEEN = """
import os, sys
if pid := os.fork():
    os.write(int(sys.argv[1]), b"%d" % pid)
else:
    os.setsid()
    os.execv(sys.argv[2], sys.argv[2:])
"""

    def start_apart(command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, start_new_session=True, **options)

    class Orphan:
        """A process that is no descendant of ours, for a program that cannot call `leave_the_family` as its first act.

        The system tells only a parent of an exit, so the process holds a pipe, and the end of that pipe tells us.
        Starting it may raise `OSError`.
        """

        def __init__(self, command: list[str], pass_fds: Sequence[int] = (), **options: Any) -> None:
            source, sink = os.pipe()
            self._pipe, self._pid = os.fdopen(source, "rb", buffering=0), 0
            weakref.finalize(self, self._pipe.close)
            os.set_blocking(source, False)
            try:
                between = [sys.executable, "-I", "-S", "-c", _GO_BETWEEN, str(sink), *command]
                self._go_between = start_apart(between, pass_fds=[sink, *pass_fds], **options)
            finally:
                os.close(sink)

        @property
        def is_running(self) -> bool:
            self._go_between.poll()
            while said := self._pipe.read(32):
                self._pid = int(said)
            return said is None and (not self._pid or self._signal(0))  # a fork of it may still hold the pipe

        def kill(self) -> None:
            if self._pid:
                self._signal(signal.SIGKILL)

        def _signal(self, number: int) -> bool:
            with suppress(OSError):
                os.kill(self._pid, number)
                return True
            return False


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
