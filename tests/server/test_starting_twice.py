import asyncio
import contextlib

from mcp import Client

from tests.support.app import build, gated, lines, token_of
from tests.support.clients import Bearer, data
from tests.support.waiting import until


async def test_a_call_repeated_after_the_host_gave_up_joins_the_first_job(ledger, gate, effects):
    async with Client(build(ledger=ledger), mode="legacy") as client:
        first = asyncio.create_task(data(client, "gated", {"gate": str(gate), "effects": effects}, wait=20))
        await until(lambda: lines(effects))
        first.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await first
        second = await data(client, "gated", {"effects": effects, "gate": str(gate)})
        gate.touch()
        assert (await data(client, "job_wait", {"jobId": second["jobId"]}))["status"] == "completed"
        assert len((await data(client, "job_list"))["jobs"]) == 1
        assert lines(effects) == ["run 1", "first", "second"]
        assert (await data(client, "gated", {"effects": effects, "gate": str(gate)}))["jobId"] != second["jobId"]


async def test_a_default_means_the_same_whether_or_not_it_is_sent(ledger, gate):
    async with Client(build(ledger=ledger, concurrency=0)) as client:
        calls = [{"gate": "a"}, {"gate": "a", "effects": ""}, {"gate": "b"}]
        first, same, other = [(await data(client, "gated", arguments))["jobId"] for arguments in calls]
    assert first == same != other


async def test_a_job_that_is_being_canceled_is_not_joined(server, endless_cancel):
    began, release = asyncio.Event(), asyncio.Event()

    @server.job(wait=0)
    async def slow_to_stop() -> str:
        try:
            began.set()
            await release.wait()
        finally:
            await release.wait()
        return "through"

    async with Client(server) as client:
        first = (await data(client, "slow_to_stop"))["jobId"]
        await began.wait()
        await data(client, "job_cancel", {"jobId": first})
        second = (await data(client, "slow_to_stop"))["jobId"]
        assert (await server.jobs.get(first)).status == "running"
        release.set()
        assert (await server.jobs.wait(first)).status == "canceled"
        assert await server.jobs.result(second) == "through"


async def test_without_dedupe_each_call_is_a_job_unless_it_has_the_same_key(server):
    server.job(dedupe=False, wait=0)(gated)
    async with Client(server) as client:
        calls = [{}, {}, {"idempotencyKey": "k"}, {"idempotencyKey": "k"}]
        ids = [(await data(client, "gated", {"gate": "shut"}, **meta))["jobId"] for meta in calls]
        for job_id in ids:
            await server.jobs.cancel(job_id)
    assert len(set(ids)) == 3 and ids[2] == ids[3]


async def test_two_users_of_one_oauth_client_share_neither_arguments_nor_a_key(guarded, gate):
    ids = set()
    for user in ("twin-1", "twin-2"):
        async with Client(guarded.url, auth=Bearer(token_of(user))) as client:
            metas = [{}, {"idempotencyKey": "k"}]
            mine = {(await data(client, "gated", {"gate": str(gate)}, **meta))["jobId"] for meta in metas}
            assert {job["jobId"] for job in (await data(client, "job_list"))["jobs"]} == mine
            ids |= mine
    gate.touch()
    assert len(ids) == 4


async def test_a_key_names_one_job_even_after_its_end_and_conflicts_with_other_arguments(ledger):
    server = build(ledger=ledger)
    async with Client(server) as client:
        meta = {"mcp-jobs/idempotencyKey": "k"}
        first, again = [await client.call_tool("add", {"a": 1, "b": 2}, meta=meta) for _ in range(2)]
        assert first == again and again.structured_content == {"result": 3}
        assert (await server.jobs.submit("add", {"a": 1, "b": 2}, key="k")).job_id == first.meta["mcp-jobs/jobId"]
        assert (await data(client, "add", {"a": 9, "b": 2}, idempotencyKey="k"))["error"]["code"] == "conflict"
        assert (await data(client, "add", {"a": 9, "b": 2}, idempotencyKey=7))["error"]["code"] == "invalid_arguments"


async def test_fifty_starts_that_race_from_two_processes_make_one_job(ledger, processes, gate, effects):
    servers = [processes(ledger, wait=False, owner="me") for _ in range(2)]
    async with contextlib.AsyncExitStack() as stack:
        urls = [server.wait_until_listening().url for server in servers] * 5
        clients = [await stack.enter_async_context(Client(url, mode="legacy")) for url in urls]
        for meta, times in (({"idempotencyKey": "the key"}, 5), ({}, 1)):  # without a key, one on each connection
            arguments = {"gate": str(gate), "effects": effects + str(len(meta))}
            answers = await asyncio.gather(*(data(client, "gated", arguments, **meta) for client in clients * times))
            assert len({answer["jobId"] for answer in answers}) == 1
        assert len((await data(clients[0], "job_list"))["jobs"]) == 2


async def test_callers_who_cannot_be_told_apart_never_share_a_job(http, guarded, gate):
    for client in (Client(http.url), Client(guarded.url, auth=Bearer(token_of("")))):
        async with client:
            first, second = [await data(client, "gated", {"gate": str(gate)}) for _ in range(2)]
            assert first["jobId"] != second["jobId"]
            assert (await data(client, "job_list")) == {"jobs": []}
            guessable = await data(client, "gated", {"gate": str(gate)}, idempotencyKey="order-7")
            assert "22 characters" in guessable["error"]["message"]
    gate.touch()
    assert guarded.log.read_text().count("no subject") == 1


async def test_past_the_quota_a_call_is_refused_but_a_repeat_and_a_script_are_not(ledger):
    server = build(ledger=ledger, concurrency=0, limits={"unfinished_per_owner": 2})
    async with Client(server) as client:
        first, second, third = [await data(client, "gated", {"gate": gate}) for gate in "abc"]
        assert third["error"]["code"] == "limit_exceeded" and "unfinished_per_owner" in third["error"]["message"]
        assert (await data(client, "gated", {"gate": "b"}))["jobId"] == second["jobId"]
        await server.jobs.cancel((await server.jobs.submit("gated", {"gate": "d"})).job_id)
        await server.jobs.cancel(first["jobId"])
        assert (await data(client, "gated", {"gate": "c"}))["status"] == "pending"
