"""The counts of a job's unfinished maps, which are kept on its row. `lifecycle.py` says what follows from them."""

from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.waits import Tally
from mcp_jobs.model.wire import Json


def running(row: JobRow) -> dict[str, Tally]:
    return {wait: tally for wait, tally in row.state.get("maps", {}).items() if "failed" not in tally}


def keep(row: JobRow, wait: str, tally: Tally) -> None:
    row.state["maps"] = {**row.state.get("maps", {}), wait: tally}


def drop(row: JobRow, wait: str) -> None:
    row.state["maps"] = {other: tally for other, tally in row.maps.items() if other != wait}


def count_active(row: JobRow, wait: str, more: int) -> None:
    if (tally := row.state.get("maps", {}).get(wait)) and "concurrency" in tally:
        keep(row, wait, tally | {"active": tally["active"] + more})


def thousandths(tally: Tally) -> int:
    return tally["done"] * 1000 // tally["total"]


def percentage(tally: Tally) -> int:
    start, end = tally.get("percentages", (0, 0))
    return int(start + (end - start) * tally["done"] / tally["total"])


def as_shown(row: JobRow) -> Json:
    """The count of all running maps, as the fields of an event. Empty if there is none."""
    maps = running(row).values()
    done, total = sum(each["done"] for each in maps), sum(each["total"] for each in maps)
    return {"message": f"{done} of {total}", "done": done, "total": total} if maps else {}
