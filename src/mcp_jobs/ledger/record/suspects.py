"""Which jobs may be what kills their workers, and which losses count against `recover`.

A job is a suspect after two losses with no sign of health between them. A new step is such a sign, and so is an
attempt that outlives a lease. A worker holds one suspect at a time, so the culprit takes no other suspect with it.
"""

from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.ledger.record.state import Trial
from mcp_jobs.model.policy import HandlerPolicy

STRIKES = 2


def is_suspect(row: JobRow) -> bool:
    return _strikes(row) >= STRIKES


def is_on_trial(row: JobRow) -> bool:
    """Whether the attempt follows a loss, and has stored no step yet."""
    return "trial" in row.state


def note_claim(row: JobRow, policy: HandlerPolicy) -> None:
    if row.state.get("losses"):
        row.state["trial"] = Trial(since=row.now, lenient=policy.lenient, excused=False)


def note_step(row: JobRow) -> None:
    if trial := row.state.pop("trial", None):
        row.state["strikes"] = 0
        if trial["lenient"]:
            row.state["losses"] = 0


def note_renewal(row: JobRow, lease: float, *, suspects_wait: bool) -> None:
    """Clearing a job lets the next suspect in beside it. If that is the culprit, this job must not pay for it."""
    trial = row.state.get("trial")
    if trial and _strikes(row) and row.now - trial["since"] >= lease:
        row.state["trial"] = {**trial, "excused": trial["lenient"] and suspects_wait and is_suspect(row)}
        row.state["strikes"] = 0


def note_loss(row: JobRow) -> int:
    """Returns how many losses count against the job now."""
    trial = row.state.pop("trial", None)
    row.state["strikes"] = _strikes(row) + 1
    losses = row.state["losses"] = row.state.get("losses", 0) + (0 if trial and trial["excused"] else 1)
    return losses


def _strikes(row: JobRow) -> int:
    return row.state.get("strikes", 0)
