import json

import agents
import httpx2
import pytest
from openai import AsyncOpenAI

from mcp_jobs import Job
from mcp_jobs.openai_agents import run
from mcp_jobs.testing import harness
from tests.agent_frameworks.frameworks import OpenAIAgents, following
from tests.agent_frameworks.test_both import APPROVAL, PUBLISHING, YES, look_up, publish, serving

framework = OpenAIAgents()


async def test_an_agent_that_is_handed_the_run_has_steps_too_and_the_result_names_it(server):
    published = []

    async def publish(title: str) -> str:
        published.append(title)
        return "published"

    writer = framework.agent("writer", following(None, ("", [("publish", {"title": "A"})])), approved=[publish])
    desk = framework.agent("desk", following(("", [("transfer_to_writer", {})])), handoffs=[writer])
    writer.handoffs.append(desk)

    @server.job()
    async def ask(job: Job) -> bool:
        return (await run(desk, "Go.")).last_agent is writer

    async with harness(server) as h:
        record = await h.run("ask", answers={"desk/tool:publish:1/approval": YES}, crash_after="desk/tool:publish:1")
    assert record.result is True and published == ["A"]


@pytest.mark.parametrize(("amount", "is_asked"), [(5, False), (500, True), ("500", True)])
async def test_a_rule_for_approvals_holds_also_where_validation_changes_the_arguments(server, amount, is_asked):
    async def is_large(context, arguments, call_id):
        return arguments["amount"] == 500

    @agents.function_tool(needs_approval=is_large)
    async def pay(amount: int) -> str:
        return "paid"

    agent = framework.agent("clerk", following(("", [("pay", {"amount": amount})])))
    serving(server, framework, agent.clone(tools=[pay]))
    async with harness(server) as h:
        assert (await h.settle(await h.start("ask"))).status == ("waiting" if is_asked else "completed")


async def test_an_agent_as_a_tool_is_one_step_and_cannot_ask(server):
    helper = framework.agent("helper", following(("", [("look_up", {"word": "a"})])), [look_up])
    writer = framework.agent("writer", PUBLISHING, [look_up], [publish])
    lead = framework.agent("lead", following(*(("", [(name, {"input": "Do."})]) for name in ("help", "write"))))
    serving(server, framework, lead.clone(tools=[helper.as_tool("help", ""), writer.as_tool("write", "")]))
    async with harness(server) as h:
        record = await h.run("ask")
    assert record.steps["lead/tool:help:1"] == "Do. | a found" and "lead/tool:write:1" not in record.steps
    assert record.error.code == "invalid_question" and "'publish'" in record.error.message


async def test_the_calls_of_an_agent_as_a_tool_get_no_key_to_share(server):
    async def pay() -> str:
        with pytest.raises(RuntimeError, match=r"would share the key of 'lead/tool:help:1'.*`as_tool`"):
            jobs[0].step_key()
        return "refused"

    jobs, helper = [], framework.agent("helper", following(("", [("pay", {})])), [pay])
    lead = framework.agent("lead", following(("", [("help", {"input": "Do."})])))

    @server.job()
    async def ask(job: Job) -> str:
        jobs.append(job)
        return await framework.run(lead.clone(tools=[helper.as_tool("help", "")]), "Go.")

    async with harness(server) as h:
        assert (await h.run("ask")).result == "Go. | Do. | refused"


async def test_the_sdks_own_runner_fails_a_test_that_expects_an_approval(server):
    @server.job()
    async def ask(job: Job) -> None:
        await agents.Runner.run(framework.agent("writer", PUBLISHING, [look_up], [publish]), "Go.")

    async with harness(server) as h:
        with pytest.raises(AssertionError, match=r"without asking for 'writer/tool:publish:1/approval'.*agents\.run"):
            await h.run("ask", answers={APPROVAL: YES})


async def test_what_a_later_attempt_would_repeat_is_refused(server):
    agent = framework.agent("writer", following())

    @server.job()
    async def ask() -> None:
        with pytest.raises(agents.UserError, match="no session"):
            await run(agent, "Go.", session=object())
        with pytest.raises(agents.UserError, match="A ShellTool cannot run in a job"):
            await run(agent.clone(tools=[agents.ShellTool(executor=lambda request: "")]), "Go.")

    async with harness(server) as h:
        assert (await h.run("ask")).result is None


async def test_the_sdks_own_model_is_found_by_name_streams_and_is_sent_the_same_after_a_crash(server):
    bodies = []

    def reply(request):
        bodies.append(json.loads(request.content))
        call = {
            "index": 0,
            "id": "c1",
            "type": "function",
            "function": {"name": "look_up", "arguments": '{"word":"a"}'},
        }
        is_first = len(bodies[-1]["messages"]) == 1
        deltas = [{"content": "Looking."}, {"tool_calls": [call]}] if is_first else [{"content": "Done."}]
        choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": "stop"}]
        usage = {"prompt_tokens": 3, "completion_tokens": 2, "total_tokens": 5}
        chunks = [{"id": "r", "created": 1, "choices": [each | {"index": 0}], "usage": usage} for each in choices]
        text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
        return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})

    http = httpx2.AsyncClient(transport=httpx2.MockTransport(reply))
    client = AsyncOpenAI(api_key="made-up", base_url="http://127.0.0.1", http_client=http)
    config = agents.RunConfig(model_provider=agents.OpenAIProvider(openai_client=client, use_responses=False))
    agent = agents.Agent("writer", model="mock", tools=[agents.function_tool(look_up)])

    @server.job()
    async def ask(job: Job) -> tuple[str, int]:
        result = await run(agent, "Go.", run_config=config)
        return result.final_output, result.context_wrapper.usage.total_tokens

    plain = agents.Runner.run_streamed(agent, "Go.", run_config=config)
    async for _ in plain.stream_events():
        pass
    async with harness(server) as h:
        record = await h.run("ask", crash_everywhere=True)
    assert record.result == ["Done.", 10] and record.partials == {"writer": "Looking.\n\nDone."}
    assert bodies[2:] == [bodies[0], bodies[0], bodies[1], bodies[1]]


async def test_steering_that_the_sdk_has_no_room_for_is_not_lost_in_silence(server):
    async def listen() -> str:
        for _ in range(40):
            await h.steer(job_id, "x" * 2000)
        return "heard"

    serving(server, framework, framework.agent("writer", following(("", [("listen", {})])), [listen]))
    async with harness(server) as h:
        record = await h.finish(job_id := await h.start("ask"))
    [warning] = [event.message for event in record.events if event.type == "system.warning"]
    assert record.result == "Go. | heard" and "did not get the latest steering" in warning
