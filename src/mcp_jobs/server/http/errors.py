"""A `JobError` as an HTTP response, so that a web route can simply let one go."""

from starlette.requests import Request
from starlette.responses import JSONResponse

from mcp_jobs.model.errors import JobError
from mcp_jobs.server.callers.owners import token_of

_STATUSES = {
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "limit_exceeded": 429,
    "server_stopping": 503,
    "ledger_unavailable": 503,
}


async def refuse(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, JobError)
    status = _STATUSES.get(error.code, 400)
    headers = {"Cache-Control": "no-store"}
    if status == 403 and token_of(request) is None:
        status, headers["WWW-Authenticate"] = 401, "Bearer"
    return JSONResponse({"error": error.to_wire()}, status, headers)
