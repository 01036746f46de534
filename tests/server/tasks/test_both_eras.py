"""What holds for a task whichever protocol its client speaks."""

import asyncio
import json
from contextlib import nullcontext, suppress
from datetime import datetime

import pytest
from mcp.types import INVALID_PARAMS

from tests.server.tasks.host import APP, ENDS, LEGACY, MODERN, accept, connected, refused
from tests.support.app import build
from tests.support.driving import runtime_of
from tests.support.processes import stdio

WEEK_MS = 7 * 24 * 3600 * 1000


async def test_a_task_shows_its_stage_and_ends_with_the_tools_result(connect, era, gate):
    ttl, interval = ("ttlMs", "pollIntervalMs") if era == MODERN else ("ttl", "pollInterval")
    async with connect(era) as host:
        task_id = await host.start("gated", gate=str(gate))
        working = await host.once(task_id, "working", saying="50%")
        assert (working["statusMessage"], working[ttl]) == ("Waiting, 50%", None)
        assert 250 <= working[interval] <= 5000
        gate.touch()
        assert (await host.result(task_id))["structuredContent"]["attempt"] == 1
        done = await host.get(task_id)
    ran = datetime.fromisoformat(done["lastUpdatedAt"]) - datetime.fromisoformat(done["createdAt"])
    assert (done["status"], done["statusMessage"]) == ("completed", "Through.")
    assert done[ttl] == pytest.approx(WEEK_MS + ran.total_seconds() * 1000, abs=3)


async def test_a_task_is_found_at_once_on_another_replica(connect, era):
    async with connect(era) as host, connect(era, replica=1) as other:
        for number in range(10):
            task_id = await host.start("add", a=number, b=1)
            assert (await other.get(task_id))["taskId"] == task_id


async def test_a_job_error_is_the_tools_error_with_message_and_hint(connect, era):
    async with connect(era) as host:
        task_id = await host.start("refuse")
        result, task = await host.result(task_id), await host.get(task_id)
    assert task["status"] == ("completed" if era == MODERN else "failed")
    assert task["statusMessage"] == "Nothing is in stock. Try tomorrow."
    assert result["isError"]
    assert "Nothing is in stock.\nHint: Try tomorrow." in result["content"][0]["text"]
    assert result["structuredContent"]["error"]["code"] == "no_stock"


@pytest.mark.parametrize(("tool", "code"), [("crash", "internal_error"), ("late", "timeout")])
async def test_a_fault_is_a_protocol_error(connect, era, gate, tool, code):
    async with connect(era) as host:
        task_id = await host.start(tool, gate=str(gate))
        task = await host.once(task_id, *ENDS)
        error = task["error"] if era == MODERN else (await refused(host.result(task_id))).error.model_dump()
    assert (task["status"], error["code"], error["data"]["code"]) == ("failed", -32603, code)
    assert "result" not in task
    assert "hunter2" not in str([task, error])


async def test_a_callers_value_for_a_resolve_parameter_is_ignored(connect, era):
    async with connect(era) as host:
        result = await host.result(await host.start("whose", name="another tenant"))
    assert result["structuredContent"] == {"result": "own"}


async def test_an_image_comes_back_as_an_image(connect, era):
    async with connect(era) as host:
        result = await host.result(await host.start("picture"))
    assert [block["type"] for block in result["content"]] == ["image"]


async def test_a_large_result_is_whole_unless_a_stream_cannot_carry_it(connect, era):
    async with connect(era) as host:
        whole = await host.result(await host.start("big", size=400_000))
        larger = await host.result(await host.start("big", size=600_000))
    assert len(whole["structuredContent"]["text"]) == 400_000
    if era == MODERN:
        assert len(larger["structuredContent"]["text"]) == 600_000
    else:
        assert larger["structuredContent"]["next"]["tool"] == "job_result"


async def test_another_owners_task_is_as_absent_as_an_invented_one(connect, era):
    methods = ["tasks/get", "tasks/cancel", "tasks/update" if era == MODERN else "tasks/result"]
    invented = "job_" + "a" * 26
    async with connect(era) as host, connect(era, "stranger") as stranger:
        task_id = await host.start("confirm")
        await host.once(task_id, "input_required")
        for method in methods:
            theirs, absent = [
                await refused(stranger.request(method, taskId=asked, inputResponses={"sure": accept(ok=True)}))
                for asked in (task_id, invented)
            ]
            assert theirs.code == INVALID_PARAMS
            assert str(theirs.error).replace(task_id, invented) == str(absent.error)
        assert (await host.get(task_id))["status"] == "input_required"


