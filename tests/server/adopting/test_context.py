"""A tool that takes a `Context` becomes a job by its decorator alone."""

import asyncio
import threading

import anyio.from_thread
import fastmcp
import mcp
import pytest
from mcp.server.mcpserver import Context
from mcp.types import ElicitResult
from pydantic import SecretStr

from mcp_jobs import Job, JobsClient
from mcp_jobs.testing import harness
from tests.server.adopting.app import Booking, build
from tests.support.driving import events_of, result_of, run, time_out, types
from tests.support.processes import stdio
from tests.support.waiting import snapshot_where, until

pytestmark = pytest.mark.filterwarnings("ignore:The logging capability is deprecated")

both = pytest.mark.parametrize("framework", ["sdk", "fastmcp"])
YES = {"try_another": True, "date": "2027-01-02"}
DATE = {"date": "2026-12-25"}


def connected(server, **options):
    """The SDK's client, whose answers are the same on both frameworks."""
    return mcp.Client(server._mcp_server if isinstance(server, fastmcp.FastMCP) else server, **options)


def replying(*replies):
    """A host's form, and the list of what it was asked."""
    asked = []

    async def reply(context, params):
        asked.append(params)
        given = replies[min(len(asked), len(replies)) - 1]
        return ElicitResult(action=given) if isinstance(given, str) else ElicitResult(action="accept", content=given)

    return reply, asked


async def follow(client, tool, arguments):
    """As a model does."""
    answer = (await client.call_tool(tool, arguments)).structured_content
    while "next" in answer:
        assert answer["next"]["tool"] == "job_wait"
        answer = (await client.call_tool("job_wait", answer["next"]["arguments"])).structured_content
    return answer


@both
@pytest.mark.parametrize("kind", ["async", "blocking"])
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_progress_logs_and_a_form_give_the_plain_tools_answer(framework, kind, mode, tmp_path):
    server, _, jobs = build(framework, ledger=tmp_path / "ledger.db")
    for given in (YES, "decline", "cancel"):
        reply, asked = replying(given)
        async with connected(server, mode="legacy", elicitation_callback=reply) as client:
            plain = (await client.call_tool(f"plain_{kind}", DATE)).structured_content["result"]
        async with connected(server, mode=mode, elicitation_callback=reply) as client:
            job = await follow(client, kind, DATE)
            events = await events_of(jobs, job["jobId"])
        assert job["result"] == plain == ("Terrace, 2027-01-02, soup" if given is YES else given)
        assert len({(form.message, *form.requested_schema["properties"]) for form in asked}) == 1 < len(asked)
        assert (events[2].message, events[3].percentage, job["attempt"]) == ("Looking at 2026-12-25", 50, 1)
        assert types(events[4:]) == ["job.input_required", "job.resumed", "job.completed"]


@both
async def test_a_host_without_forms_answers_by_job_answer(framework, ledger):
    async with connected(build(framework, ledger=ledger)[0]) as client:
        job = (await client.call_tool("async", DATE)).structured_content
        assert (job["status"], job["next"]["tool"]) == ("waiting", "job_answer")
        await client.call_tool("job_answer", {"jobId": job["jobId"], "answers": dict.fromkeys(job["questions"], YES)})
        done = await client.call_tool("job_wait", {"jobId": job["jobId"]})
    assert done.structured_content["result"] == "Terrace, 2027-01-02, soup"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_no_form_comes_of_a_look_and_one_that_fails_is_left_to_the_user(mode, tmp_path):
    reply, asked = replying({"try_another": "perhaps"})
    async with connected(build("sdk", ledger=tmp_path / "l.db")[0], mode=mode, elicitation_callback=reply) as client:
        wait = {"jobId": (await client.call_tool("async", DATE)).structured_content["jobId"]}
        assert (await client.call_tool("job_wait", wait | {"seconds": 0})).structured_content["questions"]
        assert asked == []
        job = (await client.call_tool("job_wait", wait)).structured_content
    assert "next" not in job and "try_another" in job["note"] and "mcp-jobs answer" in job["note"]


