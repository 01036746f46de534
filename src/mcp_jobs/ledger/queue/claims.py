"""Which queued jobs a worker takes next.

Claims ride on every commit, so a job that finds a free worker is created and started by one write.
Kinds of lanes take turns, and so do the owners within a kind. So no tool's or owner's backlog starves the others.
In an owner's turn, that owner's job of the highest priority goes first.
"""

import logging
from collections import deque
from collections.abc import Collection

from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.queue import overruns
from mcp_jobs.ledger.queue.eligibility import Eligibility, lacked_by
from mcp_jobs.ledger.record.lanes import Kind, Lane, Stretch, name_of, queued_kinds
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.ledger.record.suspects import is_suspect
from mcp_jobs.model.policy import HandlerPolicy

logger = logging.getLogger("mcp_jobs")

LEFT_ALONE = "Jobs of %s wait for code that has %s, as this process lacks that. To give them up, cancel them."

HEAD_OF_LANE = f"""
    SELECT {COLUMNS} FROM jobs WHERE server = $1 AND lane = $2
    ORDER BY priority DESC, queued_at, number LIMIT $3 FOR UPDATE SKIP LOCKED"""
HELD = "SELECT id FROM jobs WHERE server = $1 AND tool = $2 AND worker IS NOT NULL"
HELD_FOR_OWNER = "SELECT count(*) FROM jobs WHERE server = $1 AND worker IS NOT NULL AND owner || '' = $2"


