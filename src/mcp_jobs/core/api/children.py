"""How a job's children stand, as far as the job's own events do not say.

A job that shows a question records no progress, and a child that falls asleep records nothing on its parent.
"""

from typing import NamedTuple

from mcp_jobs.ledger import children
from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.record import tallies
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.wire import Json


class Activity(NamedTuple):
    is_busy: bool = False
    """Whether any descendant is running, queued or still stopping."""
    wakes_at: float | None = None
    """If none is busy, when the first that sleeps goes on."""


async def activity_below(database: Database, row: JobRow) -> Activity:
    if not row.has_open_children:
        return Activity()
    if row.ended or await children.any_at_work(database, row):
        return Activity(is_busy=True)
    first = await children.first_due(database, row)
    return Activity(wakes_at=(first.sleeps_until or first.wake_at) if first else None)


def count_of(row: JobRow) -> Json:
    """`done`, `total` and `percentage` of all the job's unfinished maps together. Empty if it has none."""
    if not (count := tallies.as_shown(row)):
        return {}
    percentage = max(map(tallies.percentage, tallies.running(row).values()))
    return {"done": count["done"], "total": count["total"], "percentage": percentage}
