"""Durable jobs on a FastMCP server. The views are those of `mcp_jobs.server`."""

from importlib.util import find_spec

if find_spec("fastmcp") is None:
    raise ImportError("mcp_jobs.fastmcp needs FastMCP. Install mcp-jobs with its extra: mcp-jobs[fastmcp].")

from mcp_jobs.fastmcp.jobs import AttachedJobs, attach

__all__ = ["AttachedJobs", "attach"]
