"""A command that is no server gets a clear error, and nothing that a server prints harms `wrap`."""

import asyncio
import json
import random
import subprocess
import sys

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
    host = await hosts(era, command, *flags)
    await until(lambda: host.launch.process.returncode is not None)
    assert host.launch.process.returncode == 1
    log = (tmp_path / "log").read_text()
    assert "Traceback" not in log
    assert all(said in host.greeting["error"]["message"] and said in log for said in words), log


@pytest.mark.parametrize("kind", ["fragile", pytest.param("deaf", marks=pytest.mark.slow)])
async def test_a_server_that_cannot_bear_the_question_for_its_era_gets_a_handshake(hosts, puppet, kind):
    assert text_of(await (await hosts("modern", puppet(kind))).call("act")) == []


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
    host, dice = await hosts(era, puppet()), random.Random(seed)
    host.replies = {method: {"action": "decline"} for method in METHODS}
    for number in range(60):
        printed = [*(stray_line(dice) for _ in range(5)), last_line(dice)]
        script = [*(["print", line.encode(errors="surrogateescape").hex()] for line in printed), ["stay silent"]]
        async with asyncio.timeout(20):
            if number % 3:
                await host.call("act", script=script)
                continue
            job_id = await host.start("act", ["gate", f"{gate}{number}"], *script)
            gate.with_name(f"gate{number}").touch()
            assert (await host.end_of(job_id)).get("error", {}).get("code") != "internal_error", printed
    for _ in range(30):
        tools = [anything(dice, keys=TOOL_KEYS) | {"name": dice.choice(ATOMS)} for _ in range(5)]
        listed = json.dumps([*tools, None]).replace("\\ud800", "")  # which spoils the whole answer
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


def test_the_process_that_a_host_waits_for_does_not_import_the_sdk():
    code = "import sys, mcp_jobs.cli.__main__, mcp_jobs.cli.wrap; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
