"""HTTP to one URL, under a policy.

The policy is applied where the socket is opened: the host is resolved once, and only an address that
passed is dialled, so a name cannot change its meaning between the check and the connection. The
client is httpcore's, which follows no redirect, uses no proxy, unpacks no body and logs no URL.
"""

import socket
import ssl
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal, Self

import anyio

from mcp_jobs.core.delivery.policy import WebhookPolicy, parse_url, permitted, tls_context

if TYPE_CHECKING:  # it takes 40 ms to import, and most servers never send a request
    from httpcore2 import AsyncNetworkStream, Response

# The categories of MCP Events. They are all that a caller learns of an endpoint: never its output.
Reason = Literal["connection_refused", "timeout", "tls_error", "http_4xx", "http_5xx", "challenge_failed"]

_SECONDS_PER_ADDRESS = 2.0


class Unreachable(Exception):
    """The endpoint gave no usable answer."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason: Reason = reason


async def resolve(host: str, port: int) -> list[str]:
    """The host's addresses. Each look-up has its own thread: in a shared pool, slow names would hold up the rest."""
    found = await anyio.to_thread.run_sync(
        lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM),
        abandon_on_cancel=True,
        limiter=anyio.CapacityLimiter(1),
    )
    return list(dict.fromkeys(str(info[4][0]) for info in found))


async def dial(address: str, port: int, timeout: float | None) -> "AsyncNetworkStream":
    import httpcore2

    return await httpcore2.AnyIOBackend().connect_tcp(address, port, timeout)


class Endpoint:
    """A URL that a caller chose. Requests inside one `async with` share a connection.

    Raises `UrlRefused`, when made or when dialling, if the policy forbids it.
    """

    def __init__(self, url: str, policy: WebhookPolicy) -> None:
        import httpcore2

        self.url = parse_url(policy, url)
        self._policy = policy
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=tls_context(policy) if self.url.scheme == "https" else None,
            keepalive_expiry=2,  # below the 5 s after which common servers close an idle connection
            network_backend=self,  # type: ignore[arg-type]  # of a back end, it uses only `connect_tcp`
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._pool.aclose()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> "AsyncNetworkStream":
        import httpcore2

        *others, last = permitted(self._policy, self.url, await resolve(host, port))
        for address in others:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await dial(address, port, _SECONDS_PER_ADDRESS)
        return await dial(last, port, None)

    @asynccontextmanager
    async def request(
        self, method: str, *, seconds: float | None, headers: Mapping[str, str] | None = None, body: bytes | None = None
    ) -> AsyncIterator["Response"]:
        """The response, its body still to be read. `seconds` bounds the whole exchange, however it trickles."""
        import httpcore2

        url = self.url
        target = httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        sent = {"Host": url.netloc.decode(), "User-Agent": "mcp-jobs", "Accept-Encoding": "identity", **(headers or {})}
        with network_errors(), anyio.fail_after(seconds):
            async with self._pool.stream(method, target, headers=list(sent.items()), content=body) as response:
                yield response


@contextmanager
def network_errors() -> Iterator[None]:
    import httpcore2

    try:
        yield
    except (TimeoutError, httpcore2.TimeoutException) as error:
        raise Unreachable("timeout") from error
    except (OSError, httpcore2.NetworkError, httpcore2.ProtocolError) as error:
        raise Unreachable("tls_error" if _is_tls(error) else "connection_refused") from error


def _is_tls(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error is not None


def header(response: "Response", name: str) -> str:
    return next((value.decode("latin-1") for key, value in response.headers if key.lower() == name.encode()), "")


async def read_body(pieces: AsyncIterator[bytes], max_bytes: int) -> bytes | None:
    """The body, or None as soon as it is longer than `max_bytes`."""
    body = bytearray()
    async for chunk in pieces:
        body += chunk
        if len(body) > max_bytes:
            return None
    return bytes(body)