class Claimant:
    """A worker, as the ledger's writing thread sees it. That thread adds to its sets; the worker removes."""

    def __init__(
        self,
        worker: str,
        folder: str,
        lease: float,
        capacity: int,
        policies: dict[str, HandlerPolicy],
        per_owner: int | None = None,
    ) -> None:
        self.worker = worker
        self.folder = folder
        self.lease = lease
        self.capacity = capacity
        self.policies = policies
        self.per_owner = per_owner
        self.slots: dict[str, bool] = {}
        """The jobs whose handlers have not returned, and whether each is quarantined."""
        self.leases: set[tuple[str, int]] = set()
        """The id and fence of each claim whose outcome is not recorded yet."""
        self.backlog = True
        """Whether the ledger may hold a queued job for this worker."""
        self.environment = ""
        self.launch = ""
        """The launch that it gives to a job that has none yet. `ledger/launches.py` has the rules."""
        self.launches: frozenset[str] = frozenset()
        self.takes_others = True
        """Whether it takes any jobs but those of its `launches`."""
        self.suspects_wait = False
        """Whether a quarantined job was left queued because another runs here."""
        self.resting: dict[str, int] = {}
        """For each suspended job whose handler this worker still has in memory, the number of that attempt."""
        self._warned: set[tuple[str, str]] = set()
        self._last_kind = ""
        self._open_kinds: list[Lane] = []
        """While it chooses, a lane of each kind that it may take from."""
        self._rounds: dict[str, Stretch] = {}
        """By kind, the lanes whose turn is still to come. A round's end is fixed, so that newcomers starve nobody."""

    @property
    def free(self) -> int:
        return self.capacity - len(self.slots)

    def hold(self, row: JobRow) -> None:
        """Note a claim that has been committed."""
        self.slots[row.id] = is_suspect(row)
        self.leases.add((row.id, row.fence))
        if self.launch:
            self.launches |= {row.launch}

    @property
    def tools(self) -> Collection[str]:
        return self.policies

    @property
    def editions(self) -> set[str]:
        return {policy.edition for policy in self.policies.copy().values()}

    async def takes_at_once(self, row: JobRow, taken: int, rules: Eligibility) -> bool:
        """Whether a job that is being created can skip the queue without overtaking anything."""
        if self.backlog or taken >= self.free or self.is_limited(row.tool):
            return False
        return not (await rules.why_not(Lane.of(row), self) or lacked_by(self.policies[row.tool], row))

    def is_limited(self, tool: str) -> bool:
        """Whether a job of the tool may have to wait for the end of another, though a worker is free."""
        return tool in self.policies and (self.per_owner is not None or self.policies[tool].concurrency is not None)

    async def choose(self, tx: Transaction, server: str) -> list[JobRow]:
        """Lock and return the queued jobs to claim now."""
        if not self.backlog or self.free <= 0:
            return []
        self.backlog = False  # before looking, so that a job which arrives meanwhile sets it again
        self.suspects_wait = False
        kinds = await queued_kinds(tx.fetch, server)
        rules = Eligibility(tx.fetch, server, tx.now)
        firsts = {kind: Lane.parse(kind.first) for kind in kinds}
        lanes = {kind: lane for kind, lane in firsts.items() if await self._may_take(lane, rules)}
        self._open_kinds = [*lanes.values()]
        turns = deque(sorted(lanes, key=lambda kind: kind.digest <= self._last_kind))
        chosen: dict[str, JobRow] = {}
        while (free := self.free - len(chosen)) > 0:
            if not turns:
                return list(chosen.values())
            share = max(1, free // len(turns))
            kind = turns.popleft()
            most = await self._room_for_kind(tx, server, lanes[kind], share, chosen)
            if taken := await self._take_in_turn(tx, server, kind, most, chosen):
                self._last_kind = kind.digest
            if taken == share:
                turns.append(kind)
        self.backlog = True
        return list(chosen.values())

    async def _room_for_kind(
        self, tx: Transaction, server: str, lane: Lane, most: int, chosen: dict[str, JobRow]
    ) -> int:
        """How many jobs to take from all lanes like this one. Whatever does not depend on the owner is decided here."""
        policy = self.policies[lane.tool]
        if lane.quarantined:  # one at a time, so that the culprit takes no other quarantined job down with it
            busy = any(self.slots.copy().values()) or any(map(is_suspect, chosen.values()))
            most = 0 if busy else 1
            self.suspects_wait |= busy
        if policy.concurrency is not None:
            room = await room_for(tx, server, lane.tool, policy.concurrency)
            most = min(most, room - sum(row.tool == lane.tool for row in chosen.values()))
        return most

    async def _may_take(self, lane: Lane, rules: Eligibility) -> bool:
        reason = await rules.why_not(lane, self)
        lacked = set(lane.lacked.split("\n")) - self.policies[lane.tool].terms if reason == "old_code" else ()
        if lacked and (lane.tool, lane.lacked) not in self._warned:
            self._warned.add((lane.tool, lane.lacked))
            logger.warning(LEFT_ALONE, lane.tool, ", ".join(sorted(lacked)))
        return reason is None

    async def _take_in_turn(
        self, tx: Transaction, server: str, kind: Kind, most: int, chosen: dict[str, JobRow]
    ) -> int:
        """Add up to `most` of a kind's jobs to `chosen`, owner by owner. Returns how many."""
        taken = 0
        exhausted: set[str] = set()
        while taken < most:
            found, rest = await self._next_lanes(tx, server, kind, most - taken + len(exhausted), exhausted)
            if not found:
                break
            share = max(1, (most - taken) // len(found))
            for name in found:
                rows = await self._take(tx, server, name, share, chosen)
                chosen.update((row.id, row) for row in rows)
                self._rounds[kind.digest] = Stretch(name, rest.last)
                if len(rows) < share:
                    exhausted.add(name)
                if (taken := taken + len(rows)) == most:
                    break
        return taken

    async def _next_lanes(
        self, tx: Transaction, server: str, kind: Kind, most: int, exhausted: set[str]
    ) -> tuple[list[str], Stretch]:
        """The lanes whose turn it is, and their round: the one under way, or else a new one."""
        rest = self._rounds.get(kind.digest)
        if rest and rest.after != rest.last:
            found = await rest.lanes(tx.fetch, server, most)
            if left := [name for name in found if name not in exhausted]:
                return left, rest
        return [name for name in await kind.lanes(tx.fetch, server, most) if name not in exhausted], kind.whole

    async def _take(
        self, tx: Transaction, server: str, name: str, most: int, chosen: dict[str, JobRow]
    ) -> list[JobRow]:
        """Lock up to `most` jobs in the turn of one owner's lane."""
        lane = Lane.parse(name)
        if self.per_owner is not None:
            room = await room_for_owner(tx, server, lane.owner, self.per_owner)
            if (most := min(most, room - sum(row.owner == lane.owner for row in chosen.values()))) <= 0:
                return []
        rows = await self._head(tx, server, name, most, chosen)
        for other in self._lanes_beside(lane) if rows else ():
            theirs = await self._head(tx, server, name_of(other), len(rows), chosen)
            rows = sorted([*rows, *theirs], key=lambda row: -row.priority)[: len(rows)]
        return rows

    def _lanes_beside(self, lane: Lane) -> list[Lane]:
        """The same owner's other lanes for the tool, such as that of calls over stdio. Priority holds across them."""
        alike = (kind._replace(owner=lane.owner) for kind in self._open_kinds if kind.tool == lane.tool)
        return [other for other in alike if other != lane and not (other.quarantined or lane.quarantined)]

    async def _head(
        self, tx: Transaction, server: str, name: str, most: int, chosen: dict[str, JobRow]
    ) -> list[JobRow]:
        slots = self.slots.copy()
        # Read past what is chosen already, and past jobs whose last attempt still runs here without a lease.
        leased = {job_id for job_id, _ in self.leases.copy()}
        passed = sum(row.lane == name for row in chosen.values()) + len(slots.keys() - leased)
        rows = map(JobRow.from_stored, await tx.fetch(HEAD_OF_LANE, server, name, most + passed))
        return [row for row in rows if row.id not in chosen and row.id not in slots][:most]


class OnDemand(Claimant):
    """Claims `capacity` jobs of one tool, when an engine asks. It is reused, so that the tool's lanes take turns."""

    def __init__(self, worker: Claimant, tool: str) -> None:
        super().__init__(worker.worker, worker.folder, worker.lease, 1, {tool: worker.policies[tool]}, worker.per_owner)
        self.slots, self.leases, self.resting = worker.slots, worker.leases, worker.resting

    @property
    def free(self) -> int:
        return self.capacity


async def room_for_owner(tx: Transaction, server: str, owner: str, most: int) -> int:
    if not await tx.try_lock(f"{server}:owner:{owner}"):
        return 0
    [(held,)] = await tx.fetch(HELD_FOR_OWNER, server, owner)
    return most - int(held)


async def room_for(tx: Transaction, server: str, tool: str, concurrency: int) -> int:
    """How many more of a tool's jobs this transaction may claim, counted over all workers."""
    if not await tx.try_lock(f"{server}/{tool}"):
        return 0
    running = [*await tx.fetch(HELD, server, tool), *await tx.fetch(overruns.RUNNING, server, tool, tx.now)]
    return concurrency - len({job_id for (job_id,) in running})
