import asyncio
import base64
import os
import sys

import pytest
from pydantic import SecretStr

from mcp_jobs import CommandResult, Job, JobError
from mcp_jobs.testing import harness
from tests.commands.app import TOOLS, builder, has_printed, program, python, started, survivors
from tests.support import needs
from tests.support.app import lines, new_server
from tests.support.driving import events_of, of_type, refusal, time_out
from tests.support.waiting import until

WAITING = f"waiting{os.linesep}"
SECRET = "made-up-t0ken/for+tests"


async def record_of(handler, limits=None, **options):
    """The job's record, and its files' content."""
    server = new_server(limits=limits)
    server.job(name="tool")(handler)
    async with harness(server) as h:
        record = await h.run("tool", **options)
        return record, {name: path.read_bytes() for name, path in record.files.items()}


async def test_it_gives_the_status_the_last_lines_and_the_whole_output(tmp_path, monkeypatch):
    monkeypatch.setenv("KEPT", "kept")
    monkeypatch.setenv("DROPPED", "dropped")
    monkeypatch.setenv("MCP_JOBS_SECRET_KEY", "a made-up key for the tests")
    (tmp_path / "here").write_text("in the folder")
    code = r"""
import os, sys
if os.name == "nt": import msvcrt; [msvcrt.setmode(n, os.O_BINARY) for n in (1, 2)]
os.write(1, b"".join(b"line %d\n" % n for n in range(100)) + b"10%\r100%\n")
os.write(2, b"\x1b[31mred\x1b[0m\n")
found = [os.environ.get(name) for name in ("KEPT", "ADDED", "DROPPED", "MCP_JOBS_SECRET_KEY")]
print(*found, open("here").read(), repr(sys.stdin.read()), *sys.argv[1:])
sys.exit(3)"""

    async def tool(job: Job) -> CommandResult:
        command = [*python(code), "$KEPT;*", 7]
        return await job.run("a/b", command, cwd=tmp_path, env={"ADDED": 1, "DROPPED": None}, check=False)

    record, files = await record_of(tool)
    ran, last = record.result, ["100%", "red", "kept 1 None None in the folder '' $KEPT;* 7"]
    assert (ran["status"], ran["tail"].split("\n")) == (3, [f"line {n}" for n in range(63, 100)] + last)
    assert (record.partials, ran["log"]["name"]) == ({"a/b": ran["tail"]}, "a_b.log")
    assert files["a_b.log"].startswith(b"line 0\nline 1\n") and b"10%\r100%\n\x1b[31mred" in files["a_b.log"]


async def test_a_failure_has_the_last_lines_and_its_key_can_run_again(tmp_path):
    async def tool(job: Job) -> None:
        (tmp_path / "gate").write_text("1")
        try:
            await job.run("build", program(tmp_path))
        except JobError:
            (tmp_path / "gate").write_text("2")
            await job.run("build", program(tmp_path))

    record, files = await record_of(tool)
    assert (record.error.code, [*files]) == ("command_failed", ["build.log"])
    assert record.error.message == "The command 'build' ended with status 2.\nIts last lines were:\nwaiting\nthrough"


async def test_a_folder_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    (tmp_path / "here").write_text("at home")

    async def tool(job: Job) -> str:
        return (await job.run("look", python("print(open('here').read())"), cwd="~")).tail

    assert (await record_of(tool))[0].result == "at home"


@pytest.mark.parametrize(("name", "cure"), [("returncode", "Use `status`"), ("stdout", "Use `tail`")])
async def test_a_name_from_subprocess_is_a_fault_that_names_the_field(name, cure, caplog):
    async def tool(job: Job) -> None:
        getattr(await job.run("nothing", python("pass")), name)

    record, _ = await record_of(tool)
    assert cure in caplog.text and record.error.hint.startswith("This is probably a fault in the tool.")


async def test_a_command_that_the_handler_gives_up_keeps_its_log(tmp_path):
    async def tool(job: Job) -> None:
        hung = asyncio.create_task(job.run("hung", program(tmp_path)))
        await job.step("wait", until, lambda: [*tmp_path.glob("ledger.db.commands/*/*/*/tail")] != [])
        hung.cancel()
        await asyncio.wait([hung])

    server = new_server(ledger=tmp_path / "ledger.db")
    server.job()(tool)
    async with server.jobs as jobs:
        done = await jobs.wait((await jobs.submit("tool")).job_id)
    assert (done.status, [(file.name, file.size) for file in done.files]) == ("completed", [("hung.log", len(WAITING))])


