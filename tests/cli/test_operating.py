import asyncio
import json
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs import Job
from mcp_jobs.cli.operating.wording import printable
from mcp_jobs.ledger.drivers.location import default_path
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.stats import Stats
from mcp_jobs.ledger.operator.story import story
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Update
from tests.cli.shop import ESCAPES, MARKUP, SPELLED, Commands, ended, order, shop
from tests.support.waiting import snapshot_where

TERMINAL = {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "80"}


async def at_the_gate(server, gate):
    job = await server.jobs.submit("gated", {"gate": str(gate)})
    return (await snapshot_where(server.jobs, job.job_id, lambda job: job.stage == "Waiting")).job_id


async def test_list_filters_jobs_in_every_state_newest_first(server, cli, gate):
    completed = await ended(server, "add", a=1, b=2)
    failed = await ended(server, "refuse", owner="ada")
    waiting = await ended(server, "confirm", owner=None)
    running = await at_the_gate(server, gate)

    assert await cli.ids() == [running, waiting, failed, completed]
    assert await cli.ids("--status", "FAILED", "--status", "waiting") == [waiting, failed]
    assert await cli.ids("--status", "running") == await cli.ids("--tool", "gated") == [running]
    assert await cli.ids("--tool", "add") == [completed]
    assert await cli.ids("--owner", "ada") == [failed]
    assert await cli.ids("--owner", "ada", "--status", "completed") == []
    result = await cli("list", "--limit", "3")
    assert "Raise --limit" in result.stderr
    _, *rows = result.stdout.splitlines()
    assert re.fullmatch(rf"{running} +gated +running +local .* 50% Waiting", rows[0])
    assert re.fullmatch(rf"{waiting} +confirm +waiting +\(anonymous\) .* Asks: Are you sure\?", rows[1])
    assert re.fullmatch(rf"{failed} +refuse +failed +ada .* no_stock: Nothing is in stock\.", rows[2])
    assert failed in (await cli("list", env=TERMINAL | {"COLUMNS": "40"})).stdout


async def test_show_tells_why_a_job_failed(server, cli, gate):
    job_id = await ended(server, "order_twice", gate=str(gate))

    shown = (await cli("show", job_id)).stdout
    for line in ("job.progress +60% Shipping", "info: calling the carrier", r"reserve +\d+ ms", "#2 +internal_error"):
        assert re.search(line, shown)
    assert shown.endswith("ConnectionError: the carrier is down\n")
    job = await cli.json("show", job_id)
    assert job["arguments"]["gate"] == str(gate)
    assert job["events"] == [event.to_wire() async for event in server.jobs.events(job_id)]
    assert [(attempt["attempt"], attempt["outcome"]) for attempt in job["attempts"]] == [
        (1, "internal_error"),
        (2, "internal_error"),
    ]


async def test_list_names_the_exception_behind_an_internal_error(server, cli):
    @server.job()
    async def chained():
        raise ValueError("two\nlines") from KeyError("first")

    @server.job()
    async def grouped(gate: str, job: Job):
        async with asyncio.TaskGroup() as group:
            group.create_task(order(gate, job))

    await ended(server, "chained")
    await ended(server, "grouped", gate="missing")

    _, *rows = (await cli("list")).stdout.splitlines()
    assert [row.rpartition("  ")[2] for row in rows] == ["ConnectionError: the carrier is down", "ValueError: two"]


async def test_a_question_ends_an_attempt_and_a_cancel_between_two_adds_none(server, cli, gate):
    answered, canceled = [await ended(server, "confirm") for _ in range(2)]
    await server.jobs.answer(answered, {"sure": {"ok": True}})
    await server.jobs.result(answered)
    await cli("cancel", canceled)

    async def outcomes(job_id):
        return [attempt["outcome"] for attempt in (await cli.json("show", job_id))["attempts"]]

    assert await outcomes(answered) == ["input_required", "completed"]
    assert await outcomes(canceled) == ["input_required"]
    assert await outcomes(await at_the_gate(server, gate)) == ["running"]


async def test_a_big_job_is_abridged_for_people_and_whole_for_scripts(server, cli, ledger):
    job_id = await ended(server, "many_steps", count=120)

    shown = (await cli("show", job_id)).stdout
    assert len(shown) < 30_000
    assert "the first word" in shown and "Steps (100 of 120" in shown and "Timeline (24 of 124" in shown
    async with Operator.open(ledger, None) as operator:
        assert len(json.dumps(await story(operator, await operator.find(job_id), abridged=True))) < 1_000_000
    job = await cli.json("show", job_id)
    assert (len(job["events"]), job["result"]) == (124, "é" * 300_000)
    assert [step["value"] for step in job["steps"]] == ["é" * 2000] * 120


