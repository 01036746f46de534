"""Exclusive keys, an owner's share of the slots, and schedules."""

import asyncio
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import pytest
from pydantic import AfterValidator, BaseModel, SecretStr

from mcp_jobs import Job
from mcp_jobs.handler.definition.spec import Cron
from tests.handler.waits.support import children_where, server_with, started, suspended
from tests.support.app import Confirmation, add, lines, new_server, note, passed
from tests.support.driving import refusal, runtime_of
from tests.support.waiting import snapshot_where, until

DAY = 24 * 3600


class Target(BaseModel):
    repo: str


async def build(job: Job, repo: str = "app") -> None:
    await job.receive("go", int)


async def deploy(target: Target, job: Job) -> None:
    await job.receive("go", int)


async def statuses(jobs, job_ids):
    return [(await jobs.get(job_id)).status for job_id in job_ids]


async def test_jobs_of_one_key_take_turns_in_order_over_tools_owners_and_workers(ledger):
    servers = [new_server(ledger=ledger) for _ in range(2)]
    for server in servers:
        server.job(exclusive="repo:{repo}")(build)
        server.job(exclusive="repo:{target.repo}")(deploy)
    async with servers[0].jobs as one, servers[1].jobs as two:
        later = await started(one, "build", at=datetime.now(UTC) + timedelta(days=1))
        line = [
            await started(one, "build", owner="ann"),
            await started(two, "deploy", {"target": {"repo": "app"}}, owner="bob"),
            await started(one, "build", {"repo": "app"}),
            await started(two, "build"),
        ]
        await suspended(one, await started(one, "build", {"repo": "docs"}), "message")
        await one.cancel(line.pop(2))
        for place, job_id in enumerate(line):
            await suspended(one, job_id, "message")
            assert await statuses(one, [*line[place + 1 :], later]) == ["pending"] * (len(line) - place)
            await two.send(job_id, "go", 1)
            await one.result(job_id)


async def test_a_key_is_made_of_validated_arguments_so_a_folder_can_have_one_name(server, tmp_path, monkeypatch):
    async def tidy(folder: Annotated[Path, AfterValidator(os.path.realpath)], job: Job) -> None:
        await job.receive("go", int)

    monkeypatch.chdir(tmp_path)
    server.job(exclusive="{folder}")(tidy)
    async with server.jobs as jobs:
        first, *others = [await started(jobs, "tidy", {"folder": name}) for name in ("a", f"{tmp_path}/a/", "b/../a")]
        await suspended(jobs, first, "message")
        assert [(await jobs.get(other)).message for other in others] == ["Waiting for its turn."] * 2


async def test_a_key_is_held_until_the_cleanup_has_run(server, gate, effects):
    async def cleanup(job):
        note(effects, "cleaning")
        await passed(str(gate))

    server.job(exclusive="{owner}", cleanup=cleanup)(build)
    async with server.jobs as jobs:
        first, second = await started(jobs, "build"), await started(jobs, "build")
        await suspended(jobs, await started(jobs, "build", owner="bob"), "message")
        await suspended(jobs, first, "message")
        await jobs.cancel(first)
        await until(lambda: lines(effects))
        assert await statuses(jobs, [second]) == ["pending"]
        gate.touch()
        await suspended(jobs, second, "message")


async def test_descendants_take_turns_under_their_ancestors_hold(server):
    server.job(exclusive="repo:{repo}")(build)

    @server.job(exclusive="repo:app")
    async def release(job: Job) -> None:
        await job.map("builds", build, [{}, {}])

    async with server.jobs as jobs:
        parent, outsider = await started(jobs, "release"), await started(jobs, "build")
        for place in range(2):
            children = await children_where(server, parent, lambda children, place=place: children[place].waiting_for)
            waiting = [outsider, *(child.job_id for child in children[place + 1 :])]
            assert set(await statuses(jobs, waiting)) == {"pending"}
            await jobs.send(children[place].job_id, "go", 1)
        await jobs.result(parent)
        await suspended(jobs, outsider, "message")


