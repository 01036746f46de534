"""The transitions of a job's row, from its creation to its end.

Each is a plain function of a locked draft, with no I/O. `places.py` has the moves that they make, `suspensions.py` the
transitions of waits, `parents.py` those of a job that has children, and `cleanups.py` those after the end.
"""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from mcp_jobs.ledger.record import cleanups, suspects, suspensions
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.places import Place, enqueue, has_retired, move, place_of, sleep, stand_in
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.outcomes import (
    LEARNED_SECRETS,
    SEALED,
    Crashed,
    Failed,
    HandedBack,
    Lost,
    Outcome,
    Returned,
    Snoozed,
    Suspending,
    TimedOut,
)
from mcp_jobs.model.policy import CLEANUP, HandlerPolicy, backoff
from mcp_jobs.model.questions import Answer
from mcp_jobs.model.wire import rfc3339

TIME_TO_CANCEL = 5.0
MISTAKES_IN_CODE = ("AttributeError", "NameError", "TypeError", "UnboundLocalError")

STAGED_CRASH = "The test harness crashed the attempt."
CHECK_FIRST = "Check what it had done before you start it again."
NO_STEPS = (
    f"{CHECK_FIRST} To have such jobs go on by themselves, the tool's author can take a `Job` and use steps, "
    "set `recover` or `retries`, or declare the tool read-only or idempotent."
)


def create(row: JobRow, start: Start) -> None:
    row.dedupe_key = start.dedupe_key
    row.state.update(start.state)
    due_at = max(row.now, start.at or 0)
    if start.deadline is not None:
        row.state["deadline"] = due_at + start.deadline
        row.state["time_allowed"] = start.deadline
    row.new_payloads.update(start.payloads)
    row.record("job.created", tool=row.tool)
    if "to_copy" in row.state:
        row.state["file_totals"] = 0, 0
    if kept := start.retries:
        row.mailbox = kept.job.mailbox if kept.resumes else None
        for listed in kept.files:
            row.list_file(listed)
        if kept.steps:
            row.state["has_steps"] = True
    if start.known_result:
        row.record("job.started", summary=start.known_result[0].summary)
        enqueue(row)
        conclude(row, *start.known_result)
    elif start.line:
        stand_in(row, start.line)
    elif due_at > row.now:
        sleep(row, due_at - row.now)
        row.snapshot["wakesAt"] = rfc3339(due_at)
    else:
        admit(row)


def note_replied(row: JobRow) -> None:
    """A tool call has been answered with this job, so its caller knows of it."""
    row.state.pop("unanswered", None)


def admit(row: JobRow) -> None:
    """The job's time has come. It is queued, unless it must first have its exclusive key."""
    row.snapshot.pop("wakesAt", None)
    _end_pause(row)
    if (key := row.state.get("exclusive")) is None or row.holds:
        enqueue(row)
    else:
        stand_in(row, "key:" + digest(row.server, key, row.state.get("held_above", {}).get(key)))
        row.snapshot["message"] = "Waiting for its turn."


def _end_pause(row: JobRow) -> None:
    """A job that is due may still have to wait for a worker, so its message no longer names a time."""
    if "pause" in row.state:
        row.snapshot["message"] = row.state["pause"]


def take_turn(row: JobRow) -> None:
    """Give the job the exclusive key for which it stood in line, and queue it."""
    row.holds = row.awaits
    row.snapshot.pop("message", None)
    enqueue(row, first=True)


def release_key(row: JobRow) -> None:
    row.holds = None


def claim(row: JobRow, worker: str, lease: float, policy: HandlerPolicy, launch: str = "", resting: int = 0) -> None:
    """Give the job to `worker`, for an attempt or, if the job has ended, for its cleanup.

    `resting` is the number of the attempt whose handler the worker still has in memory (`worker/resting.py`), or 0.
    That attempt goes on, unless another has run since.
    """
    move(row, Place.HELD)
    row.worker = worker
    row.state["lease_until"] = row.now + lease
    if launch:
        row.state.setdefault("launch", launch)
    suspects.note_claim(row, policy)
    if row.ended:
        row.state["cleanups"] = row.state.get("cleanups", 0) + 1
        return
    row.state["recover"], row.state["cleanup"] = policy.recover, policy.cleanup or _was_promised_cleanup(row)
    row.state.pop("has_no_steps", None)
    if policy.has_no_steps and not row.parent:  # a child is a step of its parent, and runs again as steps do
        row.state["recover"], row.state["has_no_steps"] = 0, True
    if policy.takes_callbacks and not row.mailbox:
        row.mailbox = digest(row.state.setdefault("mailbox_secret", secrets.token_hex(16)))
    if not resting or resting != row.attempt:
        row.snapshot["attempt"] += 1
    row.state.pop("pause", None)
    row.snapshot.pop("message", None)
    if row.status == "pending":
        row.record("job.started", summary=policy.summary)


