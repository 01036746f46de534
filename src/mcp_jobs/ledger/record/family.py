"""What a change of one job does to its relatives, in the same commit.

A child's end is counted on its parent, and may wake it. A parent's end cancels its children. A question of any
descendant is shown on the root, whose answer is passed down. The transitions themselves are in `lifecycle.py`.
"""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from mcp_jobs.ledger.record import lifecycle, parents, suspensions, tallies
from mcp_jobs.ledger.record.changes import Spawn, Start
from mcp_jobs.ledger.record.lines import FIRST_IN_LINE, Lines, map_line
from mcp_jobs.ledger.record.locked_rows import LockedRows, Move
from mcp_jobs.ledger.record.places import Place, has_retired, place_of
from mcp_jobs.ledger.record.row import COLUMNS, Fenced, JobRow
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.model.questions import OpenQuestion
from mcp_jobs.model.wire import new_ids

ASKING_CHILDREN_SHOWN = 10
QUESTION_BYTES_SHOWN = 64 * 1024

PARENT_ENDED = "Its parent job has ended."
GIVEN_UP = "Its parent job no longer waits for it."
SIBLING_FAILED = "Another job of the same map has failed."

TAKEN_KEYS = "SELECT key FROM jobs WHERE key = ANY($1)"
UNFINISHED_CHILDREN = f"""
    SELECT {COLUMNS} FROM jobs WHERE parent = ANY($1) AND parent IS NOT NULL AND ended_at IS NULL
    ORDER BY number + 0 FOR UPDATE"""
ASKING_DESCENDANTS = f"""
    SELECT {COLUMNS} FROM jobs WHERE server = $1 AND server <> '' AND status = 'waiting' AND root = $2
    ORDER BY number + 0 LIMIT {ASKING_CHILDREN_SHOWN}"""


