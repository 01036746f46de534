"""Partial results for a model, which sees no events."""

from contextlib import aclosing
from typing import Any, NamedTuple

from pydantic_core import to_json

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.partials import ChangedPartial
from mcp_jobs.model.wire import Json
from mcp_jobs.server.view_context import ViewContext

ROOM = 2000  # bytes of JSON in one answer
MOST_LOOKED_AT = 100
SHORTEST_TAIL = 100  # bytes

ABRIDGED = "Not all of `partials` fits here: job_result has the whole, with partials=true."


class News(NamedTuple):
    partials: Json
    is_abridged: bool


async def news(views: ViewContext, job: JobView, after: int) -> News:
    """Small ones come whole. Long texts share the room that is left, and show their ends."""
    changes: list[ChangedPartial] = []
    is_abridged = False
    async with aclosing(views.partials.changes(job, after, ROOM)) as latest:
        async for change in latest:
            if len(changes) == MOST_LOOKED_AT:
                is_abridged = True
                break
            changes.append(_within_reach(change))
    room, shown, long_texts = ROOM - 1, {}, []
    is_alone = len(changes) == 1
    for change in changes:
        is_text, size = isinstance(change.value, str), _size(change.key, change.value)
        if change.is_whole and size <= room and (is_alone or not is_text or size <= ROOM // 2):
            shown[change.place], room = (change.key, change.value), room - size
        elif is_text:
            long_texts.append(change)
    long_texts = long_texts[: room // SHORTEST_TAIL]
    for change in long_texts:
        if tail := _tail(change, room // len(long_texts)):
            shown[change.place] = change.key, tail
    is_abridged |= any(not each.is_whole or shown.get(each.place) != (each.key, each.value) for each in changes)
    return News(dict(shown[place] for place in sorted(shown)), is_abridged)


def _within_reach(change: ChangedPartial) -> ChangedPartial:
    """Without what could never be shown, as a hundred large values would take much memory."""
    if _size(change.key, change.value) <= ROOM:
        return change
    return change._replace(value=change.value[-ROOM:] if isinstance(change.value, str) else None, is_whole=False)


def _tail(change: ChangedPartial, room: int) -> str:
    text: str = change.value
    if change.is_whole and _size(change.key, text) <= room:
        return text
    while text and (excess := _size(change.key, "…" + text) - room) > 0:
        text = text[max(1, excess // 6) :]  # a character takes six bytes at most
    return text and "…" + text


def _size(key: str, value: Any) -> int:
    return len(to_json({key: value})) - 1
