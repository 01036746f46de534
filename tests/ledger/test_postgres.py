"""What only PostgreSQL can do to a ledger: restart, deadlock, sit behind a pooler, refuse a login."""

import asyncio
import logging
import os
import re
import signal
import subprocess
import sys
import threading
import time
import traceback

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs.ledger.database import Refused
from mcp_jobs.ledger.drivers.postgres import connection, link, signals
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.model.errors import LedgerError
from tests.ledger.support import ANN, BOB, count, start
from tests.support.app import build
from tests.support.processes import free_port
from tests.support.services import PgBouncer, Postgres
from tests.support.waiting import snapshot_where, until

LOCK_FEED = "SELECT 1 FROM feeds WHERE owner = $1 FOR UPDATE"


@pytest.fixture
def ledger(postgres):
    return postgres.new_ledger()


@pytest.fixture(scope="module")
def bouncer(postgres):
    with PgBouncer(postgres) as running:
        yield running


@pytest.fixture
def no_polling(monkeypatch):
    monkeypatch.setattr(signals, "NET_POLL", 3600)


@pytest.mark.slow
async def test_a_job_outlives_any_outage_and_a_start_sits_out_only_a_short_one(gate, effects, monkeypatch):
    monkeypatch.setattr(link, "OUTAGE_WAIT", 60)  # so that a restart counts as a short outage
    with Postgres() as postgres:
        async with build(ledger=postgres.new_ledger()).jobs as jobs:
            job = await jobs.submit("gated", {"gate": str(gate), "effects": effects})
            await snapshot_where(jobs, job.job_id, lambda job: job.stage == "Waiting")
            with monkeypatch.context() as long_outage:
                long_outage.setattr(link, "OUTAGE_WAIT", 1)
                await asyncio.to_thread(postgres.kill)
                gate.touch()
                with pytest.raises(LedgerError, match="cannot be reached") as refusal:
                    await jobs.submit("add", {"a": 1, "b": 2})
            assert "127.0.0.1" not in refusal.value.message
            await asyncio.to_thread(postgres.start)
            assert (await jobs.result(job.job_id))["attempt"] == 1
            assert len(await jobs.list()) == 1

            await asyncio.to_thread(postgres.stop)
            added, _ = await asyncio.gather(jobs.submit("add", {"a": 1, "b": 2}), asyncio.to_thread(postgres.start))
            assert await jobs.result(added.job_id) == 3


async def test_a_connection_that_is_cut_inside_a_write_is_replaced_and_the_write_made_once(book):
    runs = []

    async def work(tx):
        runs.append(await tx.execute("INSERT INTO feeds (server, owner) VALUES ('test', $1)", str(len(runs))))
        if len(runs) == 1:
            await tx.fetch("SELECT pg_terminate_backend(pg_backend_pid())")

    await book.transact(work)
    assert (len(runs), await count(book, "feeds")) == (2, 1)


async def test_a_commit_whose_fate_is_unknown_is_reported_and_not_repeated(book, ledger, postgres):
    schema = Address(ledger).schema
    postgres.sql(f"""
        CREATE FUNCTION {schema}.cut() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(9); END';
        CREATE CONSTRAINT TRIGGER cut AFTER INSERT ON {schema}.jobs
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION {schema}.cut()""")
    with pytest.raises(LedgerError, match="may have succeeded"):
        await start(book)
    assert postgres.sql(f"SELECT last_value FROM {schema}.job_numbers") == ["1"]


async def test_the_loser_of_a_deadlock_is_run_again(connect, ledger):
    books, runs, both_hold_one = [await connect(ledger), await connect(ledger)], [], threading.Barrier(2)
    await asyncio.gather(start(books[0], ANN), start(books[0], BOB))

    def crossing(first, second):
        async def work(tx):
            runs.append(first)
            await tx.fetch(LOCK_FEED, first)
            if len(runs) <= 2:
                both_hold_one.wait(30)
            return len(await tx.fetch(LOCK_FEED, second))

        return work

    assert await asyncio.gather(books[0].transact(crossing(ANN, BOB)), books[1].transact(crossing(BOB, ANN))) == [1, 1]
    assert len(runs) > 2


async def test_a_process_that_freezes_inside_a_write_does_not_hold_up_the_others(connect, ledger):
    frozen, other = await connect(ledger), await connect(ledger)
    await start(other)
    holding, thaw = threading.Event(), threading.Event()

    async def work(tx):
        await tx.execute("UPDATE feeds SET pruned = pruned + 1")
        await tx.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # as when it stops in mid-statement
        holding.set()
        thaw.wait(60)
        await tx.fetch("SELECT 1")

    write = asyncio.ensure_future(frozen.transact(work))
    await until(holding.is_set)
    try:
        await start(other)
        assert not write.done()
    finally:
        thaw.set()
    await write
    assert (await other.feed_bounds([ANN]))[ANN] == (2, 1)


