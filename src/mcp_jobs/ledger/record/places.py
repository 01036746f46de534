"""Where a job is, and the moves between those places.

A job's status (`model/states.py`) is what clients see. Its `Place` says who acts on it next. An ended job goes round
the same places while its cleanup is owed. Every move raises `fence`, and every write of a worker checks that number.
"""

from collections.abc import Mapping
from enum import StrEnum

from mcp_jobs.ledger.record import lanes
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.states import IllegalTransition


class Place(StrEnum):
    QUEUED = "queued"  # in a lane, for a worker
    HELD = "held"  # by a worker, under a lease
    ASLEEP = "asleep"  # until `wake_at`: a back-off, a snooze, or the time for which it was submitted
    IN_LINE = "in line"  # before its start, for an exclusive key or for room in its map
    SUSPENDED = "suspended"  # until an answer, a time, a message or its children
    NOWHERE = "nowhere"  # being created, or done for good


MOVES: Mapping[Place, frozenset[Place]] = {
    Place.NOWHERE: frozenset({Place.QUEUED, Place.ASLEEP, Place.IN_LINE}),
    Place.QUEUED: frozenset({Place.QUEUED, Place.HELD, Place.NOWHERE}),
    Place.HELD: frozenset({Place.QUEUED, Place.ASLEEP, Place.SUSPENDED, Place.NOWHERE}),
    Place.ASLEEP: frozenset({Place.QUEUED, Place.IN_LINE, Place.NOWHERE}),
    Place.IN_LINE: frozenset({Place.QUEUED, Place.IN_LINE, Place.NOWHERE}),
    Place.SUSPENDED: frozenset({Place.QUEUED, Place.NOWHERE}),
}


def place_of(row: JobRow) -> Place:
    if row.lane is not None:
        return Place.QUEUED
    if row.worker is not None:
        return Place.HELD
    if "wake_at" in row.state:
        return Place.ASLEEP
    if row.awaits is not None:
        return Place.IN_LINE
    return Place.SUSPENDED if "suspension" in row.state else Place.NOWHERE


def owes_cleanup(row: JobRow) -> bool:
    """A cleanup that waits for the job's descendants is in no place yet."""
    return row.ended and (place_of(row) is not Place.NOWHERE or "cleanup" in row.state)


def has_retired(row: JobRow) -> bool:
    """Whether nothing of the job or its descendants runs, or will run again."""
    return row.ended and place_of(row) is Place.NOWHERE and not (row.has_open_children or row.is_overrun)


def enqueue(row: JobRow, *, first: bool = False) -> None:
    """Queue the job: `first` puts it back in the place that it once had."""
    move(row, Place.QUEUED)
    row.lane, row.queued_at = lanes.name_of(Lane.of(row)), row.created_at if first else row.now


def set_aside(row: JobRow, lacked: list[str]) -> None:
    """Move a queued job out of the way of workers that lack these terms."""
    row.state["lacked"] = sorted({*row.state.get("lacked", ()), *lacked})
    row.lane = lanes.name_of(Lane.of(row))


def adopt(row: JobRow, environment: str) -> None:
    """Hand the job to the processes of another environment. A queued job keeps its place in time."""
    row.state["environment"] = environment
    if row.lane:
        row.lane = lanes.name_of(Lane.of(row))


def sleep(row: JobRow, seconds: float) -> None:
    move(row, Place.ASLEEP)
    row.state["wake_at"] = row.now + seconds


def stand_in(row: JobRow, line: str) -> None:
    move(row, Place.IN_LINE)
    row.awaits = line


def move(row: JobRow, to: Place) -> None:
    """Leave the present place. The caller then sets what marks the new one."""
    if to not in MOVES[place_of(row)]:
        raise IllegalTransition(f"A job that is {place_of(row).value} cannot become {to.value}")
    row.state.pop("questions", None)
    row.state.pop("suspension", None)
    row.fence += 1
    row.lane = row.queued_at = row.worker = row.awaits = None
    row.state.pop("lease_until", None)
    row.state.pop("wake_at", None)
    row.state.pop("writes", None)
    row.state.pop("is_busy", None)
    row.state.pop("lacked", None)
