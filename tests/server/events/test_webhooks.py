import asyncio
import base64
import time
from datetime import datetime

import jsonschema
import pytest
from standardwebhooks import WebhookVerificationError

from mcp_jobs import EVERYONE, Inbox
from mcp_jobs.core.api import webhooks as subscribing
from mcp_jobs.core.delivery import post, turn
from mcp_jobs.ledger.events import webhooks
from mcp_jobs.ledger.retention import sweep
from tests.server.events.receiver import Receiver, always, hang, new_secret
from tests.server.events.wire import (
    ADA,
    BOB,
    LOOPBACK,
    SECRET,
    Caller,
    error_of,
    numbers,
    on_sqlite,
    serving,
    states_become,
)
from tests.support.waiting import until

DAY = 24 * 3600
NEW = new_secret()


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(turn, "FIRST_BACK_OFF", 0.02)
    monkeypatch.setattr(turn, "LONGEST_BACK_OFF", 0.1)


def refusing(number, status):
    async def respond(received):
        return status if "eventId" in received.json and numbers([received.json]) == [number] else 200

    return respond


async def test_deliveries_follow_a_challenge_and_verify_as_standard_webhooks(site, receiver):
    subscription = await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1, note="naïve \u2028 🎁")
    await site.pay(2, to=BOB)
    await site.pay(3, to=EVERYONE)
    await states_become(site, "delivered", "delivered")
    challenge, first, second = receiver.requests
    assert challenge.verified(SECRET)["type"] == "verification"
    assert challenge.headers["webhook-id"].startswith("msg_verification_")
    assert numbers([first.verified(SECRET), second.verified(SECRET)]) == [1, 3]
    assert first.json["eventId"] == first.json["data"]["eventId"] != first.headers["webhook-id"]
    assert {request.headers["x-mcp-subscription-id"] for request in receiver.requests} == {subscription["id"]}
    with pytest.raises(WebhookVerificationError):
        first.verified(new_secret())
    assert numbers((await site.ada.poll("order.paid", first.json["cursor"]))["events"]) == [3]


async def test_subscribing_after_a_job_has_ended_delivers_its_end_once(site, receiver):
    job = {"jobId": await site.finish()}
    await site.ada.subscribe("job.finished", f"{receiver.url}?token=hunter2", job)
    [delivery] = await states_become(site, "delivered")
    await site.ada.subscribe("job.finished", f"{receiver.url}?token=hunter2", job, cursor=None)
    assert not await webhooks.any_open(site.ledger)
    assert [occurrence["data"]["type"] for occurrence in receiver.occurrences] == ["job.completed"]
    assert await webhooks.deliveries(site.ledger, job_id=job["jobId"], state="delivered") == [delivery]
    assert (delivery.owner, delivery.url, delivery.attempts) == (ADA, receiver.url, 1)
    assert delivery.id == receiver.deliveries[0].headers["webhook-id"]


@on_sqlite
async def test_a_lost_200_is_retried_under_the_same_ids_and_the_inbox_works_once(site, receiver, tmp_path):
    inbox, worked = Inbox(tmp_path / "inbox.db"), []

    async def work_then_lose_the_first_answer(received):
        inbox.handle(received.verified(SECRET)["eventId"], worked.append)
        return 200 if len(receiver.deliveries) > 1 else None

    receiver.respond = work_then_lose_the_first_answer
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1)
    await states_become(site, "delivered")
    first, retry = receiver.deliveries
    assert (retry.json, retry.headers["webhook-id"], len(worked)) == (first.json, first.headers["webhook-id"], 1)


async def test_a_failing_delivery_holds_later_ones_and_shows_its_state(site, receiver):
    receiver.respond = refusing(1, 503)
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1, 2)
    stuck, _ = await states_become(site, "retrying", "pending")
    status = (await site.ada.subscribe("order.paid", receiver.url))["deliveryStatus"]
    assert (stuck.error, status["lastError"], "failedSince" in status) == ("HTTP 503", "http_5xx", True)
    receiver.respond = receiver.accept
    await states_become(site, "delivered", "delivered")
    assert numbers(receiver.occurrences) == [1] * (len(receiver.occurrences) - 1) + [2]
    status = (await site.ada.subscribe("order.paid", receiver.url))["deliveryStatus"]
    assert status["lastError"] is None and status.keys() == {"active", "lastError", "lastDeliveryAt"}


