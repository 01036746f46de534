"""Finds the ledgers of servers that name none.

Windows gives a packaged app, such as Claude Desktop, an AppData of its own, and the servers that it starts write there.
"""

from pathlib import Path
from urllib.parse import unquote

from mcp_jobs.ledger.drivers.location import default_path


def _folders() -> list[Path]:
    usual = default_path("any").parent
    return [usual, *sorted(usual.parent.glob(f"Packages/*/LocalCache/Local/{usual.name}"))]


def server_names() -> list[str]:
    return sorted({unquote(path.stem) for folder in _folders() for path in folder.glob("*.db")})


def of_server(name: str) -> list[Path]:
    """The one that was last written comes first."""
    paths = [folder / default_path(name).name for folder in _folders()]
    return sorted(filter(Path.exists, paths), key=_last_written, reverse=True)


def _last_written(ledger: Path) -> float:
    try:
        return max(ledger.stat().st_mtime, Path(f"{ledger}-wal").stat().st_mtime)
    except FileNotFoundError:  # no process has it open
        return ledger.stat().st_mtime
