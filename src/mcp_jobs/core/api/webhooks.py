"""What views may do with webhooks: subscribe, which also refreshes, and unsubscribe."""

import time
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from mcp_jobs.core.delivery.cursor import to_cursor
from mcp_jobs.core.delivery.endpoint import Endpoint
from mcp_jobs.core.delivery.keys import seal
from mcp_jobs.core.delivery.policy import parse_url
from mcp_jobs.core.delivery.post import verify
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.ledger.events import webhooks
from mcp_jobs.ledger.events.selection import read
from mcp_jobs.ledger.events.webhooks import Subscription
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.encoding import digest, is_anonymous
from mcp_jobs.model.feeds import Interest
from mcp_jobs.model.wire import Json

BURST = 30
SECONDS_EACH = 2.0
_TIDY_FROM = 10_000


class ChallengeLimiter:
    """A bucket for each key, kept as the time at which it will be full again."""

    def __init__(self) -> None:
        self._full_at: dict[Hashable, float] = {}
        self._tidy_at = _TIDY_FROM

    def take(self, key: Hashable) -> float:
        """Returns 0, or else the seconds until there is room."""
        now = time.monotonic()
        if len(self._full_at) >= self._tidy_at:
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
            self._tidy_at = max(_TIDY_FROM, 2 * len(self._full_at))
        full_at = max(self._full_at.get(key, now), now) + SECONDS_EACH
        if (wait := full_at - now - BURST * SECONDS_EACH) > 0:
            return wait
        self._full_at[key] = full_at
        return 0

    def give_back(self, key: Hashable) -> None:
        if key in self._full_at:
            self._full_at[key] -= SECONDS_EACH


class Hook(NamedTuple):
    """What tells one subscription from another."""

    caller: Caller
    url: str
    name: str
    arguments: Json


class Grant(NamedTuple):
    id: str
    expires_at: float
    cursor: str
    had_gap: bool
    last_error: str | None
    last_delivery_at: float | None
    failed_since: float | None


class TooManySubscriptions(Exception):
    """The owner has reached `subscriptions_per_owner`."""


class TooManyChallenges(Exception):
    def __init__(self, retry_after: float) -> None:
        super().__init__(retry_after)
        self.retry_after = retry_after


class Webhooks:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._challenges = ChallengeLimiter()

    def admits(self, caller: Caller) -> bool:
        return caller.name is not None or self._core.options.webhooks._anonymous

    def check_url(self, url: str) -> None:
        """Raises `UrlRefused` for what can be refused without resolving its host."""
        parse_url(self._core.options.webhooks, url)

    async def subscribe(self, hook: Hook, interest: Interest, secret: str, seconds: float, *, chatgpt: bool) -> Grant:
        """Raises this module's errors, `UrlRefused`, or `Unreachable` if the receiver fails its challenge."""
        runtime = self._core.runtime
        ledger, quota = runtime.ledger, runtime.options.limits.subscriptions_per_owner
        wanted = await self._as_new(hook, interest, secret, chatgpt)
        owned = await webhooks.owned(ledger, wanted)
        if not owned.is_refresh:
            if owned.others_open >= quota:
                raise TooManySubscriptions
            # Anonymous callers share one owner, so what one of them proved says nothing of another.
            if not owned.has_url or is_anonymous(wanted.owner):
                await self._verify(wanted, secret)
        wanted.expires_at = ledger.now() + seconds
        if (saved := await ledger.transact(partial(webhooks.subscribe, wanted, quota))) is None:
            raise TooManySubscriptions
        runtime.sender.wake()
        row, had_gap = saved
        cursor = to_cursor(row.selection, row.bookmark)
        return Grant(row.id, row.expires_at, cursor, had_gap, row.last_error, row.last_delivery_at, row.failed_since)

    async def unsubscribe(self, hook: Hook) -> bool:
        """Returns whether the subscription was live."""
        return await self._core.runtime.ledger.transact(partial(webhooks.unsubscribe, self._id(hook)))

    def _id(self, hook: Hook) -> str:
        return f"sub_{digest(self._core.options.server, hook.caller.key, hook.url, hook.name, hook.arguments)}"

    async def _as_new(self, hook: Hook, interest: Interest, secret: str, chatgpt: bool) -> Subscription:
        options, selection = self._core.options, interest.selection
        page = await read(self._core.runtime.ledger, selection, interest.start, 1)
        wanted = Subscription(
            id=self._id(hook),
            server=options.server,
            owner=selection.owner,
            url=str(parse_url(options.webhooks, hook.url)),
            name=hook.name,
            types=" ".join(selection.types),
            job_id=selection.job_id,
            tool=selection.tool,
            chatgpt=int(chatgpt),
            secret=seal(options.vault, secret),
            secret_digest=digest(secret),
            expires_at=0,
            gap=int(interest.gap or page.gap),
        )
        wanted.move_to(page.start)
        return wanted

    async def _verify(self, wanted: Subscription, secret: str) -> None:
        async with Endpoint(wanted.url, self._core.options.webhooks) as endpoint:
            # By owner too: all of ChatGPT's users share a host, and one must not lock the rest out.
            key = wanted.owner, endpoint.url.raw_host.rstrip(b".")
            if wait := self._challenges.take(key):
                raise TooManyChallenges(wait)
            await verify(endpoint, wanted.id, secret)
            self._challenges.give_back(key)
