"""Every order in which two workers, a message, a cancel and a lost lease can meet a parent and its two children.

Each move is one real commit, or one read. The parent gathers a map and a message, as a handler would.
"""

import sqlite3
from contextlib import closing
from functools import partial
from typing import NamedTuple

import pytest

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.drivers.sqlite.database import _Transaction
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.record import family, lifecycle, suspensions
from mcp_jobs.ledger.record.changes import Send, Spawn, Start, Update
from mcp_jobs.ledger.record.places import Place, has_retired, place_of
from mcp_jobs.ledger.record.row import COLUMNS, Fenced, JobRow
from mcp_jobs.model.outcomes import Failed, Returned, Suspending
from mcp_jobs.model.policy import HandlerPolicy
from mcp_jobs.model.waits import CHILDREN, Tally

POLICY = HandlerPolicy("Works.", recover=9, cleanup=False, concurrency=None)
RETURNED, FAILED = Returned({"result": b"1"}, {}), Failed({"code": "no", "message": "No."}, "")
ENDS = "SELECT job, count(*) FROM events WHERE type IN ('job.completed', 'job.failed', 'job.canceled') GROUP BY job"


class Run(NamedTuple):
    """What a worker holds, and how far it has got."""

    claim: JobRow
    stage: str = "claimed"
    seen: tuple = ()


class World:
    def __init__(self, connection, concurrency):
        self.states = set()
        self.ends = set()
        self._connection = connection
        self._concurrency = concurrency
        _Transaction(connection).run(schema.migrate)
        self._commit(Start("ann", "tool", {}, {"fingerprint": ""}))

    def walk(self, runs=(), to_come=frozenset({"message", "cancel", "loss"})):
        rows = [*map(JobRow.from_stored, self._connection.execute(f"SELECT {_on_sqlite(COLUMNS)} FROM jobs"))]
        if (state := (self._picture(rows, runs), to_come)) in self.states:
            return
        self.states.add(state)
        self._check(rows, runs, to_come)
        for move in self._moves(rows, runs, to_come):
            self._connection.execute("SAVEPOINT move")
            self.walk(*move())
            self._connection.execute("ROLLBACK TO move")
            self._connection.execute("RELEASE move")

    def _check(self, rows, runs, to_come):
        ends = dict(self._connection.execute(ENDS))
        assert [ends.get(row.number, 0) for row in rows] == [row.ended for row in rows], "a second end"
        if rows[0].ended:
            assert all(row.ended or row.cancel_by for row in rows), "an orphan"
        if not (runs or "message" in to_come or any(row.lane for row in rows)):
            assert all(map(has_retired, rows)), "a lost wake-up"
            self.ends.add(rows[0].status)

    def _moves(self, rows, runs, to_come):
        def outside(name, change):
            self._commit(change)
            return runs, to_come - {name}

        def step(run, outcome):
            return tuple(filter(None, [*(r for r in runs if r is not run), self._step(run, rows, outcome)])), to_come

        def claim():
            claimant = Claimant("worker", "", 100, 1, {"tool": POLICY})
            return (*runs, *map(Run, self._commit(claimant=claimant).claimed)), to_come

        if len(runs) < 2 and any(row.lane for row in rows):
            yield claim
        for run in runs:
            may_fail = run.claim.key == "second"
            yield from (partial(step, run, outcome) for outcome in (RETURNED, FAILED)[: 1 + may_fail])
        if "message" in to_come:
            yield partial(outside, "message", Send(rows[0].id, "ci", b"1", ""))
        if "cancel" in to_come:
            yield partial(outside, "cancel", Update(rows[0].id, lifecycle.cancel))
        for row in rows if "loss" in to_come else ():
            if place_of(row) is Place.HELD:  # its worker goes on, as a frozen one does when it wakes
                yield partial(outside, "loss", Update(row.id, lifecycle.lose))

    def _step(self, run, rows, outcome):
        claim, root = run.claim, rows[0]
        if claim.parent:
            return self._conclude(claim, outcome)
        if run.stage == "claimed":
            self._commit(self._spawn(claim))
            return run._replace(stage="spawned")
        if run.stage == "spawned":
            tally = root.state.get("maps", {}).get("map")
            children = "done" if tally is None else "failed" if "failed" in tally else "running"
            return Run(claim, "read the row", (root.state.get("signals", 0), children))
        if run.stage == "read the row":
            has_message = bool(self._connection.execute("SELECT 1 FROM messages").fetchall())
            return Run(claim, "read the messages", (*run.seen, has_message))
        signals, children, has_message = run.seen
        if children == "failed" or (children == "done" and has_message):
            return self._conclude(claim, FAILED if children == "failed" else RETURNED)
        wanted = [CHILDREN] * (children == "running") + ["ci"] * (not has_message)
        return self._conclude(claim, Suspending({}, {"signals": wanted, "reason": "children", "message": ""}, signals))

    def _spawn(self, claim):
        tally, line = Tally(total=2, done=0, told=0, stops_at_failure=True), None
        if self._concurrency:
            tally, line = tally | {"concurrency": self._concurrency, "active": 0}, family.map_line(claim.id, "map")
        state = {"fingerprint": "", "wait": "map", "ancestors": [claim.id]}
        children = [Start("ann", "tool", {}, state, key, line=line) for key in ("first", "second")]
        return Spawn(claim, "map", children, most=2, reserves=2, tally=tally)

    def _conclude(self, claim, outcome):
        def apply(row):
            row.check_fence(claim.fence)
            lifecycle.conclude(row, POLICY, outcome)

        self._commit(Update(claim.id, apply, claim.parent))

    def _commit(self, *changes, claimant=None):
        batch = _Transaction(self._connection).run(lambda tx: Batch(tx, "test", changes, claimant).run())
        assert all(isinstance(change.error, Fenced | None) for change in changes), changes
        return batch

    def _picture(self, rows, runs):
        """All that can decide what happens next, without ids, times and fences."""
        fences = {row.id: row.fence for row in rows}
        held = sorted((run.claim.key or "", fences[run.claim.id] == run.claim.fence, *run[1:]) for run in runs)
        order = [row.key for row in sorted((row for row in rows if row.lane), key=lambda row: row.queued_at)]
        kept = ("signals", "open_children", "suspension", "maps")
        jobs = [(row.status, place_of(row), bool(row.cancel_by), *map(row.state.get, kept)) for row in rows]
        picture = repr((held, order, jobs))
        for row in rows:
            picture = picture.replace(row.id, str(row.key))
        return picture


