"""One run of the wrapped server: its process, and the handshake in whichever era it speaks."""

import asyncio
import itertools
import json
import logging
import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

import anyio
from mcp import MCPError, StdioServerParameters, stdio_client
from mcp.shared.dispatcher import CallOptions
from mcp.shared.exceptions import ConnectionClosedError
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp.types import INTERNAL_ERROR, SERVER_INFO_META_KEY
from mcp.types.version import LATEST_MODERN_VERSION
from pydantic import ValidationError

from mcp_jobs.model.wire import Json
from mcp_jobs.wrap import eras
from mcp_jobs.wrap.eras import Client, as_object
from mcp_jobs.wrap.pipes import ErrorStream
from mcp_jobs.wrap.settings import START_TIMEOUT, Settings

logger = logging.getLogger("mcp_jobs")

SECOND_ERA_AFTER = 3.0  # a server may ignore a method that it does not know
WAIT_AFTER_NOISE = 5.0
LAST_WORDS_WAIT = 0.25
NOISE_SHOWN, LONGEST_NOISE = 3, 200  # lines, characters


class ServerGone(MCPError):
    """The wrapped server has ended, or could not be started."""


class Listener(Protocol):
    async def asked(self, method: str, params: Json) -> Json: ...

    def notified(self, method: str, params: Json | None) -> None: ...


