"""Signed POSTs, as Standard Webhooks with the profile of MCP Events, and the challenge that precedes them."""

import base64
import hmac
import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from standardwebhooks import Webhook

from mcp_jobs.core.delivery.endpoint import Endpoint, Reason, Unreachable, header, read_body
from mcp_jobs.model.wire import Json, new_id

MAX_BODY_BYTES = 256 * 1024
POST_SECONDS = 10.0
_MAX_ANSWER_BYTES = 16 * 1024


@dataclass(frozen=True)
class PostResponse:
    status: int
    body: bytes
    retry_after: float = 0

    @property
    def error(self) -> Reason | None:
        if 200 <= self.status < 300:
            return None
        return "http_5xx" if self.status >= 500 else "http_4xx"  # MCP Events has no category for a redirect


def is_secret(text: str) -> bool:
    """Whether this is `whsec_` and the base64 of 24 to 64 bytes."""
    prefix, _, encoded = text.partition("_")
    try:
        return (
            prefix == "whsec" and 24 <= len(base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)) <= 64
        )
    except ValueError:
        return False


def encode(message: Json) -> bytes:
    # A lone surrogate has no UTF-8 form; its backslash form is also its JSON escape.
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def signed_headers(subscription_id: str, keys: Sequence[str], webhook_id: str, body: bytes) -> dict[str, str]:
    """One signature for each key, so that a receiver may hold either side of a rotation."""
    now = datetime.now(UTC)
    return {
        "Content-Type": "application/json",
        "webhook-id": webhook_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(key).sign(webhook_id, now, body.decode()) for key in keys),
        "X-MCP-Subscription-Id": subscription_id,
    }


async def post(
    endpoint: Endpoint, subscription_id: str, keys: Sequence[str], webhook_id: str, body: bytes
) -> PostResponse:
    """Raises `Unreachable`, or `UrlRefused` by the policy."""
    headers = signed_headers(subscription_id, keys, webhook_id, body)
    async with endpoint.request("POST", seconds=POST_SECONDS, headers=headers, body=body) as response:
        delay = header(response, "retry-after")
        length = header(response, "content-length")
        is_too_long = length.isdecimal() and int(length) > _MAX_ANSWER_BYTES
        reply = None if is_too_long else await read_body(response.aiter_stream(), _MAX_ANSWER_BYTES)
        return PostResponse(response.status, reply or b"", float(delay) if delay.isdecimal() else 0)


async def post_control(endpoint: Endpoint, subscription_id: str, keys: Sequence[str], message: Json) -> PostResponse:
    return await post(endpoint, subscription_id, keys, new_id(f"msg_{message['type']}"), encode(message))


async def verify(endpoint: Endpoint, subscription_id: str, key: str) -> None:
    """Have the receiver show that it wants these deliveries, by echoing a challenge. Raises as `post` does."""
    challenge = secrets.token_urlsafe(32)
    reply = await post_control(endpoint, subscription_id, [key], {"type": "verification", "challenge": challenge})
    if reply.error:
        raise Unreachable(reply.error)
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        if hmac.compare_digest(json.loads(reply.body)["challenge"], challenge):
            return
    raise Unreachable("challenge_failed")
