"""Says what is wrong when the server is mounted in an app that does not run its lifespan."""

import logging
from collections.abc import Callable

from mcp.types import INTERNAL_ERROR
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

logger = logging.getLogger("mcp_jobs")

ADVICE = (
    "The MCP server is mounted, but its lifespan is not running, so it cannot run jobs. "
    "Give the outer app `lifespan=lambda _: server.session_manager.run()`."
)


class RequireLifespan:
    def __init__(self, app: ASGIApp, is_running: Callable[[], bool]) -> None:
        self._app = app
        self._is_running = is_running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or self._is_running():
            await self._app(scope, receive, send)
            return
        logger.error(ADVICE)
        error = {"jsonrpc": "2.0", "id": None, "error": {"code": INTERNAL_ERROR, "message": ADVICE}}
        await JSONResponse(error, status_code=500)(scope, receive, send)
