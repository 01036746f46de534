"""The web app behind `mcp-jobs preview`: one page, and one route that passes its requests to the server.

Both need the token. A job's callbacks and files do not, as their addresses are secrets of their own.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, MCPError
from pydantic import BaseModel, Field
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from mcp_jobs.cli.local_page import LocalPage
from mcp_jobs.cli.preview.forms import Presets, ToolForm, for_a_view
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.forms.schema import with_member_names
from mcp_jobs.model.wire import META_JOB_ID, META_WAIT, Json
from mcp_jobs.server.files.links import files_route
from mcp_jobs.server.http.callbacks import callback_route
from mcp_jobs.server.sdk.job_server import JobServer
from mcp_jobs.server.widget.page import BUILT_IN_URI, built_in_html, widget_html

_PAGE = Path(__file__).with_name("page")
_STARTS_KEPT = 100
_HEADERS = {"content-security-policy": "frame-ancestors 'none'", "referrer-policy": "same-origin"}


class _Params(BaseModel):
    name: str = ""
    arguments: Json = {}
    meta: Any = Field(None, alias="_meta")
    uri: str = ""
    job: str = ""


class _Request(BaseModel):
    method: str
    params: _Params


def preview_app(server: JobServer, local: LocalPage, presets: Presets, on_ready: Callable[[], object]) -> Starlette:
    client = Client(server)
    starts: dict[str, Json] = {}  # by job, for a page that is loaded again

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with client:
            on_ready()
            yield

    async def page(request: Request) -> Response:
        if refusal := local.refusal(request):
            return refusal
        html = widget_html(_PAGE / "main.js", _PAGE / "preview.css", title="mcp-jobs preview")
        return HTMLResponse(html, headers=_HEADERS)

    async def job_tools() -> list[Json]:
        return [_wire(tool) for tool in await server.list_tools() if tool.name in server._views.tools]

    def form_for(tool: Json) -> ToolForm:
        model = server._views.tools[tool["name"]].signature.metadata.arg_model
        return ToolForm(with_member_names(tool["inputSchema"], model), presets)

    async def start(name: str, sent: Json) -> Json:
        tools = {tool["name"]: tool for tool in await job_tools()}
        if name not in tools:
            raise MCPError(-32602, f"The server has no job tool {name!r}. Reload the page.")
        form = form_for(tools[name])
        values = await anyio.to_thread.run_sync(form.checked, sent)
        arguments = form.arguments(values)
        form.check_file_sizes(sent, arguments, server._views.limits.arguments)
        meta: Any = {META_WAIT: 0}
        reply = _wire(await client.call_tool(name, arguments, meta=meta))
        if not (job_id := reply.get("_meta", {}).get(META_JOB_ID)):
            raise MCPError(-32602, form.by_field(reply))
        shown = {
            "args": for_a_view(arguments),
            "form": form.filled(values),
            "readAsText": any(name in sent for name in presets.uploads),
        }
        starts[job_id] = {"name": name, "jobId": job_id, "answer": reply} | shown
        if len(starts) > _STARTS_KEPT:
            del starts[next(iter(starts))]
        return starts[job_id]

    async def answer(method: str, params: _Params) -> Json:
        match method:
            case "preview/describe":
                described = [_describe(tool, form_for(tool)) for tool in await job_tools()]
                return {"name": server.name, "tools": described, "started": starts.get(params.job)}
            case "preview/start":
                return await start(params.name, params.arguments)
            case "resources/read" if params.uri == BUILT_IN_URI:  # also for a server with no widget yet
                return {"contents": [{"uri": BUILT_IN_URI, "text": built_in_html()}]}
            case "resources/read":
                return _wire(await client.read_resource(params.uri))
            case "tools/call":
                return _wire(await client.call_tool(params.name, params.arguments, meta=params.meta))
        raise MCPError(-32601, f"The preview does not pass on {method!r}.")

    async def rpc(request: Request) -> Response:
        if refusal := local.refusal(request):
            return refusal
        try:
            message = _Request.model_validate_json(await request.body())
            return JSONResponse(await answer(message.method, message.params))
        except JobError as error:
            return PlainTextResponse(error.message, 400)
        except (ValueError, MCPError) as error:
            return PlainTextResponse(str(error), 400)

    of_jobs = [callback_route(server._views), files_route(server._views.files)]
    return Starlette(routes=[Route("/", page), Route("/rpc", rpc, methods=["POST"]), *of_jobs], lifespan=lifespan)


def _describe(tool: Json, form: ToolForm) -> Json:
    widget = tool.get("_meta", {}).get("ui", {}).get("resourceUri", BUILT_IN_URI)
    return {"tool": tool, "widget": widget, "form": form.blank}


def _wire(model: BaseModel) -> Json:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)
