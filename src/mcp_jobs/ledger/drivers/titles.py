"""The name that people see for a wrapped server that was given none.

Such a server's jobs are stored under a digest of its command, which keeps two commands apart, but which nobody
recognises. So `wrap` leaves a title in a small file beside the ledger, and the operator's commands show that.
`install` leaves one too, by which it later tells a wrapped server's ledger from a `JobServer`'s of the same name.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

_LAUNCHER = re.compile(
    r"npx|npm|pnp[mx]|yarn|bunx?|deno|node|tsx|uvx?|pipx|poetry|py(thon[\d.]*w?)?|docker|podman|java|dotnet|go|ruby"
    r"|env|cmd|(ba|z)?sh|wsl|run|exec|dlx|tool|fastmcp"
)
_SAYS_NOTHING = re.compile(r"(mcp[-_]?)?(server)?|main|__main__|index|app|cli|stdio|dist|build|out|src|lib|bin|\.?venv")
_TAKES_A_VALUE = re.compile(r"-[evwpuc]|--(env|env-file|volume|mount|name|network|user|with|python|from|package)")
_WORD = re.compile(r"\w[\w. -]{1,39}")


def title_from(command: Sequence[str]) -> str | None:
    """The program's name, or its package's or folder's if that says more. Later words may be secrets."""
    for before, word in pairwise(["", *command]):
        if re.search(r"^-|^/\w$|=|://", word) or _TAKES_A_VALUE.fullmatch(before):
            continue
        path = str(Path(word).absolute()) if Path(word).suffix and _is_file(word) else word
        *folders, program = (part.lstrip("@") for part in re.split(r"[\\/]", path.rstrip("\\/")))
        program = re.sub(r"(\.(exe|cmd|py|[mc]?js|ts|jar|dll|sh|rb))?([@:].*)?$", "", program)
        if not _LAUNCHER.fullmatch(program):
            names = [name for name in (program, *reversed(folders)) if _WORD.fullmatch(name)]
            return next((name for name in names if not _SAYS_NOTHING.fullmatch(name.lower())), next(iter(names), None))
    return None


def _is_file(word: str) -> bool:
    with suppress(OSError):  # a word that is too long for a path
        return Path(word).is_file()
    return False


def leave_title(ledger: Path, command: Sequence[str]) -> None:
    if title := title_from(command):
        set_title(ledger, title)


def set_title(ledger: Path, title: str) -> None:
    """Nothing is lost without a title, so the work goes on even if it cannot be written."""
    if title != title_of(ledger):
        with suppress(OSError):
            ledger.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _file_of(ledger).write_text(title, "utf-8")


def title_of(ledger: Path) -> str | None:
    with suppress(OSError, ValueError):
        return _file_of(ledger).read_text("utf-8")
    return None


def _file_of(ledger: Path) -> Path:
    return Path(f"{ledger}.title")
