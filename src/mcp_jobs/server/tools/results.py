"""The forms in which a result is read back. `rendering.py` says how it is stored."""

import asyncio
import sys
from collections.abc import Sequence
from typing import NamedTuple

from pydantic_core import from_json, to_json

from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.files.resources import link_blocks
from mcp_jobs.server.signature.rendering import only_repeats, without_binary

LONGEST_CHARACTER = 4  # bytes of UTF-8
KEPT_FOR = 30.0  # seconds for which a result that is read in pages stays in memory


class ResultPage(NamedTuple):
    text: str
    """Its part of the result's JSON."""
    pages: int
    blocks: Sequence[Json] = ()
    """Its part of the tool's own content."""
    blocks_say_text: bool = False
    """Whether a model that reads the blocks needs nothing of `text`."""
    text_says_blocks: bool = True
    """Whether a model that is shown only structured data learns the blocks' texts from `text`."""


class Whole(NamedTuple):
    """A result or a failure with content blocks of its own, for one answer."""

    page: ResultPage
    fields: Json
    """What the answer's structured data holds of it: `result`, `content` or both."""


def can_be_read(job: JobView) -> bool:
    """True for a completed job, and for a failure that says more than its snapshot."""
    return job.ended and bool(job.result_sizes)


def has_blocks(job: JobView) -> bool:
    return job.ended and ("outline" in job.result_sizes or "message" in job.result_sizes)


def is_error_result(job: JobView) -> bool:
    """Whether the tool has returned a result that is marked as an error."""
    return job.status == "failed" and "reply" in job.result_sizes


def fits_inline(job: JobView, limit: int) -> bool:
    sizes = job.result_sizes
    return sizes.get("message", 0) + sizes.get("result", 0) + (sizes["reply"] if "outline" in sizes else 0) <= limit


async def plain_reply(api: JobApi, job: JobView, notes: list[str]) -> Json:
    """What the tool would have answered, had it been a plain one: a `CallToolResult` in its wire form."""
    reply = await _own_reply(api, job)
    reply["content"] += link_blocks(job.snapshot, reply["content"])
    reply["content"] += [{"type": "text", "text": note} for note in notes]
    return reply


async def _own_reply(api: JobApi, job: JobView) -> Json:
    stored, result = await api.result_payload(job, "reply"), await _result(api, job)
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
    return reply


async def _result(api: JobApi, job: JobView) -> bytes:
    return await (api.result(job) if job.status == "completed" else api.result_payload(job, "result"))


async def read_whole(api: JobApi, job: JobView) -> Whole:
    """Media is left out of the structured data too, since some hosts show that to the model as text."""
    page = await read_page(api, job, 1, sys.maxsize)
    if "message" in job.result_sizes:
        return Whole(page, {"content": page.blocks})
    result, outline = await _result(api, job), outline_of(page.blocks)
    is_its_blocks = "structured" not in from_json(await api.result_payload(job, "reply"))
    if is_its_blocks and (result != page.text.encode() or job.status != "completed"):
        return Whole(page, {"content": outline})
    return Whole(page, {"result": from_json(result), **({} if page.text_says_blocks else {"content": outline})})


def outline_of(blocks: Sequence[Json]) -> list[Json]:
    """The blocks without their binary data and `_meta`, for a model to read in the structured data."""
    return [{name: value for name, value in without_binary(block).items() if name != "_meta"} for block in blocks]


async def read_page(api: JobApi, job: JobView, page: int, limit: int) -> ResultPage:
    if has_blocks(job):
        return (_being_read.get((job.id, limit)) or await _paged(api, job, limit)).page(page)
    start, size, pages = _span(job.result_sizes["result"], page, limit)
    return ResultPage(
        _text_of(await api.result_payload(job, "result", start, start + size + LONGEST_CHARACTER - 1), size), pages
    )


