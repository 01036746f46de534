"""The scheduling machine: where a job is, and every transition of its row.

The states of `model/states.py` say what clients see. A job's `Place` says who acts on it next, and `MOVES` lists the
ways between places. An ended job goes round the same places while its cleanup is owed.

Each transition is a plain function of a locked draft, with no I/O. Every move raises `fence`, and every write of a
worker checks that number. In order: places, the way to a worker, ends, waits, children, outcomes, and time.
"""

import logging
import secrets
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from mcp_jobs.ledger.record import lanes, suspects, tallies
from mcp_jobs.ledger.record.changes import Spawn, Start
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.outcomes import Crashed, Failed, HandedBack, Lost, Outcome, Returned, Snoozed, Suspending, TimedOut
from mcp_jobs.model.policy import CLEANUP, HandlerPolicy, backoff
from mcp_jobs.model.questions import Answer, Asked, OpenQuestion, answer_to, as_shown, opened, withdrawn
from mcp_jobs.model.states import IllegalTransition
from mcp_jobs.model.waits import CHILDREN, Tally
from mcp_jobs.model.wire import rfc3339

logger = logging.getLogger("mcp_jobs")

TIME_TO_CANCEL = 5.0
CLEANUP_TRIES = 5
PASSED_DOWN_KEPT = 100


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
    return Place.SUSPENDED if "questions" in row.state or "suspension" in row.state else Place.NOWHERE


def owes_cleanup(row: JobRow) -> bool:
    return row.ended and place_of(row) is not Place.NOWHERE


def has_retired(row: JobRow) -> bool:
    """Whether nothing of the job or its descendants will run again."""
    return row.ended and place_of(row) is Place.NOWHERE and "open_children" not in row.state


class Fenced(Exception):
    """The write came from a worker that no longer holds the job."""


def enqueue(row: JobRow, *, first: bool = False) -> None:
    """Queue the job: `first` puts it back in the place that it once had."""
    _move(row, Place.QUEUED)
    row.lane, row.queued_at = lanes.name_of(Lane.of(row)), row.created_at if first else row.now


def set_aside(row: JobRow, lacked: list[str]) -> None:
    """Move a queued job out of the way of workers that lack these terms."""
    row.state["lacked"] = sorted({*row.state.get("lacked", ()), *lacked})
    row.lane = lanes.name_of(Lane.of(row))


def create(row: JobRow, start: Start) -> None:
    row.dedupe_key = start.dedupe_key
    row.state.update(start.state)
    due_at = max(row.now, start.at or 0)
    if start.deadline is not None:
        row.state["deadline"] = due_at + start.deadline
        row.state["time_allowed"] = start.deadline
    row.new_payloads.update(start.payloads)
    row.record("job.created", tool=row.tool)
    if start.retries and "mailbox_secret" in start.retries.state:
        row.mailbox, row.state["mailbox_secret"] = start.retries.mailbox, start.retries.state["mailbox_secret"]
    if start.kept:
        row.record("job.started", summary=start.kept[0].summary)
        enqueue(row)
        conclude(row, *start.kept)
    elif start.line:
        _stand_in(row, start.line)
    elif due_at > row.now:
        _sleep(row, due_at - row.now)
        row.snapshot["wakesAt"] = rfc3339(due_at)
    else:
        admit(row)


def admit(row: JobRow) -> None:
    """The job's time has come. It is queued, unless it must first have its exclusive key."""
    row.snapshot.pop("wakesAt", None)
    if (key := row.state.get("exclusive")) is None or row.holds:
        enqueue(row)
    else:
        _stand_in(row, "key:" + digest(row.server, key, row.state.get("held_above", {}).get(key)))
        row.snapshot["message"] = "Waiting for its turn."


def take_turn(row: JobRow) -> None:
    row.holds = row.awaits
    row.snapshot.pop("message", None)
    enqueue(row, first=True)


def release_key(row: JobRow) -> None:
    row.holds = None


def claim(row: JobRow, worker: str, lease: float, policy: HandlerPolicy, launch: str = "") -> None:
    _move(row, Place.HELD)
    row.worker = worker
    row.state["lease_until"] = row.now + lease
    if launch:
        row.state.setdefault("launch", launch)
    suspects.note_claim(row, policy)
    if row.ended:
        row.state["cleanups"] = row.state.get("cleanups", 0) + 1
        return
    row.state["recover"], row.state["cleanup"] = policy.recover, policy.cleanup or _was_promised_cleanup(row)
    if policy.takes_callbacks and not row.mailbox:
        row.mailbox = digest(row.state.setdefault("mailbox_secret", secrets.token_hex(16)))
    row.snapshot["attempt"] += 1
    row.snapshot.pop("message", None)
    if row.status == "pending":
        row.record("job.started", summary=policy.summary)


