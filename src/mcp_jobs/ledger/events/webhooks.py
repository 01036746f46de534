"""Webhook subscriptions and their deliveries.

A subscription is a durable place in a feed, so an event is owed from the moment that it is committed. A sender
leases the subscription, gives the next events a delivery row each, and moves the place as each is settled.
Every write of a sender names its lease, so one that was taken over records nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple

from mcp_jobs.ledger.batch import INSERT_FEED, LOCK_FEEDS
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.model.encoding import EVERYONE_KEY, owner_name
from mcp_jobs.model.feeds import Bookmark, Selection
from mcp_jobs.model.wire import new_id

ROTATION_SECONDS = 3600.0  # for which a replaced secret still signs, beside the new one
ROWS_PER_SWEEP = 1000

Fate = Literal["delivered", "skipped", "abandoned"]


@dataclass(kw_only=True)
class Subscription:
    """A row of `subscriptions`. Flags are 0 or 1, which both databases store alike."""

    id: str
    server: str
    owner: str
    url: str
    name: str
    types: str  # joined by spaces
    job_id: str
    tool: str
    chatgpt: int
    secret: str  # sealed if the server has a key; empty after an unsubscribe
    secret_digest: str
    old_secret: str = ""
    old_secret_until: float = 0
    expires_at: float
    own_position: int = 0
    shared_position: int = 0
    done: int = 0
    gap: int = 0  # events were missed, and the subscriber has not been told
    holder: str = ""
    due_at: float = 0  # when the lease or the back-off ends; else when the last turn did
    failures: int = 0
    failed_since: float | None = None
    last_error: str | None = None
    last_delivery_at: float | None = None

    @property
    def selection(self) -> Selection:
        return Selection(self.owner, self.types.split(), self.job_id, self.tool)

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.own_position, self.shared_position, bool(self.done))

    def move_to(self, bookmark: Bookmark) -> None:
        self.own_position, self.shared_position, self.done = bookmark.own, bookmark.shared, int(bookmark.done)


class Delivery(NamedTuple):
    """One event on its way to one subscription, as the operator sees it. Times are Unix seconds."""

    id: str
    subscription_id: str
    owner: str | None
    url: str  # without its query, which may hold a token
    name: str
    event_id: str
    event_type: str
    job_id: str | None
    state: Literal["pending", "retrying", "expired"] | Fate
    attempts: int
    error: str | None
    created_at: float
    last_attempt_at: float | None
    next_attempt_at: float | None


class LeaseLost(Exception):
    """The subscription has ended, or another sender has it."""


_NAMES = [field.name for field in fields(Subscription)]
_COLUMNS = ", ".join(_NAMES)
_LIVE = "server = $1 AND expires_at > $2"

LOCK = f"SELECT {_COLUMNS} FROM subscriptions WHERE id = $1 FOR UPDATE"
SAVE = f"""
    INSERT INTO subscriptions ({_COLUMNS}) VALUES ({", ".join(f"${n + 1}" for n in range(len(_NAMES)))})
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _NAMES[1:])}"""
OF_OWNER = f"SELECT id, url, done FROM subscriptions WHERE {_LIVE} AND owner = $3"
ANY_OPEN = f"SELECT 1 FROM subscriptions WHERE {_LIVE} AND done = 0 LIMIT 1"
# A subscription is worth a turn when an event of its types is waiting. One that is behind by other events
# alone gets a turn once it has rested since $4, or retention would overtake it and signal a false gap.
_WANTED = "($4 > s.due_at OR EXISTS (SELECT 1 FROM events e WHERE {} AND s.types LIKE '%' || e.type || '%'))"
_BEHIND_FEED = "EXISTS (SELECT 1 FROM feeds f WHERE f.server = $1 AND f.owner = {0} AND f.position > {1}) AND " + (
    _WANTED.format("e.server = $1 AND e.owner = {0} AND e.position > {1}")
)
DUE = f"""
    SELECT id, due_at FROM subscriptions s WHERE {_LIVE} AND done = 0 AND due_at <= $3 AND CASE
        WHEN job_id <> '' THEN coalesce((
            SELECT j.ended_at IS NOT NULL OR (j.sequence > s.own_position
                AND {_WANTED.format("e.job = j.number AND e.sequence > s.own_position")})
            FROM jobs j WHERE j.id = s.job_id), TRUE)
        ELSE ({_BEHIND_FEED.format("s.owner", "s.own_position")})
            OR (substr(types, 1, 4) <> 'job.' AND {_BEHIND_FEED.format(f"'{EVERYONE_KEY}'", "s.shared_position")})
    END ORDER BY due_at LIMIT $5"""

# A replay meets the old row, and so keeps the delivery's id.
ENQUEUE = """
    INSERT INTO deliveries (subscription, event_id, event_type, job_id, id, server, created_at, state, attempts)
    VALUES ($1, $2, $3, $4, $5, $6, $7, 'pending', 0)
    ON CONFLICT (subscription, event_id) DO UPDATE SET state = 'pending', attempts = 0, first_attempt_at = NULL
    WHERE deliveries.state <> 'pending'"""
ENQUEUED = "SELECT event_id, id, first_attempt_at FROM deliveries WHERE subscription = $1 AND event_id = ANY($2)"
ATTEMPTED = """
    UPDATE deliveries SET state = $3, error = $4, attempts = attempts + 1, last_attempt_at = $5,
        first_attempt_at = coalesce(first_attempt_at, $5)
    WHERE subscription = $1 AND event_id = $2"""
DROP_PENDING = "UPDATE deliveries SET state = $2 WHERE subscription = $1 AND state = 'pending'"
DELETE_DELIVERIES = "DELETE FROM deliveries WHERE subscription = $1"
DELIVERIES = """
    SELECT * FROM (
        SELECT d.id, s.id AS subscription, s.owner, s.url, s.name, d.event_id, d.event_type, d.job_id,
            CASE WHEN d.state <> 'pending' THEN d.state WHEN s.expires_at <= $2 THEN 'expired'
                WHEN d.attempts > 0 THEN 'retrying' ELSE 'pending' END AS state,
            d.attempts, d.error, d.created_at, d.last_attempt_at, CASE WHEN s.holder = '' THEN s.due_at END AS due_at
        FROM deliveries d JOIN subscriptions s ON s.id = d.subscription WHERE {}
    ) AS shown WHERE ($3 = '' OR state = $3) ORDER BY created_at DESC LIMIT $4"""
_OF_JOB = "d.job_id = $5 AND d.server || '' = $1"  # `|| ''`: use the job's index, not the server's
OLD_SUBSCRIPTIONS = "SELECT id FROM subscriptions WHERE server = $1 AND expires_at < $2 LIMIT $3"
OLD_DELIVERIES = """
    SELECT subscription, event_id FROM deliveries
    WHERE server = $1 AND created_at < $2 AND state <> 'pending' LIMIT $3"""


async def deliveries(
    ledger: Ledger, *, job_id: str | None = None, state: str | None = None, limit: int = 100
) -> list[Delivery]:
    """The newest deliveries, of one job or in one state if asked."""
    sql, more = (DELIVERIES.format(_OF_JOB), [job_id]) if job_id else (DELIVERIES.format("d.server = $1"), [])
    rows = await ledger.database.fetch(sql, ledger.server, ledger.now(), state or "", limit, *more)
    return [
        row._replace(
            owner=owner_name(str(row.owner)),
            url=row.url.partition("?")[0],
            next_attempt_at=row.next_attempt_at if row.state == "retrying" else None,
        )
        for row in map(Delivery._make, rows)
    ]


class Owned(NamedTuple):
    """What an owner's live subscriptions mean for one more."""

    is_refresh: bool
    has_url: bool
    others_open: int


