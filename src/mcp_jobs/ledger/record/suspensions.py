"""The transitions of a job that waits: its suspension, its questions and their answers, and what wakes it.

An answer stays in the row only until the handler has put it in its journal. A question is asked *in place* when the
handler waits for the answer in its slot, and the job is not suspended.
"""

from collections.abc import Iterable, Mapping

from mcp_jobs.ledger.record import tallies
from mcp_jobs.ledger.record.places import Place, enqueue, move, place_of
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.outcomes import Suspending
from mcp_jobs.model.questions import Answer, Answerer, Asked, OpenQuestion, answer_to, as_shown, opened, withdrawn
from mcp_jobs.model.wire import rfc3339

SETTLED_KEPT = 100
STEERING_SHOWN = 300  # characters of each unread text


def suspend(row: JobRow, outcome: Suspending) -> None:
    """Suspend the job, unless a signal has come since the attempt last looked. That signal would never wake it."""
    row.state["has_waited"] = True
    if outcome.signals != row.signals:
        enqueue(row, first=True)
        return
    move(row, Place.SUSPENDED)
    row.state["suspension"] = outcome.suspension
    answers, settled, rounds = row.answers, row.state.get("settled", []), row.state.get("rounds", {})
    if again := outcome.questions.keys() & {*answers, *settled}:
        row.state["rounds"] = rounds | {key: rounds.get(key, 1) + 1 for key in again}
        row.state["answers"] = {key: given for key, given in answers.items() if key not in again}
        row.state["settled"] = [key for key in settled if key not in again]
    earlier = row.state.pop("still_open", {})
    questions = {key: opened(asked, row.now, earlier.get(key)) for key, asked in outcome.questions.items()}
    _show_wait(row, questions, ends_attempt=True)


def own_questions(row: JobRow) -> dict[str, OpenQuestion]:
    """The open questions that the job asked itself. A parent also shows its children's, which name their `job`."""
    return {key: asked for key, asked in row.questions.items() if "job" not in asked}


def _show_wait(row: JobRow, questions: dict[str, OpenQuestion], *, ends_attempt: bool = False) -> None:
    """A suspended job is `waiting` while it has a question, and else `running`."""
    if questions:
        row.state["questions"] = questions
        shown = {key: as_shown(asked) for key, asked in questions.items()}
        row.record("job.input_required", ends_attempt=ends_attempt, questions=shown)
        return
    row.state.pop("questions", None)
    if row.status == "waiting":
        row.record("job.resumed")
    if (suspension := row.state.get("suspension")) is None:  # a busy root, whose children no longer ask
        return
    fields = {"message": suspension["message"], **tallies.as_shown(row)}
    until = rfc3339(suspension["until"]) if "until" in suspension else None
    row.record("job.suspended", ends_attempt=ends_attempt, reason=suspension["reason"], until=until, **fields)


def show_childrens_questions(row: JobRow, questions: dict[str, OpenQuestion]) -> None:
    if (questions := own_questions(row) | questions) != row.questions:
        _show_wait(row, questions)


def may_show_childrens_questions(row: JobRow) -> bool:
    """A root that is about to be suspended shows them only then, so that they are announced once."""
    return place_of(row) is Place.SUSPENDED or ("is_busy" in row.state and not own_questions(row))


def shows_only_childrens_questions(row: JobRow) -> bool:
    return bool(row.questions) and not own_questions(row)


def put_questions_aside(row: JobRow) -> None:
    """Let a busy root record an event, which a job that is `waiting` cannot. `family.py` shows the questions again."""
    if shows_only_childrens_questions(row):
        row.state["still_open"] = row.state.get("still_open", {}) | row.state.pop("questions")
        row.record("job.resumed")


def ask_in_place(row: JobRow, asked: Asked) -> None:
    """Open a question while the worker keeps the job. Its key is new, so a later attempt gets no old answer."""
    row.state["asked_in_place"] = row.asked_in_place + 1
    key = _key_in_place(row)
    row.state["answers"] = {other: given for other, given in row.answers.items() if other != key}
    if row.state.get("host_has_forms"):  # such a host shows a plain tool's question to the user, and not to the model
        asked = asked._replace(by="user")
    _show_wait(row, {key: opened(asked, row.now, None) | {"in_place": True}})


