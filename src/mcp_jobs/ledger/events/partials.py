"""A job's partial results as they stand. Only the events that still count are read whole."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.journal import EarlierReports
from mcp_jobs.model.wire import Json

BODIES_AT_ONCE = 100
EVENTS_AT_ONCE = 2000
PROGRESS_READ_BACK = 500  # events

# A subject is the digest of the key, then a text's offset, or the digests of a value and of its step's key.
MARKS = """
    SELECT sequence, type, subject FROM events
    WHERE job = $1 AND sequence <= $2 AND type IN ('job.partial', 'job.text') ORDER BY sequence"""
SUBJECTS = """
    SELECT type, subject FROM events WHERE job = $1 AND sequence > $2 AND sequence <= $3
        AND type IN ('job.partial', 'system.log', 'system.warning') AND subject IS NOT NULL ORDER BY sequence"""
LATEST_PROGRESS = "SELECT subject, body FROM events WHERE job = $1 AND sequence > $2 AND type = 'job.progress'"
BODIES = "SELECT body FROM events WHERE job = $1 AND sequence = ANY($2) ORDER BY sequence"


class Mark(NamedTuple):
    sequence: int
    offset: int | None  # None for a whole value


async def earlier_reports(reads: Reads, job: JobRow) -> EarlierReports:
    """What the job's attempts have reported so far, without reading the values of its partial results."""
    fetch, reports, after = reads.database.fetch, EarlierReports([], [], []), 0
    while after < job.sequence:
        for event_type, subject in await fetch(SUBJECTS, job.number, after, after := after + EVENTS_AT_ONCE):
            (reports.partials if event_type == "job.partial" else reports.lines).append(subject)
        await asyncio.sleep(0)
    if job.stages:
        for subject, body in await fetch(LATEST_PROGRESS, job.number, job.sequence - PROGRESS_READ_BACK):
            event = from_json(body)
            reports.progress.append((event["stage"], event.get("message"), subject or ""))
    return reports


async def marks_of(reads: Reads, job: JobRow, until: int) -> list[list[Mark]]:
    """For each key, in the order of their first use, the events that make up its value after event `until`."""
    live: dict[str, list[Mark]] = {}
    for sequence, event_type, subject in await reads.database.fetch(MARKS, job.number, until):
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


async def log_of(reads: Reads, job: JobRow, marks: Sequence[Mark]) -> str | None:
    """If the value is a command's last lines, the name of the file that gets its whole output."""
    async for event in _events(reads, job, [marks[-1].sequence]):
        if "log" in event:
            return str(event["log"])
    return None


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
