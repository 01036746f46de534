"""Several processes on one ledger: fences, races and the order of a feed."""

import asyncio
from collections import Counter
from contextlib import suppress

import pytest

from mcp_jobs import JobError
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Publish
from mcp_jobs.ledger.record.row import Fenced
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.states import IllegalTransition
from tests.ledger.support import ANN, BOB, LEASE, claimant, complete, count, feed, lose, running, start, types
from tests.support.waiting import until


@pytest.fixture
async def books(connect, ledger):
    """Eight that start together, on a ledger that does not exist yet."""
    return await asyncio.gather(*(connect(ledger) for _ in range(8)))


async def test_a_worker_that_was_taken_over_can_write_nothing(book):
    old = await running(book)
    book.skew = LEASE + 1
    await book.update(old.id, lose)
    [new] = await book.claim(claimant())
    with pytest.raises(Fenced):
        await book.update(old.id, lambda row: lifecycle.renew(row, old.fence, LEASE))
    await book.update(new.id, lambda row: (row.check_fence(new.fence), complete(row)))
    assert await types(book, old) == ["job.created", "job.started", "job.retrying", "job.completed"]


async def test_a_late_renewal_keeps_a_job_that_nobody_took(book):
    claim = await running(book)
    book.skew = 10 * LEASE
    await book.update(claim.id, lambda row: lifecycle.renew(row, claim.fence, LEASE))
    assert (await book.update(claim.id, lose)).fence == claim.fence


async def test_racing_starts_make_one_job_for_a_key_or_a_dedupe_key_and_respect_the_quota(books):
    assert await count(books[0], "ledger_format") == schema.FORMAT
    for options in ({"key": "key"}, {"dedupe_key": "same", "joins": True}):
        assert len({row.id for row in await asyncio.gather(*(start(book, **options) for book in books * 3))}) == 1
    with pytest.raises(JobError, match="other arguments"):
        await start(books[1], key="key", fingerprint="other")
    outcomes = await asyncio.gather(*(start(book, BOB, quota=5) for book in books * 3), return_exceptions=True)
    assert Counter(getattr(outcome, "code", "started") for outcome in outcomes) == {"started": 5, "limit_exceeded": 19}


async def test_racing_workers_claim_each_job_once_and_racing_ends_leave_one(books):
    rows = await asyncio.gather(*(start(books[0], owner) for owner in [ANN, BOB] * 50))

    async def drain(book):
        claimed = []
        while claims := await book.claim(claimant(3)):
            claimed += [claim.id for claim in claims]
        return claimed

    claimed = [job_id for share in await asyncio.gather(*map(drain, books)) for job_id in share]
    assert sorted(claimed) == sorted(row.id for row in rows)

    async def end(book, row, how):
        with suppress(IllegalTransition):
            await book.update(row.id, how)
            return row.id

    ends = [complete, lambda row: lifecycle.end(row, "job.canceled")]
    winners = await asyncio.gather(*(end(books[n], row, ends[n % 2]) for row in rows for n in range(4)))
    assert sorted(filter(None, winners)) == sorted(claimed)
    assert await count(books[0], "events") == 3 * len(rows)


async def test_racing_workers_keep_to_a_tools_limit(books):
    await asyncio.gather(*(start(books[0], owner) for owner in [ANN, BOB] * 10))
    claims = await asyncio.gather(*(book.claim(claimant(2, concurrency=3)) for book in books * 3))
    last = await books[0].claim(claimant(9, concurrency=3))
    assert sum(map(len, [*claims, last])) == 3


@pytest.mark.slow
async def test_a_reader_that_follows_a_feed_misses_none_of_100_000_events_from_eight_writers(books, ledger):
    each, per_commit = 12_500, 100 if "://" in ledger else 500  # only PostgreSQL commits side by side

    rows = [await running(book) for book in books]

    async def write(number, book):
        row = rows[number]

        def burst(row):
            for _ in range(per_commit):
                row.record("job.partial", key="k", data=number)

        while row.sequence < each:
            with suppress(LedgerError):  # on a crowded machine, a writer may give up waiting for its turn
                row = await book.update(row.id, burst)

    writers = asyncio.gather(*(write(number, book) for number, book in enumerate(books)))
    cursor, sequences, finished = 0, Counter(), False
    while (page := await feed(books[0], after=cursor)) or not finished:
        finished = not page and writers.done()
        for position, event in page:
            sequences[event["jobId"]] += 1
            assert (position, event["sequence"]) == (cursor + 1, sequences[event["jobId"]])
            cursor = position
        await asyncio.sleep(0.002)
    await writers
    assert list(sequences.values()) == [each + 2] * 8


async def test_racing_publishers_record_one_event_for_a_key(books):
    published = await asyncio.gather(*(book.write(Publish(ANN, "paid", {"data": 1}, "key")) for book in books * 2))
    assert len({event["eventId"] for event in published}) == await count(books[0], "events") == 1


async def test_a_commit_is_noticed_by_the_others(connect, ledger):
    writer, reader = await connect(ledger), await connect(ledger)
    noticed = []

    class Listener:
        def changed_elsewhere(self):
            noticed.append(asyncio.ensure_future(count(reader, "jobs")))

    reader.listeners.append(Listener())
    for jobs in (1, 2):  # SQLite's first poll always gives notice, so only the second commit proves anything
        await start(writer)
        await until(lambda jobs=jobs: any(read.done() and read.result() == jobs for read in noticed))
    reader.listeners.clear()
    await asyncio.gather(*noticed)


async def test_servers_with_different_names_share_a_database_without_meeting(connect, ledger):
    ours, theirs = await connect(ledger, "ours"), await connect(ledger, "theirs")
    row = await start(ours)
    assert await theirs.job(row.id) is None
    assert await theirs.claim(claimant()) == await feed(theirs) == []
    assert await theirs.jobs(None, ["pending"], None, 10) == []
    with pytest.raises(JobError) as refusal:
        await theirs.update(row.id, lifecycle.cancel)
    assert refusal.value.code == "not_found"