def _was_promised_cleanup(row: JobRow) -> bool:
    """Whether the code that accepted the job, or ran it before, had a cleanup. This worker's code may be older."""
    return row.state.get("cleanup", False) or CLEANUP in row.state.get("terms", ())


def renew(row: JobRow, fence: int, lease: float, suspects_wait: bool = False) -> None:
    """Extend a lease, however late, as long as nobody has taken the job."""
    row.check_fence(fence)
    row.state["lease_until"] = row.now + lease
    if row.has_open_children and not (row.parent or row.ended):
        row.state["is_busy"] = True
    suspects.note_renewal(row, lease, suspects_wait=suspects_wait)


def end(row: JobRow, event_type: str, **fields: Any) -> None:
    row.record(event_type, ends_attempt=row.worker is not None, **fields)
    move(row, Place.NOWHERE)
    row.dedupe_key = row.cancel_by = None
    row.state.pop("deadline", None)
    row.state.pop("still_open", None)
    row.state.pop("maps", None)
    if row.state.get("has_secrets"):
        row.new_payloads["secrets"] = row.new_payloads[LEARNED_SECRETS] = None
    if row.status == "completed" or not row.state.get("cleanup"):
        row.state.pop("cleanup", None)
    cleanups.begin_cleanup(row)


def fail(row: JobRow, error: JobError) -> None:
    end(row, "job.failed", **error.to_wire())


def end_canceled(row: JobRow) -> None:
    end(row, "job.canceled", reason=row.state.pop("cancel_reason", None))


def cancel(row: JobRow, reason: str | None = None) -> None:
    if row.ended or row.cancel_by:
        return
    if reason:
        row.state["cancel_reason"] = reason
    if place_of(row) is not Place.HELD:
        end_canceled(row)
    else:
        row.record("job.cancel_requested")
        row.dedupe_key, row.cancel_by = None, row.now + TIME_TO_CANCEL


def run_again(row: JobRow, code: str, message: str, delay: float = 0.0) -> None:
    retry_at = rfc3339(row.now + delay)
    row.record("job.retrying", ends_attempt=True, attempt=row.attempt + 1, code=code, message=message, retryAt=retry_at)
    row.state.pop("has_waited", None)
    if delay > 0:
        sleep(row, delay)
    else:
        _end_pause(row)
        enqueue(row, first=code != "snoozed")


def hand_back(row: JobRow) -> None:
    """The worker is stopping gracefully, which costs the job nothing unless it may run only once."""
    if row.state["recover"]:
        run_again(row, "restarted", "The server is restarting.")
    else:
        message = "The server stopped while the job was running, and the job may run only once."
        fail(row, JobError("worker_lost", message, _hint_after_only_run(row)))


def _hint_after_only_run(row: JobRow) -> str:
    return NO_STEPS if "has_no_steps" in row.state else CHECK_FIRST


def lose(row: JobRow, recover: int | None = None) -> None:
    """The worker died or fell silent."""
    losses = suspects.note_loss(row)
    suspensions.close_in_place(row)
    suspensions.put_questions_aside(row)
    if row.ended:
        cleanups.finish_cleanup(row, "its worker was lost")
    elif row.cancel_by:
        end_canceled(row)
    elif losses <= (row.state["recover"] if recover is None else recover):
        run_again(row, "worker_lost", "The worker stopped answering.")
    else:
        times = "once" if losses == 1 else f"{losses} times"
        message = f"The job lost its worker {times}, and will not run again by itself."
        hint = "It may be crashing its process. Tell the server's operator."
        fail(row, JobError("worker_lost", message, hint if row.state["recover"] else _hint_after_only_run(row)))


def lose_at_no_cost(row: JobRow) -> None:
    """For the test harness, which loses a worker more often than any `recover` allows."""
    suspensions.put_questions_aside(row)
    if row.cancel_by:
        end_canceled(row)
    else:
        run_again(row, "worker_lost", STAGED_CRASH)


def lose_with(dead_worker: str, row: JobRow) -> None:
    """Count a loss if the dead worker still holds the job."""
    if row.worker == dead_worker:
        lose(row)


def note_overrun(row: JobRow, seconds: float) -> None:
    """Note that a handler may still run although its claim has ended, which is called an overrun.

    Until the handler stops, the job keeps its exclusive key, and its parent counts it as unfinished.
    """
    if not has_retired(row):
        row.state["overrun_until"] = row.now + seconds


