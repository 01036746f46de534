"""Only legal paths through the state machine reach the ledger."""

import random
from contextlib import suppress
from functools import partial

import anyio
import pytest

from mcp_jobs import JobError
from mcp_jobs.ledger.record import lifecycle, suspensions
from mcp_jobs.ledger.record.row import Fenced
from mcp_jobs.model.outcomes import Suspending
from mcp_jobs.model.questions import Asked
from mcp_jobs.model.states import IllegalTransition
from tests.ledger.support import LEASE, claimant, complete, events, lose, running, start, types

FIELDS = {
    "job.created": {"tool": "tool"},
    "job.started": {"summary": "Works."},
    "job.progress": {"percentage": 10, "stage": "One"},
    "job.partial": {"key": "k", "data": 1},
    "job.text": {"key": "k", "offset": 0, "text": "t"},
    "job.retrying": {"attempt": 2, "code": "c", "message": "m", "retryAt": "2026-01-01T00:00:00Z"},
    "job.input_required": {"questions": {"q": {"message": "m", "schema": {}}}},
    "job.suspended": {"reason": "sleep", "message": "m"},
    "job.resumed": {},
    "job.cancel_requested": {},
    "job.completed": {"resultResourceId": "job://x/result"},
    "job.failed": {"code": "c", "message": "m"},
    "job.canceled": {},
    "system.warning": {"code": "c", "message": "m"},
    "system.log": {"level": "info", "message": "m"},
}


def unfinished(state, **moves):
    stays = dict.fromkeys(["job.cancel_requested", "system.warning", "system.log"], state)
    return stays | {f"job.{name}": after for name, after in dict(moves, failed="failed", canceled="canceled").items()}


# Written out apart from the product's table, so that a slip in either shows.
LEGAL = {
    None: {"job.created": "pending"},
    "pending": unfinished("pending", started="running"),
    "running": unfinished(
        "running",
        progress="running",
        partial="running",
        text="running",
        retrying="running",
        suspended="running",
        resumed="running",
        input_required="waiting",
        completed="completed",
    ),
    "waiting": unfinished("waiting", input_required="waiting", resumed="running"),
    "completed": {},
    "failed": {},
    "canceled": {},
}
PATHS = {
    "pending": [],
    "running": ["job.started"],
    "waiting": ["job.started", "job.input_required"],
    "completed": ["job.started", "job.completed"],
    "failed": ["job.failed"],
    "canceled": ["job.canceled"],
}
QUESTION = Asked("Sure?", {}, "caller", LEASE)


def record(row, *event_types):
    for event_type in event_types:
        row.record(event_type, **FIELDS[event_type])


async def test_every_event_in_every_state_is_either_stored_or_leaves_no_trace(book):
    for state, path in PATHS.items():
        for event_type in FIELDS:
            row = await book.update((await start(book)).id, lambda row, path=path: record(row, *path))
            with suppress(IllegalTransition):
                await book.update(row.id, lambda row, event_type=event_type: record(row, event_type))
            added = [event_type] if event_type in LEGAL[state] else []
            assert await types(book, row) == ["job.created", *path, *added]
            assert (await book.job(row.id)).status == LEGAL[state].get(event_type, state)


async def test_a_refused_change_is_undone_whole_and_spoils_no_other_in_its_commit(book):
    first, second = await running(book), await running(book)

    def half_legal(row):
        row.new_payloads["result"] = b"1"
        record(row, "job.progress", "job.started")

    async def refused():
        with pytest.raises(IllegalTransition):
            await book.update(first.id, half_legal)

    async with anyio.create_task_group() as group:
        group.start_soon(refused)
        group.start_soon(book.update, second.id, complete)
    assert await types(book, first) == ["job.created", "job.started"]
    assert await book.payload(first, "result") == b""
    assert (await book.job(second.id)).status == "completed"


def some_operation(chance, fence):
    """What a worker, a caller or the clock might do, whether or not it is their turn."""

    def ask(row):
        suspensions.suspend(row, Suspending(dict.fromkeys("ab", QUESTION), {"answers": [["a", "b"]]}))

    def answer(key, row):
        if key in row.state.get("questions", ()):
            suspensions.settle(row, {key: {"value": {}}})

    percentage, event_type = chance.randint(-5, 120), chance.choice(["job.partial", "system.log", "job.created"])
    by_worker = [
        *[lambda row: row.record("job.progress", percentage=percentage, stage="Any")] * 4,
        lambda row: record(row, event_type),
        lambda row: lifecycle.run_again(row, "snoozed", "Later.", percentage),
        lambda row: lifecycle.fail(row, JobError("no", "No.")),
        lifecycle.hand_back,
        complete,
        ask,
        ask,
    ]
    if fence is None or chance.random() < 0.4:
        return chance.choice([lifecycle.cancel, *[lose, partial(answer, "a"), partial(answer, "b")] * 4])
    act = chance.choice(by_worker)
    return lambda row: (row.check_fence(fence), act(row))


@pytest.mark.parametrize("seed", range(3))
async def test_no_order_of_operations_from_two_processes_stores_an_illegal_event(connect, ledger, seed):
    chance = random.Random(seed)
    books = [await connect(ledger), await connect(ledger)]
    fences = {}

    async def attempt(book, job_id, operation):
        with suppress(IllegalTransition, Fenced):
            await book.update(job_id, operation)

    for _ in range(40):
        fences[(await start(chance.choice(books), deadline=chance.choice([None, 8 * LEASE]))).id] = None
        for claim in await chance.choice(books).claim(claimant(chance.randint(1, 8), recover=2)):
            fences[claim.id] = claim.fence
        books[0].skew = books[1].skew = books[0].skew + chance.choice([0, 0, 0, LEASE])
        async with anyio.create_task_group() as group:
            for job_id in chance.choices(list(fences)[-12:], k=20):
                group.start_soon(attempt, chance.choice(books), job_id, some_operation(chance, fences[job_id]))

    seen, open_jobs = set(), 0
    for job_id in fences:
        row, state = await books[0].job(job_id), None
        story = await events(books[0], row)
        for event in story:
            assert event["type"] in LEGAL[state], story
            state = LEGAL[state][event["type"]]
        percentages = [event["percentage"] for event in story if "percentage" in event]
        assert percentages == sorted(percentages) and all(0 <= value <= 100 for value in percentages)
        assert [event["sequence"] for event in story] == list(range(1, row.sequence + 1))
        assert row.to_snapshot().status == row.status == state
        places = [row.lane, row.worker, row.state.get("wake_at"), row.state.get("questions")]
        assert sum(map(bool, places)) == (0 if row.ended else 1)
        seen.update(event["type"] for event in story)
        open_jobs += not row.ended
    assert [tuple(row) for row in await books[0].database.fetch("SELECT unfinished FROM feeds")] == [(open_jobs,)]
    assert seen >= {"job.progress", "job.retrying", "job.input_required", "job.completed", "job.canceled"}
