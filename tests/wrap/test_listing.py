"""What `wrap` adds to a server's lists and capabilities is small, and hides nothing of the server's."""

import asyncio
import datetime
import json
import os
import subprocess
import sys
from string import ascii_uppercase

import pytest
from fastmcp.utilities.json_schema_type import json_schema_to_type_adapter
from jsonschema import Draft202012Validator
from referencing import Registry

from mcp_jobs.wrap.output_schemas import admitting_a_snapshot
from scripts import wrap_tools
from tests.support.waiting import until
from tests.wrap.host import CAPABILITIES, PREFIX

SNAPSHOT = {"jobId": "job_a", "status": "running", "percentage": 0}
X = {"type": "object", "properties": {"x": {"type": "integer"}}, "required": ["x"]}
POINT = {"type": "object", "properties": {"x": {"type": "integer"}, "y": {"$ref": "#/properties/x"}}}

# As zod writes a type that is used again: it points to the first use.
REPEATING = X | {
    "properties": X["properties"] | {name: {"$ref": "#/properties/at/properties/x"} for name in ascii_uppercase + "y"}
}


def holding(at, **more):
    return {"type": "object", "properties": {"at": at}, "required": ["at"], "additionalProperties": False, **more}


@pytest.mark.parametrize(
    "schema",
    [
        holding(POINT | {"$id": "urn:example:point"}),
        holding({"$ref": "urn:example:point"}, **{"$defs": {"point": POINT | {"$id": "urn:example:point"}}}),
        holding({"$ref": "#/definitions/x"}, definitions={"x": X}),
        holding({"$ref": "#/vendor/const"}, vendor={"const": X}),
        holding({"$ref": "https://example.com/s#/vendor"}, vendor=X, **{"$id": "https://example.com/s"}),
        holding({"$ref": "s#/vendor"}, vendor=X, **{"$id": "https://example.com/s"}),
        {"$ref": "#/$defs/root", "$defs": {"root": holding(X)}},
        holding(REPEATING),
        holding(REPEATING, **{"$defs": {"0": {"type": "null"}}}),
    ],
)
def test_an_output_schema_admits_a_snapshot_and_judges_the_rest_as_before(schema):
    widened = admitting_a_snapshot(schema)
    assert len(json.dumps(widened)) - len(json.dumps(schema)) <= 200
    for each in (schema, widened):
        validator = Draft202012Validator(each, registry=Registry())
        assert validator.is_valid({"at": {"x": 1, "y": 2}}) and not validator.is_valid({"at": {"x": "one"}})
    assert validator.is_valid(SNAPSHOT)


def test_fastmcps_client_reads_the_same_value():
    dated = {"type": "string", "format": "date-time"}
    schema = {"type": "object", "title": "Loan", "properties": {"due": dated, "jobId": {"type": "string"}}}
    for value in ({"due": "2027-01-02T03:04:05"}, {"due": "2027-01-02T03:04:05", "jobId": "its own"}):
        loan = json_schema_to_type_adapter(admitting_a_snapshot(schema)).validate_python(value)
        assert (type(loan).__name__, loan.due) == ("Loan", datetime.datetime(2027, 1, 2, 3, 4, 5))
    dates = {name: {"$ref": "#/properties/due"} for name in ascii_uppercase}
    repeating = admitting_a_snapshot(schema | {"properties": {"due": dated, **dates}})
    assert json_schema_to_type_adapter(repeating).validate_python({"Z": "2027-01-02T03:04:05"}).Z.year == 2027
    wraps = {"type": "object", "properties": {"result": dated}, "required": ["result"], "x-fastmcp-wrap-result": True}
    assert (
        admitting_a_snapshot(wraps).items() >= {"properties": {"result": dated}, "x-fastmcp-wrap-result": True}.items()
    )
    assert Draft202012Validator(admitting_a_snapshot(wraps)).is_valid(SNAPSHOT)


def test_the_listed_job_tools_are_those_of_any_job_server():
    assert wrap_tools.FILE.read_text() == wrap_tools.text(), "Run `python -m scripts.wrap_tools`."


