"""What holds with either framework."""

import asyncio
from collections import Counter
from dataclasses import dataclass

import pytest

from mcp_jobs import BlockingJob, Job
from mcp_jobs.testing import harness
from tests.agent_frameworks.frameworks import following
from tests.support.app import new_server

YES = {"approved": True}


async def look_up(word: str) -> str:
    return f"{word} found"


async def publish(title: str) -> str:
    return f"{title} published"


PUBLISHING = following(("Looking.", [("look_up", {"word": "a"})]), ("", [("publish", {"title": "A"})]))
APPROVAL = "writer/tool:publish:1/approval"


def serving(server, framework, agent):
    @server.job(steerable=True)
    async def ask(job: Job, prompt: str = "Go.") -> str:
        return await framework.run(agent, prompt)


async def test_outside_a_job_the_agent_runs_as_usual(framework):
    agent = framework.agent("writer", following(("", [("look_up", {"word": "a"})])), [look_up])
    assert await framework.run(agent, "Go.") == "Go. | a found"


async def twenty_turns(server, framework, **options):
    """The record, the prompts by turn, and all that the model and the tools did, in order."""
    prompts, log, job_ids, unsent = {}, [], [], ["Only Europe."]

    def script(prompt):
        prompts.setdefault(prompt.turn, []).append(prompt.lines)
        log.append((prompt.turn, "request"))
        calls = [("search", {"turn": prompt.turn, "part": part}) for part in range(3 if prompt.turn in (3, 14) else 1)]
        special = {10: [("send", {"turn": 10})], 19: []}
        return f"This is turn {prompt.turn}.", special.get(prompt.turn, calls)

    async def search(turn: int, part: int) -> dict[str, int]:
        log.append((turn, f"tool {part}"))
        await asyncio.sleep(0.002 * (2 - part) * (turn in (3, 14)))
        if turn == 6 and unsent:
            await h.steer(job_ids[0], unsent.pop())
        return {"hits": 10 * turn + part}

    async def send(turn: int) -> str:
        log.append((turn, "tool 0"))
        return "sent"

    serving(server, framework, framework.agent("research", script, [search], [send]))
    async with harness(server) as h:
        job_ids.append(await h.start("ask", answers={"research/tool:send:1/approval": YES}, **options))
        return await h.finish(job_ids[0]), prompts, log


@pytest.mark.slow
async def test_twenty_turns_crashed_everywhere_repeat_nothing_finished_and_send_the_same_prompts(server, framework):
    calm, calm_prompts, calm_log = await twenty_turns(new_server(), framework)
    record, prompts, log = await twenty_turns(server, framework, crash_everywhere=True)

    assert record.result == calm.result == "This is turn 19."
    assert set(Counter(calm_log).values()) == {1} and len(calm_prompts) == 20
    assert calm_prompts[7][0][-1] == ("user", "Only Europe.")
    assert calm_prompts[19][0].count(("user", "Only Europe.")) == 1
    assert prompts == {turn: 2 * sent for turn, sent in calm_prompts.items()}  # the one that was lost, and its repeat
    phases = [(turn, what != "request") for turn, what in log]
    assert phases == sorted(phases)
    assert {count for (turn, _), count in Counter(log).items() if turn not in (3, 14)} == {2}
    assert set(log) == set(calm_log)
    text = "\n\n".join(f"This is turn {turn}." for turn in range(20))
    assert record.partials == calm.partials == {"research": text}
    assert [event.type for event in record.events].count("job.input_required") == 1


