"""A slow call becomes a job, and a quick one leaves no trace."""

import asyncio
import os
import signal
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

from mcp_jobs import JobsClient
from mcp_jobs.ledger.operator import processes
from mcp_jobs.ledger.operator.operator import Operator
from tests.cli.shop import Commands
from tests.core.detach.hosting import WAYS_TO_LEAVE
from tests.support.app import lines
from tests.support.processes import environment, is_running
from tests.support.waiting import until
from tests.wrap.host import CAPABILITIES, PREFIX, SAMPLE, text_of

slow = pytest.mark.slow
ERAS = [("legacy", "legacy"), ("modern", "legacy"), ("modern", "modern")]
in_all_eras = pytest.mark.parametrize(("era", "servers_era"), ERAS)
FORM = {"message": "Who?", "requestedSchema": {"type": "object", "properties": {"name": {"type": "string"}}}}
SAMPLING = {"messages": [], "maxTokens": 5}
LOG = {"level": "error", "data": "Oh dear."}
WANTS_LOGS = {f"{PREFIX}logLevel": "warning"}


def noted(notes, word):
    return [line.partition(" ")[2] for line in lines(notes) if line.startswith(word)]


async def has_stopped(notes):
    await until(lambda: not any(is_running(int(pid)) for pid in noted(notes, "start")))


@in_all_eras
async def test_a_quick_call_passes_through_with_all_that_it_says_and_asks(
    hosts, puppet, notes, tmp_path, era, servers_era
):
    host = await hosts(era, puppet(servers_era))
    end_subscription = await host.subscribe("puppet://a")
    script = [
        ["progress", 3],
        ["tell", "notifications/message", LOG],
        ["tell", "notifications/tools/list_changed", {}],
        ["tell", "notifications/resources/updated", {"uri": "puppet://a"}],
        ["stderr", "a word for the log"],
        ["environment", "TEST_WORD"],
    ]
    meta = {"progressToken": "p"} | (WANTS_LOGS if host.is_modern else {})
    assert text_of(await host.call("act", meta, script=script)) == ["passed on"]
    assert host.params_of("notifications/progress") == [{"progressToken": "p", "progress": 3, "total": 10}]
    assert host.params_of("notifications/message") == [LOG]
    await host.hears("notifications/tools/list_changed")
    assert (await host.hears("notifications/resources/updated"))[0]["uri"] == "puppet://a"
    for method, params in (("elicitation/create", FORM), ("sampling/createMessage", SAMPLING), ("roots/list", {})):
        assert text_of(await host.call("act", script=[["ask", method, params]])) == [host.replies[method]]
        assert host.asked.pop() == (method, params)

    calling = asyncio.create_task(host.call("act", script=[["stay silent"], ["marks this call"]]))
    calls = len(noted(notes, "call"))
    await until(lambda: len(noted(notes, "call")) > calls)
    calling.cancel()
    await until(lambda: "notifications/cancelled" in lines(notes))
    end_subscription()
    await until(lambda: lines(notes).count("notifications/cancelled") == 2 or noted(notes, "resources/unsubscribe"))

    await host.leave()
    await has_stopped(notes)
    assert "a word for the log" in (tmp_path / "log").read_text()
    assert not (tmp_path / "ledger.db").exists()