class _Paged:
    """A result in pages. If its blocks and its JSON differ, and do not fit together, the JSON's pages come last."""

    def __init__(self, data: bytes, blocks: list[Json], limit: int, *, are_the_same: bool) -> None:
        self._data, self._limit, self._are_the_same = data, limit, are_the_same
        self._of_blocks, self._of_data = _in_pages(blocks, limit), _span(len(data), 1, limit)[2]
        self._has_text = any(text_in(block) for block in blocks)
        is_apart = self._has_text and not are_the_same and len(data) + sum(map(_size_of, blocks)) > limit
        self._before_data = len(self._of_blocks) if is_apart else 0
        self.pages = max(len(self._of_blocks), self._before_data + self._of_data)

    def page(self, number: int) -> ResultPage:
        _check_page(number, self.pages)
        of_data = number - self._before_data
        text = page_of(self._data, of_data, self._limit).text if 0 < of_data <= self._of_data else ""
        own = self._of_blocks[number - 1] if number <= len(self._of_blocks) else []
        return ResultPage(text, self.pages, own, self._are_the_same, self._are_the_same or not self._has_text)


_being_read: dict[tuple[str, int], _Paged] = {}  # the latest only, or each page would cost as much as the whole


async def _paged(api: JobApi, job: JobView, limit: int) -> _Paged:
    if "message" in job.result_sizes:
        blocks = [{"type": "text", "text": (await api.result_payload(job, "message")).decode(errors="ignore")}]
        paged = _Paged(to_json(blocks), blocks, limit, are_the_same=True)
    else:
        reply, outline = await _own_reply(api, job), await api.result_payload(job, "outline")
        are_the_same = "structuredContent" not in reply or only_repeats(reply["content"], outline)
        paged = _Paged(outline, reply["content"], limit, are_the_same=are_the_same)
    if paged.pages > 1:
        _being_read.clear()
        _being_read[job.id, limit] = paged
        asyncio.get_running_loop().call_later(KEPT_FOR, _being_read.pop, (job.id, limit), None)
    return paged


def _in_pages(blocks: list[Json], limit: int) -> list[list[Json]]:
    """In order. A block is cut only if its text is longer than a page, and media takes no room."""
    pages: list[list[Json]] = [[]]
    room = limit
    for block in blocks:
        pieces, text = [block], text_in(block).encode()
        if len(text) > limit:
            count = _span(len(text), 1, limit)[2]
            pieces = [with_text(block, page_of(text, number + 1, limit).text) for number in range(count)]
        for piece in pieces:
            if (size := _size_of(piece)) > room and pages[-1]:
                pages.append([])
                room = limit
            pages[-1].append(piece)
            room -= size
    return pages


def _size_of(block: Json) -> int:
    return len(to_json(without_binary(block)))


def text_in(block: Json) -> str:
    """Of a text block or of an embedded resource."""
    return str(block.get("text") or block.get("resource", {}).get("text") or "")


def with_text(block: Json, text: str) -> Json:
    if block["type"] == "resource":
        return block | {"resource": block["resource"] | {"text": text}}
    return block | {"text": text}


def page_of(whole: bytes, page: int, limit: int) -> ResultPage:
    start, size, pages = _span(len(whole), page, limit)
    return ResultPage(_text_of(whole[start : start + size + LONGEST_CHARACTER - 1], size), pages)


def _span(length: int, page: int, limit: int) -> tuple[int, int, int]:
    """The start and the size of a page, counted from 1, and the number of pages."""
    size = max(limit - (LONGEST_CHARACTER - 1), LONGEST_CHARACTER)
    _check_page(page, pages := -(-length // size))
    return (page - 1) * size, size, pages


def _check_page(page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise JobError("invalid_arguments", f"The result has no page {page}.", f"Ask for a page from 1 to {pages}.")


def _text_of(data: bytes, size: int) -> str:
    """A character belongs to the page on which it begins."""
    end = size
    while end < len(data) and data[end] & 0xC0 == 0x80:
        end += 1
    return data[:end].decode(errors="ignore")  # the first bytes may be the tail of one that the page before has shown
