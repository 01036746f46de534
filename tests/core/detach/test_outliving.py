"""With `detach=True`, a job goes on when its app has gone, and then nothing is left."""

import os
import signal
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from tests.core.detach import app
from tests.core.detach.hosting import WAYS_TO_LEAVE
from tests.support.app import lines
from tests.support.driving import events_of, of_type
from tests.support.processes import is_running
from tests.support.waiting import snapshot_where, until

slow = pytest.mark.slow
on_sqlite = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)

BIN = Path(sys.executable).parent
CONSOLE_SCRIPT = f"#!{sys.executable}\nfrom tests.core.detach.app import main\nmain()\n"
MOVES_AWAY = "import os\nos.chdir(os.path.dirname(__file__))\nfrom tests.core.detach.app import main\nmain()\n"


async def step_began(effects, times=1):
    """The pid of the process in which the step runs."""
    await until(lambda: len(lines(effects)) >= times)
    return int(lines(effects)[times - 1])


async def has_exited(pid):
    await until(lambda: not is_running(pid))


async def test_a_background_process_finishes_its_own_jobs_takes_no_others_and_exits(
    launch, onlooker, reported, ledger, tmp_path, gate, effects
):
    host = await launch(concurrency=2, env={"TEST_RELEASE": "old"})
    running = await host.start("long_step", gate=gate, effects=effects)
    pid = await step_began(effects)
    asking = await host.start("confirm")
    short, long = [await host.start("snooze", seconds=seconds, gate=gate) for seconds in (2, 660)]
    [shown] = await until(lambda: in_use(reported, 2))
    assert (shown["pid"], shown["detached"], shown["slots"]) == (pid, True, 2)
    assert Path(shown["log"]).is_file() and ("://" in ledger or shown["log"] == f"{ledger}.log")
    await host.leave("kills its descendants")

    without_slots = await launch(concurrency=0)
    anothers = await without_slots.start("add", a=1, b=2)
    await without_slots.leave()
    gate.touch()
    await has_exited(pid)
    assert await onlooker.result(running) == {"attempt": 1, "pid": pid, "release": "old", "alive": ["lifespan"]}
    assert await onlooker.result(short) == pid
    left = [await onlooker.get(job_id) for job_id in (asking, long, anothers)]
    assert [(job.status, job.attempt) for job in left] == [("waiting", 1), ("running", 1), ("pending", 0)]
    assert not await reported("background")
    if "://" not in ledger:
        await until(lambda: len([*tmp_path.glob("*.alive-*")]) == 1)  # the onlooker's lock


async def in_use(reported, slots):
    return [process for process in await reported("background") if process["slotsInUse"] == slots]


@slow
@on_sqlite
async def test_under_a_server_for_each_call_a_job_starts_and_is_answered(launch, onlooker):
    """Each host has left before its background process is up."""
    host = await launch()
    job_id = await host.start("confirm")
    await host.leave("kills the group")
    await snapshot_where(onlooker, job_id, lambda job: job.status == "waiting")
    host = await launch()
    await host.call("job_answer", jobId=job_id, answers={"sure": {"ok": True}})
    await host.leave()
    assert await onlooker.result(job_id) is True


@slow
@on_sqlite
@pytest.mark.parametrize(
    ("launcher", "way"),
    list(zip(["script", "-m", "console script", "mcp run", "fastmcp run"], WAYS_TO_LEAVE * 2, strict=False)),
)
async def test_a_step_runs_once_under_each_launcher(launch, onlooker, tmp_path, gate, effects, launcher, way):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "script.py").write_text(MOVES_AWAY)
    (tmp_path / "bin" / "reports").write_text(CONSOLE_SCRIPT)
    (tmp_path / "bin" / "reports").chmod(0o700)
    command = {
        "script": [sys.executable, "bin/script.py"],
        "-m": [sys.executable, "-m", app.__name__],
        "console script": ["bin/reports"],
        "mcp run": [BIN / "mcp", "run", f"{app.__file__}:server"],
        "fastmcp run": [BIN / "fastmcp", "run", f"{app.__file__}:server", "--no-banner"],
    }[launcher]
    on_fastmcp = launcher == "fastmcp run"
    host = await launch(command, cwd=tmp_path, env={"TEST_FRAMEWORK": "fastmcp" if on_fastmcp else "sdk"})
    job_id = await host.start("long_step", gate=gate, effects=effects)
    pid = await step_began(effects)
    await host.leave(way)
    gate.touch()
    result = await onlooker.result(job_id)
    assert (result["attempt"], result["alive"]) == (1, ["lifespan", "mounted"] if on_fastmcp else ["lifespan"])
    assert lines(effects) == [str(pid)]
    await has_exited(pid)


