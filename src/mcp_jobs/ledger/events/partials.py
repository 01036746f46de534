"""A job's partial results as they stand. Only the events that still count are read whole."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.wire import Json

BODIES_AT_ONCE = 100

# A subject is the digest of the key, then a text's offset or the digest of a value.
MARKS = """
    SELECT sequence, type, subject FROM events
    WHERE job = $1 AND sequence <= $2 AND type IN ('job.partial', 'job.text') ORDER BY sequence"""
HISTORY = "SELECT sequence, subject FROM events WHERE job = $1 AND type = 'job.partial' ORDER BY sequence"
BODIES = "SELECT body FROM events WHERE job = $1 AND sequence = ANY($2) ORDER BY sequence"


class Mark(NamedTuple):
    sequence: int
    offset: int | None  # None for a whole value


class PastValue(NamedTuple):
    sequence: int
    key_digest: str
    value_digest: str


async def history_of(reads: Reads, job: JobRow) -> list[PastValue]:
    """What the job's partial results were, in order, without reading their values."""
    marks = []
    for sequence, subject in await reads.database.fetch(HISTORY, job.number):
        if subject:
            marks.append(PastValue(sequence, *subject.split()))
            continue
        for event in map(from_json, await reads.events(job, sequence - 1, 1)):  # written in format 1
            marks.append(PastValue(sequence, digest(event["key"]), digest(event["data"])))
        await asyncio.sleep(0)
    return marks


async def marks_of(reads: Reads, job: JobRow, until: int) -> list[list[Mark]]:
    """For each key, in the order of their first use, the events that make up its value after event `until`."""
    live: dict[str, list[Mark]] = {}
    for sequence, event_type, subject in await reads.database.fetch(MARKS, job.number, until):
        if subject is None:  # written in format 1
            subject = "".join([digest(event["key"]) async for event in _events(reads, job, [sequence])])
        key, _, rest = subject.partition(" ")
        mark = Mark(sequence, int(rest) if event_type == "job.text" else None)
        marks = live.setdefault(key, [])
        while marks and (marks[-1].offset or 0) >= (mark.offset or 0):
            marks.pop()
        marks.append(mark)
    return [*live.values()]


async def value_of(reads: Reads, job: JobRow, marks: Sequence[Mark]) -> tuple[str, Any]:
    """The key and its value. From the last few of a text's marks, the end of the text."""
    key, value, parts = "", None, []
    ends = iter([*(mark.offset for mark in marks[1:]), None])
    async for event in _events(reads, job, [mark.sequence for mark in marks]):
        key, value, end = event["key"], event.get("data"), next(ends)
        if event["type"] == "job.text":
            parts.append(event["text"] if end is None else event["text"][: end - event["offset"]])
    return key, "".join(parts) if parts else value


def last_of(marks: Sequence[Mark], characters: int) -> Sequence[Mark]:
    """Those that make up a text's last `characters`, or a little more."""
    wanted_from = (marks[-1].offset or 0) - characters
    return marks[max((at for at, mark in enumerate(marks) if (mark.offset or 0) <= wanted_from), default=0) :]


async def ends_of_texts(reads: Reads, job: JobRow, count: int, characters: int) -> dict[str, str]:
    """Of the last `count` texts. One that is cut begins with an ellipsis."""
    texts = [marks for marks in await marks_of(reads, job, job.sequence) if marks[-1].offset is not None]
    ends = {}
    for marks in texts[-count:]:
        key, text = await value_of(reads, job, last := last_of(marks, characters))
        ends[key] = f"…{text[-characters:]}" if last[0].offset or len(text) > characters else text
    return ends


async def texts_of(reads: Reads, job: JobRow) -> dict[str, str]:
    """The partial results that were written as text."""
    keys = await marks_of(reads, job, job.sequence)
    return dict([await value_of(reads, job, marks) for marks in keys if marks[-1].offset is not None])


async def _events(reads: Reads, job: JobRow, sequences: list[int]) -> AsyncIterator[Json]:
    for start in range(0, len(sequences), BODIES_AT_ONCE):
        for (body,) in await reads.database.fetch(BODIES, job.number, sequences[start : start + BODIES_AT_ONCE]):
            yield from_json(body)
