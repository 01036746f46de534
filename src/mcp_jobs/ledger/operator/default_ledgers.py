"""Finds the ledgers of servers that name none, and the names by which people know those servers.

Windows gives a packaged app, such as Claude Desktop, an AppData of its own, and the servers that it starts write there.
"""

from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from mcp_jobs.ledger.drivers.location import default_path
from mcp_jobs.ledger.drivers.titles import title_of


def paths(server: str | None = None) -> list[Path]:
    usual = default_path("any").parent
    folders = [usual, *sorted(usual.parent.glob(f"Packages/*/LocalCache/Local/{usual.name}"))]
    if server:
        return [path for folder in folders if (path := folder / default_path(server).name).exists()]
    return [path for folder in folders for path in sorted(folder.glob("*.db"))]


def server_of(path: Path) -> str:
    return unquote(path.stem)


def known_names(ledgers: list[Path]) -> dict[str, str]:
    """For each server's stored name, its title if it has one. Servers that share a title keep their digests."""
    titles = {server_of(path): title_of(path) or server_of(path) for path in ledgers}
    uses = Counter(titles.values())
    return {
        server: title if uses[title] == 1 or title == server else f"{title}-{server.rpartition('-')[2]}"
        for server, title in titles.items()
    }