@slow
@on_sqlite
async def test_a_new_launch_runs_its_own_code_while_the_old_one_is_still_open(launch, onlooker, gate, effects):
    old = await launch(env={"TEST_RELEASE": "old"})
    first = await old.start("long_step", gate=gate, effects=effects)
    await step_began(effects)
    second = await (await launch(env={"TEST_RELEASE": "new"})).start("long_step", gate="", effects="")
    gate.touch()
    assert [(await onlooker.result(job_id))["release"] for job_id in (first, second)] == ["old", "new"]


@slow
@on_sqlite
async def test_a_background_process_is_replaced_while_the_app_is_open_and_stops_gracefully(
    launch, onlooker, gate, effects
):
    host = await launch(grace=0, lease=600)
    job_id = await host.start("long_step", gate=gate, effects=effects)
    os.kill(await step_began(effects), signal.SIGKILL)
    second = await step_began(effects, 2)
    await host.leave()
    os.kill(second, signal.SIGTERM)
    await has_exited(second)
    gate.touch()
    await launch()  # it is asked nothing, and resumes the job all the same
    retries = of_type(await events_of(onlooker, job_id), "job.retrying")
    assert [event.code for event in retries] == ["worker_lost", "restarted"]


@slow
@on_sqlite
async def test_a_program_that_cannot_run_twice_runs_its_jobs_itself(launch, onlooker, tmp_path, effects):
    host = await launch(env={"TEST_ONLY_ONCE": str(tmp_path / "claimed")})
    assert (await onlooker.result(await host.start("long_step", gate="", effects=effects)))["pid"] == host.pid
    assert "the app is open" in " ".join((tmp_path / "log").read_text().split())
    assert "FileExistsError" in (tmp_path / "ledger.db.log").read_text()


@slow
@on_sqlite
async def test_a_thread_that_a_handler_left_keeps_no_background_process(launch, onlooker):
    host = await launch()
    pid = await onlooker.result(await host.start("leave_a_thread"))
    await host.leave()
    await has_exited(pid)


@slow
@on_sqlite
async def test_a_frozen_background_process_is_replaced_and_goes_when_it_wakes(
    launch, onlooker, reported, gate, effects
):
    host = await launch(lease=1)
    job_id = await host.start("long_step", gate=gate, effects=effects)
    frozen = await step_began(effects)
    await until(lambda: in_use(reported, 1))

    async def freeze(tx):  # not inside a write of its own, which would hold the ledger
        os.kill(frozen, signal.SIGSTOP)

    await onlooker._core.runtime.ledger.transact(freeze)
    try:
        successor = await step_began(effects, 2)
        gate.touch()
        assert (await onlooker.result(job_id))["pid"] == successor != frozen
    finally:
        os.kill(frozen, signal.SIGCONT)
    await has_exited(frozen)


@slow
async def test_a_background_process_finishes_children_and_short_sleeps_and_starts_no_scheduled_job(
    launch, onlooker, reported, gate, effects
):
    host = await launch(env={"TEST_TICKS": effects})
    short, long = [await host.start("family", gate=gate, seconds=seconds) for seconds in (2, 660)]
    pid = await step_began(effects)
    await host.leave("kills the group")
    gate.touch()
    await has_exited(pid)
    assert await onlooker.result(short) == [pid] * 4
    assert (await onlooker.get(long)).waiting_for == "children"
    ended_at = (await onlooker.get(short)).updated_at
    # The children slept for four seconds after the host had left, and a tick was due in each.
    assert max(job.created_at for job in await onlooker.list() if job.tool == "tick") < ended_at - timedelta(seconds=2)
