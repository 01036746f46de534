"""Changes share a commit, but not each other's faults."""

import asyncio

import pytest

from mcp_jobs import Job
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.record.changes import Publish, Start, Update
from mcp_jobs.model.errors import LedgerError
from tests.ledger.support import ANN, claimant, count, feed, start
from tests.support.driving import refusal, result_of, runtime_of

BAD = {
    "no JSON": lambda job: Publish(ANN, "order.paid", {"order": object()}),
    "no text": lambda job: Start(ANN, "\ud800", {"arguments": b"{}"}),
    "written twice": lambda job: Update(job.id, lambda row: row.new_payloads.update(arguments=b"[]")),
    "breaks a constraint": lambda job: Update(job.id, lambda row: setattr(row, "status", "completed")),
}


@pytest.mark.parametrize("bad", BAD.values(), ids=BAD)
async def test_a_bad_change_fails_alone_and_the_others_keep_their_order(book, bad):
    job = await start(book)
    changes = [bad(job) if n in (7, 15) else Publish(ANN, "order.paid", {"order": n}) for n in range(20)]
    outcomes = await asyncio.gather(*map(book.write, changes), return_exceptions=True)
    assert [number for number, outcome in enumerate(outcomes) if isinstance(outcome, Exception)] == [7, 15]
    assert [event["order"] for _, event in await feed(book, after=1)] == sorted({*range(20)} - {7, 15})
    assert (await book.job(job.id)).status == "pending" and not book.failing


async def test_a_claim_that_fails_spoils_no_change(book, monkeypatch):
    async def choose(*_):
        raise KeyError

    monkeypatch.setattr(Claimant, "choose", choose)
    book.claimant = claimant()
    await start(book)
    await asyncio.gather(*(start(book) for _ in range(5)))
    assert await count(book, "jobs") == 6


async def test_a_batch_that_may_have_been_committed_is_not_run_again(book, monkeypatch):
    transact = book.database.transact
    unknown = LedgerError("The connection broke during a commit.", "Try again.")
    monkeypatch.setattr(book.database, "transact", lambda work, done: transact(work, lambda *_: done(None, unknown)))
    assert await asyncio.gather(*(start(book) for _ in range(9)), return_exceptions=True) == [unknown] * 9
    assert await count(book, "jobs") == 9


async def test_a_record_that_the_database_refuses_fails_its_job_after_the_records_before_it(server, monkeypatch):
    monkeypatch.setattr("mcp_jobs.worker.writer.RETRY_REFUSED_FOR", 0)

    @server.job()
    async def talk(lines: list[str], job: Job) -> int:
        for line in lines:
            job.log(line)
        return len(lines)

    async with server.jobs as jobs:
        once = "CREATE UNIQUE INDEX one_long_event ON events (type) WHERE length(body) > 1000"
        await runtime_of(server).ledger.transact(lambda tx: tx.execute(once))
        job = await jobs.submit("talk", {"lines": ["a", "b" * 1000, "c", "d" * 1000, "e"]})
        assert (await refusal(jobs.result(job.job_id))).code == "internal_error"
        assert [e.message[0] async for e in jobs.events(job.job_id) if e.type == "system.log"] == ["a", "b", "c"]
        assert await result_of(server, "talk", {"lines": ["f"]}) == 1