def _on_sqlite(columns):
    return columns.replace("json_build_array", "json_array")


def walked(concurrency=None):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        world = World(connection, concurrency)
        world.walk()
        return world


@pytest.mark.parametrize("concurrency", [None, 1])
def test_no_order_loses_a_wake_up_ends_a_job_twice_or_leaves_an_orphan(concurrency):
    world = walked(concurrency)
    print(len(world.states), "states")
    assert world.ends == {"completed", "failed", "canceled"} and len(world.states) > 500


@pytest.mark.parametrize("name", [CHILDREN, "ci"])
def test_it_finds_a_wake_up_that_is_taken_out(monkeypatch, name):
    signal = suspensions.signal
    monkeypatch.setattr(suspensions, "signal", lambda row, name, out=name: name == out or signal(row, name))
    with pytest.raises(AssertionError, match="a lost wake-up"):
        walked()


def test_it_finds_a_suspension_past_a_signal(monkeypatch):
    suspend = suspensions.suspend

    def blindly(row, outcome):
        suspend(row, Suspending({}, outcome.suspension, row.state.get("signals", 0)))

    monkeypatch.setattr(suspensions, "suspend", blindly)
    with pytest.raises(AssertionError, match="a lost wake-up"):
        walked()


def test_it_finds_children_that_are_not_canceled(monkeypatch):
    async def spare(*arguments):
        pass

    monkeypatch.setattr(family.Family, "_cancel_children", spare)
    with pytest.raises(AssertionError, match="an orphan"):
        walked()
