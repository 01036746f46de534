"""`GET /jobs/files/…`: an attached file, for whoever has its link. And the address that such links begin with."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from fnmatch import fnmatchcase
from urllib.parse import quote

import anyio
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from mcp_jobs.core.api.file_api import Attached, FileApi
from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import AS_PATHS, AS_RESOURCES, ROUTE, no_file, slot_in
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.http.access_log import mask_links
from mcp_jobs.server.http.errors import refuse
from mcp_jobs.server.view_context import is_without_http

PATH = ROUTE + "/{folder}/{slot}/{name}"

# A job's file is anybody's content. Shown by a browser, it could act as a page of this server.
INERT = {
    "Cache-Control": "private, no-store",
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_RANGE = re.compile(r"bytes=[ \t]*([0-9]{0,30})-([0-9]{0,30})[ \t]*", re.IGNORECASE)
_HOST = re.compile(r"([a-z0-9_.-]{1,253}|\[[0-9a-f:.]{2,45}\])(:[0-9]{1,5})?")
_LOOPBACK = re.compile(r"localhost|127(\.[0-9]{1,3}){3}|\[::1\]")


def files_route(files: FileApi) -> Route:
    """It checks neither a token nor the `Host`: the link is the whole secret."""

    @asynccontextmanager
    async def open_linked(link: dict[str, str]) -> AsyncIterator[Attached]:
        if (place := slot_in(PATH.format_map(link))) is None:
            raise no_file()
        async with files.open(place, EVERYONE) as file:
            if file.name != link["name"]:
                raise no_file()
            yield file

    async def job_file(request: Request) -> Response:
        return Download(open_linked(request.path_params))

    mask_links()
    return Route(PATH, job_file, methods=["GET"])


class Download(Response):
    """Opens its file only while it is sent, so that nothing is left open when the reader goes."""

    def __init__(self, opening: AbstractAsyncContextManager[Attached]) -> None:
        super().__init__()
        self._opening = opening

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            async with self._opening as file:
                await _send_file(request, file, receive, send)
        except JobError as error:
            await (await refuse(request, error))(scope, receive, send)


async def _send_file(request: Request, file: Attached, receive: Receive, send: Send) -> None:
    tag = f'"{file.version}"'
    headers = download_headers(file.name, file.mime_type) | {"Accept-Ranges": "bytes", "ETag": tag}
    is_same = request.headers.get("if-range", tag) == tag
    part = byte_range(request.headers.get("range", ""), file.size) if is_same else None
    if part is not None:
        headers["Content-Range"] = f"bytes {f'{part.start}-{part.stop - 1}' if part else '*'}/{file.size}"
    status, part = (200, range(file.size)) if part is None else (206 if part else 416, part)
    headers["Content-Length"] = str(len(part))
    async with aclosing(file.pieces(part.start, part.start if request.method == "HEAD" else part.stop)) as pieces:
        response = StreamingResponse(pieces, status, headers)
        # Not left to the response: some servers say nothing when it writes to a reader who has gone.
        async with anyio.create_task_group() as group:

            async def stream() -> None:
                await response.stream_response(send)
                group.cancel_scope.cancel()

            group.start_soon(stream)
            await response.listen_for_disconnect(receive)
            group.cancel_scope.cancel()


def byte_range(header: str, size: int) -> range | None:
    """Empty if the file has none of the bytes. None, for the whole file, if the header is not one valid range."""
    first, last = found.groups() if (found := _RANGE.fullmatch(header)) else ("", "")
    if not first:
        return range(max(size - int(last), 0), size) if last and (size or not int(last)) else None
    if last and int(last) < int(first):
        return None
    return range(min(int(first), size), min(int(last) + 1, size) if last else size)


def download_headers(name: str, mime_type: str) -> dict[str, str]:
    plain = re.sub(r'[^ -~]|["%;]', "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return INERT | {"Content-Type": mime_type, "Content-Disposition": disposition}


def links_for(files: FileApi, ctx: RequestContext | None) -> str | None:
    """What the links of this caller's job begin with. None where no transport says."""
    if ctx is None or not isinstance(ctx.request, Request):
        return AS_PATHS if is_on_stdio(files, ctx) else None
    address = files.public_url or _own_address(ctx.request)
    return address + ROUTE if address else AS_RESOURCES


def is_on_stdio(files: FileApi, ctx: RequestContext | None) -> bool:
    """Whether the caller is the app that launched us. An in-process client has no HTTP request either, but is not."""
    return is_without_http(ctx) and files.on_stdio


def _own_address(request: Request) -> str | None:
    """Only a `Host` that is known to be ours: any other would have the links lead wherever the caller likes."""
    host = request.headers.get("host", "").lower()
    if not (parts := _HOST.fullmatch(host)):
        return None
    if not _LOOPBACK.fullmatch(parts[1]) and not any(
        fnmatchcase(each, allowed.lower()) for allowed in _allowed_hosts(request) for each in (host, parts[1])
    ):
        return None
    if not any(getattr(route, "path", None) == PATH for route in getattr(request.scope.get("app"), "routes", ())):
        return None
    return f"{request.scope['scheme']}://{host}{quote(request.scope.get('root_path', ''))}"


def _allowed_hosts(request: Request) -> Iterator[str]:
    """A `JobServer` notes them on its app. FastMCP gives them to a middleware."""
    app = request.scope.get("app")
    listed = [getattr(getattr(app, "state", None), "allowed_hosts", None)]
    listed += [layer.kwargs.get("allowed_hosts") for layer in getattr(app, "user_middleware", ())]
    return (host for hosts in listed for host in hosts or () if host != "*")
