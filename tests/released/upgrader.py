"""`python -m tests.released.upgrader LEDGER NOTES GATE` opens a ledger, and stays inside its migration until GATE."""

import asyncio
import sys
import time
from pathlib import Path

from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.migrations import schema
from tests.support.app import note

location, notes, gate = sys.argv[1:]


class Pausing:
    def __init__(self, tx):
        self.fetch, self._tx = tx.fetch, tx

    async def execute(self, sql, *parameters):
        if sql == schema.MIGRATIONS[-1][-1]:
            note(notes, "half way")
            while not Path(gate).exists():
                time.sleep(0.01)
        await self._tx.execute(sql, *parameters)


async def main():
    migrate = schema.migrate
    schema.migrate = lambda tx: migrate(Pausing(tx))
    ledger = Ledger(database_at(location, "old"), "old")
    note(notes, "opening")
    await ledger.open()
    await ledger.close()


asyncio.run(main())
