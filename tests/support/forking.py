"""Python processes that start at once, since each is a fork of one that has already imported the SDK.

Importing it costs over a second. Nothing of `mcp_jobs` is imported ahead, so every process runs all of that afresh.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

PRELOADED = ["mcp", "mcp.server.apps", "uvicorn", "httpcore2", "filelock", "psycopg", "cryptography.fernet", "typer"]

_forks = None


def enable():
    """For tests only. A benchmark times real starts."""
    global _forks
    if sys.platform == "linux":  # elsewhere, forking is unsafe after some imports
        _forks = multiprocessing.get_context("forkserver")
        _forks.set_forkserver_preload(PRELOADED)


def start_python(arguments, *, env, cwd, log, new_session=False):
    """`python -m MODULE ...` or `python FILE ...`, with no input, and its output added to the file `log`."""
    arguments = [*map(str, arguments)]
    if _forks:
        return _Forked(arguments, dict(env), cwd, log, new_session)
    with log.open("ab") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        return _Spawned([sys.executable, *arguments], env=env, cwd=cwd, start_new_session=new_session, **streams)


class _Spawned(subprocess.Popen):
    def wait_until_stopped(self):
        os.waitpid(self.pid, os.WUNTRACED)


class _Forked:
    """As much of `subprocess.Popen` as tests use."""

    def __init__(self, arguments, env, cwd, log, new_session):
        log.touch()
        self._arguments, self._lock = arguments, threading.Lock()
        self._process = _forks.Process(target=_become, args=(arguments, env, cwd, log, new_session))
        self._process.start()
        self.pid = self._process.pid
        atexit.register(self.kill)  # or multiprocessing would wait for one that a failed test left behind
        while new_session and self.poll() is None and os.getpgid(self.pid) != self.pid:
            time.sleep(0.002)

    def poll(self):
        with self._lock:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        began = time.monotonic()
        while self.poll() is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(self._arguments, timeout)
            time.sleep(0.005)
        return self.returncode

    def wait_until_stopped(self):
        while self.poll() is None and not all(map(_is_still, Path(f"/proc/{self.pid}/task").iterdir())):
            time.sleep(0.001)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _is_still(thread):
    try:
        return "State:\tT" in (thread / "status").read_text()
    except OSError:  # it has ended
        return True


def _become(arguments, env, cwd, log, new_session):
    gc.freeze()  # a collection would copy every page that is shared with the parent
    if new_session:
        os.setsid()
    with log.open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    is_module = arguments[0] == "-m"
    first = Path.cwd() if is_module else Path(arguments[0]).resolve().parent
    sys.path[:0] = [str(first), *filter(None, env.get("PYTHONPATH", "").split(os.pathsep))]
    sys.orig_argv, sys.argv = [sys.executable, *arguments], arguments[is_module:]
    if is_module:
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(arguments[0], run_name="__main__")
