"""The core tasks of 2025-11-25."""

import asyncio

from mcp.types import INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND

from tests.server.tasks.host import APP, LEGACY, MODERN, RELATED, TASKS_ID, accept, connected, refused
from tests.support.waiting import until


async def support(host):
    tools = (await host.client.list_tools()).tools
    return {tool.name: tool.execution.task_support if tool.execution else "forbidden" for tool in tools}


async def test_each_tool_says_whether_it_runs_as_a_task_and_holds_to_it(connect):
    async with connect(LEGACY) as host, connect(LEGACY, apps=True) as drawing:
        listed = await support(host)
        assert [listed[name] for name in ("add", "drawn", "only_task", "approve", "job_wait")] == [
            *("optional", "optional", "required", "forbidden", "forbidden")
        ]
        assert await support(drawing) == listed | {"drawn": "forbidden"}
        for request in (
            host.call("only_task", a=1, b=2),
            host.start("job_list"),
            drawing.start("drawn", a=1, b=2),
        ):
            assert (await refused(request)).code == METHOD_NOT_FOUND
        assert (await host.result(await host.start("only_task", a=1, b=2)))["structuredContent"] == {"result": 3}


async def test_the_extension_enables_nothing_in_this_era(connect):
    async with connect(LEGACY) as host:
        capabilities = host.client.server_capabilities
        assert TASKS_ID not in capabilities.extensions
        assert capabilities.tasks.model_dump(exclude_none=True) == {
            "list": {},
            "cancel": {},
            "requests": {"tools": {"call": {}}},
        }
        assert (await host.call("add", a=1, b=2))["structuredContent"] == {"result": 3}
        assert (await refused(host.update("any", {}))).code == METHOD_NOT_FOUND
    async with connect(MODERN) as host:
        assert (await refused(host.request("tasks/result", taskId="any"))).code == METHOD_NOT_FOUND


async def test_a_call_that_starts_nothing_is_a_protocol_error(connect):
    async with connect(LEGACY) as host:
        error = await refused(host.start("add", a="one", b=2))
    assert (error.code, error.data["code"]) == (INVALID_PARAMS, "invalid_arguments")
    assert "valid integer" in error.message


async def test_a_task_begins_as_working_even_if_it_joins_a_job_that_asks(connect):
    async with connect(LEGACY) as host:
        task_id = await host.start("confirm")
        await host.once(task_id, "input_required")
        again = (await host.request("tools/call", name="confirm", task={"ttl": 1}))["task"]
    assert (again["taskId"], again["status"], again["ttl"]) == (task_id, "working", None)


async def test_a_round_of_input_comes_before_the_task(connect):
    async with connect(LEGACY) as host:
        host.replies.put_nowait(accept(count=2))
        assert (await host.result(await host.start("asks_first")))["structuredContent"] == {"result": 2}


async def test_tasks_are_listed_in_pages_to_their_owner_alone(connect):
    async with connect(LEGACY) as host, connect(LEGACY, "") as anonymous, connect(MODERN) as starter:
        started = [await starter.start("add", a=number, b=0) for number in range(51)]
        await anonymous.start("add", a=0, b=0)
        first = await host.request("tasks/list")
        second = await host.request("tasks/list", cursor=first["nextCursor"])
        assert [task["taskId"] for task in first["tasks"] + second["tasks"]] == started[::-1]
        assert "nextCursor" not in second
        assert (await refused(host.request("tasks/list", cursor="nonsense"))).code == INVALID_PARAMS
        assert anonymous.client.server_capabilities.tasks.list is None
        assert (await anonymous.request("tasks/list"))["tasks"] == []


async def test_a_cancel_answers_once_the_task_is_cancelled_and_only_once(connect, gate):
    async with connect(LEGACY, replica=1) as host:
        task_id = await host.start("gated", gate=str(gate))
        await host.once(task_id, "working", saying="50%")
        assert (await host.request("tasks/cancel", taskId=task_id))["status"] == "cancelled"
        assert (await refused(host.request("tasks/cancel", taskId=task_id))).code == INVALID_PARAMS
        assert (await host.result(task_id))["structuredContent"]["error"]["code"] == "canceled"


async def test_waiting_for_the_result_brings_the_forms_and_a_wrong_answer_is_asked_again(connect):
    async with connect(LEGACY, replica=1) as host:
        task_id = await host.start("book")
        for reply in (accept(count="many"), accept(count=3), accept(ok=True), accept(count=4)):
            host.replies.put_nowait(reply)
        result = await host.result(task_id)
        await until(lambda: [task for task in host.told("tasks/status") if task["status"] == "completed"])
    forms = [host.forms.get_nowait() for _ in range(4)]
    assert "'many' is not of type" in forms[1].message
    assert "seats come in pairs" in forms[3].message
    assert all(form.meta[RELATED] == {"taskId": task_id} for form in forms)
    assert (result["structuredContent"], result["_meta"][RELATED]) == ({"result": 4}, {"taskId": task_id})
    assert host.told("tasks/status")[0]["status"] == "input_required"
    assert not any("_meta" in task for task in host.told("tasks/status"))


async def test_a_client_that_keeps_answering_wrongly_is_told_why_and_the_job_waits(connect):
    async with connect(LEGACY) as host:
        task_id = await host.start("confirm")
        for _ in range(3):
            host.replies.put_nowait(accept(ok="perhaps"))
        assert "does not fit its schema" in (await refused(host.result(task_id))).message
        assert (await host.get(task_id))["status"] == "input_required"


async def test_an_open_form_does_not_hold_up_a_task_that_is_answered_elsewhere(connect):
    async with connect(LEGACY) as host, connect(MODERN, replica=1) as other:
        task_id = await host.start("confirm")
        result = asyncio.create_task(host.result(task_id))
        await host.forms.get()
        await other.update(task_id, {"sure": accept(ok=False)})
        assert (await result)["structuredContent"] == {"result": False}
        await until(lambda: host.told("cancelled"))


async def test_forms_arrive_when_responses_are_json_and_a_stop_ends_the_wait(processes, tmp_path):
    server = processes(tmp_path / "ledger.db", module=APP, http={"json_response": True})
    async with connected(server.url, LEGACY, keep_open_on_network_error=True) as host:
        task_id = await host.start("book")
        host.replies.put_nowait(accept(count=2))
        result = asyncio.create_task(host.result(task_id))
        assert [(await host.forms.get()).message for _ in range(2)] == ["How many?", "Are you sure?"]
        await asyncio.to_thread(server.terminate)
        error = await refused(result)
    assert (error.code, "Ask again" in error.message) == (INTERNAL_ERROR, True)


async def test_tasks_work_without_a_session(processes, tmp_path):
    server = processes(tmp_path / "ledger.db", module=APP, http={"stateless_http": True})
    async with connected(server.url, LEGACY) as host:
        assert (await host.result(await host.start("add", a=1, b=2)))["structuredContent"] == {"result": 3}
        assert "needs a session" in (await refused(host.request("resources/subscribe", uri="app://feed"))).message
