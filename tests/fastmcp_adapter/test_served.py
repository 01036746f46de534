"""Real FastMCP processes, and the SDK's client."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client import NotificationFilter
from mcp.client.streamable_http import streamable_http_client

from mcp_jobs import JobsClient
from mcp_jobs.server.tasks.modern import TASKS_ID
from mcp_jobs.server.widget.page import built_in_html
from tests.server.events.receiver import Receiver
from tests.server.events.wire import SECRET, Caller, error_of, messages
from tests.support.app import lines, new_server, token_of
from tests.support.clients import statuses_on_one_connection
from tests.support.needs import ROOT
from tests.support.processes import ServerProcess, environment, stdio
from tests.support.waiting import snapshot_where, until

APP = "tests.fastmcp_adapter.app"


class TaskCaller(Caller):
    def __init__(self, origin, subject="ada", extensions=()):
        super().__init__(origin, subject)
        self._capabilities = {"elicitation": {"form": {}}, "extensions": {TASKS_ID: {}, **dict(extensions)}}

    def post(self, method, params, headers=None):
        return super().post(method, params, {"Mcp-Name": params["taskId"]} if "taskId" in params else headers)

    async def task_in(self, task_id, status):
        async def reached():
            task = await self.request("tasks/get", taskId=task_id)
            return task["status"] == status and task

        return await until(reached)


def origin_of(process):
    return process.url.removesuffix("/mcp")


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fastmcp")
    process = ServerProcess(folder / "ledger.db", folder / "log", module=APP, auth=True).start()
    yield origin_of(process)
    process.kill()
    assert "Traceback" not in process.log.read_text()


@pytest.fixture
async def connect(origin):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token_of('ada')}"}, timeout=60) as http:
        yield lambda **options: Client(streamable_http_client(f"{origin}/mcp", http_client=http), **options)


async def test_a_job_survives_kill_9_and_gives_its_result_to_a_client_without_tasks(processes, ledger, gate, effects):
    process = processes(ledger, module=APP, lease=1)
    async with Client(process.url) as client:
        answer = (await client.call_tool("gated", {"gate": str(gate), "effects": effects})).structured_content
    async with JobsClient(process.url) as client:
        async for event in client.watch(answer["jobId"]):
            if event.type == "job.partial":
                break
    process.kill()
    gate.touch()
    process.start()
    async with Client(process.url, mode="legacy") as client:
        while "next" in answer:
            answer = (await client.call_tool(answer["next"]["tool"], answer["next"]["arguments"])).structured_content
    assert answer["result"] == {"attempt": 2, "pid": process.process.pid}
    assert lines(effects) == ["run 1", "first", "run 2", "second"]


@pytest.mark.slow
async def test_sigterm_ends_a_watch_and_hands_the_job_to_a_worker(processes, tmp_path, gate):
    ledger = tmp_path / "ledger.db"
    process = processes(ledger, module=APP, grace=0, lease=600)
    caller = Caller(origin_of(process), None)
    job_id = await caller.start("gated", gate=str(gate))
    async with caller.post("jobs/watch", {"jobId": job_id}) as response:
        async for frame in messages(response):
            if frame.get("method") == "notifications/job/partial":
                process.process.terminate()
    assert frame["result"]["status"] == "running"
    assert process.process.wait(30) in (0, -signal.SIGTERM) and "Traceback" not in process.log.read_text()

    gate.touch()
    command = [sys.executable, "-m", "mcp_jobs.cli", "worker", f"{APP}:jobs"]
    with subprocess.Popen(command, env=environment(ledger, {}), cwd=ROOT) as worker:
        try:
            async with new_server(ledger=ledger).jobs as jobs:
                assert await jobs.result(job_id) == {"attempt": 2, "pid": worker.pid}
                assert [e.code async for e in jobs.events(job_id) if e.type == "job.retrying"] == ["restarted"]
        finally:
            worker.terminate()
    assert worker.returncode == 0


@pytest.mark.slow
async def test_over_stdio_a_noisy_job_is_handed_back_at_a_stop_and_an_isolated_one_runs(tmp_path, gate, effects):
    ledger = tmp_path / "ledger.db"
    async with JobsClient(stdio(ledger, module=APP, lease=600, grace=60)) as client:
        job_id = (await client.start("blocking", {"gate": str(gate)})).job_id
        await snapshot_where(client, job_id, lambda job: job.stage == "Blocking")
    gate.touch()
    async with JobsClient(stdio(ledger, module=APP)) as client:
        assert await client.result(job_id) == "through"
        isolated = await client.start("spin", {"pids": effects, "then": "return"})
        assert await client.result(isolated.job_id) != os.getpid()


async def test_a_task_asks_its_question_and_completes(origin):
    ada = TaskCaller(origin)
    task = await ada.request("tools/call", name="confirm", arguments={})
    assert (task["resultType"], task["ttlMs"]) == ("task", None)
    [key] = (await ada.task_in(task["taskId"], "input_required"))["inputRequests"]
    reply = {"action": "accept", "content": {"ok": True}}
    await ada.request("tasks/update", taskId=task["taskId"], inputResponses={key: reply})
    assert (await ada.task_in(task["taskId"], "completed"))["result"]["structuredContent"] == {"result": True}


async def test_only_the_clients_own_call_becomes_a_task(origin):
    ada = TaskCaller(origin)
    assert (await ada.request("tools/call", name="add_within", arguments={}))["structuredContent"] == {"result": 3}
    refused = await ada.request("tools/call", name="add", arguments={"a": "x"})
    assert refused["structuredContent"]["error"]["code"] == "invalid_arguments"


async def test_a_required_task_is_refused_to_those_who_cannot_have_one(origin, connect):
    call = {"name": "only_task", "arguments": {"a": 1, "b": 2}}
    assert (await TaskCaller(origin).request("tools/call", **call))["resultType"] == "task"
    assert (await error_of(Caller(origin).request("tools/call", **call))).code == -32021
    async with connect(mode="legacy") as client:
        assert client.server_capabilities.tasks is None
        assert (await client.call_tool(**call)).structured_content["error"]["code"] == "task_required"


async def test_a_host_with_apps_gets_the_widget_and_a_snapshot(origin, connect):
    apps = {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}
    answer = await TaskCaller(origin, extensions=apps).request("tools/call", name="drawn", arguments={"a": 1, "b": 2})
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        [page] = (await client.read_resource(tools["drawn"].meta["ui"]["resourceUri"])).contents
        polled = await client.call_tool("job_events", {"jobId": answer["structuredContent"]["jobId"]})
    assert page.mime_type == "text/html;profile=mcp-app" and page.text == built_in_html()
    assert tools["job_events"].meta["ui"]["visibility"] == ["app"]
    assert polled.structured_content["events"][0]["type"] == "job.created"


async def test_another_owners_job_is_absent_from_every_view(origin):
    ada, bob = Caller(origin, "ada"), TaskCaller(origin, "bob")
    job_id = await ada.start("add", a=1, b=2)
    assert (await ada.request("tools/call", name="whoami", arguments={}))["content"][0]["text"] == "idp#ada"
    waited = await bob.request("tools/call", name="job_wait", arguments={"jobId": job_id})
    assert waited["structuredContent"]["error"]["code"] == "not_found"
    for method, params in [("tasks/get", {"taskId": job_id}), ("jobs/watch", {"jobId": job_id})]:
        assert (await error_of(bob.request(method, **params))).data["code"] == "not_found"
    uri = f"job://{job_id}/result"
    async with bob.post("resources/read", {"uri": uri}, {"Mcp-Name": uri}) as response:
        [read] = [message async for message in messages(response)]
    assert (read["error"]["code"], read["error"]["data"]["code"]) == (-32602, "not_found")
    attempts = [(ada, {}, 200), (bob, {}, 404), (Caller(origin, None), {}, 401), (ada, {"Host": "other.test"}, 421)]
    for caller, headers, status in attempts:
        async with caller.http("GET", f"/jobs/{job_id}/events", headers) as response:
            assert response.status_code == status
            assert (b"event: job.completed" in await response.aread()) == (status == 200)
    tokens = [token_of("ada"), None, "stale"]
    assert await statuses_on_one_connection(f"{origin}/jobs/{job_id}/events", tokens) == [200, 401, 401]


async def test_fastmcps_auth_check_guards_a_job_as_a_task_too(origin):
    answer = await TaskCaller(origin).request("tools/call", name="for_admins", arguments={"a": 1, "b": 2})
    assert answer["isError"] and "Unknown tool" in answer["content"][0]["text"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_waiting_call_gets_progress_and_the_resources_can_be_read(connect, gate, mode):
    async def on_progress(progress, total, message):
        if (progress, message) == (50, "Waiting"):
            gate.touch()

    async with connect(mode=mode) as client:
        assert client.server_capabilities.events == {}
        job_id = (await client.call_tool("gated", {"gate": str(gate)})).structured_content["jobId"]
        with pytest.raises(MCPError, match="no result yet"):
            await client.read_resource(f"resource:gated:{job_id}")
        answer = await client.call_tool("slow", {"gate": str(gate)}, progress_callback=on_progress)
        assert answer.structured_content["attempt"] == 1
        done = (await client.call_tool("job_wait", {"jobId": job_id})).structured_content
        [result] = (await client.read_resource(done["resultResourceId"])).contents
        assert (result.mime_type, json.loads(result.text)) == ("application/json", done["result"])


@pytest.mark.filterwarnings("ignore:.*deprecated")
async def test_a_2025_connection_is_pushed_its_jobs_events_and_logs(connect, gate):
    methods = []

    def note(notification):
        methods.append(notification.method)
        return True

    async with connect(mode="legacy", middleware=[NotificationFilter(note)]) as client:
        await client.set_logging_level("info")
        await client.call_tool("gated", {"gate": str(gate)})
        gate.touch()
        await until(lambda: "notifications/job/completed" in methods)
    assert "notifications/message" in methods


async def test_events_come_by_poll_push_and_webhook(origin):
    carol = Caller(origin, "carol")
    cursor = (await carol.poll("job.failed"))["cursor"]
    async with Receiver() as receiver, carol.stream("job.failed") as take:
        await take("active")
        await carol.subscribe("job.failed", receiver.url)
        job_id = await carol.start("refuse")
        pushed, [delivery] = await asyncio.gather(take("event"), until(lambda: receiver.deliveries))
    [polled] = (await carol.poll("job.failed", cursor))["events"]
    assert [seen["data"]["jobId"] for seen in (polled, pushed, delivery.verified(SECRET))] == [job_id] * 3
