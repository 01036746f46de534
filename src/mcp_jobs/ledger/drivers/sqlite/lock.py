"""One writer at a time: SQLite before 3.51.3 can lose a write when two connections write and checkpoint at once."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock

if sys.platform != "win32":
    import fcntl

_open_descriptors: set[int] = set()


class WriteLock:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = FileLock(path, mode=0o600, thread_local=False, preserve_lock_file=True)

    @contextmanager
    def held(self, timeout: float, poll_interval: float = 0.001) -> Iterator[None]:
        """Raises filelock's `Timeout`."""
        with ExitStack() as held:
            if not self._take_if_free(held):
                held.close()
                held.enter_context(self._lock.acquire(timeout, poll_interval=poll_interval))
            yield

    def _take_if_free(self, held: ExitStack) -> bool:
        """The same lock as filelock's, whose bookkeeping would add a sixth to a small commit."""
        if sys.platform == "win32":
            return False
        try:
            _open_descriptors.add(descriptor := os.open(self._path, os.O_RDWR | os.O_NOFOLLOW))
            held.callback(_close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
            return os.fstat(descriptor).st_nlink > 0  # nobody else would find a file that was just removed
        except OSError:
            return False


def _close(descriptor: int) -> None:
    _open_descriptors.remove(descriptor)
    os.close(descriptor)


def _close_in_fork() -> None:
    """Else a handler's forked process would keep the lock of a server that is killed in mid-commit."""
    for descriptor in [*_open_descriptors]:
        _close(descriptor)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_in_fork)
