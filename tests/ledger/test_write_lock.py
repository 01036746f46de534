"""The lock around SQLite's writes is the one that filelock takes, as earlier releases do."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock, Timeout

from mcp_jobs.ledger.drivers.sqlite.files import SqliteFiles

FORKS_AND_IS_KILLED = """
import os, signal, sys
from mcp_jobs.ledger.drivers.sqlite.files import SqliteFiles

with SqliteFiles(sys.argv[1]).locked(0):
    if os.fork() == 0:
        print("forked", flush=True)
        sys.stdin.read()
        os._exit(0)
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(params=["new", "there"])
def path(request, tmp_path):
    if request.param == "there":
        (tmp_path / "ledger.db.lock").touch()
    return tmp_path / "ledger.db"


@pytest.mark.parametrize(("first", "second"), [("ours", "ours"), ("ours", "filelock"), ("filelock", "ours")])
def test_one_holds_it_at_a_time(path, first, second):
    take = {"ours": lambda: SqliteFiles(path).locked(0), "filelock": lambda: FileLock(f"{path}.lock").acquire(0)}
    descriptors = len([*Path("/dev/fd").iterdir()])
    for _ in range(50):
        with take[first](), pytest.raises(Timeout), take[second]():
            pass
        with take[second]():
            pass
    assert len([*Path("/dev/fd").iterdir()]) < descriptors + 25


def test_a_fork_does_not_keep_the_lock_of_a_process_that_was_killed(path):
    command = [sys.executable, "-c", FORKS_AND_IS_KILLED, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert (process.stdout.readline(), process.wait()) == ("forked\n", -signal.SIGKILL)
        with SqliteFiles(path).locked(0):
            pass
