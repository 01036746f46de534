"""Every kind of request goes to a bare and a wrapped server, and gets the same answer."""

import json
import re
import sys
from pathlib import Path

import jsonschema
import pytest

from tests.support import needs
from tests.support.waiting import until
from tests.wrap.host import PREFIX

slow = pytest.mark.slow
ERAS = ["legacy", "modern"]
SDK_SERVER = Path(__file__).with_name("sdk_server.py")


def npm(name, *arguments):
    program = needs.node_modules() / "node_modules" / "@modelcontextprotocol" / name / "dist" / "index.js"
    return ["node", program, *arguments] if program.exists() else needs.missing(f"{name} is missing: run `make test`")


def on_sdk_1(*arguments):
    python = needs.ROOT / ".venv-sdk1" / "bin" / "python"
    return [python, *arguments] if python.exists() else needs.missing("the 1.x SDK is missing: run `make test`")


def call(tool, **arguments):
    return "tools/call", {"name": tool, "arguments": arguments}


def plain(value, dropped=()):
    """Without the fields that are `dropped`, and without times of day."""
    if isinstance(value, dict):
        return {name: plain(item, dropped) for name, item in value.items() if name not in dropped}
    if isinstance(value, list):
        return [plain(item, dropped) for item in value]
    return re.sub(r"\d+:\d\d:\d\d", "TIME", value) if isinstance(value, str) else value


class Pair:
    def __init__(self, hosts, era, command):
        self._hosts, self._era, self._command = hosts, era, command

    async def open(self):
        self.bare = await self._hosts(self._era, self._command, bare=True, greets=False)
        self.wrapped = await self._hosts(self._era, self._command, greets=False)
        return self

    async def greet_alike(self):
        theirs, ours = await self.bare.greet(), await self.wrapped.greet()
        assert ours.get("instructions") == theirs.get("instructions")
        info = [said.get("serverInfo") or said["_meta"][f"{PREFIX}serverInfo"] for said in (theirs, ours)]
        assert info[0] == info[1]
        for name in ("tools", "prompts", "completions", "logging"):
            assert name in ("tools", "logging") or (name in ours["capabilities"]) == (name in theirs["capabilities"])
            assert ours["capabilities"].get(name, {}).items() >= theirs["capabilities"].get(name, {}).items()

    async def list_alike(self):
        theirs, self.tools = await self.bare.tools(), await self.wrapped.tools()
        assert [*self.tools][: len(theirs)] == [*theirs] and "job_wait" in [*self.tools][len(theirs) :]
        for name, tool in theirs.items():
            assert plain(self.tools[name], {"outputSchema", "execution"}) == plain(tool, {"outputSchema", "execution"})
            assert ("outputSchema" in tool) == ("outputSchema" in self.tools[name])

    async def answer_alike(self, *requests):
        answers = []
        for method, params in requests:
            theirs, ours = await self.bare.request(method, **params), await self.wrapped.request(method, **params)
            assert plain(ours) == plain(theirs), (method, params)
            if "structuredContent" in ours:
                jsonschema.validate(ours["structuredContent"], self.tools[params["name"]]["outputSchema"])
            answers.append(json.dumps(ours))
        return answers

    def were_asked_alike(self, *methods):
        for method in methods:
            asked = [[params for name, params in host.asked if name == method] for host in (self.bare, self.wrapped)]
            assert asked[0][:1] == asked[1][:1] != []  # how often roots are asked for depends on timing


@slow
@pytest.mark.parametrize("era", ERAS)
async def test_server_everything(hosts, era):
    pair = await Pair(hosts, era, npm("server-everything")).open()
    await pair.greet_alike()
    await pair.list_alike()
    document = "demo://resource/static/document/architecture.md"
    reference = {"type": "ref/prompt", "name": "completable-prompt"}
    answers = await pair.answer_alike(
        call("trigger-sampling-request", prompt="Write."),
        call("trigger-elicitation-request"),
        call("get-roots-list"),
        call("echo", message="Grüße 🎁"),
        call("get-sum", a=1, b="two"),
        call("get-tiny-image"),
        call("get-structured-content", location="Chicago"),
        call("get-annotated-message", messageType="error", includeImage=True),
        call("get-resource-links", count=2),
        call("no-such-tool"),
        *((f"{kind}/list", {}) for kind in ("prompts", "resources", "resources/templates")),
        ("prompts/get", {"name": "args-prompt", "arguments": {"city": "Oslo"}}),
        ("prompts/get", {"name": "no-such-prompt"}),
        ("resources/read", {"uri": document}),
        ("resources/read", {"uri": "demo://nothing"}),
        ("completion/complete", {"ref": reference, "argument": {"name": "department", "value": "E"}}),
        ("vendor/unknown", {}),
    )
    assert "A haiku." in answers[0] and "Ada" in answers[1]
    pair.were_asked_alike("sampling/createMessage", "elicitation/create", "roots/list")

    for host in (pair.bare, pair.wrapped):
        await host.call("trigger-long-running-operation", {"progressToken": "mine"}, duration=0.1, steps=2)
        steps = [(step["progressToken"], step["progress"]) for step in host.params_of("notifications/progress")]
        assert steps == [("mine", 1), ("mine", 2)]
        await host.subscribe(document)
        await host.call("toggle-subscriber-updates")
        assert (await host.hears("notifications/resources/updated"))[0]["uri"] == document
        await host.call("toggle-subscriber-updates")
        await host.call("gzip-file-as-resource", name="a.gz", data="data:text/plain;base64,YQ==")
        await host.hears("notifications/resources/list_changed")


