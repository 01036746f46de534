"""A child process with all that it starts: killed as one, also when this process dies.

Nothing here needs the child's help, as one that holds its GIL runs no Python.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from mcp_jobs.worker.forks import in_forks

if sys.platform == "win32":
    import win32api  # pywin32 comes with the SDK
    import win32con
    import win32job

    def stand_apart() -> None:
        """For the child. Windows sends Ctrl-C to every process on the console, and what it means is for the parent."""
        win32api.SetConsoleCtrlHandler(None, True)  # inherited by what the child starts
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, signal.SIG_IGN)

    class ProcessTree:
        def __init__(self, pid: int) -> None:
            self._pid = pid
            self._job = win32job.CreateJobObject(None, "")

        def kill(self) -> None:
            win32job.TerminateJobObject(self._job, 1)

        @contextmanager
        def tied_to_this_process(self) -> Iterator[None]:
            self._set_limits(win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
            with suppress(win32api.error):  # it has died already
                rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
                win32job.AssignProcessToJobObject(self._job, win32api.OpenProcess(rights, False, self._pid))
            yield
            self._set_limits(0)

        def _set_limits(self, flags: int) -> None:
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            limits["BasicLimitInformation"]["LimitFlags"] = flags | win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK
            win32job.SetInformationJobObject(self._job, kind, limits)

else:

    def stand_apart() -> None:
        """For the child: lead a group of its own. What Ctrl-C means is for the parent to say."""
        os.setsid()
        signal.signal(signal.SIGINT, lambda number, frame: None)  # programs that it starts would inherit SIG_IGN

    class ProcessTree:
        def __init__(self, pid: int) -> None:
            self._pid = pid

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)

        @contextmanager
        def tied_to_this_process(self) -> Iterator[None]:
            """A shell waits for the end of a pipe that only this process holds. It costs far less than a Python."""
            with ExitStack() as stack:
                with suppress(FileNotFoundError):  # in an image without a shell, the child must notice by itself
                    guard = subprocess.Popen(
                        ["/bin/sh", "-c", f"read _; kill -s KILL -- -{self._pid} {self._pid}"],
                        bufsize=0,
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        start_new_session=True,
                    )
                    assert guard.stdin
                    stack.enter_context(guard)
                    stack.enter_context(in_forks(guard.stdin.close))
                    stack.callback(guard.kill)
                yield
