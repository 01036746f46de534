"""What a handler finds when it is unwound at a wait, and when it comes to that wait again."""

import asyncio
import functools

import pytest
from mcp.server.mcpserver import Context
from pydantic import SecretStr

from mcp_jobs import BlockingJob, Job, JobError
from mcp_jobs.handler.files import Attach
from mcp_jobs.handler.waits.requests import FindTool, Look
from mcp_jobs.worker.requests import sink
from tests.handler.waits.support import children_where, server_with, started, suspended
from tests.support.app import Confirmation, add, lines, note, passed
from tests.support.driving import refusal, result_of, skip_ahead
from tests.support.waiting import snapshot_where, until

HOUR = 3600


def before_serving(monkeypatch, kind, action):
    serve = sink.SERVED[kind]

    async def served(request, run):
        await action(request)
        return await serve(request, run)

    monkeypatch.setitem(sink.SERVED, kind, served)


async def tidy(effects: str, job: Job) -> None:
    try:
        await job.sleep("nap", HOUR)
        await job.step("use", note, effects, "used")
    finally:
        await job.step("release", note, effects, "released")


def tidy_def(effects: str, job: BlockingJob) -> None:
    try:
        job.sleep("nap", HOUR)
        job.step("use", note, effects, "used")
    finally:
        job.step("release", note, effects, "released")


async def swallowing(effects: str, job: Job) -> None:
    try:
        await job.sleep("nap", HOUR)
    except BaseException:
        return
    note(effects, "used\nreleased")


@pytest.mark.parametrize("handler", [tidy, tidy_def, swallowing])
async def test_a_handler_that_is_being_suspended_runs_no_step_and_gives_no_result(ledger, effects, handler):
    server = server_with(ledger, handler)
    async with server.jobs as jobs:
        job_id = await started(jobs, handler.__name__, {"effects": effects})
        await snapshot_where(jobs, job_id, lambda job: job.waiting_for or job.status == "completed")
        skip_ahead(server, HOUR)
        await jobs.result(job_id)
    assert lines(effects) == ["used", "released"]


