"""Lines, in which jobs stand until it is their turn: for an `exclusive` key, or under a map's `concurrency`.

An exclusive line that has a job standing in it always has a holder. One lock per server guards all of them.
"""

from functools import partial

from mcp_jobs.ledger.database import Fetch
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.locked_rows import LockedRows, Move
from mcp_jobs.ledger.record.places import has_retired
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.errors import JobError

FIRST_IN_LINE = f"SELECT {COLUMNS} FROM jobs WHERE awaits = $1 ORDER BY number LIMIT $2 FOR UPDATE"
HOLDER = f"SELECT {COLUMNS} FROM jobs WHERE holds = $1"
STANDING_IN_FAMILY = f"""
    SELECT {COLUMNS} FROM jobs
    WHERE server = $1 AND server <> '' AND status = 'pending' AND root = $2 AND coalesce(awaits, '') LIKE 'key:%'"""


def map_line(parent_id: str, wait: str) -> str:
    return f"map:{parent_id}:{wait}"


async def holder_of(fetch: Fetch, line: str) -> JobRow | None:
    return next(map(JobRow.from_stored, await fetch(HOLDER, line)), None)


class Lines:
    def __init__(self, rows: LockedRows) -> None:
        self._rows = rows
        self._locked = False

    async def lock(self) -> None:
        if not self._locked:
            await self._rows.tx.lock(f"{self._rows.server}:lines")
            self._locked = True

    async def advance(self, moves: list[Move]) -> None:
        """Free the keys of the jobs that have retired, and give each free key to the first in its line."""
        rows = self._rows
        joined = [after for before, after in moves if after.awaits != before.awaits and _awaits_a_key(after)]
        freed = {after.holds: after.id for _, after in moves if after.holds and has_retired(after)}
        if not (joined or freed):
            return
        await self.lock()
        for job_id in freed.values():
            rows.apply(rows[job_id], lifecycle.release_key)
        await rows.save()  # first, as a key has only one holder
        lines = sorted({*freed, *(row.awaits for row in joined if row.awaits)})
        for line in lines:
            if not await rows.tx.fetch(HOLDER, line):
                for first in await rows.lock_where(FIRST_IN_LINE, line, 1):
                    rows.apply(first, lifecycle.take_turn)
        await self._refuse_cycles([row.id for row in joined if "held_above" in row.state])

    async def _refuse_cycles(self, job_ids: list[str]) -> None:
        """A holder waits for its descendants. So only a descendant of a holder, as it joins a line, closes a cycle."""
        blockers: dict[str, set[str]] = {}
        for job_id in job_ids:
            if not (line := (row := self._rows[job_id]).awaits):
                continue
            if line not in blockers:
                blockers[line] = await self._blockers_of(line)
            if blockers[line].intersection(row.state["ancestors"]):
                message = f"The job needs the key {row.state['exclusive']!r}, whose holder waits for this job's family."
                error = JobError("conflict", message, "Take keys in the same order in every job.")
                self._rows.apply(row, partial(lifecycle.fail, error=error))

    async def _blockers_of(self, line: str) -> set[str]:
        """The line's holder, the holders of the keys that its descendants stand in line for, and so on."""
        rows, holders, seen, unvisited = self._rows, set[str](), {line}, [line]
        while unvisited:
            for holder in map(JobRow.from_stored, await rows.fetch(HOLDER, unvisited.pop())):
                holders.add(holder.id)
                if "open_children" not in holder.state:
                    continue
                for stored in await rows.fetch(STANDING_IN_FAMILY, rows.server, holder.root or holder.id):
                    row = JobRow.from_stored(stored)
                    if row.awaits and row.awaits not in seen and holder.id in row.state["ancestors"]:
                        seen.add(row.awaits)
                        unvisited.append(row.awaits)
        return holders


def _awaits_a_key(row: JobRow) -> bool:
    return row.awaits is not None and row.awaits.startswith("key:")
