"""One sender's turn at one subscription: deliver in order until it is caught up or an attempt fails."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import anyio
from pydantic_core import from_json

from mcp_jobs.core.delivery.cursor import occurrence, to_cursor
from mcp_jobs.core.delivery.endpoint import Endpoint, Reason, Unreachable
from mcp_jobs.core.delivery.keys import signing_keys
from mcp_jobs.core.delivery.policy import UrlRefused, WebhookPolicy
from mcp_jobs.core.delivery.post import MAX_BODY_BYTES, encode, post
from mcp_jobs.handler.secrets import Vault
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.events import webhooks
from mcp_jobs.ledger.events.selection import read
from mcp_jobs.ledger.events.webhooks import Fate, LeaseLost, Subscription
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.model.errors import JobError, LedgerError
from mcp_jobs.model.feeds import Entry, EventPage
from mcp_jobs.model.wire import Json, new_id
from mcp_jobs.worker.telemetry.metrics import count_delivery

logger = logging.getLogger("mcp_jobs")

FIRST_BACK_OFF, LONGEST_BACK_OFF = 0.5, 600.0
GIVE_UP_AFTER = 24 * 3600.0
SHORTEST_LEASE = 2.0  # a lease that a busy machine cannot renew would cut off every attempt
LOST_CLAIM_PAUSE = 0.1  # a row that stays locked still looks due

_UNWANTED, _TOO_LARGE = 410, 413  # MCP Events forbids a retry after either
_ENVELOPE = ("eventId", "type", "timestamp", "jobId", "sequence")


class SenderSettings(NamedTuple):
    policy: WebhookPolicy
    vault: Vault
    lease: float
    retention: float


class Failure(NamedTuple):
    reason: Reason
    """For the subscriber."""
    detail: str
    """For the operator."""
    status: int | None = None
    retry_after: float = 0


def back_off(failures: int, retry_after: float = 0) -> float:
    pause: float = min(FIRST_BACK_OFF * 2 ** min(failures - 1, 30), LONGEST_BACK_OFF) * random.uniform(0.75, 1)
    return max(pause, min(retry_after, LONGEST_BACK_OFF))


def body_of(subscription: Subscription, delivery_id: str, entry: Entry, event: Json) -> bytes:
    """The occurrence; or, if that is too large to send, one that says where to read the event."""
    selection = subscription.selection
    message = {**occurrence(subscription.name, event), "cursor": to_cursor(selection, entry.after)}
    if subscription.chatgpt:
        message["eventId"] = delivery_id
    if len(body := encode(message)) <= MAX_BODY_BYTES:
        return body
    reference = {"cursor": to_cursor(selection, entry.before), "bytes": len(entry.body.encode())}
    return encode({**message, "data": {**{k: event[k] for k in _ENVELOPE if k in event}, "reference": reference}})


class Turn:
    _subscription: Subscription
    """As of this turn's latest write, so a new secret or an unsubscribe takes effect by the next delivery."""

    def __init__(self, ledger: Ledger, settings: SenderSettings) -> None:
        self._ledger = ledger
        self._vault = settings.vault
        self._policy = settings.policy
        self._lease = max(settings.lease, SHORTEST_LEASE)
        self._endpoint: Endpoint | None = None
        self._pause = 0.0
        self._deliveries: dict[str, tuple[str, float | None]] = {}

    async def run(self, subscription_id: str) -> None:
        # The scope ends before the lease can, so two senders never post at once, even if this one is cut off.
        self._held = anyio.CancelScope(deadline=anyio.current_time() + self._lease)
        claimed = await self._ledger.transact(partial(webhooks.claim, subscription_id, self._lease))
        if claimed is None:
            await asyncio.sleep(LOST_CLAIM_PAUSE)
            return
        self._subscription = claimed
        renewal = asyncio.create_task(self._keep_lease())
        try:
            with self._held, suppress(LeaseLost):
                while await self._send_page():
                    pass
        finally:
            renewal.cancel()
            try:
                with suppress(LeaseLost):
                    await self._write(self._release)
            finally:
                if self._endpoint:
                    await self._endpoint.aclose()

    async def _write(self, change: Callable[[Subscription, Transaction], Awaitable[None]]) -> None:
        async def work(tx: Transaction) -> Subscription:
            subscription = await webhooks.held(self._subscription, tx)
            await change(subscription, tx)
            await webhooks.save(subscription, tx)
            return subscription

        self._subscription = await self._ledger.transact(work)

    async def _keep_lease(self) -> None:
        async def renew(subscription: Subscription, tx: Transaction) -> None:
            subscription.due_at = tx.now + self._lease

        while True:
            await asyncio.sleep(self._lease / 4)
            asked_at = anyio.current_time()
            try:
                await self._write(renew)
            except LeaseLost:
                return self._held.cancel()
            except LedgerError:
                continue
            self._held.deadline = asked_at + self._lease

    async def _release(self, subscription: Subscription, tx: Transaction) -> None:
        subscription.holder, subscription.due_at = "", tx.now + self._pause

    async def _send_page(self) -> bool:
        """Returns whether to go on."""
        page = await read(self._ledger, self._subscription.selection, self._subscription.bookmark)
        events = [from_json(entry.body) for entry in page.entries]
        await self._write(partial(self._begin_page, page, events))
        await self._tell_of_gap()
        for entry, event in zip(page.entries, events, strict=True):
            if not await self._deliver(page, entry, event):
                return False
        return page.has_more

    async def _begin_page(
        self, page: EventPage, events: list[Json], subscription: Subscription, tx: Transaction
    ) -> None:
        if page.gap:
            subscription.gap = 1
            await webhooks.abandon_pending(subscription, tx)
        subscription.move_to(page.start if events else page.end)
        if events:
            rows = [(event["eventId"], event["type"], event.get("jobId")) for event in events]
            self._deliveries = await webhooks.enqueue(subscription, rows, tx)

    async def _deliver(self, page: EventPage, entry: Entry, event: Json) -> bool:
        """Make one attempt, and return whether it settled the delivery."""
        delivery_id, first_attempt_at = self._deliveries[event["eventId"]]
        failure = await self._post(delivery_id, body_of(self._subscription, delivery_id, entry, event))
        status = failure.status if failure else None
        fate: Fate | None = "delivered" if failure is None else "skipped" if status in (_UNWANTED, _TOO_LARGE) else None
        if fate is None and first_attempt_at and self._ledger.now() - first_attempt_at >= GIVE_UP_AFTER:
            fate = "abandoned"
        is_missed = fate == "abandoned" or status == _TOO_LARGE  # a proxy may answer 413, unseen by the receiver

        async def record(subscription: Subscription, tx: Transaction) -> None:
            await webhooks.record_attempt(subscription, event["eventId"], fate, failure and failure.detail, tx)
            if fate:
                subscription.move_to(page.end if entry is page.entries[-1] else entry.after)
                subscription.failures, subscription.failed_since = 0, None
            else:
                subscription.failures += 1
                subscription.failed_since = subscription.failed_since or tx.now
            subscription.last_error = failure.reason if failure else None
            if fate == "delivered":
                subscription.last_delivery_at = tx.now
            elif is_missed:
                subscription.gap = 1

        await self._write(record)
        count_delivery(self._ledger.server, fate or "retrying")
        if failure:
            if fate or self._subscription.failures == 1:
                words = f"is {fate}" if fate else "will be retried"
                logger.warning("Webhook %s of %s %s: %s", delivery_id, self._subscription.id, words, failure.detail)
            if fate is None:
                self._pause = back_off(self._subscription.failures, failure.retry_after)
            elif is_missed:
                await self._tell_of_gap()
        return fate is not None

    async def _tell_of_gap(self) -> None:
        """Tell the receiver that it has missed events. If it refuses, deliveries go on, and it is told again later."""

        async def told(subscription: Subscription, tx: Transaction) -> None:
            subscription.gap = 0

        subscription = self._subscription
        if subscription.gap and not subscription.chatgpt:
            body = encode({"type": "gap", "cursor": to_cursor(subscription.selection, subscription.bookmark)})
            if await self._post(new_id("msg_gap"), body) is None:
                await self._write(told)

    async def _post(self, webhook_id: str, body: bytes) -> Failure | None:
        subscription, now = self._subscription, self._ledger.now()
        if self._held.cancel_called or subscription.expires_at <= now:
            raise LeaseLost
        try:
            keys = signing_keys(self._vault, subscription, now)
            self._endpoint = self._endpoint or Endpoint(subscription.url, self._policy)
            reply = await post(self._endpoint, subscription.id, keys, webhook_id, body)
        except JobError:
            return Failure("connection_refused", "not sent: this process's secret_key does not open the secret")
        except UrlRefused as refusal:
            return Failure("connection_refused", f"refused by the WebhookPolicy: {refusal}")
        except Unreachable as error:
            return Failure(error.reason, error.reason)
        if reply.error is None:
            return None
        return Failure(reply.error, f"HTTP {reply.status}", reply.status, reply.retry_after)