async def test_retry_after_is_honoured_until_a_refresh(site, receiver, monkeypatch):
    monkeypatch.setattr(turn, "LONGEST_BACK_OFF", 600)
    receiver.respond = always((429, {"Retry-After": "300"}, b""))
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1)

    async def next_attempt():
        return [
            d.next_attempt_at - d.last_attempt_at for d in await webhooks.deliveries(site.ledger) if d.next_attempt_at
        ]

    assert (await until(next_attempt))[0] >= 300
    receiver.respond = receiver.accept
    await site.ada.subscribe("order.paid", receiver.url)
    await states_become(site, "delivered")


def test_back_off_doubles_up_to_its_ceiling(monkeypatch):
    monkeypatch.undo()
    for failures, longest in [(1, 0.5), (2, 1), (6, 16), (12, 600), (10_000, 600)]:
        assert 0.75 * longest <= turn.back_off(failures) <= longest
    assert turn.back_off(1, retry_after=float("inf")) == 600


@pytest.mark.parametrize(("status", "gaps"), [(410, 0), (413, 1)])
@on_sqlite
async def test_gone_and_too_large_skip_that_event_alone_and_too_large_is_a_gap(site, receiver, status, gaps):
    receiver.respond = refusing(1, status)
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1, 2)
    await states_become(site, "skipped", "delivered")
    assert (numbers(receiver.occurrences), len(receiver.controls("gap"))) == ([1, 2], gaps)


@on_sqlite
async def test_a_receiver_that_takes_no_gap_learns_of_a_refused_event_when_it_refreshes(site, receiver):
    caller, receiver.respond = Caller(site.origin, declares=False), refusing(1, 413)
    await caller.subscribe("order.paid", receiver.url)
    await site.pay(1)
    await states_become(site, "skipped")
    assert (await caller.subscribe("order.paid", receiver.url))["truncated"]


@pytest.mark.parametrize("declares", [True, False], ids=["standard", "ChatGPT"])
async def test_giving_up_after_a_day_signals_a_gap_once(site, receiver, declares):
    caller, receiver.respond = Caller(site.origin, declares=declares), refusing(1, 500)
    await caller.subscribe("order.paid", receiver.url)
    await site.pay(1, 2)
    await states_become(site, "retrying", "pending")
    site.ledger.skew += DAY - 600
    await caller.subscribe("order.paid", receiver.url)
    attempts = len(receiver.deliveries)
    await until(lambda: len(receiver.deliveries) > attempts + 1)
    await states_become(site, "retrying", "pending")
    site.ledger.skew += 600
    await states_become(site, "abandoned", "delivered")
    refreshes = [(await caller.subscribe("order.paid", receiver.url))["truncated"] for _ in range(2)]
    assert (len(receiver.controls("gap")), refreshes) == ((1, [False, False]) if declares else (0, [True, False]))


async def test_events_that_retention_removes_first_are_a_gap(site, receiver):
    receiver.respond = refusing(1, 500)
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1)
    await states_become(site, "retrying")
    site.ledger.skew += 600
    await sweep(site.ledger, 300)
    await site.pay(2)
    await states_become(site, "abandoned", "delivered")
    [gap] = receiver.controls("gap")
    assert numbers((await site.ada.poll("order.paid", gap.verified(SECRET)["cursor"]))["events"]) == [2]


async def test_an_idle_subscription_keeps_up_with_events_that_it_does_not_want(site, receiver):
    await site.ada.subscribe("order.paid", receiver.url)
    await site.finish()
    now = (await site.ada.poll("order.paid"))["cursor"]

    async def caught_up():
        site.ledger.skew += 1
        return not await webhooks.due(site.ledger, within=DAY, rest=-DAY, limit=1)

    await until(caught_up)
    assert (await site.ada.subscribe("order.paid", receiver.url))["cursor"] == now


@on_sqlite
async def test_a_receiver_that_hangs_delays_no_other_subscription(site, receiver, monkeypatch):
    monkeypatch.setattr(post, "POST_SECONDS", 3600)
    async with Receiver(hang) as hanging:
        for number in range(20):
            await site.ada.subscribe("order.paid", f"{hanging.url}/{number}")
        await site.ada.subscribe("order.paid", receiver.url)
        await site.pay(1)
        await until(lambda: len(hanging.deliveries) == 20)
        await site.pay(2, 3)
        await until(lambda: numbers(receiver.occurrences) == [1, 2, 3])
        assert set(numbers(hanging.occurrences)) == {1}


@on_sqlite
async def test_an_attempt_is_bounded_in_time_and_in_what_it_reads(site, receiver, monkeypatch):
    await site.ada.subscribe("order.paid", receiver.url)
    receiver.respond = always(b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 100_000)  # a body without an end
    await site.pay(1)
    await states_become(site, "delivered")
    monkeypatch.setattr(post, "POST_SECONDS", 0.1)
    receiver.respond = hang
    await site.pay(2)
    assert (await states_become(site, "delivered", "retrying"))[1].error == "timeout"


