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
from mcp_jobs.cli.operating.dashboard.actions import Actions
from mcp_jobs.cli.operating.dashboard.api import Api
from mcp_jobs.cli.operating.dashboard.outputs import Outputs
from mcp_jobs.cli.operating.dashboard.queries import Query
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.files.links import INERT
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

Method = Callable[..., Awaitable[Json | str | Response]]


def dashboard_app(ledgers: Ledgers, page: LocalPage) -> Starlette:
    api, actions, outputs = Api(ledgers), Actions(ledgers), Outputs(ledgers)
    assets = {f"/{path.name}": path.read_text("utf-8") for path in _PAGE.iterdir() if path.suffix in (".css", ".svg")}
    assets["/main.js"] = joined_modules(_PAGE / "main.js")  # a dozen requests would take longer than the ledger does

    async def guard(request: Request, answer: RequestResponseEndpoint) -> Response:
        is_asset = request.scope["path"] in assets  # the page's own links to these have no token
        response = page.refusal(request, needs_token=not is_asset) or await answer(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)  # what a job has made comes with stricter ones
        return response

    def fixed(content: str, media_type: str) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            return Response(content, media_type=media_type)

        return endpoint

    def data(method: Method) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                found = await method(await _query(request), **request.path_params)
            except JobError as error:
                return JSONResponse({"error": error.to_wire()}, _HTTP_STATUSES.get(error.code, 503))
            if not isinstance(found, dict):
                return PlainTextResponse(found, headers=INERT) if isinstance(found, str) else found
            return JSONResponse(found | {"now": ledgers.now()})

        return endpoint

    reads: dict[str, Method] = {
        "overview": api.overview,
        "jobs": api.jobs,
        "jobs/{job_id}": api.job,
        "jobs/{job_id}/values/{name}": outputs.value,
        "jobs/{job_id}/result": outputs.result,
        "jobs/{job_id}/result/{place:int}": outputs.part,
        "jobs/{job_id}/partials": outputs.all_partials,
        "jobs/{job_id}/partials/{place:int}": outputs.partial,
        "jobs/{job_id}/files/{name}": outputs.file,
        "matching/{action}": actions.matching,
    }
    changes: dict[str, Method] = {
        "jobs/{job_id}/cancel": actions.cancel,
        "jobs/{job_id}/plan": actions.plan,
        "jobs/{job_id}/retry": actions.retry,
        "jobs/{job_id}/answer": actions.answer,
        "many/cancel": actions.cancel_all,
        "many/retry": actions.retry_all,
        "tools/pause": actions.pause,
        "tools/resume": actions.resume,
    }
    routes = [
        Route("/", fixed((_PAGE / "index.html").read_text("utf-8"), "text/html")),
        *(Route(name, fixed(text, _ASSET_TYPES[Path(name).suffix])) for name, text in assets.items()),
        *(Route(f"/api/{path}", data(method)) for path, method in reads.items()),
        *(Route(f"/api/{path}", data(method), methods=["POST"]) for path, method in changes.items()),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


async def _query(request: Request) -> Query:
    try:
        if body := await request.body():
            return Query.model_validate_json(body)
        return Query.model_validate({name: value for name, value in request.query_params.items() if value})
    except ValidationError as error:
        problem = error.errors()[0]
        raise JobError("invalid_arguments", f"{next(iter(problem['loc']), 'The request')}: {problem['msg']}.") from None


async def serve(ledgers: Ledgers, port: int) -> None:
    """Print the page's address, and serve it until a signal comes."""
    page = LocalPage("dashboard", port)
    config = uvicorn.Config(dashboard_app(ledgers, page), log_level="warning", ws="none", lifespan="off")
    with page.listener:
        typer.echo(page.address)
        screen.note("Whoever has this address can see, answer, cancel and retry every job. Ctrl-C stops.")
        await uvicorn.Server(config).serve([page.listener])
