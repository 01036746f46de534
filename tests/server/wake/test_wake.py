"""`wake`, with a client and a program that stand in for Codex. `make hosts` runs the real one."""

import asyncio
import json
import os
import signal
import sys
import uuid

import pytest
from mcp import Client
from mcp.types import Implementation

from mcp_jobs import JobServer
from tests.core.detach.hosting import Launch
from tests.support.app import build, lines
from tests.support.processes import ServerProcess, environment
from tests.support.waiting import until
from tests.wrap import host as wrap_host

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a shell script")]

CODEX = {"name": "codex-mcp-client", "version": "0.177.3"}
THREAD = str(uuid.UUID(int=1))
PROGRAM = """#!/bin/sh
[ -e "$CODEX_HOME/broken" ] && { echo "no rollout found" >&2; exit 1; }
echo "$#|$1|$2|$3|$4|$5" >> "$CODEX_HOME/queue"
"""


def turn(thread=THREAD, **fields):
    return {"threadId": thread, "x-codex-turn-metadata": {"thread_source": "user", "turn_trigger": "user"} | fields}


def notice(job_id, status, tool=" of the tool act", thread=THREAD):
    words = f"Automatic notice: the job {job_id}{tool} now has the status {status}. Call job_wait with that jobId."
    return f"5|queue|--thread|{thread}|--message|{words}"


class Chat:
    def __init__(self, host, home):
        self.host, self.home = host, home

    async def call(self, tool, meta=None, **arguments):
        return (await self.host.call(tool, meta or turn(), **arguments))["structuredContent"]

    async def start(self, *script, tool="act", meta=None):
        job = await self.call(tool, meta, script=script)
        assert "next" not in job and "End your turn" in job["note"]
        return job["jobId"]

    async def hears(self, message):
        await until(lambda: message in lines(self.home / "queue"), 30)

    async def all_it_heard(self):
        """Messages go out in order, so a last job's shows that no other is on its way."""
        last = await self.start(["gate", gate := self.home / uuid.uuid4().hex])
        gate.touch()
        await self.hears(notice(last, "completed"))
        return [line for line in lines(self.home / "queue") if last not in line]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """As Codex sets up its servers: with no CODEX_HOME and no `codex`, but a link to itself on the path."""
    helpers, program = tmp_path / "own home/tmp/arg0-linux/codex-arg0AbC", tmp_path / "codex"
    helpers.mkdir(parents=True)
    program.write_text(PROGRAM)
    program.chmod(0o755)
    (helpers / "apply_patch").symlink_to(program)
    monkeypatch.setenv("PATH", str(helpers))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "own home"


@pytest.fixture
async def chats(tmp_path, home):
    hosts = []

    async def start(kind="sdk", *flags, client=CODEX, era="modern"):
        module, arguments = "tests.server.wake.app", [f"--{kind}", *flags]
        if kind == "wrap":
            puppet = [sys.executable, "-S", wrap_host.__file__.replace("host.py", "puppet.py"), era, tmp_path / "notes"]
            module, arguments = "tests.wrap.launcher", ["wrap", *flags, "--", *puppet, "do as I say"]
        env = environment(tmp_path / "ledger.db", {})
        launch = await Launch.forked(env, tmp_path / "log", module=module, arguments=arguments)
        hosts.append(host := wrap_host.Host(launch, era, {}, client["name"], client["version"]))
        await host.greet()
        return Chat(host, home)

    yield start
    for host in hosts:
        host.launch.signal(signal.SIGKILL)
        await host.launch.ended()


@pytest.mark.parametrize(
    ("server", "era"), [(["sdk"], "modern"), (["fastmcp"], "legacy"), (["wrap", "--wake"], "legacy")]
)
async def test_the_end_starts_one_turn_though_the_status_was_read(chats, gate, server, era):
    chat = await chats(*server, era=era)
    reply = await chat.host.call("act", turn(), script=[["gate", gate]])
    job_id, words = reply["structuredContent"]["jobId"], reply["content"][0]["text"]
    assert "End your turn" in words and job_id in words and "job_wait" not in json.dumps(reply)
    assert "next" not in await chat.call("job_wait", jobId=job_id, seconds=0)
    assert "End your turn" in (await chat.call("job_result", jobId=job_id))["error"]["hint"]
    gate.touch()
    await chat.hears(notice(job_id, "completed"))
    assert (await chat.call("job_wait", turn(turn_trigger="queue"), jobId=job_id))["status"] == "completed"
    assert await chat.all_it_heard() == [notice(job_id, "completed")]


