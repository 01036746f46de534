"""MCP's progress notifications for a request that waits for a job: its percentage, and its commands' last lines."""

from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.signature.labels import clipped
from mcp_jobs.server.streams.notifications import progress_message

NUDGE = 1e-5  # MCP's progress must rise with every notification, so a line of output adds this much
LONGEST_LINE = 200


class RequestProgress:
    def __init__(self, ctx: RequestContext) -> None:
        self._ctx = ctx
        self._sent = -1.0
        self._percentage = 0
        self._words = self._line = ""

    async def report(self, progress: Json) -> None:
        """`progress` is a snapshot, or a `job.progress` event."""
        self._percentage, self._words = progress["percentage"], progress_message(progress)
        if self._percentage > self._sent:
            await self._send(self._percentage, self._words)

    async def report_output(self, tail: str) -> None:
        """Send a command's last line, after whatever the handler has said itself."""
        line = clipped(tail.rpartition("\n")[2].strip(), LONGEST_LINE)
        value = round(max(self._sent, self._percentage) + NUDGE, 5)
        if line != self._line and value < min(self._percentage + 1, 100):
            self._line = line
            await self._send(value, f"{self._words}: {line}" if self._words else line)

    async def _send(self, value: float, message: str) -> None:
        self._sent = value
        await self._ctx.session.report_progress(value, 100, message)
