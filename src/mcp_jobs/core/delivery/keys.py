"""Signing secrets at rest: encrypted if the server has a `secret_key`."""

from contextlib import suppress

from mcp_jobs.handler.secrets import Vault
from mcp_jobs.ledger.events.webhooks import Subscription
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError


def seal(vault: Vault, secret: str) -> str:
    return vault.seal(dumps({"secret": secret}).encode()).decode() if vault.has_key else secret


def signing_keys(vault: Vault, subscription: Subscription, now: float) -> list[str]:
    """The secret, and for a while the one before it. Raises `JobError` if this server's keys do not open it."""
    keys = [_unseal(vault, subscription.secret)]
    if subscription.old_secret and now < subscription.old_secret_until:
        with suppress(JobError):
            keys.append(_unseal(vault, subscription.old_secret))
    return keys


def _unseal(vault: Vault, stored: str) -> str:
    return stored if stored.startswith("whsec_") else str(vault.open(stored.encode())["secret"])
