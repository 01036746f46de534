"""Saves a job's file, whichever form its URI has."""

import base64
import ssl
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import httpx2
from mcp.types import BlobResourceContents, TextResourceContents

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import no_file
from mcp_jobs.model.wire import new_id

Contents = TextResourceContents | BlobResourceContents

PIECE = 1024 * 1024
LONGEST_SILENCE = 30.0


async def save(pieces: AsyncGenerator[bytes], path: Path) -> None:
    """`path` has all of the file, or is left as it was."""
    unfinished = path.with_name(f".{new_id('part')}")
    try:
        async with aclosing(pieces), await anyio.open_file(unfinished, "xb") as file:
            async for piece in pieces:
                await file.write(piece)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


async def pieces_of_link(uri: str, tls: ssl.SSLContext) -> AsyncGenerator[bytes]:
    """The link needs no token, so none is sent."""
    try:
        async with httpx2.AsyncClient(timeout=LONGEST_SILENCE, verify=tls) as http, http.stream("GET", uri) as response:
            if response.status_code == 404:
                raise no_file()
            if response.status_code != 200:
                raise _failed(f"HTTP {response.status_code}")
            async for piece in response.aiter_bytes(PIECE):
                yield piece
    except httpx2.HTTPError as error:
        raise _failed(type(error).__name__) from error


async def pieces_of_path(uri: str) -> AsyncGenerator[bytes]:
    try:
        async with await anyio.open_file(url2pathname(urlsplit(uri).path), "rb") as file:
            while piece := await file.read(PIECE):
                yield piece
    except FileNotFoundError:
        raise no_file() from None


async def pieces_of_resource(contents: Contents) -> AsyncGenerator[bytes]:
    yield contents.text.encode() if isinstance(contents, TextResourceContents) else base64.b64decode(contents.blob)


def _failed(cause: str) -> JobError:
    return JobError("download_failed", f"The file could not be downloaded ({cause}).", "Try again.")
