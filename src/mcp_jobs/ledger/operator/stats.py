"""Counts, durations, the queue and the workers. Finished jobs are read from an index alone, and events not at all."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from mcp_jobs.ledger.holdups import worker_has_left
from mcp_jobs.ledger.operator import pausing, processes, waits
from mcp_jobs.ledger.operator.diagnosis import without_nones
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.states import STATUSES
from mcp_jobs.model.wire import Json, rfc3339

ENDED_BETWEEN = """
    SELECT tool, status, count(*), sum(ended_at - created_at), max(ended_at - created_at) FROM jobs
    WHERE server = $1 AND ended_at IS NOT NULL AND ended_at >= $2 AND ended_at < $3 GROUP BY tool, status"""
UNFINISHED_BY_TOOL = """
    SELECT tool, status, count(*) FROM jobs
    WHERE server = $1 AND server <> '' AND status IN ('pending', 'running', 'waiting') GROUP BY tool, status"""
# A job that is put back keeps its old place in the queue, but has waited only since its latest event.
QUEUE = """
    SELECT count(*), min(CASE WHEN status = 'pending' THEN queued_at ELSE (
        SELECT CASE WHEN at > queued_at THEN at ELSE queued_at END FROM events
        WHERE job = number AND events.sequence = jobs.sequence) END)
    FROM jobs WHERE server = $1 AND lane IS NOT NULL"""
HELD = f"SELECT {COLUMNS} FROM jobs WHERE server = $1 AND worker IS NOT NULL"


@dataclass
class ToolCounts:
    """Jobs by status, and how long the completed ones took from creation to end."""

    counts: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    longest: float = 0.0

    def add(self, other: "ToolCounts") -> None:
        self.counts += other.counts
        self.seconds += other.seconds
        self.longest = max(self.longest, other.longest)

    @classmethod
    def from_wire(cls, wire: Json) -> "ToolCounts":
        seconds = wire.get("meanSeconds", 0.0) * wire["counts"]["completed"]
        return cls(Counter(wire["counts"]), seconds, wire.get("longestSeconds", 0.0))

    def to_wire(self) -> Json:
        wire: Json = {"counts": {status: self.counts[status] for status in STATUSES}}
        if completed := self.counts["completed"]:
            wire |= {"meanSeconds": round(self.seconds / completed, 3), "longestSeconds": round(self.longest, 3)}
        return wire


CountsByTool = dict[tuple[str, str], ToolCounts]  # by server and tool


class Stats:
    """Remembers the periods that are over, so that a live page reads only the newest jobs again."""

    KEPT_FOR = 300.0  # retention removes jobs from periods that are over
    SETTLED_AFTER = 10.0  # a job's end is committed a little after its time

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._periods: dict[tuple[str, float, float], CountsByTool] = {}
        self._forget_at = 0.0

    async def current(self) -> Json:
        """The jobs that the ledger holds now."""
        database, now = self._operator.database, self._operator.database.now()
        servers = await self._operator.servers()
        tools: CountsByTool = {}
        # The last hour by the minute, as `history` reads it by default, so that no job is read twice.
        old = int((now - 3600) // self.KEPT_FOR * self.KEPT_FOR)
        bounds = [0.0, *map(float, range(old, int(now) + 61, 60)), math.inf]
        queued, queued_since, held = 0, now, []
        for server in servers:
            for tool, status, count in await database.fetch(UNFINISHED_BY_TOOL, server):
                tools.setdefault((server, tool), ToolCounts()).counts[status] += count
            for start, end in pairwise(bounds):
                for name, tally in (await self._ended(server, start, end, now)).items():
                    tools.setdefault(name, ToolCounts()).add(tally)
            [(count, since)] = await database.fetch(QUEUE, server)
            queued, queued_since = queued + count, min(queued_since, since or now)
            held += [JobRow.from_stored(stored) for stored in await database.fetch(HELD, server)]
        running = await processes.running(self._operator)
        keys, key_count = await waits.held_keys(self._operator, servers)
        return {
            "servers": servers,
            **_total(list(tools.values())).to_wire(),
            "queue": without_nones(length=queued, oldestSeconds=round(now - queued_since, 3) if queued else None),
            "workers": _workers(self._operator, held),
            "processes": running,
            "slots": {
                "total": sum(process["slots"] for process in running if not process["silent"]),
                "inUse": sum(
                    process["slotsInUse"] for process in running if process["slots"] and not process["silent"]
                ),
            },
            "keys": keys,
            "keyCount": key_count,
            "pauses": await pausing.paused_tools(self._operator),
            "schedules": await waits.schedules(self._operator, servers),
            "tools": [
                {"server": server, "tool": tool, **tools[server, tool].to_wire()} for server, tool in sorted(tools)
            ],
        }

    async def history(self, seconds: int, periods: int, now: float | None = None) -> list[Json]:
        """Counts of the jobs that ended in each of the latest `periods` of `seconds`. The last is still under way."""
        now, servers = now or self._operator.database.now(), await self._operator.servers()
        history = []
        for start in _starts(seconds, periods, now):
            found = [await self._ended(server, start, start + seconds, now) for server in servers]
            total = _total([tally for tallies in found for tally in tallies.values()])
            history.append({"start": rfc3339(start), **total.to_wire()})
        return history

    async def _ended(self, server: str, start: float, end: float, now: float) -> CountsByTool:
        if now > self._forget_at:
            self._periods, self._forget_at = {}, now + self.KEPT_FOR
        if (server, start, end) in self._periods:
            return self._periods[server, start, end]
        tallies: CountsByTool = {}
        rows = await self._operator.database.fetch(ENDED_BETWEEN, server, start, end)
        for tool, status, count, seconds, longest in rows:
            tally = tallies.setdefault((server, tool), ToolCounts())
            tally.counts[status] = count
            if status == "completed":
                tally.seconds, tally.longest = seconds, longest
        if end + self.SETTLED_AFTER <= now:
            self._periods[server, start, end] = tallies
        return tallies


class JointStats:
    """The `Stats` of several ledgers, added up."""

    def __init__(self, ledgers: Ledgers) -> None:
        self._ledgers = ledgers
        self._stats: dict[Operator, Stats] = {}

    async def current(self) -> Json:
        parts = await self._ledgers.each(lambda operator: self._of(operator).current())

        def joined(name: str) -> list[Json]:
            return [self._ledgers.named(entry) for part in parts for entry in part[name]]

        tools: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
        for tool in joined("tools"):
            tools[tool["server"], tool["tool"]].append(tool)
        queues = [part["queue"] for part in parts if part["queue"]["length"]]
        return {
            "servers": sorted({self._ledgers.known_name(server) for part in parts for server in part["servers"]}),
            **_added(parts),
            "queue": without_nones(
                length=sum(queue["length"] for queue in queues),
                oldestSeconds=max((queue["oldestSeconds"] for queue in queues), default=None),
            ),
            "workers": joined("workers"),
            "processes": joined("processes"),
            "slots": {name: sum(part["slots"][name] for part in parts) for name in ("total", "inUse")},
            "keys": sorted(joined("keys"), key=lambda key: -key["inLine"])[: waits.KEYS_SHOWN],
            "keyCount": sum(part["keyCount"] for part in parts),
            "pauses": joined("pauses"),
            "schedules": joined("schedules"),
            "tools": [
                {"server": server, "tool": tool, **_added(tools[server, tool])} for server, tool in sorted(tools)
            ],
        }

    async def history(self, seconds: int, periods: int) -> list[Json]:
        now = self._ledgers.now()
        parts = await self._ledgers.each(lambda operator: self._of(operator).history(seconds, periods, now))
        return [
            {"start": rfc3339(start), **_added([part[place] for part in parts])}
            for place, start in enumerate(_starts(seconds, periods, now))
        ]

    def _of(self, operator: Operator) -> Stats:
        return self._stats.setdefault(operator, Stats(operator))


def _starts(seconds: int, periods: int, now: float) -> list[float]:
    return [(now // seconds - back) * seconds for back in reversed(range(periods))]


def _added(tallies: list[Json]) -> Json:
    return _total([ToolCounts.from_wire(tally) for tally in tallies]).to_wire()


def _total(tallies: list[ToolCounts]) -> ToolCounts:
    total = ToolCounts()
    for tally in tallies:
        total.add(tally)
    return total


def _workers(operator: Operator, held: list[JobRow]) -> list[Json]:
    """The workers that hold jobs."""
    jobs: dict[str, list[JobRow]] = {}
    for row in held:
        jobs.setdefault(str(row.worker), []).append(row)
    return [
        {
            "worker": worker,
            "server": rows[0].server,
            "jobs": len(rows),
            "tools": sorted({row.tool for row in rows}),
            "silent": all(worker_has_left(operator.database, row, operator.database.now()) for row in rows),
        }
        for worker, rows in sorted(jobs.items())
    ]
