"""A child's question is shown on its root, also while that is too busy to be suspended."""

import asyncio

import pytest
from mcp.server.mcpserver import Context

from mcp_jobs import Job, JobTracker
from mcp_jobs.model.events import method_of
from tests.handler.waits.support import server_with, started
from tests.support.app import Confirmation, confirm, passed
from tests.support.driving import events_of, of_type
from tests.support.waiting import snapshot_where, until

YES = {"ok": True}
BRIEF = {"lease": 0.6}  # a parent counts as busy from the first renewal of its lease


def asking(jobs, job_id, start="sure@"):
    async def key():
        return next((key for key in (await jobs.get(job_id)).questions or () if key.startswith(start)), None)

    return until(key)


@pytest.mark.parametrize("work", ["one step", "many steps", "no step"])
async def test_a_parent_that_works_until_its_child_is_answered_shows_the_question_and_loses_no_report(ledger, work):
    server, said = server_with(ledger, confirm, **BRIEF), []

    @server.job()
    async def parent(job: Job) -> bool:
        child = asyncio.create_task(job.call("child", confirm))

        async def report():
            said.append(str(len(said)))
            job.partial(said[-1], 1)
            await asyncio.sleep(0.02)

        async def keep_reporting():
            while not child.done():
                await (job.step(f"part {len(said)}", report) if work == "many steps" else report())

        await (job.step("long", keep_reporting) if work == "one step" else keep_reporting())
        return await child

    async with server.jobs as jobs:
        key = await asking(jobs, job_id := await started(jobs, "parent"))
        before = len(said)
        await until(lambda: len(said) > before + 5)
        assert [*(job := await jobs.get(job_id)).questions] == [key] and job.status == "waiting"
        await jobs.answer(job_id, {key: YES})
        assert await jobs.result(job_id) is True
        events, tracker = await events_of(jobs, job_id), JobTracker()
    assert all(tracker.apply(method_of(event.type), event.model_dump(mode="json", by_alias=True)) for event in events)
    assert [event.key for event in of_type(events, "job.partial")] == said
    assert work == "many steps" or len(of_type(events, "job.input_required")) <= 1 + len(said) // 100


@pytest.mark.parametrize("then", ["waits", "gives up", "crashes", "is canceled", "elicits"])
@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_parent_goes_on_while_it_shows_its_childs_question(ledger, gate, then):
    server = server_with(ledger, confirm, **BRIEF)

    @server.job(retries=1)
    async def parent(job: Job, ctx: Context) -> bool:
        child = asyncio.create_task(job.call("child", confirm))
        await job.step("long", passed, gate)
        job.progress(50)
        if then == "gives up":
            return not child.cancel()
        if then == "crashes" and job.attempt == 1:
            raise ConnectionError
        if then == "elicits" and job.attempt == 1:
            assert (await ctx.elicit("And you?", Confirmation)).data.ok
        return await child

    async with server.jobs as jobs:
        key = await asking(jobs, job_id := await started(jobs, "parent"))
        if then == "is canceled":
            await jobs.cancel(job_id)
            assert (await snapshot_where(jobs, job_id, lambda job: job.ended)).status == "canceled"
            return
        gate.touch()
        await snapshot_where(jobs, job_id, lambda job: job.percentage >= 50)
        if then == "elicits":
            await jobs.answer(job_id, {await asking(jobs, job_id, "question-"): YES})
        if then != "gives up":
            assert await asking(jobs, job_id) == key
            await jobs.answer(job_id, {key: YES})
        assert await jobs.result(job_id) is (then != "gives up")
