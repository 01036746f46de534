"""`python -m tests.released.upgrader LEDGER NOTES GATE` migrates a ledger, and holds the commit back until GATE."""

import asyncio
import sys
import time
from pathlib import Path

from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.migrations import schema
from tests.support.app import note

location, notes, gate = sys.argv[1:]
migrate = schema.migrate


async def migrate_and_pause(tx):
    await migrate(tx)
    note(notes, "half way")
    while not Path(gate).exists():
        time.sleep(0.01)


async def main():
    schema.migrate = migrate_and_pause
    ledger = Ledger(database_at(location, "old"), "old")
    note(notes, "opening")
    await ledger.open()
    await ledger.close()


asyncio.run(main())