@on_sqlite
async def test_an_event_too_large_to_send_goes_as_a_reference(ledger, receiver):
    async with serving(ledger, limits={"event": 400_000}) as site:
        await site.ada.subscribe("order.paid", receiver.url)
        await site.pay(1)
        [published] = await site.pay(2, note="x" * 300_000)
        await states_become(site, "delivered", "delivered")
        data = receiver.occurrences[1]["data"]
        assert len(receiver.deliveries[1].body) < 1000 and data["reference"]["bytes"] > 300_000
        jsonschema.validate(data, (await site.ada.request("events/list"))["events"][-1]["payloadSchema"])
        [whole] = (await site.ada.poll("order.paid", data["reference"]["cursor"], maxEvents=1))["events"]
        assert whole["data"] == published.to_wire() and data["eventId"] == published.event_id


async def test_a_new_secret_signs_beside_the_old_for_an_hour_and_neither_is_stored_plain(ledger, receiver):
    async with serving(ledger, secret_key="a key of enough length") as site:
        first = await site.ada.subscribe("order.paid", receiver.url)
        for _ in range(2):  # the second refresh changes nothing, and must not end the overlap
            assert (await site.ada.subscribe("order.paid", receiver.url, {}, secret=NEW))["id"] == first["id"]
        await site.pay(1)
        await states_become(site, "delivered")
        site.ledger.skew += 3601
        await site.pay(2)
        await states_become(site, "delivered", "delivered")
        stored = str([tuple(row) for row in await site.ledger.database.fetch("SELECT * FROM subscriptions")])
    during, after = receiver.deliveries
    assert during.verified(SECRET) and during.verified(NEW) and after.verified(NEW)
    with pytest.raises(WebhookVerificationError):
        after.verified(SECRET)
    assert SECRET[6:] not in stored and NEW[6:] not in stored


async def test_a_lapsed_subscription_stops_and_then_resumes_from_the_clients_cursor(site, receiver):
    receiver.respond = refusing(1, 500)
    granted = await site.ada.subscribe("order.paid", receiver.url, ttlMs=600_000)
    assert datetime.fromisoformat(granted["refreshBefore"]).timestamp() == pytest.approx(time.time() + 570, abs=31)
    await site.pay(1)
    await states_become(site, "retrying")
    site.ledger.skew += 601
    await states_become(site, "expired")  # a retry that began before the lapse is over
    await site.pay(2)
    await states_become(site, "expired")
    receiver.respond = receiver.accept
    resumed = await site.ada.subscribe("order.paid", receiver.url, cursor=granted["cursor"], ttlMs=None)
    await states_become(site, "delivered", "delivered")
    assert resumed["refreshBefore"] is not None and not resumed["truncated"]
    assert len({delivery.headers["webhook-id"] for delivery in receiver.deliveries}) == 2


async def test_unsubscribing_stops_ones_own_subscription_only(site, receiver):
    await site.ada.subscribe("order.paid", receiver.url)
    error = await error_of(site.bob.unsubscribe("order.paid", receiver.url))
    assert (error.code, error.data) == (-32023, {"kind": "subscription"})
    await site.pay(1)
    await states_become(site, "delivered")
    await site.ada.unsubscribe("order.paid", receiver.url)
    await site.pay(2)
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(3)
    await until(lambda: numbers(receiver.occurrences) == [1, 3])


async def test_old_deliveries_and_subscriptions_are_swept(site, receiver):
    await site.ada.subscribe("order.paid", receiver.url)
    await site.pay(1)
    await states_become(site, "delivered")
    assert not await webhooks.sweep(site.ledger, 600)
    for skew, subscriptions in [(601, 1), (DAY, 0)]:
        site.ledger.skew += skew
        assert await webhooks.sweep(site.ledger, 600)
        assert await webhooks.deliveries(site.ledger) == []
        assert len(await site.ledger.database.fetch("SELECT id FROM subscriptions")) == subscriptions


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((200, {}, b'{"challenge": "another"}'), "challenge_failed"),
        ((200, {}, b'{"challenge": 1}'), "challenge_failed"),
        ((200, {}, b"<html>"), "challenge_failed"),
        ((307, {"Location": "/elsewhere"}, b""), "http_4xx"),
        ((500, {}, b"private words"), "http_5xx"),
        (None, "connection_refused"),
    ],
)
@on_sqlite
async def test_a_receiver_that_fails_the_challenge_is_not_subscribed(site, receiver, answer, reason):
    receiver.echo, receiver.respond = False, always(answer)
    error = await error_of(site.ada.subscribe("order.paid", receiver.url))
    assert (error.code, error.data, len(receiver.requests)) == (-32027, {"reason": reason}, 1)
    assert "private" not in error.message and not await webhooks.any_open(site.ledger)


