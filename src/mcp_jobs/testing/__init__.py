"""Test a handler on the real runtime, with a temporary ledger, a clock that moves and crashes on cue."""

from mcp_jobs.testing.driver import Harness, harness
from mcp_jobs.testing.record import JobRecord

__all__ = ["Harness", "JobRecord", "harness"]
