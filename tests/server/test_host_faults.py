"""What went wrong in real hosts, each with a client that stands in for the host. `make hosts` runs the real ones."""

import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, MCPError
from mcp.types import Implementation

from mcp_jobs import Job
from mcp_jobs.server import mount
from mcp_jobs.server.callers import patience
from mcp_jobs.server.callers.known_hosts import needs_of
from mcp_jobs.server.streams import notifications
from tests.support import needs
from tests.support.app import build, gated, new_server
from tests.support.clients import data, listening
from tests.support.processes import environment
from tests.support.waiting import until

NEVER = 3600  # a `max_wait` that no test outlasts
TIMEOUT = 1.2


def named(name):
    return {"client_info": Implementation(name=name, version="1")}


async def give_up_on(client, call):
    with pytest.raises(MCPError, match=r"(?i)timed out"):
        await client.call_tool(call["tool"], call["arguments"], read_timeout_seconds=TIMEOUT)


async def follow(client, reply):
    return await data(client, reply["next"]["tool"], reply["next"]["arguments"])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_after_a_wait_was_abandoned_that_client_alone_gets_shorter_ones(tmp_path, mode, gate):
    server = build(ledger=tmp_path / "ledger.db", max_wait=NEVER)
    async with Client(server, mode=mode) as hasty, Client(server, mode=mode, **named("patient")) as patient:
        job = await data(hasty, "gated", {"gate": str(gate)})
        await give_up_on(hasty, job["next"])
        waiting = asyncio.create_task(follow(patient, job))
        assert (await follow(hasty, job))["status"] == "running"
        another = await data(hasty, "gated_once", {"gate": str(gate)})
        assert (await data(hasty, "job_wait", {"jobId": another["jobId"], "seconds": NEVER}))["status"] == "running"
        gate.touch()
        assert (await waiting)["status"] == "completed"


async def test_anonymous_callers_over_http_do_not_shorten_each_others_waits(http, gate):
    async with Client(http.url) as hasty, Client(http.url) as patient:
        job, theirs = [await data(client, "gated", {"gate": str(gate)}) for client in (hasty, patient)]
        await give_up_on(hasty, job["next"])
        waiting = asyncio.create_task(follow(patient, theirs))
        for _ in range(2):
            assert (await asyncio.wait_for(follow(hasty, job), 15))["status"] == "running"
        gate.touch()
        assert (await waiting)["status"] == "completed"


async def test_a_wait_that_is_repeated_while_under_way_was_abandoned_too(tmp_path, gate):
    """The 1.x SDK gives up without a cancel."""
    async with Client(build(ledger=tmp_path / "ledger.db", max_wait=NEVER), mode="legacy") as client:
        job = await data(client, "gated", {"gate": str(gate)})
        abandoned = asyncio.create_task(follow(client, job))
        await asyncio.wait([abandoned], timeout=TIMEOUT)
        assert (await follow(client, job))["status"] == "running"
        gate.touch()
        assert (await abandoned)["status"] == "completed"


def test_a_stop_button_shortens_a_few_waits_and_a_timeout_all(monkeypatch):
    clock, learner = [0], patience.Patience()
    monkeypatch.setattr(patience, "monotonic", lambda: clock[0])

    def abandon_after(seconds):
        with pytest.raises(asyncio.CancelledError), learner.waiting("host", 25):
            clock[0] += seconds
            raise asyncio.CancelledError

    def next_waits():
        for _ in range(20):
            with learner.waiting("host", 25) as seconds:
                yield seconds

    abandon_after(0.2)
    assert [*next_waits()] == [25] * 20
    abandon_after(10)
    assert [*next_waits()] == [8] * 8 + [25] * 12
    abandon_after(5)
    assert [*next_waits()] == [4] * 8 + [25] * 12
    abandon_after(5)
    assert [*next_waits()] == [4] * 20


