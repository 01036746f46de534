"""What views may do with the owners' feeds: publish to them, and read them from a subscriber's bookmark."""

from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import AbstractContextManager
from functools import lru_cache

from pydantic_core import from_json, to_json

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.output.reporter import ENVELOPE
from mcp_jobs.ledger.events import selection as reading
from mcp_jobs.ledger.record.changes import Publish
from mcp_jobs.model.callers import EVERYONE, Caller, Viewer
from mcp_jobs.model.encoding import EVERYONE_KEY, digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.feeds import EVENTS_PER_READ, Bookmark, EventPage, Selection, may_be_cut
from mcp_jobs.model.values.readable import AROUND_EVENT, read_back
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.waiter import Waiter


class Feeds:
    """A `Selection` names its owner, and selects nothing of anyone else's."""

    def __init__(self, core: Core) -> None:
        self._core = core

    async def publish(self, name: str, fields: Json, to: Viewer, key: str | None, subject: str | None) -> Json:
        """The event, which is the earlier one if `key` was used before. `subject` is a resource's URI."""
        options = self._core.options
        hint = "Publish an id, and let receivers fetch the rest."
        check_size(options.limits, "event", len(encoded := to_json(fields)) + ENVELOPE, "The event", hint)
        try:
            read_back(encoded, AROUND_EVENT - 1)
        except ValueError as error:
            raise JobError("invalid_arguments", f"The {name} event could not be read back: {error}") from None
        feed = EVERYONE_KEY if to is EVERYONE else to.key
        once = None if key is None else digest(options.server, feed, name, key)
        event: Json = await self._core.runtime.ledger.write(
            Publish(feed, name, fields, once, subject and digest(subject))
        )
        return event

    async def latest(self, selection: Selection) -> Bookmark:
        return await reading.latest_bookmark(self._core.runtime.ledger, selection)

    async def read(self, selection: Selection, bookmark: Bookmark, limit: int = EVENTS_PER_READ) -> EventPage:
        return await reading.read(self._core.runtime.ledger, selection, bookmark, limit)

    async def skip_older(self, selection: Selection, bookmark: Bookmark, seconds: float) -> tuple[Bookmark, bool]:
        """The bookmark before the first event that is not older than `seconds`, and whether any was missed."""
        ledger = self._core.runtime.ledger
        return await reading.skip_older(ledger, selection, bookmark, ledger.now() - seconds)

    def waking_on(self, selection: Selection) -> AbstractContextManager[Waiter]:
        return self._core.runtime.wakeups.on(jobs=filter(None, [selection.job_id]), feeds=selection.feeds)

    def announcements(self) -> "Announcements":
        return Announcements(self._core)


class Announcements:
    """One subscriber's place among the updates that `resource_updated` has recorded."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._positions: dict[str, int] = {}  # by feed

    async def begin(self, caller: Caller) -> None:
        """Hear from now on what `caller` is told. Anonymous callers share one feed, so none of them may read it."""
        feeds = {EVERYONE_KEY} if caller.name is None else {EVERYONE_KEY, caller.key}
        for feed, bounds in (await self._core.runtime.ledger.feed_bounds(feeds - self._positions.keys())).items():
            self._positions.setdefault(feed, bounds.position)

    def end(self) -> None:
        self._positions = {}

    def waking(self, also_on: Iterable[JobView]) -> AbstractContextManager[Waiter]:
        return self._core.runtime.wakeups.on(jobs=[job.id for job in also_on], feeds=self._positions)

    async def news(self, uris: Collection[str]) -> AsyncIterator[Json]:
        """The updates of these resources since the last call."""
        ledger, positions = self._core.runtime.ledger, self._positions
        for feed, bounds in (await ledger.feed_bounds([*positions])).items():
            while positions[feed] < bounds.position:
                updates = await ledger.resource_updates(feed, [*map(_subject, uris)], positions[feed])
                for position, body in updates:
                    yield from_json(body)
                    positions[feed] = position
                if not may_be_cut([body for _, body in updates]):
                    positions[feed] = max(positions[feed], bounds.position)


_subject = lru_cache(maxsize=4096)(digest)
