import asyncio
from datetime import date

import pytest
from mcp import Client
from pydantic import BaseModel, SecretStr

from mcp_jobs import Job, JobError
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.retry import retry
from tests.handler.waits.support import children_of, children_where, server_with, started, suspended
from tests.support.app import add, confirm, lines, note, passed, refuse
from tests.support.clients import data
from tests.support.driving import events_of, of_type, payloads_of, refusal, result_of, runtime_of, skip_ahead
from tests.support.waiting import snapshot_where, until


class Day(BaseModel):
    on: date


async def day(number: int) -> Day:
    return Day(on=date(2027, 1, number))


async def item(number: int, job: Job, effects: str = "", waits: bool = False) -> int:
    await job.step("note", note, effects, number)
    if number < 0 or (waits and not await job.receive("go", bool)):
        raise JobError("bad_item", f"Item {number} is bad.", "Leave it out.")
    return number * 2


async def fan(numbers: list[int], job: Job, options: dict | None = None, each: dict | None = None) -> list:
    job.progress(10, stage="Fanning")
    results = await job.map("all", item, [{"number": n, **(each or {})} for n in numbers], **options or {})
    return [result.code if isinstance(result, JobError) else result for result in results]


async def nest(depth: int, job: Job, leaf: str = "confirm") -> bool:
    return await (job.call("down", nest, {"depth": depth - 1, "leaf": leaf}) if depth else job.call("leaf", leaf))


async def test_a_child_runs_once_on_the_parents_only_slot_and_returns_its_type(ledger):
    server = server_with(ledger, concurrency=1)
    server.job(listed=False)(day)

    @server.job()
    async def parent(job: Job) -> list[str]:
        first, second = await job.call("one", day, {"number": 1}), await job.call("two", "day", {"number": 2})
        return [first.on.strftime("%a"), second.on.strftime("%a")]

    async with Client(server) as client:
        jobs = server.jobs
        job_id = await started(jobs, "parent")
        assert await jobs.result(job_id) == ["Fri", "Sat"]
        children = await children_of(server, job_id)
        assert [(child.parent_id, child.status) for child in children] == [(job_id, "completed")] * 2
        assert [event.reason for event in of_type(await events_of(jobs, job_id), "job.suspended")] == ["children"] * 2
        assert [job.job_id for job in await jobs.list()] == [job_id]
        assert "day" not in [tool.name for tool in (await client.list_tools()).tools]
        assert (await client.call_tool("day", {"number": 1})).is_error


async def test_a_map_counts_its_children_and_keeps_their_order(ledger):
    server = server_with(ledger, item, fan, limits={"unfinished_per_owner": 1})
    async with server.jobs as jobs:
        job_id = await started(
            jobs, "fan", {"numbers": [1, 2, 3, 4], "options": {"progress_to": 90}, "each": {"waits": True}}
        )
        assert (await suspended(jobs, job_id, "children")).message == "0 of 4"
        children = await children_of(server, job_id)
        await jobs.send(children[3].job_id, "go", True)
        job = await snapshot_where(jobs, job_id, lambda job: job.message == "1 of 4")
        assert (job.percentage, job.stage, job.waiting_for, job.attempt) == (30, "Fanning", "children", 1)
        for child in children[:3]:
            await jobs.send(child.job_id, "go", True)
        assert await jobs.result(job_id) == [2, 4, 6, 8]
        assert await result_of(server, "fan", {"numbers": []}) == []
        assert await result_of(server, "fan", {"numbers": [*range(1100)]}) == [*range(0, 2200, 2)]


async def test_the_first_failure_cancels_the_rest_unless_errors_are_collected(ledger):
    server = server_with(ledger, item, fan)
    async with server.jobs as jobs:
        job_id = await started(jobs, "fan", {"numbers": [1, -2, 3], "each": {"waits": True}})
        error = await refusal(jobs.result(job_id))
        assert error.to_wire() == {"code": "bad_item", "message": "Item -2 is bad.", "hint": "Leave it out."}
        children = await children_where(server, job_id, lambda children: all(child.ended for child in children))
        assert [child.status for child in children] == ["canceled", "failed", "canceled"]
        collected = {"numbers": [1, -2, 3], "options": {"errors": "collect"}}
        assert await result_of(server, "fan", collected) == [2, "bad_item", 6]


