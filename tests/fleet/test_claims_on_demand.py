"""How a worker claims when an engine asks it to, as Celery's pool of threads does from all of its slots at once."""

import asyncio

from tests.support.app import add, new_server


async def test_overlapping_requests_share_a_transaction_so_that_renewals_need_not_wait(ledger, monkeypatch):
    server = new_server(ledger=ledger, concurrency=0)
    server.job()(add)
    async with server.jobs:
        runtime = server.jobs._core.runtime
        jobs = await asyncio.gather(*(server.jobs.submit("add", {"a": n, "b": 1}) for n in range(30)))
        claim, transactions = runtime.ledger.claim, []
        monkeypatch.setattr(runtime.ledger, "claim", lambda claimant: transactions.append(claimant) or claim(claimant))

        first = await asyncio.gather(*(runtime.worker.claim_next("add") for _ in range(20)))
        rest = await asyncio.gather(*(runtime.worker.claim_next("add") for _ in range(20)))

        assert len(transactions) == 4  # each time, one for the first to ask, and one for all who came meanwhile
        assert None not in first and rest.count(None) == 10
        assert sorted(attempt.claim.id for attempt in first + rest if attempt) == sorted(job.job_id for job in jobs)
        assert [await server.jobs.result(job.job_id) for job in jobs] == list(range(1, 31))


async def test_a_worker_that_is_stopping_claims_nothing(ledger):
    server = new_server(ledger=ledger, concurrency=0)
    server.job(recover=0)(add)
    async with server.jobs:
        runtime = server.jobs._core.runtime
        job = await server.jobs.submit("add", {"a": 1, "b": 1})
        await runtime.begin_stop()
        assert await runtime.worker.claim_next("add") is None
        assert (await server.jobs.get(job.job_id)).status == "pending"