class Family:
    def __init__(self, rows: LockedRows) -> None:
        self._rows = rows
        self.lines = Lines(rows)

    async def spawn(self, spawns: list[Spawn]) -> None:
        rows = self._rows
        taken = {key for (key,) in await rows.tx.fetch(TAKEN_KEYS, [spawn.children[0].key for spawn in spawns])}
        count = sum(len(spawn.children) for spawn in spawns)
        identities = zip(await rows.tx.new_job_numbers(count), new_ids("job", count), strict=True)
        for spawn in spawns:
            try:
                if spawn.children[0].key not in taken and self._admit(spawn):
                    taken.add(spawn.children[0].key)
                    parent = rows[spawn.parent.id]
                    for start in spawn.children:
                        self._create(parent, start, *next(identities))
            except (JobError, Fenced) as error:
                spawn.error = error
        await rows.save()  # their numbers are taken only now

    def _admit(self, spawn: Spawn) -> bool:
        rows, root_id = self._rows, spawn.parent.root or spawn.parent.id
        (parent := rows[spawn.parent.id]).check_fence(spawn.parent.fence)
        if "failed" in parent.state.get("maps", {}).get(spawn.wait, {}):
            return False
        if (descendants := rows[root_id].state.get("descendants", 0) + spawn.reserves) > spawn.most:
            what = f"The job's tree would have {descendants:,} children"
            raise limit_exceeded("children", spawn.most, what, "Give each child more to do.")
        rows.apply(rows[root_id], lambda root: root.state.update({"descendants": descendants}))
        rows.apply(rows[parent.id], partial(parents.add_children, spawn=spawn))
        return True

    def _create(self, parent: JobRow, start: Start, number: int, job_id: str) -> None:
        ties = parent.id, parent.root or parent.id
        blank = JobRow(number, job_id, parent.server, parent.owner, start.tool, start.key, self._rows.tx.now, *ties)
        self._rows.apply(blank, partial(lifecycle.create, start=start))

    async def follow_up(self) -> None:
        """Make every change that follows from those so far, and from these in turn."""
        rows = self._rows
        while moves := rows.tied_moves:
            rows.tied_moves = []
            await self._tell_parents([move for move in moves if move.after.parent])
            if ended := [move.after for move in moves if _ends(move) and move.after.has_open_children]:
                await self._cancel_children(ended, PARENT_ENDED)
            for _, after in moves:
                if wait := after.given_up:
                    after.given_up = None
                    await self._cancel_children([after], GIVEN_UP, wait)
                await self._pass_answers_down(after)
            await self.lines.advance(moves)
            for root_id in sorted(
                {after.root or after.id for before, after in moves if _changes_asking(before, after)}
            ):
                await self._show_questions_on(root_id)

    async def _tell_parents(self, moves: list[Move]) -> None:
        rows, by_parent = self._rows, defaultdict[str, list[Move]](list)
        for move in moves:
            if move.after.parent and (_ends(move) or _retires(move) or _joins_a_map(move)):
                by_parent[move.after.parent].append(move)
        await rows.lock(by_parent)
        for parent_id, told in by_parent.items():
            before = rows[parent_id].state.get("maps", {})
            parent = rows.apply(rows[parent_id], partial(_count, moves=told))
            for wait, tally in parent.state.get("maps", {}).items():
                if "failed" in tally and "failed" not in before[wait]:
                    await self._cancel_children([parent], SIBLING_FAILED, wait)
                elif "failed" not in tally and "concurrency" in tally:
                    await self._let_through(parent_id, wait, tally["concurrency"] - tally["active"])

    async def _let_through(self, parent_id: str, wait: str, room: int) -> None:
        rows = self._rows
        children = await rows.lock_where(FIRST_IN_LINE, map_line(parent_id, wait), room) if room > 0 else []
        for child in children:
            rows.apply(child, lifecycle.admit)
        rows.apply(rows[parent_id], partial(tallies.count_active, wait=wait, more=len(children)))

    async def _cancel_children(self, jobs: list[JobRow], reason: str, wait: str | None = None) -> None:
        rows = self._rows
        for child in await rows.lock_where(UNFINISHED_CHILDREN, [job.id for job in jobs]):
            if wait in (None, child.state["wait"]):
                rows.apply(child, partial(lifecycle.cancel, reason=reason))

    async def _pass_answers_down(self, root: JobRow) -> None:
        answers, root.for_children = root.for_children, ()
        await self._rows.lock(child_id for child_id, _, _ in answers)
        for child_id, key, value in answers:
            with suppress(JobError):  # the child has moved on
                self._rows.apply(self._rows[child_id], partial(suspensions.answer, answers={key: value}, by="app"))

    async def _show_questions_on(self, root_id: str) -> None:
        """The root's lock orders this with the root's own suspension, so one of the two sees the other."""
        rows = self._rows
        await rows.lock([root_id])
        if not suspensions.may_show_childrens_questions(rows[root_id]):
            return
        shown: dict[str, OpenQuestion] = {}
        for child in map(JobRow.from_stored, await rows.fetch(ASKING_DESCENDANTS, rows.server, root_id)):
            more = shown | _as_shown_on_root(child)
            if not shown or len(dumps(more)) <= QUESTION_BYTES_SHOWN:
                shown = more
        rows.apply(rows[root_id], partial(suspensions.show_childrens_questions, questions=shown))


def _count(parent: JobRow, moves: list[Move]) -> None:
    for move in moves:
        if _ends(move):
            wait = move.after.state["wait"]
            parents.count_end(parent, move.after, was_active=move.before.awaits != map_line(parent.id, wait))
    parents.count_retired(parent, sum(map(_retires, moves)))
    parents.report_maps(parent)


def _ends(move: Move) -> bool:
    return move.after.ended and not move.before.ended


def _retires(move: Move) -> bool:
    return has_retired(move.after) and not has_retired(move.before)


def _joins_a_map(move: Move) -> bool:
    return move.before.sequence == 0 and move.after.awaits is not None


def _changes_asking(before: JobRow, after: JobRow) -> bool:
    if after.parent:
        return before.state.get("questions") != after.state.get("questions")
    if "is_busy" in after.state:
        return "is_busy" not in before.state or bool(before.questions and not after.questions)
    return place_of(after) is Place.SUSPENDED and before.fence != after.fence and "open_children" in after.state


def _as_shown_on_root(child: JobRow) -> dict[str, OpenQuestion]:
    """Under keys that are never used again, so that a late answer cannot reach another child or round."""
    shown = {}
    for key, question in child.state.get("questions", {}).items():
        asked = child.times_asked(key)
        shown[f"{key}@{child.id[-8:]}{f'.{asked}' if asked > 1 else ''}"] = question | {"job": child.id, "key": key}
    return shown