def _was_promised_cleanup(row: JobRow) -> bool:
    """By the code that accepted the job or ran it before, which may be newer than what runs it now."""
    return row.state.get("cleanup", False) or CLEANUP in row.state.get("terms", ())


def check_fence(row: JobRow, fence: int) -> None:
    if row.fence != fence:
        raise Fenced(row.id)


def renew(row: JobRow, fence: int, lease: float, suspects_wait: bool = False) -> None:
    """Extend a lease, however late, as long as nobody has taken the job."""
    check_fence(row, fence)
    row.state["lease_until"] = row.now + lease
    suspects.note_renewal(row, lease, suspects_wait=suspects_wait)


def end(row: JobRow, event_type: str, **fields: Any) -> None:
    row.record(event_type, **fields)
    _move(row, Place.NOWHERE)
    row.dedupe_key = row.cancel_by = None
    row.state.pop("deadline", None)
    row.state.pop("still_open", None)
    row.state.pop("maps", None)
    if row.state.get("has_secrets"):
        row.new_payloads["secrets"] = None
    if row.state.pop("cleanup", False) and row.status != "completed":
        enqueue(row, first=True)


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
    row.record("job.retrying", attempt=row.attempt + 1, code=code, message=message, retryAt=rfc3339(row.now + delay))
    if delay > 0:
        _sleep(row, delay)
    else:
        enqueue(row, first=code != "snoozed")


def hand_back(row: JobRow) -> None:
    """The worker is stopping gracefully, which costs the job nothing unless it may run only once."""
    if row.state["recover"]:
        run_again(row, "restarted", "The server is restarting.")
    else:
        message = "The server stopped while the job was running, and the job may run only once."
        fail(row, JobError("worker_lost", message, "Check what it had done before you start it again."))


def lose(row: JobRow, recover: int | None = None) -> None:
    """The worker died or fell silent."""
    losses = suspects.note_loss(row)
    close_in_place(row)
    if row.ended:
        finish_cleanup(row, "its worker was lost")
    elif row.cancel_by:
        end_canceled(row)
    elif losses <= (row.state["recover"] if recover is None else recover):
        run_again(row, "worker_lost", "The worker stopped answering.")
    else:
        message = f"The job lost its worker {'once' if losses == 1 else f'{losses} times'}, and will not run again."
        fail(row, JobError("worker_lost", message, "It may be crashing its process. Tell the server's operator."))


def lose_with(dead_worker: str, row: JobRow) -> None:
    if row.worker == dead_worker:
        lose(row)


def suspend(row: JobRow, outcome: Suspending) -> None:
    """Unless something has come since the run last looked: that would never wake the job."""
    if outcome.signals != row.state.get("signals", 0):
        enqueue(row, first=True)
        return
    _move(row, Place.SUSPENDED)
    row.state["suspension"] = outcome.suspension
    answers, rounds = row.state.get("answers", {}), row.state.get("rounds", {})
    if again := outcome.questions.keys() & answers.keys():
        row.state["rounds"] = rounds | {key: rounds.get(key, 1) + 1 for key in again}
        row.state["answers"] = {key: given for key, given in answers.items() if key not in again}
    earlier = row.state.pop("still_open", {})
    _show_wait(row, {key: opened(asked, row.now, earlier.get(key)) for key, asked in outcome.questions.items()})


def _own_questions(row: JobRow) -> dict[str, OpenQuestion]:
    return {key: asked for key, asked in row.state.get("questions", {}).items() if "job" not in asked}


def _show_wait(row: JobRow, questions: dict[str, OpenQuestion]) -> None:
    """A suspended job is `waiting` while it has a question, and else `running`."""
    if questions:
        row.state["questions"] = questions
        row.record("job.input_required", questions={key: as_shown(asked) for key, asked in questions.items()})
        return
    row.state.pop("questions", None)
    if row.status == "waiting":
        row.record("job.resumed")
    suspension = row.state["suspension"]
    until = rfc3339(suspension["until"]) if "until" in suspension else None
    row.record(
        "job.suspended",
        reason=suspension["reason"],
        message=tallies.in_words(row) or suspension["message"],
        until=until,
    )