async def test_more_forms_than_a_request_has_rounds(server):
    @server.job(wait=20)
    async def survey(ctx: Context) -> int:
        answers = await asyncio.gather(*(ctx.elicit(f"Day {day}?", Booking) for day in range(12)))
        return sum(answer.data.try_another for answer in answers)

    async with connected(server, elicitation_callback=replying(YES)[0]) as client:
        assert (await follow(client, "survey", {}))["result"] == 12


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [
        (int, 3, 3),
        (["red", "blue"], "blue", "blue"),
        ({"r": {"title": "Red"}}, "r", "r"),
        ([["a", "b"]], ["b"], ["b"]),
        ([{"a": {"title": "A"}}], ["a"], ["a"]),
    ],
)
async def test_fastmcps_short_forms(kind, given, value, tmp_path):
    server, adopter, _ = build("fastmcp", ledger=tmp_path / "ledger.db")

    @adopter.job(wait=20)
    async def choose(ctx: fastmcp.Context = fastmcp.dependencies.CurrentContext()) -> str:  # noqa: B008
        assert [str(each.uri) for each in await ctx.list_resources()] == ["note://menu"]
        return repr((await ctx.elicit("Which?", kind)).data)

    async with connected(server, elicitation_callback=replying({"value": given})[0]) as client:
        assert (await follow(client, "choose", {}))["result"] == repr(value)


@both
@pytest.mark.slow
async def test_an_isolated_job_asks_and_reads(framework, tmp_path):
    async with connected(
        build(framework, ledger=tmp_path / "l.db")[0], elicitation_callback=replying(YES)[0]
    ) as client:
        assert (await follow(client, "isolated", {}))["result"] == "2027-01-02, soup"


async def test_a_question_is_canceled_after_an_hour(tmp_path):
    async with harness(build("sdk")[0]) as test:
        job_id = await test.start("async", DATE)
        await test.settle(job_id)
        await test.advance(3590)
        assert (await test.settle(job_id)).status == "waiting"
        await test.advance(20)
        assert (await test.finish(job_id)).result == "cancel"


@pytest.mark.parametrize("detach", [False, pytest.param(True, marks=pytest.mark.slow)])
async def test_a_question_is_canceled_when_a_stdio_host_leaves(tmp_path, detach):
    async with JobsClient(stdio(tmp_path / "ledger.db", "tests.server.adopting.app", detach=detach)) as client:
        job_id = (await client.start("async", DATE)).job_id
        await snapshot_where(client, job_id, lambda job: job.status == "waiting")
    async with build("sdk", ledger=tmp_path / "ledger.db", concurrency=0)[2] as jobs:
        assert await jobs.result(job_id) == "cancel"


async def test_reports_beside_a_question_follow_it_and_a_handler_may_give_up(server):
    @server.job()
    async def impatient(ctx: Context, job: Job) -> None:
        asking = asyncio.create_task(ctx.elicit("When?", Booking))
        await snapshot_where(server.jobs, job.id, lambda job: job.status == "waiting")
        job.partial("meanwhile", 1)
        asking.cancel()
        await job.step("after", int)

    assert types(await run(server, "impatient"))[2:] == [
        "job.input_required",
        "job.resumed",
        "job.partial",
        "job.completed",
    ]


async def test_a_step_and_a_wait_can_end_while_a_question_is_open(server):
    @server.job()
    async def impatient(ctx: Context, job: Job) -> int:
        asking = asyncio.create_task(ctx.elicit("When?", Booking))
        await snapshot_where(server.jobs, job.id, lambda job: job.status == "waiting")
        await job.step("meanwhile", int)
        await job.sleep("patience", 0.1)
        asking.cancel()
        return job.attempt

    assert await result_of(server, "impatient") == 1


async def test_a_question_is_answered_after_another_wait_of_its_run_has_ended(server):
    slept = asyncio.Event()

    @server.job()
    async def patient(ctx: Context, job: Job) -> str:
        asking = asyncio.create_task(ctx.elicit("When?", Booking))
        await snapshot_where(server.jobs, job.id, lambda job: job.status == "waiting")
        await job.sleep("meanwhile", 0.3)
        slept.set()
        return (await asking).data.date

    async with server.jobs as jobs:
        job_id = (await jobs.submit("patient")).job_id
        await slept.wait()
        await jobs.answer(job_id, {"question-1": YES})
        assert await jobs.result(job_id) == YES["date"]


async def test_an_unknown_level_of_log_is_refused_where_it_is_given(server):
    @server.job()
    async def loud(ctx: Context) -> str:
        with pytest.raises(ValueError, match="one of debug, info") as refused:
            await ctx.session.send_log_message("warn", "Careful")
        return str(refused.value)

    assert "got 'warn'" in await result_of(server, "loud")


