"""The fields of a row's `state`, grouped by the module that changes them."""

from typing import Any, Literal, TypedDict

from mcp_jobs.model.files import Source
from mcp_jobs.model.outcomes import Cause
from mcp_jobs.model.questions import Answer, OpenQuestion
from mcp_jobs.model.waits import Suspension, Tally

NEVER = 1e18
_TIMES = ("lease_until", "wake_at", "deadline", "overrun_until")


class Trial(TypedDict):
    """An attempt that follows a loss. `suspects.py` has the rules."""

    since: float
    lenient: bool  # under the default `recover`
    excused: bool  # its loss would not count


class JobState(TypedDict, total=False):
    """What the ledger keeps about a job that no client sees and no statement filters by. It stays small."""

    # Fixed by its start, in `starts.py`.
    fingerprint: str  # of the arguments, to tell a repeated start from a reused key
    secret_mark: tuple[str, str]  # the same for its secrets: the name of a key, and a MAC under that
    stamps: str  # the same for the sizes and times of the local files among them
    caller: Literal["stdio", "other"]  # how it came, if an MCP caller started it
    host_has_forms: bool
    folder: str  # the only working folder in which the job may run
    environment: str  # the same for the environment, until the operator has another adopt it
    unanswered: bool  # no call has been answered with the job yet, so a repeat is a retry
    launch: str  # the launch whose processes run the job
    priority: int  # among its owner's queued jobs of its tool, the highest goes first
    terms: list[str]  # what code must know to run it
    exclusive: str  # the key's text
    adopted: bool  # its work was under way before it, as under `wrap`, and its arguments were never stored
    has_secrets: bool  # stays after they are erased
    trace: dict[str, str]  # the W3C trace context of the start
    deadline: float
    time_allowed: float  # the deadline's length, which a retry gets afresh
    retry_of: str  # the job that this one retries, which may itself be a retry
    redone_from: str  # the digest of the step from which that was retried
    origin: str  # what its step keys derive from, if not from its id
    earlier_origins: list[tuple[int, str]]  # the same for the steps that a retry kept, up to a position each
    # Its way through the places, in `lifecycle.py`.
    lacked: list[str]  # the terms for which it was set aside
    lease_until: float
    wake_at: float
    pause: str  # why it is asleep between two attempts
    writes: int  # of the current attempt, so that a write whose outcome was unknown can be repeated
    overrun_until: float  # until when a handler that has lost its claim counts as still running
    cancel_reason: str
    recover: int
    has_no_steps: bool  # so `recover` is 0, though the tool did not set it
    failures: int
    cleanup: bool  # a cleanup is owed if the job fails or is canceled
    cleanups: int
    cause: Cause  # of the latest attempt that raised
    # Losses of its worker, in `suspects.py`.
    losses: int
    strikes: int  # losses since the last sign of health
    trial: Trial
    # Waits, in `suspensions.py`.
    suspension: Suspension
    has_waited: bool  # its latest attempt ended in a wait
    signals: int  # counts what may wake the job, so that an attempt is not suspended past something it has not seen
    questions: dict[str, OpenQuestion]
    still_open: dict[str, OpenQuestion]  # the questions of a job that something else has woken
    answers: dict[str, Answer]  # those that are not in the journal yet
    settled: list[str]  # the latest questions whose answers have left the row
    rounds: dict[str, int]  # how often a question has been asked, if more than once
    asked_in_place: int  # how many questions its handler has waited for without leaving its slot
    handed_over: bool  # its task has ended with a question, for clients that have no forms
    steering: list[tuple[int, str]]  # the position and the start of each text that its handler has not read
    mailbox_secret: str
    # What it has made.
    stages: list[str]
    has_commands: bool  # a command of `job.run` has printed something
    has_partials: bool
    has_text: bool
    has_steps: bool
    sizes: dict[str, int]  # of the result's payloads, in bytes
    sealed_sizes: dict[str, int]  # the same for the payloads inside a result that is encrypted
    # Files, in `files.py`.
    links: str  # what their URIs begin with, if the caller's transport says
    file_totals: tuple[int, int]  # their count and their bytes. Once this is there, the job holds its folder
    to_copy: dict[str, Source]  # the inputs that are not yet in the store
    # Of a parent, in `tallies.py` and `family.py`.
    open_children: int  # those that have not retired
    maps: dict[str, Tally]
    is_busy: bool  # a root that has worked beside its children for so long that their questions must not wait for it
    descendants: int  # only of a root
    # Of a child.
    ancestors: list[str]  # from the root down
    lineage: str  # the same for the child that a retry of the root would start in its place
    kept_by: int  # the root, if that is a retry and may have such children's results
    wait: str  # the parent's call or map that made it
    held_above: dict[str, str]  # for each key that an ancestor holds, the nearest such ancestor


def times_in(state: JobState, *, ended: bool) -> list[float | None]:
    """The moments at which something falls due."""
    times: list[Any] = [*map(state.get, _TIMES)]
    if ended and "open_children" in state:
        times.append(NEVER)  # retention spares any job that has a due time
    if "questions" in state:
        times += [question["expires_at"] for question in state["questions"].values() if "job" not in question]
    if "suspension" in state:
        times.append(state["suspension"].get("until"))
    return times
