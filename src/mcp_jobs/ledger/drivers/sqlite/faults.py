"""What SQLite's errors and the file system's mean for a ledger."""

import errno
import sqlite3
from pathlib import Path

from filelock import Timeout

from mcp_jobs.ledger.database import NoRoom, Refused
from mcp_jobs.model.errors import LedgerError

_LOCKED = ("is locked by another process", "Try again. If it lasts, wake or end the process that holds the ledger.")
_DAMAGED = ("is damaged, or is not a ledger", "Restore the file from a backup, or move it away to start afresh.")
_FORBIDDEN = ("cannot be written", "Give the server write access to the file and its folder, or set `ledger`.")
_FULL = ("is on a full disk", "Free some space, then try again.")
_REFUSED = ("refused a statement", "Check that the file holds only a ledger.")
_FAULTS = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": ("met a disk error", "Check that the disk works and is not full, then try again."),
    "SQLITE_READONLY": ("is read-only", _FORBIDDEN[1]),
    "SQLITE_CANTOPEN": _FORBIDDEN,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
}


def lacks_room(error: sqlite3.Error | OSError) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    # SQLite reports a quota, and a log's index that cannot grow, as errors of the disk.
    return _name_of(error) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMOPEN", "SQLITE_IOERR_SHMSIZE")


def explain(error: sqlite3.Error | OSError, path: Path) -> LedgerError:
    if isinstance(error, OSError):
        fault = _LOCKED if isinstance(error, Timeout) else _FULL if lacks_room(error) else _FORBIDDEN
        detail = error.strerror or "timed out"
    else:
        fault, detail = _FAULTS.get("_".join(_name_of(error).split("_")[:2]), _REFUSED), str(error)
    cause, hint = fault
    kind = NoRoom if lacks_room(error) else Refused if fault is _REFUSED else LedgerError
    return kind(f"The ledger {path.name} {cause} ({detail}).", hint)


def _name_of(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
