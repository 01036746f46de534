import asyncio
import resource
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock

from mcp_jobs import JobsClient
from tests.support.app import build, lines
from tests.support.driving import events_of, refusal, result_of, runtime_of, skip_ahead, types
from tests.support.waiting import snapshot_where, until

SUM = {"a": 1, "b": 2}


@pytest.fixture
def ledger(tmp_path):
    return tmp_path / "ledger.db"


def execute(ledger, sql):
    with closing(sqlite3.connect(ledger)) as connection, connection:
        return connection.execute(sql).fetchall()


async def on_the_writer(server, pragma):
    await runtime_of(server).ledger.transact(lambda tx: tx.execute(pragma))


async def test_while_the_file_is_locked_starts_are_refused_and_a_running_job_loses_nothing(
    ledger, gate, effects, monkeypatch
):
    monkeypatch.setattr("mcp_jobs.ledger.drivers.sqlite.database.LOCK_WAIT", 0.05)
    async with build(ledger=ledger).jobs as jobs:
        job_id = (await jobs.submit("gated", {"gate": str(gate), "effects": effects})).job_id
        await snapshot_where(jobs, job_id, lambda job: job.sequence == 6)
        with FileLock(f"{ledger}.lock"):
            gate.touch()
            await until(lambda: "second" in lines(effects))
            for _ in range(2):
                error = await refusal(jobs.submit("add", SUM))
            assert (await jobs.get(job_id)).status == "running"
        assert error.code == "ledger_unavailable" and "locked" in error.message
        assert types(await events_of(jobs, job_id))[6:] == ["job.progress", "job.completed"]
        assert len(await jobs.list()) == 1


@pytest.mark.parametrize(
    ("pragma", "named"), [("PRAGMA max_page_count = 1", "full disk"), ("PRAGMA query_only = 1", "read-only")]
)
async def test_a_full_or_read_only_file_is_named_and_the_server_carries_on(ledger, pragma, named):
    server = build(ledger=ledger)
    async with server.jobs as jobs:
        # Or the process's report of itself could be the write that meets the fault.
        await until(lambda: runtime_of(server).ledger.database.fetch("SELECT 1 FROM processes"))
        await on_the_writer(server, pragma)  # the fault lasts as long as the connection
        error = await refusal(jobs.submit("big", {"size": 1, "unit": "x" * 100_000}))
        assert error.code == "ledger_unavailable" and named in error.message and error.hint
        assert await jobs.list() == []
        assert await result_of(server, "add", SUM) == 3


async def test_when_the_system_refuses_writes_no_id_is_handed_out_that_is_not_on_disk(ledger, processes):
    server, started = processes(ledger), []
    async with JobsClient(server.url, patience=0) as client:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1_000_000, resource.RLIM_INFINITY))

        async def fill():
            while True:
                started.append(await client.start("big", {"size": 1, "unit": "x" * 50_000}))

        error = await refusal(fill())
        assert error.code == "ledger_unavailable" and "full" in str(error)
        assert {row[0] for row in execute(ledger, "SELECT id FROM jobs")} == {job.job_id for job in started}
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert [len((await client.result(job.job_id))["text"]) for job in started] == [50_000] * len(started) != []


async def test_a_file_that_is_no_ledger_is_named_and_left_alone(ledger):
    ledger.write_bytes(b"name,interests\n" * 100)
    server = build(ledger=ledger)
    error = await refusal(server.jobs.__aenter__())
    assert "damaged" in error.message and "backup" in error.hint
    assert ledger.read_bytes() == b"name,interests\n" * 100
    ledger.unlink()
    assert await result_of(server, "add", SUM) == 3


async def test_a_newer_format_is_refused_at_start_and_while_running(ledger):
    async with build(ledger=ledger).jobs as jobs:
        execute(ledger, "INSERT INTO ledger_format VALUES (99)")
        for error in (await refusal(jobs.submit("add", SUM)), await refusal(build(ledger=ledger).jobs.__aenter__())):
            assert error.code == "ledger_too_new" and "99" in error.message and "Upgrade" in error.hint


@pytest.mark.slow
async def test_under_steady_load_the_file_stops_growing(ledger):
    server, sizes = build(ledger=ledger, retention=60), []
    async with server.jobs:
        for _ in range(4):
            await asyncio.gather(*(result_of(server, "chatter", {"count": 5, "size": 500}) for _ in range(250)))
            sizes.append(execute(ledger, "PRAGMA page_count")[0][0])
            skip_ahead(server, 61)
            await until(lambda: execute(ledger, "SELECT count(*) FROM jobs") == [(0,)])
    assert sizes[-1] < 1.1 * sizes[0]
    assert execute(ledger, "SELECT count(*) FROM events UNION ALL SELECT count(*) FROM payloads") == [(0,), (0,)]
