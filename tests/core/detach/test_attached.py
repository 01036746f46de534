"""Without `detach`, a job stops with its app, and must not be blamed for that."""

import asyncio

import pytest

from mcp_jobs.core.lifetime.runtime import PROBE_LIFETIME
from tests.core.detach.hosting import WAYS_TO_LEAVE
from tests.support.app import lines
from tests.support.driving import events_of, of_type
from tests.support.waiting import until

pytestmark = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "way", [way if way == "kills the group" else pytest.param(way, marks=pytest.mark.slow) for way in WAYS_TO_LEAVE]
)
async def test_ten_exits_in_a_row_fail_no_job_that_stores_a_step_between_them(launch, onlooker, gate, effects, way):
    job_id = None
    for attempt in range(1, 12):
        host = await launch(detach=False, lease=600, grace=0.05 if way == "closes stdin" else 1)
        job_id = job_id or await host.start("step_by_step", gate=gate, effects=effects)
        await host.call("job_wait", jobId=job_id, seconds=0)
        await until(lambda: len(lines(effects)) == attempt)  # noqa: B023
        if attempt <= 10:
            await host.leave(way)
    gate.touch()
    assert await onlooker.result(job_id) == 11


async def test_a_second_signal_cuts_the_grace_short_and_the_job_is_handed_back(launch, onlooker, gate, effects):
    """Claude Code sends SIGINT and SIGTERM, and kills well within the grace. Here that never ends by itself."""
    host = await launch(detach=False, grace=600, env={"TEST_STDIO_GRACE": "600"})
    job_id = await host.start("long_step", gate=gate, effects=effects)
    await until(lambda: lines(effects))
    await host.leave("asks twice")
    gate.touch()
    await (await launch(detach=False)).call("job_wait", jobId=job_id)
    assert [event.code for event in of_type(await events_of(onlooker, job_id), "job.retrying")] == ["restarted"]


@pytest.mark.slow
@pytest.mark.parametrize("detach", [False, pytest.param(True, marks=pytest.mark.slow)])
async def test_a_server_that_a_host_only_probes_claims_no_job(launch, onlooker, reported, detach):
    """The JavaScript Agents SDK starts one to ask what it speaks, and kills it."""
    front = await launch(concurrency=0)
    job_id = await front.start("add", a=1, b=2)
    await front.leave()
    probe = await launch(detach=detach, env={"TEST_PROBE_LIFETIME": "600"})
    await probe.request("server/discover")
    await until(lambda: reported("stdio"))
    await asyncio.sleep(PROBE_LIFETIME / 2)  # as long as that host waits
    await probe.leave("kills the group")
    assert (await onlooker.get(job_id)).status == "pending"
    assert not await reported("background")

    await launch(detach=detach)  # one that stays takes the job, though it is asked nothing
    assert await onlooker.result(job_id) == 3
