"""The web app behind `mcp-jobs dashboard`. It shows every owner's jobs, so the page and all data need the token."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import typer
import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from mcp_jobs.cli.local_page import LocalPage
from mcp_jobs.cli.operating import screen
from mcp_jobs.cli.operating.dashboard.api import Api, Query
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.widget.modules import joined_modules

_PAGE = Path(__file__).with_name("page")
_ASSET_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
_HTTP_STATUSES = {"invalid_arguments": 400, "not_found": 404, "conflict": 409}


def dashboard_app(ledgers: Ledgers, page: LocalPage) -> Starlette:
    api = Api(ledgers)
    assets = {f"/{path.name}": path.read_text("utf-8") for path in _PAGE.iterdir() if path.suffix in (".css", ".svg")}
    assets["/main.js"] = joined_modules(_PAGE / "main.js")  # a dozen requests would take longer than the ledger does

    async def guard(request: Request, answer: RequestResponseEndpoint) -> Response:
        is_asset = request.scope["path"] in assets  # the page's own links to these have no token
        response = page.refusal(request, needs_token=not is_asset) or await answer(request)
        response.headers.update(_HEADERS)
        return response

    def fixed(content: str, media_type: str) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            return Response(content, media_type=media_type)

        return endpoint

    def data(method: Callable[..., Awaitable[Json | str]]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                found = await method(_query(request), **request.path_params)
            except JobError as error:
                return JSONResponse({"error": error.to_wire()}, _HTTP_STATUSES.get(error.code, 503))
            if isinstance(found, str):
                return PlainTextResponse(found)
            return JSONResponse(found | {"now": ledgers.now()})

        return endpoint

    routes = [
        Route("/", fixed((_PAGE / "index.html").read_text("utf-8"), "text/html")),
        *(Route(name, fixed(text, _ASSET_TYPES[Path(name).suffix])) for name, text in assets.items()),
        Route("/api/overview", data(api.overview)),
        Route("/api/jobs", data(api.jobs)),
        Route("/api/jobs/{job_id}", data(api.job)),
        Route("/api/jobs/{job_id}/values/{name}", data(api.value)),
        Route("/api/jobs/{job_id}/cancel", data(api.cancel), methods=["POST"]),
        Route("/api/jobs/{job_id}/retry", data(api.retry), methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


def _query(request: Request) -> Query:
    try:
        return Query.model_validate({name: value for name, value in request.query_params.items() if value})
    except ValidationError as error:
        problem = error.errors()[0]
        raise JobError("invalid_arguments", f"{problem['loc'][0]}: {problem['msg']}.") from None


async def serve(ledgers: Ledgers, port: int) -> None:
    """Print the page's address, and serve it until a signal comes."""
    page = LocalPage("dashboard", port)
    config = uvicorn.Config(dashboard_app(ledgers, page), log_level="warning", ws="none", lifespan="off")
    with page.listener:
        typer.echo(page.address)
        screen.note("Whoever has this address can see, cancel and retry every job. Ctrl-C stops.")
        await uvicorn.Server(config).serve([page.listener])
