"""The rules of a handler that the ledger applies to its jobs."""

import random
from typing import NamedTuple

LONGEST_BACKOFF = 3600.0
CLEANUP = "a cleanup"
"""The term of a handler that has a cleanup. Its other terms are the names of its parameters."""


class HandlerPolicy(NamedTuple):
    summary: str
    recover: int
    cleanup: bool
    concurrency: int | None
    retries: int = 0
    timeout: float | None = None
    result_uri: str = ""
    lenient: bool = False
    """Whether each new step resets the count of lost workers, as it does unless the tool sets `recover`."""
    has_no_steps: bool = False
    """Whether the handler takes no `Job`, and is not declared safe to repeat. Its job then runs at most once.

    A child is the exception, since it counts as a step of its parent.
    """
    takes_callbacks: bool = False
    terms: frozenset[str] = frozenset()  # see `ledger/queue/eligibility.py` for this and `edition`
    edition: str = ""


def backoff(failures: int) -> float:
    """About 1, 2, 4, … seconds, jittered so that jobs which failed together do not return together."""
    return min(2.0 ** min(failures - 1, 12), LONGEST_BACKOFF) * random.uniform(1, 1.25)
