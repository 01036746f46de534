"""The host gets a slow call's own reply: held back for it, as a task's end, or from `job_wait` and `job_result`."""

import asyncio
import json
import time
from datetime import datetime

import pytest

from tests.cli.shop import Commands
from tests.support.app import lines
from tests.support.waiting import until
from tests.wrap.host import CAPABILITIES, PREFIX, text_of
from tests.wrap.test_jobs import FORM, has_event, noted

CODEX = "codex-mcp-client"
TASKS = {"extensions": {f"{PREFIX}tasks": {}}}
IMAGE = {"type": "image", "data": "c2NyZWVu" * 20, "mimeType": "image/png"}
slow = pytest.mark.slow


async def jobs_of(host):
    return (await host.call("job_list"))["structuredContent"]["jobs"]


@slow
@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_a_known_host_gets_the_bare_reply_of_a_call_that_is_a_job_and_its_repeat_joins(
    hosts, puppet, notes, gate, era
):
    host = await hosts(era, puppet(era), name=CODEX)
    reply = {"content": [{"type": "text", "text": "half \ud83c"}, IMAGE], "unknown": [1], "isError": False}
    held = asyncio.create_task(
        host.call("act", {"progressToken": 1}, script=[["gate", gate], ["progress", 3], ["return", reply]])
    )
    script = [["gate", gate], ["fill", 2]]
    given_up = asyncio.create_task(host.call("act", script=script))

    async def both_are_jobs():
        return len(await jobs_of(host)) == 2

    await until(both_are_jobs)
    given_up.cancel()
    await asyncio.sleep(0)
    repeat = asyncio.create_task(host.call("act", script=script))
    await jobs_of(host)
    gate.touch()
    assert await held == reply | ({"resultType": "complete"} if host.is_modern else {})
    assert text_of(await repeat) == ["xx"] and (await repeat)["_meta"] == {"mcp-jobs/joined": True}
    assert len(noted(notes, "call")) == 2 and "notifications/cancelled" not in lines(notes)
    assert [message["method"] for message in host.heard] == ["notifications/progress"]
    assert {(await host.end_of(job["jobId"]))["status"] for job in await jobs_of(host)} == {"completed"}


@slow
async def test_a_reply_is_held_only_as_long_as_the_host_can_wait(hosts, puppet, gate):
    host = await hosts("legacy", puppet(), name="claude-code", MCP_TOOL_TIMEOUT="4000")
    began = time.time()
    job = (await host.call("act", script=[["gate", gate]]))["structuredContent"]
    assert time.time() - began >= 3.2 and job["status"] == "running"
    assert abs(datetime.fromisoformat(job["createdAt"]).timestamp() - began) < 1.9  # it became a job after 2 s
    gate.touch()
    assert text_of(await host.end_of(job["jobId"])) == []


async def test_a_failure_is_read_whole_in_order_and_its_image_is_never_text(hosts, puppet, gate):
    host = await hosts("legacy", puppet(), name=CODEX)
    log = {"type": "text", "text": "PASSED test_something\n" * 900 + "FAILED test_checkout"}
    reply = {"isError": True, "content": [IMAGE, log], "structuredContent": {"failedAt": "line 41"}}
    job_id = await host.start("act", ["gate", gate], ["return", reply])
    gate.touch()
    replies = [await host.last_wait(job_id)]
    while call := replies[-1]["structuredContent"].get("next"):
        replies.append(await host.call(call["tool"], **call["arguments"]))
    assert all(reply["isError"] for reply in replies)
    image, *pieces = [
        block for reply in replies[1:] for block in reply["content"] if "Page " not in block.get("text", "")
    ]
    assert image == IMAGE and "".join(piece["text"] for piece in pieces) == log["text"]
    data = [reply["structuredContent"] for reply in replies[1:]]
    assert json.loads("".join(page["text"] for page in data)) == reply["structuredContent"]
    assert "".join(block.get("text", "") for page in data for block in page.get("content", ())) == log["text"]
    assert json.dumps(replies).count(IMAGE["data"]) == 1


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_a_task_ends_with_the_servers_own_error_and_the_server_gets_the_hosts_meta(hosts, puppet, gate, era):
    host = await hosts(era, puppet(era), "--wait", 0, capabilities=CAPABILITIES | TASKS)
    error = {"code": -32042, "message": "Sign in.", "data": {"url": "https://example.com"}}
    line = json.dumps({"jsonrpc": "2.0", "error": error})[:-1] + ', "id": $ID}'
    ends = []
    for script in ([["print", line.encode().hex()], ["stay silent"]], [["params"]]):
        params = {"name": "act", "arguments": {"script": script}, **({} if host.is_modern else {"task": {}})}
        task = await host.request("tools/call", {"vendor/tenant": "acme"}, **params)
        await host.end_of(task_id := task.get("task", task)["taskId"])
        ends.append(await host.request("tasks/get" if host.is_modern else "tasks/result", taskId=task_id))
    assert ends[0]["error"] == error and ends[0].get("status", "failed") == "failed"
    [heard] = text_of(ends[1].get("result", ends[1]))
    assert heard["_meta"]["vendor/tenant"] == "acme" and "task" not in heard


