"""What goes in comes out, and what has expired goes."""

import asyncio
import random

import pytest

from mcp_jobs import Job, JobError
from mcp_jobs.ledger import journal
from mcp_jobs.ledger.batch import PART_SIZE
from mcp_jobs.ledger.events import selection
from mcp_jobs.ledger.record import cleanups, lifecycle
from mcp_jobs.ledger.record.changes import Publish
from mcp_jobs.ledger.retention import sweep
from mcp_jobs.model.journal import Entry, JournalChange
from tests.ledger.support import ANN, claimant, complete, count, feed, running, start
from tests.support.waiting import until

DAY = 86_400
AWKWARD = "a\0b \\u0000 '\"; -- $1 %s 😀 \uffff"


async def sweep_all(book):
    while await sweep(book, DAY):
        pass


async def test_a_payload_comes_back_whole_or_by_any_range(book):
    data = random.Random(0).randbytes(2 * PART_SIZE + 1)
    row = await book.update((await start(book)).id, lambda row: row.new_payloads.update(result=data))
    assert await book.payloads(row) == {"arguments": b"{}", "result": data}
    for first, last in [(0, 1), (PART_SIZE - 1, PART_SIZE + 1), (PART_SIZE, 2 * PART_SIZE), (5, 9 * PART_SIZE)]:
        assert await book.payload(row, "result", first, last) == data[first:last]


async def test_retention_removes_all_of_an_ended_job_and_nothing_that_is_still_owed(book):
    ended = await book.update((await running(book)).id, complete)
    await book.write(Publish(ANN, "paid", {}))
    owing = await running(book, cleanup=True)
    await book.update(owing.id, lambda row: lifecycle.fail(row, JobError("no", "No.")))
    unfinished = await start(book, tool="other")
    book.skew = DAY - 60
    await sweep_all(book)
    assert await count(book, "events") == 8

    book.skew = DAY + 60
    await sweep_all(book)
    assert [bool(await book.job(row.id)) for row in (ended, owing, unfinished)] == [False, True, True]
    assert [await count(book, table) for table in ("events", "payloads")] == [4, 2]
    assert (await book.feed_bounds([ANN]))[ANN] == (8, 4)

    await book.claim(claimant(cleanup=True))
    await book.update(owing.id, cleanups.finish_cleanup)
    await sweep_all(book)
    assert await book.job(owing.id) is None


async def test_after_retention_a_key_is_free_and_numbers_and_positions_still_rise(book):
    old = await start(book, key="key")
    await book.update(old.id, lifecycle.cancel)
    book.skew = 2 * DAY
    await sweep_all(book)
    new = await start(book, key="key", fingerprint="other")
    assert new.id != old.id and new.number > old.number
    assert [position for position, _ in await feed(book)] == [3]


async def test_a_transaction_that_raises_writes_nothing_and_the_next_one_works(book):
    async def work(tx):
        await tx.execute("INSERT INTO feeds (server, owner) VALUES ($1, $2)", "test", ANN)
        raise KeyError

    with pytest.raises(KeyError):
        await book.transact(work)
    assert await count(book, "feeds") == 0
    assert (await start(book)).status == "pending"


async def test_text_that_postgresql_dislikes_survives_everywhere(server):
    @server.job()
    async def echo(text: str, job: Job) -> str:
        job.progress(1, stage=text, message=text)
        job.partial(text, text)
        job.summary = text
        return await job.step(text, str, text)

    async with server.jobs as jobs:
        job = await jobs.submit("echo", {"text": AWKWARD}, owner=AWKWARD, key=AWKWARD)
        assert await jobs.result(job.job_id, owner=AWKWARD) == AWKWARD
        [listed] = await jobs.list(owner=AWKWARD)
        assert listed.stage == listed.summary == AWKWARD
        assert [(e.key, e.data) async for e in jobs.events(job.job_id) if e.type == "job.partial"] == [(AWKWARD,) * 2]
        assert (await jobs.resource_updated(AWKWARD)).resource_id == AWKWARD


async def test_a_filter_with_nul_matches_nothing(book):
    await start(book)
    for filters in ({"tool": "tool\0"}, {"job_id": "job_\0"}):
        page = await selection.read(book, selection.Selection(ANN, ["job.created"], **filters), selection.Bookmark())
        assert page.entries == []


async def test_a_lone_surrogate_is_refused_in_arguments_and_harms_no_job_that_reports_one(server):
    @server.job()
    async def report(text: str, job: Job) -> None:
        job.progress(1, stage="\ud800")
        job.log("\udfff")
        raise JobError("bad_name", "No file is called \udc80.")

    async with server.jobs as jobs:
        with pytest.raises(JobError) as refusal:
            await jobs.submit("report", {"text": "\ud800"})
        assert refusal.value.code == "invalid_arguments"
        job = await jobs.submit("report", {"text": ""}, owner="\ud800", key="\ud800")
        assert (await jobs.wait(job.job_id, timeout=30, owner="\ud800")).error.code == "bad_name"


async def test_a_step_that_goes_alone_is_fenced_too(book):
    if not book.database.runs_statements_alone:
        pytest.skip("SQLite before 3.35 stores every step in a batch.")
    claim, outcomes = await running(book), asyncio.Queue()

    async def stored(position):
        change = JournalChange([Entry(position, "step", "key", "finished", 1, 2)])
        await until(lambda: book.add_entry_alone(claim, change, outcomes.put_nowait))
        return await outcomes.get()

    assert await stored(1)
    await book.update(claim.id, lifecycle.lose)
    assert not await stored(2)
    assert [entry.position for entry in await journal.read(book.database, claim.number)] == [1]
