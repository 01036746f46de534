"""Whose job is claimed next, and how much the ledger reads to find it."""

import asyncio
import random
from collections import Counter

import pytest

from mcp_jobs.ledger.queue.claims import Claimant, OnDemand
from mcp_jobs.ledger.record import lifecycle, suspects
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.model.policy import HandlerPolicy
from tests.ledger.support import LEASE, claimant, start


def worker(capacity, **concurrency):
    policies = {tool: HandlerPolicy("Works.", 3, False, most) for tool, most in concurrency.items()}
    return Claimant("worker", "", LEASE, capacity, policies)


async def one_by_one(book, asking, count):
    return [row for _ in range(count) for row in await book.claim(asking)]


async def cost_of_choosing(book, choosing):
    """The statements that it takes, and the rows that they return."""
    fetched = []

    async def choose(tx):
        fetch = tx.fetch

        async def counting(*statement):
            fetched.append(await fetch(*statement))
            return fetched[-1]

        tx.fetch, choosing.backlog = counting, True
        return await choosing.choose(tx, "test")

    chosen = await book.transact(choose)
    return [row.tool for row in chosen], len(fetched), sum(map(len, fetched))


def quarantine(row):
    lifecycle.claim(row, "another", LEASE, HandlerPolicy("Works.", 9, False, None))
    row.state["strikes"] = suspects.STRIKES
    row.state["lease_until"] = row.now - 1
    lifecycle.pass_time(row, take_over=True)


@pytest.mark.parametrize("why", ["concurrency", "unknown tool", "other folder", "quarantine"])
async def test_jobs_that_cannot_be_taken_cost_the_same_however_many_owners_wait(book, why):
    choosing = worker(8, quick=None, render=1 if why == "concurrency" else None)
    tool = "unknown" if why == "unknown tool" else "render"
    state = {"fingerprint": "same"} | ({"folder": "/elsewhere"} if why == "other folder" else {})
    costs = []
    for owners in (range(3), range(3, 100)):
        rows = await asyncio.gather(*(book.write(Start(f"user{n}", tool, {}, state)) for n in owners))
        if why == "quarantine":
            await asyncio.gather(*(book.update(row.id, quarantine) for row in rows))
        await book.claim(choosing)
        await start(book, tool="quick")
        costs.append(await cost_of_choosing(book, choosing))
    assert costs[0] == costs[1] and costs[0][0] == ["quick"]


async def test_the_next_in_line_is_found_without_listing_the_line(book):
    costs = []
    for owners in (range(3), range(3, 100)):
        await asyncio.gather(*(start(book, f"user{n}") for n in owners))
        costs.append(await cost_of_choosing(book, claimant()))
    assert costs[0] == costs[1] and costs[0][0] == ["tool"]


async def test_a_tool_gets_its_turn_however_many_owners_wait_for_another(book):
    await asyncio.gather(*(start(book, f"user{n}", "render") for n in range(30)))
    await asyncio.gather(*(start(book, tool="quick") for _ in range(30)))
    choosing, tools = worker(1, quick=None, render=None), Counter()
    for _ in range(10):
        tools.update(row.tool for row in await book.claim(choosing))
        choosing.slots.clear()
    assert tools == {"quick": 5, "render": 5}


async def test_a_stream_of_new_owners_starves_no_earlier_one(book):
    asking, served = OnDemand(claimant(), "tool"), []
    for owner in ("a", "a", "b"):
        await start(book, owner)
    for n in range(3):
        served += await book.claim(asking)
        await start(book, f"c{n}")
    assert [row.owner for row in served] == ["a", "b", "a"]


@pytest.mark.parametrize("seed", range(3))
async def test_every_slot_that_can_be_filled_is_and_each_lane_keeps_its_order(book, seed):
    chance, choosing = random.Random(seed), worker(0, x=None, y=None)
    waiting = []
    for _ in range(12):
        owners = chance.choices(["a", "b", 'c", "', "~", "é", "[", "a" * 40], k=chance.randrange(12))
        waiting += await asyncio.gather(*(start(book, owner, chance.choice("xy")) for owner in owners))
        choosing.capacity = len(choosing.slots) + (free := chance.randrange(12))
        claimed = await book.claim(choosing)
        assert len(claimed) == min(free, len(waiting))
        for row in claimed:
            head = next(other for other in waiting if Lane.of(other) == Lane.of(row))
            assert row.id == head.id
            waiting.remove(head)
