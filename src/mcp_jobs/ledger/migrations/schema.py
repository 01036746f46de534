"""The tables, as numbered migrations. A released migration never changes: add another."""

from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.migrations import format_1, format_2, format_3
from mcp_jobs.model.errors import LedgerError

MIGRATIONS: tuple[tuple[str, ...], ...] = (format_1.STATEMENTS, format_2.STATEMENTS, format_3.STATEMENTS)
REWRITES = {3: format_3.rewrite}
"""By format, what its migration does in Python after its statements."""
FORMAT = len(MIGRATIONS)

READ_FORMAT = "SELECT coalesce(max(version), 0) FROM ledger_format"
# From format 2 on. This is what `refuse_newer` is given: the format that code must know to use the ledger.
READ_NEEDED_FORMAT = f"""
    SELECT coalesce((SELECT oldest FROM format_writers WHERE version = ({READ_FORMAT})), ({READ_FORMAT}))"""


def refuse_newer(needed: int) -> None:
    if needed > FORMAT:
        raise LedgerError(
            f"The ledger has format {needed}, and this mcp-jobs reads formats up to {FORMAT}.",
            "Upgrade mcp-jobs, or give this server another ledger.",
            code="ledger_too_new",
        )


async def migrate(tx: Transaction) -> None:
    """Bring the ledger to the current format. The caller keeps other migrators out."""
    await tx.execute("CREATE TABLE IF NOT EXISTS ledger_format (version BIGINT PRIMARY KEY)")
    [(found,)] = await tx.fetch(READ_FORMAT)
    if found > FORMAT:
        [(needed,)] = await tx.fetch(READ_NEEDED_FORMAT)
        refuse_newer(needed)
    for version, statements in enumerate(MIGRATIONS[found:], found + 1):
        for statement in statements:
            await tx.execute(statement)
        if version in REWRITES:
            await REWRITES[version](tx)
        await tx.execute("INSERT INTO ledger_format VALUES ($1)", version)
