"""Retrying and canceling many jobs with one command."""

import asyncio
import signal
import sys
import time
from datetime import datetime

import pytest

from mcp_jobs import JobError
from mcp_jobs.ledger.operator import bulk, search
from tests.cli.shop import ended, shop
from tests.support.app import lines
from tests.support.needs import posix_signals
from tests.support.waiting import snapshot_where, until


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(bulk, "JOBS_PER_COMMIT", 2)
    monkeypatch.setattr(search, "JOBS_PER_PAGE", 2)


async def test_filters_show_then_retry_each_job_once(server, cli, gate, effects, small_pieces):
    orders = [await ended(server, "order", owner=f"user {n}", gate=str(gate), effects=effects) for n in range(5)]
    others = [await ended(server, "refuse") for _ in range(3)]
    gate.touch()
    command = "retry", "--code", "internal_error", "--since", "1h"

    shown = await cli(*command)
    assert "Would retry 5 jobs: 5 of order." in shown.stdout and "add --yes" in shown.stderr
    assert all(job_id in shown.stdout for job_id in orders)
    assert await cli.ids() == [*orders, *others][::-1]

    done = await cli.json(*command, "--yes")
    assert (done["dryRun"], done["counts"]) == (False, {"done": 5, "already": 0, "refused": 0})
    assert [job["jobId"] for job in done["jobs"]] == orders
    retries = [job["retriedAs"] for job in done["jobs"]]
    assert [await server.jobs.result(job_id, owner=f"user {n}") for n, job_id in enumerate(retries)] == ["shipped"] * 5
    assert sum(line.startswith("reserve") for line in lines(effects)) == 5

    assert "Retried 0 jobs. 5 had been retried already." in (await cli(*command, "--yes")).stdout
    assert await cli.ids() == [*orders, *others, *retries][::-1]
    assert [job.get("retriedAs") for job in await cli.json("list", "--status", "failed")][::-1] == retries + [None] * 3
    assert (await cli("list")).stdout.count("(retried)") == 5


async def test_retries_that_fail_at_once_are_not_picked_up_by_the_same_command(server, cli, small_pieces):
    for _ in range(7):
        await ended(server, "refuse")

    assert (await cli.json("retry", "--tool", "refuse", "--yes"))["counts"]["done"] == 7
    assert len(await cli.ids()) == 14


async def test_list_filters_by_code_and_time(server, cli, small_pieces):
    old = await ended(server, "refuse")
    await asyncio.sleep(0.01)
    moment = datetime.fromtimestamp(time.time()).isoformat()
    await asyncio.sleep(0.01)
    new = await ended(server, "refuse")
    crashed = [await ended(server, "crash") for _ in range(5)]

    assert await cli.ids("--code", "no_stock") == [new, old]
    assert await cli.ids("--code", "internal_error", "--limit", "3") == crashed[:1:-1]
    assert await cli.ids("--code", "no_stock", "--since", moment) == [new]
    assert await cli.ids("--code", "no_stock", "--status", "completed") == await cli.ids("--code", "no_st%") == []
    assert "30m" in (await cli("list", "--since", "yesterday", exits=2)).stderr
    newest = await cli.json("retry", "--status", "failed", "--limit", "2")
    assert [job["jobId"] for job in newest["jobs"]] == crashed[-2:]


async def test_a_job_that_is_refused_spoils_no_other(server, cli):
    failed, completed = await ended(server, "refuse"), await ended(server, "add", a=1, b=2)
    secret = await ended(server, "with_secret", token="made-up-token")

    said = await cli("retry", completed, failed, secret, failed, exits=4)
    assert said.stdout.split() == [(await cli.json("show", failed))["retriedAs"]]
    assert f"Refused {secret}: The job had secret arguments" in said.stderr and completed in said.stderr
    again = await cli.json("retry", "job_unknown", failed, exits=3)
    assert [(job["outcome"], job.get("error", {}).get("code")) for job in again["jobs"]] == [
        ("refused", "not_found"),
        ("already", None),
    ]


