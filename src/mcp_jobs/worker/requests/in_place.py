"""Serves a handler that has a framework's `Context`: its questions, one at a time, and its reads of resources."""

import asyncio
import itertools
from typing import Any

from mcp_jobs.handler.context import AskInPlace, GiveUp, ReadResource
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.model.errors import JobCanceled, LedgerError
from mcp_jobs.model.questions import Answer
from mcp_jobs.worker.requests.services import Run

LOOK_INTERVAL = 0.1  # the row does not change when the client leaves, or the handler gives up
LOOKS_PER_READ = 10


async def ask(request: AskInPlace, run: Run) -> Answer:
    def is_wanted() -> bool:
        return not run.unattended.is_set() and request.ticket not in run.given_up

    async with run.asking:
        if not is_wanted():
            return Answer(refusal="unanswered")
        try:
            await asyncio.shield(asyncio.wrap_future(run.writer.ask_in_place(request.asked)))
            looks, was_woken = itertools.count(), False
            while is_wanted():
                # Another wait of the same run may have taken the wake-up.
                if (next(looks) % LOOKS_PER_READ == 0 or was_woken) and (answer := await _answer(run)) is not None:
                    return answer
                was_woken = await run.changed.wait(LOOK_INTERVAL)
            return await _answer(run) or Answer(refusal="unanswered")
        finally:
            run.writer.close_in_place()


async def _answer(run: Run) -> Answer | None:
    try:
        row = await run.ledger.job(run.claim.id)
    except LedgerError:  # the question stays open
        return None
    if row is None or row.fence != run.claim.fence or row.cancel_by:
        raise JobCanceled
    return row.state["answers"].get(lifecycle.key_in_place(row))


async def give_up(request: GiveUp, run: Run) -> None:
    run.given_up.add(request.ticket)


async def read_resource(request: ReadResource, run: Run) -> Any:
    return await run.settings.handlers[run.claim.tool].signature.server.read_resource(request.uri)
