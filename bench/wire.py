"""Starts a contender on loopback, and speaks MCP 2026-07-28 to it with as little overhead as will do."""

import asyncio
import itertools
import json
import os
import sys
import tempfile
from contextlib import aclosing, asynccontextmanager

import aiohttp
import psutil

from bench.timing import SOURCES
from tests.support.processes import free_port

PROTOCOL = "2026-07-28"
WITH_TASKS = {"extensions": {"io.modelcontextprotocol/tasks": {}}}


class Contender:
    def __init__(self, http, port, pid):
        self.process = psutil.Process(pid)
        self._http = http
        self._url = f"http://127.0.0.1:{port}/mcp"
        self._numbers = itertools.count(1)

    async def messages(self, method, params, name=None, capabilities=WITH_TASKS):
        """Every message that a request brings, its answer last."""
        meta = {
            "io.modelcontextprotocol/protocolVersion": PROTOCOL,
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        }
        headers = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": PROTOCOL,
            "Mcp-Method": method,
        }
        request = {"jsonrpc": "2.0", "id": next(self._numbers), "method": method, "params": params | {"_meta": meta}}
        async with self._http.post(
            self._url, json=request, headers=headers | ({"Mcp-Name": name} if name else {})
        ) as reply:
            if reply.content_type == "application/json":
                yield json.loads(await reply.read())
            else:
                async for line in reply.content:
                    if line.startswith(b"data: {"):
                        yield json.loads(line[5:])

    async def ask(self, *request):
        async with aclosing(self.messages(*request)) as messages:
            *_, answer = [message async for message in messages]
        assert "result" in answer, answer
        return answer["result"]

    async def call(self, tool, capabilities, **arguments):
        return await self.ask("tools/call", {"name": tool, "arguments": arguments}, tool, capabilities)

    async def plain_call(self):
        value = next(self._numbers)
        assert (await self.call("echo", {}, value=value))["structuredContent"] == {"result": value}

    async def task(self, tool="echo", **arguments):
        """Start a task, poll it at once and then ever more slowly, and check its result."""
        value = next(self._numbers)
        task_id = (await self.call(tool, WITH_TASKS, value=value, **arguments))["taskId"]
        for polls in itertools.count():
            task = await self.ask("tasks/get", {"taskId": task_id}, task_id)
            if task["status"] != "working":
                break
            await asyncio.sleep(min(0.001 * 1.5**polls, 0.05))
        assert task["result"]["structuredContent"] == {"result": value}, task


@asynccontextmanager
async def started(name, *flags):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"MCP_JOBS_URL": f"{folder}/ledger.db"}
        if name in SOURCES:
            environment["PYTHONPATH"] = str(SOURCES[name])
        command = sys.executable, "-m", "bench.servers", name, str(port), *flags
        process = await asyncio.create_subprocess_exec(*command, env=environment)
        try:
            async with asyncio.timeout(300), aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
                contender = Contender(http, port, process.pid)
                while True:
                    try:
                        await contender.ask("server/discover", {})
                        break
                    except aiohttp.ClientConnectionError:
                        assert process.returncode is None, f"{name} did not start"
                        await asyncio.sleep(0.1)
                yield contender
        finally:
            process.kill()
            await process.wait()
