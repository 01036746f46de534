"""A job's journal: the numbered list of what its handler has seen, as the handler and the ledger exchange it.

Each call of a step or a wait gets one entry when it ends. A later attempt hands the entries out again, in their order.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

Kind = Literal["step", "wait", "answer", "cleanup"]
"""A `cleanup` entry is a step of the job's cleanup, which a retry does not keep."""

Ending = Literal["finished", "failed", "canceled"]


class Piece(NamedTuple):
    """Text that a step wrote with nothing else in between."""

    key: str
    number: int  # rises over all of a job's attempts
    offset: int
    text: str
    repeats: int | None  # the piece of an inner step, finished in an earlier attempt, that this one stands for


class Traces(TypedDict, total=False):
    """What a call did beside returning its value. An attempt that skips the call must know it."""

    pieces: Sequence[Piece]
    drafts: dict[str, int]  # by a file's name, how many attachments from outside any step it replaced
    steered: int  # the position of the last steering message that it returned
    questions: list[str]  # the keys of the answers that it took
    by_app: bool  # one of those answers could be given only in the app
    within: str  # a digest of the key of the step inside which it ran
    arguments: str  # a digest of a step's arguments, if they are plain data


class Order(TypedDict, total=False):
    """What was so when a call ended, and must be so again before a later attempt is given its entry."""

    follows: str  # the key of the same task's previous call, or "" for the handler's first
    after: str  # the key of a call that had begun
    began_before: int  # the position of an entry that was handed out only after this call had begun
    at_rest: bool  # no task of the handler could go on by itself
    before: int  # the position of an entry that was stored earlier than this one, but seen later


class Entry(NamedTuple):
    position: int
    kind: Kind
    key: str
    ending: Ending
    started_at: float
    ended_at: float
    value: bytes = b"null"
    """As the codec stores it. For a failure, the JSON of the exception."""
    traces: Traces | None = None
    order: Order | None = None
    """None if the entry has no place in the order, and is handed out as soon as it is asked for."""


class EarlierReports(NamedTuple):
    """What a job's earlier attempts have reported, in order, so that a later one says nothing twice."""

    partials: list[str]  # the subjects of their events
    lines: list[str]  # the same for logs and warnings
    progress: list[tuple[str, str | None, str]]  # the stage, message and subject of the latest reports


class JournalChange(NamedTuple):
    """One write to a journal. It is safe to repeat."""

    added: Sequence[Entry] = ()
    unordered: Sequence[int] = ()
    """The positions of entries that lose their place in the order."""
    dropped: Sequence[int] = ()
