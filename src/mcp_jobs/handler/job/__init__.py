"""What a handler is given: `Job` in an `async def`, and `BlockingJob` in a `def`."""

from mcp_jobs.handler.job.blocking import BlockingJob
from mcp_jobs.handler.job.job import Job

__all__ = ["BlockingJob", "Job"]