async def test_only_a_commit_that_wrote_is_announced(book, ledger, postgres):
    with psycopg.connect(postgres.url, autocommit=True) as listener:
        channel, heard = Address(ledger).schema, []
        listener.add_notify_handler(lambda notification: heard.append(notification.payload))
        listener.execute(f"LISTEN {channel}")
        for _ in range(20):
            await book.transact(lambda tx: tx.fetch(LOCK_FEED, ANN))
        listener.execute(f"NOTIFY {channel}, 'marker'")
        await start(book)
        await until(lambda: listener.execute("SELECT 1") and len(heard) > 1)
        assert heard[0] == "marker"


async def test_a_server_that_stops_answering_is_given_up_on(connect, ledger, monkeypatch):
    book = await connect(ledger)
    monkeypatch.setattr(connection, "STATEMENT_WAIT", 1)
    [(silent,)] = await book.database.fetch("SELECT pg_backend_pid()")
    os.kill(silent, signal.SIGSTOP)
    try:
        assert await book.database.fetch("SELECT pg_backend_pid() <> $1", silent) == [(True,)]
    finally:
        os.kill(silent, signal.SIGCONT)


async def test_a_lost_listener_is_replaced(book, ledger, postgres):
    def listener():
        return book.database._signals._listening

    lost = listener()
    postgres.sql(f"SELECT pg_terminate_backend({lost.backend_pid})")
    await until(lambda: listener() is not lost and not listener().closed)


async def test_the_ledger_needs_no_sockets_of_the_callers_event_loop(ledger):
    """Windows' Proactor loop cannot watch a socket that libpq owns."""

    class WithoutWatching(asyncio.SelectorEventLoop):
        def add_reader(self, *arguments):
            raise NotImplementedError

        add_writer = add_reader

    async def add():
        async with build(ledger=ledger).jobs as jobs:
            result = await jobs.result((await jobs.submit("add", {"a": 1, "b": 2})).job_id)
            return result, len(await jobs.list())

    def run():
        with asyncio.Runner(loop_factory=WithoutWatching) as runner:
            return runner.run(add())

    assert await asyncio.to_thread(run) == (3, 1)


async def test_closing_leaves_no_thread_and_no_connection(ledger, postgres):
    postgres.sql("CREATE USER leaving SUPERUSER PASSWORD 'x'")
    url = ledger.replace("postgres@", "leaving:x@")
    before = set(threading.enumerate())
    async with build(ledger=f"{url}&listen={url}").jobs as jobs:
        await asyncio.gather(*(jobs.list() for _ in range(20)))
    await until(lambda: not [new for new in set(threading.enumerate()) - before if new.name.startswith("mcp-jobs")])
    await until(lambda: not postgres.sql("SELECT 1 FROM pg_stat_activity WHERE usename = 'leaving'"))


def test_any_value_comes_back_as_it_was_sent(postgres):
    opened = link.Connector(Address(f"{postgres.url}?extra_float_digits=0")).connect()
    texts = st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text('NUL{},"\\ ')
    numbers = st.integers(-(2**63), 2**63 - 1)

    @given(st.tuples(texts, st.binary(), numbers, st.floats(allow_nan=False), st.lists(texts), st.lists(numbers)))
    def check(row):
        sql = "SELECT $1::text, $2::bytea, $3::bigint, $4::float8, $5::text[], $6::bigint[]"
        assert opened.fetch(sql, *row) == [row]

    try:
        check()
    finally:
        opened.close()


@pytest.mark.parametrize("pooled", [False, True])
async def test_many_rows_are_written_as_if_one_by_one(connect, postgres, bouncer, pooled):
    book = await connect(postgres.new_ledger(bouncer.url if pooled else None))
    upsert = """
        INSERT INTO feeds (owner, server, position) VALUES ($1, 'test', $2)
        ON CONFLICT (server, owner) DO UPDATE SET position = excluded.position"""
    expected = {}
    for rows in ([(str(n), n) for n in range(203)], [("7", 1), ("new", 2), ("7", 3)]):
        await book.transact(lambda tx, rows=rows: tx.execute_many(upsert, rows))
        expected.update(rows)
        assert dict(await book.database.fetch("SELECT owner, position FROM feeds")) == expected

    for bad in (("half a pair \ud800", 1), ("no position", None)):
        with pytest.raises(Refused):
            await book.transact(lambda tx, bad=bad: tx.execute_many(upsert, [("a", 1), ("b", 2), bad]))
    assert await count(book, "feeds") == len(expected)


