from collections import Counter

import pytest

from mcp_jobs.ledger import journal
from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.ledger.ledger import Ledger
from tests.examples.remote import connected, death_of, restart

pytestmark = pytest.mark.slow


async def finished_paths(location, job_id):
    ledger = Ledger(database_at(location, "fan-out"), "fan-out")
    await ledger.open()
    try:
        steps = journal.finished_steps(await journal.read(ledger.database, (await ledger.job(job_id)).number))
    finally:
        await ledger.close()
    return {"/{}s/{}".format(*step.key.split("-")) for step in steps}


async def test_killed_at_a_random_item_it_fetches_no_finished_item_again(example, remote, dice, ledger):
    server = example("fan_out.py")
    with remote.lock:  # holds the first request up until we have the job's id
        remote.kill_at(dice.randrange(100, 4900), after_effect=dice.random() < 0.5)
        async with connected(server) as client:
            job = await client.start("count_stock")
    await death_of(server)
    finished = await finished_paths(ledger, job.job_id)
    before_restart = len(remote.seen)
    await restart(server)

    async with connected(server) as client:
        stock = await client.result(job.job_id)
        events = [event async for event in client.watch(job.job_id)]

    unreadable = list(range(96, 5000, 97))
    units = sum(item % 10 for item in range(5000) if item not in unreadable)
    assert stock == {"items": 5000, "units": units, "unreadable": unreadable}
    assert len(finished) >= 80
    assert finished & {seen.path for seen in remote.seen[before_restart:]} == set()
    answered = Counter(seen.path for seen in remote.seen if seen.status in (200, 410))
    assert answered.total() - len(answered) <= 20  # those under way at the kill, and none for a 429
    assert 2 <= sum(seen.status == 429 for seen in remote.seen) <= 3 * 20  # one each for two pauses and a restart
    assert {event.code for event in events if event.type == "job.retrying"} >= {"snoozed"}
    progress = [(event.stage, event.percentage) for event in events if event.type == "job.progress"]
    assert progress[0] == ("Listing", 0) and progress[-1] == ("Counting", 100)
    assert [percentage for _, percentage in progress] == sorted(percentage for _, percentage in progress)
