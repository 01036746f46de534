"""Webhooks when real processes die or freeze."""

import asyncio
import random
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from itertools import groupby

import httpx2
import pytest

from mcp_jobs import JobsClient
from tests.server.events.receiver import Receiver, hang
from tests.server.events.wire import ADA, LOOPBACK, SECRET, Caller, numbers, serving, states_become
from tests.support.needs import ROOT
from tests.support.processes import free_port
from tests.support.waiting import until

pytestmark = pytest.mark.slow

OPTIONS = {"module": "tests.server.events.app", "auth": True, "webhooks": LOOPBACK, "lease": 2}


def caller_of(process):
    return Caller(process.url.removesuffix("/mcp"))


async def pay(process, *numbers):
    await caller_of(process).request("tools/call", name="pay", arguments={"numbers": numbers, "to": ADA})


async def test_with_the_receiver_down_and_the_server_killed_every_event_arrives_in_order(ledger, processes, receiver):
    server = processes(ledger, **OPTIONS)
    await caller_of(server).subscribe("order.paid", receiver.url)
    receiver.respond = hang
    await pay(server, 0)
    [cut_short] = await until(lambda: receiver.deliveries)
    await receiver.stop()
    await pay(server, *range(1, 120))
    server.kill()
    receiver.requests, receiver.respond = [], receiver.accept
    await receiver.start()
    async with serving(ledger) as successor:
        await states_become(successor, *["delivered"] * 120)
    assert numbers(delivery.verified(SECRET) for delivery in receiver.deliveries) == list(range(120))
    again = receiver.deliveries[0]
    assert (again.json, again.headers["webhook-id"]) == (cut_short.json, cut_short.headers["webhook-id"])


async def test_replicas_send_each_webhook_once_and_one_at_a_time(ledger, receiver):
    in_flight, most = 0, 0

    async def count(received):
        nonlocal in_flight, most
        in_flight += 1
        most = max(most, in_flight)
        await asyncio.sleep(0.002)
        in_flight -= 1
        return 200

    receiver.respond = count
    async with serving(ledger) as one, serving(ledger) as two, serving(ledger) as three:
        for site in (one, two, three):
            await site.ada.subscribe("order.paid", receiver.url)
        for number in range(60):
            await (one, two, three)[number % 3].pay(number)
            if number % 4 == 0:  # so that the lease is fought for many times
                await until(lambda number=number: len(receiver.deliveries) > number)
        await states_become(one, *["delivered"] * 60)
    assert (numbers(receiver.occurrences), most) == (list(range(60)), 1)


@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_another_replica_takes_over_only_when_the_sender_falls_silent(ledger, processes, receiver, fault):
    seconds = 4  # a lease that a busy machine does not let run out
    first, answer = processes(ledger, **OPTIONS | {"lease": seconds}), asyncio.Event()

    async def hold_the_first(received):
        if len(receiver.deliveries) == 1:
            await answer.wait()
        return 200

    await caller_of(first).subscribe("order.paid", receiver.url)
    receiver.respond = hold_the_first
    await pay(first, 1, 2, 3)
    await until(lambda: receiver.deliveries)
    async with serving(ledger) as second:

        async def lease():
            return tuple((await second.ledger.database.fetch("SELECT holder, due_at FROM subscriptions"))[0])

        async def renewed_past(moment):
            return (await lease())[1] > moment

        holder, ends_at = await lease()
        await until(lambda: renewed_past(ends_at + seconds))
        assert ((await lease())[0], len(receiver.deliveries)) == (holder, 1)
        if fault == "freeze":
            await first.freeze_outside_a_write(second.ledger)
        else:
            first.kill()
        await states_become(second, "delivered", "delivered", "delivered")
        if fault == "freeze":
            answer.set()
            first.thaw()
            await pay(first, 4)
            await states_become(second, *["delivered"] * 4)
    assert numbers(receiver.occurrences) == [1, 1, 2, 3] + [4] * (fault == "freeze")
    assert len({delivery.headers["webhook-id"] for delivery in receiver.deliveries[:2]}) == 1


async def test_the_example_credits_each_order_once_under_triple_delivery_and_kills(processes, tmp_path):
    shop, port = processes(tmp_path / "ledger.db", module="examples.order_paid.server"), free_port()
    chance, orders = random.Random(6), [f"A-{n:02}" for n in range(30)]
    kill_at, accepted, log = sorted(chance.sample(orders, 3)), [], tmp_path / "receiver.log"
    kills = []

    def start():
        options = ["--server", shop.url, "--port", str(port), "--callback", relay.url, "--database", tmp_path / "b.db"]
        with log.open("ab") as output:
            command = [sys.executable, ROOT / "examples/order_paid/receiver.py", *options]
            return subprocess.Popen(command, stdout=output, stderr=output)

    def restart():
        nonlocal process
        process.kill()
        process.wait()
        process = start()

    async def forward_three_times(received):
        order = received.json.get("data", {}).get("data", {}).get("order_id")
        if order in kill_at:
            kill_at.remove(order)
            kills.append(asyncio.get_running_loop().call_later(chance.uniform(0, 0.01), restart))
        with suppress(httpx2.TransportError):
            for _ in range(3):
                answer = await http.post(
                    f"http://127.0.0.1:{port}/hook", content=received.body, headers=received.headers
                )
            if order and answer.is_success:
                accepted.append(order)
            return answer.status_code, {}, answer.content
        return 502

    async with Receiver(forward_three_times) as relay, httpx2.AsyncClient(trust_env=False, timeout=30) as http:
        relay.echo, process = False, start()
        try:
            await until(lambda: "Subscribed" in log.read_text())
            unsigned = await http.post(f"http://127.0.0.1:{port}/hook", json={"type": "verification", "challenge": "x"})
            async with JobsClient(shop.url) as client:
                for order in [*orders, orders[0]]:
                    job = await client.start("pay_order", {"order_id": order, "customer": "ada", "cents": 250})
                    await client.result(job.job_id)
            await until(lambda: [order for order, _ in groupby(accepted)] == orders, 120)
        finally:
            for kill in kills:  # one that is still scheduled would start another process
                kill.cancel()
            process.kill()
            process.wait()
    with closing(sqlite3.connect(tmp_path / "b.db")) as database:
        assert database.execute("SELECT * FROM bonuses").fetchall() == [(order, "ada", 2) for order in orders]
    assert (kill_at, unsigned.status_code) == ([], 401)
