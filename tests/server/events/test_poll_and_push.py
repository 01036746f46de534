import asyncio
import random

import jsonschema
import pytest
from mcp import MCPError

from mcp_jobs import EVERYONE, JobError
from mcp_jobs.ledger.events import selection
from mcp_jobs.ledger.retention import sweep
from mcp_jobs.model.errors import LedgerError
from tests.server.events.wire import ADA, BOB, Caller, Line, OrderPaid, error_of, numbers, on_sqlite, serving
from tests.support.waiting import until

WEEK = 7 * 24 * 3600


async def drain(caller, name, cursor=None, arguments=None, **more):
    events = []
    while True:
        page = await caller.poll(name, cursor, arguments, **more)
        assert not page["truncated"]
        events, cursor = events + page["events"], page["cursor"]
        if not page["hasMore"]:
            return events, cursor


async def expire_everything(site):
    site.ledger.skew += WEEK + 60
    while await sweep(site.ledger, WEEK):
        pass


async def test_every_listed_event_is_delivered_in_its_listed_schema(site):
    listed = {event["name"]: event for event in (await site.ada.request("events/list"))["events"]}
    cursors = {name: (await site.ada.poll(name))["cursor"] for name in listed}
    await site.finish("chatter", count=1)
    await site.finish("refuse")
    await site.jobs.cancel(await site.finish("confirm"))
    await site.jobs.resource_updated("resource:feed")
    await site.pay(1, lines=[Line(sku="a")])
    seen = {}
    for name, descriptor in listed.items():
        assert descriptor["delivery"] == ["poll", "push", "webhook"]
        jsonschema.validate({}, descriptor["inputSchema"])
        events, _ = await drain(site.ada, name, cursors[name])
        seen[name] = {event["data"]["type"] for event in events}
        for event in events:
            assert (event["name"], event["eventId"]) == (name, event["data"]["eventId"])
            jsonschema.validate(event["data"], descriptor["payloadSchema"])
    assert seen.pop("job.finished") == {"job.completed", "job.failed", "job.canceled"}
    assert seen.pop("job.event") >= {"job.created", "job.started", "job.partial", "job.input_required", "job.failed"}
    plain = ["job.completed", "job.failed", "job.canceled", "job.input_required", "resource.updated", "order.paid"]
    assert seen == {name: {name} for name in plain}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**events[0]["data"], "data": {"number": 1, "lines": [{}]}}, descriptor["payloadSchema"])


async def test_no_cursor_means_from_now_except_for_one_job(site):
    job_id = await site.finish()
    assert (await site.ada.poll("job.finished"))["events"] == []
    assert (await site.ada.poll("job.finished", None, {"jobId": job_id, "replay": False}))["events"] == []
    [end], cursor = await drain(site.ada, "job.finished", None, {"jobId": job_id})
    assert (end["data"]["type"], end["data"]["jobId"]) == ("job.completed", job_id)
    assert (await site.ada.poll("job.finished", cursor, {"jobId": job_id}))["events"] == []
    async with site.ada.stream("job.finished", arguments={"jobId": job_id}) as take:
        await take("active")
        assert (await take("event"))["data"] == end["data"]


async def test_the_tool_argument_filters(site):
    cursor = (await site.ada.poll("job.finished", None, {"tool": "refuse"}))["cursor"]
    _, wanted = await site.finish("add"), await site.finish("refuse")
    events, _ = await drain(site.ada, "job.finished", cursor, {"tool": "refuse"})
    assert [event["data"]["jobId"] for event in events] == [wanted]


@pytest.mark.parametrize(("window", "page_size"), [(3, 100), (5000, 4), (7, 2)])
async def test_any_paging_gives_each_event_once_in_its_feeds_order(site, monkeypatch, window, page_size):
    monkeypatch.setattr(selection, "WINDOW", window)
    cursor, chance = (await site.ada.poll("order.paid"))["cursor"], random.Random(window)
    audiences = [chance.choice([ADA, BOB, EVERYONE]) for _ in range(40)]
    for number, to in enumerate(audiences):
        await asyncio.gather(site.pay(number, to=to), site.jobs.resource_updated("r:x", to=chance.choice(audiences)))
    found = numbers((await drain(site.ada, "order.paid", cursor, maxEvents=page_size))[0])
    assert sorted(found) == [number for number, to in enumerate(audiences) if to != BOB]
    for feed in (ADA, EVERYONE):
        assert [n for n in found if audiences[n] == feed] == [n for n in sorted(found) if audiences[n] == feed]
    job_id = await site.finish("chatter", count=12)
    events, _ = await drain(site.ada, "job.event", None, {"jobId": job_id}, maxEvents=page_size)
    assert [event["data"]["sequence"] for event in events] == list(range(1, 16))


