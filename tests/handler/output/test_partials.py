"""Partial results reach a model, which sees no events."""

import asyncio
import json

import pytest
from mcp import Client

from mcp_jobs import Job, JobError
from tests.support.app import new_server
from tests.support.clients import data
from tests.support.waiting import snapshot_where


@pytest.fixture
async def puppet(ledger):
    """A client, a running job, and a function that has its handler do something."""
    server, orders = new_server(ledger=ledger, limits={"inline": 1000}), asyncio.Queue()

    @server.job(wait=0)
    async def work(job: Job) -> None:
        while True:
            (await orders.get())(job)

    async def do(order, events=1):
        before = (await snapshot_where(server.jobs, job_id, lambda job: job.status == "running")).sequence
        orders.put_nowait(order)
        await snapshot_where(server.jobs, job_id, lambda job: job.sequence >= before + events)

    async with server.jobs:
        job_id = (await server.call_tool("work", {})).structured_content["jobId"]
        yield server, job_id, do


async def wait(server, arguments):
    return await server.call_tool("job_wait", arguments | {"seconds": 0})


async def test_each_wait_brings_what_changed_since_the_one_before(puppet):
    server, job_id, do = puppet
    assert "after" not in (await wait(server, {"jobId": job_id})).structured_content["next"]["arguments"]
    await do(lambda job: (job.partial("one", {"n": 1}), job.write("text", "Hello")), events=2)
    first = await wait(server, {"jobId": job_id})
    assert first.structured_content["partials"] == {"one": {"n": 1}, "text": "Hello"}
    assert '"text":"Hello"' in first.content[0].text
    quiet = (await wait(server, first.structured_content["next"]["arguments"])).structured_content
    assert "partials" not in quiet
    await do(lambda job: job.write("text", " world"))
    assert (await wait(server, quiet["next"]["arguments"])).structured_content["partials"] == {"text": "Hello world"}


async def test_a_wait_brings_2_kb_at_most_and_says_where_the_rest_is(puppet):
    server, job_id, do = puppet
    await do(lambda job: (job.partial("small", 1), job.partial("big", [0] * 2000), job.write("a", "é" * 5000)), 3)
    await do(lambda job: job.write("a", "\n" * 200 + "The end."))
    await do(lambda job: job.write("b", "x" * 1500))
    answer = (await wait(server, {"jobId": job_id})).structured_content
    shown = answer["partials"]
    assert 1900 < len(json.dumps(shown, separators=(",", ":"), ensure_ascii=False).encode()) <= 2000
    assert [*shown] == ["small", "a", "b"] and shown["a"].startswith("…é") and shown["a"].endswith("The end.")
    assert "partials=true" in answer["note"]


async def test_pages_are_of_one_moment_while_the_job_goes_on(puppet):
    server, job_id, do = puppet

    async def page(arguments):
        return (await server.call_tool("job_result", arguments)).structured_content

    assert (await page({"jobId": job_id, "partials": True}))["text"] == "{}"
    await do(lambda job: (job.partial("first", None), job.write("text", "😀" * 1000)), events=2)
    pages = [await page({"jobId": job_id, "partials": True})]
    await do(lambda job: job.partial("first", "changed meanwhile"))
    assert "changed" in (await page({"jobId": job_id, "partials": True}))["text"]
    while "next" in pages[-1]:
        pages.append(await page(pages[-1]["next"]["arguments"]))
    assert len(pages) == 5 and json.loads("".join(each["text"] for each in pages)) == {
        "first": None,
        "text": "😀" * 1000,
    }


@pytest.mark.parametrize("has_some", [True, False])
async def test_every_reply_about_a_failure_says_whether_there_are_some(server, has_some):
    @server.job(wait=20)
    async def fails(job: Job) -> None:
        if has_some:
            job.partial("one", 1)
        raise JobError("down", "It is down.")

    async with Client(server) as client:
        answers = [await client.call_tool("fails")]
        job = {"jobId": answers[0].structured_content["jobId"]}
        answers += [await client.call_tool(tool, job) for tool in ("job_wait", "job_result", "job_cancel")]
        assert (await data(client, "job_result", job | {"partials": True}))["text"] == (
            '{"one":1}' if has_some else "{}"
        )
    for answer in answers:
        for shown in (answer.content[0].text, answer.structured_content.get("note", "")):
            assert ('"partials":true' in shown) == has_some