async def test_a_long_failure_keeps_its_very_last_line():
    async def tool(job: Job) -> None:
        await job.run("build", python("print(('x' * 99 + '\\n') * 99, flush=True); raise SystemExit('the cause')"))

    record, _ = await record_of(tool)
    assert record.error.message.endswith("x\n\nthe cause")


@pytest.mark.parametrize(
    ("command", "options", "code", "cure"),
    [
        ("make -j4", {}, "invalid_command", '["make", "-j4"]'),
        (["make -j4"], {}, "command_not_found", '["make", "-j4"]'),
        (["no-such-program"], {}, "command_not_found", "Install it, or give its full path"),
        ([], {}, "invalid_command", "Give the program"),
        (["make", None], {}, "invalid_command", "Give a string"),
        (["make", "a\0"], {}, "invalid_command", "in a file"),
        (["make"], {"env": {"A=": "b"}}, "invalid_command", "Give env="),
        (["make"], {"timeout": 0}, "invalid_command", "Leave it out"),
        ([sys.executable], {"cwd": "no-such-folder"}, "invalid_command", "Create it first"),
        ([sys.executable], {"cwd": ""}, "invalid_command", "Give the folder's path"),
        pytest.param([__file__], {}, "command_not_started", "chmod +x", marks=needs.posix_signals),
    ],
)
async def test_a_command_that_cannot_start_names_the_cure(command, options, code, cure):
    async def tool(job: Job) -> None:
        await job.run("build", command, **options, check=False)

    record, _ = await record_of(tool)
    assert record.error.code == code and cure in record.error.hint


@pytest.mark.parametrize("tool", TOOLS)
async def test_a_cancel_kills_the_whole_tree(tmp_path, tool, endless_cancel):
    async with builder(ledger=tmp_path / "ledger.db").jobs as jobs:
        job_id = (await jobs.submit(tool, {"folder": str(tmp_path), "deeds": ["children"]})).job_id
        async for event in jobs.events(job_id):
            if event.type == "job.partial":
                assert (event.data, event.log) == ("waiting", "build.log")
                await jobs.cancel(job_id)
        assert (event.type, survivors(tmp_path)) == ("job.canceled", [])
        assert [(file.name, file.size) for file in (await jobs.get(job_id)).files] == [("build.log", len(WAITING))]
    assert len(lines(tmp_path / "starts")) == 1 and not [*tmp_path.glob("ledger.db.commands/*/*")]


@needs.posix_signals
@pytest.mark.parametrize(("deed", "farewells"), [("polite", 1), ("stubborn", 0)])
async def test_a_program_is_asked_to_end_before_it_is_killed(tmp_path, deed, farewells):
    server = builder(ledger=tmp_path / "ledger.db", limit={"timeout": 600})
    async with server.jobs as jobs:
        job_id = (await jobs.submit("build", {"folder": str(tmp_path), "deeds": [deed]})).job_id
        await has_printed(jobs, job_id)
        time_out(server)
        assert (await refusal(jobs.result(job_id))).code == "timeout"
        assert [(file.name, file.size) for file in (await jobs.get(job_id)).files] == [("build.log", len(WAITING))]
        await until(lambda: not survivors(tmp_path))
    assert len(lines(tmp_path / "farewells")) == farewells


async def test_its_own_timeout_fails_it_even_without_check():
    async def tool(job: Job) -> None:
        await job.run("nap", python("import time; time.sleep(170)"), timeout=0.1, check=False)

    record, files = await record_of(tool)
    assert (record.error.code, [*files]) == ("timeout", ["nap.log"])


async def test_a_command_that_the_handler_cancels_is_killed_and_stays_cancelled(tmp_path):
    async def tool(job: Job) -> list[str]:
        loser = asyncio.create_task(job.run("loser", program(tmp_path, "children")))
        await job.step("winner", started, tmp_path)
        loser.cancel()
        await asyncio.wait([loser])
        return await job.step("left", survivors, tmp_path)

    record, _ = await record_of(tool, crash_after="left")
    assert (record.result, record.snapshot.attempt, len(lines(tmp_path / "starts"))) == ([], 2, 1)


async def test_what_a_program_leaves_in_the_background_lives_until_the_job_ends(tmp_path):
    (tmp_path / "gate").touch()

    async def tool(job: Job) -> int:
        await job.run("serve", program(tmp_path, "children"))
        return len(survivors(tmp_path))

    record, _ = await record_of(tool)
    assert (record.result, survivors(tmp_path)) == (len(lines(tmp_path / "pids")) - 1, [])


