"""Over HTTP, requests that cannot stream take the SDK's path for plain JSON. No client may notice."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing
from typing import Annotated

import httpx2
import pytest
from mcp import Client, Method
from mcp.server import Extension
from mcp.server.mcpserver import Context, Resolve
from mcp.types import ElicitResult, NotificationParams
from pydantic import BaseModel
from starlette.middleware.base import BaseHTTPMiddleware

from mcp_jobs import Job, JobServer
from mcp_jobs.server.tasks.modern import TASKS_ID
from tests.server.test_hosting import serving
from tests.support.app import add, new_server, token_of
from tests.support.clients import listening
from tests.support.waiting import until

eras = pytest.mark.parametrize("mode", ["auto", "legacy"])
WITH_TASKS = {"io.modelcontextprotocol/clientCapabilities": {"extensions": {TASKS_ID: {}}}}
NEWS = Method("notifications/app/news", NotificationParams)


class Count(BaseModel):
    count: int


@pytest.fixture
def ledger(tmp_path):
    """The choice of a path does not depend on the back end."""
    return tmp_path / "ledger.db"


async def post(url, method, params, meta=WITH_TASKS, **headers):
    """A 2026-era request that accepts no stream, which the streaming path refuses with 406."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    } | meta
    headers = {"Accept": "application/json", "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method} | headers
    if name := params.get("name") or params.get("taskId"):
        headers["Mcp-Name"] = name
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": meta}}
    async with httpx2.AsyncClient(verify=False) as http:  # loading certificates is slow
        return await http.post(f"{url}/mcp", json=request, headers=headers)


async def test_only_requests_that_are_answered_soon_and_in_silence_take_the_plain_path(server):
    server.job()(add)
    server.job("patient", wait=20)(add)
    server.tool("ordinary")(add)
    async with serving(server.streamable_http_app()) as url:

        async def call(name, meta):
            return await post(url, "tools/call", {"name": name, "arguments": {"a": 1, "b": 2}}, meta)

        task = (await call("patient", WITH_TASKS)).json()["result"]
        await server.jobs.wait(task["taskId"])
        polled = (await post(url, "tasks/get", {"taskId": task["taskId"]})).json()["result"]
        assert polled["result"]["structuredContent"] == {"result": 3}
        assert (await call("add", {})).json()["result"]["structuredContent"] == {"result": 3}
        assert (await post(url, "tools/list", {})).json()["result"]["tools"]
        for name, meta in [
            ("add", {"progressToken": 1}),
            ("add", {"io.modelcontextprotocol/logLevel": "info"}),
            ("add", {"mcp-jobs/wait": 20}),
            ("patient", {}),
            ("ordinary", WITH_TASKS),
            ("job_wait", WITH_TASKS),
        ]:
            assert (await call(name, meta)).status_code == 406, (name, meta)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b'{"params": {"name": [], "_meta": 1}}', b"[" * 5000])
async def test_a_malformed_call_gets_the_sdks_own_error(server, body):
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Content-Type": "application/json"}
    async with serving(server.streamable_http_app()) as url, httpx2.AsyncClient(verify=False) as http:
        answer = await http.post(f"{url}/mcp", content=body, headers=headers)
    assert answer.status_code == 400 and answer.json()["error"]["code"] in (-32700, -32600)


async def test_the_plain_path_is_behind_authentication_and_the_apps_http_middleware(ledger):
    server, seen = new_server(ledger=ledger, auth=True), []

    async def note(request, call_next):
        seen.append(request.headers["mcp-method"])
        return await call_next(request)

    app = server.streamable_http_app()
    app.add_middleware(BaseHTTPMiddleware, dispatch=note)
    server.job()(add)
    ada, bob = ({"Authorization": f"Bearer {token_of(name)}"} for name in ("ada", "bob"))
    call = {"name": "add", "arguments": {"a": 1, "b": 2}}
    async with serving(app) as url:
        assert (await post(url, "tools/call", call)).status_code == 401
        assert (await post(url, "tools/call", call, **ada, Host="elsewhere")).status_code == 421
        task = {"taskId": (await post(url, "tools/call", call, **ada)).json()["result"]["taskId"]}
        assert "result" in (await post(url, "tasks/get", task, **ada)).json()
        assert "error" in (await post(url, "tasks/get", task, **bob)).json()
    assert seen == ["tools/call"] * 3 + ["tasks/get"] * 2


