"""Handlers that run on after their claim has ended, as a thread does after a timeout.

They still count against their tool's `concurrency`, on every worker. A note lasts for a lease, so that a worker which
dies holds nothing up.
"""

from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.record.row import JobRow

RUNNING = "SELECT job_id FROM overruns WHERE server = $1 AND tool = $2 AND until > $3"
FORGET = "DELETE FROM overruns WHERE server = $1 AND tool = $2 AND (until <= $3 OR (job_id = $4 AND fence = $5))"
NOTE = "INSERT INTO overruns (server, tool, until, job_id, fence) VALUES ($1, $2, $3, $4, $5)"


async def note(claim: JobRow, seconds: float, tx: Transaction) -> None:
    await forget(claim, tx)
    await tx.execute(NOTE, claim.server, claim.tool, tx.now + seconds, claim.id, claim.fence)


async def forget(claim: JobRow, tx: Transaction) -> None:
    await tx.execute(FORGET, claim.server, claim.tool, tx.now, claim.id, claim.fence)