async def test_a_host_that_is_known_to_give_up_is_never_kept_waiting(tmp_path, gate):
    server = new_server(ledger=tmp_path / "ledger.db", max_wait=NEVER)
    server.job(wait=NEVER)(gated)
    async with Client(server, mode="legacy", **named("google-adk")) as client:
        job = await data(client, "gated", {"gate": str(gate)}, wait=0)
        replies = await asyncio.gather(follow(client, job), data(client, "gated", {"gate": str(gate)}))
        assert [reply["status"] for reply in replies] == ["running"] * 2
        gate.touch()


@pytest.mark.parametrize(
    ("name", "version", "variables", "seconds"),
    [
        ("codex-mcp-client", "0.177.3", {}, 285),
        ("codex-mcp-client", "0.99.0", {}, 55),
        ("claude-code", "2", {}, 55),
        ("claude-code", "2", {"CLAUDE_CODE_ENTRYPOINT": "claude-desktop"}, 55),
        ("claude-code", "2", {"CLAUDE_CODE_ENTRYPOINT": "cli"}, 1710),
        ("claude-code", "2", {"CLAUDE_CODE_ENTRYPOINT": "cli", "MCP_TOOL_TIMEOUT": "30000"}, 25),
        ("claude-code", "2", {"MCP_TOOL_TIMEOUT": "soon"}, 55),
        ("Visual Studio Code", "1", {}, 1800),
        ("google-adk", "1", {}, 4),
        ("someone else", "1", {}, None),
    ],
)
def test_a_known_host_is_waited_for_nearly_as_long_as_it_can_wait(monkeypatch, name, version, variables, seconds):
    monkeypatch.setattr(os, "environ", variables)
    assert needs_of(name, version).wait_on_stdio == seconds


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_table_of_hosts_replaces_only_the_default_of_max_wait(tmp_path, monkeypatch, mode, gate):
    monkeypatch.setattr(mount, "MAX_WAIT", 0.05)
    unset, capped = build(ledger=tmp_path / "a.db"), build(ledger=tmp_path / "b.db", max_wait=0.05)
    codex = named("codex-mcp-client")
    async with (
        Client(unset, mode=mode, **codex) as known,
        Client(unset, mode=mode) as unknown,
        Client(capped, mode=mode, **codex) as under_a_cap,
    ):
        job = await data(known, "gated", {"gate": str(gate)}, wait=0)
        waiting = asyncio.create_task(follow(known, job))
        assert (await follow(unknown, job))["status"] != "completed"
        other = await data(under_a_cap, "gated", {"gate": str(gate)}, wait=0)
        assert (await follow(under_a_cap, other))["status"] != "completed"
        gate.touch()
        assert (await waiting)["status"] == "completed"


@pytest.mark.parametrize("rows", [500, 3000])
async def test_codex_gets_no_reply_that_it_would_cut(tmp_path, rows):
    server, table = new_server(ledger=tmp_path / "ledger.db"), [["a", "b", "c", "d", "e", "f", "g"]] * rows

    @server.job(wait=20)
    async def export() -> list[list[str]]:
        return table

    async with Client(server, **named("codex-mcp-client")) as client:
        replies = [await data(client, "export")]
        replies.append(await data(client, "job_wait", {"jobId": replies[0]["jobId"]}))
        while "next" in replies[-1]:
            replies.append(await follow(client, replies[-1]))
    assert max(len(json.dumps(reply)) for reply in replies) < 11_500
    assert json.loads("".join(reply.get("text", "") for reply in replies)) == table


def schemas_in(schema):
    yield schema
    if isinstance(schema, dict):
        inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
        for each in [*inner, *(schema[name] for name in ("items", "additionalProperties") if name in schema)]:
            yield from schemas_in(each)


async def test_our_tools_schemas_hold_nothing_that_gemini_refuses(tmp_path):
    async with Client(new_server(ledger=tmp_path / "ledger.db")) as client:
        tools = (await client.list_tools()).tools
    found = [schema for tool in tools for schema in schemas_in(tool.input_schema)]
    assert len(found) > 3 * len(tools) > 0
    assert [schema for schema in found if not isinstance(schema, dict)] == []
    assert {"exclusiveMinimum", "exclusiveMaximum", "const", "$ref"}.isdisjoint(key for one in found for key in one)


