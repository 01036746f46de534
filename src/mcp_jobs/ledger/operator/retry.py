"""A retry. An end is final, so a retry is a new job, which starts from what the old one had done."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger import children, files, journal, starts
from mcp_jobs.ledger.operator import adoption
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.reads import Reads
from mcp_jobs.ledger.record.changes import Kept, Start
from mcp_jobs.ledger.record.places import owes_cleanup
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest, retry_key
from mcp_jobs.model.errors import JobError, not_found
from mcp_jobs.model.journal import Entry
from mcp_jobs.model.outcomes import LEARNED_SECRETS

CALL_AGAIN = "Call the tool again instead."
IS_A_CHILD = "The job is a child, and runs again only with the job that it is part of."
KEYS_IN_HINT = 20
KINDS_OF_WAIT = ("call", "map", "ask", "receive", "sleep")
LONGEST_FAILED_KEY = 200  # as a job's row names it

APP_ANSWERS = """SELECT traces FROM journal WHERE job = ANY($1) AND kind = 'answer'"""


class Retry(NamedTuple):
    job: JobRow
    is_new: bool
    steps_kept: int = 0


@dataclass(frozen=True)
class Redo:
    """What a retry does again. Finished steps are kept by default, unless a cleanup may have undone them."""

    keep_steps: bool | None = None
    """False makes it a job like any other, with new step keys and no answers."""
    from_step: str | None = None

    def __post_init__(self) -> None:
        if self.from_step is not None and self.keep_steps is False:
            message = "A retry cannot begin both from the start and from a step."
            raise JobError("invalid_arguments", message, "Ask for only one of them.")

    @property
    def repeats_work(self) -> bool:
        return self.keep_steps is False or self.from_step is not None


class Plan(NamedTuple):
    """The keys of the job's steps, in their order."""

    kept: list[str]
    again: list[str]


class Advice(NamedTuple):
    text: str
    """It leads up to the job's id."""
    job_id: str


async def retry(
    operator: Operator, job_id: str, keep_steps: bool | None = None, *, from_step: str | None = None, launch: str = ""
) -> Retry:
    """Start the job anew, once: a second retry of it gives the first, so that no effect is doubled by a slip."""
    redo, row = Redo(keep_steps, from_step), await operator.find(job_id)
    if earlier := await retried_as(operator, row):
        check_is_repeat(earlier, redo)
        return Retry(earlier, is_new=False)
    start = await operators_start(operator, row, redo, launch)
    assert start.retries
    return Retry(await operator.write(row.server, start), is_new=True, steps_kept=start.retries.steps)


async def plan(operator: Operator, row: JobRow, redo: Redo) -> Plan:
    """What a retry would do. It changes nothing, and raises what the retry would."""
    kept = (await operators_start(operator, row, redo)).retries
    assert kept
    positions, entries = set(kept.positions), await journal.read(operator.database, row.number, preview=0)
    finished = [entry for entry in entries if entry.ending == "finished" and entry.kind != "cleanup"]
    again = [entry.key for entry in finished if entry.position not in positions]
    again += [failed] if (failed := _failed_step(row)) else []
    return Plan([entry.key for entry in finished if entry.position in positions], [*dict.fromkeys(again)])


def check_is_repeat(earlier: JobRow, redo: Redo) -> None:
    """Whoever asks for a step to be done again must not be given a retry that kept it."""
    if redo.from_step is not None and earlier.state.get("redone_from") != digest(redo.from_step):
        message = f"The job has been retried already, as {earlier.id}, but not from that step."
        raise JobError("conflict", message, "Retry that job from the step instead.")


async def operators_start(operator: Operator, row: JobRow, redo: Redo, launch: str = "") -> Start:
    if advice := await advice_for_child(operator, row):
        raise JobError("conflict", IS_A_CHILD, f"{advice.text} {advice.job_id}.")
    if error := refusal(row):
        raise error
    reads, environment = operator.reader(row.server), await adoption.for_retry(operator, row)
    return await retry_start(
        reads, row, redo.keep_steps, from_step=redo.from_step, launch=launch, environment=environment
    )


async def retry_start(
    reads: Reads,
    row: JobRow,
    keep_steps: bool | None,
    *,
    from_step: str | None = None,
    by_caller: bool = False,
    launch: str = "",
    environment: str = "",
) -> Start:
    """`from_step` drops that step and all after it. A caller's retry drops the answers that were given in the app."""
    database, resumes = reads.database, keep_steps is not False
    stored = await reads.payloads(row)
    entries = [each for each in await journal.read(database, row.number, preview=0) if each.kind != "cleanup"]
    if await reads.job(row.id) is None:  # it has expired meanwhile, and its payloads with it
        raise not_found(row.id)
    if by_caller:
        await refuse_childrens_approvals(reads, row)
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
    if resumes and LEARNED_SECRETS in stored:
        payloads[LEARNED_SECRETS] = stored[LEARNED_SECRETS]
    return starts.for_retry(
        row, payloads, kept, by_caller=by_caller, from_step=from_step, launch=launch, environment=environment
    )