@pytest.mark.parametrize("env", [None, TERMINAL | {"COLUMNS": "2000"}], ids=["pipe", "terminal"])
async def test_markup_and_escapes_show_as_text(server, cli, env):
    text = MARKUP + ESCAPES + "\nforged line"
    await ended(server, "add", a=1, b=2)
    job_id = await ended(server, "echo", owner=text, text=text)

    for words, exits in ((["list"], 0), (["show", job_id], 0), (["watch", job_id], 1)):
        shown = re.sub(r"\x1b\[[\d;]*m", "", (await cli(*words, exits=exits, env=env)).stdout)
        assert MARKUP + SPELLED in shown
        assert shown.replace("\n", "").isprintable() and "\nforged" not in shown
        assert (await cli(*words, "--json", exits=exits, env=env)).stdout.replace("\n", "").isprintable()
    assert (await cli.json("show", job_id))["error"]["message"] == text
    assert "\x1b" not in (await cli("show", text, exits=3)).stderr


@given(st.text(st.characters(exclude_categories=())))
def test_printable_text_has_no_control_character_and_is_stable(text):
    shown = printable(text)
    assert not re.search("[\x00-\x1f\x7f-\x9f]", shown.replace("\n", "").replace("\t", ""))
    assert printable(shown.encode().decode()) == shown


async def test_watch_follows_a_job_to_its_end(server, cli, ledger, gate):
    job_id = await at_the_gate(server, gate)
    async with Operator.open(ledger, None) as operator:
        followed = []
        async for event in operator.follow(await operator.find(job_id)):
            followed.append(event)
            if event["type"] == "system.log":
                gate.touch()

    assert followed == [event.to_wire() async for event in server.jobs.events(job_id)]
    assert [json.loads(line) for line in (await cli("watch", job_id, "--json")).stdout.splitlines()] == followed
    assert "no_stock" in (await cli("watch", await ended(server, "refuse"), exits=1)).stdout


async def test_cancel_stops_a_running_job_and_leaves_a_finished_one(server, cli, gate):
    job_id = await at_the_gate(server, gate)

    for _ in range(2):
        assert (await cli.json("cancel", job_id))["status"] == "canceled"
    assert [event async for event in server.jobs.events(job_id)][-1].reason == "The server's operator canceled the job."
    assert "already completed" in (await cli("cancel", await ended(server, "add", a=1, b=2), exits=4)).stderr
    assert (await cli.json("cancel", "job_" + "a" * 26, exits=3))["error"]["code"] == "not_found"


async def test_a_dead_workers_job_is_seen_and_canceled_with_no_server_running(ledger, cli, monkeypatch):
    monkeypatch.setattr(lifecycle, "TIME_TO_CANCEL", 0.3)
    server = shop(ledger, concurrency=0)
    async with server.jobs:
        held, queued = [(await server.jobs.submit("add", {"a": n, "b": 2})).job_id for n in range(2)]
    async with Operator.open(ledger, None) as operator:
        policy = lifecycle.HandlerPolicy("Add", 3, False, None)
        await operator.write("test", Update(held, lambda row: lifecycle.claim(row, "gone:1", 0, policy)))

    stats = await cli.json("stats")
    assert stats["workers"] == [{"worker": "gone:1", "server": "test", "jobs": 1, "tools": ["add"], "silent": True}]
    assert stats["queue"]["length"] == 1 and stats["queue"]["oldestSeconds"] > 0
    assert (await cli.json("cancel", held))["status"] == "canceled"
    assert "Is the server running?" in (await cli("stats")).stdout
    assert await cli.ids("--status", "pending") == [queued]  # no command has run it


