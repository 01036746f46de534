"""A ledger that a release wrote opens whole, and what was under way in it carries on to its end."""

import json
import time
from types import SimpleNamespace

import pytest

from mcp_jobs.ledger.events import webhooks
from mcp_jobs.ledger.migrations import schema
from tests.ledger.conftest import connect  # noqa: F401
from tests.ledger.support import feed
from tests.released import RECORDS, RELEASES
from tests.released.dumps import PostgresStore, SqliteStore
from tests.released.in_flight import OWNER, SIGNING_SECRET, Paid, build, requests_to
from tests.server.events.receiver import Receiver
from tests.support.waiting import until

KEPT = "Grüße\0"


@pytest.fixture(params=["sqlite", "postgres"])
def new_store(request, tmp_path_factory):
    if request.param == "postgres":
        postgres = request.getfixturevalue("postgres")
        return lambda: PostgresStore(postgres)
    return lambda: SqliteStore(tmp_path_factory.mktemp("released") / "ledger.db")


@pytest.fixture(params=RELEASES)
async def old(request, new_store):
    """The ledger, untouched by today's code, with its webhook pointed at a receiver of the test's own."""
    store = new_store()
    record = RECORDS / request.param / store.back_end
    sql, facts = record.with_suffix(".sql").read_text("utf-8"), json.loads(record.with_suffix(".json").read_text())
    async with Receiver() as receiver:
        assert sql.count(facts["receiver"]) == 1
        store.load(sql.replace(facts["receiver"], receiver.url))
        # A subscription ends, and a delivery is given up, after a day. So these two are kept as young as they were.
        age = time.time() - facts["at"]
        store.rows(f"UPDATE subscriptions SET expires_at = expires_at + {age}")
        store.rows(f"UPDATE deliveries SET first_attempt_at = first_attempt_at + {age}")
        yield SimpleNamespace(store=store, ledger=store.location, jobs=facts["jobs"], facts=facts, receiver=receiver)


async def story(jobs, job_id):
    events = [event async for event in jobs.events(job_id)]
    assert [event.sequence for event in events] == list(range(1, len(events) + 1))
    return [event.type.removeprefix("job.") for event in events]


async def test_what_had_ended_is_read_and_its_keys_still_hold(old):
    async with build(old.ledger, []).jobs as jobs:
        assert [job.job_id for job in reversed(await jobs.list(owner=OWNER))] == [*old.jobs.values()]
        assert await jobs.list(owner="bob") == []
        assert await jobs.result(old.jobs["done"]) == 3
        assert await story(jobs, old.jobs["done"]) == ["created", "started", "progress", "partial", "completed"]
        assert (await jobs.submit("add", {"a": 1, "b": 2}, owner=OWNER, key="once")).job_id == old.jobs["done"]
        assert (await jobs.get(old.jobs["failed"])).error.hint == "Try tomorrow."
        assert (await jobs.publish(Paid(order=9), to=OWNER, key="paid 1")).data == {"order": 1}


async def test_jobs_in_flight_end_and_no_finished_step_runs_again(old):
    effects, ids = [], old.jobs
    async with build(old.ledger, effects).jobs as jobs:
        assert await jobs.result(ids["with steps"]) == [KEPT, True, 3]
        assert await jobs.result(ids["with a secret"]) == [KEPT, "made-up token"]
        assert await jobs.result(ids["snoozed"]) == KEPT
        assert await jobs.result(ids["queued"]) == 7

        assert (await jobs.get(ids["asking"])).questions["sure"].message == "Sure?"
        await jobs.answer(ids["asking"], {"sure": {"ok": True}})
        assert await jobs.result(ids["asking"]) is True

        for name in ("snoozed for long", "to cancel"):
            await jobs.cancel(ids[name])
        await until(lambda: len(effects) > 1)
        assert await story(jobs, ids["snoozed for long"]) == ["created", "started", "retrying", "canceled"]
        assert await story(jobs, ids["asking"]) == ["created", "started", "input_required", "resumed", "completed"]
        assert await story(jobs, ids["with steps"]) == ["created", "started", "progress", "retrying", "completed"]

        new = await jobs.submit("add", {"a": 5, "b": 6}, owner=OWNER)
        assert await jobs.result(new.job_id) == 11
        assert (await jobs.list(owner=OWNER))[0].job_id == new.job_id
    assert effects == [f"{ids['with steps']} third", f"{ids['to cancel']} undo {KEPT}"]


async def test_a_half_delivered_webhook_goes_on_and_a_cursor_still_reads(old):
    server = build(old.ledger, [])
    async with requests_to(server) as request:
        await server.jobs.publish(Paid(order=5), to=OWNER)
        await until(lambda: len(old.receiver.deliveries) >= 3)
        polled = await request("events/poll", name="order.paid", cursor=old.facts["cursor"])
    delivered = [delivery.verified(SIGNING_SECRET) for delivery in old.receiver.deliveries]
    assert [occurrence["data"]["data"]["order"] for occurrence in delivered] == [3, 4, 5]
    assert [occurrence["data"]["data"]["order"] for occurrence in polled["events"]] == [1, 2, 3, 4, 5]
    assert old.receiver.deliveries[0].headers["webhook-id"] == old.facts["cut short"]["webhook-id"]
    assert delivered[0].items() >= old.facts["cut short"]["body"].items()


async def test_the_feed_and_the_deliveries_are_whole(old, connect):  # noqa: F811
    stored = [json.loads(body) for body in old.store.rows("SELECT body FROM events ORDER BY position")]
    book = await connect(old.ledger, "old")
    assert len(stored) > 2 * len(old.jobs)
    assert await feed(book) == list(enumerate(stored, 1))
    deliveries = [(found.owner, found.event_type, found.state) for found in await webhooks.deliveries(book)]
    states = ["delivered", "delivered", "pending", "retrying"]
    assert sorted(deliveries) == [(OWNER, "order.paid", state) for state in states]


async def test_a_migrated_ledger_has_the_same_tables_as_a_new_one(old, new_store, connect):  # noqa: F811
    """This fails if a released migration is edited, where a new one was needed."""
    new = new_store()
    for store in (old.store, new):
        book = await connect(store.location)
        assert await book.database.fetch(schema.READ_FORMAT) == [(schema.FORMAT,)]
    assert old.store.definitions() == new.definitions()