async def test_a_careless_command_changes_nothing(server, cli):
    failed, asking = await ended(server, "refuse"), await ended(server, "confirm")
    canceled = (await server.jobs.cancel(await ended(server, "confirm"))).job_id

    for words, reason in [
        (("cancel", "--yes"), "No job was named"),
        (("cancel", "--children", "--limit", "5", "--yes"), "No job was named"),
        (("cancel", "--owner", "", "--status", "waiting", "--yes"), "--owner is empty"),
        (("retry", failed, "--tool", "add"), "Both ids and filters"),
        (("retry", failed, "--from-start", "--from-step", "x"), "both from the start and from a step"),
    ]:
        assert reason in (await cli(*words, exits=2)).stderr
    await cli("cancel", asking, "--dry-run")
    await cli("retry", failed, "--dry-run", "--yes")
    assert "'local'" in (await cli("cancel", "--owner", "Local", "--yes")).stderr
    assert (await cli.json("retry", "--tool", "confirm", "--yes"))["jobs"] == []  # canceled jobs were not asked for
    assert [(job["jobId"], job["status"]) for job in await cli.json("list")] == [
        (canceled, "canceled"),
        (asking, "waiting"),
        (failed, "failed"),
    ]


async def test_cancel_stops_running_and_waiting_jobs_of_one_owner(server, cli, gate, small_pieces):
    async def gated(owner):
        job = await server.jobs.submit("gated", {"gate": str(gate)}, owner=owner)
        return (await snapshot_where(server.jobs, job.job_id, lambda job: job.stage == "Waiting")).job_id

    adas = [await gated("ada"), await gated("ada"), await ended(server, "confirm", owner="ada")]
    completed, bobs = await ended(server, "add", owner="ada", a=1, b=2), await gated("bob")

    assert "Would cancel 3 jobs: 2 of gated, 1 of confirm." in (await cli("cancel", "--owner", "ada")).stdout
    assert await cli.ids("--status", "canceled") == []
    assert (await cli.json("cancel", "--owner", "ada", "--yes"))["counts"] == {"done": 3, "already": 0, "refused": 0}
    assert await cli.ids("--status", "canceled") == adas[::-1]
    assert (await server.jobs.get(bobs)).status == "running"
    again = await cli.json("cancel", adas[0], completed, bobs, exits=4)
    assert [job["outcome"] for job in again["jobs"]] == ["already", "refused", "done"]


@posix_signals
@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_an_interrupted_retry_is_finished_by_running_it_again(ledger, cli):
    server, count = shop(ledger, concurrency=0), 2000
    async with server.jobs:
        await asyncio.gather(*(server.jobs.submit("add", {"a": n, "b": 0}) for n in range(count)))
        await cli("cancel", "--tool", "add", "--yes")
        words = "retry", "--status", "canceled", "--yes"
        command = sys.executable, "-m", "mcp_jobs.cli", *words, "--ledger", ledger
        process = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
        await until(lambda: server.jobs.list(status="pending", limit=1))
        process.send_signal(signal.SIGINT)
        _, said = await process.communicate()

        counts = (await cli.json(*words))["counts"]
        assert counts["already"] > 0 and counts["done"] + counts["already"] == count
        assert not counts["done"] or (process.returncode == 130 and b"Run the same command again" in said)
        assert (await cli.json("stats"))["counts"]["pending"] == count


async def test_the_apps_own_code_retries_only_what_its_caller_owns(server, gate):
    failed = await ended(server, "order", owner="ada", gate=str(gate))
    gate.touch()

    with pytest.raises(JobError, match="not_found"):
        await server.jobs.retry(failed, owner="bob")
    new = await server.jobs.retry(failed, owner="ada")
    assert await server.jobs.result(new.job_id, owner="ada") == "shipped"
    assert (await server.jobs.retry(failed)).job_id == new.job_id
