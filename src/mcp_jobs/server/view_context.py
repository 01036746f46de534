"""What every view is given: the core, the job tools, and the server's options. No view needs the server itself."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcp import MCPError
from mcp.types import INTERNAL_ERROR, INVALID_PARAMS
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from mcp_jobs.core.api.feeds import Feeds
from mcp_jobs.core.api.file_api import FileApi
from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.messages import Messages
from mcp_jobs.core.api.partials import Partials
from mcp_jobs.core.api.retries import Retries
from mcp_jobs.core.api.webhooks import Webhooks
from mcp_jobs.core.lifetime.core import Registry
from mcp_jobs.handler.limits import Limits
from mcp_jobs.model.errors import JobError, LedgerError, in_words
from mcp_jobs.server.callers.owners import Owners, RequestContext
from mcp_jobs.server.callers.patience import Patience
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.wake.wakes import Wakes


@dataclass(frozen=True, kw_only=True)
class ViewContext:
    api: JobApi
    feeds: Feeds
    messages: Messages
    files: FileApi
    partials: Partials
    retries: Retries
    webhooks: Webhooks
    registry: Registry
    tools: Mapping[str, JobTool]
    owners: Owners
    limits: Limits
    retention: float
    max_wait: float
    has_set_max_wait: bool
    """Otherwise `max_wait` is only the default, for hosts that we do not know."""
    push: bool
    wakes: Wakes
    patience: Patience = field(default_factory=Patience)
    withheld: set[str] = field(default_factory=set)
    """Those of `job_retry` and `job_steer` that this server does not offer, as when the app has a tool of that name."""


def is_without_http(ctx: RequestContext | None) -> bool:
    return ctx is not None and ctx.request is None


def is_modern(ctx: RequestContext) -> bool:
    """Whether the request speaks the stateless protocol of 2026-07-28 or later."""
    return ctx.protocol_version in MODERN_PROTOCOL_VERSIONS


@contextmanager
def as_protocol_error() -> Iterator[None]:
    """Outside a tool, a `JobError` is a JSON-RPC error, with its code and hint under `data`."""
    try:
        yield
    except JobError as error:
        code = INTERNAL_ERROR if isinstance(error, LedgerError) else INVALID_PARAMS
        raise MCPError(code, in_words(error), error.to_wire()) from error