def ask_in_place(row: JobRow, asked: Asked) -> None:
    """The job is `waiting`, and yet held. No key is used twice, so no answer reaches a later run."""
    row.state["asked_in_place"] = row.state.get("asked_in_place", 0) + 1
    key = key_in_place(row)
    row.state["answers"] = {other: given for other, given in row.state.get("answers", {}).items() if other != key}
    _show_wait(row, {key: opened(asked, row.now, None) | {"in_place": True}})


def key_in_place(row: JobRow) -> str:
    """Of the latest such question."""
    return f"question-{row.state['asked_in_place']}"


def close_in_place(row: JobRow) -> None:
    """Withdraw that question, or forget its answer."""
    if "asked_in_place" in row.state:
        row.state["answers"] = {**row.state.get("answers", {}), key_in_place(row): Answer()}
        if row.state.pop("questions", None):
            row.record("job.resumed")


def show_childrens_questions(row: JobRow, questions: dict[str, OpenQuestion]) -> None:
    if (questions := _own_questions(row) | questions) != row.state.get("questions", {}):
        _show_wait(row, questions)


def signal(row: JobRow, name: str) -> None:
    if not row.ended:
        row.state["signals"] = row.state.get("signals", 0) + 1
        if name in row.state.get("suspension", {}).get("signals", ()):
            wake(row)


def wake(row: JobRow) -> None:
    if questions := row.state.get("questions"):  # whoever is answering one must not be turned away
        row.state["still_open"] = questions
    if row.status == "waiting":
        row.record("job.resumed")
    enqueue(row, first=True)


def settle(row: JobRow, answers: dict[str, Answer]) -> None:
    """Close some of the job's own questions. The last of those that were asked together wakes it."""
    given = row.state["answers"] = {**row.state.get("answers", {}), **answers}
    if place_of(row) is Place.HELD and "questions" in row.state:
        del row.state["questions"]
        row.record("job.resumed")
        return
    if "still_open" in row.state:
        row.state["still_open"] = {key: asked for key, asked in row.state["still_open"].items() if key not in answers}
        signal(row, "")  # names no wait, so it only makes a run look again
        return
    sets = row.state.get("suspension", {}).get("answers", [list(row.state["questions"])])  # format 1 has no suspension
    row.state["questions"] = {key: asked for key, asked in row.state["questions"].items() if key not in answers}
    if any(all(key in given for key in keys) for keys in sets):
        wake(row)
    else:
        _show_wait(row, row.state["questions"])


def answer(row: JobRow, answers: Mapping[str, object], *, by_app: bool) -> None:
    """Settle questions on a locked row: all of `answers`, or none. A repeated answer changes nothing."""
    questions = row.state.get("questions") or row.state.get("still_open", {})
    settled: dict[str, Answer] = {}
    for key, value in answers.items():
        if row.ended or key in row.state.get("answers", {}) or key in row.state.get("passed_down", ()):
            continue
        checked = answer_to(questions, key, value, by_app=by_app)
        if child_id := questions[key].get("job"):
            row.for_children += ((child_id, questions[key]["key"], value),)
            row.state["passed_down"] = [*row.state.get("passed_down", [])[-PASSED_DOWN_KEPT:], key]
        else:
            settled[key] = checked
    if settled:
        settle(
            row, settled | withdrawn({key: asked for key, asked in questions.items() if "job" not in asked}, settled)
        )


def add_children(row: JobRow, spawn: Spawn) -> None:
    row.state["open_children"] = row.state.get("open_children", 0) + len(spawn.children)
    row.new_payloads.update(spawn.payloads)
    if spawn.tally:
        tallies.keep(row, spawn.wait, spawn.tally)
    tallies.count_active(row, spawn.wait, sum(child.line is None for child in spawn.children))


def count_end(row: JobRow, child: JobRow, *, was_active: bool) -> None:
    """A call comes out with its child. A map does with its last one, or with the first failure."""
    wait = child.state["wait"]
    tallies.count_active(row, wait, -was_active)
    if (tally := row.state.get("maps", {}).get(wait)) is None:
        signal(row, CHILDREN)
    elif "failed" in tally:
        return
    elif child.status != "completed" and tally["stops_at_failure"]:
        tallies.keep(row, wait, Tally(failed=child.id))
        signal(row, CHILDREN)
    else:
        tallies.keep(row, wait, tally | {"done": tally["done"] + 1})


def count_retired(row: JobRow, children: int) -> None:
    if left := row.state.pop("open_children", 0) - children:
        row.state["open_children"] = left


