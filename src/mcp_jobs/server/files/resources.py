"""Attached files in MCP's own forms: read as resources, and linked in a tool's answer."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from mcp.types import (
    BlobResourceContents,
    CallToolResult,
    ReadResourceResult,
    ResourceLink,
    TextContent,
    TextResourceContents,
)

from mcp_jobs.core.api.file_api import FileApi
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import FILES_SHOWN, LARGEST_READ, FileSlot, slot_in
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext

Reply = TypeVar("Reply")

FIRST_WITH_LINKS = "2025-06-18"


async def read_file(files: FileApi, caller: Caller, uri: str, place: FileSlot) -> ReadResourceResult:
    async with files.open(place, caller) as file:
        if file.size > LARGEST_READ:
            message = f"The file has {file.size:,} bytes, and resources/read gives {LARGEST_READ:,} at most."
            cure = "The server needs a `public_url` to link to it." if uri.startswith("job:") else "Open its link."
            raise JobError("limit_exceeded", message, cure)
        data = b"".join([piece async for piece in file.pieces(0, file.size)])
    contents = _as_text(uri, data, file.mime_type) or BlobResourceContents(
        uri=uri, blob=base64.b64encode(data).decode(), mime_type=file.mime_type
    )
    return ReadResourceResult(contents=[contents], ttl_ms=0, cache_scope="private")


def _as_text(uri: str, data: bytes, mime_type: str) -> TextResourceContents | None:
    """A model can read text, but not base64."""
    if mime_type.startswith("text/") or mime_type.partition(";")[0].endswith(("json", "+xml", "/xml")):
        with suppress(UnicodeDecodeError):
            return TextResourceContents(uri=uri, text=data.decode(), mime_type=mime_type)
    return None


def with_few_files(snapshot: Json, most: int = FILES_SHOWN) -> Json:
    """A snapshot that suits a model's context. The job's resource lists all of its files."""
    files = snapshot.get("files", ())
    if len(files) <= most:
        return snapshot
    return snapshot | {"files": files[:most], "moreFiles": len(files) - most + snapshot.get("moreFiles", 0)}


def link_blocks(snapshot: Json, content: Sequence[Json] = ()) -> list[Json]:
    """Blocks for the job's files that `content` does not link to itself."""
    linked, few = {block.get("uri") for block in content}, with_few_files(snapshot)
    blocks = [{"type": "resource_link", **file} for file in few.get("files", ()) if file["uri"] not in linked]
    if "moreFiles" in few:
        text = f"There are {few['moreFiles']} more files. The resource job://{few['jobId']} lists them all."
        blocks.append({"type": "text", "text": text})
    return blocks


def for_protocol(ctx: RequestContext | None, reply: Reply) -> Reply:
    """A client that does not know links would refuse the whole reply, so it gets a file's as a text."""
    if ctx and ctx.protocol_version < FIRST_WITH_LINKS and isinstance(reply, CallToolResult):
        reply.content = [
            TextContent(text=f"File {block.name}: {block.uri}")
            if isinstance(block, ResourceLink) and slot_in(block.uri)
            else block
            for block in reply.content
        ]
    return reply
