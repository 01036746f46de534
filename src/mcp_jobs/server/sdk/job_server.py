"""`JobServer`: the SDK's server with our views attached."""

import inspect
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar, Unpack, cast

import uvicorn
from mcp.server import MCPServer
from mcp.server.apps import APP_MIME_TYPE, Apps
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.server.mcpserver.resources import FunctionResource, Resource
from mcp.types import CallToolResult, Icon, InputRequiredResult, ResourceTemplate, Tool, ToolAnnotations
from pydantic import ValidationError
from starlette.applications import Starlette

from mcp_jobs.core.delivery.policy import WebhookPolicy
from mcp_jobs.core.jobs import Jobs
from mcp_jobs.core.lifetime.core import Model
from mcp_jobs.core.options import DEFAULT_CONCURRENCY, GRACE, LEASE, RETENTION, Engine, Location
from mcp_jobs.handler.limits import Limits
from mcp_jobs.handler.secrets import SecretKey
from mcp_jobs.model.errors import Duration, JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server import extension
from mcp_jobs.server.callers.owners import OwnerRule, RequestContext, oauth_client
from mcp_jobs.server.events.extension import EventsExtension, events_middleware
from mcp_jobs.server.extension import JobsExtension
from mcp_jobs.server.files.links import files_route
from mcp_jobs.server.http.callbacks import callback_route
from mcp_jobs.server.http.errors import refuse
from mcp_jobs.server.http.sse import events_route
from mcp_jobs.server.job_tool import Exposed, JobOptions, JobTool, job_tool, refuse_unknown, stand_in
from mcp_jobs.server.mount import Mount, ServerOptions, divert_stdout
from mcp_jobs.server.sdk.middleware import RequireLifespan, retry_middleware
from mcp_jobs.server.sdk.plain_json import answer_plainly
from mcp_jobs.server.signature.signature import ToolSignature
from mcp_jobs.server.streams.notifications import logging_middleware
from mcp_jobs.server.subscriptions.view import Subscriptions
from mcp_jobs.server.tasks.creation import legacy_middleware
from mcp_jobs.server.tasks.extension import TasksExtension
from mcp_jobs.server.tools import replies
from mcp_jobs.server.tools.control_tools import (
    CONTROL_TOOLS,
    RESERVED_NAMES,
    ControlTool,
    call_control_tool,
    invalid_arguments,
    offered_tool,
)
from mcp_jobs.server.tools.retrying import CallTool, call_as_client
from mcp_jobs.server.widget.page import BUILT_IN_URI, built_in_html

Function = TypeVar("Function", bound=Callable[..., Any])

SDK_BODY_LIMIT = 4 * 1024 * 1024
STUCK_STREAM_WAIT = 3  # at a stop, for responses that a client has stopped reading


