"""The lock that a SQLite ledger's writers hold.

SQLite before 3.51.3 can lose a write when two connections write and checkpoint at once. This is the lock that
filelock's `FileLock` takes, without that class's bookkeeping, which costs a quarter of a small commit.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import Timeout, lock_descriptor, unlock_descriptor

POLL_INTERVAL = 0.001
REWRITE_BEAT, LONGEST_SILENCE = 0.5, 10.0  # seconds; a rewrite that is silent for longer has died or is frozen

_open: set[int] = set()


@contextmanager
def write_lock(path: str, timeout: float, poll_interval: float) -> Iterator[None]:
    """Keeps other writers out, or raises `Timeout`. It waits for a rewrite, however long that takes."""
    _close_in_forks()
    deadline = time.monotonic() + timeout
    _open.add(descriptor := os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    try:
        while not lock_descriptor(descriptor, blocking=False):
            if time.monotonic() >= deadline and not was_rewritten_within(path, LONGEST_SILENCE):
                raise Timeout(path)
            time.sleep(poll_interval)
        try:
            yield
        finally:
            unlock_descriptor(descriptor)
    finally:
        _open.discard(descriptor)
        os.close(descriptor)


@contextmanager
def lock_for_rewrite(path: str, timeout: float) -> Iterator[None]:
    """For work that takes as long as the ledger is large. It keeps touching a file, which tells the others to wait."""
    sign, done = _sign_of_rewrite(path), threading.Event()

    def beat() -> None:
        with suppress(OSError):
            while not done.wait(REWRITE_BEAT):
                sign.touch(0o600)

    with write_lock(path, timeout, POLL_INTERVAL):
        threading.Thread(target=beat, name="mcp-jobs-rewrite", daemon=True).start()
        try:
            yield
        finally:
            done.set()


def was_rewritten_within(path: str, seconds: float) -> bool:
    with suppress(OSError):
        return abs(time.time() - _sign_of_rewrite(path).stat().st_mtime) < seconds
    return False


def _sign_of_rewrite(path: str) -> Path:
    return Path(path).with_suffix(".rewritten")


@cache
def _close_in_forks() -> None:
    """A fork would keep the lock after its parent was killed."""

    def close_all() -> None:
        while _open:
            os.close(_open.pop())

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=close_all)
