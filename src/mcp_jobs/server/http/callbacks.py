"""`POST /jobs/callbacks/{token}`: the URL that `job.callback_url` gives out. The token is all that it asks for."""

from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_jobs.model.callbacks import ROUTE
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.server.http.access_log import mask_links
from mcp_jobs.server.http.errors import refuse
from mcp_jobs.server.view_context import ViewContext


def callback_route(views: ViewContext) -> Route:
    async def job_callback(request: Request) -> Response:
        try:
            job, key = await views.messages.addressee(request.path_params["token"])
            if (body := await _body_within(request, views.limits.event)) is None:
                error = limit_exceeded("event", views.limits.event, "The message is too large", "Send less, or a link.")
                return JSONResponse({"error": error.to_wire()}, 413)
            await views.messages.deliver(job, key, _json_of(body))
        except JobError as error:
            return await refuse(request, error)
        except ClientDisconnect:
            return Response(status_code=400)
        return Response(status_code=202)

    mask_links()
    return Route(ROUTE, job_callback, methods=["POST"])


async def _body_within(request: Request, most: int) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            return None
    return bytes(body)


def _json_of(body: bytes) -> object:
    try:
        return from_json(body, allow_inf_nan=False)
    except ValueError as error:
        message = f"The body is not JSON: {error}."
        raise JobError(
            "invalid_arguments", message, "POST JSON in UTF-8, such as {} if there is nothing to say."
        ) from None