async def test_a_write_larger_than_the_sockets_buffers_goes_through(book):
    rows = [(1, "large", part, bytes([part]) * 2**18) for part in range(100)]
    await book.transact(lambda tx: tx.execute_many("INSERT INTO payloads VALUES ($1, $2, $3, $4)", rows))
    assert await book.database.fetch("SELECT job, name, part, data FROM payloads ORDER BY part") == rows


@pytest.mark.parametrize("route", ["direct", "pooler with listen", "pooler alone", "pooler with a dead listen"])
async def test_a_front_end_and_a_worker_wake_each_other(postgres, bouncer, route, no_polling, gate):
    url = postgres.new_ledger(None if route == "direct" else bouncer.url)
    if route == "pooler with listen":
        url += f"&listen={postgres.url}"
    elif route == "pooler with a dead listen":
        url += f"&listen=postgresql://postgres@127.0.0.1:{free_port()}/postgres"
    front, worker = build(ledger=url, concurrency=0).jobs, build(ledger=url).jobs
    async with front, worker, asyncio.timeout(60):
        if route in ("direct", "pooler with listen"):
            for side in (front, worker):
                await until(lambda side=side: side._core.runtime.ledger.database._signals._listening)
        started = await asyncio.gather(*(front.submit("add", {"a": n, "b": 1}, key=str(n)) for n in range(40)))
        assert await asyncio.gather(*(front.result(job.job_id) for job in started)) == list(range(1, 41))
        job = await front.submit("gated", {"gate": str(gate)})
        await snapshot_where(front, job.job_id, lambda job: job.stage == "Waiting")
        await front.cancel(job.job_id)
        assert (await front.wait(job.job_id)).status == "canceled"


async def test_leases_follow_the_databases_clock_not_this_machines(connect, ledger, monkeypatch):
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() - 3600)
    before = true_time()
    row = await start(await connect(ledger))
    assert before - 60 < row.created_at < true_time() + 60


async def test_a_user_who_owns_only_the_schema_can_use_it_and_commits_stay_durable(connect, postgres):
    postgres.sql("""
        CREATE USER modest PASSWORD 'p@ss/word'; CREATE SCHEMA modest AUTHORIZATION modest;
        ALTER USER modest SET synchronous_commit = off""")
    url = f"postgres://modest:p%40ss%2Fword@127.0.0.1:{postgres.port}/postgres"
    book = await connect(f"{url}?schema=modest")
    assert (await start(book)).status == "pending"
    assert [tuple(row) for row in await book.transact(lambda tx: tx.fetch("SHOW synchronous_commit"))] == [("on",)]
    with pytest.raises(LedgerError, match="denied a permission"):
        await connect(url)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://nobody:hunter2@HOST/postgres", "refused the login"),
        ("postgresql://nobody@HOST/postgres?password=hunter2", "refused the login"),
        ("postgresql://postgres:hunter2@HOST/missing", "no such database"),
        ("postgresql://postgres:hunter2@CLOSED/postgres", "cannot be reached"),
        ("postgresql://postgres:hunter2@HOST/postgres?sslmode=maybe", "cannot be used"),
        ("postgresql://postgres:hunter2@HOST/postgres?schema=a;b", "lower-case letters"),
        ("postgresql://postgres:hunter2/x@HOST/postgres", "Percent-encode"),
        ("postgresql://postgres:x@hunter2@HOST/postgres", "Percent-encode"),
        ("postgresql://postgres:hunter2?x@HOST/postgres", "Percent-encode"),
        ("postgresql://postgres:[hunter2]@HOST/postgres", "Percent-encode"),
        ("postgresql://postgres:hunter2", "Percent-encode"),
    ],
)
async def test_a_bad_url_is_explained_without_its_password(connect, postgres, url, cause, caplog, monkeypatch):
    monkeypatch.setattr(link, "OUTAGE_WAIT", 0.5 if "CLOSED" in url else 30)
    caplog.set_level(logging.DEBUG)
    url = url.replace("HOST", f"127.0.0.1:{postgres.port}").replace("CLOSED", f"127.0.0.1:{free_port()}")
    with pytest.raises((LedgerError, ValueError), match=cause) as refusal:
        await connect(url)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value)) + caplog.text


@pytest.mark.parametrize(
    ("package", "code"),
    [
        (
            "psycopg",
            "import mcp_jobs.ledger.drivers.location as at; at.database_at('postgresql:///jobs', 'test')",
        ),
        ("celery", "import mcp_jobs.celery"),
    ],
)
def test_a_missing_extra_is_named(package, code):
    command = [sys.executable, "-c", f"import sys; sys.modules[{package!r}] = None; {code}"]
    assert re.search(f"pip install '?{package}", subprocess.run(command, capture_output=True, text=True).stderr)