@on_sqlite
async def test_a_poll_of_large_events_comes_in_pages_that_clients_accept(site):
    cursor = (await site.ada.poll("order.paid"))["cursor"]
    await site.pay(*range(5), note="x" * 200_000)
    assert numbers((await site.ada.poll("order.paid", cursor))["events"]) == [0, 1]
    assert numbers((await drain(site.ada, "order.paid", cursor))[0]) == [0, 1, 2, 3, 4]


async def test_a_cursor_works_on_another_replica_and_after_a_restart(ledger):
    async with serving(ledger) as first:
        cursor = (await first.ada.poll("order.paid"))["cursor"]
        await first.pay(1)
    async with serving(ledger) as second, serving(ledger) as third:
        assert numbers((await drain(second.ada, "order.paid", cursor))[0]) == [1]
        async with second.ada.stream("order.paid", cursor=cursor) as take:
            await take("active")
            await third.pay(2)
            assert numbers([await take("event"), await take("event")]) == [1, 2]


async def test_a_cursor_older_than_retention_is_told_of_the_gap_once(site):
    stale = (await site.ada.poll("order.paid"))["cursor"]
    await site.pay(1)
    _, current = await drain(site.ada, "order.paid", stale)
    await expire_everything(site)
    await site.pay(2)
    page = await site.ada.poll("order.paid", stale)
    assert (page["truncated"], numbers(page["events"])) == (True, [2])
    assert (await drain(site.ada, "order.paid", page["cursor"]))[0] == []
    assert numbers((await drain(site.ada, "order.paid", current))[0]) == [2]
    async with site.ada.stream("order.paid", cursor=stale) as take:
        assert (await take("active"))["truncated"]
        assert numbers([await take("event")]) == [2]


async def test_an_expired_job_is_a_gap_only_for_a_reader_who_missed_its_end(site):
    job = {"jobId": await site.finish()}
    partway = (await site.ada.poll("job.event", None, job, maxEvents=1))["cursor"]
    _, at_end = await drain(site.ada, "job.event", None, job)
    await expire_everything(site)
    assert (await site.ada.poll("job.event", partway, job))["truncated"]
    assert not (await site.ada.poll("job.event", at_end, job))["truncated"]
    assert "no job" in (await error_of(site.ada.poll("job.event", None, job))).message


async def test_a_cursor_from_ahead_of_a_restored_ledger_is_a_gap(site, tmp_path):
    async with serving(tmp_path / "before.db") as before:
        await before.pay(1, 2, 3)
        cursor = (await before.ada.poll("order.paid"))["cursor"]
    page = await site.ada.poll("order.paid", cursor)
    await site.pay(4)
    assert page["truncated"] and numbers((await drain(site.ada, "order.paid", page["cursor"]))[0]) == [4]


async def test_max_age_passes_over_old_events_and_says_so(site):
    cursor = (await site.ada.poll("order.paid"))["cursor"]
    await site.pay(*range(150))
    site.ledger.skew += 3600
    await site.pay(999)
    page = await site.ada.poll("order.paid", cursor, maxAgeMs=600_000)
    assert (page["truncated"], numbers(page["events"])) == (True, [999])
    assert len((await drain(site.ada, "order.paid", cursor, maxAgeMs=7_200_000))[0]) == 151


async def test_a_stream_beats_with_a_cursor_that_passes_unwanted_events(site):
    async with site.ada.stream("order.paid", heartbeatMs=100) as take:
        active = await take("active")
        assert active["heartbeatMs"] == 100 and active["_meta"] == {"io.modelcontextprotocol/subscriptionId": 7}
        await site.finish()
        now = (await site.ada.poll("order.paid"))["cursor"]
        while (await take("heartbeat"))["cursor"] != now:
            pass
        [published] = await site.pay(1)
        event = await take("event")
    assert now != active["cursor"]
    assert event["eventId"] == published.event_id and event["data"]["data"] == {"number": 1, "note": None, "lines": []}
    assert (await site.ada.poll("order.paid", event["cursor"]))["events"] == []


@on_sqlite
async def test_a_stream_rides_out_a_ledger_fault(site, monkeypatch):
    async def fail_once(*arguments):
        monkeypatch.undo()
        raise LedgerError("The ledger is away.", "Wait.")

    async with site.ada.stream("order.paid", heartbeatMs=100) as take:
        await take("active")
        monkeypatch.setattr("mcp_jobs.core.api.feeds.Feeds.read", fail_once)
        assert "away" in (await take("error"))["error"]["message"]
        await site.pay(1)
        assert numbers([await take("event")]) == [1]