@slow
async def test_a_tool_with_tasks_of_its_own_keeps_them(hosts):
    host = await hosts("legacy", npm("server-everything"), "--wait", 0.1)
    created = await host.request("tools/call", name="simulate-research-query", arguments={"topic": "bees"}, task={})
    assert not created["task"]["taskId"].startswith("job_")
    assert (await host.request("tasks/get", taskId=created["task"]["taskId"]))["status"] == "working"
    assert (await host.tools())["simulate-research-query"]["execution"] == {"taskSupport": "required"}


@pytest.mark.parametrize("era", [pytest.param("legacy", marks=slow), "modern"])
async def test_server_filesystem(hosts, era, tmp_path):
    (root := tmp_path / "root").mkdir()
    (root / "a.txt").write_text("Grüße\n")
    pair = await Pair(hosts, era, npm("server-filesystem")).open()
    for host in (pair.bare, pair.wrapped):
        host.replies["roots/list"] = {"roots": [{"uri": root.as_uri()}]}
    await pair.greet_alike()
    await pair.list_alike()

    async def has_root(host):
        return str(root) in json.dumps(await host.call("list_allowed_directories"))

    for host in (pair.bare, pair.wrapped):
        await until(lambda: has_root(host))  # noqa: B023
    answers = await pair.answer_alike(
        call("read_text_file", path=str(root / "a.txt")),
        call("write_file", path=str(root / "b.txt"), content="b"),
        call("directory_tree", path=str(root)),
        call("read_text_file", path=str(tmp_path / "outside")),
        ("prompts/list", {}),
    )
    assert "Gr\\u00fc\\u00dfe" in answers[0] and "Access denied" in answers[3]


@slow
@pytest.mark.parametrize("era", ERAS)
async def test_the_time_server_on_the_first_python_sdk(hosts, era):
    pair = await Pair(hosts, era, on_sdk_1("-m", "mcp_server_time", "--local-timezone", "UTC")).open()
    await pair.greet_alike()
    await pair.list_alike()
    answers = await pair.answer_alike(
        call("convert_time", source_timezone="UTC", time="12:00", target_timezone="Asia/Tokyo"),
        call("get_current_time", timezone="Nowhere"),
    )
    assert "+9.0h" in answers[0]


@slow
@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("sdk", [1, 2])
async def test_a_python_server(hosts, era, sdk):
    command = on_sdk_1(SDK_SERVER) if sdk == 1 else [sys.executable, SDK_SERVER]
    pair = await Pair(hosts, era, command).open()
    await pair.greet_alike()
    await pair.list_alike()
    reference = {"type": "ref/prompt", "name": "review"}
    answers = await pair.answer_alike(
        call("choose"),
        call("lend", title="Emma"),
        call("lend"),
        call("lose"),
        *((f"{kind}/list", {}) for kind in ("prompts", "resources", "resources/templates")),
        ("resources/read", {"uri": "books://Emma/year"}),
        ("resources/read", {"uri": "nothing://here"}),
        ("prompts/get", {"name": "review", "arguments": {"title": "Emma"}}),
        ("completion/complete", {"ref": reference, "argument": {"name": "title", "value": "E"}}),
    )
    assert "Emma" in answers[0]
    pair.were_asked_alike("elicitation/create")

    job = (await pair.wrapped.call("lend", {"mcp-jobs/wait": 0}, title="Emma", seconds=0.5))["structuredContent"]
    jsonschema.validate(job, pair.tools["lend"]["outputSchema"])
    assert (await pair.wrapped.end_of(job["jobId"]))["result"] == [{"title": "Emma", "days": 14}]
