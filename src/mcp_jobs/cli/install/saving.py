"""Replaces a settings file so that nothing is lost, whatever fails and whoever else is writing it."""

import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from mcp_jobs.cli.install.documents import Keys, LeftAlone
from mcp_jobs.ledger.drivers.location import default_path
from mcp_jobs.model.encoding import digest

BACKUPS_KEPT = 10  # of each file, besides the very first
LOCK_GOES_STALE = 10.0  # seconds, as in Claude Code
SETTLING_TIME = 0.05  # in which a write that a host had already begun shows itself


class ChangedMeanwhile(Exception):
    """Another program has written the file, and it holds what that wrote. Read it again."""


def data_folder() -> Path:
    return default_path("any").parent


def files_ever_changed() -> list[Path]:
    """Also those of other projects, and those that were given as --config."""
    return sorted(Path(os.fsdecode(origin.read_bytes())) for origin in data_folder().glob("backups/*/origin"))


class Backups:
    """One file's earlier versions. They hold its secrets, so they are private, and never in a project's folder."""

    def __init__(self, path: Path) -> None:
        self._path, self._name = path, path.name.lstrip(".")
        self._folder = data_folder() / "backups" / digest(ascii(os.path.realpath(path)))[:12]

    def add(self, content: bytes) -> Path:
        for folder in (self._folder.parents[1], self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        backup = self._folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{self._name}"
        _write_new(backup, content)
        (self._folder / "origin").write_bytes(os.fsencode(self._path))
        return backup

    def prune(self) -> None:
        with suppress(OSError):
            for old in sorted(self._folder.glob("*Z-*"))[1:-BACKUPS_KEPT]:
                old.unlink()

    def had_no_args(self, entry: Keys) -> bool:
        """A wrapped entry cannot show whether its `args` were empty or missing, so an empty file here says it."""
        return self._mark(entry).exists()

    def note_args(self, entry: Keys, *, are_missing: bool) -> None:
        if are_missing:
            self._mark(entry).touch()
        else:
            self._mark(entry).unlink(missing_ok=True)

    def _mark(self, entry: Keys) -> Path:
        return self._folder / f"no-args-{digest(ascii(entry))[:12]}"


def check_replaceable(path: Path) -> None:
    facts = path.stat()
    if not (facts.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise LeftAlone("It is read-only. Make it writable, and try again.")
    if facts.st_nlink > 1:
        raise LeftAlone(
            "It has a hard link, which would keep the old content. Use a symbolic link, or edit it by hand."
        )


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Claude Code holds the folder `FILE.lock` while it writes its settings. So do we, for every file."""
    lock, give_up_at = Path(f"{path}.lock"), time.monotonic() + 1.5 * LOCK_GOES_STALE
    while True:
        try:
            lock.mkdir()
            break
        except FileExistsError:
            with suppress(OSError):
                if time.time() - lock.stat().st_mtime > LOCK_GOES_STALE:
                    lock.rmdir()
            if time.monotonic() > give_up_at:
                raise LeftAlone(f"Another program holds {lock}. Close that, or delete the lock.") from None
            time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(OSError):
            lock.rmdir()


def replace(path: Path, old: bytes, new: bytes) -> None:
    """Puts `new` in one step where `old` is. A symbolic link stays, and its target is replaced."""
    target = path.resolve()
    draft, former = (target.with_name(f".mcp-jobs-{secrets.token_hex(6)}.{end}") for end in ("new", "old"))
    try:
        _write_new(draft, new)
        _copy_permissions(target, draft)
        with suppress(OSError):  # not every file system has hard links
            os.link(target, former)
        if target.read_bytes() != old or (former.exists() and not former.samefile(target)):
            raise ChangedMeanwhile
        draft.replace(target)
        time.sleep(SETTLING_TIME)
        if target.read_bytes() != new:
            raise ChangedMeanwhile
        if former.exists() and former.read_bytes() != old:  # a host had the old file open, and has written to that
            former.replace(target)
            raise ChangedMeanwhile
    finally:
        draft.unlink(missing_ok=True)
        former.unlink(missing_ok=True)


def _write_new(path: Path, content: bytes) -> None:
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink(missing_ok=True)
        raise


def _copy_permissions(source: Path, copy: Path) -> None:
    facts, ours = source.stat(), copy.stat()
    if sys.platform != "win32" and (facts.st_uid, facts.st_gid) != (ours.st_uid, ours.st_gid):
        os.chown(copy, facts.st_uid, facts.st_gid)
    shutil.copystat(source, copy)  # with extended attributes, which hold Linux's access lists
    os.utime(copy)  # or a host that watches the time would miss the change
