"""An SDK client that is replaced when its connection breaks."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED, INTERNAL_ERROR, INVALID_REQUEST, REQUEST_TIMEOUT

from mcp_jobs.model.errors import JobError

T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 0.05, 2.0
# A proxy's 502 arrives as an internal error, and a 2025-era session that the server forgot as an invalid request.
_PASSING_CODES = (CONNECTION_CLOSED, REQUEST_TIMEOUT, INTERNAL_ERROR, INVALID_REQUEST)
_REFUSALS = {
    401: ("forbidden", "The server needs a valid token.", "Pass `auth=`, or renew the token."),
    403: ("forbidden", "The server refused this caller.", "Check the token's scopes."),
    413: ("limit_exceeded", "The request is larger than the server accepts.", "Send less, or a link to the data."),
}
_BROKEN = (httpx2.TransportError, OSError, anyio.BrokenResourceError, anyio.ClosedResourceError)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, JobError):
        return error.code == "ledger_unavailable"
    return error.code in _PASSING_CODES if isinstance(error, MCPError) else isinstance(error, _BROKEN)


def _cause(error: BaseException) -> BaseException:
    return _cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _explain_if_unreachable(error: BaseException) -> None:
    """The SDK's error names neither the address nor the cure, and comes with a long chain of tracebacks."""
    cause = error.__cause__
    if isinstance(error, MCPError) and isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        address = cause.request.url.netloc.decode()  # the rest of a URL may hold a secret
        message = f"Could not connect to {address} ({str(cause) or 'timed out'})."
        hint = "Start the server and wait until it listens, or check the URL."
        raise JobError("unreachable", message, hint) from None


class _Session:
    """One connection, in a task of its own: the SDK's client must be closed by the task that opened it."""

    def __init__(self, target: Any, options: dict[str, Any]) -> None:
        self._opened: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._released = asyncio.Event()
        self.refusal: JobError | None = None
        """What the latest HTTP status means, if repeating will not help. The SDK calls them all internal errors."""
        self.task = asyncio.create_task(self._hold(target, options))

    async def client(self) -> Client:
        return await asyncio.shield(self._opened)

    def release(self) -> None:
        self._released.set()
        if not self._opened.done():
            self.task.cancel()

    async def _note_status(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self.refusal = JobError(*_REFUSALS[response.status_code]) if response.status_code in _REFUSALS else None

    async def _hold(self, target: Any, options: dict[str, Any]) -> None:
        failure: BaseException = ConnectionError("The connection was closed before it had opened.")
        try:
            async with _connect(target, options, self._note_status) as client:
                self._opened.set_result(client)
                await self._released.wait()
        except Exception as error:
            failure = _cause(error)  # once open, the requests under way report it
        finally:
            if not self._opened.done():
                self._opened.set_exception(failure)
                self._opened.exception()  # nobody need be waiting


@asynccontextmanager
async def _connect(target: Any, options: dict[str, Any], on_response: Callable[..., Any]) -> AsyncIterator[Client]:
    options = {"validate_tool_results": False, **options}
    async with AsyncExitStack() as stack:
        if isinstance(target, str):  # our own transport, to lift the SDK's limit of 1 MiB on a streamed answer
            timeout, hooks = httpx2.Timeout(30, read=300), {"response": [on_response]}
            http = httpx2.AsyncClient(auth=options.pop("auth", None), timeout=timeout, event_hooks=hooks)
            await stack.enter_async_context(http)
            target = streamable_http_client(
                target, http_client=http, max_sse_event_size=None, keep_open_on_network_error=True
            )
        yield await stack.enter_async_context(Client(target, **options))


class ServerLink:
    def __init__(self, target: Any, patience: float, options: dict[str, Any]) -> None:
        self._target, self._patience, self._options = target, patience, options
        self._session: _Session | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_open = False

    async def open(self) -> None:
        self._is_open = True
        session = self._current()
        try:
            await session.client()
        except BaseException as error:
            await self.close()
            if session.refusal and isinstance(error, MCPError):
                raise session.refusal from error
            _explain_if_unreachable(error)
            raise

    async def close(self) -> None:
        self._is_open = False
        if self._session:
            self._drop(self._session)
        with anyio.CancelScope(shield=True):
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def request(self, send: Callable[[Client], Awaitable[T]]) -> T:
        """Repeat `send`, on a new connection if need be, until it has failed for `patience` seconds."""
        loop = asyncio.get_running_loop()
        pause, give_up_at = FIRST_PAUSE, None
        while True:
            session = self._current()
            try:
                return await send(await session.client())
            except Exception as error:
                if session.refusal and isinstance(error, MCPError):
                    raise session.refusal from error
                give_up_at = give_up_at or loop.time() + self._patience
                if not _may_pass(error) or loop.time() >= give_up_at:
                    _explain_if_unreachable(error)
                    raise
                if not isinstance(error, JobError):
                    self._drop(session)
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, LONGEST_PAUSE)

    def _current(self) -> _Session:
        if not self._is_open:
            raise RuntimeError("The client is not open. Use it as `async with JobsClient(...) as client:`.")
        if self._session is None or self._session.task.done():
            self._session = _Session(self._target, self._options)
            self._tasks.add(self._session.task)
            self._session.task.add_done_callback(self._tasks.discard)
        return self._session

    def _drop(self, session: _Session) -> None:
        session.release()
        if self._session is session:
            self._session = None