class ServerProcess:
    def __init__(self, settings: Settings, listener: Listener, errors: ErrorStream) -> None:
        self.is_modern = False
        self.capabilities: Json = {}
        self.info: Json = {}
        self.instructions: str | None = None
        self.numbers = itertools.count(1)
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Resolves to the reason, in words."""
        self._settings, self._listener, self._errors = settings, listener, errors
        self._program = settings.command[0]
        self._requests: dict[int, anyio.CancelScope] = {}
        self._noise: list[str] = []
        self._noisy = asyncio.Event()
        self._started, self._closing = asyncio.Event(), asyncio.Event()
        self._running = asyncio.create_task(self._run())

    def offers(self, capability: str, feature: str) -> bool:
        return bool(as_object(self.capabilities.get(capability)).get(feature))

    async def close(self) -> None:
        self._closing.set()
        await asyncio.shield(self._running)

    async def request(self, method: str, params: Json, number: int = 0, *, cancels: bool = True) -> Json:
        """A cancel of the caller's task is passed on, if it `cancels`."""
        number = number or next(self.numbers)
        options = CallOptions(request_id=number, cancel_on_abandon=cancels)
        await self._started.wait()
        try:
            if not self.ended.done():
                with anyio.CancelScope() as self._requests[number]:
                    return await self._dispatcher.send_raw_request(method, params, options)
                raise MCPError(INTERNAL_ERROR, f"`{self._program}` answered with something that is not MCP.")
        except ConnectionClosedError:
            pass
        finally:
            self._requests.pop(number, None)
        raise ServerGone(INTERNAL_ERROR, await asyncio.shield(self.ended))

    async def notify(self, method: str, params: Json | None = None) -> None:
        if self._started.is_set() and not self.ended.done():
            await self._dispatcher.notify(method, params)

    async def greet(self, client: Client, *, modern_first: bool) -> None:
        """Raises `ServerGone`. The other era is tried as soon as the first is refused, or takes long."""
        ways = [self._discover, self._initialize][:: 1 if modern_first else -1]
        tries = [asyncio.create_task(ways[0](client))]
        giving_up = asyncio.create_task(self._lose_patience())
        try:
            await asyncio.wait([*tries, giving_up], timeout=SECOND_ERA_AFTER, return_when=asyncio.FIRST_COMPLETED)
            while not any(attempt.done() and attempt.result() is None for attempt in tries):
                if self.ended.done():
                    raise ServerGone(INTERNAL_ERROR, self.ended.result())
                if giving_up.done():
                    raise ServerGone(INTERNAL_ERROR, self._explained(giving_up.result()))
                if len(tries) == 1:
                    tries.append(asyncio.create_task(ways[1](client)))
                if not (waiting := [attempt for attempt in tries if not attempt.done()]):
                    raise ServerGone(INTERNAL_ERROR, self._explained(f"refused the handshake ({tries[0].result()})"))
                await asyncio.wait([*waiting, giving_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in (*tries, giving_up):
                task.cancel()
        self._errors.take_tail()

    async def _discover(self, client: Client) -> str | None:
        """Returns what went wrong, as `_initialize` does."""
        try:
            result = await self.request("server/discover", {"_meta": client.envelope()}, cancels=False)
        except MCPError as error:
            return error.message
        if not isinstance(versions := result.get("supportedVersions"), list) or LATEST_MODERN_VERSION not in versions:
            return f"it speaks {versions}"
        self.is_modern = True
        self._describe(result, as_object(result.get("_meta")).get(SERVER_INFO_META_KEY))
        return None

    async def _initialize(self, client: Client) -> str | None:
        try:
            result = await self.request("initialize", client.handshake(), cancels=False)
        except MCPError as error:
            return error.message
        if "protocolVersion" not in result:
            return "its answer names no protocol version"
        self._describe(result, result.get("serverInfo"))
        await self.notify("notifications/initialized")
        return None

    def _describe(self, result: Json, info: object) -> None:
        self.capabilities = eras.without_tasks(as_object(result.get("capabilities")))
        self.info = {"name": self._settings.name, "version": ""} | as_object(info)
        self.instructions = text if isinstance(text := result.get("instructions"), str) else None

    async def _lose_patience(self) -> str:
        seconds = self._settings.start_timeout or START_TIMEOUT
        cure = "It must serve MCP on stdio. If it is only slow to start, raise --start-timeout"
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._noisy.wait()
                await asyncio.sleep(self._settings.start_timeout or WAIT_AFTER_NOISE)
                return f"did not answer. {cure}"
        return f"did not answer within {seconds:g} s. {cure}"

    def _explained(self, what: str) -> str:
        noise = f" It printed something that is not MCP: {self._noise[0]!r}." if self._noise else ""
        tail = self._errors.take_tail()
        return f"`{self._program}` {what}.{noise}" + (f" Its last output on stderr:\n{tail}" if tail else "")

    async def _run(self) -> None:
        program, *arguments = self._settings.command
        parameters = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        try:
            async with stdio_client(parameters, sys.stderr) as streams, anyio.create_task_group() as group:
                self._dispatcher: JSONRPCDispatcher = JSONRPCDispatcher(*streams, on_stream_exception=self._not_mcp)
                await group.start(self._dispatch)
                self._started.set()
                await self._closing.wait()
                group.cancel_scope.cancel()
        except OSError as error:
            self.ended.set_result(f"`{program}` could not be started ({error.strerror or error}).{_cure_for(program)}")
        finally:
            if not self.ended.done():
                self.ended.set_result(f"`{program}` was stopped.")
            self._started.set()

    async def _dispatch(self, *, task_status: Any) -> None:
        await self._dispatcher.run(self._on_request, self._ignore, self._on_notification, task_status=task_status)
        await asyncio.sleep(LAST_WORDS_WAIT)
        self.ended.set_result(self._explained("has exited"))
        self._closing.set()

    async def _on_request(self, _: object, method: str, params: Mapping[str, Any] | None) -> Json:
        return {} if method == "ping" else await self._listener.asked(method, dict(params or {}))

    def _on_notification(self, method: str, params: Mapping[str, Any] | None) -> bool:
        if method != "notifications/cancelled":  # the dispatcher has acted on it
            self._listener.notified(method, None if params is None else dict(params))
        return True

    async def _ignore(self, *_: object) -> None:
        pass

    async def _not_mcp(self, error: Exception) -> None:
        """Banners and stray prints do no harm. But a request must not wait for ever for an answer that was garbled."""
        seen = [problem["input"] for problem in error.errors()] if isinstance(error, ValidationError) else [error]
        whole = next((each for each in seen if isinstance(each, dict) and "id" in each), seen[0])
        if (number := _answered_by(whole)) in self._requests:
            self._requests[number].cancel()
        if (line := str(whole).strip()[:LONGEST_NOISE]) and len(self._noise) < NOISE_SHOWN:
            self._noise.append(line)
            self._noisy.set()
            logger.warning("Passed over a line on stdout that is not MCP: %r", line)


def _cure_for(program: str) -> str:
    if shutil.which(program):
        return ""
    if os.path.exists(program):  # noqa: PTH110 (which raises for a long name)
        return " It is not a program. Before a script, put what runs it, such as `python` or `node`."
    if " " in program:
        return " Give the program and each of its arguments as a word of its own."
    return " Give its full path: a host's PATH is often shorter than a shell's."


def _answered_by(garbled: object) -> int:
    """The number of the request, or 0."""
    if isinstance(garbled, str):
        with suppress(ValueError, RecursionError):
            garbled = json.loads(garbled)  # which takes more than the SDK does, such as half a surrogate pair
    message = as_object(garbled)
    return number if isinstance(number := message.get("id"), int) and "method" not in message else 0
