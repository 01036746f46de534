"""Our own extension, `mcp-jobs/jobs`: the watch and the two resources. No client has to declare it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from mcp.server import ResourceProvider
from mcp.server.extension import MethodBinding
from mcp.types import ReadResourceRequestParams, ReadResourceResult, ResourceTemplate, TextResourceContents

from mcp_jobs.model.callers import Caller
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import slot_in
from mcp_jobs.model.snapshot import error_of
from mcp_jobs.model.wire import EXTENSION_ID, JOB_ID
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.files.resources import read_file
from mcp_jobs.server.job_tool import DEFAULT_RESULT_URI
from mcp_jobs.server.streams.watch import WATCH, watch
from mcp_jobs.server.view_context import ViewContext, as_protocol_error

SNAPSHOT_URI = "job://{jobId}"
JSON_TYPE = "application/json"

_MISTYPED_ID = re.compile(r"job_\w*")


class JobResource(NamedTuple):
    job_id: str
    is_result: bool


def _result_templates(views: ViewContext) -> list[str]:
    handlers = views.registry.handlers.values()  # also of a removed tool, whose jobs are still read
    return list(dict.fromkeys([DEFAULT_RESULT_URI, *(handler.result_uri for handler in handlers)]))


def templates(views: ViewContext) -> list[ResourceTemplate]:
    described = [(SNAPSHOT_URI, "job", "A background job as it stands.")]
    described += [(uri, "job_result", "The result of a completed job.") for uri in _result_templates(views)]
    return [
        ResourceTemplate(uri_template=uri, name=name, description=description, mime_type=JSON_TYPE)
        for uri, name, description in described
    ]


def job_resource(views: ViewContext, uri: str) -> JobResource | None:
    """The job that a URI speaks of, which may not exist. None if the URI is a file's, or the app's own."""
    if slot_in(uri):
        return None
    near = None
    for template in sorted([*_result_templates(views), SNAPSHOT_URI], key=len, reverse=True):
        before, _, after = template.partition("{jobId}")
        if uri.startswith(before) and uri.endswith(after):
            found = JobResource(uri[len(before) : len(uri) - len(after)], template != SNAPSHOT_URI)
            if JOB_ID.fullmatch(found.job_id):
                return found
            if before == "job://" or _MISTYPED_ID.fullmatch(found.job_id):
                near = near or found
    return near


async def read(views: ViewContext, caller: Caller, uri: str, resource: JobResource) -> ReadResourceResult:
    job = await views.api.find(resource.job_id, caller)
    if not resource.is_result:
        text = dumps(await views.api.whole_snapshot(job))
    elif job.status == "completed":
        text = (await views.api.result(job)).decode()
    elif job.ended:
        raise error_of(job.to_snapshot())
    else:
        raise JobError("not_ready", "The job has no result yet.", "Wait for it with job_wait.")
    contents = TextResourceContents(uri=uri, text=text, mime_type=JSON_TYPE)
    return ReadResourceResult(contents=[contents], ttl_ms=0, cache_scope="private")


class JobsExtension(ResourceProvider):
    identifier = EXTENSION_ID

    def __init__(self, views: ViewContext) -> None:
        self._views = views

    def methods(self) -> Sequence[MethodBinding]:
        return [WATCH.server_binding(partial(watch, self._views))]

    async def read_resource(self, ctx: RequestContext, params: ReadResourceRequestParams) -> ReadResourceResult | None:
        views = self._views
        if resource := job_resource(views, params.uri):
            with as_protocol_error():
                return await read(views, views.owners.of(ctx), params.uri, resource)
        if place := slot_in(params.uri):
            with as_protocol_error():
                return await read_file(views.files, views.owners.of(ctx), params.uri, place)
        return None
