"""A job's partial results, for a reader that follows no events."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any, NamedTuple

from pydantic_core import to_json

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.limits import check_size
from mcp_jobs.ledger.events import partials

KEPT_FOR = 60.0  # seconds, so that the pages of one reading are built once


class ChangedPartial(NamedTuple):
    key: str
    value: Any
    place: int  # among all of the job's partial results
    is_whole: bool


class Partials:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._latest: dict[tuple[str, int], bytes] = {}

    async def changes(self, job: JobView, after: int, tail: int) -> AsyncGenerator[ChangedPartial]:
        """Those that changed since event `after`, the latest first. Of a text, at least its last `tail` characters."""
        ledger = self._core.runtime.ledger
        keys = enumerate(await partials.marks_of(ledger, job._row, job.sequence))
        for place, marks in sorted(keys, key=lambda each: -each[1][-1].sequence):
            if marks[-1].sequence <= after:
                return
            last = partials.last_of(marks, tail)
            yield ChangedPartial(
                *await partials.value_of(ledger, job._row, last), place, is_whole=len(last) == len(marks)
            )

    async def as_json(self, job: JobView, until: int) -> bytes:
        """All of them as one object, as they stood after event `until`."""
        reading = job.id, min(until, job.sequence)
        if known := self._latest.get(reading):
            return known
        ledger, members, size = self._core.runtime.ledger, [], 0
        for marks in await partials.marks_of(ledger, job._row, reading[1]):
            members.append(to_json(dict([await partials.value_of(ledger, job._row, marks)]))[1:-1])
            size += len(members[-1])
            check_size(self._core.options.limits, "result", size, "The partial results", "Read them as events.")
            await asyncio.sleep(0)
        self._latest = {reading: b"{%b}" % b",".join(members)}
        asyncio.get_running_loop().call_later(KEPT_FOR, lambda: self._latest.pop(reading, None))
        return self._latest[reading]
