"""The one table of what hosts are known to need. Only what a server cannot learn by itself belongs here.

It uses only the standard library, since `mcp-jobs wrap` reads it before it has loaded the SDK.
"""

import math
import os
import re
import sys
from typing import NamedTuple

LONGEST_WAIT = 1800.0  # seconds
# A wait leaves some of the limit for the answer's way back: a twentieth or 5 s, but a fifth at most.
SHARE_OF_LIMIT, LEAST_MARGIN, LEAST_SHARE = 0.95, 5.0, 0.8


class Needs(NamedTuple):
    limit_on_stdio: float | None = None
    """Seconds after which the host, on its default settings, gives up on a call. None if we do not know."""
    longest_wait: float = math.inf
    """On any transport, and whatever `max_wait` says."""
    inline: int = sys.maxsize
    """The most bytes of a result in one answer."""
    reads_our_notifications: bool = True

    @property
    def wait_on_stdio(self) -> float | None:
        if (limit := self.limit_on_stdio) is None:
            return None
        nearly = min(limit * SHARE_OF_LIMIT, max(limit - LEAST_MARGIN, limit * LEAST_SHARE))
        return min(nearly, self.longest_wait, LONGEST_WAIT)


PYTHON_SDK_1 = "mcp 1.x"
_CODEX = Needs(300, inline=7000)  # it cuts the middle out of an answer over 12 kB, JSON's escapes included

# The key is the name in `clientInfo`. A name that several apps share has the shortest of their limits.
KNOWN_HOSTS = {
    "claude-ai": Needs(240),  # Claude Desktop
    "claude-code": Needs(60),  # its desktop app
    "claude-code in a terminal": Needs(1800),
    "codex-mcp-client": _CODEX,
    "codex-mcp-client before 0.159": _CODEX._replace(limit_on_stdio=60),
    "cursor-vscode": Needs(60),  # its command line
    "gemini-cli-mcp-client": Needs(600),
    "google-adk": Needs(5, longest_wait=4),
    "Visual Studio Code": Needs(math.inf),
    "Visual Studio Code - Insiders": Needs(math.inf),
    PYTHON_SDK_1: Needs(reads_our_notifications=False),  # it logs 5 kB for each one
}
_NO_NEEDS = Needs()


def needs_of(name: str, version: str = "") -> Needs:
    if name == "claude-code":
        return _of_claude_code()
    if name == "codex-mcp-client" and (old := re.match(r"0\.(\d{1,3})\.", version)) and int(old[1]) < 159:
        name += " before 0.159"
    return KNOWN_HOSTS.get(name, _NO_NEEDS)


def _of_claude_code() -> Needs:
    """Its stdio servers inherit its environment, which names the app and may hold a lower limit."""
    in_terminal = os.environ.get("CLAUDE_CODE_ENTRYPOINT") in ("cli", "sdk-cli")
    needs = KNOWN_HOSTS["claude-code in a terminal" if in_terminal else "claude-code"]
    if re.fullmatch(r"[1-9]\d{0,11}", milliseconds := os.environ.get("MCP_TOOL_TIMEOUT", "")):
        return needs._replace(limit_on_stdio=min(needs.limit_on_stdio or math.inf, int(milliseconds) / 1000))
    return needs
