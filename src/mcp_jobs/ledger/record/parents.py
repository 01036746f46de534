"""The transitions of a parent's row, as its children start and end. `family.py` applies them."""

from mcp_jobs.ledger.record import cleanups, suspensions, tallies
from mcp_jobs.ledger.record.changes import Spawn
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.waits import CHILDREN, Tally


def add_children(row: JobRow, spawn: Spawn) -> None:
    row.state["open_children"] = row.state.get("open_children", 0) + len(spawn.children)
    row.new_payloads.update(spawn.payloads)
    if spawn.tally:
        tallies.keep(row, spawn.wait, spawn.tally)
    tallies.count_active(row, spawn.wait, sum(child.line is None for child in spawn.children))


def give_up_children(row: JobRow, wait: str) -> None:
    """The handler has canceled a call or a map. `family.py` then cancels the children."""
    if row.has_open_children:
        row.given_up = wait
        tallies.drop(row, wait)
        suspensions.signal(row, "")  # a row that does not change is not followed up


def count_end(row: JobRow, child: JobRow, *, was_active: bool) -> None:
    """A call comes out with its child. A map does with its last one, or with the first failure."""
    wait = child.state["wait"]
    tallies.count_active(row, wait, -was_active)
    if (tally := row.maps.get(wait)) is None:
        suspensions.signal(row, CHILDREN)
    elif "failed" in tally:
        return
    elif child.status != "completed" and tally["stops_at_failure"]:
        tallies.keep(row, wait, Tally(failed=child.id))
        suspensions.signal(row, CHILDREN)
    else:
        tallies.keep(row, wait, tally | {"done": tally["done"] + 1})


def count_retired(row: JobRow, children: int) -> None:
    if left := row.state.pop("open_children", 0) - children:
        row.state["open_children"] = left
    cleanups.begin_cleanup(row)


def report_maps(row: JobRow) -> None:
    """Record the count as progress, a thousand times for each map at most. Then close the maps that are done."""
    moved = {wait: each for wait, each in tallies.running(row).items() if tallies.thousandths(each) != each["told"]}
    if moved and row.status == "running":
        percentage, stage = max(map(tallies.percentage, moved.values())), row.snapshot.get("stage", "Working")
        row.record("job.progress", percentage=percentage, stage=stage, **tallies.as_shown(row))
    for wait, tally in moved.items():
        tallies.keep(row, wait, tally | {"told": tallies.thousandths(tally)})
        if tally["done"] == tally["total"]:
            tallies.drop(row, wait)
            suspensions.signal(row, CHILDREN)
