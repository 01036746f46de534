"""A handler by FastMCP's rules, so that a tool keeps its schemas and its answer when it becomes a job."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Annotated, Any, get_args, get_origin

from fastmcp import Context
from fastmcp.dependencies import Dependency
from fastmcp.exceptions import FastMCPError
from fastmcp.tools import Tool, ToolResult
from mcp.server.mcpserver import Resolve
from mcp.server.mcpserver.utilities.func_metadata import FuncMetadata, func_metadata
from mcp.types import CallToolResult
from pydantic import Field

from mcp_jobs.fastmcp.context import JobContext
from mcp_jobs.handler.context import ContextServices
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.signature import rendering
from mcp_jobs.server.signature.annotations import takes_context
from mcp_jobs.server.signature.schemas import job_output_schema
from mcp_jobs.server.signature.signature import ToolSignature

WRAPS = "x-fastmcp-wrap-result"


class FastMCPSignature(ToolSignature):
    collects_generators = True
    context_class = Context

    def __init__(self, fn: Callable[..., Any], structured_output: bool | None = None) -> None:
        whole = inspect.signature(fn, eval_str=True)
        for parameter in whole.parameters.values():
            _refuse_injection(parameter)
        super().__init__(fn, structured_output)
        stand_in = _declaring(self.parameters.values(), whole.return_annotation)
        stand_in.__doc__ = (fn.func if isinstance(fn, partial) and "__doc__" not in vars(fn) else fn).__doc__
        options: Json = {"output_schema": None} if structured_output is False else {}
        self.plain = Tool.from_function(stand_in, **options)
        """The tool that `@mcp.tool` would have made. It is never run."""
        self.wrap_output = bool(self.plain.output_schema and self.plain.output_schema.get(WRAPS))

    def _metadata(self) -> FuncMetadata:
        return func_metadata(_declaring(map(_as_field, self.parameters.values())), structured_output=False)

    def from_caller(self, arguments: Json) -> Json:
        return self._settable(arguments)  # FastMCP leaves a string a string

    @property
    def output_schema(self) -> Json | None:
        if (schema := self.plain.output_schema) is None:
            return None
        either = job_output_schema({name: value for name, value in schema.items() if name != WRAPS})
        # FastMCP's client looks at the root for the type of a wrapped result. A snapshot is not wrapped.
        return (
            either | {"properties": schema["properties"], "additionalProperties": True} if self.wrap_output else either
        )

    def convert_result(self, value: Any) -> CallToolResult:
        result = self.plain.convert_result(value)
        return CallToolResult(
            content=result.content,
            structured_content=result.structured_content,
            is_error=result.is_error,
            _meta=result.meta,
        )

    def context(self, services: ContextServices) -> AbstractAsyncContextManager[object]:
        return JobContext(services, self.server)

    def render(self, value: Any) -> dict[str, bytes]:
        return rendering.render(self, self.convert_result(value) if isinstance(value, ToolResult) else value)

    def explain(self, error: BaseException) -> JobError | None:
        return JobError("tool_error", str(error)) if isinstance(error, FastMCPError) else super().explain(error)


def _declaring(parameters: Iterable[inspect.Parameter], returns: Any = inspect.Signature.empty) -> Callable[..., Any]:
    """A function with this signature, which is never run."""

    def stand_in() -> None: ...

    signature = inspect.Signature([*parameters], return_annotation=returns)
    hints = {name: parameter.annotation for name, parameter in signature.parameters.items()} | {"return": returns}
    stand_in.__signature__ = signature  # type: ignore[attr-defined]
    stand_in.__annotations__ = {name: hint for name, hint in hints.items() if hint is not signature.empty}
    return stand_in


def _as_field(parameter: inspect.Parameter) -> inspect.Parameter:
    """FastMCP allows names that no field of a model may have."""
    name, annotation = parameter.name, Any if parameter.annotation is parameter.empty else parameter.annotation
    if not name.startswith(("_", "model_config")):
        return parameter
    return parameter.replace(name=f"field_{name}", annotation=Annotated[annotation, Field(validation_alias=name)])


def _refuse_injection(parameter: inspect.Parameter) -> None:
    marks = get_args(parameter.annotation) if get_origin(parameter.annotation) is Annotated else ()
    if not takes_context(parameter) and any(
        isinstance(mark, Dependency | Resolve) for mark in (parameter.default, *marks)
    ):
        raise TypeError(
            f"A job cannot have {parameter.name!r} injected: the request is over by the time the work runs. Take "
            "`job: Job` (`BlockingJob` in a plain `def`): it has `progress`, `ask`, `owner` and `lifespan_context`."
        )