async def test_a_child_that_would_close_a_cycle_fails_as_a_conflict(server):
    server.job("touch", exclusive="{repo}")(lambda repo: repo)

    @server.job(exclusive="{mine}")
    async def hold(mine: str, theirs: str, job: Job) -> str:
        await job.receive("go", int)
        return await job.call("other", "touch", {"repo": theirs})

    async with server.jobs as jobs:
        first = await started(jobs, "hold", {"mine": "a", "theirs": "b"})
        second = await started(jobs, "hold", {"mine": "b", "theirs": "a"})
        await jobs.send(first, "go", 1)
        await suspended(jobs, first, "children")
        await jobs.send(second, "go", 1)
        assert (await refusal(jobs.result(second))).code == "conflict"
        assert await jobs.result(first) == "b"


async def test_an_owner_runs_so_many_handlers_over_all_workers(ledger, gate):
    async def busy() -> None:
        await passed(str(gate))

    servers = [server_with(ledger, busy, add, limits={"running_per_owner": 2}) for _ in range(2)]
    async with servers[0].jobs as one, servers[1].jobs as two:
        anns = [await started(jobs, "busy", owner="ann") for jobs in (one, two, one, two)]
        for job_id in anns[:2]:
            await snapshot_where(one, job_id, lambda job: job.status == "running")
        for jobs in (one, two):
            assert await jobs.result(await started(jobs, "add", {"a": 1, "b": 1}, owner="bob")) == 2
        assert await statuses(one, anns[2:]) == ["pending"] * 2
        gate.touch()
        await asyncio.gather(*map(one.result, anns))


async def secretive(token: SecretStr) -> None: ...


async def confirmed(answer: Confirmation) -> None: ...


