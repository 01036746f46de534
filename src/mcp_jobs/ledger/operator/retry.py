"""A retry. An end is final, so a retry is a new job, which starts from what the old one had done."""

from typing import NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger import children, files, journal, starts
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.changes import Kept, Start
from mcp_jobs.ledger.record.places import owes_cleanup
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.encoding import digest, retry_key
from mcp_jobs.model.errors import JobError, not_found
from mcp_jobs.model.journal import Entry

CALL_AGAIN = "Call the tool again instead."
KEYS_IN_HINT = 20

JOB_BY_KEY = f"SELECT {COLUMNS} FROM jobs WHERE key = $1"
APP_ANSWERS = """SELECT traces FROM journal WHERE job = ANY($1) AND kind = 'answer'"""


class Retry(NamedTuple):
    job: JobRow
    is_new: bool
    steps_kept: int = 0


async def retry(operator: Operator, job_id: str, keep_steps: bool | None = None) -> Retry:
    """Start the job anew, once: a second retry of it gives the first, so that no effect is doubled by a slip.

    Without its steps it is a job like any other, with new step keys and no answers. They are kept by default,
    unless a cleanup has run: only the operator knows whether that undid them.
    """
    row = await operator.find(job_id)
    if earlier := await retried_as(operator, row):
        return Retry(earlier, is_new=False)
    if error := refusal(row):
        raise error
    start = await retry_start(operator.reader(row.server), row, keep_steps)
    assert start.retries
    return Retry(await operator.write(row.server, start), is_new=True, steps_kept=start.retries.steps)


async def retry_start(
    reads: Reads,
    row: JobRow,
    keep_steps: bool | None,
    *,
    from_step: str | None = None,
    by_caller: bool = False,
    launch: str = "",
) -> Start:
    """`from_step` drops that step and all after it. A caller's retry drops the answers that were given in the app."""
    database, resumes = reads.database, keep_steps is not False
    stored = await reads.payloads(row)
    entries = [each for each in await journal.read(database, row.number, preview=0) if each.kind != "cleanup"]
    if await reads.job(row.id) is None:  # it has expired meanwhile, and its payloads with it
        raise not_found(row.id)
    if by_caller:
        await _refuse_childrens_approvals(reads, row)
        entries = [entry for entry in entries if not (entry.traces and "by_app" in entry.traces)]
    entries = [] if not resumes else entries if from_step is None else _before(row, entries, from_step)
    results = await _childrens_results(reads, row, stored, entries) if resumes and from_step is None else {}
    steps = len(journal.finished_steps(entries))
    if (steps or results) and keep_steps is None and row.state.get("cleanups"):
        hint = "Retry it with --from-start if it did, or with --keep-steps if it did not."
        raise JobError("conflict", "The job's cleanup has run, and may have undone its finished steps.", hint)
    positions = [entry.position for entry in entries]
    kept = Kept(row, resumes, positions, steps, await files.kept_by_retry(database, row, resumes=resumes))
    payloads = {"arguments": stored["arguments"], **results}
    renews = from_step is not None
    return starts.for_retry(row, payloads, kept, by_caller=by_caller, renews_step_keys=renews, launch=launch)


def _before(row: JobRow, entries: list[Entry], key: str) -> list[Entry]:
    """The steps inside that step are stored before it, so they are told by their start."""
    if first := next((entry for entry in entries if entry.key == key), None):
        earlier = (entry for entry in entries if entry.position < first.position)
        return [entry for entry in earlier if entry.order is not None or entry.started_at < first.started_at]
    if key == row.state.get("cause", {}).get("step"):  # its failure ended the job, so it is not in the journal
        return entries
    keys = ", ".join(repr(entry.key[:80]) for entry in entries[-KEYS_IN_HINT:])
    hint = f"Its latest steps are {keys}." if keys else "It has finished no step."
    raise JobError("invalid_arguments", f"The job has no step {key[:80]!r}.", hint)


async def _childrens_results(
    reads: Reads, row: JobRow, stored: dict[str, bytes], entries: list[Entry]
) -> dict[str, bytes]:
    inherited = {name: data for name, data in stored.items() if name.startswith(children.KEPT)}
    if not row.has_descendants:
        return inherited
    finished = {digest(entry.key) for entry in journal.finished_steps(entries)}
    return inherited | await children.to_keep(reads.database, row, finished)


async def _refuse_childrens_approvals(reads: Reads, row: JobRow) -> None:
    if row.has_descendants:
        numbers = [child.number for child in await children.completed_descendants(reads.database, row)]
        if any("by_app" in from_json(traces) for (traces,) in await reads.database.fetch(APP_ANSWERS, numbers)):
            raise JobError("forbidden", "A finished part of the job rests on an approval given in the app.", CALL_AGAIN)


def refusal(row: JobRow) -> JobError | None:
    """Why the job cannot be retried now."""
    if row.parent:
        return JobError("conflict", "The job is a child, whose result only its parent reads.", f"Retry {row.root}.")
    if row.status not in ("failed", "canceled"):
        hint = None if row.ended else "Wait for its end, or cancel it first."
        return JobError("conflict", f"The job is {row.status}. Only a failed or canceled job can be retried.", hint)
    if row.state.get("adopted"):
        message = "The job was a call of a wrapped server, whose arguments are not stored."
        return JobError("conflict", message, "Its caller must start it again.")
    if row.state.get("has_secrets"):
        message = "The job had secret arguments, which were erased at its end."
        return JobError("conflict", message, "Its caller must start it again.")
    if row.has_open_children:
        return JobError("conflict", "Some of the job's children are still stopping.", "Retry once they have.")
    if owes_cleanup(row):
        message = "The job's cleanup has not finished, and could undo what a retry does."
        return JobError("conflict", message, "Retry once it has. It needs a running server.")
    return None


def refusal_to_caller(row: JobRow) -> JobError | None:
    """The same for the job's owner, who may do less than the operator."""
    if not (row.caller or row.parent):
        return JobError("forbidden", "The job was not started by a call of its tool.", "Ask the server's operator.")
    if error := refusal(row):
        return JobError(error.code, error.message, error.hint if row.parent or not row.ended else CALL_AGAIN)
    if "cancel_reason" in row.state or (row.status == "canceled" and "message" in row.snapshot):
        return JobError("forbidden", "The server's operator canceled the job.", "Only they can retry it.")
    if row.state.get("cleanups"):
        return JobError("conflict", "The job's cleanup has run, and may have undone its steps.", CALL_AGAIN)
    return runs_only_once() if row.state.get("recover") == 0 else None


def runs_only_once() -> JobError:
    return JobError("forbidden", "The job may run only once.", "Check what it had done before you call the tool again.")


def saves_work(row: JobRow) -> bool:
    """Whether a retry would keep anything."""
    return "has_steps" in row.state or row.has_descendants


async def retried_as(operator: Operator, row: JobRow) -> JobRow | None:
    found = await operator.database.fetch(JOB_BY_KEY, retry_key(row.id))
    return JobRow.from_stored(found[0]) if found else None
