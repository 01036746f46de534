"""A server in the test's own process, and a client that speaks MCP Events to it as plain JSON over HTTP."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager, nullcontext

import httpx2
import pytest
import uvicorn
from mcp import MCPError
from pydantic import BaseModel

from mcp_jobs.ledger.events import webhooks
from tests.server.events.receiver import new_secret
from tests.support.app import KEEP_ALIVE, build, token_of
from tests.support.waiting import until

EVENTS_ID = "io.modelcontextprotocol/events"
ADA, BOB = "idp#ada", "idp#bob"
LOOPBACK = {"allow": ["127.0.0.1"]}
SECRET = new_secret()

# For tests that are about HTTP, and run no statement that the others do not.
on_sqlite = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)


class Line(BaseModel):
    sku: str


class OrderPaid(BaseModel):
    """An order was paid."""

    number: int
    note: str | None = None
    lines: list[Line] = []


def build_with_events(**options):
    server = build(**options)
    server.event("order.paid")(OrderPaid)
    return server


class Caller:
    """A client of the standard or, with `declares=False`, of ChatGPT's dialect."""

    def __init__(self, origin, subject="ada", *, declares=True):
        self.origin = origin
        self.headers = {} if subject is None else {"Authorization": f"Bearer {token_of(subject)}"}
        self._capabilities = {"extensions": {EVENTS_ID: {}}} if declares else {}
        self._declares = declares

    @asynccontextmanager
    async def http(self, method, path, headers=None, **options):
        async with (
            httpx2.AsyncClient(timeout=60, trust_env=False, verify=False) as client,
            client.stream(method, self.origin + path, headers=self.headers | (headers or {}), **options) as response,
        ):
            yield response

    def post(self, method, params, headers=None):
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": self._capabilities,
        }
        sent = {
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": "2026-07-28",
            "Mcp-Method": method,
        }
        if "name" in params and (self._declares or method == "tools/call"):
            sent["Mcp-Name"] = params["name"]
        message = {"jsonrpc": "2.0", "id": 7, "method": method, "params": {**params, "_meta": meta}}
        return self.http("POST", "/mcp", sent | (headers or {}), content=json.dumps(message))

    async def request(self, method, **params):
        async with self.post(method, params) as response:
            *_, answer = [message async for message in messages(response)]
        if "error" in answer:
            raise MCPError(**answer["error"])
        return answer["result"]

    async def start(self, tool, **arguments):
        return (await self.request("tools/call", name=tool, arguments=arguments))["_meta"]["mcp-jobs/jobId"]

    async def poll(self, name, cursor=None, arguments=None, **more):
        return await self.request("events/poll", name=name, cursor=cursor, arguments=arguments, **more)

    async def subscribe(self, name, url, arguments=None, secret=SECRET, **more):
        delivery = {"mode": "webhook", "url": url, "secret": secret}
        return await self.request("events/subscribe", name=name, arguments=arguments, delivery=delivery, **more)

    async def unsubscribe(self, name, url, arguments=None):
        return await self.request("events/unsubscribe", name=name, arguments=arguments, delivery={"url": url})

    @asynccontextmanager
    async def stream(self, name, **params):
        """Yields `take(kind)`: the params of the next frame, which must be of that kind. It skips heartbeats."""
        async with self.post("events/stream", {"name": name, **params}) as response:
            frames = messages(response)

            async def take(kind):
                frame = await anext(frames)
                if kind != "heartbeat" and frame.get("method") == "notifications/events/heartbeat":
                    return await take(kind)
                assert kind in frame or frame.get("method") == f"notifications/events/{kind}", frame
                return frame.get("params") or frame[kind]

            try:
                yield take
            finally:
                await frames.aclose()


async def messages(response):
    if response.headers["content-type"].startswith("application/json"):
        yield json.loads(await response.aread())
        return
    pending = b""
    async for chunk in response.aiter_bytes():
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and line[5:].strip():
                yield json.loads(line[5:])


async def error_of(request):
    try:
        result = await request
    except MCPError as error:
        return error.error
    raise AssertionError(f"expected an error; got {result}")


class Site:
    """A running server, with two callers."""

    def __init__(self, server, origin):
        self.server, self.jobs, self.origin = server, server.jobs, origin
        self.ledger = server.jobs._core.runtime.ledger
        self.ada, self.bob = Caller(origin, "ada"), Caller(origin, "bob")

    async def pay(self, *numbers, to=ADA, **fields):
        return await asyncio.gather(*(self.jobs.publish(OrderPaid(number=n, **fields), to=to) for n in numbers))

    async def finish(self, tool="add", owner=ADA, **arguments):
        """The id of a job that has ended."""
        job = await self.jobs.submit(tool, arguments or ({"a": 1, "b": 2} if tool == "add" else {}), owner=owner)
        await self.jobs.wait(job.job_id)
        return job.job_id


@asynccontextmanager
async def serving(ledger, http=None, **options):
    server = build_with_events(ledger=ledger, **{"auth": True, "webhooks": LOOPBACK, "grace": 0, **options})
    app = server.streamable_http_app(**http or {})
    config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1, timeout_keep_alive=KEEP_ALIVE)
    web = uvicorn.Server(config)
    web.capture_signals = nullcontext
    with socket.create_server(("127.0.0.1", 0)) as listener:
        task = asyncio.create_task(web.serve([listener]))
        await until(lambda: web.started or task.done())
        try:
            yield Site(server, f"http://127.0.0.1:{listener.getsockname()[1]}")
        finally:
            web.should_exit = True
            await task


async def states_become(site, *states):
    """The deliveries, oldest first, once they are in these states."""

    async def check():
        found = (await webhooks.deliveries(site.ledger, limit=1000))[::-1]
        return found if tuple(delivery.state for delivery in found) == states else None

    return await until(check)


def numbers(occurrences):
    return [occurrence["data"]["data"]["number"] for occurrence in occurrences]
