import asyncio
import random
from collections import defaultdict

import pytest

from tests.handler.waits.app import add_tools
from tests.handler.waits.support import started
from tests.support.app import lines, new_server
from tests.support.waiting import until

KILLS = 6


@pytest.mark.slow
@pytest.mark.timeout(400)
@pytest.mark.parametrize("size", [12, pytest.param(100, marks=pytest.mark.slow)])
async def test_more_parents_than_slots_complete_through_kills_and_no_finished_step_runs_twice(
    ledger, processes, effects, size
):
    worker = processes(ledger, module="tests.handler.waits.app", concurrency=4, lease=1)
    broods = [[*range(first, first + size)] for first in range(0, size * size, size)]
    async with add_tools(new_server(ledger=ledger, concurrency=0)).jobs as jobs:
        parents = [await started(jobs, "parent", {"numbers": numbers, "effects": effects}) for numbers in broods]
        for moment in sorted(random.Random(size).sample(range(size * size), KILLS)):
            await until(lambda moment=moment: len(lines(effects)) > moment, timeout=300)
            worker.kill()
            await asyncio.to_thread(worker.start)
        assert [await jobs.result(job_id) for job_id in parents] == [*map(sum, broods)]
    ran, stored = defaultdict(list), defaultdict(list)
    for what, number, attempt in map(str.split, lines(effects)):
        (ran if what == "ran" else stored)[int(number)].append(int(attempt))
    assert sorted(stored) == [*range(size * size)]
    assert [number for number in stored if max(ran[number]) > min(stored[number])] == []
    assert any(max(attempts) > 1 for attempts in stored.values()), "no kill met a child"
