"""One transaction for many changes: lock the rows, change them in memory, and write them together.

A batch costs the same few statements whatever its size, which is what makes a durable commit cheap.
Locks are taken in one order: jobs, lines, feeds. A parent or a child that turns out to be affected is locked out of
that order, which can deadlock. The driver then runs the batch again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from pydantic_core import from_json

from mcp_jobs.ledger import files, journal, messages, schedules
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.joining import Joining
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.queue.eligibility import Eligibility, lacked_by
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Change, Publish, Send, Spawn, Start, Update
from mcp_jobs.ledger.record.family import Family
from mcp_jobs.ledger.record.locked_rows import LockedRows
from mcp_jobs.ledger.record.places import set_aside
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError, limit_exceeded, not_found
from mcp_jobs.model.outcomes import LEARNED_SECRETS
from mcp_jobs.model.wire import new_id, new_ids, rfc3339

Kind = TypeVar("Kind", bound=Change)

PART_SIZE = 256 * 1024

LOCK_FEEDS = """
    SELECT owner, position, unfinished FROM feeds WHERE server = $1 AND owner = ANY($2) ORDER BY owner FOR UPDATE"""
INSERT_FEED = "INSERT INTO feeds (server, owner) VALUES ($1, $2) ON CONFLICT DO NOTHING"
UPDATE_FEED = "UPDATE feeds SET position = $3, unfinished = $4 WHERE server = $1 AND owner = $2"
EVENT_BY_KEY = "SELECT body FROM events WHERE key = $1"
INSERT_EVENT = """
    INSERT INTO events (server, owner, position, job, sequence, key, subject, type, at, body, ends_attempt)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)"""
SMALL_ARGUMENTS = f"""
    SELECT job, data FROM payloads
    WHERE job = ANY($1) AND name = 'arguments' AND part = 0 AND length(data) < {PART_SIZE // 16}"""
DELETE_PAYLOAD = "DELETE FROM payloads WHERE job = $1 AND name = $2"
INSERT_PAYLOAD = "INSERT INTO payloads (job, name, part, data) VALUES ($1, $2, $3, $4)"

# The payloads that may exist already when they are written. The others are written once.
_REPLACEABLE = ("secrets", LEARNED_SECRETS, "traceback", journal.BEGUN)


@dataclass(slots=True)
class _Feed:
    position: int
    unfinished: int


class _Event(NamedTuple):
    """The columns of `events` that follow the position."""

    job: int | None
    sequence: int | None
    key: str | None
    subject: str | None
    type: str
    at: float
    body: str
    ends_attempt: int | None = None


class Batch:
    """Runs `changes` in `tx`. Afterwards its attributes say what the commit changes."""

    def __init__(self, tx: Transaction, server: str, changes: Sequence[Change], claimant: Claimant | None) -> None:
        self._rows = LockedRows(tx, server)
        self.changed = self._rows.changed
        self.payloads = self._rows.payloads
        self.claimed: list[JobRow] = []
        self.feeds: dict[str, _Feed] = {}
        """The feeds that gain events."""
        self._locked_feeds: dict[str, _Feed] = {}
        self._family = Family(self._rows)
        self._rules = Eligibility(tx.fetch, server, tx.now)
        self._tx = tx
        self._server = server
        self._changes = changes
        self._claimant = claimant
        self._publications: list[tuple[str, _Event]] = []
        self._published: dict[str | None, str] = {}

    async def run(self) -> "Batch":
        for change in self._changes:
            change.result = change.error = None
        starts, publications = self._of_kind(Start), self._of_kind(Publish)
        await self._change_jobs(self._of_kind(Update), self._of_kind(Spawn), self._of_kind(Send))
        if self._claimant:
            for row in await self._claimant.choose(self._tx, self._server):
                self._claim_queued(self._claimant, row)
            await self._family.follow_up()
        if any("exclusive" in start.state for start in starts):
            await self._family.lines.lock()
        writers: list[Start | Publish] = [*starts, *publications]
        owners = {row.owner for row, _ in self._rows.events if not row.parent}
        await self._lock_feeds(owners | {change.owner for change in writers})
        self._count_ends()
        await self._start(starts)
        for publication in publications:
            await self._publish(publication)
        await self._write()
        await self._load_first_arguments()
        self._tx.is_news = self._rows.any_row_changed or self.has_events
        return self

    @property
    def has_events(self) -> bool:
        return bool(self._rows.events or self._publications)

    def created(self, row: JobRow) -> bool:
        return row.id not in self._rows.stored

    def event_bodies(self, types: frozenset[str]) -> list[str]:
        """The JSON of this commit's events of these types, in order."""
        of_jobs = [event.body for _, event in self._rows.events if event.type in types]
        return of_jobs + [event.body for _, event in self._publications if event.type in types]

    def _of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [change for change in self._changes if isinstance(change, kind)]

    async def _change_jobs(self, updates: list[Update], spawns: list[Spawn], sends: list[Send]) -> None:
        rows = self._rows
        named = [job_id for update in updates for job_id in (update.job_id, update.parent)]
        named += [job_id for spawn in spawns for job_id in (spawn.parent.id, spawn.parent.root)]
        # A retry copies the old job's messages. That job is locked, so that none arrives during the copy.
        named += [start.retries.job.id for start in self._of_kind(Start) if start.retries]
        await rows.lock(filter(None, [*named, *(send.job_id for send in sends)]))
        for update in updates:
            try:
                update.result = rows.apply(rows[update.job_id], update.apply)
            except Exception as error:
                update.error = error
        for send in sends:
            try:
                await messages.deliver(rows, send)
            except JobError as error:
                send.error = error
        if spawns:
            await self._family.spawn(spawns)
        if rows.tied_moves or sends:
            await self._family.follow_up()
            for update in updates:
                update.result = update.result and rows[update.job_id]
            if self._claimant and any(row.lane for row in rows.changed.values()):
                self._claimant.backlog = True  # so that the commit which wakes a job can also claim it
                await rows.save()

    def _claim_queued(self, claimant: Claimant, row: JobRow) -> None:
        row = self._rows.adopt(row)  # this batch may have canceled it
        if row.lane is None or row.state.get("deadline", float("inf")) <= self._tx.now:
            self._rows.apply(row, lambda draft: lifecycle.pass_time(draft, take_over=False))
            claimant.backlog = True
        elif lacked := lacked_by(claimant.policies[row.tool], row):
            self._rows.apply(row, lambda draft: set_aside(draft, lacked))
            claimant.backlog = True
        else:
            self._claim(claimant, row)

    def _claim(self, claimant: Claimant, row: JobRow) -> None:
        settings = claimant.lease, claimant.policies[row.tool], claimant.launch, claimant.resting.get(row.id, 0)
        self.claimed.append(self._rows.apply(row, lambda draft: lifecycle.claim(draft, claimant.worker, *settings)))

    async def _load_first_arguments(self) -> None:
        """A first run needs no other payload. Handing it over with the claim saves each job a read."""
        first = {row.number: row for row in self.claimed if row.needs_only_arguments}
        for number, row in first.items():
            row.arguments = self.payloads.get((number, "arguments"))
        if stored := [number for number, row in first.items() if row.arguments is None]:
            for number, data in await self._tx.fetch(SMALL_ARGUMENTS, stored):
                first[number].arguments = data

    async def _lock_feeds(self, owners: set[str]) -> None:
        while missing := sorted(owners - self._locked_feeds.keys()):
            found = await self._tx.fetch(LOCK_FEEDS, self._server, missing)
            self._locked_feeds.update((owner, _Feed(position, unfinished)) for owner, position, unfinished in found)
            if new := [(self._server, owner) for owner in missing if owner not in self._locked_feeds]:
                await self._tx.execute_many(INSERT_FEED, new)

    def _count_ends(self) -> None:
        """Take the jobs that ended off their owners' quotas. This comes first, so that a start can use the room."""
        for row in self.changed.values():
            if row.ended and not row.parent and not self._rows.stored[row.id].ended:
                self._locked_feeds[row.owner].unfinished -= 1

    async def _start(self, starts: list[Start]) -> None:
        """Create or join a job for each start. The owner's feed is locked, so starts in two processes cannot race."""
        if not starts:
            return
        joining = Joining(self._tx, self._rules.environments, self.changed)
        await joining.look_up(starts)
        numbers, ids = await self._tx.new_job_numbers(len(starts)), new_ids("job", len(starts))
        for start, number, job_id in zip(starts, numbers, ids, strict=True):
            twins = await joining.twins_of(start)
            twin = await joining.to_join(start, twins) if twins else None
            start.joined, start.twin = twin is not None, None
            if named := await joining.named_by(start):
                start.joined = named in twins
                if start.repeats(named):
                    start.result = named
                else:
                    message = "This idempotency key already names a job with other arguments."
                    start.error = JobError("conflict", message, "Use a new key for new arguments.")
            elif twin:
                start.result = twin
            elif start.retries and start.retries.job.id not in self._rows.stored:  # it has expired, or was purged
                start.error = not_found(start.retries.job.id)
            elif start.schedule and not await schedules.is_next(self._server, start.schedule, self._tx):
                start.error = schedules.TimeHasPassed()
            elif start.quota is not None and self._locked_feeds[start.owner].unfinished >= start.quota:
                hint = "Wait for some to end, or cancel them."
                start.error = limit_exceeded("unfinished_per_owner", start.quota, "Too many unfinished jobs", hint)
            else:
                start.result, start.twin = await self._create(start, number, job_id), twins[-1].id if twins else None
                joining.add(start.result)
        if self._rows.tied_moves:
            await self._family.follow_up()
            for start in starts:
                start.result = start.result and self.changed.get(start.result.id, start.result)

    async def _create(self, start: Start, number: int, job_id: str) -> JobRow:
        blank = JobRow(number, job_id, self._server, start.owner, start.tool, start.key, self._tx.now - start.age)
        row = self._rows.apply(blank, lambda draft: lifecycle.create(draft, start))
        self._locked_feeds[row.owner].unfinished += 1
        if (kept := start.retries) and kept.resumes:
            await self._tx.execute(messages.COPY, kept.job.number, number)
            await self._tx.execute(journal.COPY, kept.job.number, number, [*kept.positions])
        if row.lane and self._claimant and await self._claimant.takes_at_once(row, len(self.claimed), self._rules):
            self._claim(self._claimant, row)
        return row

    async def _publish(self, change: Publish) -> None:
        body = None
        if change.key:
            earlier = await self._tx.fetch(EVENT_BY_KEY, change.key)
            body = earlier[0][0] if earlier else self._published.get(change.key)
        if body is None:
            now = self._tx.now
            body = dumps({"eventId": new_id("evt"), "type": change.type, "timestamp": rfc3339(now), **change.fields})
            self._published[change.key] = body
            event = _Event(None, None, change.key, change.subject, change.type, now, body)
            self._publications.append((change.owner, event))
        change.result = from_json(body)

    def _next_in_feed(self, owner: str) -> tuple[str, int]:
        feed = self.feeds[owner] = self._locked_feeds[owner]
        feed.position += 1
        return owner, feed.position

    async def _write(self) -> None:
        events: list[tuple[Any, ...]] = []
        for row, event in self._rows.events:
            # A child's events are in no owner's feed. They make up one of their own, which needs no counter.
            in_feed = (f"#{row.number}", event.sequence) if row.parent else self._next_in_feed(row.owner)
            facts = event.subject, event.type, row.now, event.body, event.ends_attempt
            events.append((self._server, *in_feed, row.number, event.sequence, None, *facts))
        events += [(self._server, *self._next_in_feed(owner), *event) for owner, event in self._publications]
        await self._rows.save()
        parts = [
            (job, name, part, data[start : start + PART_SIZE])
            for (job, name), data in self.payloads.items()
            if data is not None
            for part, start in enumerate(range(0, len(data), PART_SIZE))
        ]
        statements: dict[str, list[Any]] = {
            DELETE_PAYLOAD: [(job, name) for job, name in self.payloads if name.startswith(_REPLACEABLE)],
            INSERT_PAYLOAD: parts,
            **dict(journal.statements(self._rows.journal_changes)),
            files.SAVE: [*{(row.id, *each[:2]): files.to_stored(row, each) for row, each in self._rows.files}.values()],
            INSERT_EVENT: events,
            files.INSERT_HOLD: [*files.new_holds(self.changed.values(), self._rows.stored, self._rows.files)],
            UPDATE_FEED: [(self._server, owner, feed.position, feed.unfinished) for owner, feed in self.feeds.items()],
        }
        for sql, parameters in statements.items():
            if parameters:
                await self._tx.execute_many(sql, parameters)
