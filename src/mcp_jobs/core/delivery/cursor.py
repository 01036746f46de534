"""Cursors and occurrences: a place in the ledger and an event, as MCP Events carries them.

A cursor holds the whole place, so it works on any replica and after any restart. It grants nothing.
"""

import re

from mcp_jobs.model.encoding import digest
from mcp_jobs.model.feeds import Bookmark, Selection
from mcp_jobs.model.wire import Json

_CURSOR = re.compile(r"([0-9a-f]{8})-([0-9]{1,18})-([0-9]{1,18})(-end)?")


def _tag(selection: Selection) -> str:
    """Ties a cursor to its job or feeds. Used for others, its numbers would skip events unnoticed."""
    return digest(selection.job_id or selection.feeds)[:8]


def to_cursor(selection: Selection, bookmark: Bookmark) -> str:
    return f"{_tag(selection)}-{bookmark.own}-{bookmark.shared}{'-end' if bookmark.done else ''}"


def from_cursor(selection: Selection, cursor: str) -> Bookmark | None:
    """None for a cursor that was not issued for this selection."""
    match = _CURSOR.fullmatch(cursor)
    if match is None or match[1] != _tag(selection):
        return None
    return Bookmark(int(match[2]), int(match[3]), bool(match[4] and selection.job_id))


def occurrence(name: str, event: Json) -> Json:
    return {"eventId": event["eventId"], "name": name, "timestamp": event["timestamp"], "data": event}
