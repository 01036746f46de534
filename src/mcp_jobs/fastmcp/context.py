"""FastMCP's `Context` in a job."""

from typing import Any, NoReturn

from fastmcp import Context, FastMCP
from fastmcp.server.elicitation import (
    CancelledElicitation,
    DeclinedElicitation,
    handle_elicit_accept,
    parse_elicit_response_type,
)

from mcp_jobs.handler.context import ContextServices, needs_request
from mcp_jobs.server.signature.context import StandIn, no_server_here

USE_A_PLAIN_TOOL = (
    "Get it in a plain tool, and pass it on with `jobs.submit(tool, arguments, owner=jobs.owner_of(ctx))`."
)


def _needing_request(name: str) -> Any:
    def refuse(self: object) -> NoReturn:
        raise needs_request(f"`ctx.{name}`", USE_A_PLAIN_TOOL)

    return property(refuse)


class JobContext(Context):
    session = _needing_request("session")
    session_id = _needing_request("session_id")
    client_id = _needing_request("client_id")
    get_state = _needing_request("get_state")
    set_state = _needing_request("set_state")
    delete_state = _needing_request("delete_state")

    def __init__(self, services: ContextServices, server: FastMCP[Any] | None) -> None:
        self._services, self._is_isolated = services, server is None
        self._server = server or FastMCP("isolated")  # the base class keeps only a weak reference
        super().__init__(self._server)

    @property
    def request_context(self) -> Any:
        known = {
            "lifespan_context": self.lifespan_context,
            "request_id": self.request_id,
            "owner": self._services.owner,
        }
        return StandIn("ctx.request_context", USE_A_PLAIN_TOOL, close_sse_stream=None, **known)

    @property
    def request_id(self) -> str:
        return self._services.job_id

    @property
    def lifespan_context(self) -> Any:
        return self._services.lifespan_context

    async def report_progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        self._services.progress(progress, total, message)

    async def log(self, message: str, level: Any = None, logger_name: str | None = None, extra: Any = None) -> None:
        self._services.log(level or "info", message)

    async def elicit(self, message: str, response_type: Any, **labels: str | None) -> Any:
        config = parse_elicit_response_type(response_type, **labels)
        action, values = await self._services.elicit(message, config.schema)
        if action == "accept":
            return handle_elicit_accept(config, values)
        return DeclinedElicitation() if action == "decline" else CancelledElicitation()

    async def read_resource(self, uri: Any) -> Any:
        return await (self._services.read_resource(uri) if self._is_isolated else super().read_resource(uri))

    async def list_resources(self) -> Any:
        return await self._outside_any_request().list_resources()

    async def list_prompts(self) -> Any:
        return await self._outside_any_request().list_prompts()

    async def get_prompt(self, name: str, arguments: dict[str, Any] | None = None) -> Any:
        return await self._outside_any_request().get_prompt(name, arguments)

    def _outside_any_request(self) -> Context:
        if self._is_isolated:
            raise no_server_here()
        return Context(self._server)
