"""A command that is no server gets a clear error, and nothing that a server prints harms `wrap`."""

import asyncio
import json
import random
import subprocess
import sys
from contextlib import suppress

import pytest

from mcp_jobs.wrap.settings import name_of
from tests.support.app import lines
from tests.support.waiting import until
from tests.wrap.host import text_of

WAITS = "import time; time.sleep(60)"


@pytest.mark.parametrize(
    ("era", "command", "flags", "words"),
    [
        ("legacy", ["no-such-program"], [], ["`no-such-program` could not be started", "Give its full path"]),
        ("legacy", [__file__], [], ["could not be started", "Before a script, put what runs it"]),
        pytest.param("modern", ["no-such-program"], ["--detach"], ["could not be started"], marks=pytest.mark.slow),
        ("modern", [sys.executable, "-Sc", "raise SystemExit('Set API_KEY.')"], [], ["has exited", "Set API_KEY."]),
        (
            "legacy",
            [sys.executable, "-Suc", f"print('Usage: x'); {WAITS}"],
            ["--start-timeout", 1],
            ["not MCP: 'Usage: x'"],
        ),
        ("modern", [sys.executable, "-Sc", WAITS], ["--start-timeout", 0.2], ["did not answer within 0.2 s"]),
        ("legacy", ["cat"], ["--start-timeout", 1], ["`cat` "]),
    ],
)
async def test_a_command_that_does_not_serve(hosts, tmp_path, era, command, flags, words):
    host = await hosts(era, command, *flags, greets=False)
    host.greeting = await host.greet(falls_back=False)
    await until(lambda: host.launch.process.returncode is not None)
    assert host.launch.process.returncode == 1
    log = (tmp_path / "log").read_text()
    assert "Traceback" not in log
    assert all(said in host.greeting["error"]["message"] and said in log for said in words), log


@pytest.mark.parametrize("kind", ["fragile", "deaf"])
async def test_a_server_that_cannot_bear_the_question_for_its_era_gets_a_handshake(hosts, puppet, kind):
    host = await hosts("modern", puppet(kind), greets=False)
    with suppress(TimeoutError):
        await asyncio.wait_for(host.request("server/discover"), 0.2 if kind == "deaf" else None)
    host.is_modern = False
    await host.greet()
    assert text_of(await host.call("act")) == []


async def test_a_server_that_prints_a_banner_has_its_whole_time_to_start(hosts, puppet, gate):
    slow = f"import os, time\nprint('Starting', flush=True)\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.01)"
    command = [sys.executable, "-Sc", f"{slow}\nos.execv({sys.executable!r}, {[*map(str, puppet())]!r})"]
    greeting = asyncio.create_task(hosts("legacy", command))
    await until(lambda: "Starting" in " ".join(lines(gate.with_name("log"))))
    gate.touch()
    assert (await greeting).greeting["serverInfo"]["name"] == "puppet"


def printing(text):
    return [["print", text.encode().hex()], ["stay silent"]]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('fetching 100%\r{"jsonrpc": "2.0", "id": $ID, "result": {"content": [], "said": "ready"}} done', "ready"),
        ('{"jsonrpc": "2.0", "id": null, "error": {"code": -32603, "message": "It broke."}}', "It broke."),
        ('{"jsonrpc": "2.0", "id": $ID, "result": {"content": [{"type": "te', "not JSON"),
        ('{"result": {"content": [oops]}, "jsonrpc": "2.0", "id": $ID}', "not JSON"),
    ],
)
async def test_an_answer_that_is_not_well_formed_still_ends_its_call(hosts, puppet, line, words):
    host = await hosts("legacy", puppet())
    assert words in json.dumps(await host.call("act", script=printing(line)))


async def test_an_error_without_an_id_fails_no_call_that_may_be_innocent(hosts, puppet, gate):
    host, error = (
        await hosts("legacy", puppet()),
        '{"jsonrpc": "2.0", "id": null, "error": {"code": %d, "message": ""}}',
    )
    assert text_of(await host.call("act", script=printing(error % -32601)[:1])) == []
    other = asyncio.create_task(host.call("act", script=[["gate", gate]]))
    await asyncio.sleep(0)
    assert text_of(await host.call("act", script=printing(error % -32603)[:1])) == []
    gate.touch()
    assert text_of(await other) == []