async def test_a_client_without_forms_is_told_the_question_and_can_use_job_answer(connect, era):
    async with connect(era, forms=False) as host:
        task_id = await host.start("confirm")
        task = await host.once(task_id, "working", saying="Are you sure?")
        assert "job_answer" in task["statusMessage"]
        assert "inputRequests" not in task
        await host.call("job_answer", jobId=task_id, answers={"sure": {"ok": True}})
        assert (await host.result(task_id))["structuredContent"] == {"result": True}


async def test_a_question_for_the_app_cannot_be_answered_through_a_task(connect, era):
    async with connect(era) as host:
        task_id = await host.start("confirm", by="app")
        result = asyncio.create_task(host.result(task_id))
        task = await host.once(task_id, "working", saying="in the app: Are you sure?")
        assert "inputRequests" not in task
        if era == MODERN:
            for reply in (accept(ok=False), {"action": "decline"}):
                await host.update(task_id, {"sure": reply})
        assert (await host.call("job_wait", jobId=task_id))["structuredContent"]["status"] == "waiting"
        await host.call("approve", job_id=task_id)
        assert (await result)["structuredContent"] == {"result": True}
        assert host.forms.empty()


async def test_a_tool_that_calls_a_job_tool_gets_no_task(connect):
    async with connect(MODERN) as host:
        assert (await host.call("nested"))["structuredContent"] == {"result": 2}


async def test_a_task_works_over_stdio(tmp_path, era):
    async with connected(stdio(tmp_path / "ledger.db", APP), era) as host:
        task_id = await host.start("confirm")
        await answer(host, task_id)
        assert (await host.result(task_id))["structuredContent"] == {"result": True}


async def answer(host, task_id):
    await host.once(task_id, "input_required")
    if host.era == MODERN:
        await host.update(task_id, {"sure": accept(ok=True)})
    else:
        host.replies.put_nowait(accept(ok=True))


async def test_tasks_outlive_their_process_and_are_the_same_jobs_in_every_view(processes, ledger, gate):
    first, second = (processes(ledger, wait=False, module=APP, lease=1) for _ in range(2))
    started = {}
    for era in (MODERN, LEGACY):
        async with connected(first.wait_until_listening().url, era) as host:
            started[era] = await host.start("confirm"), await host.start("gated", gate=str(gate))
            await host.once(started[era][0], "input_required")
    first.kill()
    for era, server in ((MODERN, second), (LEGACY, first.start(wait=False))):
        asking, running = started[era]
        async with connected(server.wait_until_listening().url, era) as host:
            await answer(host, asking)
            assert (await host.result(asking))["structuredContent"] == {"result": True}
            await host.request("tasks/cancel", taskId=running)
            assert (await host.once(running, *ENDS))["status"] == "cancelled"
            assert (await host.call("job_wait", jobId=asking))["structuredContent"]["result"] is True
            assert (await host.request("jobs/watch", jobId=running))["status"] == "canceled"


@pytest.mark.parametrize(("status", "task_status"), [("canceled", "cancelled"), ("completed", "completed")])
async def test_whether_a_cancel_or_the_end_wins_every_view_agrees(server, status, task_status):
    began = asyncio.Event()

    @server.job()
    async def racer() -> str:
        began.set()
        with suppress(asyncio.CancelledError) if status == "completed" else nullcontext():
            await asyncio.Event().wait()  # as if the cancel came with the work's last moment
        return "done"

    async with connected(server, MODERN) as host:
        job_id = await host.start("racer")
        await began.wait()
        await host.request("tasks/cancel", taskId=job_id)
        waited = (await host.call("job_wait", jobId=job_id))["structuredContent"]
        [resource] = (await host.client.read_resource(f"job://{job_id}")).contents
        events = [event.type async for event in server.jobs.events(job_id)]
        assert (await host.get(job_id))["status"] == task_status
    assert waited["status"] == json.loads(resource.text)["status"] == status
    assert events == ["job.created", "job.started", "job.cancel_requested", f"job.{status}"]


async def test_a_first_poll_waits_a_moment_for_a_quick_job_and_a_later_one_does_not(ledger, era, gate, monkeypatch):
    monkeypatch.setattr("mcp_jobs.server.tasks.extension.FIRST_MOMENT", 600)
    server = build(ledger=ledger, grace=0)
    async with connected(server, era) as host:
        quick, slow = [await host.start("gated", gate=str(path)) for path in (gate, gate / "never")]
        polling = asyncio.create_task(host.get(quick))
        await host.once(await host.start("add", a=1, b=2), "completed")  # the poll has arrived by now
        gate.touch()
        assert (await polling)["status"] == "completed"
        runtime_of(server).ledger.skew += 600
        assert (await host.get(slow))["status"] == "working"
