import asyncio
import threading

import pytest

from mcp_jobs import BlockingJob, Job, Snooze
from tests.ledger.support import count
from tests.support.app import gated, new_server
from tests.support.driving import events_of, of_type, run, runtime_of, types
from tests.support.waiting import snapshot_where


async def test_a_job_tells_its_story_in_order(server, gate):
    server.job(title="Pass the gate", result_uri="resource:gate:{jobId}")(gated)
    gate.touch()
    events = await run(server, "gated", {"gate": str(gate)})
    assert types(events) == [
        *("job.created", "job.started", "job.progress", "job.progress"),
        *("job.partial", "system.log", "job.progress", "job.completed"),
    ]
    assert [event.sequence for event in events] == [*range(1, 9)]
    assert len({event.event_id for event in events if "." not in event.event_id}) == 8
    assert events[1].summary == "Pass the gate"
    assert (events[-1].summary, events[-1].result_resource_id) == ("Through.", f"resource:gate:{events[0].job_id}")


@pytest.mark.slow
async def test_a_million_reports_make_few_events_and_the_last_arrives(server):
    @server.job()
    def rows(job: BlockingJob) -> None:
        for row in range(1, 1_000_001):
            job.progress(row, 1_000_000, message="last" if row == 1_000_000 else None)

    progress = of_type(await run(server, "rows"), "job.progress")
    assert len(progress) < 150
    assert (progress[-1].percentage, progress[-1].message) == (100, "last")


async def test_nonsense_is_tamed_and_the_job_goes_on(server):
    @server.job()
    async def wild(job: Job) -> None:
        for stage, values in enumerate([(60,), (30,), (float("nan"),), (0, 0), (250,)]):
            job.progress(*values, stage=f"bad \udc80\0 {stage}", eta=float("nan"))

    events = await run(server, "wild")
    assert [event.percentage for event in of_type(events, "job.progress")] == [60, 60, 60, 60, 100]
    assert events[2].stage == "bad ?\0 0"
    assert events[-1].type == "job.completed"


async def test_a_report_that_was_held_back_is_recorded_when_the_handler_goes_quiet(server):
    @server.job()
    async def quiet(job: Job) -> None:
        job.progress(1)
        job.progress(70)
        job.warn("The upstream is slow.")
        await asyncio.Event().wait()

    async with server.jobs as jobs:
        job_id = (await jobs.submit("quiet")).job_id
        job = await snapshot_where(jobs, job_id, lambda job: job.percentage == 70)
        assert (job.stage, job.warning.code) == ("Working", "degraded")
        await jobs.cancel(job_id)


async def test_a_thread_left_behind_records_nothing(server):
    left = []

    @server.job()
    def leaves(job: BlockingJob) -> None:
        left.append(job)

    def report():
        left[0].progress(50, stage="Late")
        left[0].partial("late", 1)
        left[0].log("late")
        left.append("survived")

    async with server.jobs as jobs:
        before = await run(server, "leaves")
        await asyncio.to_thread(report)
        await run(server, "leaves")  # a later commit, so anything queued has been written
        assert await events_of(jobs, before[0].job_id) == before
    thread = threading.Thread(target=report)
    thread.start()
    thread.join()
    assert left.count("survived") == 2


async def test_partials_replace_and_a_rerun_adds_no_duplicates(server):
    @server.job()
    async def pieces(job: Job) -> None:
        for key, data in [("a", 1), ("a", 1), ("a", 2), ("b", None)]:
            job.partial(key, data)
        if job.attempt == 1:
            raise Snooze(0)
        job.partial("a", 3)

    partials = of_type(await run(server, "pieces"), "job.partial")
    assert [(event.key, event.data) for event in partials] == [("a", 1), ("a", 2), ("b", None), ("a", 3)]


async def test_a_rerun_that_stops_at_an_older_partial_has_the_last_word(server):
    @server.job()
    async def pieces(job: Job) -> None:
        job.partial("a", 1)
        if job.attempt == 1:
            job.partial("a", 2)
            raise Snooze(0)

    assert [event.data for event in of_type(await run(server, "pieces"), "job.partial")] == [1, 2, 1]


async def test_past_the_event_count_lines_are_dropped_and_the_job_ends_on_its_latest_values(ledger):
    server = new_server(ledger=ledger, limits={"events_per_job": 10})

    @server.job()
    async def chatty(job: Job) -> None:
        for line in range(50):
            job.log(f"line {line}")
        for number in range(50):
            job.partial("a", number)
            job.write("text", "x")

    events = await run(server, "chatty")
    assert len(events) <= 14 and events[-1].type == "job.completed"
    assert of_type(events, "job.partial")[-1].data == 49
    assert "".join(event.text for event in of_type(events, "job.text")) == "x" * 50


async def test_a_long_text_is_cut_and_a_large_partial_refused(ledger):
    server = new_server(ledger=ledger, limits={"event": 2000})

    @server.job()
    async def wordy(job: Job) -> None:
        job.log("я" * 5000)
        job.partial("a", "x" * 5000)

    events = await run(server, "wordy")
    assert events[2].message.endswith("я…")
    assert all(len(event.model_dump_json(by_alias=True).encode()) <= 2000 for event in events)
    assert events[-1].code == "limit_exceeded" and "`event`" in events[-1].message


async def test_a_resource_update_that_no_reader_could_parse_is_not_recorded(server):
    async with server.jobs as jobs:
        with pytest.raises(TypeError, match="must be strings"):
            await jobs.resource_updated("resource:feed", change=None)
        assert await count(runtime_of(server).ledger, "events") == 0
