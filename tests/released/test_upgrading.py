"""The upgrade itself: it may be killed, run twice at once, or happen under a process of an earlier release."""

import asyncio
import io
import os
import re
import subprocess
import sys
import tarfile

import pytest

from mcp_jobs.ledger.migrations import schema
from tests.released import RECORDS, RELEASES, test_suspended
from tests.released.in_flight import OWNER, build
from tests.released.suspended import YES
from tests.released.test_ledgers import KEPT, new_store, old  # noqa: F401
from tests.support import needs
from tests.support.app import lines
from tests.support.forking import start_python
from tests.support.needs import ROOT
from tests.support.waiting import until


def format_of(release):
    sql = (RECORDS / release / "sqlite.sql").read_text("utf-8")
    return max(map(int, re.findall(r'INSERT INTO "ledger_format" VALUES\((\d+)\)', sql)))


OUTDATED = [release for release in RELEASES if format_of(release) < schema.FORMAT]
outdated = pytest.mark.parametrize("old", OUTDATED, indirect=True)


@pytest.fixture
def upgrader(tmp_path, gate):
    started = []

    def start(ledger):
        arguments = ["-m", "tests.released.upgrader", ledger, tmp_path / "notes", gate]
        started.append(start_python(arguments, env=os.environ, cwd=ROOT, log=tmp_path / "log"))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def kill_half_way(upgrader, tmp_path):
    async def kill(store):
        before = store.dump()
        process = upgrader(store.location)
        await until(lambda: "half way" in lines(tmp_path / "notes") or process.poll() is not None)
        assert process.poll() is None, (tmp_path / "log").read_text()
        process.kill()
        process.wait()
        assert store.dump() == before

    return kill


async def is_whole(old):  # noqa: F811
    async with build(old.ledger, []).jobs as jobs:
        assert [job.job_id for job in reversed(await jobs.list(owner=OWNER))] == [*old.jobs.values()]
        assert await jobs.result(old.jobs["queued"]) == 7
        assert await jobs.result(old.jobs["with steps"]) == [KEPT, True, 3]
    return old.store.rows("SELECT version FROM ledger_format ORDER BY 1") == [*map(str, range(1, schema.FORMAT + 1))]


@outdated
async def test_a_migration_that_is_killed_half_way_loses_nothing(old, kill_half_way):  # noqa: F811
    await kill_half_way(old.store)
    assert await is_whole(old)


@pytest.mark.slow
@pytest.mark.parametrize("release", [release for release in OUTDATED if release in test_suspended.RELEASES])
async def test_nor_does_it_lose_anything_of_suspended_jobs(release, new_store, kill_half_way, tmp_path):  # noqa: F811
    recorded = test_suspended.Recorded(release, store := new_store(), tmp_path / "files")
    await kill_half_way(store)
    async with recorded.running():
        assert await recorded.result_after("given data", sure=YES) == ["from data", "00ff"]
        assert await recorded.result_after("interview", third=YES) == [False, True, True]
        assert await recorded.result("retry of early") == [True, True, 20, 21, 22, 23]
    assert recorded.steps_run("given data") == recorded.steps_run("retry of early") == ["last"]


@outdated
async def test_two_processes_may_start_the_migration_at_once(old, upgrader, tmp_path, gate):  # noqa: F811
    both = [upgrader(old.ledger) for _ in range(2)]
    await until(lambda: sorted(lines(tmp_path / "notes")) == ["half way", "opening", "opening"])
    gate.touch()
    await until(lambda: None not in [process.poll() for process in both])
    assert [process.poll() for process in both] == [0, 0], (tmp_path / "log").read_text()
    assert await is_whole(old)  # which also finds each format recorded once


def source_of(release, folder):
    archive = subprocess.run(["git", "archive", release, "src"], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        needs.missing("this checkout lacks the history, and so the release's code")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder / "src"


@pytest.mark.slow
@pytest.mark.parametrize("release", OUTDATED)
async def test_a_running_release_writes_nothing_more_and_its_jobs_are_taken_over(
    release,
    new_store,  # noqa: F811
    upgrader,
    gate,
    tmp_path,
):
    store, said, effects = new_store(), [], []
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.released.running_release", store.location),
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(source_of(release, tmp_path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )

    async def read_until(word):
        while not said or word not in said[-1]:
            said.append((await process.stdout.readline()).decode().split())
            assert said[-1], "the release has stopped"

    try:
        await read_until("second")
        gate.touch()
        migration = upgrader(store.location)
        await read_until("refused")
        await until(lambda: migration.poll() is not None)
        assert migration.poll() == 0, (tmp_path / "log").read_text()
        migrated = store.dump()
        process.stdin.write(b"\n")
        await read_until("tried")
        # A cancel reads the job first, and so misses a column before it can learn of the format.
        assert said[-1][1:] == ["ledger_too_new", "ledger_unavailable", "ledger_too_new"]
        await process.wait()
        assert store.dump() == migrated
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()

    accepted = [words[1] for words in said if words[0] == "accepted"]
    async with build(store.location, effects).jobs as jobs:
        assert [job.job_id for job in reversed(await jobs.list(owner=OWNER, limit=1000))] == accepted
        assert [await jobs.result(job_id) for job_id in accepted] == [[KEPT, True, 3]] * len(accepted)
    # The release began a job's second step only once it had been told that the first was stored.
    assert not {f"{words[1]} first" for words in said if words[-1] == "second"} & {*effects}
    assert sorted(effect for effect in effects if effect.endswith("third")) == sorted(f"{id} third" for id in accepted)