async def test_a_challenge_counts_for_its_owner_and_url_and_failed_ones_are_limited(site, receiver, monkeypatch):
    monkeypatch.setattr(subscribing, "BURST", 2)
    monkeypatch.setattr(subscribing, "SECONDS_EACH", 1024)
    for caller, name in [(site.ada, "order.paid"), (site.ada, "job.failed"), (site.bob, "order.paid")]:
        await caller.subscribe(name, receiver.url)
    assert len(receiver.controls("verification")) == 2
    receiver.echo = False
    errors = [await error_of(site.ada.subscribe("order.paid", f"{receiver.url}/{n}")) for n in range(3)]
    assert [error.code for error in errors] == [-32027, -32027, -32025]
    assert errors[2].data["limit"] == "verification" and errors[2].data["retryAfterMs"] > 0


@on_sqlite
async def test_a_delivery_follows_no_redirect(site, receiver):
    await site.ada.subscribe("order.paid", receiver.url)
    receiver.respond = always((307, {"Location": "/elsewhere"}, b""))
    await site.pay(1)
    await until(lambda: len(receiver.deliveries) > 1)
    assert {request.target for request in receiver.requests} == {"/hook"}


@on_sqlite
async def test_by_default_only_https_to_an_address_that_is_public_at_each_delivery(ledger, network, certificate):
    public = "93.184.216.34"  # never dialled: `network` leads it to the receiver
    async with (
        Receiver(tls=certificate.context) as receiver,
        serving(ledger, webhooks={"ca_file": certificate.file}) as site,
    ):
        network.names, network.routes = (
            {"hooks.example": [public], "inner.example": ["10.0.0.1"]},
            {public: receiver.port},
        )
        for url in ("http://hooks.example/", "https://inner.example/", f"https://127.0.0.1:{receiver.port}/"):
            assert (await error_of(site.ada.subscribe("order.paid", url))).code == -32602
        await site.ada.subscribe("order.paid", "https://hooks.example/")
        network.names["hooks.example"] = ["10.0.0.1"]
        await site.pay(1)
        [delivery] = await states_become(site, "retrying")
        assert "WebhookPolicy" in delivery.error and network.dialled == [public]
        network.names["hooks.example"] = [public]
        await states_become(site, "delivered")


@on_sqlite
async def test_a_bad_secret_or_mode_is_refused_before_any_post(site, receiver):
    short, long = (f"whsec_{base64.b64encode(bytes(size)).decode()}" for size in (23, 65))
    for secret in (short, long, SECRET[6:], "whsec_" + "é" * 40, ""):
        assert "24 to 64" in (await error_of(site.ada.subscribe("order.paid", receiver.url, secret=secret))).message
    delivery = {"mode": "pigeon", "url": receiver.url}
    assert (await error_of(site.ada.request("events/subscribe", name="order.paid", delivery=delivery))).code == -32026
    assert receiver.requests == []


async def test_the_quota_holds_in_a_race_and_spares_refreshes_and_ended_jobs(ledger, receiver):
    async with serving(ledger, limits={"subscriptions_per_owner": 2}) as site:
        await site.ada.subscribe("job.finished", receiver.url, {"jobId": await site.finish()})
        await states_become(site, "delivered")
        urls = [f"{receiver.url}/{n}" for n in range(5)]
        outcomes = await asyncio.gather(*(site.ada.subscribe("order.paid", u) for u in urls), return_exceptions=True)
        refusals = [outcome.error.data for outcome in outcomes if isinstance(outcome, Exception)]
        assert refusals == [{"limit": "subscriptions_per_owner", "max": 2}] * 3
        await site.ada.subscribe(
            "order.paid", next(u for u, o in zip(urls, outcomes, strict=True) if isinstance(o, dict))
        )
        await site.bob.subscribe("order.paid", receiver.url)


@pytest.mark.parametrize("anonymous", [False, True])
@on_sqlite
async def test_anonymous_webhooks_need_the_policy_and_a_job_id(ledger, receiver, anonymous):
    async with serving(ledger, auth=False, webhooks={**LOOPBACK, "anonymous": anonymous}) as site:
        caller = Caller(site.origin, None)
        job = {"jobId": await caller.start("add", a=1, b=2)}
        assert (await error_of(caller.subscribe("job.finished", receiver.url))).code == -32024
        if anonymous:
            await caller.subscribe("job.finished", receiver.url, job)
            await states_become(site, "delivered")
        else:
            assert (await error_of(caller.subscribe("job.finished", receiver.url, job))).code == -32024