def _owned(wanted: Subscription, rows: Sequence[Sequence[object]]) -> Owned:
    return Owned(
        is_refresh=any(id_ == wanted.id for id_, _, _ in rows),
        has_url=any(url == wanted.url for _, url, _ in rows),
        others_open=sum(id_ != wanted.id and not done for id_, _, done in rows),
    )


async def owned(ledger: Ledger, wanted: Subscription) -> Owned:
    return _owned(wanted, await ledger.database.fetch(OF_OWNER, ledger.server, ledger.now(), wanted.owner))


async def any_open(ledger: Ledger) -> bool:
    return bool(await ledger.database.fetch(ANY_OPEN, ledger.server, ledger.now()))


async def due(ledger: Ledger, *, within: float, rest: float, limit: int) -> dict[str, float]:
    """The subscriptions that need a sender now or `within` seconds, and from when."""
    now = ledger.now()
    rows = await ledger.database.fetch(DUE, ledger.server, now, now + within, now - rest, limit)
    return {row[0]: row[1] for row in rows}


async def subscribe(wanted: Subscription, quota: int, tx: Transaction) -> tuple[Subscription, bool] | None:
    """Refresh the live subscription, or start `wanted`. Returns it and whether it had an untold gap.

    Returns None if the owner has `quota` open ones already.
    """
    # The feed's row is the owner's lock: two replicas cannot both take the last place.
    await tx.execute(INSERT_FEED, wanted.server, wanted.owner)
    await tx.fetch(LOCK_FEEDS, wanted.server, [wanted.owner])
    stored = await _lock(wanted.id, tx)
    had_gap = wanted.gap or (stored and stored.gap)
    if stored and stored.expires_at > tx.now:
        had_gap = stored.gap
        if stored.secret_digest != wanted.secret_digest:
            stored.old_secret, stored.old_secret_until = stored.secret, tx.now + ROTATION_SECONDS
        stored.secret, stored.secret_digest = wanted.secret, wanted.secret_digest
        stored.expires_at, stored.chatgpt, stored.types = wanted.expires_at, wanted.chatgpt, wanted.types
        if not stored.holder:
            stored.due_at = min(stored.due_at, tx.now)  # the subscriber is back, so its receiver may be too
    else:
        if _owned(wanted, await tx.fetch(OF_OWNER, wanted.server, tx.now, wanted.owner)).others_open >= quota:
            return None
        if stored and stored.secret:
            await tx.execute(DROP_PENDING, wanted.id, "expired")
        elif stored:  # a new start after an unsubscribe: receivers would drop a replay under the old ids
            await tx.execute(DELETE_DELIVERIES, wanted.id)
        stored = replace(wanted)
    stored.gap = 0
    await save(stored, tx)
    return stored, bool(had_gap)