async def test_stats_count_each_job_once_and_stay_fresh(server, cli, ledger, gate, monkeypatch):
    await asyncio.gather(*(ended(server, "add", a=n, b=2) for n in range(3)), ended(server, "refuse"))
    await ended(server, "confirm")
    await at_the_gate(server, gate)

    stats = await cli.json("stats")
    assert stats["counts"] == {"pending": 0, "running": 1, "waiting": 1, "completed": 3, "failed": 1, "canceled": 0}
    assert 0 <= stats["meanSeconds"] <= stats["longestSeconds"]
    assert [(worker["tools"], worker["silent"]) for worker in stats["workers"]] == [(["gated"], False)]
    assert re.search(r"\nadd +0 +0 +0 +3 +0 +0 ", (await cli("stats")).stdout)
    async with Operator.open(ledger, None) as operator:
        live = Stats(operator)
        for completed in (3, 4):
            assert (await live.current())["counts"]["completed"] == completed
            assert sum(period["counts"]["completed"] for period in await live.history(60, 60)) == completed
            await ended(server, "add", a=1, b=2)
        later = operator.database.now() + 1000
        monkeypatch.setattr(operator.database, "now", lambda: later)
        for _ in range(2):  # the periods are over, so the second time they come from memory
            assert (await live.current())["counts"]["completed"] == 5
            assert sum(period["counts"]["completed"] for period in await live.history(60, 60)) == 5


async def test_a_ledger_of_several_servers_needs_no_name_and_takes_one(server, cli, ledger):
    other = shop(ledger, name="other")
    ours = await ended(server, "refuse")
    async with other.jobs:
        theirs = await ended(other, "refuse")
        assert await cli.ids() == [theirs, ours]
        assert "SERVER" in (await cli("list")).stdout and "other/refuse" in (await cli("stats")).stdout
        assert await cli.ids("--server", "other") == [theirs]
        await cli("show", ours, "--server", "other", exits=3)
        assert "only of 'other', 'test'" in (await cli("list", "--server", "othr")).stderr
        assert (await other.jobs.wait((await cli.json("retry", theirs))["jobId"])).status == "failed"


@pytest.mark.usefixtures("no_other_ledgers")
async def test_the_ledger_comes_from_the_environment_or_the_servers_name(monkeypatch):
    cli, server = Commands(), shop(None, name="corner shop/1")
    async with server.jobs:
        job_id = await ended(server, "refuse")

    assert await cli.ids("--server", "corner shop/1") == [job_id]
    assert await cli.ids() == [job_id]
    assert "'corner shop/1'" in (await cli("list", "--server", "corner", exits=5)).stderr
    assert not default_path("corner").exists()
    monkeypatch.setenv("MCP_JOBS_URL", str(default_path("corner shop/1")))
    assert await cli.ids() == [job_id]


@pytest.mark.usefixtures("no_other_ledgers")
async def test_the_ledger_is_found_where_a_packaged_app_on_windows_redirects_it():
    cli, usual = Commands(), default_path("packaged")
    redirected = usual.parents[1] / "Packages/Claude_1a2b/LocalCache/Local" / usual.relative_to(usual.parents[1])

    async def job_in(ledger):
        server = shop(ledger, name="packaged")
        async with server.jobs:
            return await ended(server, "refuse")

    theirs = await job_in(redirected)
    assert await cli.ids("--server", "packaged") == [theirs]
    ours = await job_in(usual)
    assert await cli.ids("--server", "packaged") == await cli.ids() == [ours, theirs]
    assert [tool["counts"]["failed"] for tool in (await cli.json("stats"))["tools"]] == [2]


async def test_no_command_creates_a_ledger(cli, tmp_path):
    for words in (
        ["list"],
        ["stats"],
        ["dashboard"],
        *([verb, "job_a"] for verb in ("show", "watch", "cancel", "retry")),
    ):
        assert "There is no ledger" in (await cli(*words, exits=5)).stderr
    assert list(tmp_path.iterdir()) == []


async def test_a_bad_ledger_or_filter_is_named(tmp_path):
    cli, notes = Commands(), tmp_path / "notes.txt"
    notes.write_text("These are not jobs. " * 100)

    assert "is not a ledger" in (await cli("list", "--ledger", str(notes), exits=5)).stderr
    assert "postgresql://" in (await cli("list", "--ledger", "mysql://db", exits=2)).stderr
    assert "canceled" in (await cli("list", "--status", "cancelled", exits=2)).stderr


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_terminal_that_lacks_a_letter_still_gets_its_answer(server, ledger):
    job_id = await ended(server, "echo", text="Имя")
    command = [sys.executable, "-m", "mcp_jobs.cli", "show", job_id, "--ledger", ledger]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = await asyncio.to_thread(subprocess.check_output, command, env=environment)
    assert b"???: ???" in shown