async def test_tools_run_side_by_side_and_one_that_finished_outlives_a_crash_in_the_other(server, framework):
    runs, both = Counter(), asyncio.Barrier(2)

    async def work(name: str) -> str:
        runs[name] += 1
        if runs[name] == 1:
            await both.wait()
            if name == "slow":
                await asyncio.Event().wait()
        return name

    script = following(("", [("work", {"name": "slow"}), ("work", {"name": "quick"})]))
    serving(server, framework, framework.agent("writer", script, [work]))
    async with harness(server) as h:
        record = await h.run("ask", crash_after="writer/tool:work:2")
    assert record.result == "Go. | slow | quick" and runs == {"slow": 2, "quick": 1}


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (YES, "A published"),
        ({"approved": False, "reason": "Too early."}, "The user did not allow this call. Too early."),
        (None, "The user did not allow this call."),
    ],
)
async def test_an_approval_frees_the_slot_and_its_answer_reaches_the_model(framework, answer, told):
    server = new_server(concurrency=1)
    serving(server, framework, framework.agent("writer", PUBLISHING, [look_up], [publish]))

    @server.job()
    async def other() -> int:
        return 1

    async with harness(server) as h:
        asking = await h.settle(job_id := await h.start("ask"))
        question = asking.snapshot.questions[APPROVAL]
        assert (await h.run("other")).result == 1
        await server.jobs.answer(job_id, {APPROVAL: answer})
        record = await h.finish(job_id)
    assert 'writer wants to call publish with {"title":"A"}' in question.message
    assert asking.snapshot.message == "Waiting for approval of publish"
    assert [getattr(event, "message", None) for event in record.events].count(asking.snapshot.message) == 1
    assert record.result == f"Go. | a found | {told}"
    assert 'Calling look_up with {"word":"a"}' in [getattr(event, "message", None) for event in record.events]


async def test_parallel_runs_keep_their_own_steps_though_they_begin_in_another_order(server, framework):
    requests = []

    def script(prompt):
        requests.append(prompt.said_by("user")[0])
        return f"About {requests[-1]}", []

    one, two = framework.agent("one", script), framework.agent("two", script)

    @server.job()
    async def compare(job: Job) -> list[str]:
        async def late(agent, topic, is_late):
            await asyncio.sleep(0.05 * is_late)
            return await framework.run(agent, topic)

        first = job.attempt == 1
        answers = await asyncio.gather(late(one, "a", not first), late(one, "b", first), late(two, "c", False))
        await job.sleep("rest", 60)
        return [*answers, await framework.run(one, "a")]

    async with harness(server) as h:
        record = await h.run("compare")
    assert record.result == ["About a", "About b", "About c", "About a"]
    assert sorted(requests) == ["a", "a", "b", "c"]
    assert record.partials == {"one": "About a", "one#2": "About b", "two": "About c", "one#3": "About a"}


async def test_a_prompt_that_differs_between_attempts_keeps_its_run(server, framework, monkeypatch):
    monkeypatch.setattr("mcp_jobs.handler.agents.PATIENCE", 0.02)
    agent = framework.agent("writer", PUBLISHING, [look_up], [publish])

    @server.job()
    async def ask(job: Job) -> str:
        return await framework.run(agent, f"Day {job.attempt}.")

    async with harness(server) as h:
        record = await h.run("ask", answers={APPROVAL: YES})
    assert record.result == "Day 2. | a found | A published"
    [warning] = [event.message for event in record.events if event.type == "system.log"]
    assert warning.startswith("The agent 'writer' has another prompt")


async def test_parallel_runs_all_get_the_steering_and_ask_together(server, framework):
    agent = framework.agent("writer", PUBLISHING, [look_up], [publish])

    @server.job(steerable=True)
    async def both() -> list[str]:
        return await asyncio.gather(framework.run(agent, "One."), framework.run(agent, "Two."))

    async with harness(server) as h:
        keys = (await h.settle(job_id := await h.start("both"))).snapshot.questions
        await h.steer(job_id, "Be brief.")
        await server.jobs.answer(job_id, dict.fromkeys(keys, YES))
        record = await h.finish(job_id)
    assert record.result == [f"{prompt} | a found | A published | Be brief." for prompt in ("One.", "Two.")]
    assert all(question.message.startswith("The agent writer wants") for question in keys.values())


