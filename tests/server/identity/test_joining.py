"""A call joins a twin only if it can be a retry of the twin's call. `tests/laws/identity` tries many more orders."""

import asyncio
import itertools
from contextlib import suppress
from typing import Annotated

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver import Resolve

from tests.server.adopting.app import build
from tests.server.adopting.test_context import both, connected
from tests.support.app import lines, new_server, passed
from tests.support.clients import Bearer, data
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine, calls that are sent at once may arrive more than a second apart."""
    monkeypatch.setattr("mcp_jobs.core.api.open_calls.PARALLEL_WITHIN", 3600)


async def given_up(call, once):
    task = asyncio.create_task(call)
    await until(once)
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


@both
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_parallel_calls_are_as_many_jobs(framework, mode, tmp_path):
    server, adopter, _ = build(framework, ledger=tmp_path / "ledger.db")
    numbers, all_began = itertools.count(), asyncio.Barrier(3)

    @adopter.job(wait=20)
    async def new_voucher():
        await all_began.wait()
        return next(numbers)

    async with connected(server, mode=mode) as client:
        replies = await asyncio.gather(*(client.call_tool("new_voucher") for _ in range(3)))
    assert sorted([block.text for block in reply.content] for reply in replies) == [["0"], ["1"], ["2"]]


async def test_an_answered_call_is_not_joined_while_one_that_was_made_with_it_is_open(server, gate):
    @server.job()
    async def new_voucher() -> None:
        await passed(gate)

    async with Client(server) as client:
        first, second = (asyncio.create_task(data(client, "new_voucher", wait=wait)) for wait in (0, 20))
        first = await first
        third = await data(client, "new_voucher", wait=0)
        gate.touch()
        await second
        assert third["jobId"] != first["jobId"] and len(await server.jobs.list()) == 3


@pytest.mark.parametrize(("mode", "has_token"), [("auto", True), ("legacy", False)])
async def test_over_http_a_call_that_does_not_wait_stays_open_for_its_twins(
    mode, has_token, tmp_path, gate, monkeypatch
):
    monkeypatch.setattr("mcp_jobs.server.tools.calls.TIME_FOR_TWINS_OVER_HTTP", 3600)
    server, began = new_server(ledger=tmp_path / "ledger.db", auth=has_token), []

    @server.job(wait=0)
    async def new_voucher() -> None:
        began.append(1)
        await passed(gate)

    app = server.streamable_http_app(json_response=True)
    async with (
        app.router.lifespan_context(app),
        httpx2.AsyncClient(transport=httpx2.ASGITransport(app), auth=Bearer("token:app:ada:")) as http,
        Client(streamable_http_client("http://127.0.0.1:8000/mcp", http_client=http), mode=mode) as client,
    ):
        first = asyncio.create_task(data(client, "new_voucher"))
        await until(lambda: began)
        second = asyncio.create_task(data(client, "new_voucher"))
        await until(lambda: len(began) == 2 or second.done())
        gate.touch()
        assert (await first)["jobId"] != (await second)["jobId"]


async def test_a_call_that_has_been_open_for_a_while_is_joined_and_the_answer_says_so(server, gate, monkeypatch):
    monkeypatch.setattr("mcp_jobs.core.api.open_calls.PARALLEL_WITHIN", 0)

    arrived = []

    @server.job(wait=20)
    async def untyped(call: Annotated[None, Resolve(lambda: arrived.append(1))]):
        await passed(gate)
        return "done"

    async with Client(server) as client:
        calls = asyncio.gather(client.call_tool("untyped"), client.call_tool("untyped"))
        await until(lambda: len(arrived) == 2)
        await client.call_tool("untyped", meta={"mcp-jobs/wait": 0})
        gate.touch()
        first, second = sorted([[block.text for block in reply.content] for reply in await calls], key=len)
    assert first == ["done"] and second[0] == "done" and "joined" in second[1]


@pytest.mark.parametrize(("between", "joins"), [("deploy", False), ("take_down", False), ("report", True)])
@pytest.mark.parametrize("was_answered", [True, False])
async def test_another_wish_in_between_ends_the_joining_of_an_answered_call(server, gate, between, joins, was_answered):
    async def handler(version: str) -> None:
        await passed(gate)

    for tool, key in {"deploy": "live", "take_down": "live", "report": None}.items():
        server.job(tool, exclusive=key, wait=0.01)(handler)
    async with Client(server, mode="legacy") as client:
        call = data(client, "deploy", {"version": "v1"}, wait=0.01 if was_answered else 20)
        await (call if was_answered else given_up(call, once=server.jobs.list))
        [first] = await server.jobs.list()
        await data(client, between, {"version": "v2"})
        again = await data(client, "deploy", {"version": "v1"})
        gate.touch()
    if joins or not was_answered:
        assert again["jobId"] == first.job_id and "joined" in again["note"]
    else:
        assert again["jobId"] != first.job_id and f"still running, as {first.job_id}" in again["note"]


async def test_an_anonymous_callers_repeat_joins_within_its_connection(http, gate, effects):
    arguments = {"gate": str(gate), "effects": effects}
    async with Client(http.url, mode="legacy") as client, Client(http.url, mode="legacy") as stranger:
        first, again = [await data(client, "gated", arguments, wait=0) for _ in range(2)]
        other = await data(stranger, "gated", arguments, wait=0)
        gate.touch()
    assert first["jobId"] == again["jobId"] != other["jobId"] and "note" not in other
    await until(lambda: lines(effects).count("second") == 2)