SESSION_OF_THE_OLD_SDK = """
import asyncio, json, logging, os, sys
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

warnings, logs = [], []
logging.getLogger().addFilter(lambda record: warnings.append(record.getMessage()[:200]))

async def keep(log):
    logs.append(log.data["message"])

async def main(python, app, gate):
    server = StdioServerParameters(command=python, args=["-m", app], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams, logging_callback=keep) as session:
        await session.initialize()
        await session.set_logging_level("info")
        job = (await session.call_tool("gated", {"gate": gate})).structuredContent
        while not logs:
            await asyncio.sleep(0.01)
        open(gate, "w").close()
        done = (await session.call_tool("job_wait", job["next"]["arguments"])).structuredContent
        await session.call_tool("add", {"a": 1, "b": 2})
    print(json.dumps([done["status"], logs, warnings]))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "app", ["tests.support.app", pytest.param("tests.fastmcp_adapter.app", marks=pytest.mark.slow)]
)
def test_the_1x_sdk_is_sent_only_notifications_that_it_can_read(tmp_path, gate, app):
    python = needs.ROOT / ".venv-sdk1" / "bin" / "python"
    if not os.access(python, os.X_OK):
        needs.missing("the 1.x SDK is not installed: run `make test`")
    command = [python, "-c", SESSION_OF_THE_OLD_SDK, sys.executable, app, gate]
    ran = subprocess.run(
        command, env=environment(tmp_path / "ledger.db", {}), cwd=needs.ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == ["completed", ["at the gate"], []]


async def test_nothing_unasked_follows_a_first_reply_until_the_client_shows_that_it_stays(tmp_path, gate, monkeypatch):
    """A host with a session for each call is closing it then, and a notification can crash that."""
    monkeypatch.setattr("mcp_jobs.server.streams.connections.TIME_TO_CLOSE", NEVER)
    server = new_server(ledger=tmp_path / "ledger.db")

    @server.job(wait=0)
    async def tick(job: Job) -> None:
        await until(gate.exists)
        job.progress(50)

    client, heard = listening(server, mode="legacy", **named("never met"))
    async with client:
        job = await data(client, "tick")
        gate.touch()
        await server.jobs.wait(job["jobId"])
        for _ in range(20):
            await client.list_tools()
        assert not {"notifications/job/progress", "notifications/job/completed"} & {method for method, _ in heard}
        await follow(client, job)
        await until(lambda: heard and heard[-1][0] == "notifications/job/completed")
    assert [event["sequence"] for _, event in heard] == [1, 2, 3, 4]


async def test_a_refusal_counts_as_the_first_reply(tmp_path, gate, monkeypatch):
    monkeypatch.setattr("mcp_jobs.server.streams.connections.TIME_TO_CLOSE", NEVER)
    client, heard = listening(build(ledger=tmp_path / "ledger.db"), mode="legacy", **named("never met"))
    async with client:
        assert (await client.call_tool("job_wait", {"jobId": "job_unknown"})).is_error
        await data(client, "gated", {"gate": str(gate)}, wait=0)  # a second call, so this client stays
        gate.touch()
        await until(lambda: heard and heard[-1][0] == "notifications/job/completed")
    assert [event["sequence"] for _, event in heard if "sequence" in event][:2] == [1, 2]


async def test_no_notification_trails_the_answer_that_ends_a_job(tmp_path, monkeypatch):
    """A host that we have never met may close its session on any such answer."""
    monkeypatch.setattr("mcp_jobs.server.streams.notifications.LONGEST_CATCH_UP", NEVER)
    send_event = notifications.send_event

    async def send_slowly(*arguments, **options):
        await asyncio.sleep(0.02)  # the delay is the fault
        await send_event(*arguments, **options)

    monkeypatch.setattr(notifications, "send_event", send_slowly)
    client, heard = listening(build(ledger=tmp_path / "ledger.db"), mode="legacy", **named("never met"))
    async with client:
        for calls in (1, 2):
            await client.call_tool("add", {"a": calls, "b": 2})
            assert [method for method, _ in heard].count("notifications/job/completed") == calls