async def test_the_server_has_died_when_its_process_has_whoever_holds_its_output(hosts, puppet, gate, tmp_path):
    host = await hosts("legacy", puppet())
    job_id = await host.start("act", ["leave a child", f"{gate}2"], ["gate", gate], ["die once", tmp_path / "died"])
    gate.touch()
    assert (await host.end_of(job_id))["error"]["code"] == "worker_lost"
    gate.with_name("gate2").touch()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            ["--wait", "5", "--", "https://example.com/mcp"],
            "wrap --wait 5 -- npx -y mcp-remote https://example.com/mcp",
        ),
        (["--ledger", "redis://localhost", "--", "cat"], "A ledger cannot be at 'redis'"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cure(arguments, words):
    command = [sys.executable, "-m", "mcp_jobs.cli", "wrap", *arguments]
    ran = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    assert ran.returncode == 2 and words in ran.stderr


METHODS = [
    *(
        f"notifications/{name}"
        for name in ("message", "progress", "cancelled", "resources/updated", "tools/list_changed")
    ),
    *("notifications/subscriptions/acknowledged", "elicitation/create", "roots/list", "ping", "", "vendor/x"),
]
KEYS = [
    "content",
    "type",
    "text",
    "structuredContent",
    "isError",
    "_meta",
    "resultType",
    "inputRequests",
    "requestState",
]
KEYS += ["progressToken", "progress", "total", "level", "data", "uri", "requestId", "message", "requestedSchema"]
TOOL_KEYS = ["title", "annotations", "execution", "outputSchema", "_meta", "ui", "properties", "$defs", "$ref", "type"]
ATOMS = [
    None,
    True,
    0,
    1,
    -1,
    10**400,
    1e308,
    float("nan"),
    "",
    "text",
    "error",
    "input_required",
    "\0",
    "\ud800",
    "é" * 999,
]


def anything(dice, depth=0, keys=KEYS):
    if depth > 2 or dice.random() < 0.25 * depth:
        return dice.choice(ATOMS)
    if depth and dice.random() < 0.3:
        return [anything(dice, depth + 1, keys) for _ in range(dice.randrange(3))]
    return {key: anything(dice, depth + 1, keys) for key in dice.sample(keys, dice.randrange(5))}


def stray_line(dice):
    message = {"jsonrpc": "2.0", "method": dice.choice(METHODS), "params": anything(dice, dice.randrange(2))}
    if message["method"] == "notifications/progress" and isinstance(message["params"], dict):
        message["params"] |= {"progressToken": dice.randrange(1, 80), "progress": dice.choice(ATOMS)}
    line = json.dumps(message | dice.choice([{}, {}, {"id": dice.choice(["a", 5000, None, []])}]))
    return dice.choice([line, line, line, line[: dice.randrange(len(line))], "\udcff\udcfe", "[" * 500, "null", "\r"])


def last_line(dice):
    outcome = {dice.choice(["result", "result", "error"]): anything(dice, dice.randrange(2))}
    return json.dumps({"jsonrpc": "2.0", **outcome})[:-1] + ', "id": $ID}'


@pytest.mark.slow
@pytest.mark.parametrize(("era", "seed"), [("legacy", 1), ("modern", 2)])
async def test_whatever_a_server_prints_each_call_ends_and_the_next_one_works(
    hosts, puppet, notes, gate, tmp_path, era, seed
):
    host, dice = await hosts(era, puppet(era)), random.Random(seed)
    host.replies = {method: {"action": "decline"} for method in METHODS}
    for number in range(60):
        printed = [*(stray_line(dice) for _ in range(5)), last_line(dice)]
        script = [*(["print", line.encode(errors="surrogateescape").hex()] for line in printed), ["stay silent"]]
        async with asyncio.timeout(20):
            if number % 3:
                await host.request("tools/call", follows_rounds=False, name="act", arguments={"script": script})
                continue
            job_id = await host.start("act", ["gate", f"{gate}{number}"], *script)
            gate.with_name(f"gate{number}").touch()
            assert (await host.end_of(job_id)).get("error", {}).get("code") != "internal_error", printed
    for _ in range(30):
        tools = [anything(dice, keys=TOOL_KEYS) | {"name": dice.choice(ATOMS)} for _ in range(5)]
        listed = json.dumps([*tools, None])
        assert text_of(await host.call("act", script=[["list", listed]])) == []
        assert len((await host.request("tools/list", cursor="1"))["tools"]) > len(tools)
    assert sum(line.startswith("call") for line in lines(notes)) >= 90
    assert "Traceback" not in (log := (tmp_path / "log").read_text()), log[-3000:]


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("npx -y @modelcontextprotocol/server-filesystem@1.2 /home/ada", "server-filesystem"),
        ("/usr/bin/python3.12 -m mcp_server_time", "mcp_server_time"),
        (r"C:\node\node.exe C:\tools\videos.js", "videos"),
        ("docker run -i -e TOKEN=hunter2 ghcr.io/acme/maps", "maps"),
        ("uvx postgresql://ada:hunter2@db/app", "wrap"),
    ],
)
def test_the_ledger_is_named_after_the_command_and_shows_no_secret(command, word):
    assert name_of(command.split()).rpartition("-")[0] == word
    assert name_of(command.split()) != name_of([*command.split(), "other"])
