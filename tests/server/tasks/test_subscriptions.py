"""Subscriptions to a job's resources and the app's, in both eras."""

import asyncio
import gc

import pytest
from mcp import Client, MCPError
from mcp.server.subscriptions import InMemorySubscriptionBus, ResourceUpdated, ToolsListChanged
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND

from mcp_jobs import JobTracker
from mcp_jobs.server.streams import connections
from mcp_jobs.server.subscriptions import view
from tests.server.tasks.app import build
from tests.server.tasks.host import APP, LEGACY, MODERN, connected, refused
from tests.support.waiting import until


def updates(host, uri):
    return [told for told in host.told("resources/updated") if told["uri"] == uri]


async def test_a_jobs_snapshot_and_result_are_followed_from_another_process(connect, era, gate):
    async with connect(era, replica=1) as host:
        assert host.client.server_capabilities.resources.subscribe
        job_id = await host.start("gated_once", gate=str(gate))
        snapshot, result = f"job://{job_id}", f"resource:once:{job_id}"
        await host.once(job_id, "working", saying="50%")
        async with host.subscribed(snapshot, result):
            gate.touch()
            await until(lambda: updates(host, result))
            assert '"attempt":1' in (await host.client.read_resource(result)).contents[0].text
    assert [told["changeType"] for told in updates(host, result)] == ["completed"]
    assert updates(host, snapshot)[-1]["changeType"] == "completed"
    tracker = JobTracker()
    assert all(tracker.apply("notifications/resources/updated", told) for told in host.told("resources/updated"))


async def test_an_announced_update_crosses_processes_with_its_fields_and_in_order(connect, era, user):
    uri = f"app://{user}"
    async with connect(MODERN) as app, connect(era, replica=1) as host:
        await app.call("announce", uri=uri)
        async with host.subscribed(uri):
            await app.call("announce", uri=f"{uri}/other")
            await app.call("announce", uri=uri, to=f"idp#{user}", times=120)
            await until(lambda: len(updates(host, uri)) >= 120)
    told = host.told("resources/updated")
    assert [each["changeType"] for each in told] == [f"edition_{number}" for number in range(120)]
    assert told[0].keys() - {"_meta"} == {"uri", "eventId", "type", "timestamp", "resourceId", "changeType"}
    assert (told[0]["type"], told[0]["resourceId"]) == ("resource.updated", uri)


async def test_an_update_reaches_only_those_it_is_for(connect, era, user):
    uri = f"app://{user}"
    async with connect(era) as host, connect(era, "") as anonymous, host.subscribed(uri), anonymous.subscribed(uri):
        await host.call("announce", uri=uri, to="idp#stranger", times=2)
        await host.call("announce", uri=uri)
        await host.call("publish", uri=uri)
        await until(lambda: all(len(updates(each, uri)) >= 2 for each in (host, anonymous)))
    for each in (host, anonymous):
        assert sorted(told.get("changeType", "") for told in updates(each, uri)) == ["", "edition_0"]


async def test_another_owners_job_cannot_be_subscribed_to(connect, user):
    async with connect(MODERN) as host, connect(MODERN, "stranger") as new, connect(LEGACY, "stranger") as old:
        job_id = await host.start("confirm")
        uris = [f"job://{job_id}", f"job://{job_id}/result", f"resource:once:{job_id}"]
        for uri in uris:
            error = await refused(old.request("resources/subscribe", uri=uri))
            assert (error.code, error.data["code"]) == (INVALID_PARAMS, "not_found")
        async with new.listening(resourceSubscriptions=[*uris, f"app://{user}"]) as (accepted, _):
            assert accepted == {"resourceSubscriptions": [f"app://{user}"]}
            await host.request("tasks/cancel", taskId=job_id)
            await host.call("publish", uri=uris[0])
            await host.call("announce", uri=uris[0])
            await host.call("announce", uri=f"app://{user}")
            assert [told["uri"] for told in await until(lambda: new.told("resources/updated"))] == [f"app://{user}"]


