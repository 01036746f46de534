"""The rules of a handler that the ledger applies to its jobs."""

import random
from typing import NamedTuple

LONGEST_BACKOFF = 3600.0
CLEANUP = "a cleanup"
"""Stands among a handler's terms, if it has one."""


class HandlerPolicy(NamedTuple):
    summary: str
    recover: int
    cleanup: bool
    concurrency: int | None
    retries: int = 0
    timeout: float | None = None
    result_uri: str = ""
    lenient: bool = False
    """Whether a new step clears the count of losses, as it does under the default `recover`."""
    has_no_steps: bool = False
    """Whether a job that is no child runs at most once, since nothing says that its effects may be repeated."""
    takes_callbacks: bool = False
    terms: frozenset[str] = frozenset()  # `ledger/queue/editions.py` says what these two are for
    edition: str = ""


def backoff(failures: int) -> float:
    """About 1, 2, 4, … seconds, jittered so that jobs which failed together do not return together."""
    return min(2.0 ** min(failures - 1, 12), LONGEST_BACKOFF) * random.uniform(1, 1.25)
