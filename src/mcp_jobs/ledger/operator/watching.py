"""Asks a ledger about a command's job, for a supervisor on a machine where no server runs."""

import asyncio

from mcp_jobs.ledger.operator.operator import Operator


def is_over_at(url: str, server: str, folder_name: str) -> bool:
    async def ask() -> bool:
        async with Operator.open(url, server) as operator:
            return await operator.reader(server).commands.is_over_by_name(folder_name) is not False

    return asyncio.run(ask())