def end_overrun(row: JobRow) -> None:
    row.state.pop("overrun_until", None)


def is_new_write(row: JobRow, number: int) -> bool:
    """False if the attempt's write with this number is committed already, and was sent again after an error."""
    return row.state.get("writes", 0) < number


def count_write(row: JobRow, number: int) -> None:
    row.state["writes"] = number


def change_journal(row: JobRow, change: JournalChange) -> None:
    row.journal_changes += (change,)
    for entry in change.added:
        traces = entry.traces or {}
        if "questions" in traces:
            suspensions.forget_answers(row, traces["questions"])
        if "steered" in traces:
            suspensions.note_steering_read(row, traces["steered"])
        if entry.ending == "finished" and entry.kind != "answer":
            row.state["has_steps"] = True
            suspects.note_step(row)
    row.state.pop("has_waited", None)


def keep_payloads(row: JobRow, payloads: Mapping[str, bytes]) -> None:
    row.new_payloads.update(payloads)


def conclude(row: JobRow, policy: HandlerPolicy, outcome: Outcome) -> None:
    """Apply the outcome to the locked row of a job that this attempt still holds."""
    if row.ended:
        cleanups.conclude_cleanup(row, outcome)
        return
    if row.cancel_by and not isinstance(outcome, Returned | Failed):  # a handler that finished first wins
        end_canceled(row)
        return
    if isinstance(outcome, Failed | Crashed):
        row.new_payloads["traceback"] = outcome.traceback.encode()
        row.state["cause"] = outcome.cause
    match outcome:
        case Returned(payloads, fields):
            _keep_result(row, payloads)
            uri = policy.result_uri.replace("{jobId}", row.id)
            end(row, "job.completed", resultResourceId=uri, **fields)
        case Failed(error):
            _keep_result(row, outcome.payloads)
            end(row, "job.failed", **error)
        case Crashed():
            where = f" in the step {step!r}" if (step := outcome.cause.get("step")) else ""
            message = f"The job failed with an unexpected error{where}."
            is_mistake = outcome.cause.get("exception", "").partition(":")[0] in MISTAKES_IN_CODE
            advice = "This is probably a fault in the tool." if is_mistake else "Trying again may work."
            hint = f"{advice} The server's operator can see the details."
            _retry_or_fail(row, policy, JobError("internal_error", message, hint))
        case TimedOut():
            message = f"The job ran for longer than its limit of {policy.timeout:g} s."
            _retry_or_fail(row, policy, JobError("timeout", message, "Start it again, with less to do if you can."))
        case Snoozed(seconds, message):
            run_again(row, "snoozed", message, max(seconds, 0))
        case Suspending():
            suspensions.suspend(row, outcome)
        case HandedBack():
            hand_back(row)
        case Lost(recover):
            lose(row, recover)


def _keep_result(row: JobRow, payloads: dict[str, bytes]) -> None:
    if payloads:
        row.new_payloads.update(payloads)
        row.state["sizes"] = {name: len(data) for name, data in payloads.items()}
    if SEALED in payloads:
        row.state["sealed_sizes"] = json.loads(payloads[SEALED].partition(b"\n")[0])


def _retry_or_fail(row: JobRow, policy: HandlerPolicy, error: JobError) -> None:
    failures = row.state["failures"] = row.state.get("failures", 0) + 1
    if failures <= policy.retries:
        run_again(row, error.code, error.message, backoff(failures))
    else:
        fail(row, error)


def pass_time(row: JobRow, *, take_over: bool) -> None:
    """Do whatever has fallen due. An expired lease counts only with `take_over`."""

    def passed(moment: float | None) -> bool:
        return moment is not None and moment <= row.now

    state = row.state
    if passed(row.cancel_by) or (row.cancel_by and passed(state.get("deadline"))):
        end_canceled(row)
    elif passed(state.get("deadline")):
        message = f"The job did not finish within its deadline of {state['time_allowed']:.6g} s."
        fail(row, JobError("timeout", message, "Start it again, with less to do if you can."))
    elif passed(state.get("wake_at")):
        admit(row)
    elif passed(state.get("overrun_until")):
        end_overrun(row)
    elif take_over and passed(state.get("lease_until")):
        lose(row)
    elif expired := [key for key, asked in suspensions.own_questions(row).items() if passed(asked["expires_at"])]:
        suspensions.settle(row, {key: Answer(refusal="unanswered") for key in expired})
    elif passed(state.get("suspension", {}).get("until")):
        suspensions.wake(row)
