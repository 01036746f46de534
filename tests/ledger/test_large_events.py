"""However large a job's events are, a read of them is small."""

import random
import tracemalloc

import pytest
from pydantic_core import from_json

from mcp_jobs import Job, Snooze
from mcp_jobs.ledger.events import selection
from mcp_jobs.ledger.events.partials import earlier_reports
from mcp_jobs.model.feeds import BYTES_PER_READ, Bookmark, Selection
from mcp_jobs.worker.loading import load_input
from mcp_jobs.worker.sealing import Sealer
from tests.support.driving import events_of, of_type, runtime_of
from tests.support.waiting import snapshot_where


@pytest.mark.parametrize("letter", ["x", "🙂"])
async def test_readers_get_every_event_in_small_pages(server, letter):
    sizes = random.Random(1).choices([1, 500, 30_000, 60_000], k=120)

    @server.job()
    async def pages(job: Job) -> None:
        for number, size in enumerate(sizes):
            job.partial(str(number), letter * size)

    async with server.jobs as jobs:
        job_id = (await jobs.submit("pages")).job_id
        await jobs.result(job_id)
        assert [len(event.data) for event in of_type(await events_of(jobs, job_id), "job.partial")] == sizes
        ledger = runtime_of(server).ledger
        row = await ledger.job(job_id)
        assert sum(map(len, (await ledger.events(row, 0))[:-1])) < BYTES_PER_READ
        for of_job in (job_id, ""):
            wanted, seen = Selection(row.owner, ["job.partial"], of_job), []
            page = await selection.read(ledger, wanted, Bookmark())
            while page.entries or page.has_more:
                assert sum(len(entry.body) for entry in page.entries[:-1]) < BYTES_PER_READ
                seen += [len(from_json(entry.body)["data"]) for entry in page.entries]
                page = await selection.read(ledger, wanted, page.end)
            assert seen == sizes


async def test_a_rerun_holds_no_earlier_partials_in_memory(server):
    @server.job()
    async def draft(job: Job) -> None:
        for number in range(100):
            job.partial("draft", f"{number:200000}")
        raise Snooze(3600)

    async with server.jobs as jobs:
        job_id = (await jobs.submit("draft")).job_id
        await snapshot_where(jobs, job_id, lambda job: "runs again" in (job.message or ""))
        runtime = runtime_of(server)
        row = await runtime.ledger.job(job_id)
        marks = await earlier_reports(runtime.ledger, row)
        tracemalloc.start()
        try:
            given = await load_input(runtime.ledger, row, runtime.worker.settings, Sealer(runtime.options.vault))
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < 3_000_000  # of 20 MB
    assert given.reports == marks and len(marks.partials) == 100