async def test_a_maps_concurrency_counts_suspended_children_too(ledger):
    server = server_with(ledger, item, fan)
    async with server.jobs as jobs:
        job_id = await started(
            jobs, "fan", {"numbers": [*range(5)], "options": {"concurrency": 2}, "each": {"waits": True}}
        )
        for done in range(5):
            begun = min(done + 2, 5)
            children = await children_where(server, job_id, lambda children, last=begun - 1: children[last].waiting_for)
            assert [child.status for child in children[begun:]] == ["pending"] * (5 - begun)
            await jobs.send(children[done].job_id, "go", True)
            await jobs.result(children[done].job_id)
        assert await jobs.result(job_id) == [0, 2, 4, 6, 8]


async def test_gathered_calls_and_a_long_loop_of_them(ledger):
    server = server_with(ledger, add, refuse, concurrency=3)

    @server.job()
    async def many(job: Job) -> int:
        total = sum(await asyncio.gather(*(job.call(f"g{n}", add, {"a": n, "b": 0}) for n in range(40))))
        for n in range(40):
            with pytest.raises(JobError, match="no_stock"):
                await job.call(f"bad{n}", refuse)
            total = await job.call(f"s{n}", add, {"a": total, "b": 1})
        return total

    async with server.jobs as jobs:
        job_id = await started(jobs, "many")
        assert await jobs.result(job_id) == sum(range(40)) + 40
        assert len(await children_of(server, job_id)) == 120


async def test_a_grandchilds_question_is_asked_and_answered_on_the_root(ledger):
    server = server_with(ledger, nest, confirm)
    async with Client(server) as client:
        job = await server.jobs.wait(await started(server.jobs, "nest", {"depth": 1}))
        [(key, question)] = job.questions.items()
        assert (job.status, question.message) == ("waiting", "Are you sure?")
        wrong = await refusal(server.jobs.answer(job.job_id, {key: {"ok": "perhaps"}}))
        assert wrong.code == "invalid_arguments"
        await data(client, "job_answer", {"jobId": job.job_id, "answers": {key: {"ok": True}}})
        assert await server.jobs.result(job.job_id) is True


async def test_a_parents_end_cancels_its_whole_tree_which_expires_with_it(ledger, effects):
    server = server_with(ledger, nest, retention=1000)
    server.job(cleanup=lambda job: note(effects, "cleaned"))(confirm)
    async with server.jobs as jobs:
        root = await jobs.wait(await started(jobs, "nest", {"depth": 1}))
        [child] = await children_of(server, root.job_id)
        [leaf] = await children_of(server, child.job_id)
        await jobs.send(leaf.job_id, "unread", 1)
        await jobs.cancel(root.job_id)
        assert [(await jobs.get(job.job_id)).status for job in (child, leaf)] == ["canceled"] * 2
        await until(lambda: lines(effects))
        skip_ahead(server, 1001)
        fetch = runtime_of(server).ledger.database.fetch

        async def all_is_gone():
            return not any([await fetch(f"SELECT 1 FROM {t}") for t in ("jobs", "payloads", "events", "messages")])

        await until(all_is_gone)


async def test_no_child_expires_before_its_parent(ledger):
    server = server_with(ledger, item, fan, add, retention=1000)
    async with server.jobs as jobs:
        job_id = await started(jobs, "fan", {"numbers": [1, 2], "each": {"waits": True}})
        first, second = await children_where(server, job_id, len)
        await jobs.send(first.job_id, "go", True)
        await jobs.result(first.job_id)
        await jobs.result(witness := await started(jobs, "add", {"a": 1, "b": 1}))
        skip_ahead(server, 1001)

        async def witness_has_expired():
            return await runtime_of(server).ledger.job(witness) is None

        await until(witness_has_expired)
        await jobs.send(second.job_id, "go", True)
        assert await jobs.result(job_id) == [2, 4]