@pytest.mark.parametrize(
    ("handler", "options", "cause"),
    [
        (build, {"exclusive": "repo:{rep}"}, "Use: repo, owner"),
        (build, {"exclusive": "repo:{repo"}, "template"),
        (build, {"exclusive": "{}"}, "no parameter"),
        (build, {"exclusive": "{repo.__class__}"}, "plain fields"),
        (build, {"exclusive": "{repo:>999999999}"}, "plain fields"),
        (build, {"exclusive": True}, "text of a key"),
        (confirmed, {"exclusive": "{answer.okay}"}, "no such field"),
        (secretive, {"exclusive": "{token}"}, "secret"),
        (build, {"cron": "every night"}, "minute, hour"),
        (build, {"cron": "0 0 31 2 *"}, "minute, hour"),
        (build, {"cron": "0 3 * * *", "tz": "Berlin"}, "time zone"),
        (build, {"tz": "UTC"}, "cron="),
        (add, {"cron": "0 3 * * *"}, "default"),
    ],
)
def test_a_bad_option_is_refused_at_registration(handler, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        new_server(secret_key="k" * 20).job(**options)(handler)


async def test_replicas_start_one_job_at_each_time_and_none_while_the_last_is_unfinished(ledger):
    servers = [new_server(ledger=ledger, retention=100 * DAY) for _ in range(3)]
    for server in servers:
        server.job(cron="0 3 * * *", tz="Asia/Tokyo", listed=False)(build)

    async def after(days):
        for server in servers:
            runtime_of(server).ledger.skew += days * DAY
        await asyncio.gather(*(runtime_of(server).scheduler.tick() for server in servers))
        return await servers[0].jobs.list(owner="local")

    async with servers[0].jobs as jobs, servers[1].jobs, servers[2].jobs:
        assert await after(0) == []
        [first] = await after(1)
        await suspended(jobs, first.job_id, "message")
        assert len(await after(1)) == 1
        await jobs.cancel(first.job_id)
        assert len(await after(0)) == 1
        assert len(await after(5)) == 2


def hold_scheduled_starts(monkeypatch, server):
    """As if its process froze once it has read the schedule. Returns events: that it has, and one to let it go on."""
    scheduler, is_held, may_go_on = runtime_of(server).scheduler, asyncio.Event(), asyncio.Event()
    start = scheduler._start

    async def held(*arguments):
        is_held.set()
        await may_go_on.wait()
        return await start(*arguments)

    monkeypatch.setattr(scheduler, "_start", held)
    return is_held, may_go_on


async def tick_after(server, days):
    runtime_of(server).ledger.skew += days * DAY
    await runtime_of(server).scheduler.tick()


async def test_a_replica_that_stalled_starts_no_job_for_a_time_that_was_skipped(ledger, monkeypatch):
    awake, stalling = servers = [new_server(ledger=ledger, retention=100 * DAY) for _ in range(2)]
    for server in servers:
        server.job(cron="0 3 * * *", listed=False)(build)
    async with awake.jobs as jobs, stalling.jobs:
        await tick_after(awake, 0)
        await tick_after(awake, 1)
        [first] = await jobs.list(owner="local")
        await suspended(jobs, first.job_id, "message")
        is_held, may_go_on = hold_scheduled_starts(monkeypatch, stalling)
        late = asyncio.create_task(tick_after(stalling, 2))
        await is_held.wait()
        await tick_after(awake, 1)
        await jobs.cancel(first.job_id)
        may_go_on.set()
        await late
        assert len(await jobs.list(owner="local")) == 1
        await tick_after(awake, 1)
        assert len(await jobs.list(owner="local")) == 2


async def test_a_start_that_was_held_up_stands_for_the_times_that_passed_meanwhile(ledger, monkeypatch):
    server = new_server(ledger=ledger, retention=100 * DAY)
    server.job("tick", cron="0 3 * * *")(lambda: 1)
    async with server.jobs as jobs:
        await tick_after(server, 0)
        is_held, may_go_on = hold_scheduled_starts(monkeypatch, server)
        late = asyncio.create_task(tick_after(server, 1))
        await is_held.wait()
        runtime_of(server).ledger.skew += 3 * DAY
        may_go_on.set()
        await late
        [job] = await jobs.list()
        await jobs.result(job.job_id)
        await tick_after(server, 0)
        assert len(await jobs.list()) == 1


async def test_times_missed_while_nothing_ran_make_one_job(ledger):
    server = new_server(ledger=ledger)
    server.job("tick", cron="0 3 1 1 *")(lambda: 1)
    async with server.jobs:
        runtime = runtime_of(server)
        await runtime.scheduler.tick()
        await runtime.ledger.transact(lambda tx: tx.execute("UPDATE schedules SET next_at = next_at - 99999999"))
    async with server.jobs as jobs:
        [job] = await until(jobs.list)
        await jobs.result(job.job_id)
        await runtime_of(server).scheduler.tick()
        assert len(await jobs.list()) == 1


@pytest.mark.parametrize(
    ("expression", "since", "expected"),
    [
        ("30 2 * * *", "2027-03-26", ["26 02:30+0100", "27 02:30+0100", "28 03:00+0200", "29 02:30+0200"]),
        ("30 2 * * *", "2027-10-29", ["29 02:30+0200", "30 02:30+0200", "31 02:30+0200", "01 02:30+0100"]),
        ("0 * * * *", "2027-03-28", ["28 01:00+0100", "28 03:00+0200", "28 04:00+0200", "28 05:00+0200"]),
        ("0 * * * *", "2027-10-31", ["31 01:00+0200", "31 02:00+0200", "31 02:00+0100", "31 03:00+0100"]),
    ],
)
@pytest.mark.parametrize("lateness", [0, 0.01, 35 * 60])
def test_daylight_saving_time_neither_drops_nor_doubles_a_job(expression, since, expected, lateness):
    zone = ZoneInfo("Europe/Berlin")
    cron, moment, times = Cron(expression, zone.key), datetime.fromisoformat(since).replace(tzinfo=zone).timestamp(), []
    for _ in expected:
        moment = cron.after(moment + lateness)
        times.append(datetime.fromtimestamp(moment, zone).strftime("%d %H:%M%z"))
    assert times == expected
