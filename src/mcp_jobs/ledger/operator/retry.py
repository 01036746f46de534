"""A retry. An end is final, so it is a new job, which starts from what the old one had done."""

from typing import NamedTuple

from mcp_jobs.ledger import children, files, steps
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.lifecycle import owes_cleanup
from mcp_jobs.ledger.record.row import COLUMNS, JobRow, JobState
from mcp_jobs.model.encoding import dedupe_key_of, digest
from mcp_jobs.model.errors import JobError, not_found

JOB_BY_KEY = f"SELECT {COLUMNS} FROM jobs WHERE key = $1"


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
    start, steps_kept = await retry_start(operator.reader(row.server), row, keep_steps)
    return Retry(await operator.write(row.server, start), is_new=True, steps_kept=steps_kept)


async def retry_start(reads: Reads, row: JobRow, keep_steps: bool | None) -> tuple[Start, int]:
    """With the number of steps that it keeps."""
    stored = await reads.payloads(row)
    if await reads.job(row.id) is None:  # it has expired meanwhile, and its payloads with it
        raise not_found(row.id)
    kept = {
        name: data
        for name, data in stored.items()
        if name.startswith((steps.PREFIX, steps.TRACES))
        and not name.endswith(steps.OF_CLEANUP)
        and keep_steps is not False
    }
    results = await _childrens_results(reads, row, stored) if keep_steps is not False else {}
    if (kept or results) and keep_steps is None and row.state.get("cleanups"):
        hint = "Retry it with --from-start if it did, or with --keep-steps if it did not."
        raise JobError("conflict", "The job's cleanup has run, and may have undone its finished steps.", hint)
    start = _start_like(row, {"arguments": stored["arguments"], **kept, **results}, resumes=keep_steps is not False)
    start.state.update(await files.kept_by_retry(reads.database, row, resumes=keep_steps is not False))
    if steps_kept := sum(name.startswith(steps.PREFIX) for name in kept):
        start.state["has_steps"] = True
    return start, steps_kept


async def _childrens_results(reads: Reads, row: JobRow, stored: dict[str, bytes]) -> dict[str, bytes]:
    inherited = {name: data for name, data in stored.items() if name.startswith(children.KEPT)}
    if "descendants" not in row.state:
        return inherited
    finished = {name.removeprefix(steps.PREFIX) for name in stored}
    return inherited | await children.to_keep(reads.database, row, finished)


def refusal(row: JobRow) -> JobError | None:
    """Why the job cannot be retried now."""
    if row.parent:
        return JobError("conflict", "The job is a child, whose result only its parent reads.", f"Retry {row.root}.")
    if row.status not in ("failed", "canceled"):
        hint = None if row.ended else "Wait for its end, or cancel it first."
        return JobError("conflict", f"The job is {row.status}. Only a failed or canceled job can be retried.", hint)
    if row.state.get("has_secrets"):
        message = "The job had secret arguments, which were erased at its end."
        return JobError("conflict", message, "Its caller must start it again.")
    if "open_children" in row.state:
        return JobError("conflict", "Some of the job's children are still stopping.", "Retry once they have.")
    if owes_cleanup(row):
        message = "The job's cleanup has not finished, and could undo what a retry does."
        return JobError("conflict", message, "Retry once it has. It needs a running server.")
    return None


async def retried_as(operator: Operator, row: JobRow) -> JobRow | None:
    found = await operator.database.fetch(JOB_BY_KEY, _key(row))
    return JobRow.from_stored(found[0]) if found else None


def _key(row: JobRow) -> str:
    return digest("retry", row.id)


def _start_like(row: JobRow, payloads: dict[str, bytes], *, resumes: bool) -> Start:
    folder, fingerprint = row.state.get("folder", ""), row.state["fingerprint"]
    state = JobState(fingerprint=fingerprint, retry_of=row.id)
    if "terms" in row.state:
        state["terms"] = row.state["terms"]
    if "caller" in row.state:
        state["caller"] = row.state["caller"]
    if folder:
        state["folder"] = folder
    if "exclusive" in row.state:
        state["exclusive"] = row.state["exclusive"]
    if resumes:
        state["origin"] = row.state.get("origin", row.id)
        # Finished steps may rest on an answer. A question that was refused is asked anew.
        state["answers"] = {key: given for key, given in row.state.get("answers", {}).items() if "value" in given}
    # As for any job, so that a caller who starts the same again joins this one.
    dedupe_key = dedupe_key_of(row.server, row.owner, row.tool, folder, fingerprint)
    return Start(
        row.owner,
        row.tool,
        payloads,
        state,
        key=_key(row),
        dedupe_key=dedupe_key,
        deadline=row.state.get("time_allowed"),
        retries=row if resumes else None,
    )
