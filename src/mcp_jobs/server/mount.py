"""Jobs on an MCP server: the one way to register a job tool, to dispatch its calls and to enter the lifespan.

`JobServer` and the FastMCP adapter each own a `Mount`, and add only what their framework needs.
"""

import sys
from collections.abc import Awaitable, Callable, Container
from typing import Any, TypedDict

from mcp.types import CallToolResult, InputRequiredResult

from mcp_jobs.core.api.feeds import Feeds
from mcp_jobs.core.api.file_api import FileApi
from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.messages import Messages
from mcp_jobs.core.api.partials import Partials
from mcp_jobs.core.api.retries import Retries
from mcp_jobs.core.api.webhooks import Webhooks
from mcp_jobs.core.delivery.policy import WebhookPolicy
from mcp_jobs.core.lifetime.core import Core, Lifespan
from mcp_jobs.core.options import Engine, Location, Options
from mcp_jobs.handler.definition.spec import checked_seconds
from mcp_jobs.handler.limits import Limits
from mcp_jobs.handler.secrets import MAKE_A_KEY, SecretKey
from mcp_jobs.model.errors import Duration
from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import OwnerRule, Owners, RequestContext
from mcp_jobs.server.job_tool import Exposed, JobOptions, JobTool, Resolved, checked_exposed
from mcp_jobs.server.tasks.creation import start_task, wants_task
from mcp_jobs.server.tools.calls import call_job
from mcp_jobs.server.tools.control_tools import RESERVED_NAMES
from mcp_jobs.server.tools.retrying import retry_of
from mcp_jobs.server.view_context import ViewContext
from mcp_jobs.server.wake.wakes import Wakes
from mcp_jobs.server.widget.page import BUILT_IN_URI, widget_meta

MAX_WAIT = 25  # seconds

Reply = CallToolResult | InputRequiredResult


class ServerOptions(TypedDict, total=False):
    """What `JobServer` takes beside the arguments of `MCPServer`."""

    ledger: Location | None
    concurrency: int
    lease: Duration
    grace: Duration
    retention: Duration
    max_wait: Duration | None
    owner: OwnerRule
    push: bool
    secret_key: SecretKey | None
    limits: Limits | None
    webhooks: WebhookPolicy | None
    engine: Engine | None
    public_url: str | None
    expose: Exposed
    files: Location | None
    widget_domain: str | None
    detach: bool
    wake: bool


class Mount:
    """`lifespan` is the app's own, for `async with server.jobs`. A server enters it through `core.serving`."""

    def __init__(
        self,
        name: str,
        lifespan: Lifespan,
        *,
        max_wait: Duration | None = None,
        owner: OwnerRule = None,
        push: bool = True,
        expose: Exposed = (),
        widget_domain: str | None = None,
        wake: bool = False,
        **options: Any,
    ) -> None:
        checked, owners = Options.checked(name, **options), Owners(owner)
        self.core = core = Core(checked, lifespan)
        self._tools: dict[str, JobTool] = {}
        self._never_listed: set[str] = set()
        self._has_built_in_widget = False
        self.job_defaults = JobOptions(expose=checked_exposed(expose))
        self.widget_meta = widget_meta(widget_domain)
        api = JobApi(core)
        self.views = ViewContext(
            api=api,
            feeds=Feeds(core),
            messages=Messages(core),
            files=FileApi(core),
            partials=Partials(core),
            retries=Retries(core),
            webhooks=Webhooks(core),
            registry=core.registry,
            tools=self._tools,
            owners=owners,
            limits=checked.limits,
            retention=checked.retention,
            max_wait=MAX_WAIT if max_wait is None else checked_seconds("max_wait", max_wait),
            has_set_max_wait=max_wait is not None,
            push=push,
            wakes=Wakes(api, is_on=wake),
        )

    def register(
        self, tool: JobTool, taken: Container[str], add_tool: Callable[[], object], add_widget: Callable[[], object]
    ) -> None:
        """Refuse a tool that this server cannot run. Else have the framework list it, and run its jobs."""
        if any(tool.name in names for names in (self._tools, self._never_listed, RESERVED_NAMES, taken)):
            raise ValueError(f"There is already a tool called {tool.name!r}. Give this one another `name`.")
        if tool.signature.secret_names and not self.core.options.vault.has_key:
            raise ValueError(
                f"{tool.name} has a secret parameter ({', '.join(sorted(tool.signature.secret_names))}), which is "
                f"stored encrypted. Pass `secret_key` to the server, or set MCP_JOBS_SECRET_KEY. {MAKE_A_KEY}"
            )
        if not tool.listed:
            self._never_listed.add(tool.name)
            self.core.register(tool.handler)
            return
        if tool.widget == BUILT_IN_URI and not self._has_built_in_widget:
            self._has_built_in_widget = True
            add_widget()
        add_tool()
        self._tools[tool.name] = tool
        self.core.register(tool.handler)

    def unlist(self, name: str) -> None:
        """The tool's handler stays, for the jobs under way."""
        self._tools.pop(name, None)

    async def dispatch(
        self,
        tool: JobTool,
        arguments: Json,
        ctx: RequestContext | None,
        task_request: RequestContext | None,
        resolve: Callable[[], Awaitable[Reply]] | None = None,
    ) -> Reply | Json:
        """Answer a call of a job tool. A dictionary is a task.

        `task_request` is the client's request, if the framework can answer it with a task.
        """
        if retry := retry_of(tool):
            return await retry.start(self.views, tool, arguments)
        if task_request and not wants_task(task_request, tool):
            task_request = None
        resolved: Json = {}
        if resolve and tool.signature.resolved:
            if not isinstance(reply := await resolve(), Resolved):
                return reply
            resolved = reply.values
        if task_request:
            return await start_task(self.views, task_request, tool, arguments, resolved)
        return await call_job(self.views, ctx, tool, arguments, resolved)


def divert_stdout() -> None:
    """The SDK diverts the descriptor only while it serves. A thread may print later, and a buffer be flushed."""
    sys.stdout.flush()
    sys.stdout = sys.stderr
