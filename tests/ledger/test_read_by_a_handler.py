"""A handler may read the ledger's own files, as one does that searches or backs up the home folder."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.app import new_server

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="only POSIX locks are lost by closing a file")

COUNT_JOBS = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
print(connection.execute("SELECT count(*) FROM jobs").fetchone()[0])
connection.close()
"""
IS_INDEX_IN_USE = """
import fcntl, sys
try:
    fcntl.lockf(index := open(sys.argv[1] + "-shm", "r+b"), fcntl.LOCK_EX | fcntl.LOCK_NB, 1, 128)
except OSError:
    print(1)
else:
    print(0)
"""


def in_another_process(program, ledger):
    return int(subprocess.run([sys.executable, "-c", program, ledger], check=True, stdout=subprocess.PIPE).stdout)


@pytest.mark.parametrize("is_new", [True, False])
async def test_other_processes_still_see_that_the_ledger_is_in_use(tmp_path, is_new):
    ledger = str(tmp_path / "ledger.db")
    if not is_new:
        async with new_server(ledger=ledger).jobs:
            pass
    server = new_server(ledger=ledger)

    @server.job()
    def total_size() -> int:
        return sum(len(path.read_bytes()) for path in tmp_path.rglob("*") if path.is_file())

    async with server.jobs as jobs:
        async with new_server(ledger=ledger).jobs:  # whose end must not release the locks that both have shared
            pass
        for count in (1, 2, 3):
            assert await jobs.result((await jobs.submit("total_size")).job_id) > 0
            assert in_another_process(COUNT_JOBS, ledger) == count
            assert in_another_process(IS_INDEX_IN_USE, ledger)  # or SQLite would empty the index under the server
    assert not Path(f"{ledger}-wal").exists()  # the last connection has still tidied up
