"""Downloading a caller's link without letting the caller reach the server's own network."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import aclosing, contextmanager
from typing import TYPE_CHECKING

import httpx2

from mcp_jobs.core.delivery.endpoint import Endpoint, Unreachable, header, network_errors, read_body
from mcp_jobs.core.delivery.policy import UrlRefused, WebhookPolicy
from mcp_jobs.model.errors import Duration, JobError, limit_exceeded, to_seconds

if TYPE_CHECKING:
    from httpcore2 import Response

# Other words in `Content-Encoding`, such as "utf-8" or "aws-chunked", are a store's mistakes, which browsers ignore.
_UNPACKED = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate"}
_NOT_UNPACKED = {"br", "zstd", "compress", "x-compress", "dcb", "dcz", "aes128gcm"}
_CAUSES = {
    "connection_refused": "its host could not be reached, or broke off",
    "timeout": "it took too long",
    "tls_error": "its host's TLS certificate or handshake is not valid",
}


async def fetch_public(url: str, *, max_bytes: int, allow: Iterable[str] = (), timeout: Duration = 60) -> bytes:
    """Download a link that a caller gave, and return its bytes. The caller cannot use it to reach your own network.

    The link must use `https` and lead to a public address, and a redirect is not followed.

    Args:
        max_bytes: The largest download that is accepted.
        allow: Host names, addresses or networks that may be private, and may use plain `http`.
        timeout: The time for the whole download, as seconds or a `timedelta`.

    Raises:
        JobError: `url_refused`, `download_failed` or `limit_exceeded`, in words that the caller may read. They leave
            out the URL, whose query often holds a token.
    """
    with download_errors():
        async with (
            Endpoint(url, WebhookPolicy(allow=allow)) as endpoint,
            endpoint.request("GET", seconds=to_seconds(timeout)) as response,
        ):
            body = None
            if response.status == 200 and declared_size(response) <= max_bytes:
                async with aclosing(unpacked(response, response.aiter_stream())) as pieces:
                    body = await read_body(pieces, max_bytes)
    if 300 <= response.status < 400:
        raise download_failed("it redirects, and redirects are not followed", "Give the link that it leads to.")
    if response.status != 200:
        raise download_failed(
            f"it answered HTTP {response.status}", "Check that the link is public and has not expired."
        )
    if body is None:
        raise limit_exceeded("max_bytes", max_bytes, "The download is too large", "Give a link to a smaller file.")
    return body


def declared_size(response: "Response") -> int:
    """The size of the file, or 0 if the response does not say. The length of a packed body says nothing."""
    length = header(response, "content-length")
    return int(length) if length.isdecimal() and not _codings(response) else 0


async def unpacked(response: "Response", body: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    """The file that the body stands for, in small pieces. A store sends a packed file as it is, whatever we accept."""
    codings = _codings(response)
    if refused := _NOT_UNPACKED.intersection(codings):
        raise download_failed(f"it is packed with {min(refused)}", "Give a link that is plain, or packed with gzip.")
    packed = httpx2.Response(200, headers=[("content-encoding", _UNPACKED[each]) for each in codings], content=body)
    try:
        async with aclosing(packed.aiter_bytes()) as pieces:
            async for piece in pieces:
                yield piece
    except httpx2.DecodingError as error:
        cause = f"it says that it is packed with {codings[-1]}, but cannot be unpacked"
        raise download_failed(cause, "Upload the file again.") from error


def _codings(response: "Response") -> list[str]:
    named = httpx2.Headers(response.headers).get_list("content-encoding", split_commas=True)
    return [each for each in map(str.lower, named) if each in _UNPACKED or each in _NOT_UNPACKED]


@contextmanager
def download_errors() -> Iterator[None]:
    try:
        with network_errors():
            yield
    except UrlRefused as refusal:
        raise JobError("url_refused", str(refusal), "Give a public https:// link to the file itself.") from None
    except Unreachable as error:
        raise download_failed(_CAUSES[error.reason], "Check the link, or try again later.") from error


def download_failed(cause: str, hint: str) -> JobError:
    return JobError("download_failed", f"The link could not be downloaded: {cause}.", hint)
