"""The files of a SQLite ledger: that they are still the ones that were opened, and that the disk has room for them.

A commit goes to the write-ahead log, and a later checkpoint copies it into the main file. If that file then cannot
grow, the log can never be emptied, and not even a deletion can be written. So room for the copy is set aside before
each commit, in a file of its own, together with a margin in which retention can work.
"""

import errno
import os
import sys
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from mcp_jobs.ledger.drivers.sqlite.write_lock import POLL_INTERVAL, lock_for_rewrite, was_rewritten_within, write_lock
from mcp_jobs.model.errors import LedgerError

MARGIN = 512 * 1024  # enough for the smallest step of a sweep
LARGE = 16 * MARGIN  # twice what the log holds between SQLite's own checkpoints


class SqliteFiles:
    """Whoever changes the reserve holds the ledger's lock."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._log = Path(f"{path}-wal")
        self._reserve = Path(f"{path}.reserve")
        self._lock = f"{path}.lock"
        self._opened: dict[Path, os.stat_result] = {}

    def locked(self, timeout: float, poll_interval: float = POLL_INTERVAL) -> AbstractContextManager[None]:
        return write_lock(self._lock, timeout, poll_interval)

    def rewriting(self, timeout: float) -> AbstractContextManager[None]:
        return lock_for_rewrite(self._lock, timeout)

    def was_rewritten_within(self, seconds: float) -> bool:
        return was_rewritten_within(self._lock, seconds)

    def check_main(self) -> None:
        """SQLite goes on writing to a file that has lost its name, and nobody could ever read that."""
        self._check(self._path)

    def check_log(self) -> None:
        self._check(self._log)

    def forget_log(self) -> None:
        """The last connection to close removes it."""
        self._opened.pop(self._log, None)

    def reserve_for(self, size: int, *, for_new_jobs: bool) -> bool:
        """Make sure that the main file can grow to `size` bytes. Returns whether that took much room.

        New jobs are refused one margin sooner, so that those which were accepted can still end, and then expire.
        """
        growth = size - self._path.stat().st_size
        if growth <= 0:
            return False
        if size > _largest_file():
            raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))
        return self._hold(growth + MARGIN * (2 if for_new_jobs else 1)) > LARGE

    def release(self) -> None:
        with suppress(FileNotFoundError):
            os.truncate(self._reserve, 0)

    def restore_margin(self) -> None:
        """Before another program takes the room."""
        with suppress(OSError):
            self._hold(MARGIN)

    def _hold(self, size: int) -> int:
        """Returns by how much the reserve grew."""
        with suppress(FileNotFoundError):
            if self._reserve.stat().st_size >= size:
                return 0
        self._reserve.touch(0o600)
        with self._reserve.open("ab", buffering=0) as reserve:
            held = reserve.tell()
            while reserve.tell() < min(size, _largest_file()):
                reserve.write(bytes(MARGIN // 4))
            return reserve.tell() - held

    def _check(self, path: Path) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            found = path.stat()
            if os.path.samestat(found, self._opened.setdefault(path, found)):
                return
        if path in self._opened:
            message = f"The ledger's file {path.name} was deleted, moved or replaced while the server ran."
            hint = f"Move it back, or restart the server. With a new {self._path.name}, first delete {self._log.name}."
            raise LedgerError(message, hint)


def _largest_file() -> float:
    """A limit that `ulimit -f` sets for each file, however much room the disk has."""
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_FSIZE)[0]) != resource.RLIM_INFINITY:
            return limit
    return float("inf")
