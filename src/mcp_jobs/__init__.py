"""Durable background jobs and job events for MCP servers."""

import importlib as _importlib
import typing as _typing

if _typing.TYPE_CHECKING:
    from mcp_jobs.client.inbox import Inbox
    from mcp_jobs.client.jobs_client import JobsClient
    from mcp_jobs.core.delivery.fetch import fetch_public
    from mcp_jobs.core.delivery.policy import WebhookPolicy
    from mcp_jobs.handler.commands.running import CommandResult
    from mcp_jobs.handler.definition.input_file import InputFile
    from mcp_jobs.handler.job import BlockingJob, Job
    from mcp_jobs.handler.limits import Limits
    from mcp_jobs.model.callers import EVERYONE
    from mcp_jobs.model.errors import JobCanceled, JobError, Snooze
    from mcp_jobs.model.events import Event, JobEvent
    from mcp_jobs.model.snapshot import Snapshot
    from mcp_jobs.model.tracker import JobTracker
    from mcp_jobs.server.sdk.job_server import JobServer
    from mcp_jobs.server.widget.page import widget_html, widget_meta

__all__ = [
    "EVERYONE",
    "BlockingJob",
    "CommandResult",
    "Event",
    "Inbox",
    "InputFile",
    "Job",
    "JobCanceled",
    "JobError",
    "JobEvent",
    "JobServer",
    "JobTracker",
    "JobsClient",
    "Limits",
    "Snapshot",
    "Snooze",
    "WebhookPolicy",
    "fetch_public",
    "widget_html",
    "widget_meta",
]

# Imported on first use. The SDK takes a second, which the process that only relays for `mcp-jobs wrap` cannot spare.
_HOMES = {
    "client.inbox": ("Inbox",),
    "client.jobs_client": ("JobsClient",),
    "core.delivery.fetch": ("fetch_public",),
    "core.delivery.policy": ("WebhookPolicy",),
    "handler.commands.running": ("CommandResult",),
    "handler.definition.input_file": ("InputFile",),
    "handler.job": ("BlockingJob", "Job"),
    "handler.limits": ("Limits",),
    "model.callers": ("EVERYONE",),
    "model.errors": ("JobCanceled", "JobError", "Snooze"),
    "model.events": ("Event", "JobEvent"),
    "model.snapshot": ("Snapshot",),
    "model.tracker": ("JobTracker",),
    "server.sdk.job_server": ("JobServer",),
    "server.widget.page": ("widget_html", "widget_meta"),
}

if not _typing.TYPE_CHECKING:  # or a checker would take any name for ours

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(_importlib.import_module(f"mcp_jobs.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'mcp_jobs' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
