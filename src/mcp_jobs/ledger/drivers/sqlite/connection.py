"""A connection whose claim on the ledger's files outlasts whatever else this process does with them.

SQLite tells other processes that a database is in use by two POSIX locks. A process loses all its POSIX locks on a file
when it closes any descriptor of that file, as a handler does that searches or backs up the home folder. The next
process to use the ledger would then take itself for the only one, and delete the write-ahead log under us.

So we hold the same two locks once more, as "open file description" locks, which only their own descriptor releases.
"""

import os
import sqlite3
import struct
import sys
import threading
from collections import Counter
from contextlib import suppress

# By the file's suffix, the first byte and the length of its lock: https://sqlite.org/walformat.html#locks
_IN_USE = {"": (0x4000_0002, 510), "-shm": (128, 1)}

FileId = tuple[int, int]

# Connections share one descriptor for each file, since closing a second one would drop the locks of a transaction.
_descriptors: dict[FileId, int] = {}
_users: Counter[FileId] = Counter()
_changing = threading.Lock()


class Connection(sqlite3.Connection):
    _held: tuple[FileId, ...] = ()

    def hold_files(self) -> None:
        """Does nothing until the database is in WAL mode, as the change of mode needs the file to itself."""
        if self._held or sys.platform not in ("linux", "darwin"):  # Windows' locks belong to their handle anyway
            return
        if self.execute("PRAGMA journal_mode").fetchall() != [("wal",)]:
            return
        [(path,)] = self.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'")
        with _changing, suppress(OSError):  # on a file system without such locks, SQLite's own must do
            for suffix, (start, length) in _IN_USE.items():
                self._held += (_hold(os.fsdecode(path) + suffix, start, length),)

    def close(self) -> None:
        # Ours go first: SQLite tidies the log away only if it finds no other lock.
        with _changing:
            for file in self._held:
                _users[file] -= 1
                if not _users[file]:
                    del _users[file]
                    os.close(_descriptors.pop(file))
            self._held = ()
        super().close()


def _hold(path: str, start: int, length: int) -> FileId:
    found = os.stat(path)  # noqa: PTH116
    if (file := (found.st_dev, found.st_ino)) not in _descriptors:
        _descriptors[file] = os.open(path, os.O_RDONLY)
        with suppress(OSError):  # the descriptor stays open even then, as closing it would drop SQLite's locks
            _lock_for_reading(_descriptors[file], start, length)
    _users[file] += 1
    return file


def _lock_for_reading(descriptor: int, start: int, length: int) -> None:
    """The two systems order the fields of `struct flock` differently."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi0q", fcntl.F_RDLCK, os.SEEK_SET, start, length, 0))
    elif sys.platform == "darwin":
        import fcntl

        command = 90  # F_OFD_SETLK, which only some builds of Python name
        fcntl.fcntl(descriptor, command, struct.pack("qqihh", start, length, 0, fcntl.F_RDLCK, os.SEEK_SET))
