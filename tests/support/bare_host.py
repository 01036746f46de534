"""A stdio host that speaks JSON-RPC by itself, so that a test decides when each request is sent and given up."""

import asyncio
import itertools
import json
from asyncio.subprocess import PIPE

from tests.support.needs import ROOT

_CLIENT = {"name": "bare", "version": "1"}


def data_folder(folder):
    """The variables that put the default ledgers into `folder`."""
    return dict.fromkeys(["XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(folder))


class BareHost:
    def __init__(self, command, env, is_modern=False):
        self._command, self._env, self._is_modern = command, env, is_modern
        self._numbers, self._open = itertools.count(1), {}
        envelope = {"protocolVersion": "2026-07-28", "clientCapabilities": {}, "clientInfo": _CLIENT}
        self._meta = {f"io.modelcontextprotocol/{name}": value for name, value in envelope.items() if is_modern}

    async def __aenter__(self):
        streams = {"stdin": PIPE, "stdout": PIPE, "limit": 2**24}
        self._process = await asyncio.create_subprocess_exec(*self._command, env=self._env, cwd=ROOT, **streams)
        self._reading = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *_):
        self._process.stdin.close()
        await self._reading
        await self._process.wait()

    async def greet(self):
        if self._is_modern:
            await self.request("server/discover")
        else:
            await self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=_CLIENT)
            self._send(method="notifications/initialized")
        return self

    def request(self, method, meta=None, **params):
        """Sends it now, and returns the future of its result."""
        number = next(self._numbers)
        self._open[number] = asyncio.get_running_loop().create_future()
        self._send(id=number, method=method, params=params | {"_meta": self._meta | (meta or {})})
        return self._open[number]

    def call(self, tool, arguments=None, meta=None):
        return self.request("tools/call", meta, name=tool, arguments=arguments or {})

    async def follow(self, reply, meta=None):
        """The last reply, once each call that `next` names has been made."""
        while following := reply.get("structuredContent", {}).get("next"):
            reply = await self.call(following["tool"], following["arguments"], meta)
        return reply

    async def abandon(self, *requests):
        """Returns once the server has read the cancels."""
        for number in [number for number, request in self._open.items() if request in requests]:
            del self._open[number]
            self._send(method="notifications/cancelled", params={"requestId": number})
        await self.caught_up()

    async def caught_up(self):
        """Returns once the server has read all that was sent. The 2026 protocol has no ping."""
        await self.request("prompts/list")

    def _send(self, **message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def _read(self):
        async for line in self._process.stdout:
            message = json.loads(line)
            request = None if "method" in message else self._open.pop(message["id"], None)
            if request and not request.done():
                request.set_result(message.get("result") or message)
        for request in self._open.values():
            if not request.done():
                request.set_exception(ConnectionError("The server has ended."))
