"""After a purge, a search of everything that is stored finds nothing of that owner, and all of the others."""

import asyncio
import sqlite3
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pytest
from pydantic import BaseModel

from mcp_jobs import BlockingJob, Job, JobError
from mcp_jobs.core.files.erasing import erase_without_server
from mcp_jobs.ledger import retention
from mcp_jobs.ledger.drivers.sqlite import erasing
from mcp_jobs.ledger.events import selection, webhooks
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.purge import purge
from mcp_jobs.model.encoding import owner_key
from mcp_jobs.model.feeds import Bookmark, Selection
from tests.cli.shop import ended
from tests.support.app import Confirmation, lines, new_server, note, passed
from tests.support.processes import is_running
from tests.support.waiting import snapshot_where, until

ADA, BOB = "ada-owner", "bob-owner"


class Letter(BaseModel):
    text: str


@pytest.fixture
def server(ledger, tmp_path, effects, gate):
    """On SQLite it has the default store."""
    server = new_server(ledger=ledger, files=tmp_path / "store" if "://" in ledger else None)
    server.event("letter")(Letter)

    async def undo(job: Job) -> None:
        note(effects, "undone")

    @server.job(listed=False)
    async def part(text: str, job: Job) -> str:
        await job.attach(text.encode(), name="part.txt")
        return text

    @server.job(cleanup=undo)
    async def work(text: str, then: str, job: Job) -> str:
        job.log(text)
        job.partial("so far", text)
        await job.step("copy", lambda: text * 2000)
        await job.attach(text.encode(), name="note.txt")
        await job.map("parts", part, [{"text": text}] * 3)
        job.progress(50, stage="There", message=text)
        if then == "fail":
            raise ValueError(text)
        if then == "ask":
            await job.ask("sure", text, Confirmation)
        while then == "run":
            await job.attach(text.encode(), name="again.txt")
        return text

    @server.job(exclusive="printer", cleanup=undo)
    async def printing(job: Job) -> None:
        await job.receive("go", str)

    @server.job()
    def deaf(text: str, job: BlockingJob) -> None:
        job.progress(50, stage="There")
        asyncio.run(passed(gate))
        try:
            job.attach(text.encode(), name="late.txt")
        finally:
            note(effects, "woke")

    return server


@pytest.fixture
def stored(ledger, tmp_path, request):
    """All the bytes and paths of the ledger and the store."""

    def read():
        paths = [*tmp_path.rglob("*")]
        dump = (
            request.getfixturevalue("postgres").dump(f"--schema={ledger.rpartition('=')[2]}") if "://" in ledger else ""
        )
        contents = [str(dump).encode(), *(str(path.relative_to(tmp_path)).encode() for path in paths)]
        for path in filter(Path.is_file, paths):
            with suppress(FileNotFoundError):  # a running job's scratch file
                contents.append(path.read_bytes())
        return b"".join(contents)

    return read


async def passed_gate(gate: str) -> None:
    await passed(gate)


def traces_in(data, *texts):
    """A dump has bytes in hexadecimal."""
    return [text for text in texts if text.encode() in data or text.encode().hex().encode() in data]


async def lived(server, owner, endings):
    """Gives the owner jobs, a message, an event, a subscription and a delivery. Returns what a search would find."""
    text, jobs, ledger = f"private words of {owner[:3]}", server.jobs, server.jobs._core.runtime.ledger
    job_ids = [(await jobs.submit("work", {"text": text, "then": then}, owner=owner)).job_id for then in endings]
    for job_id, then in zip(job_ids, endings, strict=True):
        await snapshot_where(jobs, job_id, lambda job: job.stage == "There")
        await (jobs.send(job_id, "unread", text) if then == "run" else jobs.wait(job_id))
    await jobs.publish(Letter(text=text), to=owner)
    names = {"id": f"sub_{owner}", "server": "test", "owner": owner_key(owner), "url": f"https://{owner}.invalid/"}
    lapsed = webhooks.Subscription(
        **names,
        name="n",
        types="letter",
        job_id="",
        tool="",
        chatgpt=0,
        secret="",
        secret_digest="",
        expires_at=ledger.now(),
    )
    await ledger.transact(lambda tx: webhooks.subscribe(lapsed, 10, tx))
    await ledger.transact(lambda tx: webhooks.enqueue(lapsed, [("evt_1", "letter", job_ids[0])], tx))
    return [owner, text, *job_ids]


async def feed_of(server, owner):
    wanted = Selection(owner_key(owner), ["job.created", "job.completed", "job.failed", "system.log", "letter"])
    page = await selection.read(server.jobs._core.runtime.ledger, wanted, Bookmark())
    return page.gap, [entry.body for entry in page.entries]


