"""A process with all that it starts, which any process of this machine can kill by the tree's name.

On Windows a tree is a job object. Elsewhere nothing holds one together, since `timeout` leaves the process group,
`setsid` the session, and a daemon its parent. So a process belongs if it has the tree's name in its environment, or
if its parent or the leader of its session belongs. On Linux the root also inherits the tree's orphans.

Nothing here needs the help of the tree's processes, as one that holds its GIL runs no Python.
"""

import os
import signal
import sys
import time
from contextlib import suppress

VARIABLE = "MCP_JOBS_TREE"
LONGEST_KILL = 3.0  # seconds; a process that waits for a dead disk dies only when that answers
POLL = 0.01

if sys.platform == "win32":
    import win32api  # pywin32 comes with the SDK
    import win32con
    import win32job

    def birth_of(pid: int) -> str:
        """Not needed here, as a job object dies with the process that holds it."""
        return ""

    class ProcessTree:
        def __init__(self, name: str, root: int | None = None) -> None:
            self.name, self.root = name, root
            self._job = win32job.CreateJobObject(None, f"mcp-jobs-{name}")  # or opens the one that exists

        def lead(self) -> None:
            """Make this process the root."""
            self.root = os.getpid()
            self.hold_root()

        def hold_root(self) -> None:
            """Put the root into the tree, which dies once no process has it open."""
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            flags = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK
            limits["BasicLimitInformation"]["LimitFlags"] = flags
            win32job.SetInformationJobObject(self._job, kind, limits)
            rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
            win32job.AssignProcessToJobObject(self._job, win32api.OpenProcess(rights, False, self.root))

        def others(self) -> set[int]:
            """The tree's living processes, without this one."""
            pids = win32job.QueryInformationJobObject(self._job, win32job.JobObjectBasicProcessIdList)
            return set(pids) - {os.getpid()}

        def kill(self, grace: float = 0) -> None:
            """Kill all but this process. Windows has no signal that asks a program to end, so there is no `grace`."""
            give_up_at = time.monotonic() + LONGEST_KILL
            while (pids := self.others()) and time.monotonic() < give_up_at:
                for pid in pids:
                    with suppress(win32api.error):  # it has died already
                        win32api.TerminateProcess(win32api.OpenProcess(win32con.PROCESS_TERMINATE, False, pid), 1)
                time.sleep(POLL)

else:
    from mcp_jobs.processes.listing import birth_of as birth_of
    from mcp_jobs.processes.listing import living_processes

    PR_SET_CHILD_SUBREAPER = 36

    class ProcessTree:
        """`root` must be a process that lives, or has only just died: in time its id goes to another."""

        def __init__(self, name: str, root: int | None = None) -> None:
            self.name, self.root = name, root
            self._spared: set[int] = set()

        def lead(self) -> None:
            """Make this process the root."""
            with suppress(PermissionError):  # it leads a session already
                os.setsid()
            self.root, os.environ[VARIABLE] = os.getpid(), self.name
            if sys.platform == "linux":
                with suppress(ImportError):  # a Python can be built without it
                    import ctypes

                    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

        def others(self, known: frozenset[int] = frozenset()) -> set[int]:
            """The tree's living processes, without this one. `known` were in it a moment ago."""
            living = living_processes(f"{VARIABLE}={self.name}")
            found = {each.pid for each in living if each.is_marked} | known | ({self.root} if self.root else set())
            while more := {each.pid for each in living if each.parent in found or each.session in found} - found:
                found |= more
            return found.intersection(each.pid for each in living) - {os.getpid()} - self._spared

        def kill(self, grace: float = 0) -> None:
            """Kill all but this process. With `grace`, they first get SIGTERM, and that many seconds to end."""
            # The root dies last, to inherit the orphans. It is stopped meanwhile, or it could start new children.
            root = {self.root} - {os.getpid()} if self.root else set()
            self._signal(root, signal.SIGSTOP)
            try:
                if grace and (pids := self.others() - root):
                    self._signal(pids, signal.SIGTERM)
                    self._until_gone(root, 0, grace, pids)
                self._until_gone(root, signal.SIGKILL, LONGEST_KILL, set())
            finally:
                self._signal(root, signal.SIGKILL)

        def _until_gone(self, root: set[int], number: int, seconds: float, pids: set[int]) -> None:
            give_up_at = time.monotonic() + seconds
            while (pids := self.others(frozenset(pids)) - root) and time.monotonic() < give_up_at:
                self._signal(pids, number)
                time.sleep(POLL)

        def _signal(self, pids: set[int], number: int) -> None:
            for pid in pids:
                try:
                    os.kill(pid, number)
                except ProcessLookupError:
                    pass
                except PermissionError:  # it runs as another user, as under `sudo`
                    self._spared.add(pid)


def kill_tree(name: str, root: str) -> None:
    """For `python_calling`."""
    ProcessTree(name, int(root)).kill()
