"""What the wrapped server offers, and the little that `wrap` adds to that."""

import asyncio
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mcp_jobs.model.basics import EXTENSION_ID, Json
from mcp_jobs.wrap.host import Client, Exchange
from mcp_jobs.wrap.messages import EVENTS_ID, SPEC, TASKS_ID, Message, as_list, as_object, at, loads, put
from mcp_jobs.wrap.output_schemas import admitting_a_snapshot
from mcp_jobs.wrap.upstream import Upstream

LIST_WAIT = 1.0  # a server that is busy with one call may answer nothing else
MOST_PAGES = 100
TASKS_OF_2025 = "2025-11-25"
APPS_ID = f"{SPEC}ui"
ENVELOPE = (f"{SPEC}protocolVersion", f"{SPEC}clientCapabilities", f"{SPEC}clientInfo")


@cache
def ours() -> Json:
    """The `job_*` tools by name, and the link to the widget. `scripts/wrap_tools.py` writes it from their classes."""
    return as_object(loads(Path(__file__).with_name("job_tools.json").read_bytes()))


class Traits(NamedTuple):
    """What matters to us of a tool's declaration."""

    summary: str = ""
    may_repeat: bool = False
    is_for_a_view: bool = False
    """It has a view of its own, or only a view calls it. Such a view could not read a snapshot."""
    has_own_tasks: bool = False
    wraps_result: bool = False
    input_schema: Json | None = None

    @classmethod
    def of(cls, tool: Json) -> "Traits":
        hints, meta = as_object(tool.get("annotations")), as_object(tool.get("_meta"))
        views = [at(meta, "ui", "resourceUri"), meta.get("ui/resourceUri"), meta.get("openai/outputTemplate")]
        is_hidden = at(meta, "ui", "visibility") == ["app"] or meta.get("openai/visibility") == "private"
        return cls(
            summary=str(tool.get("title") or tool.get("description") or "").strip().partition("\n")[0][:200],
            may_repeat=hints.get("readOnlyHint") is True or hints.get("idempotentHint") is True,
            is_for_a_view=is_hidden or any(isinstance(view, str) for view in views),
            has_own_tasks=at(tool, "execution", "taskSupport") in ("optional", "required"),
            wraps_result=[*as_object(at(tool, "outputSchema", "properties"))] == ["result"],
            input_schema=as_object(tool.get("inputSchema")),
        )


def is_tool_name(name: object) -> bool:
    return isinstance(name, str) and name.isprintable() and bool(name)


def envelope_of(exchange: Exchange) -> Json:
    """What a request of our own must carry in this host's era."""
    envelope = {name: value for name, value in exchange.meta.items() if name in ENVELOPE}
    return {"_meta": envelope} if envelope else {}


class Catalog:
    def __init__(self, upstream: Upstream, has_widget: Callable[[], bool]) -> None:
        self.tools: dict[str, Traits] = {}
        self.is_complete = False
        self._upstream, self._has_widget = upstream, has_widget
        self._capabilities: Json | None = None
        self._reading: asyncio.Task[None] | None = None

    def lacks(self, *capability: str) -> bool:
        """False as long as the server has not said what it offers."""
        return self._capabilities is not None and at(self._capabilities, *capability) is None

    def offers(self, *capability: str) -> bool:
        return at(self._capabilities, *capability) is not None

    def forget(self) -> None:
        """The list has changed. What is known of each tool still serves until it is read again."""
        self.is_complete, self._reading = False, None

    async def complete(self, exchange: Exchange) -> None:
        """Read the list ourselves, since a host may call a tool that it knows from an earlier launch."""
        if not (self.is_complete or self.lacks("tools")):
            self._reading = self._reading or asyncio.create_task(self._read(envelope_of(exchange)))
            await asyncio.wait([self._reading], timeout=LIST_WAIT)

    def greeting(self, answer: Message, client: Client) -> Message:
        """The server's answer to a handshake, with the capabilities that jobs add."""
        if not isinstance(theirs := answer.result.get("capabilities"), dict):
            return answer
        self._capabilities = merged = theirs
        added: list[tuple[str, ...]] = [("tools",), ("resources",), ("events",)]
        added += [("extensions", EXTENSION_ID), ("extensions", EVENTS_ID)]
        added += [("extensions", APPS_ID)] if self._has_widget() else []
        if client.is_modern:
            added += [("extensions", TASKS_ID)]
        elif answer.result.get("protocolVersion") == TASKS_OF_2025:
            added += [("tasks", "list"), ("tasks", "cancel"), ("tasks", "requests", "tools", "call")]
        for path in added:
            merged = put(merged, path, {}) if at(merged, *path) is None else merged
        return answer.having("result", "capabilities", value=put(merged, ("resources", "subscribe"), True))

    def listing(self, answer: Message, exchange: Exchange) -> Message:
        """A page of the server's tools. Ours follow the last."""
        if not isinstance(answer.result.get("tools"), list):
            return answer
        client = exchange.client
        tools = [self._listed(tool, client) for tool in self._note(answer.result)]
        if answer.result.get("nextCursor") is None:
            names = ["job_wait", "job_result", "job_cancel", "job_list"]
            names += ["job_answer"] if self._has_widget() or not client.has_forms else []
            names += ["job_events"] if self._has_widget() else []
            tools += [ours()["tools"][name] for name in names if name not in self.tools]
        return answer.having("result", "tools", value=tools)

    def _note(self, page: Json) -> list[Any]:
        tools = as_list(page.get("tools"))
        self.tools |= {tool["name"]: Traits.of(tool) for tool in tools if is_tool_name(at(tool, "name"))}
        self.is_complete |= "tools" in page and page.get("nextCursor") is None
        return tools

    def _listed(self, tool: Any, client: Client) -> Any:
        if not is_tool_name(name := at(tool, "name")) or self.tools[name].is_for_a_view:
            return tool
        if isinstance(schema := tool.get("outputSchema"), dict):
            tool = tool | {"outputSchema": admitting_a_snapshot(schema)}
        if name in ours()["tools"]:  # it never becomes a job, but it also answers for ours
            return tool
        if self._has_widget():
            link, meta = ours()["widget"], as_object(tool.get("_meta"))
            tool = tool | {"_meta": link | meta | {"ui": link["ui"] | as_object(meta.get("ui"))}}
        shows_widget = self._has_widget() and at(client.capabilities, "extensions", APPS_ID) is not None
        if client.protocol == TASKS_OF_2025 and not (self.tools[name].has_own_tasks or shows_widget):
            tool = put(tool, ("execution", "taskSupport"), "optional")
        return tool

    async def _read(self, envelope: Json) -> None:
        cursor: Json = {}
        for _ in range(MOST_PAGES):
            answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
            self._upstream.ask_for_us("tools/list", envelope | cursor, answer.set_result)
            self._note(page := (await answer).result)
            if page.get("nextCursor") is None:
                return
            cursor = {"cursor": page["nextCursor"]}
