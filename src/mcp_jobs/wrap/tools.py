"""The wrapped server's tools: how each is listed, and how it is a job."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any, NamedTuple, cast

from mcp import MCPError
from mcp.types import CallToolResult
from pydantic import ValidationError

from mcp_jobs.handler.context import ContextServices
from mcp_jobs.handler.definition.spec import Arguments
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.job_tool import JobTool, job_tool
from mcp_jobs.server.signature import rendering
from mcp_jobs.server.signature.schemas import job_output_schema
from mcp_jobs.server.signature.signature import ToolSignature
from mcp_jobs.server.tasks import legacy
from mcp_jobs.server.tasks.creation import task_support
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS
from mcp_jobs.server.view_context import is_modern
from mcp_jobs.server.widget.page import BUILT_IN_URI
from mcp_jobs.wrap.eras import as_object, without
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.upstream import Upstream

LIST_WAIT = 1.0  # a server that is busy with one call may answer nothing else
MOST_PAGES = 100

Runner = Callable[[str, Json, ContextServices], Awaitable[Json]]


class Traits(NamedTuple):
    """What matters to us of a tool's declaration."""

    summary: str = ""
    may_repeat: bool = False
    needs_task: bool = False
    wraps_result: bool = False
    view: str | None = None

    @classmethod
    def of(cls, tool: Json) -> "Traits":
        hints, meta = as_object(tool.get("annotations")), as_object(tool.get("_meta"))
        views = [
            as_object(meta.get("ui")).get("resourceUri"),
            meta.get("ui/resourceUri"),
            meta.get("openai/outputTemplate"),
        ]
        return cls(
            summary=str(tool.get("title") or tool.get("description") or "").strip().partition("\n")[0][:200],
            may_repeat=hints.get("readOnlyHint") is True or hints.get("idempotentHint") is True,
            needs_task=as_object(tool.get("execution")).get("taskSupport") == "required",
            wraps_result=[*as_object(as_object(tool.get("outputSchema")).get("properties"))] == ["result"],
            view=next((view for view in views if isinstance(view, str) and view.startswith("ui://")), None),
        )


class Catalog:
    """`register` is given each job tool that is new or has changed."""

    def __init__(
        self, settings: Settings, upstream: Upstream, run: Runner, register: Callable[[JobTool], None]
    ) -> None:
        self.traits: dict[str, Traits] = {}
        self.settings, self._upstream, self._run, self._register = settings, upstream, run, register
        self._job_tools: dict[str, JobTool] = {}
        self._reading: asyncio.Future[None] | None = None

    def forget(self) -> None:
        self._reading = None

    def note_end_of_list(self) -> None:
        self._reading = asyncio.get_running_loop().create_future()
        self._reading.set_result(None)

    async def complete(self) -> None:
        """A host may call a tool that it knows from an earlier launch."""
        self._reading = self._reading or asyncio.create_task(self._read())
        if not self._reading.done():
            await asyncio.wait([self._reading], timeout=LIST_WAIT)

    def job_tool(self, name: str, traits: Traits | None = None) -> JobTool:
        traits = traits or self.traits.get(name, Traits())
        if traits != self.traits.get(name):
            self.traits[name], self._job_tools[name] = traits, self._made(name, traits)
            self._register(self._job_tools[name])
        return self._job_tools[name]

    def listed(self, ctx: RequestContext, tool: Json) -> Json:
        ours, tool = self.job_tool(tool["name"], Traits.of(tool)), without(tool, "execution")
        if isinstance(schema := tool.get("outputSchema"), dict):
            tool["outputSchema"] = _admitting_a_snapshot(schema, any_root=is_modern(ctx))
        if ours.name in CONTROL_TOOLS:  # never a job, but it also answers for ours
            return tool
        if ours.widget == BUILT_IN_URI:
            meta = as_object(tool.get("_meta"))
            tool["_meta"] = ours.meta(meta | {"ui": as_object(meta.get("ui"))})
        if ctx.protocol_version == legacy.VERSION:
            tool["execution"] = {"taskSupport": task_support(ctx, ours)}
        return tool

    async def _read(self) -> None:
        params: Json = {}
        with suppress(MCPError):
            for _ in range(MOST_PAGES):
                page = await self._upstream.request("tools/list", params)
                for tool in filter(is_tool, tools_in(page)):
                    self.job_tool(tool["name"], Traits.of(tool))
                if not (params := {"cursor": page["nextCursor"]} if page.get("nextCursor") else {}):
                    return

    def _made(self, name: str, traits: Traits) -> JobTool:
        async def run(arguments: Json, services: Any) -> Any:
            return await self._run(name, arguments, services)

        widget = traits.view or self.settings.widget
        options: Any = {"wait": self.settings.wait, "recover": 0, "dedupe": traits.may_repeat, "widget": widget}
        tool = job_tool(run, name, traits.summary, None, False, _AsSent, **options)
        cast("_AsSent", tool.signature).wrap_output = traits.wraps_result
        return tool


class _AsSent(ToolSignature):
    """Only the wrapped server judges arguments, and its answer is a tool's result already."""

    wrap_output = False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.context_parameter = "services"

    def from_caller(self, arguments: Json) -> Json:
        return arguments

    def prepare(self, arguments: Json) -> Arguments:
        return Arguments(arguments, {}, digest(arguments))

    def bind(self, stored: Json) -> dict[str, Any]:
        return {"arguments": stored}

    def context(self, services: Any) -> AbstractAsyncContextManager[object]:
        return nullcontext(services)

    def convert_result(self, value: CallToolResult) -> CallToolResult:
        return value

    def render(self, value: Any) -> dict[str, bytes]:
        try:
            result = CallToolResult.model_validate({"content": []} | value)
        except ValidationError as error:
            raise JobError("invalid_result", "The server's answer is not a tool's result.") from error
        return rendering.render(self, result)


def tools_in(page: Json) -> list[Any]:
    return tools if isinstance(tools := page.get("tools"), list) else []


def is_tool(entry: object) -> bool:
    return isinstance(name := as_object(entry).get("name"), str) and name.isprintable() and bool(name)


def _admitting_a_snapshot(schema: Json, *, any_root: bool) -> Json:
    """The server's schema moves down to be the first of several, so what points into it must follow."""

    def moved(value: object) -> Any:
        if isinstance(value, list):
            return [*map(moved, value)]
        if not isinstance(value, dict):
            return value
        fields = {name: moved(item) for name, item in value.items()}
        if isinstance(ref := value.get("$ref"), str) and (ref == "#" or ref.startswith("#/")) and ref[:8] != "#/$defs/":
            fields["$ref"] = f"#/anyOf/0{ref[1:]}"
        return fields

    at_root = {name: schema[name] for name in ("$schema", "$id") if name in schema}
    admitting = at_root | job_output_schema(moved(without(schema, *at_root)))
    return without(admitting, "type") if any_root and schema.get("type") != "object" else admitting
