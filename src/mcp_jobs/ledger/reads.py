"""The ledger's reading side. Each read is one statement, and sees only what is committed."""

from collections import OrderedDict, defaultdict
from collections.abc import Collection, Hashable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from pydantic_core import from_json

from mcp_jobs.ledger.batch import PART_SIZE, Batch
from mcp_jobs.ledger.database import Database, Row
from mcp_jobs.ledger.environments import Environments
from mcp_jobs.ledger.record.lanes import queued_kinds
from mcp_jobs.ledger.record.row import COLUMNS, Fenced, JobRow
from mcp_jobs.model.encoding import EVERYONE_KEY, digest
from mcp_jobs.model.errors import not_found
from mcp_jobs.model.feeds import EVENTS_PER_READ
from mcp_jobs.model.states import STATUSES
from mcp_jobs.model.wire import Json

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

JOBS_KEPT = 512
LARGEST_PAYLOAD = 2048
RESULT_PAYLOADS = ("result", "reply")


LAST_NUMBER = 2**63 - 1

BY_MAILBOX = f"SELECT {COLUMNS} FROM jobs WHERE mailbox = $1 AND server || '' = $2 ORDER BY number + 0 DESC LIMIT 1"

JOB = f"SELECT {COLUMNS} FROM jobs WHERE id = $1 AND server = $2"
VERSIONS = "SELECT id, sequence, fence, cancel_by IS NOT NULL FROM jobs WHERE id = ANY($1)"
ANY_QUEUED = "SELECT 1 FROM jobs WHERE server = $1 AND lane IS NOT NULL LIMIT 1"
QUEUES = "SELECT lane, count(*), min(queued_at) FROM jobs WHERE server = $1 AND lane IS NOT NULL GROUP BY lane"
QUEUED_BEFORE = """
    SELECT id FROM jobs WHERE server = $1 AND lane = $2 AND queued_at < $3
    ORDER BY priority DESC, queued_at, number LIMIT $4"""
DUE = "SELECT id, due_at, fence FROM jobs WHERE server = $1 AND due_at IS NOT NULL ORDER BY due_at LIMIT $2"
EVENTS = "SELECT body FROM events WHERE job = $1 AND sequence > $2 ORDER BY sequence LIMIT $3"
PAYLOADS = "SELECT name, data FROM payloads WHERE job = $1 AND name < 'wait:' ORDER BY name, part"
PAYLOAD = "SELECT data FROM payloads WHERE job = $1 AND name = $2 AND part BETWEEN $3 AND $4 ORDER BY part"
FEEDS = "SELECT owner, position, pruned FROM feeds WHERE server = $1 AND owner = ANY($2)"
UPDATES = """
    SELECT position, body FROM events
    WHERE server = $1 AND owner = $2 AND subject = ANY($3) AND position > $4 ORDER BY position + 0 LIMIT $5"""
LATEST_UPDATE = """
    SELECT at, body FROM events WHERE server = $1 AND owner = $2 AND subject = $3 ORDER BY position DESC LIMIT 1"""


class Recent:
    """What this process has just committed, so that it need not read back what it wrote.

    A completed job never changes for a caller, so its row and a small result are kept. The row of an unfinished job
    is only a hint, because another process may have changed it.
    """

    def __init__(self) -> None:
        self.completed: OrderedDict[str, JobRow] = OrderedDict()
        self.unfinished: OrderedDict[str, JobRow] = OrderedDict()
        self.results: OrderedDict[tuple[int, str], bytes] = OrderedDict()

    def remember(self, batch: Batch) -> None:
        for row in batch.changed.values():
            if not row.ended:
                _keep(self.unfinished, row.id, row, JOBS_KEPT)
                continue
            self.unfinished.pop(row.id, None)
            if row.status == "completed":  # the others may still owe a cleanup, which changes the row
                _keep(self.completed, row.id, row, JOBS_KEPT)
        for place, data in batch.payloads.items():
            if data and place[1] in RESULT_PAYLOADS and len(data) <= LARGEST_PAYLOAD:
                _keep(self.results, place, data, JOBS_KEPT * len(RESULT_PAYLOADS))


def _keep(recent: OrderedDict[K, V], key: K, value: V, most: int) -> None:
    recent[key] = value
    if len(recent) > most:
        recent.popitem(last=False)


@cache
def newest_jobs(statuses: frozenset[str], of_owner: bool) -> str:
    """Takes the newest of each status from an index, and merges them. So a rare status is found as fast as any."""
    scope = "owner = $4 AND owner <> ''" if of_owner else "server <> ''"
    newest = "ORDER BY number DESC LIMIT $3"
    each = " UNION ALL ".join(
        f"SELECT * FROM (SELECT number FROM jobs WHERE server = $1 AND {scope} AND status = '{status}' AND root = ''"
        f" AND number < $2 {newest}) AS of_status"
        for status in STATUSES
        if status in statuses
    )
    return f"SELECT {COLUMNS} FROM jobs WHERE number IN (SELECT number FROM ({each}) AS merged {newest}) {newest}"


class Version(NamedTuple):
    sequence: int
    fence: int
    cancel_requested: bool


class FeedBounds(NamedTuple):
    position: int = 0
    pruned: int = 0


