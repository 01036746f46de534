"""Streams a caller's link under the policy for webhooks, which judges each redirect afresh."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from email.message import Message
from email.utils import collapse_rfc2231_value
from typing import TYPE_CHECKING

import httpx2

from mcp_jobs.core.delivery.endpoint import Endpoint, header
from mcp_jobs.core.delivery.fetch import declared_size, download_errors, download_failed, unpacked
from mcp_jobs.core.delivery.policy import UrlRefused, WebhookPolicy
from mcp_jobs.core.files.transfer import Incoming, Pieces
from mcp_jobs.model.errors import JobError

if TYPE_CHECKING:
    from httpcore2 import Response

MOST_REDIRECTS = 5
LONGEST_DOWNLOAD = 3600.0
LONGEST_SILENCE = 30.0
SLOWEST_RATE = 10_000  # bytes a second; with no floor, a trickle would keep a worker's slot for the whole hour

_REDIRECTS = (301, 302, 303, 307, 308)
_EXPIRED = (400, 401, 403, 404, 410)  # what stores of signed links answer once the time is up


@asynccontextmanager
async def download(url: str, policy: WebhookPolicy) -> AsyncIterator[Incoming]:
    """Raises `JobError`, in words that leave out the URL, whose query often holds a token."""
    for _ in range(MOST_REDIRECTS + 1):
        # Closed without being shown an exception: the endpoint would take a full disk for a broken connection.
        async with aclosing(AsyncExitStack()) as stack:
            with download_errors():
                endpoint = await stack.enter_async_context(Endpoint(url, policy))
                async with asyncio.timeout(LONGEST_SILENCE):
                    response = await stack.enter_async_context(endpoint.request("GET", seconds=None))
            if response.status == 200:
                pieces = unpacked(response, _pieces(response))
                yield Incoming(pieces, _name(response), header(response, "content-type"), declared_size(response))
                return
            url = _redirect(endpoint, response)
    raise download_failed(f"it redirects more than {MOST_REDIRECTS} times", "Give a link to the file itself.")


def _redirect(endpoint: Endpoint, response: "Response") -> str:
    if response.status in _REDIRECTS and (location := header(response, "location")):
        with download_errors():
            try:
                return str(endpoint.url.join(location.encode("latin-1").decode(errors="replace")))
            except (httpx2.InvalidURL, ValueError):
                raise UrlRefused("The link redirects to a malformed URL.") from None
    raise _refusal(response.status)


def _refusal(status: int) -> JobError:
    if status in _EXPIRED:
        cause = f"it has expired or is not public (HTTP {status})"
        return download_failed(cause, "Give a new link, or upload the file again.")
    return download_failed(f"it answered HTTP {status}", "Check the link, or try again later.")


async def _pieces(response: "Response") -> Pieces:
    clock = asyncio.get_running_loop().time
    stream, waited, size = aiter(response.aiter_stream()), 0.0, 0
    while True:
        allowed = min(LONGEST_SILENCE + size / SLOWEST_RATE, LONGEST_DOWNLOAD) - waited
        began = clock()
        with download_errors():
            async with asyncio.timeout(min(allowed, LONGEST_SILENCE)):
                piece = await anext(stream, None)
        if piece is None:
            return
        waited, size = waited + clock() - began, size + len(piece)
        yield piece


def _name(response: "Response") -> str:
    """`filename*` has the real name. A `filename` beside it is a stand-in for clients that know only ASCII."""
    message = Message()
    message["content-disposition"] = header(response, "content-disposition").encode("latin-1").decode(errors="replace")
    parameters = message.get_params([], "content-disposition")
    real = [collapse_rfc2231_value(name) for key, name in parameters if key == "filename" and isinstance(name, tuple)]
    return next(filter(None, real), "") or message.get_filename("")
