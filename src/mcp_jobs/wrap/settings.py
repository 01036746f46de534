"""What `wrap` was asked to do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mcp_jobs.model.basics import digest

START_TIMEOUT = 20.0  # seconds; hosts give up after 30 or more, and say less
SHORTEST_START = 0.1
SLOW_AFTER = 2.0

_LAUNCHER = re.compile(r"(npx|npm|pnpm|yarn|bunx?|deno|node|uvx?|pipx|py(thon[\d.]*)?|docker|java|cmd|run|exec|dlx)")
_PLAIN_WORD = re.compile(r"\w[\w.-]{1,39}")


class Settings(NamedTuple):
    command: Sequence[str]
    name: str
    ledger: str | None = None
    wait: float | None = None
    widget: bool = False
    detach: bool = True
    start_timeout: float = START_TIMEOUT
    wake: bool = False

    @property
    def slow_after(self) -> float:
        return SLOW_AFTER if self.wait is None else self.wait

    @property
    def holds_replies(self) -> bool:
        """Each of these options asks for a snapshot, which a held reply would keep from the host."""
        return self.wait is None and not self.widget


def name_of(command: Sequence[str]) -> str:
    """The first word that tells servers apart, and a digest of the rest, which may hold secrets."""
    words = (re.split(r"[\\/]", part)[-1].partition("@")[0] for part in command if not re.search("=|://", part))
    stems = (re.sub(r"\.(exe|cmd|py|[mc]?js|ts|jar)$", "", word) for word in words if _PLAIN_WORD.fullmatch(word))
    word = next((stem for stem in stems if not _LAUNCHER.fullmatch(stem)), "wrap")
    return f"{word}-{digest(*command)[:6]}"
