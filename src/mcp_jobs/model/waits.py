"""What a job can wait for, as a handler and the ledger tell each other."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

WaitReason = Literal["sleep", "children", "message"]

CHILDREN = "children"
"""The signal that a call or a map has come out. A message's signal is the digest of its key."""

EXACT = "exact"
"""The name of the payload with a child's exact value, if its "result" would not give the parent that value."""

LONGEST_SLEEP = 1e9  # seconds: 30 years

LONGEST_REST = 2.0
"""Seconds for which a suspended handler may stay in memory. See `worker/resting.py`."""

LONG_WAIT = 600.0
"""Seconds. Nobody is kept waiting for a job that sleeps for longer: neither a model nor a background process."""


class Suspension(TypedDict, total=False):
    """What wakes a suspended job. Any of it does."""

    until: float
    signals: list[str]
    answers: list[list[str]]  # sets of question keys
    reason: WaitReason
    message: str


class Begun(NamedTuple):
    """What a wait's first call has fixed."""

    at: float
    until: float = 0.0
    fingerprint: str = ""  # of its children's tool and arguments
    is_whole: bool = True  # false while the children of a long map are being started
    limits: Sequence[float] = ()  # when the `asyncio.timeout`s around it run out, by the ledger's clock


class Tally(TypedDict, total=False):
    """How a map stands, on its parent's row."""

    total: int
    done: int
    concurrency: int
    active: int  # let through by `concurrency`, and not ended
    stops_at_failure: bool
    failed: str  # the child whose failure stopped the map
    percentages: list[float]  # the parent's, at the map's start and at its end
    told: int  # the thousandths that were done at the parent's last progress event