@on_sqlite
async def test_a_stream_is_freed_when_its_client_leaves_and_ends_when_the_server_stops(site):
    runtime = site.server.jobs._core.runtime
    async with site.ada.stream("order.paid") as take:
        await take("active")
        assert runtime.wakeups.awaited
    await until(lambda: not runtime.wakeups.awaited)
    async with site.ada.stream("order.paid") as take:
        await take("active")
        runtime.begin_stop()
        assert (await take("result"))["_meta"]["io.modelcontextprotocol/subscriptionId"] == 7


@on_sqlite
async def test_push_is_neither_offered_nor_faked_on_a_json_only_server(ledger):
    async with serving(ledger, http={"json_response": True}) as site:
        assert (await site.ada.request("events/list"))["events"][0]["delivery"] == ["poll", "webhook"]
        error = await error_of(site.ada.request("events/stream", name="job.finished"))
        assert (error.code, error.data) == (-32026, {"feature": "deliveryMode", "value": "push"})


async def test_no_owner_reads_anothers_events(site, receiver):
    cursors = [(await caller.poll("job.event"))["cursor"] for caller in (site.ada, site.bob)]
    job = {"jobId": await site.finish(owner=ADA)}
    assert (await drain(site.bob, "job.event", cursors[1]))[0] == []
    assert (await error_of(site.bob.poll("job.event", cursors[0]))).code == -32602
    invented = "job_" + "a" * 26
    for ask in (
        lambda arguments: site.bob.poll("job.event", None, arguments),
        lambda arguments: site.bob.request("events/stream", name="job.event", arguments=arguments),
        lambda arguments: site.bob.subscribe("job.event", receiver.url, arguments),
    ):
        foreign, absent = [await error_of(ask({"jobId": job_id})) for job_id in (job["jobId"], invented)]
        assert (foreign.code, foreign.message.replace(job["jobId"], invented)) == (absent.code, absent.message)
        assert invented in absent.message
    adas_cursor = (await site.ada.poll("job.event", None, job, maxEvents=1))["cursor"]
    assert (await site.bob.poll("job.event", adas_cursor, job))["events"] == []


@pytest.mark.parametrize(("auth", "subject"), [(False, None), (True, "")], ids=["no auth", "no subject"])
@on_sqlite
async def test_an_anonymous_caller_gets_nothing_without_a_job_id(ledger, auth, subject):
    async with serving(ledger, auth=auth) as site:
        caller = Caller(site.origin, subject)
        job_id = await caller.start("add", a=1, b=2)
        for method in ("events/poll", "events/stream"):
            for name in ("job.finished", "order.paid", "resource.updated"):
                assert (await error_of(caller.request(method, name=name))).code == -32024
        assert len((await caller.poll("job.finished", None, {"jobId": job_id}))["events"]) == 1


async def test_bad_requests_name_their_cause(site):
    for params, code, words in [
        ({"name": "job.done"}, -32023, "events/list"),
        ({"arguments": {"job_id": "x"}}, -32602, "takes jobId, tool, replay"),
        ({"arguments": {"replay": "no"}}, -32602, "boolean"),
        ({"arguments": {"jobId": ""}}, -32602, "jobId"),
        ({"arguments": {"jobId": "job_\0"}}, -32602, "no job"),
        ({"arguments": {"tool": "ad"}}, -32602, "add"),
        ({"arguments": {"tool": "a\0"}}, -32602, "tool"),
        ({"arguments": {"tool": "big", "jobId": await site.finish()}}, -32602, "is a job of add"),
        ({"name": "order.paid", "arguments": {"jobId": "x"}}, -32602, "no arguments"),
        ({"cursor": "42"}, -32602, "cursor"),
    ]:
        with pytest.raises(MCPError, match=words) as caught:
            await site.ada.request("events/poll", **{"name": "job.finished", **params})
        assert caught.value.code == code


@on_sqlite
async def test_the_name_header_must_match(site):
    async with site.ada.post("events/poll", {"name": "job.finished"}, {"Mcp-Name": "job.failed"}) as response:
        await response.aread()
    assert (response.status_code, response.json()["error"]["code"]) == (400, -32020)


async def test_an_app_event_is_valid_and_published_once_per_key(site):
    cursor = (await site.ada.poll("order.paid"))["cursor"]
    with pytest.raises(JobError, match="number"):
        await site.jobs.publish(OrderPaid.model_construct(number="seven"), to=ADA)
    with pytest.raises(TypeError, match=r"@server\.event"):
        await site.jobs.publish(Line(sku="a"), to=ADA)
    published = await asyncio.gather(*(site.jobs.publish(OrderPaid(number=1), to=ADA, key="p-1") for _ in range(3)))
    published.append(await site.jobs.publish(OrderPaid(number=1), to=ADA, key="p-1"))
    [event], _ = await drain(site.ada, "order.paid", cursor)
    assert {each.event_id for each in published} == {event["eventId"]}
