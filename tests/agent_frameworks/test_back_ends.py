"""Agents and a command, through a real kill and an approval, on each back end."""

import os
import secrets
import signal
from contextlib import ExitStack

import pytest

from mcp_jobs import JobsClient
from tests.agent_frameworks.app import build
from tests.fleet.app import new_celery
from tests.support.app import lines
from tests.support.waiting import snapshot_where, until
from tests.support.workers import celery_worker

APP = "tests.agent_frameworks.app"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "ledger"),
    [("plain", "postgres"), ("celery", "postgres"), ("fastmcp", "sqlite"), ("isolated", "sqlite")],
    indirect=["ledger"],
)
async def test_agents_and_a_command_go_on_after_a_kill_and_an_approval(kind, ledger, processes, request, tmp_path):
    arguments, celery, job_id = {"folder": str(tmp_path)}, None, None
    options = {"lease": 2, "files": str(tmp_path / "store")}

    async def kill_the_handler():
        await until(lambda: len(lines(tmp_path / "builders")) >= 2 and lines(tmp_path / "starts"))
        os.kill(int(lines(tmp_path / "builders")[0]), signal.SIGKILL)

    with ExitStack() as stack:
        if kind == "celery":
            env = {"TEST_BROKER": request.getfixturevalue("redis").url, "TEST_QUEUE": secrets.token_hex(4)}
            (celery := new_celery(env["TEST_BROKER"])).conf.task_default_queue = env["TEST_QUEUE"]
            stack.enter_context(celery_worker(ledger, tmp_path / "log", "-c1", module=APP, env=env, **options))
        elif kind != "isolated":
            async with JobsClient(processes(ledger, module=APP, kind=kind, **options).url) as client:
                job_id = (await client.start("release", arguments)).job_id
            await kill_the_handler()
        async with build(kind, celery, ledger=ledger, **options)[1] as jobs:
            if job_id is None:
                job_id = (await jobs.submit("release", arguments)).job_id
                await kill_the_handler()
            await until(lambda: len(lines(tmp_path / "builders")) >= 4)
            (tmp_path / "gate").touch()
            job = await snapshot_where(jobs, job_id, lambda job: job.ended or len(job.questions or ()) == 2)
            assert lines(tmp_path / "effects") == ["look_up"] * 2
            await jobs.answer(job_id, {key: {"approved": True} for key in job.questions})
            assert await jobs.result(job_id) == ["waiting\nthrough", *["Go. | found | built | published"] * 2]
            assert [file.name for file in (await jobs.get(job_id)).files] == ["command.log"]
    assert lines(tmp_path / "effects") == ["look_up"] * 2 + ["publish"] * 2 and len(lines(tmp_path / "starts")) == 1
