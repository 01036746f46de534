"""One host's connection to the job server, in memory."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Self, cast

from mcp.server.lowlevel import Server
from mcp.server.runner import serve_dual_era_loop
from mcp.server.stdio import stdio_server
from mcp.types import LOG_LEVEL_META_KEY

from mcp_jobs.wrap.host import Exchange, Host
from mcp_jobs.wrap.messages import CANCELLED, Message, read_message, without
from mcp_jobs.wrap.requests import Answered, Requests

Finish = Callable[[Message, Message | None], Awaitable[Message]]
"""Makes a message ready for the host. It also gets the request that the message answers, if any."""


class Connection:
    """To the SDK it is both of the files that `stdio_server` takes."""

    def __init__(self, server: Server[Any], state: object, host: Host, is_modern: bool, finish: Finish) -> None:
        self._host, self._finish = host, finish
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        self._requests = Requests(self._send)
        if host.handshake and not is_modern:
            self._requests.send(host.handshake, lambda _: None, renames=True)
            self._send(Message.of(method="notifications/initialized"))
            if host.handshake.key == "0":  # the first Python SDK is known by its request number 1
                self._send(Message.of(id=1, method="ping"))
        self._serving = asyncio.create_task(self._serve(server, state))

    def forward(self, exchange: Exchange, answered: Answered | None = None, request: Message | None = None) -> None:
        request = request or exchange.request
        if LOG_LEVEL_META_KEY in exchange.meta:  # the host has had the logs from the server itself
            request = request.having("params", "_meta", value=without(request.params["_meta"], LOG_LEVEL_META_KEY))
        exchange.on_cancel = self._requests.send(request, answered or exchange.answer, renames=True).cancel

    def close(self) -> asyncio.Task[None]:
        self._lines.put_nowait(b"")
        return self._serving

    def _send(self, message: Message) -> None:
        self._lines.put_nowait(message.line)

    async def _serve(self, server: Server[Any], state: object) -> None:
        async with stdio_server(cast("Any", self), cast("Any", self)) as streams:
            options = server.create_initialization_options()
            await serve_dual_era_loop(server, *streams, lifespan_state=state, init_options=options)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        if line := await self._lines.get():
            return line.decode(errors="replace")
        raise StopAsyncIteration

    async def write(self, text: str) -> None:
        """Take a message from the job server. Its requests are dropped, as the host already has the server's form."""
        if (message := read_message(text.encode())) is None or message.method == CANCELLED:
            return
        if message.method == "ping":
            self._send(Message.of(id=message.id, result={}))
        elif not message.method:
            if sent := self._requests.get(message.key):
                self._requests.settle(await self._finish(message, sent.message))
        elif not message.is_request and (notification := self._requests.with_first_ids(message)):
            self._host.send(await self._finish(notification, None))

    async def flush(self) -> None:
        pass
