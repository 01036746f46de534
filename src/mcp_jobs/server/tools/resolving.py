"""The stand-in that the SDK knows as the tool. It gives the input schema, and has `Resolve` parameters resolved."""

import inspect
from collections.abc import Callable
from typing import Any

from mcp.types import CallToolResult
from pydantic import PrivateAttr

from mcp_jobs.server.job_tool import JobTool


class Resolved(CallToolResult):
    """Carries the resolved values back out through the SDK. Never sent."""

    _values: dict[str, Any] = PrivateAttr()

    @property
    def values(self) -> dict[str, Any]:
        return self._values


def stand_in(tool: JobTool) -> Callable[..., Any]:
    signature = tool.signature

    async def entry(**arguments: Any) -> CallToolResult:
        resolved = Resolved(content=[])
        resolved._values = {name: arguments[name] for name in signature.resolved}
        return resolved

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in signature.parameters.values()]
    entry.__name__, entry.__doc__ = tool.name, signature.fn.__doc__
    entry.__signature__ = inspect.Signature(parameters, return_annotation=CallToolResult)  # type: ignore[attr-defined]
    # The SDK looks for Resolve here, not in the signature.
    entry.__annotations__ = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
    return entry
