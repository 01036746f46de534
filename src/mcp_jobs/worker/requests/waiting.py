"""The worker's side of a handler's waits and steering: it fixes their times, and looks for what has come."""

import asyncio
from functools import partial

from pydantic_core import from_json

from mcp_jobs.handler.steering import ReadSteering
from mcp_jobs.handler.waits.requests import Begin, Look, Message, PassOver, Remember, Seen, Throttle, Watch
from mcp_jobs.ledger import messages, waits
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.waits import Begun
from mcp_jobs.worker.requests.children import ends_of
from mcp_jobs.worker.requests.services import AttemptServices

WATCH_EVERY = 1.0  # in case a wake-up is lost


async def begin(request: Begin, attempt: AttemptServices) -> Begun:
    """Without waiting for the disk: whatever the run writes next comes after it."""
    now = attempt.ledger.now()
    begun = Begun(now, until=now + request.seconds if request.at is None else request.at)
    attempt.writer.store_payloads(waits.to_payloads(request.id, begun))
    return begun


async def remember(request: Remember, attempt: AttemptServices) -> None:
    await asyncio.wrap_future(attempt.writer.store_payloads(waits.to_payloads(request.id, request.begun)))


async def look(request: Look, attempt: AttemptServices) -> Seen:
    """The row comes first. So whatever the later reads miss has raised the count of signals past the one seen."""
    ledger = attempt.ledger
    now, row = ledger.now(), await _own_row(attempt)
    found = await messages.next_unread(ledger.database, row, request.messages) if request.messages else {}
    handler = attempt.settings.handlers[row.tool]
    is_safe_to_linger = handler.timeout is None and handler.recover > 0  # else the time in its slot could fail it
    return Seen(
        now,
        row.state.get("signals", 0),
        row.state.get("answers", {}),
        {key: Message(*message) for key, message in found.items()},
        await ends_of(request, row, attempt),
        may_linger=request.would_linger and is_safe_to_linger and not await ledger.any_queued(),
    )


async def watch(request: Watch, attempt: AttemptServices) -> None:
    while (await _own_row(attempt)).state.get("signals", 0) == request.signals:
        await attempt.changed.wait(WATCH_EVERY)


async def pass_over(request: PassOver, attempt: AttemptServices) -> None:
    await attempt.ledger.transact(partial(messages.pass_over, attempt.claim, request.key, request.position))


async def throttle(request: Throttle, attempt: AttemptServices) -> None:
    await attempt.throttles.pass_through(request)


async def _own_row(attempt: AttemptServices) -> JobRow:
    if (row := await attempt.ledger.job(attempt.claim.id)) is None:
        raise lifecycle.Fenced(attempt.claim.id)
    lifecycle.check_fence(row, attempt.claim.fence)
    return row


async def read(request: ReadSteering, attempt: AttemptServices) -> dict[int, str]:
    kept = await messages.all_unread(attempt.ledger.database, attempt.claim, messages.STEERING)
    if kept and min(kept) <= request.after:
        await attempt.ledger.transact(partial(messages.pass_over_all, attempt.claim, messages.STEERING, request.after))
    return {position: from_json(data) for position, data in kept.items() if position > request.after}
