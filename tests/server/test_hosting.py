import asyncio
import dataclasses
import subprocess
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
import uvicorn
from fastapi import FastAPI
from mcp import Client
from mcp.server.mcpserver import Context
from starlette.applications import Starlette

from mcp_jobs import BlockingJob, Job, JobsClient, JobServer, Limits
from mcp_jobs.server.mount import Mount
from tests.support.app import add, new_server
from tests.support.clients import listening
from tests.support.driving import runtime_of
from tests.support.processes import free_port
from tests.support.waiting import until


@asynccontextmanager
async def serving(app):
    server = uvicorn.Server(uvicorn.Config(app, port=free_port(), log_level="critical"))
    task = asyncio.create_task(server.serve())
    await until(lambda: server.started)
    try:
        yield f"http://127.0.0.1:{server.config.port}"
    finally:
        server.should_exit = True
        await task


def with_lifespan(ledger, story):
    @asynccontextmanager
    async def lifespan(server):
        story.append("opened")
        yield {"pool": "the pool"}
        story.append("closed")

    server = new_server(ledger=ledger, lifespan=lifespan)

    @server.job()
    async def pooled(job: Job) -> str:
        return job.lifespan_context["pool"]

    @server.tool()
    def plain(ctx: Context) -> str:
        return ctx.request_context.lifespan_context["pool"]

    return server


@pytest.mark.parametrize("framework", [Starlette, FastAPI])
async def test_mounted_it_runs_jobs_with_the_users_lifespan_intact(ledger, framework):
    story = []
    server = with_lifespan(ledger, story)
    app = framework(lifespan=lambda _: server.session_manager.run())
    app.mount("/tools", server.streamable_http_app())
    async with serving(app) as url, JobsClient(f"{url}/tools/mcp") as client, Client(f"{url}/tools/mcp") as plain:
        assert await client.result((await client.start("pooled")).job_id) == "the pool"
        assert (await plain.call_tool("plain")).structured_content == {"result": "the pool"}
    assert story == ["opened", "closed"]


async def test_a_forgotten_lifespan_is_named_and_no_job_is_accepted(server):
    server.job()(add)
    app = FastAPI()
    app.mount("/tools", server.streamable_http_app())
    async with serving(app) as url, httpx2.AsyncClient() as http:
        answer = await http.post(f"{url}/tools/mcp", json={})
    assert "server.session_manager.run()" in answer.json()["error"]["message"]
    with pytest.raises(RuntimeError, match=r"async with server\.jobs"):
        await server.jobs.submit("add", {"a": 1, "b": 2})


async def test_without_mcp_handlers_still_get_the_lifespan(ledger):
    story = []
    server = with_lifespan(ledger, story)
    async with server.jobs, server.jobs as jobs:
        assert await jobs.result((await jobs.submit("pooled")).job_id) == "the pool"
    assert story == ["opened", "closed"]


async def test_a_lifespan_may_open_the_jobs_itself(ledger):
    @asynccontextmanager
    async def lifespan(server):
        async with server.jobs as jobs:
            yield await jobs.result((await jobs.submit("add", {"a": 1, "b": 2})).job_id)

    server = new_server(ledger=ledger, lifespan=lifespan)
    server.job(wait=20)(add)
    async with Client(server) as client:
        assert (await client.call_tool("add", {"a": 2, "b": 2})).structured_content == {"result": 4}
        assert len(await server.jobs.list()) == 2


async def test_the_default_ledger_is_private_and_made_at_start_not_at_import(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    server = JobServer("../my reports")
    assert not [*tmp_path.iterdir()]
    async with server.jobs:
        files = {file.name: file.stat().st_mode & 0o777 for file in (tmp_path / "mcp-jobs").iterdir()}
    assert "..%2Fmy reports.db" in files and set(files.values()) == {0o600}


def test_importing_the_package_loads_no_cli_demo_or_extra():
    unwanted = "mcp_jobs.cli", "mcp_jobs.giftgenius", "typer", "psycopg", "celery", "fastmcp", "openpyxl"
    unwanted += ("snowballstemmer",)
    code = f"import sys; from mcp_jobs import *; print([name for name in {unwanted} if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


async def takes_blocking(job: BlockingJob): ...
def takes_async(job: Job): ...
def generates():
    yield


@pytest.mark.parametrize(
    ("handler", "options", "advice"),
    [
        (add, {"expose": ("ValueError",)}, "classes of exceptions"),
        (takes_blocking, {}, "gets a Job"),
        (takes_async, {}, "gets a BlockingJob"),
        (generates, {}, "job.partial"),
        (add, {"retires": 2}, "Did you mean 'retries'"),
        (add, {"timeout": -1}, "`timeout` must be"),
        (add, {"concurrency": 0}, "1 or more"),
        (add, {"result_uri": "resource:gifts"}, "jobId"),
        (add, {"widget": "page.html"}, "ui://"),
        (add, {"cleanup": lambda: None}, "takes the job"),
        (add, {"name": "job_wait"}, "already a tool"),
        (lambda: 1, {"name": "one", "isolated": True}, "module level"),
    ],
)
def test_a_mistake_in_a_registration_is_named_at_once(handler, options, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        new_server().job(**options)(handler)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"leese": 5}, "Did you mean 'lease'"),
        ({"lease": 0}, "`lease` must be"),
        ({"owner": ""}, "`owner` is a name"),
        ({"limits": {"inline": 5}}, "must be a Limits"),
        ({"webhooks": True}, "must be a WebhookPolicy"),
    ],
)
def test_a_mistake_in_the_servers_options_is_named_at_once(options, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        JobServer("test", **options)


async def test_a_handler_stays_callable(server):
    assert await server.job()(add)(1, 2) == 3


def test_the_defaults_are_those_of_the_manual():
    server = JobServer("defaults")
    server.job()(add)
    tool = server._views.tools["add"]
    for mount in (server._mount, Mount("defaults", None)):
        settings, service = mount.core.options, mount.views
        assert (settings.concurrency, settings.lease, settings.grace, settings.retention) == (32, 15, 2, 7 * 86_400)
        assert (service.max_wait, service.push, settings.limits) == (25, True, Limits())
    assert (tool.wait, tool.handler.retries, tool.handler.recover, tool.handler.dedupe) == (2, 0, 3, True)
    assert dataclasses.asdict(Limits()) == {
        "arguments": 4 * 2**20,
        "result": 64 * 2**20,
        "inline": 20_000,
        "event": 256 * 2**10,
        "events_per_job": 100_000,
        "unfinished_per_owner": 1000,
        "subscriptions_per_owner": 100,
        "running_per_owner": None,
        "children": 10_000,
        "depth": 10,
        "files": 2 * 2**30,
    }


async def test_a_sqlite_url_names_a_file_whose_commits_are_synchronous(tmp_path):
    server = new_server(ledger=f"sqlite:///{tmp_path}/named.db")
    async with server.jobs:
        assert await runtime_of(server).ledger.transact(lambda tx: tx.fetch("PRAGMA synchronous")) == [(2,)]  # FULL
    assert (tmp_path / "named.db").exists()


@pytest.mark.parametrize("push", [True, False])
async def test_push_can_be_turned_off(tmp_path, push):
    server = new_server(ledger=tmp_path / "ledger.db", push=push)
    server.job(wait=20)(add)
    client, heard = listening(server, mode="legacy")
    async with client:
        for number in range(2):
            await client.call_tool("add", {"a": number, "b": 2})
    assert bool(heard) is push
