"""A SQLite ledger on a small, real disk, and one whose files are taken from under it."""

import asyncio
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from pydantic import BaseModel

from mcp_jobs import Job, JobError
from tests.support import needs
from tests.support.app import new_server
from tests.support.driving import refusal, result_of, runtime_of, skip_ahead
from tests.support.waiting import snapshot_where, until

HOUR, MB = 3600, 1_000_000


@pytest.fixture
def disk(tmp_path):
    """Mounts a disk of so many megabytes, and returns its folder."""
    folder = tmp_path / "disk"
    folder.mkdir()

    def mount(megabytes):
        command = [needs.program("mount"), "-t", "tmpfs", "-o", f"size={megabytes * MB}", "tmpfs", folder]
        if subprocess.run(command, check=False).returncode:
            needs.missing("only root may mount a small disk")
        return folder

    yield mount
    if folder.is_mount():
        subprocess.run(["umount", "--lazy", folder], check=True)


class Note(BaseModel):
    text: str


def build(folder, **options):
    server = new_server(ledger=folder / "jobs.db", retention=HOUR, grace=0, **options)
    server.event("note.made")(Note)

    @server.job()
    async def make(job: Job, result: int = 0, step: int = 0, logs: int = 0, padding: str = "") -> str:
        if step:
            await job.step("large", lambda: "x" * step)
        for _ in range(logs):
            job.log("x" * 500)
        return "x" * result

    return server


def fill_up(folder):
    """As another program would."""
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(65536))


async def until_refused(write):
    async def forever():
        while True:
            await write()

    for error in await asyncio.gather(*(refusal(forever()) for _ in range(8))):
        assert error.code == "ledger_unavailable" and "full disk" in error.message


async def rows_left(server):
    count = "SELECT (SELECT count(*) FROM jobs) + (SELECT count(*) FROM events) + (SELECT count(*) FROM payloads)"
    [(rows,)] = await runtime_of(server).ledger.database.fetch(count)
    return rows


async def expire_all(server):
    async def is_empty():
        skip_ahead(server, 2 * HOUR)
        return not await rows_left(server)

    await until(is_empty)


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr("mcp_jobs.worker.writer.RETRY_REFUSED_FOR", 0)
    monkeypatch.setattr("mcp_jobs.core.lifetime.runtime.CHORE_INTERVAL", 0.05)


@pytest.mark.parametrize("large", [{"result": 3 * MB}, {"result": 9 * MB}, {"step": 5 * MB}], ids=str)
async def test_what_does_not_fit_fails_its_own_job_only(disk, large):
    """The smaller ones fit into the log, but not into the main file as well."""
    folder = disk(8)
    server = build(folder)
    async with server.jobs as jobs:
        failure = asyncio.create_task(refusal(jobs.result((await jobs.submit("make", large)).job_id)))
        while not failure.done():
            assert await asyncio.gather(*(result_of(server, "make", {"result": 1}) for _ in range(5))) == ["x"] * 5
        assert failure.result().code == "limit_exceeded" and "no room" in failure.result().message
        assert shutil.disk_usage(folder).free > 4 * MB
        assert len(await result_of(server, "make", {"result": MB})) == MB


async def test_a_result_waits_for_a_disk_that_is_full_for_a_moment(disk, monkeypatch, caplog):
    monkeypatch.setattr("mcp_jobs.worker.writer.RETRY_REFUSED_FOR", HOUR)
    monkeypatch.setattr("mcp_jobs.worker.writer.REFUSAL_PAUSE", 0.05)
    folder = disk(8)
    server = build(folder)
    async with server.jobs as jobs:
        await result_of(server, "make")
        fill_up(folder)
        job = await jobs.submit("make", {"result": MB})
        await until(lambda: "full disk" in caplog.text)
        (folder / "filler").unlink()
        assert len(await jobs.result(job.job_id)) == MB


@pytest.mark.parametrize(
    "arguments",
    [{"result": 100_000}, {"padding": "x" * 2000}, {"padding": "x" * 200_000}],
    ids=["results", "many", "few"],
)
async def test_a_ledger_that_its_jobs_have_filled_heals_once_they_have_expired(disk, arguments):
    server = build(disk(4))
    async with server.jobs as jobs:
        await until_refused(lambda: jobs.submit("make", arguments))
        await expire_all(server)
        assert len(await result_of(server, "make", {"result": 500_000})) == 500_000


async def test_a_ledger_that_a_backlog_has_filled_can_still_work_it_off(disk):
    folder = disk(2)
    async with build(folder, concurrency=0).jobs as jobs:
        await until_refused(lambda: jobs.submit("make"))
    server = build(folder)
    async with server.jobs:
        await expire_all(server)
        assert await result_of(server, "make", {"result": 1}) == "x"


async def test_a_ledger_that_published_events_have_filled_heals(disk):
    server = build(disk(3))
    async with server.jobs as jobs:
        await until_refused(lambda: jobs.publish(Note(text="x" * 1500), to="ann"))
        await expire_all(server)
        assert await result_of(server, "make", {"result": 1}) == "x"


@pytest.mark.parametrize("restarts", [False, True])
async def test_on_a_disk_that_another_program_has_filled_even_a_job_with_many_events_expires(disk, restarts):
    folder = disk(16)
    server = build(folder)
    async with server.jobs:
        await result_of(server, "make", {"logs": 3000, "result": MB})
        if not restarts:
            fill_up(folder)
            await expire_all(server)
    fill_up(folder)
    async with server.jobs:
        await expire_all(server)
        assert len(await result_of(server, "make", {"result": 100_000})) == 100_000


def replace(path):
    backup = path.with_name("backup.db")
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(backup)) as copy:
        source.backup(copy)
    backup.replace(path)


LOSSES = {
    "folder deleted": lambda path: shutil.rmtree(path.parent),
    "file deleted": lambda path: path.unlink(),
    "file replaced": replace,
    "log deleted": lambda path: path.with_name("jobs.db-wal").unlink(),
}


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
async def test_a_ledger_that_is_gone_hands_out_no_id(tmp_path, lose):
    async with build(tmp_path / "data", concurrency=0).jobs as jobs:
        await jobs.submit("make", key="before")
        lose(tmp_path / "data" / "jobs.db")
        for key in (None, "before", None):
            error = await refusal(jobs.submit("make", key=key))
            assert error.code == "ledger_unavailable" and "deleted" in error.message and "restart" in error.hint


async def test_a_ledger_that_is_moved_back_goes_on(tmp_path):
    async with build(tmp_path / "data").jobs as jobs:
        (tmp_path / "data" / "jobs.db").rename(tmp_path / "away")
        with pytest.raises(JobError, match="moved"):
            await jobs.submit("make")
        (tmp_path / "away").rename(tmp_path / "data" / "jobs.db")
        job = await jobs.submit("make")
        await snapshot_where(jobs, job.job_id, lambda job: job.status == "completed")
        assert len(await jobs.list()) == 1