@pytest.mark.parametrize(
    ("flags", "capabilities", "further"),
    [([], CAPABILITIES, []), ([], {}, ["job_answer"]), (["--widget"], CAPABILITIES, ["job_answer", "job_events"])],
)
async def test_only_the_job_tools_that_a_wrapped_job_can_use_are_listed(hosts, puppet, flags, capabilities, further):
    tools = await (await hosts("legacy", puppet(), *flags, capabilities=capabilities)).tools()
    ours = {name: tool for name, tool in tools.items() if name.startswith("job_")}
    assert [*ours] == ["job_wait", "job_result", "job_cancel", "job_list", *further]
    assert len(json.dumps([*ours.values()], separators=(",", ":"))) <= 4000


async def test_an_empty_cursor_is_a_cursor(hosts, puppet):
    host = await hosts("legacy", puppet(), PUPPET_CURSOR="")
    first = await host.request("tools/list")
    assert first["nextCursor"] == "" and [tool["name"] for tool in first["tools"]] == ["act", "look"]


async def test_the_servers_own_events_and_tasks_pass_through_beside_ours(hosts, puppet, gate):
    offers = {"events": {}, "tasks": {"list": {}}}
    echoes = "events/list events/poll tasks/get tasks/list"
    host = await hosts("legacy", puppet(), PUPPET_OFFERS=json.dumps(offers), PUPPET_ECHOES=echoes)
    job_id = await host.start("act", ["gate", gate])
    for method, params in (("events/list", {}), ("events/poll", {"name": "fire"}), ("tasks/get", {"taskId": "t"})):
        assert (await host.request(method, **params))["heard"] == params
    assert "cursor" in await host.request("events/poll", name="job.completed")
    assert (await host.request("tasks/get", taskId=job_id))["status"] == "working"
    assert [task["taskId"] for task in (await host.request("tasks/list"))["tasks"]] == ["its own", job_id]
    gate.touch()


async def test_one_stream_serves_a_job_and_the_servers_resource(hosts, puppet, gate):
    host = await hosts("modern", puppet("modern"))
    job_id = await host.start("act", ["gate", gate], ["tell", "notifications/resources/updated", {"uri": "puppet://a"}])
    uris = ["puppet://a", f"job://{job_id}"]
    listening = asyncio.create_task(host.request("subscriptions/listen", notifications={"resourceSubscriptions": uris}))
    [acknowledged] = await host.hears("notifications/subscriptions/acknowledged")
    assert {*acknowledged["notifications"]["resourceSubscriptions"]} == {*uris}
    gate.touch()
    await until(lambda: {news["uri"] for news in host.params_of("notifications/resources/updated")} == {*uris})
    assert len({message["params"]["_meta"][f"{PREFIX}subscriptionId"] for message in host.heard}) == 1
    listening.cancel()


def test_until_a_call_is_slow_neither_the_sdk_nor_the_ledger_is_loaded(puppet, tmp_path):
    requests = [("initialize", {"protocolVersion": "2025-11-25"}), ("tools/call", {"name": "act"})]
    requests += [(f"{kind}/list", {}) for kind in ("tools", "resources", "resources/templates", "prompts")]
    command = [sys.executable, "-m", "mcp_jobs.cli", "wrap", "--wait", "60", "--", *puppet()]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "XDG_DATA_HOME": str(tmp_path / "data")}
    with (
        (tmp_path / "imports").open("w") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment) as wrap,
    ):
        for number, (method, params) in enumerate(requests):
            wrap.stdin.write(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode() + b"\n"
            )
            wrap.stdin.flush()
            assert json.loads(wrap.stdout.readline())["id"] == number
    imported = {line.rpartition("|")[2].strip() for line in (tmp_path / "imports").read_text().splitlines()}
    assert "mcp_jobs.wrap.carrier" in imported and wrap.returncode == 0
    assert imported.isdisjoint({"mcp", "typer", "pydantic", "pydantic_core", "sqlite3", "mcp_jobs.ledger"})
    assert not (tmp_path / "data").exists()
