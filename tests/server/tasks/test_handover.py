"""A host without forms gives its model no turn until the task ends. So a question ends the task."""

import pytest

from tests.server.tasks.app import build
from tests.server.tasks.host import LEGACY, MODERN, connected, refused
from tests.support.waiting import until


@pytest.fixture
def server(ledger, monkeypatch):
    monkeypatch.setattr("mcp_jobs.server.tasks.handover.TIME_TO_ANSWER", 0.2)
    return build(ledger=ledger)


async def test_the_task_ends_with_the_question_and_stays_ended(server, era):
    async with connected(server, era, forms=False) as host:
        task_id = await host.start("book")
        asked = (await host.result(task_id))["structuredContent"]
        assert asked["next"]["tool"] == "job_answer" and asked["questions"]["seats"]["message"] == "How many?"
        async with connected(server, era) as with_forms:
            assert (await with_forms.get(task_id))["status"] == "input_required"
        if era == LEGACY:
            assert "ended as completed" in (await refused(host.request("tasks/cancel", taskId=task_id))).message
        await host.call("job_answer", jobId=task_id, answers={"seats": {"count": 2}, "sure": {"ok": True}})
        assert (await host.get(task_id))["status"] == "completed"
        assert (await host.call("job_wait", jobId=task_id))["structuredContent"]["result"] == 2


async def test_a_client_that_only_listens_hears_of_that_end(server):
    async with connected(server, MODERN, forms=False) as host:
        task_id = await host.start("confirm")
        async with host.listening(taskIds=[task_id]):
            [task] = await until(lambda: [task for task in host.told("tasks") if task["status"] == "completed"])
        assert task["result"]["structuredContent"]["next"]["tool"] == "job_answer"
        await host.call("job_cancel", jobId=task_id)
        assert (await host.get(task_id))["status"] == "completed"


@pytest.mark.parametrize(("forms", "by", "status"), [(True, "caller", "input_required"), (False, "app", "working")])
async def test_a_question_that_the_user_can_see_ends_no_task(server, era, monkeypatch, forms, by, status):
    monkeypatch.setattr("mcp_jobs.server.tasks.handover.TIME_TO_ANSWER", 0)
    async with connected(server, era, forms=forms) as host:
        task_id = await host.start("confirm", by=by)
        await host.call("job_wait", jobId=task_id)
        assert (await host.get(task_id))["status"] == status
