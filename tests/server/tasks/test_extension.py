"""The Tasks extension of 2026-07-28, beyond what the conformance suite checks."""

from types import SimpleNamespace
from typing import Literal

import pytest
from mcp import Client, Method
from mcp.client import ClientExtension, ResultClaim
from mcp.types import INVALID_PARAMS, CallToolResult, ElicitResult, Result

from mcp_jobs.server.tasks.status import poll_interval_ms
from tests.server.tasks.host import ENDS, MODERN, TASKS_ID, AnyParams, AnyResult, Bearer, accept, refused
from tests.support.waiting import until

MISSING_CAPABILITY = -32021


async def test_questions_are_answered_one_by_one_and_a_wrong_answer_says_why(connect):
    async with connect(MODERN) as host:
        task_id = await host.start("book")
        asked = (await host.once(task_id, "input_required"))["inputRequests"]
        assert asked["seats"]["params"]["requestedSchema"]["required"] == ["count"]
        for wrong, reason in ((accept(count="many"), "'many' is not of type"), ({"count": 2}, "needs an `action`")):
            error = await refused(host.update(task_id, {"seats": wrong}))
            assert error.code == INVALID_PARAMS
            assert reason in error.message
        assert (await host.get(task_id))["inputRequests"] == asked
        await host.update(task_id, {"seats": accept(count=2), "unknown": 7})
        await host.update(task_id, {"seats": accept(count=4)})
        assert [*(await host.get(task_id))["inputRequests"]] == ["sure"]
        await host.update(task_id, {"sure": accept(ok=True)})
        assert (await host.result(task_id))["structuredContent"] == {"result": 2}


async def test_a_question_that_is_asked_again_has_a_new_key(connect):
    async with connect(MODERN) as host:
        task_id = await host.start("book")
        await host.once(task_id, "input_required")
        await host.update(task_id, {"seats": accept(count=3), "sure": accept(ok=True)})
        assert [*(await host.once(task_id, "input_required", saying="pairs"))["inputRequests"]] == ["seats#2"]
        await host.update(task_id, {"seats": accept(count=8), "seats#2": accept(count=5)})
        assert [*(await host.once(task_id, "input_required"))["inputRequests"]] == ["seats#3"]
        await host.update(task_id, {"seats#3": accept(count=6)})
        assert (await host.result(task_id))["structuredContent"] == {"result": 6}


@pytest.mark.parametrize("action", ["decline", "cancel"])
async def test_a_form_that_is_turned_down_declines(connect, action):
    async with connect(MODERN) as host:
        task_id = await host.start("confirm")
        await host.once(task_id, "input_required")
        await host.update(task_id, {"sure": {"action": action}})
        assert (await host.result(task_id))["structuredContent"]["error"]["code"] == "declined"


async def test_invalid_arguments_are_the_tools_error_and_start_nothing(connect):
    async with connect(MODERN) as host:
        answer = await host.call("add", a="one", b=2)
        assert (answer["isError"], answer["structuredContent"]["error"]["code"]) == (True, "invalid_arguments")
        assert (await host.call("job_list"))["structuredContent"]["jobs"] == []


async def test_a_client_without_the_extension_gets_no_task(connect):
    async with connect(MODERN, tasks=False) as host:
        answer = await host.request("tools/call", name="add", arguments={"a": 1, "b": 2}, task={})
        assert answer["structuredContent"] == {"result": 3}
        assert "tasks" not in host.client.server_capabilities.model_fields_set
        assert (await refused(host.call("only_task", a=1, b=2))).code == MISSING_CAPABILITY
        listen = host.request("subscriptions/listen", notifications={"taskIds": []})
        assert (await refused(listen)).code == MISSING_CAPABILITY


async def test_a_tool_with_a_widget_is_no_task_for_a_host_that_draws_it(connect):
    async with connect(MODERN, apps=True) as drawing, connect(MODERN) as other:
        assert (await drawing.call("drawn", a=1, b=2))["structuredContent"]["tool"] == "drawn"
        assert (await drawing.call("add", a=1, b=2))["resultType"] == "task"
        assert (await other.call("drawn", a=1, b=2))["resultType"] == "task"


async def test_a_listener_hears_of_its_own_tasks_without_polling(connect, gate):
    async with connect(MODERN) as host, connect(MODERN, replica=1) as listener, connect(MODERN, "stranger") as stranger:
        over, live = await host.start("add", a=1, b=2), await host.start("staged", gate=str(gate))
        foreign = await stranger.start("add", a=1, b=2)
        await host.once(over, *ENDS)

        def latest():
            return {task["taskId"]: task for task in listener.told("tasks")}

        async with listener.listening(taskIds=[over, foreign, live, "invented"]) as (accepted, _):
            assert accepted == {"taskIds": [over, live]}
            await until(lambda: len(latest()) == 2)
            gate.touch()
            await until(lambda: latest()[live]["statusMessage"] == "Late, 60%: 6 of 10")
            gate.with_suffix(".end").touch()
            await until(lambda: latest()[live]["status"] == "completed")
        for task_id, told in latest().items():
            polled = await host.get(task_id)
            assert told | {"_meta": 0, "pollIntervalMs": 0, "resultType": "complete"} == polled | {
                "_meta": 0,
                "pollIntervalMs": 0,
            }
    assert {method for method, _ in listener.heard[1:]} == {"notifications/tasks"}
    assert len({params["_meta"]["io.modelcontextprotocol/subscriptionId"] for _, params in listener.heard}) == 1


class Created(Result):
    result_type: Literal["task"]
    task_id: str


class Polling(ClientExtension):
    identifier = TASKS_ID

    def claims(self):
        return [ResultClaim(result_type="task", model=Created, resolve=self.resolve)]

    async def resolve(self, created, ctx):
        self.task_id = created.task_id
        get = Method("tasks/get", AnyParams, AnyResult, name_param="taskId")

        async def result():
            return getattr(await ctx.session.request(get, AnyParams(taskId=created.task_id)), "result", None)

        return CallToolResult.model_validate(await until(result))


async def test_call_tool_gets_a_checked_result_through_a_round_of_input_and_a_task(replicas, user):
    async def two_seats(context, params):
        return ElicitResult(**accept(count=2))

    polling = Polling()
    async with Client(replicas[0].url, extensions=[polling], elicitation_callback=two_seats, auth=Bearer(user)) as c:
        result = await c.call_tool("asks_first")
    assert result.structured_content == {"result": 2}
    assert result.meta["mcp-jobs/jobId"] == polling.task_id


@pytest.mark.parametrize(
    ("age", "view", "expected"),
    [(0, {}, 250), (20, {}, 2000), (3600, {}, 5000), (3600, {"etaSeconds": 2}, 1000), (3600, {"etaSeconds": 0}, 250)],
)
def test_the_poll_interval_suits_the_jobs_age_and_eta(age, view, expected):
    service = SimpleNamespace(api=SimpleNamespace(now=lambda: age))
    assert poll_interval_ms(service, SimpleNamespace(created_at=0, snapshot=view), 0.25) == expected
