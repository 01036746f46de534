"""Serves a handler that has a framework's `Context`: its questions, one at a time, and its reads of resources."""

import asyncio
import itertools
from typing import Any

from mcp_jobs.handler.context import AskInPlace, GiveUp, ReadResource
from mcp_jobs.ledger.record import suspensions
from mcp_jobs.model.errors import JobCanceled, LedgerError
from mcp_jobs.model.questions import Answer
from mcp_jobs.worker.requests.services import AttemptServices

LOOK_INTERVAL = 0.1  # the row does not change when the client leaves, or the handler gives up
LOOKS_PER_READ = 10


async def ask(request: AskInPlace, attempt: AttemptServices) -> Answer:
    def is_wanted() -> bool:
        return not attempt.unattended.is_set() and request.ticket not in attempt.given_up

    async with attempt.asking:
        if not is_wanted():
            return Answer(refusal="unanswered")
        try:
            asked = attempt.sealer.with_public_key(request.asked)
            await asyncio.shield(asyncio.wrap_future(attempt.writer.ask_in_place(asked)))
            looks, was_woken = itertools.count(), False
            while is_wanted():
                # Another wait of the same run may have taken the wake-up.
                if (next(looks) % LOOKS_PER_READ == 0 or was_woken) and (answer := await _answer(attempt)) is not None:
                    return answer
                was_woken = await attempt.changed.wait(LOOK_INTERVAL)
            return await _answer(attempt) or Answer(refusal="unanswered")
        finally:
            attempt.writer.close_in_place()


async def _answer(attempt: AttemptServices) -> Answer | None:
    try:
        row = await attempt.ledger.job(attempt.claim.id)
    except LedgerError:  # the question stays open
        return None
    if row is None or row.fence != attempt.claim.fence or row.cancel_by:
        raise JobCanceled
    answer = suspensions.answer_in_place(row)
    return answer and attempt.sealer.open_answer(answer)


async def give_up(request: GiveUp, attempt: AttemptServices) -> None:
    attempt.given_up.add(request.ticket)


async def read_resource(request: ReadResource, attempt: AttemptServices) -> Any:
    return await attempt.settings.handlers[attempt.claim.tool].signature.server.read_resource(request.uri)
