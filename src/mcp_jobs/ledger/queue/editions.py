"""Keeps old code from a job whose arguments it would drop, or whose cleanup it lacks.

A job records the terms that it uses (`model/values/terms.py`). Code that lacks one is either older than the term, or
has removed it, and only then may it go on. The ledger tells which by the order in which it first saw each edition of
the tool's code. As that is blind to old code which it has never seen, nor may code go on while a process knows more.

A worker that finds such a job sets it aside, into a lane that names what was lacking. So it looks at each job once.
"""

import logging
from collections.abc import Mapping

from pydantic_core import from_json

from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.queue import processes
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.policy import CLEANUP, HandlerPolicy

logger = logging.getLogger("mcp_jobs")

NOTE = "INSERT INTO editions (server, tool, edition, terms, since) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING"
OF_TOOL = "SELECT edition, terms, since FROM editions WHERE server = $1 AND tool = $2"

LEFT_ALONE = "Jobs of %s wait for code that has %s, as this process lacks that. To give them up, cancel them."


def lacked_by(policy: HandlerPolicy, row: JobRow) -> list[str]:
    if row.ended:
        return [] if policy.cleanup else [CLEANUP]
    return [term for term in row.state.get("terms", ()) if term not in policy.terms and term != CLEANUP]


async def note(server: str, policies: Mapping[str, HandlerPolicy], tx: Transaction) -> None:
    rows = [(server, tool, policy.edition, dumps(sorted(policy.terms)), tx.now) for tool, policy in policies.items()]
    await tx.execute_many(NOTE, sorted(rows))


class Gate:
    """One worker's way into the lanes that were set aside."""

    def __init__(self) -> None:
        self._told: set[tuple[str, frozenset[str]]] = set()

    async def admits(self, tx: Transaction, server: str, tool: str, policy: HandlerPolicy, terms: list[str]) -> bool:
        if not (lacked := frozenset(terms) - policy.terms):
            return True
        rows = await tx.fetch(OF_TOOL, server, tool)
        own = next((since for edition, _, since in rows if edition == policy.edition), None)
        knowing = {edition: since for edition, known, since in rows if not lacked.isdisjoint(from_json(known))}
        if own is None:  # it is about to be noted
            return False
        live = {each for report in await processes.live_reports(tx.fetch, server, tx.now) for each in report.editions}
        if not any(since > own or edition in live for edition, since in knowing.items()):
            return True
        if (tool, lacked) not in self._told:
            self._told.add((tool, lacked))
            logger.warning(LEFT_ALONE, tool, ", ".join(sorted(lacked)))
        return False