async def test_an_agent_in_a_tool_has_steps_of_its_own(server, framework):
    requests = Counter()

    def helping(prompt):
        requests[prompt.said_by("user")[0], prompt.turn] += 1
        return following(("", [("look_up", {"word": prompt.said_by("user")[0]})]))(prompt)

    helper = framework.agent("helper", helping, [look_up])

    async def delegate(topic: str) -> str:
        return await framework.run(helper, topic)

    script = following(*(("", [("delegate", {"topic": topic})]) for topic in "ab"))
    serving(server, framework, framework.agent("lead", script, [delegate]))
    async with harness(server) as h:
        record = await h.run("ask", crash_after="lead/tool:delegate:2/helper/tool:look_up:1")
    assert record.result == "Go. | a | a found | b | b found"
    assert set(requests.values()) == {1} and len(requests) == 4


async def test_an_approval_inside_a_step_is_refused_with_the_cure(server, framework):
    agent = framework.agent("writer", PUBLISHING, [look_up], [publish])

    @server.job()
    async def ask(job: Job) -> str:
        return await job.step("all", framework.run, agent, "Go.")

    async with harness(server) as h:
        error = (await h.run("ask")).error
    assert error.code == "invalid_question" and "'publish'" in error.message and "outside any step" in error.hint


async def test_a_def_handler_runs_its_agent_durably_on_its_own_loop(server, framework):
    turns = Counter()

    def script(prompt):
        turns[prompt.turn] += 1
        return PUBLISHING(prompt)

    agent = framework.agent("writer", script, [look_up], [publish])

    @server.job(steerable=True)
    def ask(job: BlockingJob) -> str:
        return framework.run_blocking(agent, "Go.")

    async with harness(server) as h:
        record = await h.run("ask", answers={APPROVAL: YES}, crash_after="writer/tool:look_up:1")
    assert record.result == "Go. | a found | A published" and turns == {0: 1, 1: 1, 2: 1}


async def test_a_retry_goes_on_from_the_request_that_failed(server, framework):
    turns = Counter()

    def script(prompt):
        turns[prompt.turn] += 1
        if turns == {0: 1, 1: 1}:
            raise ConnectionError("overloaded")
        return following(("", [("look_up", {"word": "a"})]))(prompt)

    agent = framework.agent("writer", script, [look_up])

    @server.job(retries=1)
    async def ask() -> str:
        return await framework.run(agent, "Go.")

    async with harness(server) as h:
        assert (await h.run("ask")).result == "Go. | a found"
    assert turns == {0: 1, 1: 2}


async def test_a_cancel_stops_the_tool_that_runs(server, framework):
    began, stopped = asyncio.Event(), asyncio.Event()

    async def hang() -> str:
        began.set()
        try:
            return await asyncio.Future()
        finally:
            stopped.set()

    serving(server, framework, framework.agent("writer", following(("", [("hang", {})])), [hang]))
    async with harness(server) as h:
        job_id = await h.start("ask")
        await began.wait()
        await server.jobs.cancel(job_id)
        assert (await h.finish(job_id)).status == "canceled"
    assert stopped.is_set()


@dataclass
class Page:
    title: str
    pair: tuple[int, int]


async def test_the_model_sees_a_tools_value_as_it_would_outside_a_job(server, framework):
    values = [Page("A", (1, 2)), {1: (2, 3)}, None, 1.5, ["é"]]

    async def fetch(index: int) -> object:
        return values[index]

    script = following(("", [("fetch", {"index": index}) for index in range(len(values))]))
    serving(server, framework, agent := framework.agent("writer", script, [fetch]))
    async with harness(server) as h:
        assert (await h.run("ask")).result == await framework.run(agent, "Go.")


async def test_a_step_stores_no_history(server, framework):
    script = following(*[("Looking.", [("look_up", {"word": "a"})])] * 12, ("Done.", []))
    serving(server, framework, framework.agent("writer", script, [look_up]))
    async with harness(server) as h:
        steps = (await h.run("ask", {"prompt": "A long prompt. " * 1000})).steps
    sizes = [len(str(value)) for key, value in steps.items() if "/request" in key][:-1]
    assert len(sizes) == 12 and max(sizes) < 1.05 * min(sizes) and "long prompt" not in str(steps)