@eras
@pytest.mark.filterwarnings("ignore:The logging capability")
async def test_progress_logs_and_forms_arrive_while_other_requests_take_the_plain_path(ledger, mode):
    entered, reports, go_on = [], [], asyncio.Event()

    @asynccontextmanager
    async def lifespan(server):
        entered.append(server)
        yield

    server = new_server(ledger=ledger, lifespan=lifespan)

    @server.job(wait=10)
    async def chatty(job: Job) -> int:
        job.progress(1, 2)
        await go_on.wait()
        job.log("half way")
        return (await job.ask("count", "How many?", Count, by="user")).count

    async def note(progress, total, message):
        reports.append(progress)

    async def fill_in(ctx, form):
        return ElicitResult(action="accept", content=dict.fromkeys(form.requested_schema["properties"], 7))

    async with serving(server.streamable_http_app()) as url:
        client, heard = listening(f"{url}/mcp", mode=mode, elicitation_callback=fill_in)
        async with client:
            if mode == "legacy":
                await client.set_logging_level("info")
            meta = {"io.modelcontextprotocol/logLevel": "info"}
            calling = asyncio.create_task(client.call_tool("chatty", progress_callback=note, meta=meta))
            await until(lambda: reports)
            assert (await post(url, "tools/list", {})).status_code == 200
            go_on.set()
            job_id = (await calling).structured_content["jobId"]
            await client.call_tool("job_wait", {"jobId": job_id})
            await server.jobs.wait(job_id, timeout=10)
            assert await server.jobs.result(job_id) == 7
            await until(lambda: any(method == "notifications/message" for method, _ in heard))
    assert reports[0] == 50 and entered == [server]


@eras
async def test_a_client_that_gives_up_ends_its_wait_and_not_the_job(ledger, mode):
    server = new_server(ledger=ledger, owner="ada")
    began, go_on = asyncio.Event(), asyncio.Event()

    @server.job(wait=10)
    async def held() -> int:
        began.set()
        await go_on.wait()
        return 1

    open_calls = server._views.api.open_calls._twins
    async with serving(server.streamable_http_app()) as url, Client(f"{url}/mcp", mode=mode) as client:
        calling = asyncio.create_task(client.call_tool("held"))
        await began.wait()
        assert open_calls
        calling.cancel()
        await until(lambda: not open_calls, 5)
        go_on.set()
        [job] = await server.jobs.list()
        assert (await server.jobs.wait(job.job_id)).status == "completed"


async def test_a_call_for_a_task_that_was_dropped_before_its_commit_is_joined_by_its_repeat(ledger):
    server = new_server(ledger=ledger, owner="ada")
    server.job()(add)
    open_calls, call = server._views.api.open_calls._twins, {"name": "add", "arguments": {"a": 1, "b": 2}}
    async with serving(server.streamable_http_app()) as url:
        with closing(sqlite3.connect(ledger)) as other_writer:
            other_writer.execute("BEGIN IMMEDIATE")
            dropped = asyncio.create_task(post(url, "tools/call", call))
            await until(lambda: open_calls)
            dropped.cancel()
            await until(lambda: not open_calls, 4)
            repeat = asyncio.create_task(post(url, "tools/call", call))
            await until(lambda: open_calls)
        task = (await repeat).json()["result"]
        assert [job.job_id for job in await server.jobs.list()] == [task["taskId"]]


async def announce(ctx):
    await ctx.session.notify(NEWS, NotificationParams())


async def announcing(ctx, call_next):
    if ctx.method == "tools/call":
        await announce(ctx)
    return await call_next(ctx)


class Announcer(Extension):
    identifier = "com.example/announcer"

    async def intercept_tool_call(self, params, ctx, call_next):
        return await announcing(ctx, call_next)


class Announcing(JobServer):
    async def call_tool(self, name, arguments, context=None):
        await announce(context.request_context)
        return await super().call_tool(name, arguments, context)


async def announced(ctx: Context) -> int:
    await announce(ctx.request_context)
    return 2


async def add_resolved(a: int, b: Annotated[int, Resolve(announced)]) -> int:
    return a + b


@eras
@pytest.mark.parametrize("sender", ["middleware", "late middleware", "extension", "subclass", "resolver"])
async def test_the_apps_own_code_can_still_send_on_any_call(ledger, mode, sender):
    options = {"middleware": {"middleware": [announcing]}, "extension": {"extensions": [Announcer()]}}
    server = (Announcing if sender == "subclass" else JobServer)("test", ledger=ledger, **options.get(sender, {}))
    server.job("add", wait=10)(add_resolved if sender == "resolver" else add)
    async with serving(server.streamable_http_app()) as url:
        if sender == "late middleware":
            server.middleware.append(announcing)
        client, heard = listening(f"{url}/mcp", mode=mode)
        async with client:
            assert (await client.call_tool("add", {"a": 1, "b": 2})).structured_content == {"result": 3}
    assert NEWS.name in [method for method, _ in heard]
