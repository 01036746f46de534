"""Wakes whoever waits for a job or a feed to change.

A wake-up carries no data: the waiter reads the ledger. So one that is lost or spurious costs time and nothing else,
and a slow reader takes no memory. Start waiting before you read, or a change in between is missed.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.worker.waiter import Waiter


class _Topics:
    """The waiters on each job or feed, and how far it had got when they were last woken."""

    def __init__(self) -> None:
        self.waiters: dict[str, set[Waiter]] = {}
        self._versions: dict[str, int] = {}

    def add(self, topic: str, waiter: Waiter) -> None:
        self.waiters.setdefault(topic, set()).add(waiter)

    def remove(self, topic: str, waiter: Waiter) -> None:
        self.waiters[topic].discard(waiter)
        if not self.waiters[topic]:
            del self.waiters[topic]
            self._versions.pop(topic, None)

    def advance(self, topic: str, version: int) -> None:
        if topic in self.waiters and self._versions.get(topic) != version:
            self._versions[topic] = version
            for waiter in self.waiters[topic]:
                waiter.wake()


class Wakeups:
    def __init__(self, ledger: Reads) -> None:
        self._ledger = ledger
        self._jobs = _Topics()
        self._feeds = _Topics()

    @property
    def awaited(self) -> bool:
        return bool(self._jobs.waiters or self._feeds.waiters)

    @contextmanager
    def on(self, *, jobs: Iterable[str] = (), feeds: Iterable[str] = ()) -> Iterator[Waiter]:
        """A waiter for new events of these jobs (by id) and feeds (by owner key). A stop wakes it too."""
        waiter = Waiter()
        topics = {(self._jobs, job_id) for job_id in jobs} | {(self._feeds, owner) for owner in feeds}
        for kind, topic in topics:
            kind.add(topic, waiter)
        self._ledger.database.eager = True
        try:
            yield waiter
        finally:
            for kind, topic in topics:
                kind.remove(topic, waiter)

    def committed(self, batch: Batch) -> None:
        for row in batch.changed.values():
            self._jobs.advance(row.id, row.sequence)
        for owner, feed in batch.feeds.items():
            self._feeds.advance(owner, feed.position)

    async def catch_up(self) -> None:
        """Wake the waiters on whatever other processes have changed."""
        job_ids = list(self._jobs.waiters)
        versions = await self._ledger.versions(job_ids)
        for job_id in job_ids:
            self._ledger.recent.unfinished.pop(job_id, None)  # this read may be ahead of the notice of a commit
            self._jobs.advance(job_id, versions[job_id].sequence if job_id in versions else -1)
        for owner, bounds in (await self._ledger.feed_bounds(list(self._feeds.waiters))).items():
            self._feeds.advance(owner, bounds.position)

    def wake_all(self) -> None:
        for waiters in (*self._jobs.waiters.values(), *self._feeds.waiters.values()):
            for waiter in waiters:
                waiter.wake()
