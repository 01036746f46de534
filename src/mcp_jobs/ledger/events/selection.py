"""Reads the events that one subscriber wants, from a place that the subscriber keeps."""

import asyncio
import heapq
from itertools import islice

from mcp_jobs.ledger.reads import Reads
from mcp_jobs.model.feeds import EVENTS_PER_READ, Bookmark, Entry, EventPage, Selection, may_be_cut

WINDOW = 5000  # events that one statement may pass over; SQLite reads on the event loop

OF_FEED = """
    SELECT position, at, body FROM events
    WHERE server = $1 AND owner = $2 AND position > $3 AND position <= $4 AND type = ANY($5)
        AND ($6 = '' OR $6 = (SELECT tool FROM jobs WHERE number = events.job))
    ORDER BY position LIMIT $7"""
OF_JOB = """
    SELECT sequence, at, body FROM events
    WHERE job = $1 AND sequence > $2 AND sequence <= $3 AND type = ANY($4) ORDER BY sequence LIMIT $5"""


async def latest_bookmark(ledger: Reads, selection: Selection) -> Bookmark:
    """The place after the latest event of the selection's feeds."""
    bounds = await ledger.feed_bounds(selection.feeds)
    return _bookmark([bounds[feed].position for feed in selection.feeds])


async def read(ledger: Reads, selection: Selection, bookmark: Bookmark, limit: int = EVENTS_PER_READ) -> EventPage:
    """The next page. It may be empty and yet have more behind it."""
    return await (_read_job if selection.job_id else _read_feeds)(ledger, selection, bookmark, limit)


async def skip_older(ledger: Reads, selection: Selection, bookmark: Bookmark, since: float) -> tuple[Bookmark, bool]:
    """The place before the first event that is not older than `since`, and whether any was missed."""
    missed = False
    while True:
        page = await read(ledger, selection, bookmark)
        missed |= page.gap
        for entry in page.entries:
            if entry.at >= since:
                return entry.before, missed
            missed = True
        bookmark = page.end
        if not page.has_more:
            return bookmark, missed
        await asyncio.sleep(0)


async def _read_job(ledger: Reads, selection: Selection, bookmark: Bookmark, limit: int) -> EventPage:
    if bookmark.done:
        return EventPage(bookmark, bookmark)
    gone = EventPage(bookmark._replace(done=True), bookmark._replace(done=True), gap=True)
    job = await ledger.job(selection.job_id)
    if job is None or job.owner != selection.owner:
        return gone
    # A place ahead of the job was reached before the ledger was restored from a backup.
    start = Bookmark(min(bookmark.own, job.sequence))
    last = min(job.sequence, start.own + WINDOW)
    rows = await ledger.database.fetch_page(OF_JOB, job.number, start.own, last, selection.types, limit)
    if job.ended and not rows and await ledger.job(job.id) is None:
        return gone
    page = EventPage(start, start, gap=start != bookmark)
    for sequence, at, body in rows:
        page.entries.append(Entry(at, body, page.end, Bookmark(sequence, done=job.has_ended_by(sequence))))
        page.end = page.entries[-1].after
    if not may_be_cut([body for *_, body in rows], limit):
        page.end = Bookmark(last, done=job.has_ended_by(last))
    page.has_more = page.end.own < job.sequence
    return page


async def _read_feeds(ledger: Reads, selection: Selection, bookmark: Bookmark, limit: int) -> EventPage:
    feeds = selection.feeds
    bounds = await ledger.feed_bounds(feeds)
    heads = [bounds[feed].position for feed in feeds]
    asked = [bookmark.own, bookmark.shared][: len(feeds)]
    # Whatever is left below `pruned` is itself older than retention, so one gap covers it all.
    starts = [min(max(asked[n], bounds[feed].pruned), heads[n]) for n, feed in enumerate(feeds)]
    page = EventPage(_bookmark(starts), _bookmark(starts), gap=starts != asked)
    if starts == heads:
        return page

    found, ends = [], []
    for n, feed in enumerate(feeds):
        last = min(heads[n], starts[n] + WINDOW)
        filters = selection.types, selection.tool, limit
        rows = await ledger.database.fetch_page(OF_FEED, ledger.server, feed, starts[n], last, *filters)
        found.append([(at, n, position, body) for position, at, body in rows])
        ends.append(rows[-1][0] if may_be_cut([body for *_, body in rows], limit) else last)
    bounds = await ledger.feed_bounds(feeds)
    if any(bounds[feed].pruned > start for feed, start in zip(feeds, starts, strict=True)):
        return await _read_feeds(ledger, selection, bookmark, limit)  # retention overtook this read

    # The merge keeps each feed's own order, even where the clock went back.
    merged, reached = heapq.merge(*found), starts.copy()
    for at, n, position, body in islice(merged, limit):
        before, reached[n] = _bookmark(reached), position
        page.entries.append(Entry(at, body, before, _bookmark(reached)))
    for _, n, position, _ in merged:
        ends[n] = min(ends[n], position - 1)
    page.end, page.has_more = _bookmark(ends), ends != heads
    return page


def _bookmark(positions: list[int]) -> Bookmark:
    own, shared = [*positions, 0][:2]
    return Bookmark(own, shared)