def answer_in_place(row: JobRow) -> Answer | None:
    """The answer to the latest question that was asked in place."""
    return row.answers.get(_key_in_place(row))


def close_in_place(row: JobRow) -> None:
    """Withdraw the latest question that was asked in place, or forget its answer."""
    if row.asked_in_place:
        forget_answers(row, [_key_in_place(row)])
        if row.state.pop("questions", None):
            row.record("job.resumed")


def _key_in_place(row: JobRow) -> str:
    return f"question-{row.asked_in_place}"


def signal(row: JobRow, name: str) -> None:
    """Count a message or a change among the job's children, and wake the job if it waits for `name`."""
    if not row.ended:
        row.state["signals"] = row.signals + 1
        if name in row.state.get("suspension", {}).get("signals", ()):
            wake(row)


def wake(row: JobRow) -> None:
    if questions := row.questions:  # someone may be answering one of them, and must not be turned away
        row.state["still_open"] = questions
    row.record("job.resumed")
    enqueue(row, first=True)


def settle(row: JobRow, answers: dict[str, Answer]) -> None:
    """Store answers to the job's own questions. The job wakes once all that one wait asked are answered."""
    given = row.state["answers"] = {**row.answers, **{key: each | {"at": row.now} for key, each in answers.items()}}
    if place_of(row) is Place.HELD and answers.keys() & row.questions:
        del row.state["questions"]
        row.record("job.resumed")
        return
    if "still_open" in row.state:
        row.state["still_open"] = {key: asked for key, asked in row.state["still_open"].items() if key not in answers}
        signal(row, "")  # no wait has this name, so it only makes a running attempt read the answers again
        return
    row.state["questions"] = {key: asked for key, asked in row.questions.items() if key not in answers}
    if any(all(key in given for key in keys) for keys in row.state["suspension"]["answers"]):
        wake(row)
    else:
        _show_wait(row, row.state["questions"])


def answer(row: JobRow, answers: Mapping[str, object], *, by: Answerer) -> None:
    """Settle questions on a locked row: all of `answers`, or none. A repeated answer changes nothing."""
    questions = row.state.get("still_open", {}) | row.questions
    settled: dict[str, Answer] = {}
    for key, value in answers.items():
        if row.ended or is_settled(row, key):
            continue
        checked = answer_to(questions, key, value, by=by)
        if child_id := questions[key].get("job"):
            row.for_children += ((child_id, questions[key]["key"], value),)
            forget_answers(row, [key])
        else:
            settled[key] = checked
    if settled:
        own = {key: asked for key, asked in questions.items() if "job" not in asked}
        settle(row, settled | withdrawn(own, settled))


def is_settled(row: JobRow, key: str) -> bool:
    return key in row.answers or key in row.state.get("settled", ())


def forget_answers(row: JobRow, keys: Iterable[str]) -> None:
    """Drop answers that the journal or a child now has. The latest keys stay, so that a repeat is recognised."""
    gone = dict.fromkeys(keys)
    row.state["answers"] = {key: given for key, given in row.answers.items() if key not in gone}
    row.state["settled"] = [*(key for key in row.state.get("settled", [])[-SETTLED_KEPT:] if key not in gone), *gone]


def note_steering(row: JobRow, position: int, text: str) -> None:
    shown = text if len(text) <= STEERING_SHOWN else text[:STEERING_SHOWN] + "…"
    row.state["steering"] = [*row.state.get("steering", ()), (position, shown)]


def note_steering_read(row: JobRow, last: int) -> None:
    row.state["steering"] = [(position, text) for position, text in row.state.get("steering", ()) if position > last]


def hand_over(row: JobRow) -> None:
    """Note that the job's MCP task has ended with a question, because its client cannot show forms."""
    row.state["handed_over"] = True