async def test_a_task_that_the_server_makes_late_is_followed_to_its_end(hosts, puppet, gate):
    host = await hosts("modern", puppet("modern"), PUPPET_OFFERS=json.dumps(TASKS))
    job_id = await host.start("act", ["gate", gate], ["return", {"resultType": "task", "taskId": "its own"}])
    gate.touch()
    assert text_of(await host.end_of(job_id)) == "done by its own"


async def test_a_tool_for_a_view_never_becomes_a_job(hosts, puppet, gate, tmp_path):
    host = await hosts("legacy", puppet(), "--wait", 0)
    tools = [{"name": "viewed", "_meta": {"ui": {"resourceUri": "ui://a"}}}]
    tools += [{"name": "hidden", "_meta": {"ui": {"visibility": ["app"]}}}]
    await host.call("viewed", script=[["list", json.dumps(tools)]])  # though the host has not listed
    await host.tools()
    assert [text_of(await host.call(tool["name"], script=[["fill", 1]])) for tool in tools] == [["x"], ["x"]]
    assert not (tmp_path / "ledger.db").exists()


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_the_model_cannot_answer_a_form_that_the_host_can_show(hosts, puppet, gate, era):
    host = await hosts(era, puppet(era))
    reply, host.replies["elicitation/create"] = {"action": "decline"}, None
    job_id = await host.start("act", ["gate", gate], ["ask", "elicitation/create", FORM])
    gate.touch()
    await until(lambda: has_event(host, job_id, "job.input_required"))
    [key] = (await jobs_of(host))[0]["questions"]
    assert (await host.call("job_answer", jobId=job_id, answers={key: {"name": "Eve"}}))["isError"]
    host.replies["elicitation/create"] = reply
    host.answer_the_rest()
    assert text_of(await host.end_of(job_id)) == [reply]
    assert host.asked == [("elicitation/create", FORM)]


async def test_in_a_host_without_forms_the_model_puts_the_question(hosts, puppet, gate):
    host = await hosts("legacy", puppet(), capabilities={})
    job_id = await host.start("act", ["gate", gate], ["ask", "elicitation/create", FORM])
    gate.touch()
    [key] = (await host.call("job_wait", jobId=job_id))["structuredContent"]["questions"]
    assert "job_answer" in await host.tools()
    await host.call("job_answer", jobId=job_id, answers={key: {"name": "Ada"}})
    assert text_of(await host.end_of(job_id)) == [{"action": "accept", "content": {"name": "Ada"}}]


async def test_only_a_masked_line_of_the_arguments_is_stored_so_there_is_no_retry(hosts, puppet, tmp_path):
    host = await hosts("legacy", puppet())
    schema = {"properties": {"login": {"$ref": "#/$defs/login"}}}
    schema["$defs"] = {"login": {"anyOf": [{"properties": {"word": {"format": "password"}}}]}}
    await host.call("act", script=[["list", json.dumps([{"name": "log_in", "inputSchema": schema}])]])
    await host.tools()
    arguments = {
        "login": {"user": "ada", "word": "made-up-1"},
        "apiKey": "made-up-2",
        "text": "x" * 999 + "made-up-3" + "x" * 999,
    }
    job = await host.call("log_in", {"mcp-jobs/wait": 0}, **arguments, script=[["stay silent"]])
    await host.call("job_cancel", jobId=(job_id := job["structuredContent"]["jobId"]))
    await host.end_of(job_id)
    assert '"user":"ada"' in (await jobs_of(host))[0]["arguments"]
    await host.call("unlisted", {"mcp-jobs/wait": 0}, word="made-up-4")
    assert b"made-up" not in b"".join(path.read_bytes() for path in tmp_path.glob("ledger.db*") if path.is_file())
    refused = await Commands("--ledger", str(tmp_path / "ledger.db"))("retry", job_id, exits=4)
    assert "arguments are not stored" in " ".join(refused.output.split())


async def test_a_call_joins_its_twin_only_if_nothing_else_has_reached_the_server(hosts, puppet, notes, gate):
    host, script = await hosts("legacy", puppet()), [["gate", str(gate)]]
    await host.tools()
    first = await host.start("look", *script)
    joined = await host.call("look", script=script)
    assert joined["structuredContent"]["jobId"] == first and joined["_meta"]["mcp-jobs/joined"]
    await host.call("act")
    again = (await host.call("look", {"mcp-jobs/wait": 0}, script=script))["structuredContent"]
    assert again["jobId"] != first and first in again["note"]
    other = await hosts("legacy", puppet())
    assert await other.start("look", *script) not in (first, again["jobId"])
    gate.touch()


async def test_a_key_names_one_job_and_the_server_gets_one_call(hosts, puppet, notes):
    host, meta = await hosts("modern", puppet("modern")), {"mcp-jobs/idempotencyKey": "k", "mcp-jobs/wait": 20}
    replies = [await host.call("act", meta, script=[["fill", 1]]) for _ in range(2)]
    assert replies[0] == replies[1] and text_of(replies[0]) == ["x"]
    assert (await host.call("act", meta, script=[]))["structuredContent"]["error"]["code"] == "conflict"
    assert len(noted(notes, "call")) == 1
