"""Starts `mcp-jobs wrap`. A host waits for this, and the process stays as long as that host, so it imports little."""

import json
import math
import os
import re
import shlex
import signal
import subprocess
import sys
from typing import Any, NoReturn

from mcp_jobs.core.detach.spawning import start_apart
from mcp_jobs.wrap.relay import relay_to
from mcp_jobs.wrap.settings import SHORTEST_START, Settings, name_of
from mcp_jobs.wrap.takeover import Knocking

_FLAGS = {
    "--widget": ("widget", True),
    "--detach": ("detach", True),
    "--no-detach": ("detach", False),
    "--wake": ("wake", True),
}
_VALUES = {"--wait": float, "--start-timeout": float, "--name": str, "--ledger": str}


def launch_if_plain(words: list[str]) -> None:
    """Returns if the words ask for help or hold a mistake. Only then is Typer loaded, which would double our memory."""
    try:
        settings = checked(_plainly_given(words))
    except (ValueError, LookupError):
        return
    launch(settings)


def _plainly_given(words: list[str]) -> Settings:
    """Raises `ValueError` or `LookupError` for anything but the usual spelling."""
    given: dict[str, Any] = {}
    while words[0].startswith("-") and words[0] != "--":
        if words[0] in _FLAGS:
            given, words = given | dict([_FLAGS[words[0]]]), words[1:]
        else:
            given[words[0][2:].replace("-", "_")], words = _VALUES[words[0]](words[1]), words[2:]
    command = words[1:] if words[0] == "--" else words
    return Settings(command, name_of(command))._replace(**given)


def checked(settings: Settings) -> Settings:
    """Raises `ValueError`, whose text names the cure."""
    wait, start_timeout = settings.wait or 0, settings.start_timeout
    if not (math.isfinite(wait + start_timeout) and wait >= 0 and start_timeout >= SHORTEST_START):
        raise ValueError("--wait and --start-timeout take a finite number of seconds.")
    if not (settings.name.strip() and settings.name.isprintable()):
        raise ValueError("--name takes a printable name.")
    if not (settings.command and settings.command[0]):
        raise ValueError("Give the command that starts the server.")
    _check_ledger(settings)
    return settings


def launch(settings: Settings) -> NoReturn:
    _refuse_url([*settings.command])
    unsent = _relay(settings) if settings.detach else b""
    from mcp_jobs.cli.wrap_process import serve

    serve(settings._replace(detach=False), unsent)


def _refuse_url(command: list[str]) -> None:
    if re.match(r"https?://", command[0], re.IGNORECASE):
        options = [word for word in sys.argv[2 : len(sys.argv) - len(command)] if word != "--"]
        cure = shell_line(["mcp-jobs", "wrap", *options, "--", "npx", "-y", "mcp-remote", *command])
        print(f"mcp-jobs wrap takes the command of a stdio server. For a URL, run:\n\n    {cure}", file=sys.stderr)
        sys.exit(2)


def shell_line(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _check_ledger(settings: Settings) -> None:
    """Only a location that is no plain path is checked now, as the check loads the ledger's drivers."""
    location = settings.ledger or os.environ.get("MCP_JOBS_URL") or "default"
    if location.strip() and ":" not in re.sub(r"^(sqlite:///)?(\w:)?|^postgres(ql)?://.*", "", location):
        return
    from mcp_jobs.ledger.drivers.location import database_at
    from mcp_jobs.model.errors import LedgerError

    try:
        database_at(location, settings.name)
    except LedgerError as error:
        raise ValueError(str(error)) from None


def _relay(settings: Settings) -> bytes:
    """Returns only if there can be no background process, with what has been read from the host."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    knocking, pipe = Knocking(settings), subprocess.PIPE
    if (status := knocking.take_over()) is None:
        # With -P, a file in the working folder cannot stand in for a module.
        command = [sys.executable, "-P", "-m", "mcp_jobs.cli.wrap_process", json.dumps(settings)]
        try:
            background = start_apart(command, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            print(f"mcp-jobs wrap: jobs run only while the app is open ({error}).", file=sys.stderr)
            return knocking.unsent
        status = relay_to(background, knocking.unsent)
    os._exit(status)  # on Windows, Python's own exit would wait for the reads that are under way