class Reads:
    def __init__(self, database: Database, server: str) -> None:
        self.database = database
        self.server = server
        self.recent = Recent()

    def environments(self) -> Environments:
        return Environments(self.database.fetch, self.server)

    async def job(self, job_id: str) -> JobRow | None:
        rows = await self.database.fetch(JOB, job_id, self.server)
        return JobRow.from_stored(rows[0]) if rows else None

    async def claimed(self, claim: JobRow) -> JobRow:
        """The job as it stands. Raises `Fenced` if the claim no longer holds."""
        if (row := await self.job(claim.id)) is None:
            raise Fenced(claim.id)
        row.check_fence(claim.fence)
        return row

    async def job_with_mailbox(self, mailbox: str) -> JobRow | None:
        """Of a job and its retries, the latest."""
        rows = await self.database.fetch(BY_MAILBOX, mailbox, self.server)
        return JobRow.from_stored(rows[0]) if rows else None

    async def jobs(self, owner: str | None, statuses: Collection[str], before: int | None, limit: int) -> list[JobRow]:
        """The newest jobs below the number `before`, without children. A filter that is empty lets all through."""
        sql = newest_jobs(frozenset(statuses or STATUSES), bool(owner))
        rows = await self.database.fetch(sql, self.server, before or LAST_NUMBER, limit, *filter(None, [owner]))
        return [JobRow.from_stored(row) for row in rows]

    async def versions(self, job_ids: Collection[str]) -> dict[str, Version]:
        rows = await self.database.fetch(VERSIONS, list(job_ids)) if job_ids else ()
        return {job_id: Version(sequence, fence, bool(canceling)) for job_id, sequence, fence, canceling in rows}

    async def any_queued(self) -> bool:
        return bool(await self.database.fetch(ANY_QUEUED, self.server))

    async def lanes(self, most: int) -> list[str]:
        """The first `most` lanes of each kind."""
        fetch, server = self.database.fetch, self.server
        return [lane for kind in await queued_kinds(fetch, server) for lane in await kind.lanes(fetch, server, most)]

    async def queues(self) -> Sequence[Row]:
        """Each lane, with its length and the time since which its first job waits."""
        return await self.database.fetch(QUEUES, self.server)

    async def queued_before(self, lane: str, moment: float, limit: int) -> list[str]:
        """The ids of a lane's first jobs, as far as they were queued before `moment`."""
        return [job_id for (job_id,) in await self.database.fetch(QUEUED_BEFORE, self.server, lane, moment, limit)]

    async def next_due(self, limit: int) -> Sequence[Row]:
        """The id, due time and fence of the jobs that time will change first."""
        return await self.database.fetch(DUE, self.server, limit)

    async def events(self, job: JobRow, after: int, limit: int = EVENTS_PER_READ) -> list[str]:
        """The job's next events, as JSON. Fewer than `limit`, if they are large."""
        rows = await self.database.fetch_page(EVENTS, job.number, min(after, LAST_NUMBER), limit)
        return [body for (body,) in rows]

    async def all_events(self, job: JobRow) -> list[str]:
        return [body for (body,) in await self.database.fetch(EVENTS, job.number, 0, LAST_NUMBER)]

    async def payloads(self, job: JobRow) -> dict[str, bytes]:
        """All but the beginnings of its waits, which `journal.py` reads."""
        parts = defaultdict(list)
        for name, data in await self.database.fetch(PAYLOADS, job.number):
            parts[name].append(data)
        return {name: b"".join(data) for name, data in parts.items()}

    async def payload(self, job: JobRow, name: str, start: int = 0, end: int = LAST_NUMBER) -> bytes:
        """A range of one payload. Empty if there is no such payload."""
        if recent := self.recent.results.get((job.number, name)):
            return recent[start:end]
        first, last = start // PART_SIZE, end // PART_SIZE
        data = b"".join(part for (part,) in await self.database.fetch(PAYLOAD, job.number, name, first, last))
        return data[start - first * PART_SIZE : end - first * PART_SIZE]

    async def result(self, job: JobRow) -> bytes:
        """The JSON of a completed job's value."""
        if result := await self.payload(job, "result"):
            return result
        raise not_found(job.id)  # it expired this instant

    async def feed_bounds(self, owners: Collection[str]) -> dict[str, FeedBounds]:
        rows = await self.database.fetch(FEEDS, self.server, list(owners)) if owners else ()
        return dict.fromkeys(owners, FeedBounds()) | {owner: FeedBounds(*bounds) for owner, *bounds in rows}

    async def resource_updates(self, owner: str, subjects: list[str], after: int) -> Sequence[Row]:
        """The position and body of a feed's next updates of some resources, without reading its other events."""
        return await self.database.fetch_page(UPDATES, self.server, owner, subjects, after, EVENTS_PER_READ)

    async def resource_update(self, job: JobRow, uri: str) -> Json | None:
        """The latest update of a resource that the job's owner was told of since the job began."""
        rows: list[Row] = []
        for owner in (job.owner, EVERYONE_KEY):
            rows += await self.database.fetch(LATEST_UPDATE, self.server, owner, digest(uri))
        at, body = max(map(tuple, rows), default=(0, ""))
        return from_json(body) if at >= job.created_at else None