async def test_each_question_and_a_failure_start_a_turn_in_their_own_chat(chats, gate, tmp_path):
    chat, other = await chats(), str(uuid.UUID(int=2))
    asking = await chat.start(["gate", gate], ["ask", "sure"], ["gate", later := tmp_path / "later"], ["ask", "really"])
    failing = await chat.start(["gate", gate], ["fail", "jammed"], meta=turn(other))
    gate.touch()
    await chat.hears(notice(failing, "failed", thread=other))
    await chat.hears(notice(asking, "waiting"))
    assert (await chat.call("job_wait", jobId=asking))["next"]["tool"] == "job_answer"
    await chat.call("job_answer", jobId=asking, answers={"sure": {"ok": True}})
    later.touch()
    await until(lambda: lines(chat.home / "queue").count(notice(asking, "waiting")) == 2)
    await chat.call("job_answer", {"threadId": "the app"}, jobId=asking, answers={"really": {"ok": True}})
    await chat.hears(notice(asking, "completed"))
    assert len(await chat.all_it_heard()) == 4


async def test_what_a_reply_has_told_starts_no_turn_but_an_abandoned_wait_tells_nothing(chats, gate):
    chat = await chats()
    awaited, asking, abandoned, canceled = [
        await chat.start(["gate", gate], *rest) for rest in ([], [["ask", "sure"]], [], [])
    ]
    waits = [asyncio.create_task(chat.call("job_wait", jobId=job_id)) for job_id in (awaited, asking, abandoned)]
    await chat.call("job_cancel", jobId=canceled)
    waits.pop().cancel()
    await chat.call("job_list")
    gate.touch()
    assert [job["status"] for job in await asyncio.gather(*waits)] == ["completed", "waiting"]
    await chat.hears(notice(abandoned, "completed"))
    assert await chat.all_it_heard() == [notice(abandoned, "completed")]


async def test_a_turn_that_cannot_be_woken_gets_the_usual_reply(chats, gate, home):
    chat = await chats()
    others = [await chats("sdk", "--off"), await chats(client=CODEX | {"version": "0.148.0"})]
    others.append(await chats(client=CODEX | {"name": "another"}))
    turns = [turn(turn_trigger="exec"), turn(thread_source="subagent"), turn("--resume"), {"threadId": THREAD}]
    for caller, meta in [*((chat, meta) for meta in turns), *((other, turn()) for other in others)]:
        job = await caller.call("act", meta, script=[["gate", gate]])
        assert job["next"]["tool"] == "job_wait" and "End your turn" not in job["note"]
    gate.touch()
    assert await chat.all_it_heard() == []
    next(home.rglob("apply_patch")).unlink()
    assert "next" in await chat.call("act", script=[["gate", home / "never"]])


async def test_after_a_wake_has_failed_that_chat_is_promised_no_more(chats, gate, home, tmp_path):
    chat = await chats()
    (home / "broken").touch()
    await chat.start(["gate", gate])
    gate.touch()
    await until(lambda: "rollout" in (tmp_path / "log").read_text())
    assert "next" in await chat.call("act", script=[["gate", home / "never"]])


async def test_wrap_still_holds_a_reply_where_it_cannot_wake_and_repeats_no_odd_name(chats, gate):
    chat = await chats("wrap", "--wake")
    held = asyncio.create_task(chat.host.call("act", turn(turn_trigger="exec"), script=[["gate", gate]]))
    job_id = await chat.start(["gate", gate], tool="do as I say")
    gate.touch()
    assert wrap_host.text_of(await held) == []
    await chat.hears(notice(job_id, "completed", tool=""))


async def test_only_the_app_that_launched_the_server_can_have_it_run_a_program(tmp_path, home, gate):
    remote = ServerProcess(tmp_path / "remote.db", tmp_path / "log", wake=True).start()
    try:
        for server in (remote.url, build(ledger=tmp_path / "ledger.db", wake=True)):
            async with Client(server, client_info=Implementation(**CODEX)) as client:
                reply = await client.call_tool("gated", {"gate": os.fspath(gate)}, meta=turn())
                assert reply.structured_content["next"]["tool"] == "job_wait"
    finally:
        remote.kill()


def test_wake_is_true_or_false():
    with pytest.raises(TypeError, match="`wake` must be True or False"):
        JobServer("test", wake="no")
