"""The lock that a SQLite ledger's writers hold.

SQLite before 3.51.3 can lose a write when two connections write and checkpoint at once. This is the lock that
filelock's `FileLock` takes, without that class's bookkeeping, which costs a quarter of a small commit.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from filelock import Timeout, lock_descriptor, unlock_descriptor

_open: set[int] = set()


@contextmanager
def write_lock(path: str, timeout: float, poll_interval: float) -> Iterator[None]:
    """Keeps other writers out, or raises `Timeout`."""
    _close_in_forks()
    deadline = time.monotonic() + timeout
    _open.add(descriptor := os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    try:
        while not lock_descriptor(descriptor, blocking=False):
            if time.monotonic() >= deadline:
                raise Timeout(path)
            time.sleep(poll_interval)
        try:
            yield
        finally:
            unlock_descriptor(descriptor)
    finally:
        _open.discard(descriptor)
        os.close(descriptor)


@cache
def _close_in_forks() -> None:
    """A fork would keep the lock after its parent was killed."""

    def close_all() -> None:
        while _open:
            os.close(_open.pop())

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=close_all)
