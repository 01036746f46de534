"""The jobs of a launch: one start of a stdio server, with the background process that outlives it.

A job has its launch in its row's state, and its children inherit it. While a process of that launch lives, no other
claims the job. After that anyone may, and a background process that does takes on the whole launch.
"""

from collections.abc import Collection

from pydantic_core import from_json

from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.queue.eligibility import Eligibility
from mcp_jobs.ledger.record.lanes import Lane, queued_kinds
from mcp_jobs.model.waits import LONG_WAIT
from mcp_jobs.model.wire import Json

DUE_BY = "SELECT state FROM jobs WHERE server = $1 AND due_at <= $2 AND state LIKE '%\"launch\"%'"
IN_LINE = """
    SELECT behind.state, holder.state FROM jobs AS holder JOIN jobs AS behind ON behind.awaits = holder.holds
    WHERE holder.holds IS NOT NULL AND holder.server || '' = $1"""


async def anything_left(ledger: Ledger, claimant: Claimant) -> bool:
    """Whether the claimant's launches have a job that runs, is queued, or will go on within ten minutes.

    A job in line behind one of those counts too. The reads are not one snapshot, and can miss a job that moves between
    them, so ask twice.
    """
    if claimant.leases or await _any_due(ledger, claimant.launches):
        return True
    return any(lane.launch in claimant.launches for lane in await _runnable(ledger, claimant))


async def awaiting(ledger: Ledger, claimant: Claimant) -> set[str]:
    """The launches that have a job queued which the claimant may take. The empty one stands for jobs of no launch."""
    return {lane.launch for lane in await _runnable(ledger, claimant)}


async def _any_due(ledger: Ledger, launches: Collection[str]) -> bool:
    horizon = ledger.now() + LONG_WAIT
    states = (from_json(state) for (state,) in await ledger.database.fetch(DUE_BY, ledger.server, horizon))
    if any(state.get("launch") in launches and _moves_by(state, horizon) for state in states):
        return True
    return any(
        from_json(behind).get("launch") in launches and _moves_by(from_json(holder), horizon)
        for behind, holder in await ledger.database.fetch(IN_LINE, ledger.server)
    )


def _moves_by(state: Json, horizon: float) -> bool:
    wakes_at = state.get("wake_at") or state.get("suspension", {}).get("until")
    return "lease_until" in state or (wakes_at is not None and wakes_at <= horizon)


async def _runnable(ledger: Ledger, claimant: Claimant) -> list[Lane]:
    fetch, server = ledger.database.fetch, ledger.server
    rules = Eligibility(fetch, server, ledger.now())
    lanes = [Lane.parse(kind.first) for kind in await queued_kinds(fetch, server)]
    return [lane for lane in lanes if await rules.why_not(lane, claimant) is None]