async def test_a_child_that_ended_in_time_wins_though_its_parent_runs_late(ledger, gate, monkeypatch):
    async def parent(job: Job) -> str:
        child = asyncio.create_task(job.call("gate", passed, {"gate": str(gate)}))
        limit = asyncio.create_task(job.sleep("limit", HOUR))
        done, pending = await asyncio.wait([child, limit], return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        await job.sleep("once more", HOUR)
        return "late" if limit in done else "in time"

    before_serving(monkeypatch, FindTool, lambda _: asyncio.sleep(0.1))  # as for an isolated run
    server, helper = server_with(ledger, parent, passed, grace=0), server_with(ledger, passed)
    async with server.jobs as jobs:
        job_id = await started(jobs, "parent")
        await suspended(jobs, job_id, "children")
    gate.touch()
    async with helper.jobs:
        await children_where(helper, job_id, lambda children: children[0].status == "completed")
    async with server.jobs as jobs:
        skip_ahead(server, 2 * HOUR)
        await suspended(jobs, job_id, "sleep")
        skip_ahead(server, 2 * HOUR)
        assert await jobs.result(job_id) == "in time"


async def test_many_waits_that_have_come_are_found_by_a_few_looks(server, monkeypatch):
    @server.job()
    async def many(job: Job) -> int:
        await job.receive("go", bool)
        return sum(await asyncio.gather(*(job.receive(str(n), int) for n in range(50))))

    async def count(look):
        read.extend(look.messages)

    read = []
    before_serving(monkeypatch, Look, count)
    async with server.jobs as jobs:
        job_id = await started(jobs, "many")
        await asyncio.gather(*(jobs.send(job_id, str(n), n) for n in range(50)))
        await jobs.send(job_id, "go", True)
        assert await jobs.result(job_id) == sum(range(50))
    assert len(read) < 4 * 50


async def test_a_loop_that_repeats_a_failed_wait_is_told_so_and_blocks_nobody(server):
    @server.job()
    async def insists(job: Job) -> list[str]:
        codes, turns = [], []
        while len(codes) < 3:
            asyncio.get_running_loop().call_soon(turns.append, 1)
            try:
                await job.receive("ci", dict, timeout=0)
            except JobError as error:
                codes.append(error.code)
            assert len(turns) == len(codes)
        return codes

    assert await result_of(server, "insists") == ["unanswered", "duplicate_step", "duplicate_step"]


async def test_a_map_whose_list_has_become_empty_is_a_conflict(ledger):
    server = server_with(ledger, add, concurrency=1)

    @server.job()
    async def drains(job: Job) -> list[int]:
        return await job.map("all", add, [{"a": 1, "b": 1}] if job.attempt == 1 else [])

    assert (await refusal(result_of(server, "drains"))).code == "conflict"


async def test_a_child_gets_all_that_a_generator_yields(server):
    @server.job()
    async def total(numbers: list[int], more: dict[str, list[int]]) -> int:
        return sum(numbers) + sum(more["odd"])

    @server.job()
    async def lazy(job: Job) -> int:
        return await job.call("sum", total, {"numbers": (n for n in (2, 4)), "more": {"odd": map(int, "13")}})

    assert await result_of(server, "lazy") == 10


async def test_a_blocking_handlers_generator_may_take_steps(server):
    @server.job()
    async def total(numbers: list[int]) -> int:
        return sum(numbers)

    @server.job()
    def lazy(job: BlockingJob) -> list[int]:
        one = job.call("one", total, {"numbers": (job.step(f"number {n}", int, n) for n in "12")})
        return [one, *job.map("more", total, ({"numbers": job.step(f"list {n}", list, (n, n))} for n in (3, 4)))]

    assert await result_of(server, "lazy") == [3, 6, 8]


async def test_a_childs_secret_may_differ_from_run_to_run_also_if_it_is_given_as_text(ledger):
    server = server_with(ledger, secret_key="k" * 20, concurrency=1)

    @server.job()
    async def uses(token: SecretStr) -> str:
        return token.get_secret_value()[::-1]

    @server.job()
    async def rotates(job: Job) -> list:
        return [await job.call("use", uses, {"token": f"token-{job.attempt}"}), job.attempt]

    assert await result_of(server, "rotates") == ["1-nekot", 2]


async def test_a_child_may_be_named_by_a_decorator_around_it(server):
    def logged(fn):
        return functools.wraps(fn)(lambda *args: fn(*args))

    wrapped = logged(server.job()(add))

    @server.job()
    async def parent(job: Job) -> int:
        return await job.call("sum", wrapped, {"a": 1, "b": 2})

    assert await result_of(server, "parent") == 3


async def test_a_suspension_does_not_cut_an_attachment_short(ledger, tmp_path, monkeypatch):
    server = server_with(ledger, files=tmp_path / "files")

    @server.job()
    async def shows(job: Job) -> None:
        await asyncio.gather(job.attach(b"draft", "draft.txt"), job.receive("approved", bool))

    before_serving(monkeypatch, Attach, lambda _: asyncio.sleep(0.3))
    async with server.jobs as jobs:
        job = await suspended(jobs, await started(jobs, "shows"), "message")
        assert [file.name for file in job.files or ()] == ["draft.txt"]


async def test_a_blocking_job_that_waits_on_the_event_loop_is_told_so(server):
    @server.job()
    def mixed(job: BlockingJob) -> str:
        async def fetch():
            job.throttle("api", 10)

        with pytest.raises(RuntimeError) as raised:
            job.step("fetch", fetch)
        return str(raised.value)

    assert "plain `def`" in await result_of(server, "mixed")


async def test_a_suspension_does_not_withdraw_a_question_that_is_asked_in_place(server, monkeypatch):
    @server.job()
    async def asks(ctx: Context, job: Job) -> str:
        listening = asyncio.create_task(job.receive("ci", int))
        answer = await ctx.elicit("Go?", Confirmation)
        listening.cancel()
        return answer.action

    async def count(look):
        looks.append(look)

    looks = []
    before_serving(monkeypatch, Look, count)
    async with server.jobs as jobs:
        job = await jobs.wait(await started(jobs, "asks"))
        await until(lambda: len(looks) > 1)  # a run that was suspended would look no more
        await jobs.answer(job.job_id, {key: {"ok": True} for key in job.questions})
        assert await jobs.result(job.job_id) == "accept"