def report_maps(row: JobRow) -> None:
    """Record the count as progress, a thousand times for each map at most. Then close the maps that are done."""
    running = tallies.running(row)
    moved = {wait: tally for wait, tally in running.items() if tallies.thousandths(tally) != tally["told"]}
    if moved and row.status == "running":
        percentage = max(map(tallies.percentage, moved.values()))
        row.record(
            "job.progress",
            percentage=percentage,
            stage=row.snapshot.get("stage", "Working"),
            message=tallies.in_words(row),
        )
    for wait, tally in moved.items():
        tallies.keep(row, wait, tally | {"told": tallies.thousandths(tally)})
        if tally["done"] == tally["total"]:
            row.state["maps"] = {other: kept for other, kept in row.state["maps"].items() if other != wait}
            signal(row, CHILDREN)


def conclude(row: JobRow, policy: HandlerPolicy, outcome: Outcome) -> None:
    """Apply the outcome to the locked row of a job that this run still holds."""
    if row.ended:
        _conclude_cleanup(row, outcome)
        return
    if row.cancel_by and not isinstance(outcome, Returned | Failed):  # a handler that finished first wins
        end_canceled(row)
        return
    if isinstance(outcome, Failed | Crashed):
        row.new_payloads["traceback"] = outcome.traceback.encode()
    match outcome:
        case Returned(payloads, fields):
            row.new_payloads.update(payloads)
            row.state["sizes"] = {name: len(data) for name, data in payloads.items()}
            uri = policy.result_uri.replace("{jobId}", row.id)
            end(row, "job.completed", resultResourceId=uri, **fields)
        case Failed(error):
            end(row, "job.failed", **error)
        case Crashed():
            hint = "Starting it again may work. The server's operator can see the details."
            _retry_or_fail(row, policy, JobError("internal_error", "The job failed with an unexpected error.", hint))
        case TimedOut():
            message = f"The job ran for longer than its limit of {policy.timeout:g} s."
            _retry_or_fail(row, policy, JobError("timeout", message, "Start it again, with less to do if you can."))
        case Snoozed(seconds, message):
            run_again(row, "snoozed", message, max(seconds, 0))
        case Suspending():
            suspend(row, outcome)
        case HandedBack():
            hand_back(row)
        case Lost(recover):
            lose(row, recover)


def _retry_or_fail(row: JobRow, policy: HandlerPolicy, error: JobError) -> None:
    failures = row.state["failures"] = row.state.get("failures", 0) + 1
    if failures <= policy.retries:
        run_again(row, error.code, error.message, backoff(failures))
    else:
        fail(row, error)


def _conclude_cleanup(row: JobRow, outcome: Outcome) -> None:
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
        _sleep(row, 2.0 ** (tries - 1))
        return
    _move(row, Place.NOWHERE)
    if failure is not None:
        row.new_payloads["cleanup_failure"] = failure.encode()
        logger.error(
            "Gave up on the cleanup of %s after %d tries: %s", row.id, tries, failure, extra={"job_id": row.id}
        )


def postpone_cleanup(row: JobRow, seconds: float) -> None:
    """Run the cleanup later, at no cost to its tries."""
    row.state["cleanups"] -= 1
    _sleep(row, seconds)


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
    elif take_over and passed(state.get("lease_until")):
        lose(row)
    elif expired := [key for key, asked in _own_questions(row).items() if passed(asked["expires_at"])]:
        settle(row, {key: Answer(refusal="unanswered") for key in expired})
    elif passed(state.get("suspension", {}).get("until")):
        wake(row)


def _sleep(row: JobRow, seconds: float) -> None:
    _move(row, Place.ASLEEP)
    row.state["wake_at"] = row.now + seconds


def _stand_in(row: JobRow, line: str) -> None:
    _move(row, Place.IN_LINE)
    row.awaits = line


def _move(row: JobRow, to: Place) -> None:
    """Leave the present place. The caller then sets what marks the new one."""
    if to not in MOVES[place_of(row)]:
        raise IllegalTransition(f"A job that is {place_of(row).value} cannot become {to.value}")
    row.state.pop("questions", None)
    if row.state.pop("suspension", None) and not row.ended:  # as after a back-off, going on is no event of its own
        row.hide("waitingFor", "wakesAt", "message")
    row.fence += 1
    row.lane = row.queued_at = row.worker = row.awaits = None
    row.state.pop("lease_until", None)
    row.state.pop("wake_at", None)
    row.state.pop("writes", None)
    row.state.pop("lacked", None)