async def test_unsubscribing_stops_the_updates_and_subscribing_again_replays_none(connect, user):
    dropped, kept = f"app://{user}/dropped", f"app://{user}/kept"
    async with connect(LEGACY) as host, host.subscribed(dropped, kept):
        await host.request("resources/unsubscribe", uri=dropped)
        await host.call("announce", uri=dropped)
        await host.call("announce", uri=kept)
        await until(lambda: updates(host, kept))
        await host.request("resources/subscribe", uri=dropped)
        await host.call("announce", uri=kept)
        await until(lambda: len(updates(host, kept)) == 2)
    assert updates(host, dropped) == []


async def test_a_new_resource_changes_the_list(connect, era, user):
    async with connect(era) as host, host.subscribed(f"app://{user}"):
        assert host.client.server_capabilities.resources.list_changed
        await host.call("create", uri=f"app://{user}")
        await until(lambda: host.told("resources/list_changed"))


async def test_a_filter_that_is_malformed_or_too_long_is_refused(connect):
    async with connect(MODERN) as host:
        for wanted in ({"taskIds": "one"}, {"resourceSubscriptions": [7]}, None):
            assert (await refused(host.request("subscriptions/listen", notifications=wanted))).code == INVALID_PARAMS
        wanted = {"resourceSubscriptions": [f"app://{number}" for number in range(1001)]}
        assert "1,000" in (await refused(host.request("subscriptions/listen", notifications=wanted))).message


async def test_the_apps_own_bus_reaches_the_sdks_listener(ledger):
    bus = InMemorySubscriptionBus()
    server = build(ledger=ledger, subscriptions=bus)
    async with (
        Client(server) as client,
        client.listen(tools_list_changed=True, resource_subscriptions=["a:b"]) as heard,
    ):
        await bus.publish(ResourceUpdated("a:unwanted"))
        await bus.publish(ToolsListChanged())
        assert await anext(heard) == ToolsListChanged()
        await server.jobs.resource_updated("a:b")
        assert await anext(heard) == ResourceUpdated("a:b")


async def test_subscriptions_can_be_turned_off(tmp_path, era):
    async with connected(build(ledger=tmp_path / "ledger.db", subscriptions=False), era) as host:
        assert not host.client.server_capabilities.resources.subscribe
        method = "subscriptions/listen" if era == MODERN else "resources/subscribe"
        assert (await refused(host.request(method, uri="a:b", notifications={}))).code == METHOD_NOT_FOUND


async def test_middleware_that_the_app_adds_later_still_guards_subscriptions(tmp_path, era):
    async def guard(ctx, call_next):
        if "subscri" in ctx.method:
            raise MCPError(1, "Not for you.")
        return await call_next(ctx)

    server = build(ledger=tmp_path / "ledger.db")
    server.middleware.append(guard)
    async with connected(server, era) as host, asyncio.timeout(30):
        method = "subscriptions/listen" if era == MODERN else "resources/subscribe"
        assert (await refused(host.request(method, uri="a:b", notifications={}))).code == 1


async def test_a_closed_connection_is_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(view, "PING_INTERVAL", 0.02)
    server = build(ledger=tmp_path / "ledger.db")
    async with server.jobs:
        before = set(connections._connections.values())
        async with connected(server, LEGACY) as host, host.subscribed("a:b"):
            assert set(connections._connections.values()) - before

        def forgotten():
            gc.collect()
            return set(connections._connections.values()) <= before

        await until(forgotten)


@pytest.mark.slow
async def test_every_listen_stream_ends_with_an_answer_when_the_server_stops(processes, tmp_path):
    server = processes(tmp_path / "ledger.db", module=APP)
    async with connected(server.url, MODERN) as host:
        task_id = await host.start("confirm")
        async with (
            host.listening() as (_, empty),
            host.listening(toolsListChanged=True) as (_, lists),
            host.listening(taskIds=[task_id], resourceSubscriptions=["a:b"]) as (_, tasks),
        ):
            await asyncio.to_thread(server.terminate)
            answers = await asyncio.gather(empty, lists, tasks)
    assert len({answer["_meta"]["io.modelcontextprotocol/subscriptionId"] for answer in answers}) == 3
    assert server.log.read_text() == ""
