"""MCP's own notifications of a job."""

import asyncio

import pytest

from tests.server.tasks.host import LEGACY, MODERN, RELATED
from tests.support.waiting import until

LOG_LEVEL = "io.modelcontextprotocol/logLevel"


def progress(host, token):
    return [(told["progress"], told["total"]) for told in host.told("progress") if told["progressToken"] == token]


def logs(host):
    return [(told["level"], told["data"]["message"]) for told in host.told("message")]


async def test_each_call_of_one_job_gets_rising_progress_under_its_own_token_and_none_after_its_answer(
    connect, era, gate
):
    key = {"mcp-jobs/idempotencyKey": str(gate)}
    async with connect(era, tasks=False) as host:
        first = asyncio.create_task(host.call("staged", key | {"progressToken": 0}, gate=str(gate)))
        await until(lambda: progress(host, 0))
        second = asyncio.create_task(host.call("staged", key | {"progressToken": "second"}, gate=str(gate)))
        brief = await host.call("staged", key | {"progressToken": "brief", "mcp-jobs/wait": 0.2}, gate=str(gate))
        await until(lambda: progress(host, "second"))
        before_its_answer = progress(host, "brief")
        gate.touch()
        await until(lambda: len(progress(host, 0)) == len(progress(host, "second")) == 2)
        gate.with_suffix(".end").touch()
        assert len({answer["_meta"]["mcp-jobs/jobId"] for answer in (await first, await second, brief)}) == 1
    assert progress(host, 0) == progress(host, "second") == [(10, 100), (60, 100)]
    assert progress(host, "brief") == before_its_answer
    assert host.told("progress")[-1]["message"] == "Late: 6 of 10"


async def test_a_2025_progress_token_lasts_as_long_as_its_task(connect, gate):
    async with connect(LEGACY, replica=1) as host:
        await host.request("logging/setLevel", level="info")
        task_id = await host.start("staged", {"progressToken": 0}, gate=str(gate))
        assert await host.start("staged", {"progressToken": "second"}, gate=str(gate)) == task_id
        await until(lambda: progress(host, 0) and progress(host, "second"))
        gate.touch()
        await until(lambda: len(host.told("progress")) == 4)
        gate.with_suffix(".end").touch()
        await until(lambda: host.told("job/completed") and host.told("tasks/status"))
    assert progress(host, 0) == progress(host, "second") == [(10, 100), (60, 100)]
    assert logs(host) == [("warning", "a worry")]
    assert all(told["_meta"][RELATED] == {"taskId": task_id} for told in host.told("progress") + host.told("message"))


async def test_a_2026_task_sends_neither(connect, gate):
    gate.touch()
    gate.with_suffix(".end").touch()
    async with connect(MODERN) as host:
        await host.result(await host.start("staged", {"progressToken": 1, LOG_LEVEL: "debug"}, gate=str(gate)))
    assert host.heard == []


@pytest.mark.parametrize(
    ("level", "expected"),
    [(None, []), ("info", [("warning", "a worry")]), ("debug", [("debug", "a detail"), ("warning", "a worry")])],
)
async def test_logs_come_at_the_level_asked_for(connect, era, gate, level, expected):
    meta = {"progressToken": 1} | ({LOG_LEVEL: level} if level and era == MODERN else {})
    async with connect(era, tasks=False) as host:
        if level and era == LEGACY:
            await host.request("logging/setLevel", level=level)
        call = asyncio.create_task(host.call("staged", meta, gate=str(gate)))
        await until(lambda: progress(host, 1))
        gate.touch()
        gate.with_suffix(".end").touch()
        await call
        await until(lambda: era == MODERN or host.told("job/completed"))
    assert logs(host) == expected


async def test_job_wait_on_a_new_connection_gets_progress_and_logs(connect, era, gate):
    async with connect(MODERN) as starter, connect(era, replica=1) as host:
        job_id = await starter.start("staged", gate=str(gate))
        if era == LEGACY:
            await host.request("logging/setLevel", level="info")
        waiting = asyncio.create_task(host.call("job_wait", {"progressToken": 1, LOG_LEVEL: "info"}, jobId=job_id))
        await until(lambda: progress(host, 1))
        gate.touch()
        gate.with_suffix(".end").touch()
        await waiting
    assert (progress(host, 1), logs(host)) == ([(10, 100), (60, 100)], [("warning", "a worry")])
