"""Paused tools. No job of one is claimed, by any process, until it is resumed."""

from mcp_jobs.ledger.database import Fetch, Transaction

ALL = "SELECT server, tool, since FROM pauses ORDER BY server, tool"
OF_SERVER = "SELECT tool FROM pauses WHERE server = $1"
PAUSE = "INSERT INTO pauses (server, tool, since) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
RESUME = "DELETE FROM pauses WHERE server = $1 AND tool = $2"


async def of_server(fetch: Fetch, server: str) -> set[str]:
    return {tool for (tool,) in await fetch(OF_SERVER, server)}


async def pause(server: str, tool: str, tx: Transaction) -> None:
    await tx.execute(PAUSE, server, tool, tx.now)


async def resume(server: str, tool: str, tx: Transaction) -> None:
    await tx.execute(RESUME, server, tool)