@pytest.mark.parametrize("by", ["command", "code"])
async def test_nothing_of_the_owner_is_left_and_others_lose_nothing(server, cli, stored, effects, by, monkeypatch):
    monkeypatch.setattr(retention, "JOBS_PER_SWEEP", 3)
    async with server.jobs as jobs:
        bobs, adas = (
            await lived(server, BOB, ["return", "ask"]),
            await lived(server, ADA, ["return", "fail", "ask", "run"]),
        )
        await until(lambda: cleanup_ran(cli, adas[3]))
        retry = await jobs.wait((await jobs.retry(adas[3], keep_steps=True)).job_id)
        adas.append(retry.job_id)
        feed = await feed_of(server, BOB)
        assert await jobs.result(adas[2]) == adas[1]

        assert "Would erase from test: 5 jobs" in (await cli("purge", "--owner", ADA)).stdout
        assert len(await jobs.list(owner=ADA)) == 5
        if by == "command":
            done = await cli.json("purge", "--owner", ADA, "--yes")
            assert (done["servers"][0]["subscriptions"], done["cleanupsGivenUp"]) == (1, 0)
        else:
            assert await jobs.purge(ADA) == 5

        assert traces_in(stored(), *adas, *bobs) == bobs
        assert len(lines(effects)) == 4  # all but the job that completed
        with pytest.raises(JobError, match="not_found"):
            await jobs.get(adas[2])
        assert await feed_of(server, BOB) == feed and not feed[0]
        await jobs.answer(bobs[3], {"sure": {"ok": True}})
        assert await jobs.result(bobs[3]) == bobs[1]
        assert await jobs.purge(ADA) == 0
        assert await jobs.result(await ended(server, "part", owner=ADA, text="back again")) == "back again"


async def cleanup_ran(cli, job_id):
    return (await cli.json("show", job_id)).get("cleanup") == "ran"


async def test_with_no_server_the_files_go_and_the_key_is_freed(server, cli, stored):
    async with server.jobs as jobs:
        adas = await lived(server, ADA, ["return", "ask"])
        holder = await jobs.submit("printing", owner=ADA)
        await snapshot_where(jobs, holder.job_id, lambda job: job.waiting_for)
        bobs = await jobs.submit("printing", owner=BOB)
        assert traces_in(stored(), *adas) == adas

    assert "2 cleanups could not be finished" in (await cli("purge", "--owner", ADA, "--yes")).stderr
    assert traces_in(stored(), *adas, holder.job_id) == []
    async with server.jobs as jobs:
        await jobs.send(bobs.job_id, "go", "now")
        await jobs.result(bobs.job_id)


async def test_a_thread_that_runs_on_leaves_nothing_either(server, cli, stored, gate, effects, monkeypatch):
    monkeypatch.setattr("mcp_jobs.ledger.record.lifecycle.TIME_TO_CANCEL", 0.05)
    async with server.jobs as jobs:
        job = await jobs.submit("deaf", {"text": "private words"}, owner=ADA)
        await snapshot_where(jobs, job.job_id, lambda job: job.stage == "There")
        await cli("purge", "--owner", ADA, "--yes")
        gate.touch()
        await until(lambda: lines(effects))
    assert traces_in(stored(), ADA, "private words", job.job_id) == []


