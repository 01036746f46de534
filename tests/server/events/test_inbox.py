import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mcp_jobs import Inbox


@pytest.fixture
def path(tmp_path):
    with closing(sqlite3.connect(tmp_path / "app.db")) as connection:
        connection.execute("CREATE TABLE credits (amount)")
    return tmp_path / "app.db"


def credit(connection):
    connection.execute("INSERT INTO credits VALUES (1)")


def credited(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT count(*) FROM credits").fetchone()[0]


def test_of_many_deliveries_at_once_one_does_the_work(path):
    with ThreadPoolExecutor(8) as pool:
        ran = list(pool.map(lambda n: Inbox(path).handle(f"evt_{n // 8}", credit), range(40)))
    assert sum(ran) == credited(path) == 5


def test_work_that_raises_is_undone_and_runs_on_the_next_delivery(path):
    with pytest.raises(ZeroDivisionError):
        Inbox(path).handle("evt_1", lambda connection: (credit(connection), 1 / 0))
    assert credited(path) == 0
    assert Inbox(path).handle("evt_1", credit)


def test_work_cut_short_by_a_crash_is_undone_and_runs_on_the_next_delivery(path):
    crash = (
        "import os, sys; from mcp_jobs import Inbox\n"
        "Inbox(sys.argv[1]).handle('evt_1', lambda c: (c.execute('INSERT INTO credits VALUES (1)'), os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", crash, path]).returncode == 9
    assert [Inbox(path).handle("evt_1", credit) for _ in range(2)] == [True, False]
    assert credited(path) == 1


def in_with_block(connection):
    with connection:
        pass


@pytest.mark.parametrize(
    "end",
    [sqlite3.Connection.commit, sqlite3.Connection.rollback, in_with_block, lambda c: c.executescript("SELECT 1")],
)
def test_work_cannot_end_the_transaction_itself(path, end):
    with pytest.raises(RuntimeError, match="Inbox commits for you"):
        Inbox(path).handle("evt_1", lambda connection: (credit(connection), end(connection)))
    assert credited(path) == 0
    assert Inbox(path).handle("evt_1", credit)


def test_an_async_function_is_refused_and_the_event_stays_unhandled(path):
    async def work(connection):
        credit(connection)

    with pytest.raises(TypeError, match="async def"):
        Inbox(path).handle("evt_1", work)
    assert Inbox(path).handle("evt_1", credit)


@pytest.mark.parametrize("event_id", [None, "", 7])
def test_a_missing_id_is_refused(path, event_id):
    with pytest.raises(ValueError, match="eventId"):
        Inbox(path).handle(event_id, credit)


def test_only_ids_past_retention_are_pruned(path, monkeypatch):
    inbox, start = Inbox(path, retention=100), time.time()
    for seconds, event_id in [(0, "old"), (60, "young"), (120, "new")]:
        monkeypatch.setattr(time, "time", lambda now=start + seconds: now)
        inbox.handle(event_id, credit)
    assert [inbox.handle(event_id, credit) for event_id in ("young", "old")] == [False, True]
    monkeypatch.setattr(time, "time", lambda: start + 170)
    assert [inbox.handle(event_id, credit) for event_id in ("newest", "young", "new")] == [True, True, False]
