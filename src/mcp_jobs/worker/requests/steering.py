"""Serves `job.messages`."""

from functools import partial

from pydantic_core import from_json

from mcp_jobs.handler.steering import ReadSteering
from mcp_jobs.ledger import messages
from mcp_jobs.worker.requests.services import Run


async def read(request: ReadSteering, run: Run) -> dict[int, str]:
    kept = await messages.all_unread(run.ledger.database, run.claim, messages.STEERING)
    if kept and min(kept) <= request.after:
        await run.ledger.transact(partial(messages.pass_over_all, run.claim, messages.STEERING, request.after))
    return {position: from_json(data) for position, data in kept.items() if position > request.after}
