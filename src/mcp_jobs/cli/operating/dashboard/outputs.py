"""What a job has made, to read and to save: its result, its partial results and its files.

All of it is anybody's content. So it leaves here only as JSON, as plain text or as a download, and never as a page.
"""

import binascii
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from starlette.responses import Response

from mcp_jobs.cli.operating.dashboard.queries import Query
from mcp_jobs.core.api.file_api import open_in
from mcp_jobs.core.files.service import store_of
from mcp_jobs.ledger import files
from mcp_jobs.ledger.events import partials
from mcp_jobs.ledger.operator.diagnosis import without_nones
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import UNKNOWN_TYPE, is_mime_type, name_by_type, no_file, tamed_name
from mcp_jobs.model.wire import Json
from mcp_jobs.server.files.links import Download, download_headers

LONGEST_TEXT = 200_000  # bytes of a result's texts together; more would freeze the page
LONGEST_PARTIAL = 20_000  # characters; these are sent again each second
PARTIALS_SHOWN = 24
PARTS_SHOWN = 100


class Part(NamedTuple):
    """One piece of a result."""

    name: str
    mime_type: str
    data: bytes
    is_text: bool


class Outputs:
    """Each method takes the query, and the parts of its path."""

    def __init__(self, ledgers: Ledgers) -> None:
        self._ledgers = ledgers
        self._latest: tuple[str, list[Part]] = "", []
        """The parts of one job's result. The page asks for each picture apart, and a result never changes."""

    async def value(self, query: Query, job_id: str, name: str) -> str:
        """As stored: no parser comes between the digits and the operator."""
        operator, row = await self._ledgers.find(job_id)
        if name not in ("arguments", "result"):
            raise JobError("not_found", "A job's values are its arguments and its result.")
        data = await operator.reader(row.server).payload(row, name, 0, query.most + 1)
        return data[: query.most].decode(errors="ignore") + ("…" if len(data) > query.most else "")

    async def result(self, query: Query, job_id: str) -> Json:
        parts, shown, room = await self._parts(job_id), [], LONGEST_TEXT
        for name, mime_type, data, is_text in parts[:PARTS_SHOWN]:
            shown.append({"name": name, "mimeType": mime_type, "size": len(data)})
            if is_text:
                shown[-1] |= {"text": data[:room].decode(errors="ignore"), "isCut": len(data) > room}
                room = max(room - len(data), 0)
        return {"parts": shown, "count": len(parts)}

    async def part(self, query: Query, job_id: str, place: int) -> Response:
        for part in (await self._parts(job_id))[place : place + 1]:
            return Response(part.data, headers=download_headers(part.name, part.mime_type))
        raise no_file()

    async def partial(self, query: Query, job_id: str, place: int) -> str:
        operator, row = await self._ledgers.find(job_id)
        reader = operator.reader(row.server)
        for marks in (await partials.marks_of(reader, row, row.sequence))[place : place + 1]:
            return _readable((await partials.value_of(reader, row, marks))[1])
        raise JobError("not_found", "The job has no such partial result.")

    async def all_partials(self, query: Query, job_id: str) -> str:
        operator, row = await self._ledgers.find(job_id)
        reader = operator.reader(row.server)
        keys = await partials.marks_of(reader, row, row.sequence)
        return _readable(dict([await partials.value_of(reader, row, marks) for marks in keys]))

    async def file(self, query: Query, job_id: str, name: str) -> Response:
        operator, row = await self._ledgers.find(job_id)
        stored = await files.attached_as(operator.database, row, tamed_name(name))
        if not (stored and (store := await store_of(operator.database, row.server))):
            raise no_file()
        return Download(open_in(store, stored))

    async def _parts(self, job_id: str) -> list[Part]:
        operator, row = await self._ledgers.find(job_id)
        if not row.ended:
            return []
        if self._latest[0] != job_id:
            self._latest = job_id, await _parts_of(operator.reader(row.server), row)
        return self._latest[1]


async def in_panel(operator: Operator, row: JobRow) -> Json:
    """What may change while the job runs: its latest partial results, and whether its files can be had from here."""
    reader = operator.reader(row.server)
    keys = await partials.marks_of(reader, row, row.sequence)
    return {
        "hasResult": bool(row.stored_sizes) and await reader.payload(row, "result", 0, 5) != b"null",
        "partials": [await _partial(reader, row, *key) for key in [*enumerate(keys)][-PARTIALS_SHOWN:]],
        "partialCount": len(keys),
        "filesAreHere": row.holds_folder and await store_of(operator.database, row.server) is not None,
    }


async def _partial(reader: Reads, row: JobRow, place: int, marks: list[partials.Mark]) -> Json:
    """Of a long text its end, which is what is new. Of any other long value its start."""
    last = partials.last_of(marks, LONGEST_PARTIAL)
    key, value = await partials.value_of(reader, row, last)
    text, is_text = _readable(value), isinstance(value, str)
    if is_cut := bool(last[0].offset) or len(text) > LONGEST_PARTIAL:
        text = f"…{text[-LONGEST_PARTIAL:]}" if is_text else f"{text[:LONGEST_PARTIAL]}…"
    shown = {"place": place, "key": key, "text": text, "isText": is_text, "isCut": is_cut}
    return shown | without_nones(log=await partials.log_of(reader, row, marks) if is_text else None)


async def _parts_of(reader: Reads, row: JobRow) -> list[Part]:
    """`server/signature/rendering.py` says how a result is stored."""
    sizes = row.stored_sizes
    if "message" in sizes:
        return [Part("error.txt", "text/plain", await reader.payload(row, "message"), True)]
    if "result" not in sizes:
        return []
    result = await reader.payload(row, "result")
    if "outline" not in sizes:
        return [_value_part(result)]
    content = from_json(await reader.payload(row, "reply"))["content"]
    if content == "result":
        return [*_block_parts(from_json(result))]
    value = _value_part(await reader.payload(row, "outline"))
    parts = [*_block_parts(content)] if isinstance(content, list) else []
    # Beside blocks, the structured data mostly repeats them, with their media as base64.
    return [*parts, value._replace(is_text=not parts)]


def _value_part(stored: bytes) -> Part:
    if stored.startswith(b'"'):
        return Part("result.txt", "text/plain", from_json(stored).encode(), True)
    is_short = len(stored) <= LONGEST_TEXT
    return Part("result.json", "application/json", to_json(from_json(stored), indent=2) if is_short else stored, True)


def _block_parts(blocks: list[Json]) -> Iterator[Part]:
    for number, block in enumerate(blocks, 1):
        content = block.get("resource", block)
        text, encoded = content.get("text"), content.get("blob", content.get("data"))
        if text is None and encoded is None:
            text, content = f"{block.get('name', '')} {block.get('uri', '')}".strip(), {}  # a link
        usual = UNKNOWN_TYPE if text is None else "text/plain"
        mime_type = content["mimeType"] if is_mime_type(content.get("mimeType")) else usual
        name = tamed_name(content.get("uri", "")) or name_by_type(mime_type, f"result-{number}")
        try:
            data = binascii.a2b_base64(encoded) if text is None else text.encode()
        except ValueError:  # it is not base64, so it is offered as it came
            data, mime_type = encoded.encode(), UNKNOWN_TYPE
        yield Part(name, mime_type, data, text is not None)


def _readable(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value, indent=2).decode()