def _before(row: JobRow, entries: list[Entry], key: str) -> list[Entry]:
    """What a retry from the step `key` keeps: all that had ended before it, or had begun before it and ran beside it.

    The steps inside that step go with it, and so do those around it, or it would never be reached.
    """
    key = _step_named(key, [*(entry.key for entry in entries), *filter(None, [_failed_step(row)])])
    named = next((entry for entry in entries if entry.key == key), None)  # a failure that ends the job has no entry
    kept = [entry for entry in entries if named is None or _precedes(entry, named)]
    outer_steps = {digest(entry.key): (entry.traces or {}).get("within") for entry in entries}
    wanted = digest(key)

    def is_inside(entry: Entry) -> bool:
        outer, seen = (entry.traces or {}).get("within"), {None, wanted}
        while outer not in seen:
            seen.add(outer)
            outer = outer_steps.get(outer or "")
        return outer == wanted

    return [entry for entry in kept if not is_inside(entry)]


def _step_named(typed: str, keys: list[str]) -> str:
    """A wait is stored with its kind, as `map:pages`. It may be named by the key that the handler gave it."""
    for key in (typed, *(f"{kind}:{typed}" for kind in KINDS_OF_WAIT)):
        if key in keys or key[:LONGEST_FAILED_KEY] in keys[-1:]:
            return key
    latest = ", ".join(repr(key[:80]) for key in keys[-KEYS_IN_HINT:])
    hint = f"Its latest steps are {latest}." if keys else "It has no steps."
    raise JobError("invalid_arguments", f"The job has no step {typed[:80]!r}.", hint)


def _precedes(entry: Entry, step: Entry) -> bool:
    """An entry with no place in the order may be an inner step, and older formats do not say of which."""
    began_earlier = entry.started_at < step.started_at
    if entry.position < step.position:
        return began_earlier or entry.order is not None or "within" in (entry.traces or {})
    return began_earlier and entry.ending == "finished" and entry.order is not None and step.order is not None


def _failed_step(row: JobRow) -> str | None:
    return row.state.get("cause", {}).get("step")


async def _childrens_results(
    reads: Reads, row: JobRow, stored: dict[str, bytes], entries: list[Entry]
) -> dict[str, bytes]:
    inherited = {name: data for name, data in stored.items() if name.startswith(children.KEPT)}
    if not row.has_descendants:
        return inherited
    finished = {digest(entry.key) for entry in journal.finished_steps(entries)}
    return inherited | await children.to_keep(reads.database, row, finished)


async def refuse_childrens_approvals(reads: Reads, row: JobRow) -> None:
    if row.has_descendants:
        numbers = [child.number for child in await children.completed_descendants(reads.database, row)]
        if any("by_app" in from_json(traces) for (traces,) in await reads.database.fetch(APP_ANSWERS, numbers)):
            raise JobError("forbidden", "A finished part of the job rests on an approval given in the app.", CALL_AGAIN)


def refusal(row: JobRow) -> JobError | None:
    """Why the job cannot be retried now."""
    if row.parent:
        return JobError("conflict", IS_A_CHILD, f"If {row.root} has failed, retry that.")
    if row.status not in ("failed", "canceled"):
        hint = None if row.ended else "Wait for its end, or cancel it first."
        return JobError("conflict", f"The job is {row.status}. Only a failed or canceled job can be retried.", hint)
    if row.is_wrapped_call:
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


async def advice_for_child(operator: Operator, row: JobRow) -> Advice | None:
    """What to do instead of retrying a child, which depends on what became of its root."""
    root = await operator.reader(row.server).job(row.root) if row.root else None
    if root is None:
        return None
    if again := await retried_as(operator, root):
        return Advice("That has been retried, as", again.id)
    if not root.ended:
        return Advice("That is still under way:", root.id)
    if root.status == "completed":
        return Advice("That has completed all the same, so only a new call does this work again. See", root.id)
    return Advice("That cannot be retried now either. See" if refusal(root) else "Retry", root.id)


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
    return runs_only_once() if row.state.get("recover") == 0 and "has_no_steps" not in row.state else None


def runs_only_once() -> JobError:
    return JobError("forbidden", "The job may run only once.", "Check what it had done before you call the tool again.")


async def last_retry(reads: Reads, row: JobRow) -> JobRow:
    """The job itself if it has not been retried."""
    while row.status in ("failed", "canceled") and (
        later := await children.by_keys(reads.database, [retry_key(row.id)])
    ):
        [row] = later
    return row


def saves_work(row: JobRow) -> bool:
    """Whether a retry would keep anything."""
    return "has_steps" in row.state or row.has_descendants


async def retried_as(operator: Operator, row: JobRow) -> JobRow | None:
    return (await operator.retries_of([row])).get(row.id)
