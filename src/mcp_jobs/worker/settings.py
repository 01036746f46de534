"""What a worker is given."""

from collections.abc import Awaitable, Callable, Mapping
from contextvars import Context
from dataclasses import dataclass
from typing import Any

from mcp_jobs.handler.definition.spec import Handler
from mcp_jobs.handler.files import FileRequest
from mcp_jobs.handler.limits import Limits
from mcp_jobs.handler.secrets import Vault
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.worker.writer import AttemptWriter


@dataclass(frozen=True, kw_only=True)
class WorkerSettings:
    server: str
    handlers: Mapping[str, Handler]
    slots: int
    lease: float
    folder: str
    limits: Limits
    vault: Vault
    public_url: str | None
    writer: Callable[..., AttemptWriter]
    lifespan_context: Callable[[], Awaitable[Any]]
    """What the app's lifespan yielded, once one is running."""
    serve_files: Callable[[FileRequest, JobRow, AttemptWriter], Awaitable[Any]]
    variables: Context
    """What each attempt starts with: a job must not inherit the token of whichever request woke the worker."""
