"""Which of Codex's chats can be woken, and the command that does it.

It uses only the standard library, since `mcp-jobs wrap` asks before it has loaded the SDK.
"""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

THREAD, TURN = "threadId", "x-codex-turn-metadata"  # in the `_meta` of each call
OLDEST_VERSION = (0, 177)  # the first in which we have seen `codex exec` mark its turns
# Only these kinds of turn surely belong to a chat. Another kind may be part of `codex exec`, which then exits.
TRIGGERS_IN_A_CHAT = (None, "user", "queue")

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Chat(NamedTuple):
    thread: str
    program: str
    home: str | None

    def command(self, message: str) -> list[str]:
        """It has no `--resume`, which would start paid work in a chat that was closed."""
        return [self.program, "queue", "--thread", self.thread, "--message", message]

    @property
    def environment(self) -> dict[str, str]:
        return dict(os.environ) | ({"CODEX_HOME": self.home} if self.home else {})


def thread_in(meta: Mapping[str, object]) -> str | None:
    thread = meta.get(THREAD)
    return thread if isinstance(thread, str) and _UUID.fullmatch(thread) else None


def chat_behind(client: str, version: str, meta: Mapping[str, object]) -> Chat | None:
    """The chat that has made a call, if it will be there after its turn and we have the means to reach it."""
    thread, turn = thread_in(meta), meta.get(TURN)
    numbers = tuple(map(int, re.findall(r"\d{1,6}", version)[:2]))
    if client != "codex-mcp-client" or numbers < OLDEST_VERSION or not thread or not isinstance(turn, dict):
        return None
    if turn.get("thread_source") != "user" or turn.get("turn_trigger") not in TRIGGERS_IN_A_CHAT:
        return None
    helpers = _folder_of_helpers()
    if (program := _program(helpers)) is None:
        return None
    return Chat(thread, program, str(helpers.parents[2]) if helpers else None)


def _folder_of_helpers() -> Path | None:
    """Codex does not pass on `CODEX_HOME`, but it puts `CODEX_HOME/tmp/arg0…/codex-arg0…` on its servers' path."""
    folders = map(Path, os.get_exec_path())
    return next((folder for folder in folders if folder.is_absolute() and folder.match("tmp/arg0*/codex-arg0*")), None)


def _program(helpers: Path | None) -> str | None:
    """A helper is a link to the very program that runs the chat, which need not be on the path."""
    if helpers and os.access(link := helpers / "apply_patch", os.X_OK) and link.is_symlink():
        return str(link.resolve())
    found = shutil.which("codex")
    return found if found and Path(found).is_absolute() else None  # a project's own file must not stand in for it