class JobServer(MCPServer[Any]):
    """An `MCPServer` whose `@server.job` tools run as durable jobs. It takes all of that class's arguments, and:

    Args:
        ledger: A path, `sqlite:///…` or `postgresql://…`. By default `$MCP_JOBS_URL`, else a file in the user's
            data folder. It is opened when the server starts.
        concurrency: Handlers at once in this process (32). With 0 it only accepts jobs, and others run them.
        lease: Seconds of a worker's silence before its jobs are taken over (15). Shorter recovers sooner, but
            may take jobs from a worker that was only stalled.
        grace: Seconds that running handlers get at a graceful stop (2).
        retention: How long a finished job stays readable (7 days).
        max_wait: The longest that any tool blocks. By default 25 s, as many hosts time out at 60 s, and on stdio
            nearly as long as a known host can wait.
        owner: One name for every caller, or a function from the request context to a name.
        push: Whether to send job notifications unasked, where the connection allows it (True).
        secret_key: Encrypts `SecretStr` arguments. The first of a list encrypts. By default `$MCP_JOBS_SECRET_KEY`.
        limits: A `Limits`.
        webhooks: A `WebhookPolicy`.
        engine: A `CeleryEngine`, to run jobs on Celery workers. Their pool then takes the place of `concurrency`.
        public_url: Where others reach this server's HTTP app, for callbacks and links to files. By default
            `$MCP_JOBS_PUBLIC_URL`.
        expose: The default for each job's `expose`.
        files: Where jobs' files are kept: a folder or an fsspec URL. By default `$MCP_JOBS_FILES`, else a folder
            beside a SQLite ledger.
        widget_domain: The origin of the built-in widget, which ChatGPT asks a submitted app for.
        detach: On stdio, run jobs in a background process, which finishes them after the app has closed (False).
        wake: In a host that can be woken, have the model end its turn, and start a new one when the job ends or
            asks (False). That turn is paid work.
    """

    def __init__(
        self,
        name: str,
        *args: Any,
        ledger: Location | None = None,
        concurrency: int = DEFAULT_CONCURRENCY,
        lease: Duration = LEASE,
        grace: Duration = GRACE,
        retention: Duration = RETENTION,
        max_wait: Duration | None = None,
        owner: OwnerRule = None,
        push: bool = True,
        secret_key: SecretKey | None = None,
        limits: Limits | None = None,
        webhooks: WebhookPolicy | None = None,
        engine: Engine | None = None,
        public_url: str | None = None,
        expose: Exposed = (),
        files: Location | None = None,
        widget_domain: str | None = None,
        detach: bool = False,
        wake: bool = False,
        **options: Any,
    ) -> None:
        refuse_unknown(options, {*ServerOptions.__annotations__, *inspect.signature(MCPServer.__init__).parameters})
        self._mount = Mount(
            name,
            self._enter_app_lifespan,
            ledger=ledger,
            concurrency=concurrency,
            lease=lease,
            grace=grace,
            retention=retention,
            max_wait=max_wait,
            owner=owner,
            push=push,
            secret_key=secret_key,
            limits=limits,
            webhooks=webhooks,
            engine=engine,
            public_url=public_url,
            expose=expose,
            files=files,
            widget_domain=widget_domain,
            detach=detach,
            wake=wake,
        )
        self._views = views = self._mount.views
        if auth := options.get("auth"):
            views.owners.required_scopes = auth.required_scopes or []
        self._app_lifespan = options.pop("lifespan", None)
        self._on_stdio = False
        self._tool_names = {tool.name for tool in options.get("tools") or ()}
        views.withheld.update(self._tool_names & CONTROL_TOOLS.keys())
        extensions = list(options.pop("extensions", None) or ())
        self._is_extended = type(self) is not JobServer or any(type(each) is not Apps for each in extensions)
        if not any(extension.identifier == Apps.identifier for extension in extensions):
            extensions.append(Apps())
        self._events = EventsExtension(views)
        extensions += [JobsExtension(views), TasksExtension(views), self._events]
        self._listeners = Subscriptions(views, options.get("subscriptions"))
        options["subscriptions"] = self._listeners.bus
        super().__init__(name, *args, lifespan=self._lifespan, extensions=extensions, **options)
        self.middleware.insert(0, retry_middleware)
        self.middleware.append(logging_middleware)
        self.middleware.append(partial(legacy_middleware, views))
        self.middleware.append(self._listeners.middleware)
        self.middleware.append(events_middleware)
        self._own_middleware = [layer for layer in self.middleware if layer not in (options.get("middleware") or ())]
        self.jobs = Jobs(self._mount.core, oauth_client)
        """The jobs without MCP, for web routes, scripts and tests."""

    def job(
        self,
        name: str | None = None,
        title: str | None = None,
        description: str | None = None,
        annotations: ToolAnnotations | None = None,
        icons: list[Icon] | None = None,
        meta: Json | None = None,
        structured_output: bool | None = None,
        **options: Unpack[JobOptions],
    ) -> Callable[[Function], Function]:
        """Like `@server.tool`, but the function runs as a durable job. It stays callable as it is.

        Args:
            wait: Seconds that the call waits for the result before it answers with a snapshot (2).
            retries: Further attempts after an exception or a timeout (0).
            recover: Restarts after a lost worker. By default 3 since the last new step. 0 means at most once,
                and is the default for a handler that takes no job, unless the tool has `retries`, or is annotated as
                read-only or idempotent.
            timeout: For one attempt.
            deadline: For the whole job, from its creation.
            dedupe: Whether a repeated call joins the unfinished job (True).
            concurrency: This tool's handlers running at once, over all workers.
            isolated: Run in a spawned process, which a cancel or a timeout kills with its children.
            cleanup: `fn(job)`, run at least once after a job that had started fails or is canceled.
            result_uri: The result's resource, such as `"resource:gifts:{jobId}"`.
            widget: True for the built-in view, or the `ui://` URI of your own.
            reads: Resource URIs whose update makes the result stale.
            task_required: Refuse clients that lack MCP Tasks.
            steerable: Whether callers may send text to a running job, which reads it with `job.messages`.
            expose: Classes of exceptions whose text the caller may see. They fail the job without a retry.
            listed: With False, callers can neither see nor start it: it is for `job.call`, `cron` or `submit`.
            exclusive: A template such as `"repo:{repo}"`. Jobs with the same text run one at a time, in order.
            cron: When to start it, such as `"0 3 * * *"`.
            tz: The time zone of `cron` ("UTC").
        """
        if callable(name):
            raise TypeError("Write @server.job() with its parentheses.")

        def register(fn: Function) -> Function:
            hints = ToolAnnotations.model_validate(annotations) if annotations else None
            given = self._mount.job_defaults | options
            tool = job_tool(fn, name, title, description, structured_output, ToolSignature, hints, **given)
            tool.signature.server, tool.signature.subscriptions = self, self._listeners.bus
            self._mount.register(
                tool,
                self._tool_names,
                lambda: self.add_tool(
                    stand_in(tool), tool.name, title, description, annotations, icons, tool.meta(meta)
                ),
                lambda: self.add_resource(built_in_widget(self._mount.widget_meta)),
            )
            return fn

        return register

    def event(self, name: str) -> Callable[[Model], Model]:
        """Declare a pydantic model as one of the app's own events, for `server.jobs.publish`."""
        return self._views.registry.declare_event(name)

    def owner_of(self, ctx: Any) -> str | None:
        """The caller behind a tool's `Context`, a request context or a route's `Request`. None if anonymous.

        Raises `JobError` with code `forbidden` for a caller who must be refused.
        """
        return self._views.owners.of(ctx).name

    def add_resource(self, resource: Resource) -> None:
        super().add_resource(resource)
        self._listeners.resources_changed()

    def add_tool(self, fn: Callable[..., Any], name: str | None = None, *args: Any, **options: Any) -> None:
        if (name := name or fn.__name__) in RESERVED_NAMES:
            raise ValueError(f"Every job server has a tool called {name!r}. Give this one another `name`.")
        super().add_tool(fn, name, *args, **options)
        self._tool_names.add(name)
        self._views.withheld.update({name} & CONTROL_TOOLS.keys())

    def remove_tool(self, name: str) -> None:
        super().remove_tool(name)
        self._tool_names.discard(name)
        self._views.withheld.discard(name)
        self._mount.unlist(name)

    async def list_tools(self) -> list[Tool]:
        job_tools = self._views.tools
        own = [
            tool.model_copy(update={"output_schema": job_tools[tool.name].output_schema})
            if tool.name in job_tools
            else tool
            for tool in await super().list_tools()
        ]
        return [*own, *(tool.describe() for tool in CONTROL_TOOLS.values() if tool.is_offered(self._views))]

    async def list_resource_templates(self) -> list[ResourceTemplate]:
        return [*await super().list_resource_templates(), *extension.templates(self._views)]

    async def call_tool(
        self, name: str, arguments: Json, context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if control := offered_tool(self._views, name):
            return await self._call_control_tool(control, arguments, context)
        if (tool := self._views.tools.get(name)) is None:
            return await super().call_tool(name, arguments, context)
        ctx = _request_of(context)
        reply = await self._mount.dispatch(tool, arguments, ctx, ctx, partial(self._resolve, tool, arguments, context))
        return cast("CallToolResult", reply)  # the SDK sends a handler's dictionary as it is

    async def _call_control_tool(
        self, tool: type[ControlTool], arguments: Json, context: Context[Any, Any] | None
    ) -> CallToolResult | InputRequiredResult:
        """For a call from code, a retry has no middleware to pass."""
        directly = cast("CallTool", partial(self.call_tool, context=context))
        token = call_as_client.set(call_as_client.get(directly))
        try:
            return await call_control_tool(self._views, _request_of(context), tool, arguments)
        finally:
            call_as_client.reset(token)

    async def _resolve(
        self, tool: JobTool, arguments: Json, context: Context[Any, Any] | None
    ) -> CallToolResult | InputRequiredResult:
        try:
            self._views.owners.of(_request_of(context))  # a caller who is refused must run no resolver
            return await super().call_tool(tool.name, arguments, context)
        except JobError as error:
            return replies.error_reply(error)
        except ToolError as error:
            cause = error.__cause__
            if isinstance(cause, JobError):
                return replies.error_reply(cause)
            if isinstance(error, UnexpectedToolError):
                raise
            if isinstance(cause, ValidationError):
                return replies.error_reply(invalid_arguments(tool.signature.describe(cause, arguments)))
            return replies.error_reply(JobError("tool_error", str(cause or error)))

    def streamable_http_app(self, **options: Any) -> Starlette:
        # Room for the largest arguments with JSON's escapes, so that our limit speaks before the transport's.
        options.setdefault("max_request_body_size", max(3 * self._views.limits.arguments, SDK_BODY_LIMIT))
        app = super().streamable_http_app(**options)
        app.router.routes.append(events_route(self._views, self.session_manager.security_settings))
        app.router.routes.append(callback_route(self._views))
        app.router.routes.append(files_route(self._views.files))
        app.state.allowed_hosts = getattr(self.session_manager.security_settings, "allowed_hosts", ())
        self._events.streams_over_http = not self.session_manager.json_response
        if not self.session_manager.json_response:
            answer_plainly(self.session_manager, self._views, self._is_all_ours)
        app.add_exception_handler(JobError, refuse)
        app.add_middleware(RequireLifespan, is_running=lambda: self._mount.core.is_serving)
        return app

    def _is_all_ours(self) -> bool:
        """Whether no subclass, extension or MCP middleware of the app's has a part in a request."""
        return not self._is_extended and all(layer in self._own_middleware for layer in self.middleware)

    async def run_streamable_http_async(self, *, host: str = "127.0.0.1", port: int = 8000, **options: Any) -> None:
        """As the SDK's, except that a client which has stopped reading cannot hold up a stop."""
        config = uvicorn.Config(
            self.streamable_http_app(host=host, **options),
            host=host,
            port=port,
            log_level=self.settings.log_level.lower(),
            timeout_graceful_shutdown=STUCK_STREAM_WAIT,
        )
        await uvicorn.Server(config).serve()

    async def run_stdio_async(self) -> None:
        self._on_stdio = True
        await super().run_stdio_async()

    @asynccontextmanager
    async def _lifespan(self, _: MCPServer[Any]) -> AsyncIterator[Any]:
        if self._on_stdio:
            divert_stdout()
        # Subscriptions are answered in middleware, so the app's own must come first, whenever it was added.
        self.middleware.sort(key=lambda layer: (layer is not retry_middleware, layer == self._listeners.middleware))
        async with self._mount.core.serving(self._enter_app_lifespan, stdio=self._on_stdio) as context:
            yield context

    def _enter_app_lifespan(self) -> AbstractAsyncContextManager[Any]:
        return self._app_lifespan(self) if self._app_lifespan else nullcontext({})


def _request_of(context: Context[Any, Any] | None) -> RequestContext | None:
    try:
        return context.request_context if context else None
    except ValueError:  # called from code, outside any request
        return None


def built_in_widget(meta: Json) -> FunctionResource:
    return FunctionResource.from_function(
        built_in_html, BUILT_IN_URI, "job_progress", mime_type=APP_MIME_TYPE, meta=meta
    )
