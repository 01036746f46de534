"""What keeps a tool that acts on the world safe: its idempotency key, its approval, and the harness's checks."""

import pydantic_ai
import pytest
from mcp import Client

from mcp_jobs import BlockingJob, Job, JobError
from mcp_jobs.pydantic_ai import JobDurability
from mcp_jobs.testing import harness
from tests.agent_frameworks.frameworks import following
from tests.agent_frameworks.test_both import APPROVAL, PUBLISHING, YES, look_up, publish, serving

PAYING = following(("", [("pay", {"order": "a"}), ("pay_in_thread", {"order": "b"})]), ("", [("pay", {"order": "c"})]))


@pytest.mark.parametrize("is_blocking", [False, True])
async def test_each_call_has_one_key_of_its_own_in_every_attempt(server, framework, is_blocking):
    jobs, keys = [], []

    def pay_in_thread(order: str) -> str:
        keys.append((order, jobs[-1].step_key()))
        return "paid"

    async def pay(order: str) -> str:
        return pay_in_thread(order)

    agent = framework.agent("clerk", PAYING, [pay, pay_in_thread])

    async def twice(job: Job) -> None:
        jobs.append(job)
        for prompt in "xy":
            await framework.run(agent, prompt)

    def twice_blocking(job: BlockingJob) -> None:
        jobs.append(job)
        for prompt in "xy":
            framework.run_blocking(agent, prompt)

    server.job("twice")(twice_blocking if is_blocking else twice)
    async with harness(server) as h:
        record = await h.run("twice", crash_in=["clerk/tool:pay:2", "clerk#2/tool:pay_in_thread:1"])
    assert record.status == "completed" and len(keys) >= 8
    assert len({key for _, key in keys}) == len({*keys}) == 6


async def test_a_retry_keeps_a_calls_key_unless_it_is_from_that_step(server, framework):
    jobs, keys = [], []

    async def pay() -> str:
        keys.append(jobs[-1].step_key())
        if len(keys) == 1:
            raise JobError("down", "The bank is down.")
        return "paid"

    @server.job()
    async def ask(job: Job) -> None:
        jobs.append(job)
        await framework.run(framework.agent("clerk", following(("", [("pay", {})])), [pay]), "Go.")
        raise JobError("wrong", "That went to the wrong account.")

    async with harness(server) as h:
        second = await h.retry((await h.run("ask")).snapshot.job_id)
        await h.finish((await server.jobs.retry(second.snapshot.job_id, from_step="clerk/tool:pay:1")).job_id)
    assert keys[0] == keys[1] != keys[2]


async def test_a_tool_that_is_no_step_gets_no_key_to_share(server):
    agent = pydantic_ai.Agent("test", name="clerk", capabilities=[JobDurability()])

    @agent.tool(durable=False)
    async def pay(ctx: pydantic_ai.RunContext[Job]) -> str:
        return ctx.deps.step_key()

    @server.job()
    async def ask(in_step: bool, job: Job) -> None:
        async def run() -> None:
            await agent.run("Go.", deps=job)

        await (job.step("all", run) if in_step else run())

    async with harness(server) as h:
        assert "Outside a step, `step_key` needs a key" in (await h.run("ask", {"in_step": False})).traceback
        assert "would share the key of 'all'" in (await h.run("ask", {"in_step": True})).traceback


@pytest.mark.parametrize(
    ("field", "asked", "warnings"), [("title", "Publish A?", 0), ("name", "The agent writer wants to call publish", 1)]
)
async def test_an_approval_asks_in_the_authors_words(server, framework, field, asked, warnings):
    questions = {"publish": lambda arguments: f"Publish {arguments[field]}?"}
    serving(server, framework, framework.agent("writer", PUBLISHING, [look_up], [publish], questions))
    async with harness(server) as h:
        record = await h.settle(await h.start("ask"))
    assert record.snapshot.questions[APPROVAL].message.startswith(asked)
    assert [event.type for event in record.events].count("system.warning") == warnings


async def test_steering_during_an_approval_is_said_to_wait_for_the_answer(server, framework):
    serving(server, framework, framework.agent("writer", PUBLISHING, [look_up], [publish]))
    async with harness(server) as h, Client(server) as client:
        await h.settle(job_id := await h.start("ask"))
        reply = await client.call_tool("job_steer", {"jobId": job_id, "message": "Half only."})
    assert "will not read it until someone answers its question. Only the user can answer it" in reply.content[0].text


async def test_crash_everywhere_fails_only_the_handler_that_cannot_resume_for_lack_of_a_job(server, framework):
    async def ask() -> str:
        return await framework.run(framework.agent("writer", following()), "Go.")

    server.job()(ask)
    server.job("once", recover=0)(ask)
    server.job()(look_up)
    async with harness(server) as h:
        assert (await h.run("once", crash_everywhere=True)).result == "Go."
        assert (await h.run("look_up", {"word": "a"}, crash_everywhere=True)).result == "a found"
        with pytest.raises(AssertionError, match=r"ask has steps, but a crash fails it.*`job: Job`"):
            await h.run("ask", crash_everywhere=True)
        lost = await h.run("ask", crash_after="writer/agent")
        assert lost.error.message.endswith("will not run again by itself.")
        assert (await h.retry(lost.snapshot.job_id)).result == "Go."


async def test_an_approval_that_a_child_asks_for_counts_as_asked(server, framework):
    serving(server, framework, framework.agent("writer", PUBLISHING, [look_up], [publish]))

    @server.job()
    async def parent(job: Job) -> str:
        return await job.call("child", "ask", {})

    async with harness(server) as h:
        assert (await h.run("parent", answers={APPROVAL: YES})).result == "Go. | a found | A published"
