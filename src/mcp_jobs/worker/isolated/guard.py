"""Ties an isolated process's tree to the server: it dies with the server, and Ctrl-C is for the server to judge."""

import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from mcp_jobs.processes.launching import python_calling
from mcp_jobs.processes.tree import ProcessTree
from mcp_jobs.worker.forks import in_forks

if sys.platform == "win32":
    import win32api  # pywin32 comes with the SDK

    def stand_apart(tree_name: str) -> ProcessTree:
        """For the child. Windows sends Ctrl-C to every process on the console."""
        win32api.SetConsoleCtrlHandler(None, True)  # inherited by what the child starts
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, signal.SIG_IGN)
        return ProcessTree(f"{tree_name}-empty")  # a handle on the real tree would keep it alive after the server

    @contextmanager
    def tied_to_this_process(tree: ProcessTree) -> Iterator[None]:
        """Windows kills the tree when its last handle closes, and this process holds that one."""
        with suppress(win32api.error):  # the child has died already
            tree.hold_root()
        yield

else:

    def stand_apart(tree_name: str) -> ProcessTree:
        """For the child."""
        (tree := ProcessTree(tree_name)).lead()
        signal.signal(signal.SIGINT, lambda number, frame: None)  # programs that it starts would inherit SIG_IGN
        return tree

    @contextmanager
    def tied_to_this_process(tree: ProcessTree) -> Iterator[None]:
        """A shell waits for the end of a pipe that only this process holds. It costs far less than a Python."""
        killer = python_calling("mcp_jobs.processes.tree", "kill_tree", tree.name, str(tree.root))
        with ExitStack() as stack:
            with suppress(FileNotFoundError):  # in an image without a shell, the child must notice by itself
                guard = subprocess.Popen(
                    ["/bin/sh", "-c", f'read _; "$@" || kill -s KILL -- -{tree.root} {tree.root}', "sh", *killer],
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