async def test_mistakes_are_refused_before_any_child_starts(ledger):
    server = server_with(ledger, add, secret_key="k" * 20, limits={"children": 5})

    @server.job()
    async def plain(text: str) -> None: ...

    @server.job()
    async def clumsy(job: Job) -> list[str]:
        await job.call("used", add, {"a": 1, "b": 2})
        said = []
        for mistake in (
            lambda: job.call("used", add, {"a": 1, "b": 3}),
            lambda: job.call("k", "nobody"),
            lambda: job.call("k", refuse),
            lambda: job.call("k", add(1, 2)),
            lambda: job.map("k", add, [{"a": 1, "b": 2}, {"a": "x"}]),
            lambda: job.map("k", add, [1, 2]),
            lambda: job.map("k", add, ({"a": n, "b": 0} for n in range(10**9))),
            lambda: job.map("k", add, [{"a": 1, "b": 2}] * 5),
            lambda: job.map("k", add, [], errors="ignore"),
            lambda: job.call("k", plain, {"text": SecretStr("hunter2")}),
        ):
            with pytest.raises((JobError, TypeError, ValueError)) as raised:
                await mistake()
            said.append(str(raised.value))
        return said

    causes = ["conflict", "'nobody'", "listed=False", "function or its name", "index 1", "Name them", "`children`"]
    causes += ["`children`", "`errors`", "SecretStr"]
    async with server.jobs as jobs:
        job_id = await started(jobs, "clumsy")
        for cause, words in zip(causes, await jobs.result(job_id), strict=True):
            assert cause in words
        assert len(await children_of(server, job_id)) == 1


async def test_a_tree_stops_at_its_depth(ledger):
    server = server_with(ledger, nest, limits={"depth": 3})
    server.job("yes")(lambda: True)
    assert await result_of(server, "nest", {"depth": 2, "leaf": "yes"}) is True
    assert "`depth`" in (await refusal(result_of(server, "nest", {"depth": 3, "leaf": "yes"}))).message


async def test_a_child_has_its_parents_owner_and_gets_a_secret_encrypted(ledger, gate):
    server = server_with(ledger, secret_key="k" * 20)

    @server.job()
    async def child(token: SecretStr, job: Job) -> str:
        await passed(str(gate))
        return f"{job.owner} {token.get_secret_value()[::-1]}"

    @server.job()
    async def parent(token: SecretStr, job: Job) -> str:
        return await job.call("child", child, {"token": token})

    async with server.jobs as jobs:
        job_id = await started(jobs, "parent", {"token": "hunter2"}, owner="ann")
        [running] = await children_where(server, job_id, len)
        for each in (job_id, running.job_id):
            assert b"hunter2" not in b"".join((await payloads_of(server, each)).values())
        assert (await refusal(jobs.get(running.job_id, owner="bob"))).code == "not_found"
        gate.touch()
        assert await jobs.result(job_id) == "ann 2retnuh"


async def test_a_retry_keeps_completed_children_and_messages(ledger, effects):
    server = server_with(ledger, item, public_url="https://jobs.example")

    @server.job()
    async def parent(job: Job) -> list:
        url = await job.step("url", job.callback_url, "ci")
        each = [{"number": n, "effects": effects, "waits": n == 2} for n in range(3)]
        return [await job.map("all", item, each), await job.receive("ci", str), url == job.callback_url("ci")]

    async with server.jobs as jobs:
        job_id = await started(jobs, "parent")
        children = await children_where(server, job_id, lambda children: children[0].ended and children[1].ended)
        await jobs.send(job_id, "ci", "early")
        await jobs.send(children[2].job_id, "go", False)
        await refusal(jobs.result(job_id))
        operator = Operator(runtime_of(server).ledger, None)
        assert job_id in (await refusal(retry(operator, children[2].job_id))).hint
        again = (await retry(operator, job_id)).job.id
        runtime_of(server).ledger.claim_soon()
        await jobs.send((await children_where(server, again, len))[2].job_id, "go", True)
        assert await jobs.result(again) == [[0, 2, 4], "early", True]
    assert sorted(lines(effects)) == ["0", "1", "2", "2"]
