"""The worker's side of a handler's waits and steering: it fixes their times, and looks for what has come."""

import asyncio
from functools import partial

from pydantic_core import from_json

from mcp_jobs.handler.steering import ReadSteering
from mcp_jobs.handler.waits.requests import Begin, Look, Message, PassOver, Remember, Seen, Throttle, Watch
from mcp_jobs.ledger import journal, messages
from mcp_jobs.model.outcomes import LEARNED_SECRETS
from mcp_jobs.model.waits import Begun
from mcp_jobs.worker.requests.children import ends_of
from mcp_jobs.worker.requests.services import AttemptServices

WATCH_EVERY = 1.0  # in case a wake-up is lost


async def begin(request: Begin, attempt: AttemptServices) -> Begun:
    """Without waiting for the disk: whatever the attempt writes next comes after it."""
    now = attempt.ledger.now()
    begun = Begun(now, until=now + request.seconds if request.at is None else request.at)
    attempt.writer.store_payloads(journal.begun_as_payloads(request.id, begun))
    return begun


async def remember(request: Remember, attempt: AttemptServices) -> None:
    await asyncio.wrap_future(attempt.writer.store_payloads(journal.begun_as_payloads(request.id, request.begun)))


async def look(request: Look, attempt: AttemptServices) -> Seen:
    """The row is read first. So whatever the later reads miss has raised the count of signals past the one seen."""
    ledger, sealer = attempt.ledger, attempt.sealer
    now, row = ledger.now(), await ledger.claimed(attempt.claim)
    found = await messages.next_unread(ledger.database, row, request.messages) if request.messages else {}
    come = {key: Message(position, at, sealer.open(data)) for key, (position, at, data) in found.items()}
    answers = {key: sealer.open_answer(answer) for key, answer in row.answers.items()}
    known = len(sealer.secrets)
    ends = await ends_of(request, row, attempt)
    if len(sealer.secrets) > known:  # on disk before the handler can pass one on, and so be sent it back
        await asyncio.wrap_future(attempt.writer.store_payloads({LEARNED_SECRETS: sealer.seal_secrets()}))
    return Seen(now, row.signals, answers, come, ends, sealer.secrets)


async def watch(request: Watch, attempt: AttemptServices) -> None:
    while (await attempt.ledger.claimed(attempt.claim)).signals == request.signals:
        await attempt.changed.wait(WATCH_EVERY)


async def pass_over(request: PassOver, attempt: AttemptServices) -> None:
    await attempt.ledger.transact(partial(messages.pass_over, attempt.claim, request.key, request.position))


async def throttle(request: Throttle, attempt: AttemptServices) -> None:
    await attempt.throttles.pass_through(request)


async def read_steering(request: ReadSteering, attempt: AttemptServices) -> dict[int, str]:
    kept = await messages.all_unread(attempt.ledger.database, attempt.claim, messages.STEERING)
    if kept and min(kept) <= request.after:
        await attempt.ledger.transact(partial(messages.pass_over_all, attempt.claim, messages.STEERING, request.after))
    return {
        position: from_json(attempt.sealer.open(data)) for position, data in kept.items() if position > request.after
    }
