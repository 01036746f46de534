"""What some hosts are known to need. Only what a server cannot learn by itself belongs here."""

import math
import sys
from dataclasses import dataclass

from mcp_jobs.server.callers.owners import RequestContext


@dataclass(frozen=True)
class Needs:
    longest_wait: float = math.inf
    inline: int = sys.maxsize
    """The most bytes of a result in one answer."""
    reads_our_notifications: bool = True


PYTHON_SDK_1 = "mcp 1.x"

KNOWN_HOSTS = {  # by the name in `clientInfo`
    "codex-mcp-client": Needs(inline=7000),  # cuts the middle out of an answer over 12 kB, JSON's escapes included
    "google-adk": Needs(longest_wait=4),  # gives up after 5 s
    PYTHON_SDK_1: Needs(reads_our_notifications=False),  # logs 5 kB for each one
}
_NO_NEEDS = Needs()


def client_name(ctx: RequestContext | None) -> str:
    handshake = ctx and ctx.session.client_params
    return handshake.client_info.name if handshake else ""


def needs_of(name: str) -> Needs:
    return KNOWN_HOSTS.get(name, _NO_NEEDS)


def is_python_sdk_1(ctx: RequestContext) -> bool:
    """Both major versions give one name. But the first numbers its handshake 0, so that request 1 comes after it."""
    return str(ctx.request_id) == "1" and client_name(ctx) == "mcp"  # FastMCP passes an id on as text