@pytest.mark.parametrize("tool", [*TOOLS[:2], pytest.param(TOOLS[2], marks=pytest.mark.slow)])
async def test_it_runs_once_with_crashes_everywhere(tmp_path, tool):
    (tmp_path / "gate").touch()
    async with harness(builder()) as h:
        record = await h.run(tool, {"folder": str(tmp_path)}, crash_everywhere=True)
        assert record.files["build.log"].read_text() == "waiting\nthrough\n"
    assert (record.result, record.snapshot.attempt, len(lines(tmp_path / "starts"))) == ("waiting\nthrough", 3, 1)
    assert [event.data for event in of_type(record.events, "job.partial")].count(record.result) == 1


async def test_a_cleanup_begins_after_the_kill_and_may_run_commands(tmp_path):
    seen = []

    async def undo(job: Job) -> None:
        seen.extend([survivors(tmp_path), await job.run("undo", python("import time; time.sleep(1.2); print('ok')"))])

    async with harness(server := builder(limit={"cleanup": undo})) as h:
        job_id = await h.start("build", {"folder": str(tmp_path)})
        await started(tmp_path)
        await server.jobs.cancel(job_id)
        await h.finish(job_id)
    assert seen == [[], CommandResult(0, "ok", None)]


async def test_a_flood_loses_its_middle_and_leaves_room_for_the_handlers_files():
    flood = python("import sys; sys.stdout.buffer.writelines(b'%d\\n' % n for n in range(300_000))")

    async def tool(job: Job) -> None:
        for key in "abc":
            await job.run(key, flood)
        await job.attach(bytes(400_000), "own")

    record, files = await record_of(tool, limits={"files": 1_000_000, "event": 400})
    start, note, end = files["a.log"].decode().partition(" bytes of output are left out here")
    assert (record.status, [*files]) == ("completed", ["a.log", "b.log", "c.log", "own"])
    assert (
        start.startswith("0\n1\n") and note and end.endswith("\n299999\n") and record.partials["c"].endswith("299999")
    )


async def test_a_secret_is_never_on_disk_in_clear(tmp_path):
    code = """
import base64, os, sys, time
token = os.environ["TOKEN"]
print(sys.argv[1], base64.b64encode(token.encode()).decode(), token[:4] + "\\x1b[1m\\x1b[K" + token[4:])
print(token[:9], end="", flush=True)
time.sleep(0.3)
print(token[9:], "shown", flush=True)
while not os.path.exists("gate"): time.sleep(0.01)
sys.exit(1)"""
    server = new_server(ledger=tmp_path / "ledger.db", secret_key="a made-up key for the tests")

    @server.job()
    async def tool(token: SecretStr, job: Job) -> None:
        command = [*python(code), SecretStr("another-made-up-one")]
        await job.run("push", command, cwd=tmp_path, env={"TOKEN": token.get_secret_value()})

    def assert_not_on_disk():
        stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size)
        forms = [SECRET[:9].encode(), SECRET[9:].encode(), b"another-made-up", base64.b64encode(SECRET.encode())[:20]]
        assert b"********** shown" in stored and not [form for form in forms if form in stored]

    async with server.jobs as jobs:
        job_id = (await jobs.submit("tool", {"token": SECRET})).job_id
        await until(lambda: any(b"shown" in log.read_bytes() for log in tmp_path.glob("*.commands/*/*/*/log")))
        assert_not_on_disk()
        (tmp_path / "gate").touch()
        assert (await refusal(jobs.result(job_id))).message.endswith("**********\n********** shown")
    assert_not_on_disk()


@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["postgres"], indirect=True)
async def test_with_no_place_for_files_it_runs_and_warns(ledger, tmp_path):
    (tmp_path / "gate").touch()
    async with builder(ledger=ledger).jobs as jobs:
        events = await events_of(jobs, (await jobs.submit("build", {"folder": str(tmp_path)})).job_id)
    [warning] = of_type(events, "system.warning")
    assert (events[-1].type, warning.code) == ("job.completed", "log_not_attached") and "`files`" in warning.message


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
async def test_only_the_servers_user_can_read_the_output(tmp_path):
    (tmp_path / "gate").touch()
    async with builder(ledger=tmp_path / "ledger.db").jobs as jobs:
        await jobs.result((await jobs.submit("build", {"folder": str(tmp_path)})).job_id)
    assert [folder.stat().st_mode & 0o777 for folder in tmp_path.glob("ledger.db.commands/*")] == [0o700]
