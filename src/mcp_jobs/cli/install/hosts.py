"""Where each host keeps the settings of its MCP servers."""

import os
import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Host(StrEnum):
    CLAUDE_DESKTOP = "claude-desktop"
    CLAUDE_CODE = "claude-code"
    CURSOR = "cursor"
    VS_CODE = "vscode"
    GEMINI_CLI = "gemini-cli"
    CODEX = "codex"
    OPENCODE = "opencode"


TITLES = {
    Host.CLAUDE_DESKTOP: "Claude Desktop",
    Host.CLAUDE_CODE: "Claude Code",
    Host.CURSOR: "Cursor",
    Host.VS_CODE: "VS Code",
    Host.GEMINI_CLI: "Gemini CLI",
    Host.CODEX: "Codex",
    Host.OPENCODE: "OpenCode",
}

_IN_A_PROJECT = {
    Host.CLAUDE_CODE: [".mcp.json"],
    Host.CURSOR: [".cursor/mcp.json"],
    Host.VS_CODE: [".vscode/mcp.json"],
    Host.GEMINI_CLI: [".gemini/settings.json"],
    Host.CODEX: [".codex/config.toml"],
    Host.OPENCODE: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
}


class SettingsFile(NamedTuple):
    path: Path
    host: Host | None = None
    is_shared: bool = False
    """Whether it is a project's, which other people may get with the project."""

    @property
    def host_title(self) -> str:
        return TITLES[self.host] if self.host else "Another host"


def settings_files(hosts: Sequence[Host] = ()) -> list[SettingsFile]:
    """Those that exist, of these hosts or of all. A file counts once, and in the home folder it is the user's own."""
    own = [SettingsFile(path, host) for host, path in _of_the_user()]
    shared = [SettingsFile(Path.cwd() / name, host, True) for host, names in _IN_A_PROJECT.items() for name in names]
    found: dict[str, SettingsFile] = {}
    for file in [*own, *shared]:
        if (not hosts or file.host in hosts) and os.path.lexists(file.path):
            found.setdefault(os.path.realpath(file.path), file)
    return list(found.values())


def settings_file_at(path: Path) -> SettingsFile:
    known = (file for file in settings_files() if os.path.realpath(file.path) == os.path.realpath(path))
    return next(known, SettingsFile(path.absolute()))


def _of_the_user() -> Iterator[tuple[Host, Path]]:
    home = Path.home()
    config = _named_by("XDG_CONFIG_HOME", home / ".config")
    of_apps = {
        "darwin": home / "Library/Application Support",
        "win32": _named_by("APPDATA", home / "AppData/Roaming"),
    }.get(sys.platform, config)
    # Windows gives an app from its store an AppData of its own.
    packaged = _named_by("LOCALAPPDATA", home / "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming")
    for folder in [of_apps, *sorted(packaged)]:
        yield Host.CLAUDE_DESKTOP, folder / "Claude/claude_desktop_config.json"
    yield Host.CLAUDE_CODE, _named_by("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    yield Host.CURSOR, home / ".cursor/mcp.json"
    for user in (of_apps / edition / "User" for edition in ("Code", "Code - Insiders", "VSCodium")):
        for path in [user / "mcp.json", *sorted(user.glob("profiles/*/mcp.json"))]:
            yield Host.VS_CODE, path
    yield Host.VS_CODE, _named_by("COPILOT_HOME", home / ".copilot") / "mcp-config.json"
    yield Host.GEMINI_CLI, _named_by("GEMINI_CLI_HOME", home) / ".gemini/settings.json"
    yield Host.CODEX, _named_by("CODEX_HOME", home / ".codex") / "config.toml"
    for name in ("opencode.json", "opencode.jsonc"):
        yield Host.OPENCODE, config / "opencode" / name
    if custom := os.environ.get("OPENCODE_CONFIG"):
        yield Host.OPENCODE, Path(custom)


def _named_by(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)
