"""`events/subscribe`, which also refreshes, and `events/unsubscribe`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from mcp import MCPError
from mcp.types import INVALID_PARAMS

from mcp_jobs.core.api.webhooks import Grant, Hook, TooManyChallenges, TooManySubscriptions
from mcp_jobs.core.delivery.endpoint import Unreachable
from mcp_jobs.core.delivery.policy import UrlRefused
from mcp_jobs.core.delivery.post import is_secret
from mcp_jobs.model.wire import Json, rfc3339
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.events import wire
from mcp_jobs.server.events.interest import caller_of, interest_of
from mcp_jobs.server.events.wire import SubscribeParams, UnsubscribeParams, speaks_chatgpt
from mcp_jobs.server.view_context import ViewContext

# A refresh is the only time that the subscriber's access is checked, so no grant is endless.
SHORTEST_TTL_MS, LONGEST_TTL_MS = 1000, 24 * 3600 * 1000


async def subscribe(views: ViewContext, ctx: RequestContext, params: SubscribeParams) -> Json:
    hook, delivery, chatgpt = _hook(views, ctx, params), params.delivery, speaks_chatgpt(ctx)
    if delivery.mode != "webhook":
        message = "events/subscribe is for webhooks. Use events/poll or events/stream."
        raise wire.unsupported_mode(delivery.mode[:80], message)
    if not is_secret(delivery.secret):
        raise MCPError(INVALID_PARAMS, "delivery.secret must be whsec_ and the base64 of 24 to 64 random bytes.")
    ttl_ms = LONGEST_TTL_MS if params.ttl_ms is None else max(SHORTEST_TTL_MS, min(params.ttl_ms, LONGEST_TTL_MS))
    with _refusals(views.limits.subscriptions_per_owner, chatgpt):
        views.webhooks.check_url(hook.url)
        interest = await interest_of(views, hook.caller, params)
        grant = await views.webhooks.subscribe(hook, interest, delivery.secret, ttl_ms / 1000, chatgpt=chatgpt)
    return {
        "id": grant.id,
        "refreshBefore": rfc3339(grant.expires_at),
        "cursor": grant.cursor,
        "truncated": grant.had_gap,
        "deliveryStatus": _delivery_status(grant),
    }


async def unsubscribe(views: ViewContext, ctx: RequestContext, params: UnsubscribeParams) -> Json:
    was_live = await views.webhooks.unsubscribe(_hook(views, ctx, params))
    if not was_live and not speaks_chatgpt(ctx):
        message = "No subscription has this name, these arguments and this URL. It may have expired."
        raise MCPError(wire.NOT_FOUND, message, {"kind": "subscription"})
    return {}


def _hook(views: ViewContext, ctx: RequestContext, params: SubscribeParams | UnsubscribeParams) -> Hook:
    caller = caller_of(views, ctx, params)
    if not views.webhooks.admits(caller):
        raise MCPError(
            wire.FORBIDDEN,
            "Webhooks need a caller who is signed in. Use poll or push; or, on the server, "
            "set `owner` or WebhookPolicy(anonymous=True).",
        )
    return Hook(caller, params.delivery.url, params.name, params.arguments or {})


@contextmanager
def _refusals(quota: int, chatgpt: bool) -> Iterator[None]:
    try:
        yield
    except UrlRefused as refusal:
        message = f"{refusal} Only the server's WebhookPolicy can allow http or a private address."
        raise MCPError(INVALID_PARAMS, message) from None
    except TooManySubscriptions:
        limit = "subscriptions_per_owner"
        message = f"Too many webhook subscriptions: the `{limit}` limit is {quota:,}. Unsubscribe from one."
        raise MCPError(wire.RESOURCE_EXHAUSTED, message, {"limit": limit, "max": quota}) from None
    except TooManyChallenges as refusal:
        data = {"limit": "verification", "retryAfterMs": math.ceil(refusal.retry_after * 1000)}
        raise MCPError(wire.RESOURCE_EXHAUSTED, "Too many challenges to this host. Try again shortly.", data) from None
    except Unreachable as error:
        raise MCPError(
            wire.CHATGPT_CALLBACK_ERROR if chatgpt else wire.CALLBACK_ERROR,
            f"The callback was not verified ({error.reason}). It must answer the verification POST "
            'with a 2xx and {"challenge": <the one sent>}, and must not redirect.',
            {"reason": error.reason},
        ) from None


def _delivery_status(grant: Grant) -> Json:
    times = {"lastDeliveryAt": grant.last_delivery_at, "failedSince": grant.failed_since}
    return {"active": True, "lastError": grant.last_error, **{k: rfc3339(at) for k, at in times.items() if at}}