@in_all_eras
async def test_a_slow_call_becomes_a_job_with_events_questions_and_a_result(
    hosts, puppet, notes, gate, era, servers_era
):
    host = await hosts(era, puppet(servers_era), "--wait", 0.2)
    schema = (await host.tools())["typed"]["outputSchema"]
    result = {"content": [], "structuredContent": {"n": 1, "m": 2}}
    script = [["progress", 2], ["gate", gate], ["progress", 7], ["tell", "notifications/message", LOG]]
    script += [["ask", "elicitation/create", FORM], ["return", result]]
    job = (await host.call("typed", {"progressToken": "p"}, script=script))["structuredContent"]
    assert (job["status"], job["attempt"]) == ("running", 1)
    for admitted in (job, result["structuredContent"]):
        jsonschema.validate(admitted, schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid({"n": 1, "m": "two"})
    await until(lambda: has_event(host, job["jobId"], "job.progress"))
    form_reply, host.replies["elicitation/create"] = host.replies["elicitation/create"], None
    gate.touch()
    await until(lambda: has_event(host, job["jobId"], "job.input_required"))
    host.replies["elicitation/create"] = form_reply
    host.answer_the_rest()
    assert (await host.end_of(job["jobId"]))["result"] == {"n": 1, "m": 2}
    events = await host.events(job["jobId"])
    assert [event["percentage"] for event in events if event["type"] == "job.progress"][:2] == [20, 70]
    assert {"system.log", "job.input_required", "job.resumed"} <= {event["type"] for event in events}
    assert len(noted(notes, "call")) == (2 if servers_era == "modern" else 1)

    gate.unlink()
    sampling = await host.start("act", ["gate", gate], ["ask", "sampling/createMessage", SAMPLING])
    gate.touch()
    assert text_of(await host.end_of(sampling)) == [SAMPLE]

    failing = await host.start(
        "act", ["gate", f"{gate}2"], ["return", {"isError": True, "content": [{"type": "text", "text": "No."}]}]
    )
    canceled = await host.start("act", ["stay silent"])
    await host.call("job_cancel", jobId=canceled)
    await until(lambda: "notifications/cancelled" in lines(notes))
    gate.with_name("gate2").touch()
    assert (await host.end_of(canceled))["status"] == "canceled"
    assert (await host.end_of(failing))["error"] == {"code": "tool_error", "message": "No."}


async def has_event(host, job_id, kind):
    return kind in [event["type"] for event in await host.events(job_id)]


async def test_with_two_calls_in_flight_logs_and_forms_go_to_the_host(hosts, puppet, gate):
    host = await hosts("legacy", puppet())
    other = await host.start("act", ["stay silent"])
    asking = await host.start(
        "act", ["gate", gate], ["tell", "notifications/message", LOG], ["ask", "elicitation/create", FORM]
    )
    gate.touch()
    assert text_of(await host.end_of(asking)) == [host.replies["elicitation/create"]]
    assert host.params_of("notifications/message") == [LOG]
    kinds = {event["type"] for job_id in (other, asking) for event in await host.events(job_id)}
    assert kinds == {"job.created", "job.started", "job.completed"}


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_a_host_with_tasks_gets_one(hosts, puppet, gate, era):
    host = await hosts(era, puppet(), "--wait", 0.1, capabilities=CAPABILITIES | {"extensions": {f"{PREFIX}tasks": {}}})
    params = {"name": "act", "arguments": {"script": [["gate", str(gate)], ["fill", 3]]}}
    task = await host.request("tools/call", **params, **({} if host.is_modern else {"task": {}}))
    gate.touch()
    task_id = task.get("task", task)["taskId"]
    await host.end_of(task_id)
    answer = await host.request("tasks/get" if host.is_modern else "tasks/result", taskId=task_id)
    assert text_of(answer.get("result", answer)) == ["xxx"]


async def test_only_a_harmless_call_joins_its_job_or_runs_again_when_the_server_dies(
    hosts, puppet, notes, gate, tmp_path
):
    host = await hosts("legacy", puppet())
    await host.tools()
    await host.subscribe("puppet://a")
    await host.request("logging/setLevel", level="error")
    script = [["gate", gate], ["die once", tmp_path / "died"]]
    looks, acts = [[await host.start(tool, *script) for _ in range(2)] for tool in ("look", "act")]
    assert (len({*looks}), len({*acts})) == (1, 2)
    await until(lambda: len(noted(notes, "call")) == 3)
    os.kill(int(noted(notes, "start")[0]), signal.SIGKILL)
    assert [(await host.end_of(job_id))["error"]["code"] for job_id in acts] == ["worker_lost"] * 2
    await until(lambda: len(noted(notes, "resources/subscribe")) == len(noted(notes, "logging")) == 2)
    gate.touch()
    assert (await host.end_of(looks[0]))["status"] == "completed"
    assert [event["code"] for event in await host.events(looks[0]) if "code" in event] == ["worker_lost"] * 2
    assert len(noted(notes, "call")) == 5

    dying = await host.call("act", script=[["stderr", "Out of memory"], ["die once", tmp_path / "again"]])
    assert "has exited" in dying["error"]["message"] and "Out of memory" in dying["error"]["message"]
    assert text_of(await host.call("act")) == []
    await until(lambda: len(noted(notes, "resources/subscribe")) == len(noted(notes, "logging")) == 4)


async def test_a_tool_named_like_ours_is_the_servers_but_our_jobs_stay_in_reach(hosts, puppet, gate):
    host = await hosts("legacy", puppet("legacy", "job_wait", "job_list"))
    assert text_of(await host.call("job_list", script=[["fill", 2]])) == ["xx"]  # though the host has not listed
    tools = await host.tools()
    assert tools["job_wait"]["description"] == tools["job_list"]["description"] == "The puppet's own."
    job_id = await host.start("act", ["gate", gate])
    gate.touch()
    assert text_of(await host.end_of(job_id)) == []


async def test_widget_gives_our_view_to_the_tools_that_have_none(hosts, puppet):
    host = await hosts("modern", puppet(), "--widget")
    views = {
        name: tool["_meta"]["ui"]["resourceUri"] for name, tool in (await host.tools()).items() if "job" not in name
    }
    assert views["viewed"] == "ui://puppet/view"
    assert "<html" in (await host.request("resources/read", uri=views["act"]))["contents"][0]["text"]


async def test_a_call_that_cannot_be_stored_stays_a_plain_one(hosts, puppet, gate, tmp_path):
    (tmp_path / "a file").touch()
    host = await hosts("legacy", puppet(), "--wait", 0, ledger=tmp_path / "a file" / "ledger.db")
    script = [["gate", gate], ["progress", 3], ["gate", seen := tmp_path / "seen"], ["fill", 1]]
    calling = asyncio.create_task(host.call("act", {"progressToken": "p"}, script=script))
    await until(lambda: "stays a plain one" in " ".join((tmp_path / "log").read_text().split()))
    gate.touch()
    await until(lambda: host.params_of("notifications/progress"))
    seen.touch()
    assert text_of(await calling) == ["x"]


@slow
async def test_an_answer_of_50_mb_passes_through(hosts, puppet):
    host = await hosts("modern", puppet(), "--detach")
    assert text_of(await host.call("act", script=[["fill", 50_000_000]])) == ["x" * 50_000_000]


@slow
@pytest.mark.parametrize(
    ("way", "ledger"),
    [
        ("kills the group", "sqlite"),
        *(pytest.param(way, "sqlite", marks=slow) for way in WAYS_TO_LEAVE[:2]),
        pytest.param("closes stdin", "postgres", marks=slow),
    ],
    indirect=["ledger"],
)
async def test_a_job_completes_after_its_host_has_quit_and_the_next_launch_reads_it(
    hosts, puppet, notes, gate, way, ledger
):
    first = await hosts("legacy", puppet(), "--detach", ledger=ledger)
    script = [["gate", gate], ["stderr", "nobody reads this"], ["ask", "sampling/createMessage", SAMPLING]]
    job_id = await first.start("look", *script)
    await first.leave(way)
    second = await hosts("modern", puppet(), ledger=ledger)
    gate.touch()
    job = await second.end_of(job_id)
    assert (job["attempt"], text_of(job)[0]["message"]) == (1, "No host is there to answer.")
    assert noted(notes, "call") == noted(notes, "start")[:1]
    [listed] = await Commands("--ledger", ledger).json("list")
    assert (listed["jobId"], listed["tool"], listed["status"]) == (job_id, "look", "completed")
    await second.leave()
    await has_stopped(notes)
    if "://" not in ledger:
        await until(lambda: not [*notes.parent.glob("*.alive-*")])
        assert "nobody reads this" in (notes.parent / "ledger.db.log").read_text()


@pytest.mark.parametrize("way", ["closes stdin", "kills the group"])
async def test_another_launch_never_runs_a_job_that_has_lost_its_own(hosts, puppet, notes, way):
    first, second = await hosts("legacy", puppet()), await hosts("legacy", puppet())
    await second.tools()
    started = await first.call("look", {"mcp-jobs/wait": 0.05}, script=[["stay silent"]])
    assert "only while the app is open" in started["structuredContent"]["note"]
    await first.leave(way)
    assert (await second.end_of(started["structuredContent"]["jobId"]))["error"]["code"] == "worker_lost"
    assert len(noted(notes, "call")) == 1


@slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_official_client_and_ours_work_with_the_command(puppet, notes, tmp_path, gate, mode):
    command = ["-m", "mcp_jobs.cli", "wrap", "--wait", "0.2", *map(str, puppet())]
    server = StdioServerParameters(command=sys.executable, args=command, env=environment(tmp_path / "ledger.db", {}))
    script = [["gate", str(gate)], ["return", {"content": [], "structuredContent": {"n": 1}}]]
    async with Client(server, mode=mode) as client:
        await client.list_tools(cursor="1")
        job_id = (await client.call_tool("typed", {"script": script})).structured_content["jobId"]
    gate.touch()
    async with JobsClient(server) as jobs:
        assert await jobs.result(job_id) == {"n": 1}
        assert await jobs.result((await jobs.start("typed", {"script": script})).job_id) == {"n": 1}
    await has_stopped(notes)


@slow
async def test_sigterm_to_the_background_process_ends_its_job_and_the_server(hosts, puppet, notes, tmp_path):
    first = await hosts("legacy", puppet(), "--detach")
    job_id = await first.start("look", ["stay silent"])
    await first.leave()
    async with Operator.open(tmp_path / "ledger.db", None) as operator:
        [background] = await processes.running(operator)
    assert background["log"] == f"{tmp_path / 'ledger.db'}.log"
    os.kill(background["pid"], signal.SIGTERM)
    await has_stopped(notes)
    await until(lambda: not is_running(background["pid"]))
    assert "notifications/cancelled" in lines(notes)
    assert (await (await hosts("legacy", puppet())).end_of(job_id))["error"]["code"] == "worker_lost"
