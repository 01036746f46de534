import asyncio
import sys
import threading

import pytest
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

from mcp_jobs import BlockingJob, Job, JobError
from tests.support.app import add, crash, new_server, refuse
from tests.support.driving import events_of, of_type, payloads_of, refusal, result_of, run, skip_ahead, time_out, types
from tests.support.waiting import snapshot_where, until


async def test_a_job_error_is_told_and_not_retried(server):
    server.job(retries=3)(refuse)
    events = await run(server, "refuse")
    assert types(events) == ["job.created", "job.started", "job.failed"]
    assert (events[-1].code, events[-1].message, events[-1].hint) == (
        "no_stock",
        "Nothing is in stock.",
        "Try tomorrow.",
    )


async def test_a_tool_error_is_told(server):
    @server.job(retries=3)
    def sold_out() -> int:
        raise ToolError("Sold out.")

    error = await refusal(result_of(server, "sold_out"))
    assert (error.code, error.message) == ("tool_error", "Sold out.")


async def test_an_exception_is_retried_with_back_off_and_shown_only_to_the_operator(server, caplog):
    server.job(retries=2)(crash)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("crash")).job_id
        async for event in jobs.events(job_id):
            if event.type == "job.retrying":
                skip_ahead(server, 3)
        events = await events_of(jobs, job_id)
        assert b"hunter2" in (await payloads_of(server, job_id))["traceback"]
        assert (await jobs.get(job_id)).attempt == 3
    first, second = of_type(events, "job.retrying")
    assert (first.attempt, second.attempt, first.code, events[-1].code) == (2, 3, "internal_error", "internal_error")
    assert 0.99 <= (first.retry_at - first.timestamp).total_seconds() <= 1.26
    assert 1.99 <= (second.retry_at - second.timestamp).total_seconds() <= 2.51
    assert "hunter2" not in repr(events) and "hunter2" in caplog.text


class Report(BaseModel):
    total: int


async def not_json() -> dict[str, object]:
    return {"lock": object()}


async def wrong_type() -> Report:
    return {"total": "many"}


async def not_a_number() -> dict[str, float]:
    return {"mean": float("nan")}


async def bad_text() -> str:
    return "\udc80"


@pytest.mark.parametrize("handler", [not_json, wrong_type, not_a_number, bad_text])
async def test_a_bad_result_fails_with_a_clear_code(server, handler):
    server.job(retries=3)(handler)
    events = await run(server, handler.__name__)
    assert (len(events), events[-1].code) == (3, "invalid_result")


async def exits():
    sys.exit(1)


def exits_in_a_thread():
    sys.exit(1)


async def cancels_itself():
    raise asyncio.CancelledError


def stops_iterating():
    next(iter(()))


async def exits_in_a_concurrent_step(job: Job):
    await asyncio.gather(job.step("a", exits))


@pytest.mark.parametrize(
    "handler", [exits, exits_in_a_thread, cancels_itself, stops_iterating, exits_in_a_concurrent_step]
)
async def test_a_handler_that_exits_fails_alone(server, handler):
    server.job()(handler)
    server.job()(add)
    async with server.jobs:
        assert (await refusal(result_of(server, handler.__name__))).code == "internal_error"
        assert await result_of(server, "add", {"a": 1, "b": 2}) == 3


async def test_a_job_error_inside_a_task_group_is_found(server):
    async def item(number: int) -> int:
        if number == 7:
            raise JobError("bad_item", "Item 7 is bad.", "Remove it.")
        return await asyncio.Event().wait()

    @server.job()
    async def many(job: Job) -> None:
        async with asyncio.TaskGroup() as group:
            for number in range(20):
                group.create_task(job.step(f"item-{number}", item, number))

    error = await refusal(result_of(server, "many"))
    assert (error.code, error.hint) == ("bad_item", "Remove it.")


async def test_a_timeout_stops_the_attempt_and_counts_as_a_retry(server):
    stopped = []

    @server.job(timeout=0.05, retries=1)
    async def hangs() -> None:
        try:
            await asyncio.Event().wait()
        finally:
            stopped.append(True)

    events = await run(server, "hangs")
    assert [event.code for event in events[2:]] == ["timeout", "timeout"]
    assert len(stopped) == 2


async def test_a_thread_that_timed_out_keeps_its_slot_and_is_not_run_twice_at_once(ledger):
    server = new_server(ledger=ledger, concurrency=2)
    server.job()(add)
    release, runs = threading.Event(), []

    @server.job(timeout=600, retries=1)
    def stuck(job: BlockingJob) -> int:
        runs.append(job.attempt)
        release.wait()
        return job.attempt

    async with server.jobs as jobs:
        job_id = (await jobs.submit("stuck")).job_id
        await until(lambda: runs)
        time_out(server)  # a real timer could also catch the second attempt
        await snapshot_where(jobs, job_id, lambda job: job.sequence == 3)
        skip_ahead(server, 2)
        for number in range(5):
            assert await result_of(server, "add", {"a": number, "b": 0}) == number
        assert runs == [1]
        release.set()
        assert await jobs.result(job_id) == 2


async def test_sizes_past_a_limit_are_refused_by_name(ledger):
    server = new_server(ledger=ledger, limits={"arguments": 100, "result": 100})

    @server.job()
    async def repeat(text: str, times: int, job: Job, in_steps: bool = False) -> str:
        for number in range(times if in_steps else 0):
            await job.step(str(number), str, text)
        return text * times

    for arguments, named in [
        ({"text": "x" * 100, "times": 1}, "The arguments"),
        ({"text": "x", "times": 100}, "The result"),
        ({"text": "x" * 40, "times": 3, "in_steps": True}, "The job's steps"),
    ]:
        error = await refusal(result_of(server, "repeat", arguments))
        assert error.code == "limit_exceeded" and error.message.startswith(named)


async def test_stored_arguments_that_no_longer_fit_fail_with_a_clear_code(ledger):
    before, after = new_server(ledger=ledger, concurrency=0), new_server(ledger=ledger)
    before.job()(add)

    @after.job("add")
    async def changed(numbers: list[int]) -> int:
        return sum(numbers)

    async with before.jobs as jobs:
        job_id = (await jobs.submit("add", {"a": 1, "b": 2})).job_id
    async with after.jobs as jobs:
        error = await refusal(jobs.result(job_id))
    assert error.code == "invalid_arguments" and "numbers" in error.message and "changed" in error.hint
