"""Other people's clients: the official ones, and the exchange in OpenAI's "MCP Events" guide."""

import asyncio
import json
from datetime import datetime

import jsonschema
import pytest
from mcp import Client, Method
from mcp.client import NotificationFilter
from mcp.types import RequestParams, Result
from pydantic import ConfigDict

from tests.server.events.receiver import always
from tests.server.events.wire import ADA, EVENTS_ID, SECRET, Caller, error_of, on_sqlite, states_become
from tests.support import needs
from tests.support.app import token_of
from tests.support.processes import stdio
from tests.support.waiting import until

pytestmark = on_sqlite


@pytest.mark.parametrize("mode", ["poll", "push", "webhook"])
async def test_the_typescript_client_receives_a_jobs_end(site, gate, mode):
    folder = needs.node_modules()
    job = await site.jobs.submit("gated", {"gate": str(gate)}, owner=ADA)
    arguments = f"{site.origin}/mcp", token_of("ada"), mode, "job.finished", json.dumps({"jobId": job.job_id})
    node = await asyncio.create_subprocess_exec("node", "events.mjs", *arguments, cwd=folder, stdout=-1)
    try:
        assert json.loads(await node.stdout.readline()) == {"mode": mode}
        gate.touch()
        received = json.loads(await node.stdout.readline())
        assert await node.wait() == 0
    finally:
        if node.returncode is None:
            node.kill()
    *_, end = [event async for event in site.jobs.events(job.job_id)]
    assert (received["event"]["data"], received["errors"]) == (end.to_wire(), [])


class Params(RequestParams):
    model_config = ConfigDict(extra="allow")


class Answer(Result):
    model_config = ConfigDict(extra="allow")


@pytest.mark.parametrize("era", ["auto", "legacy"])
async def test_the_python_client_finds_the_capability_and_a_stream_over_stdio(ledger, era):
    frames = []

    def keep(notification):
        frames.append(notification)
        return False

    async with Client(stdio(ledger), mode=era, middleware=[NotificationFilter(keep)]) as client:
        capabilities = client.server_capabilities.model_dump()
        assert capabilities["events"] == capabilities["extensions"][EVENTS_ID] == {}
        request = client.request(Method("events/stream", Params, Answer, name_param="name"), Params(name="job.failed"))
        streaming = asyncio.create_task(request)
        await until(lambda: frames)
        await client.call_tool("refuse")
        [event] = await until(lambda: [frame for frame in frames if frame.method == "notifications/events/event"])
        streaming.cancel()
    assert event.params["data"]["code"] == "no_stock"


async def test_chatgpts_documented_exchange(site, receiver, gate):
    chatgpt = Caller(site.origin, declares=False)
    assert (await chatgpt.request("server/discover"))["capabilities"]["events"] == {}
    listed = {event["name"]: event for event in (await chatgpt.request("events/list"))["events"]}["job.finished"]
    assert "webhook" in listed["delivery"]

    arguments = {"jobId": await chatgpt.start("gated", gate=str(gate)), "tool": "gated"}
    jsonschema.validate(arguments, listed["inputSchema"])
    target = {"mode": "webhook", "url": receiver.url}
    request = {"name": "job.finished", "arguments": arguments, "delivery": {**target, "secret": SECRET}}
    granted = await chatgpt.request("events/subscribe", **request, cursor=None)
    assert datetime.fromisoformat(granted["refreshBefore"]) and granted["truncated"] is False
    assert receiver.requests[0].verified(SECRET).keys() == {"type", "challenge"}

    gate.touch()
    await states_become(site, "delivered")
    [delivery] = receiver.deliveries
    body = delivery.verified(SECRET)
    assert body.keys() == {"eventId", "name", "timestamp", "data", "cursor"}
    assert delivery.headers["webhook-id"] == body["eventId"] != body["data"]["eventId"]
    assert delivery.headers["x-mcp-subscription-id"] == granted["id"]
    jsonschema.validate(body["data"], listed["payloadSchema"])

    request["arguments"] = dict(reversed(arguments.items()))
    refreshed = await chatgpt.request("events/subscribe", **request, cursor=body["cursor"])
    assert (refreshed["id"], len(receiver.requests)) == (granted["id"], 2)
    for _ in range(2):
        result = await chatgpt.request("events/unsubscribe", **{**request, "delivery": target})
        assert result.keys() <= {"resultType", "_meta"}

    receiver.echo, receiver.respond = False, always((200, {}, b"{}"))
    error = await error_of(chatgpt.request("events/subscribe", **request, cursor=None))
    assert (error.code, error.data) == (-32015, {"reason": "challenge_failed"})