async def test_an_interrupted_purge_is_finished_by_running_it_again(server, cli, ledger, stored, monkeypatch):
    def interrupt(done, total):
        if done:
            raise InterruptedError

    monkeypatch.setattr(retention, "JOBS_PER_SWEEP", 3)
    async with server.jobs:
        adas = await lived(server, ADA, ["return"] * 3)
    async with Operator.open(ledger, None) as operator:
        with pytest.raises(InterruptedError):
            await purge(operator, ADA, partial(erase_without_server, operator.database), interrupt)

    assert len(await cli.ids()) == 2
    await cli("purge", "--owner", ADA, "--yes")
    assert traces_in(stored(), *adas) == []


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_store_at_a_url_is_cleared_only_through_that_url(ledger, cli, stored, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    server = new_server(ledger=ledger, files=(url := f"local://{tmp_path}/bucket"))

    @server.job()
    async def keep(job: Job) -> None:
        await job.attach(b"private words", name="note.txt")

    async with server.jobs:
        await ended(server, "keep", owner=ADA)

    await cli("purge", "--owner", ADA, "--yes", env={"MCP_JOBS_FILES": f"{url}-of-another"}, exits=4)
    assert traces_in(stored(), ADA, "private words") == ["private words"]
    await cli("purge", "--owner", ADA, "--yes", env={"MCP_JOBS_FILES": url})
    assert traces_in(stored(), "private words") == []


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_running_command_is_killed_and_its_output_goes(server, stored, effects):
    script = "import os, sys, time; print('private words', flush=True); print(os.getpid(), file=open(sys.argv[1], 'w'))"

    @server.job()
    async def build(job: Job) -> None:
        await job.run("build", [sys.executable, "-c", f"{script}; time.sleep(120)", effects])

    async with server.jobs as jobs:
        job = await jobs.submit("build", owner=ADA)
        [pid] = await until(lambda: lines(effects))
        await until(lambda: traces_in(stored(), "private words"))
        await jobs.purge(ADA)
        assert traces_in(stored(), ADA, "private words", job.job_id) == []
        await until(lambda: not is_running(pid))


async def test_a_job_can_purge_its_own_owner(server, stored):
    @server.job()
    async def forget_me(job: Job) -> None:
        await server.jobs.purge(job.owner)

    async with server.jobs as jobs:
        await jobs.submit("forget_me", owner=ADA)

        async def is_gone():
            return not await jobs.list(owner=ADA) and not traces_in(stored(), ADA)

        await until(is_gone)


@pytest.mark.parametrize("ledger", ["postgres"], indirect=True)
@pytest.mark.slow
async def test_files_out_of_reach_are_not_called_erased(server, cli, stored, tmp_path):
    async with server.jobs:
        adas = await lived(server, ADA, ["return"])
    away = (tmp_path / "store").rename(tmp_path / "unmounted")

    assert "their files are not" in (await cli("purge", "--owner", ADA, "--yes", exits=4)).stderr
    away.rename(tmp_path / "store")
    await cli("purge", "--owner", ADA, "--yes")
    assert traces_in(stored(), *adas) == []


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_what_expired_earlier_leaves_the_free_pages_too(server, cli, ledger, stored):
    async with server.jobs:
        await ended(server, "part", owner=BOB, text="kept")
    with closing(sqlite3.connect(ledger, isolation_level=None)) as earlier:
        earlier.execute("PRAGMA secure_delete=OFF")  # as in most builds of SQLite but Debian's
        earlier.execute("INSERT INTO payloads VALUES (0, 'result', 0, ?)", [ADA.encode() * 100_000])
        earlier.execute("DELETE FROM payloads WHERE job = 0")
    assert traces_in(stored(), ADA) == [ADA]

    await cli("purge", "--owner", ADA, "--yes")
    assert traces_in(stored(), ADA, BOB) == [BOB]


@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_long_rewrite_of_the_file_fails_no_call_and_no_job(cli, ledger, gate, stored, monkeypatch):
    rewriting = []

    class Slow(erasing.Connection):
        """As with a large ledger, the rewrite outlasts a write's patience and a lease."""

        def execute(self, sql):
            if sql == "VACUUM":
                rewriting.append(True)
                time.sleep(3.2)
            return super().execute(sql)

    monkeypatch.setattr(erasing, "Connection", Slow)
    worker, front = new_server(ledger=ledger, lease=3), new_server(ledger=ledger, lease=3, concurrency=0)
    for server in (worker, front):
        server.job("once", recover=0)(passed_gate)
    async with worker.jobs, front.jobs:
        adas = await ended(worker, "once", owner=ADA, gate="")
        running = (await worker.jobs.submit("once", {"gate": str(gate)})).job_id
        await snapshot_where(worker.jobs, running, lambda job: job.status == "running")
        purging = asyncio.create_task(cli("purge", "--owner", ADA, "--yes"))
        await until(lambda: rewriting)
        meanwhile = (await worker.jobs.submit("once", {"gate": ""})).job_id
        await purging
        gate.touch()
        assert [(await worker.jobs.wait(each)).status for each in (running, meanwhile)] == ["completed"] * 2
        assert traces_in(stored(), ADA, adas) == []


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_reader_that_keeps_the_old_pages_is_reported(server, cli, ledger, stored, monkeypatch):
    monkeypatch.setattr(erasing, "LOCK_WAIT", 0.05)
    async with server.jobs:
        adas = await lived(server, ADA, ["return"])
        with closing(sqlite3.connect(Path(ledger), isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM jobs").fetchall()
            assert "still hold what was deleted" in (await cli("purge", "--owner", ADA, "--yes", exits=5)).stderr
        await cli("purge", "--owner", ADA, "--yes")
        assert traces_in(stored(), *adas) == []


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_name_that_is_empty_or_only_alike_erases_nothing(server, cli):
    async with server.jobs as jobs:
        await ended(server, "part", owner=ADA, text="kept")
        await cli("purge", "--owner", "", "--yes", exits=2)
        assert f"like that: '{ADA}'" in (await cli("purge", "--owner", "ada", "--yes")).stderr
        with pytest.raises(JobError, match="invalid_arguments"):
            await jobs.purge(None)
        assert len(await jobs.list()) == 1
