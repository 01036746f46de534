import asyncio
import json
import os
import subprocess

import jsonschema
import pytest

from mcp_jobs.model.events import event_schemas, method_of
from tests.support import needs
from tests.support.app import gated
from tests.support.clients import data, listening, watch
from tests.support.waiting import until

ERAS = ["auto", "legacy"]


def job_events(heard):
    return [params for method, params in heard if method.startswith("notifications/job/")]


@pytest.mark.parametrize("mode", ERAS)
async def test_the_python_client_gets_a_result_through_the_tools(target, mode, gate):
    client, heard = listening(target, mode=mode)
    async with client:
        started = await client.call_tool("gated", {"gate": str(gate)})
        job = started.structured_content
        assert (started.meta["mcp-jobs/kind"], started.meta["mcp-jobs/jobId"]) == ("snapshot", job["jobId"])
        assert job["jobId"] in started.content[0].text and "do not start it again" in started.content[0].text
        gate.touch()
        done = await data(client, job["next"]["tool"], job["next"]["arguments"])
        assert (done["status"], done["percentage"], done["result"]["attempt"]) == ("completed", 100, 1)
        [result] = (await client.read_resource(done["resultResourceId"])).contents
        [snapshot] = (await client.read_resource(f"job://{job['jobId']}")).contents
        assert json.loads(result.text) == done.pop("result") and json.loads(snapshot.text) == done
        if mode == "legacy":
            await until(lambda: heard and heard[-1][0] == "notifications/job/completed")
    pushed = ["created", "started", "progress", "progress", "partial", "progress", "completed"]
    assert [method for method, _ in heard] == [f"notifications/job/{name}" for name in pushed if mode == "legacy"]
    for method, event in heard:
        assert method == method_of(event["type"])
        jsonschema.validate(event, event_schemas()[event["type"]])


@pytest.mark.parametrize("mode", ERAS)
async def test_a_watch_that_is_cut_and_resumed_loses_and_repeats_nothing(http, mode, gate):
    async with listening(http.url)[0] as starter:
        job_id = (await data(starter, "gated", {"gate": str(gate)}))["jobId"]
    client, before = listening(http.url, mode=mode)
    async with client:
        watching = asyncio.create_task(watch(client, job_id))
        await until(lambda: len(before) == 5)
        watching.cancel()
    gate.touch()
    client, after = listening(http.url, mode=mode)
    async with client:
        ended = await watch(client, job_id, after=before[-1][1]["sequence"])
        assert (await watch(client, job_id, after=ended["sequence"]))["status"] == "completed"
    # Number 6 is a log, which this client did not ask for.
    assert [event["sequence"] for event in job_events(before + after)] == [1, 2, 3, 4, 5, 7, 8]


async def test_a_quiet_watch_beats(server, gate, monkeypatch):
    monkeypatch.setattr("mcp_jobs.server.streams.watch.HEARTBEAT", 0.05)
    server.job(wait=0)(gated)
    client, heard = listening(server)
    async with client:
        watching = asyncio.create_task(watch(client, (await data(client, "gated", {"gate": str(gate)}))["jobId"]))
        beats = await until(lambda: [params for method, params in heard if method.endswith("system/heartbeat")][1:])
        gate.touch()
        assert (await watching)["status"] == "completed"
    jsonschema.validate(beats[0], event_schemas()["system.heartbeat"])


OLD_PYTHON_CLIENT = """
import asyncio, json, sys
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

async def main(url, gate):
    async with streamable_http_client(url) as (read, write, _), ClientSession(read, write) as session:
        await session.initialize()
        job = (await session.call_tool("gated", {"gate": gate})).structuredContent
        open(gate, "w").close()
        done = (await session.call_tool(job["next"]["tool"], job["next"]["arguments"])).structuredContent
        print(json.dumps([done["summary"], (await session.call_tool("add", {"a": 1, "b": 2})).structuredContent]))

asyncio.run(main(*sys.argv[1:]))
"""
TYPESCRIPT_CLIENT = """
import { writeFileSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
const [url, gate] = process.argv.slice(1);
const client = new Client({ name: "test", version: "1" });
client.onerror = (error) => { console.error(error); process.exit(1); };
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
await client.listTools();
const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
const job = await call("gated", { gate });
writeFileSync(gate, "");
const done = await call(job.next.tool, job.next.arguments);
console.log(JSON.stringify([done.summary, await call("add", { a: 1, b: 2 })]));
process.exit(0);
"""


def output_of(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


@pytest.mark.slow
def test_the_1x_python_client_is_unharmed_by_our_notifications(http, gate):
    python = needs.ROOT / ".venv-sdk1" / "bin" / "python"
    if not os.access(python, os.X_OK):
        needs.missing("the 1.x SDK is not installed: run `make test`")
    assert output_of(python, "-c", OLD_PYTHON_CLIENT, http.url, gate) == ["Through.", {"result": 3}]


def test_the_typescript_client_is_unharmed_by_our_notifications(http, gate):
    command = ["node", "--input-type=module", "-e", TYPESCRIPT_CLIENT, http.url, gate]
    assert output_of(*command, cwd=needs.node_modules()) == ["Through.", {"result": 3}]
