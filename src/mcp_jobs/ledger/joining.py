"""Which job a start is about: the one that its key names, an unfinished twin that it joins, or a new one.

A call joins a twin only if it can be a retry of the twin's call. When in doubt it gets a job of its own, as a plain
tool would have run again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mcp_jobs.ledger import children
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.environments import Environments
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.ledger.starts import arguments_of, key_in
from mcp_jobs.model.states import STATUSES

LATER_JOBS_READ = 1000

JOBS_BY_DEDUPE_KEY = f"SELECT {COLUMNS} FROM jobs WHERE dedupe_key = ANY($1)"
LATER_JOBS = f"""
    SELECT {COLUMNS} FROM jobs WHERE server = $1 AND owner = $2 AND owner <> '' AND root = ''
        AND status IN {STATUSES} AND number > $3 LIMIT {LATER_JOBS_READ}"""


class Joining:
    """For the starts of one batch, whose owners' feeds are locked. `changed` holds the rows that it has changed."""

    def __init__(self, tx: Transaction, environments: Environments, changed: dict[str, JobRow]) -> None:
        self._tx, self._environments, self._changed = tx, environments, changed
        self._by_key: dict[str | None, JobRow] = {}
        self._twins: dict[str | None, list[JobRow]] = defaultdict(list)
        self._created: list[JobRow] = []

    async def look_up(self, starts: Sequence[Start]) -> None:
        keys = [key for start in starts if start.key for key in await self._forms_of_key(start)]
        self._by_key = {row.key: row for row in await self._find(children.BY_KEY, keys)}
        for row in await self._find(JOBS_BY_DEDUPE_KEY, (start.dedupe_key for start in starts if start.joins)):
            self._twins[row.dedupe_key].append(row)

    def add(self, created: JobRow) -> None:
        self._by_key[created.key] = created
        self._twins[created.dedupe_key].append(created)
        self._created.append(created)

    async def named_by(self, start: Start) -> JobRow | None:
        for key in await self._forms_of_key(start) if start.key else ():
            row = self._by_key.get(key)
            if row and (key == start.key or await self._environments.admits(start.environment, row.environment)):
                return row
        return None

    async def twins_of(self, start: Start) -> list[JobRow]:
        """Oldest first."""
        rows = self._twins.get(start.dedupe_key) if start.joins and start.dedupe_key else None
        if not rows:
            return []
        admitted = [row for row in rows if await self._environments.admits(start.environment, row.environment)]
        return sorted(admitted, key=lambda row: row.number)

    async def to_join(self, start: Start, twins: list[JobRow]) -> JobRow | None:
        if start.schedule:
            return twins[0]
        taken = {other.result.id for other in start.beside if other.result}
        if not (free := [row for row in twins if row.id not in taken]):
            return None
        if unanswered := next((row for row in free if row.awaits_reply), None):
            return unanswered
        return None if await self._is_overruled(free[-1]) else free[-1]

    async def _is_overruled(self, twin: JobRow) -> bool:
        """Whether the twin's owner has asked for something else since, so that a new call must not join the twin.

        Someone who deploys v1, then v2, then v1 again wants v1 to run last.
        """
        stored = await self._tx.fetch(LATER_JOBS, twin.server, twin.owner, twin.number)
        created = [row for row in self._created if row.owner == twin.owner and row.number > twin.number]
        for later in [*created, *map(JobRow.from_stored, stored)]:
            if _overrules(later, twin) and (
                _share_a_key(later, twin)
                or (later.tool == twin.tool and await self._environments.admits(later.environment, twin.environment))
            ):
                return True
        return len(stored) == LATER_JOBS_READ

    async def _forms_of_key(self, start: Start) -> list[str]:
        """Each stored key that the caller's key may have: the one for no environment, and one for each known one."""
        assert start.key
        if not start.environment or not start.callers_key:
            return [start.key]
        return [start.key, *(key_in(each, start.callers_key) for each in ["", *await self._environments.ids()])]

    async def _find(self, sql: str, values: Iterable[str | None]) -> list[JobRow]:
        wanted = [*filter(None, values)]
        rows = map(JobRow.from_stored, await self._tx.fetch(sql, wanted) if wanted else ())
        return [self._changed.get(row.id, row) for row in rows]


def _overrules(later: JobRow, twin: JobRow) -> bool:
    return (later.tool, arguments_of(later.state)) != (twin.tool, arguments_of(twin.state))


def _share_a_key(one: JobRow, other: JobRow) -> bool:
    return "exclusive" in one.state and one.state["exclusive"] == other.state.get("exclusive")