async def unsubscribe(subscription_id: str, tx: Transaction) -> bool:
    """End it and erase its secrets. Returns whether it was live. Its deliveries stay, for the operator."""
    stored = await _lock(subscription_id, tx)
    if stored is None:
        return False
    was_live = stored.expires_at > tx.now
    stored.secret = stored.old_secret = stored.secret_digest = stored.holder = ""
    stored.expires_at, stored.gap = min(stored.expires_at, tx.now), 0
    await save(stored, tx)
    return was_live


async def claim(subscription_id: str, lease: float, tx: Transaction) -> Subscription | None:
    """Never waits for the row: a frozen sender may hold it, and this process's other writes would wait too."""
    stored = await _lock(subscription_id, tx, f"{LOCK} SKIP LOCKED")
    if stored is None or not stored.due_at <= tx.now < stored.expires_at:
        return None
    stored.holder, stored.due_at = new_id("lease"), tx.now + lease
    await save(stored, tx)
    return stored


async def held(claimed: Subscription, tx: Transaction) -> Subscription:
    """The subscription as it now stands, locked, if the claim still holds."""
    stored = await _lock(claimed.id, tx)
    if stored is None or stored.holder != claimed.holder:
        raise LeaseLost
    return stored


async def save(subscription: Subscription, tx: Transaction) -> None:
    await tx.execute(SAVE, *(getattr(subscription, name) for name in _NAMES))


async def enqueue(
    subscription: Subscription, events: Sequence[tuple[str, str, str | None]], tx: Transaction
) -> dict[str, tuple[str, float | None]]:
    """Give each event (id, type, job) a delivery. Returns, by event, the delivery's id and first attempt's time."""
    rows = [
        (subscription.id, *event, new_id("msg"), subscription.server, tx.now + n * 1e-6)  # so that they sort
        for n, event in enumerate(events)
    ]
    await tx.execute_many(ENQUEUE, rows)
    found = await tx.fetch(ENQUEUED, subscription.id, [event_id for event_id, _, _ in events])
    return {event_id: (delivery_id, first_attempt_at) for event_id, delivery_id, first_attempt_at in found}


async def record_attempt(
    subscription: Subscription, event_id: str, fate: Fate | None, error: str | None, tx: Transaction
) -> None:
    await tx.execute(ATTEMPTED, subscription.id, event_id, fate or "pending", error, tx.now)


async def abandon_pending(subscription: Subscription, tx: Transaction) -> None:
    await tx.execute(DROP_PENDING, subscription.id, "abandoned")


async def sweep(ledger: Ledger, retention: float) -> bool:
    """Remove one batch of old deliveries and long-lapsed subscriptions. Returns whether there were any."""
    parameters = ledger.server, ledger.now() - retention, ROWS_PER_SWEEP

    async def remove(tx: Transaction) -> None:
        lapsed = await tx.fetch(f"{OLD_SUBSCRIPTIONS} FOR UPDATE SKIP LOCKED", *parameters)
        await tx.execute_many(DELETE_DELIVERIES, lapsed)
        await tx.execute_many("DELETE FROM subscriptions WHERE id = $1", lapsed)
        old = await tx.fetch(f"{OLD_DELIVERIES} FOR UPDATE SKIP LOCKED", *parameters)
        await tx.execute_many("DELETE FROM deliveries WHERE subscription = $1 AND event_id = $2", old)

    fetch = ledger.database.fetch
    if found := await fetch(OLD_SUBSCRIPTIONS, *parameters) or await fetch(OLD_DELIVERIES, *parameters):
        await ledger.transact(remove)
    return bool(found)


async def _lock(subscription_id: str, tx: Transaction, sql: str = LOCK) -> Subscription | None:
    rows = await tx.fetch(sql, subscription_id)
    return _from_row(rows[0]) if rows else None


def _from_row(row: Sequence[Any]) -> Subscription:
    return Subscription(**dict(zip(_NAMES, row, strict=True)))
