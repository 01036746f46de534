"""The forms in which a result is read back. `rendering.py` says how it is stored."""

from typing import NamedTuple

from pydantic_core import from_json

from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.files.resources import link_blocks

LONGEST_CHARACTER = 4  # bytes of UTF-8


class ResultPage(NamedTuple):
    text: str
    pages: int


def fits_inline(job: JobView, limit: int) -> bool:
    sizes = job.result_sizes
    return sizes["result"] + (sizes["reply"] if "outline" in sizes else 0) <= limit


async def plain_reply(api: JobApi, job: JobView) -> Json:
    """What the tool would have answered, had it been a plain one: a `CallToolResult` in its wire form."""
    stored, result = await api.result_payload(job, "reply"), await api.result(job)
    reply: Json = from_json(stored)
    if reply["content"] == "json":
        reply["content"] = [{"type": "text", "text": result.decode()}]
    elif reply["content"] == "result":
        reply["content"] = from_json(result)
    elif reply["content"] == "texts":
        reply["content"] = [
            {"type": "text", "text": text} for text in from_json(await api.result_payload(job, "texts"))
        ]
    if shape := reply.pop("structured", None):
        reply["structuredContent"] = {"result": from_json(result)} if shape == "wrapped" else from_json(result)
    reply["content"] += link_blocks(job.snapshot, reply["content"])
    return reply


async def content_blocks(api: JobApi, job: JobView) -> list[Json]:
    """The result's images, files and links."""
    content = (await plain_reply(api, job))["content"] if "outline" in job.result_sizes else []
    return [block for block in content if block["type"] != "text"]


async def read_page(api: JobApi, job: JobView, page: int, limit: int) -> ResultPage:
    name = "outline" if "outline" in job.result_sizes else "result"
    start, size, pages = _span(job.result_sizes[name], page, limit)
    return ResultPage(
        _text_of(await api.result_payload(job, name, start, start + size + LONGEST_CHARACTER - 1), size), pages
    )


def page_of(whole: bytes, page: int, limit: int) -> ResultPage:
    start, size, pages = _span(len(whole), page, limit)
    return ResultPage(_text_of(whole[start : start + size + LONGEST_CHARACTER - 1], size), pages)


def _span(length: int, page: int, limit: int) -> tuple[int, int, int]:
    """The start and the size of a page, counted from 1, and the number of pages."""
    size = max(limit - (LONGEST_CHARACTER - 1), LONGEST_CHARACTER)
    pages = -(-length // size)
    if not 1 <= page <= pages:
        raise JobError("invalid_arguments", f"The result has no page {page}.", f"Ask for a page from 1 to {pages}.")
    return (page - 1) * size, size, pages


def _text_of(data: bytes, size: int) -> str:
    """A character belongs to the page on which it begins."""
    end = size
    while end < len(data) and data[end] & 0xC0 == 0x80:
        end += 1
    return data[:end].decode(errors="ignore")  # the first bytes may be the tail of one that the page before has shown
