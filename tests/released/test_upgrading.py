"""The upgrade itself: it may be killed, run twice at once, or happen under a process of the release before."""

import asyncio
import io
import os
import subprocess
import sys
import tarfile

import pytest

from mcp_jobs.ledger.migrations import schema
from tests.released.in_flight import OWNER, build
from tests.released.test_ledgers import KEPT, new_store, old  # noqa: F401
from tests.support.app import lines
from tests.support.forking import start_python
from tests.support.needs import ROOT
from tests.support.waiting import until

UPGRADER = "tests.released.upgrader"
of_format_1 = pytest.mark.parametrize("old", ["197a248"], indirect=True)


@pytest.fixture
def upgrader(tmp_path):
    started = []

    def start(ledger, gate):
        arguments = ["-m", UPGRADER, ledger, tmp_path / "notes", gate]
        started.append(start_python(arguments, env=os.environ, cwd=ROOT, log=tmp_path / "log"))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


async def is_whole(old):  # noqa: F811
    async with build(old.ledger, []).jobs as jobs:
        assert [job.job_id for job in reversed(await jobs.list(owner=OWNER))] == [*old.jobs.values()]
        assert await jobs.result(old.jobs["queued"]) == 7
    return old.store.rows("SELECT version FROM ledger_format ORDER BY 1") == [*map(str, range(1, schema.FORMAT + 1))]


@of_format_1
async def test_a_migration_that_is_killed_half_way_loses_nothing(old, upgrader, tmp_path, gate):  # noqa: F811
    before = old.store.dump()
    process = upgrader(old.ledger, gate)
    await until(lambda: "half way" in lines(tmp_path / "notes"))
    process.kill()
    process.wait()
    assert old.store.dump() == before
    assert await is_whole(old)


@of_format_1
async def test_two_processes_may_start_the_migration_at_once(old, upgrader, tmp_path, gate):  # noqa: F811
    both = [upgrader(old.ledger, gate) for _ in range(2)]
    await until(lambda: sorted(lines(tmp_path / "notes")) == ["half way", "opening", "opening"])
    gate.touch()
    await until(lambda: None not in [process.poll() for process in both])
    assert [process.poll() for process in both] == [0, 0], (tmp_path / "log").read_text()
    assert lines(tmp_path / "notes").count("half way") == 1
    assert await is_whole(old)


RUNNING_RELEASE = """
import asyncio, sys
from mcp_jobs import JobError
from tests.released.in_flight import OWNER, build
from tests.support.waiting import snapshot_where

async def main():
    async with build(sys.argv[1], [], stalls=True, lease=1).jobs as jobs:
        job_id = (await jobs.submit("three_steps", owner=OWNER)).job_id
        await snapshot_where(jobs, job_id, lambda job: job.stage == "Stalled")
        print(job_id, flush=True)
        while await asyncio.to_thread(sys.stdin.readline):
            try:
                print((await jobs.submit("add", {"a": 1, "b": 2}, owner=OWNER)).job_id, flush=True)
            except JobError as error:
                print(error.code, flush=True)

asyncio.run(main())
"""


@pytest.mark.slow
async def test_a_process_of_format_1_writes_nothing_more_and_its_jobs_are_taken_over(ledger, tmp_path):
    archive = subprocess.run(["git", "archive", "197a248", "src"], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this checkout lacks the history, and so the release's code")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path, filter="data")
    pipes, env = (
        {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE},
        os.environ | {"PYTHONPATH": str(tmp_path / "src")},
    )
    release = await asyncio.create_subprocess_exec(
        sys.executable, "-c", RUNNING_RELEASE, ledger, cwd=ROOT, env=env, **pipes
    )
    try:
        job_id, effects = (await release.stdout.readline()).decode().strip(), []
        async with build(ledger, effects).jobs as jobs:
            release.stdin.write(b"submit\n")
            assert await release.stdout.readline() == b"ledger_too_new\n"
            assert await jobs.result(job_id) == [KEPT, True, 3]
            assert [job.job_id for job in await jobs.list(owner=OWNER)] == [job_id]
        assert effects == [f"{job_id} third"]
    finally:
        release.kill()
        await release.wait()
