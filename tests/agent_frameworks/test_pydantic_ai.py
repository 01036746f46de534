import asyncio

import pytest
from pydantic_ai import Agent, ModelResponse, RunContext, TextPart
from pydantic_ai.durable_exec.conformance import DurableEngineSuite, EngineRun
from pydantic_ai.exceptions import UserError
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel
from pydantic_ai.toolsets import FunctionToolset

from mcp_jobs import Job
from mcp_jobs.pydantic_ai import JobDurability
from mcp_jobs.testing import harness
from tests.agent_frameworks.frameworks import PydanticAI
from tests.agent_frameworks.test_both import APPROVAL, PUBLISHING, YES, look_up, publish


class Engine:
    """A run is a job that fails at its end, so that a retry can recover it from any part of its record."""

    name = "mcp-jobs"

    def __init__(self, server):
        self._server = server
        self.harness = None

        @server.job()
        async def run_agent() -> None:
            agent, prompt = self._given
            try:
                self._output = (await agent.run(prompt)).output
            except Exception as error:
                self._output = error
            raise RuntimeError("The end.")

    def durability(self):
        return JobDurability()

    async def run(self, agent, prompt):
        self._given = agent, prompt
        return await self._ended(await self.harness.start("run_agent"))

    async def recover(self, run, *, after=None):
        again = await self._server.jobs.retry(self._latest, from_step=None if after is None else run.units[after])
        return await self._ended(again.job_id)

    async def _ended(self, job_id):
        self._latest = job_id  # a job is retried once, and each retry has the whole record
        record = await self.harness.finish(job_id)
        return EngineRun(job_id, vars(self).pop("_output"), [*record.steps])


class TestConformance(DurableEngineSuite):
    @pytest.fixture
    async def engine(self, server, monkeypatch):
        monkeypatch.setenv("PYDANTIC_AI_REQUIRE_CONFORMANCE_EXTRAS", "1")
        engine = Engine(server)
        async with harness(server) as engine.harness:
            yield engine


async def by_stream(agent):
    async with agent.run_stream("Go.") as result:
        return await result.get_output()


async def by_events(agent):
    async with agent.run_stream_events("Go.") as events:
        return [event async for event in events][-1].result.output


async def by_nodes(agent):
    async with agent.iter("Go.") as run:
        async for _ in run:
            pass
    return run.result.output


@pytest.mark.parametrize("way", [by_stream, by_events, by_nodes])
async def test_each_way_to_run_streams_and_is_suspended_for_an_approval(server, way):
    script = lambda prompt: ("", PUBLISHING(prompt)[1]) if prompt.turn < 2 else PUBLISHING(prompt)  # noqa: E731
    agent = PydanticAI().agent("writer", script, [look_up], [publish])

    @server.job()
    async def ask() -> str:
        return await way(agent)

    async with harness(server) as h:
        record = await h.run("ask", answers={APPROVAL: YES})
    assert record.result == record.partials["writer"] == "Go. | a found | A published"


async def test_text_reaches_the_job_before_the_response_ends(server):
    seen = asyncio.Event()

    async def stream(messages, info):
        yield "Early "
        await seen.wait()
        yield "late."

    agent = Agent(FunctionModel(stream_function=stream), name="writer", capabilities=[JobDurability()])

    @server.job()
    async def ask() -> str:
        return (await agent.run("Go.")).output

    async with harness(server) as h:
        job_id = await h.start("ask")
        async for event in server.jobs.events(job_id):
            if event.type == "job.text":
                seen.set()
        assert (await h.finish(job_id)).partials == {"writer": "Early late."}


async def test_a_model_without_a_stream_writes_whole_responses(server):
    model = FunctionModel(lambda messages, info: ModelResponse([TextPart("Whole.")]))
    agent = Agent(model, name="writer", capabilities=[JobDurability()])

    @server.job()
    async def ask() -> str:
        return (await agent.run("Go.")).output

    async with harness(server) as h:
        assert (await h.run("ask")).partials == {"writer": "Whole."}


async def test_a_tool_that_is_no_step_may_wait_and_run_an_agent_that_asks(server):
    writer = PydanticAI().agent("writer", PUBLISHING, [look_up], [publish])
    lead = Agent(TestModel(), name="lead", deps_type=Job, capabilities=[JobDurability()])

    @lead.tool(durable=False)
    async def delegate(ctx: RunContext[Job]) -> str:
        await ctx.deps.sleep("first", 60)
        return (await writer.run("Go.")).output

    @server.job()
    async def ask(job: Job) -> str:
        return (await lead.run("Go.", deps=job)).output

    async with harness(server) as h:
        assert "A published" in (await h.run("ask", answers={APPROVAL: YES})).result


async def test_tools_that_would_be_no_steps_are_refused(server):
    agent = Agent(TestModel(), name="writer", capabilities=[JobDurability()])

    @server.job()
    async def ask() -> None:
        with pytest.raises(UserError, match="cannot be added at runtime"):
            await agent.run("Go.", toolsets=[FunctionToolset([look_up])])

    async with harness(server) as h:
        assert (await h.run("ask")).status == "completed"
