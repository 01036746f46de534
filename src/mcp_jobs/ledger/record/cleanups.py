"""The transitions of a job that has ended, and still owes its cleanup."""

import logging

from mcp_jobs.ledger.record.places import Place, enqueue, move, sleep
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.outcomes import Crashed, Failed, HandedBack, Outcome, Returned, Snoozed

logger = logging.getLogger("mcp_jobs")

CLEANUP_TRIES = 5


def begin_cleanup(row: JobRow) -> None:
    """Queue an owed cleanup, but not while descendants still run, as they could redo what it undoes."""
    if row.ended and not row.has_open_children and row.state.pop("cleanup", False):
        enqueue(row, first=True)


def conclude_cleanup(row: JobRow, outcome: Outcome) -> None:
    match outcome:
        case Returned():
            finish_cleanup(row)
        case HandedBack():
            postpone_cleanup(row, 0)
        case Snoozed(seconds):
            postpone_cleanup(row, seconds)
        case Failed() | Crashed():
            finish_cleanup(row, outcome.traceback)
        case _:
            finish_cleanup(row, "it ran for longer than the job's `timeout`")


def finish_cleanup(row: JobRow, failure: str | None = None) -> None:
    tries = row.state["cleanups"]
    if failure is not None and tries < CLEANUP_TRIES:
        sleep(row, 2.0 ** (tries - 1))
        return
    move(row, Place.NOWHERE)
    if failure is not None:
        row.new_payloads["cleanup_failure"] = failure.encode()
        logger.error(
            "Gave up on the cleanup of %s after %d tries: %s", row.id, tries, failure, extra={"job_id": row.id}
        )


def postpone_cleanup(row: JobRow, seconds: float) -> None:
    """Run the cleanup later, at no cost to its tries."""
    row.state["cleanups"] -= 1
    sleep(row, seconds)