async def test_an_answer_is_never_replayed(server):
    seen = []

    @server.job(timeout=600, retries=1)
    async def twice(ctx: Context) -> None:
        for _ in range(2):
            seen.append((await ctx.elicit("When?", Booking)).data.date)

    async with harness(server) as test:
        answers = {f"question-{n}": YES | {"date": str(n)} for n in (1, 3, 4)}
        job_id = await test.start("twice", answers=answers)
        await snapshot_where(server.jobs, job_id, lambda job: job.status == "waiting")
        await test.settle(job_id)
        time_out(server)
        await snapshot_where(server.jobs, job_id, lambda job: job.attempt == 2 or job.status == "running")
        assert (await test.finish(job_id)).status == "completed"
    assert seen == ["1", "3", "4"]


@pytest.mark.parametrize("busy_with", ["asking", "reporting"])
async def test_a_cancel_stops_a_blocking_handler(server, busy_with, endless_cancel):
    began = threading.Event()

    @server.job()
    def endless(ctx: Context) -> None:
        began.set()
        while True:
            anyio.from_thread.run(
                *(ctx.elicit, "When?", Booking) if busy_with == "asking" else (ctx.report_progress, 1)
            )

    async with server.jobs as jobs:
        job_id = (await jobs.submit("endless")).job_id
        await until(began.is_set)
        await jobs.cancel(job_id)
        await snapshot_where(jobs, job_id, lambda job: job.status == "canceled")


@pytest.mark.parametrize(
    ("framework", "use", "cure"),
    [
        ("sdk", lambda ctx: ctx.session.create_message, "Resolve"),
        ("sdk", lambda ctx: ctx.session.list_roots, "Resolve"),
        ("sdk", lambda ctx: ctx.headers, "Resolve"),
        ("fastmcp", lambda ctx: ctx.session, "jobs.submit"),
        ("fastmcp", lambda ctx: ctx.get_state("user"), "jobs.submit"),
        ("fastmcp", lambda ctx: ctx.request_context.request, "jobs.submit"),
    ],
)
async def test_what_needs_the_request_names_the_cure(framework, use, cure, tmp_path):
    _, adopter, jobs = build(framework, ledger=tmp_path / "ledger.db")

    async def uses(ctx=None) -> None:
        use(ctx)

    uses.__annotations__["ctx"] = (Context if framework == "sdk" else fastmcp.Context) | None
    adopter.job()(uses)
    async with jobs:
        error = (await jobs.wait((await jobs.submit("uses")).job_id)).error
    assert error.code == "request_over" and cure in error.hint


@both
async def test_the_caller_behind_a_jobs_context_is_its_owner(framework, tmp_path):
    _, adopter, jobs = build(framework, ledger=tmp_path / "ledger.db")

    async def whoami(ctx) -> str:
        return adopter.owner_of(ctx)

    whoami.__annotations__["ctx"] = Context if framework == "sdk" else fastmcp.Context
    adopter.job()(whoami)
    async with jobs:
        assert await jobs.result((await jobs.submit("whoami", owner="ann")).job_id) == "ann"


async def test_without_steps_a_job_runs_at_most_once(ledger):
    _, adopter, jobs = build("sdk", ledger=ledger, grace=0)

    @adopter.job()
    async def with_job(ctx: Context, job: Job) -> None:
        await ctx.elicit("When?", Booking)

    async with jobs:
        ids = [(await jobs.submit("async", DATE)).job_id, (await jobs.submit("with_job")).job_id]
        for job_id in ids:
            await jobs.wait(job_id)
    async with build("sdk", ledger=ledger, concurrency=0)[2] as jobs:
        once, again = [await jobs.get(job_id) for job_id in ids]
    assert (once.error.code, again.status, again.questions) == ("worker_lost", "running", None)


@both
async def test_exposed_errors_reach_the_caller_masked_and_without_a_retry(framework, tmp_path):
    options = {"ledger": tmp_path / "ledger.db", "secret_key": "a key of quite some length"}
    _, adopter, jobs = build(framework, expose=(OSError,), **options)

    async def convert(token: SecretStr) -> None:
        raise FileNotFoundError(f"File not found: a.mp4?key={token.get_secret_value()}")

    adopter.job("by_default", retries=3)(convert)
    adopter.job("own", expose=FileNotFoundError)(convert)
    adopter.job("hidden", expose=(ValueError,))(convert)
    async with jobs:
        *told, hidden = [
            await jobs.wait((await jobs.submit(tool, {"token": "hunter2"})).job_id)
            for tool in ("by_default", "own", "hidden")
        ]
    assert {(job.error.code, job.error.message, job.attempt) for job in told} == {
        ("tool_error", "File not found: a.mp4?key=**********", 1)
    }
    assert hidden.error.code == "internal_error"
