"""Our own extension, `mcp-jobs/jobs`: the watch and the two resources. No client has to declare it."""

from collections.abc import Sequence
from functools import partial

from mcp.server import ResourceProvider
from mcp.server.extension import MethodBinding
from mcp.types import ReadResourceRequestParams, ReadResourceResult

from mcp_jobs.model.files import place_in
from mcp_jobs.model.wire import EXTENSION_ID
from mcp_jobs.server import resources
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.files.resources import read_file
from mcp_jobs.server.streams.watch import WATCH, watch
from mcp_jobs.server.view_context import ViewContext, as_protocol_error


class JobsExtension(ResourceProvider):
    identifier = EXTENSION_ID

    def __init__(self, views: ViewContext) -> None:
        self._views = views

    def methods(self) -> Sequence[MethodBinding]:
        return [WATCH.server_binding(partial(watch, self._views))]

    async def read_resource(self, ctx: RequestContext, params: ReadResourceRequestParams) -> ReadResourceResult | None:
        views = self._views
        if resource := resources.job_resource(views, params.uri):
            with as_protocol_error():
                return await resources.read(views, views.owners.of(ctx), params.uri, resource)
        if place := place_in(params.uri):
            with as_protocol_error():
                return await read_file(views.files, views.owners.of(ctx), params.uri, place)
        return None
