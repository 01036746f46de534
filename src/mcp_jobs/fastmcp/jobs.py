"""`attach`, and the object that it returns."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, Unpack, cast

from fastmcp import Context, FastMCP
from fastmcp.resources import Resource
from fastmcp.server.auth import AuthCheck
from mcp.server.apps import APP_MIME_TYPE
from mcp.types import Icon, ToolAnnotations

from mcp_jobs.core.jobs import Jobs
from mcp_jobs.core.lifetime.core import Model
from mcp_jobs.fastmcp.components import ViewTool, reply_to_call, resource_template
from mcp_jobs.fastmcp.context import JobContext
from mcp_jobs.fastmcp.requests import sdk_context
from mcp_jobs.fastmcp.serving import Serving, lifespan_without_transport
from mcp_jobs.fastmcp.signature import FastMCPSignature
from mcp_jobs.model.wire import Json
from mcp_jobs.server import extension
from mcp_jobs.server.callers.owners import oauth_client
from mcp_jobs.server.job_tool import JobOptions, job_tool, refuse_unknown
from mcp_jobs.server.mount import Mount, ServerOptions
from mcp_jobs.server.widget.page import BUILT_IN_URI, built_in_html

Function = TypeVar("Function", bound=Callable[..., Any])


def attach(mcp: FastMCP[Any], **options: Unpack[ServerOptions]) -> "AttachedJobs":
    """Add durable jobs to a FastMCP server. Call it before the server runs.

        mcp = FastMCP("reports")
        jobs = attach(mcp)

        @jobs.job()
        async def report(month: str, job: Job) -> str: ...

    The server needs a name, by which its jobs are found after a restart. The options, such as `ledger` and
    `concurrency`, are those of `JobServer`.
    """
    if not isinstance(mcp, FastMCP):
        raise TypeError(f"`attach` takes a fastmcp.FastMCP. In place of the SDK's server use JobServer. Got {mcp!r}.")
    if re.fullmatch(rf"{type(mcp).__name__}-[0-9a-f]{{4}}", mcp.name):
        raise ValueError('Name the server, as in FastMCP("reports"). Its jobs are found by that name after a restart.')
    refuse_unknown(options, ServerOptions.__annotations__)
    return AttachedJobs(mcp, Mount(mcp.name, partial(lifespan_without_transport, mcp), **options))


class AttachedJobs(Jobs):
    """What `attach` returns. It has the methods of `server.jobs`, and a `JobServer`'s `job`, `event` and `owner_of`."""

    def __init__(self, mcp: FastMCP[Any], mount: Mount) -> None:
        self._mcp, self._mount, self._views = mcp, mount, mount.views
        self._serving = Serving(mcp, mount)
        self._resources: set[str] = set()
        super().__init__(mount.core, oauth_client)
        self._add_resources()

    def job(
        self,
        name: str | None = None,
        title: str | None = None,
        description: str | None = None,
        annotations: ToolAnnotations | Json | None = None,
        icons: list[Icon] | None = None,
        meta: Json | None = None,
        structured_output: bool | None = None,
        *,
        tags: set[str] | None = None,
        auth: AuthCheck | list[AuthCheck] | None = None,
        **options: Unpack[JobOptions],
    ) -> Callable[[Function], Function]:
        """Like `@mcp.tool`, but the function runs as a durable job. It stays callable as it is.

        `tags` and `auth` are FastMCP's. `JobServer.job` explains the other options, such as `retries` and `timeout`.
        """
        if callable(name):
            raise TypeError("Write @jobs.job() with its parentheses.")

        def register(fn: Function) -> Function:
            hints = ToolAnnotations.model_validate(annotations) if annotations else None
            given = self._mount.job_defaults | options
            tool = job_tool(fn, name, title, description, structured_output, FastMCPSignature, hints, **given)
            tool.signature.server = self._mcp
            plain = cast("FastMCPSignature", tool.signature).plain
            view = ViewTool(
                name=tool.name,
                title=title,
                description=description or plain.description,
                parameters=plain.parameters,
                output_schema=tool.output_schema,
                annotations=hints,
                icons=icons,
                meta=tool.meta(meta),
                tags=tags or set(),
                auth=auth,
                answer=partial(reply_to_call, self._mount, tool, self._serving.serves_tasks),
            )
            self._mount.register(tool, (), partial(self._mcp.add_tool, view), self._add_widget)
            self._add_resources()
            return fn

        return register

    def event(self, name: str) -> Callable[[Model], Model]:
        """A decorator that declares a pydantic model as the app's own event `name`, which `publish` can then send."""
        return self._views.registry.declare_event(name)

    def owner_of(self, ctx: Any) -> str | None:
        """Return the name of the caller behind a tool's `Context` or a route's `Request`, or None if anonymous.

        Pass it as `owner=` to act for that caller. One who must be refused raises `JobError` with the code `forbidden`.
        """
        is_of_request = isinstance(ctx, Context) and not isinstance(ctx, JobContext)
        return self._views.owners.of(sdk_context(ctx) if is_of_request else ctx).name

    def _add_resources(self) -> None:
        """Those that the job tools so far need, once each."""
        for listed in extension.templates(self._views):
            if listed.uri_template not in self._resources:
                self._resources.add(listed.uri_template)
                self._mcp.add_template(resource_template(self._views, listed))

    def _add_widget(self) -> None:
        self._mcp.add_resource(
            Resource.from_function(
                built_in_html, BUILT_IN_URI, name="job_progress", mime_type=APP_MIME_TYPE, meta=self._mount.widget_meta
            )
        )
