"""Carries out `install` or `uninstall` on one settings file."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from mcp_jobs.cli.install import saving
from mcp_jobs.cli.install.documents import Document, LeftAlone
from mcp_jobs.cli.install.entries import Edit, Entry, apply, entries_in
from mcp_jobs.cli.install.hosts import SettingsFile
from mcp_jobs.cli.install.saving import Backups, ChangedMeanwhile
from mcp_jobs.ledger.drivers.location import default_path
from mcp_jobs.ledger.drivers.titles import set_title

TRIES = 20  # while a host keeps writing the file
PAUSE = 0.05


@dataclass(frozen=True)
class Request:
    names: list[str]
    """If there are none, all servers are meant."""
    edit: Callable[[Entry, Backups], Edit | None]
    in_projects: bool
    is_dry_run: bool


@dataclass
class Outcome:
    file: SettingsFile
    others: list[str] = field(default_factory=list)
    """The names of the servers that were not asked for."""
    edits: list[Edit] = field(default_factory=list)
    already_done: list[Entry] = field(default_factory=list)
    refused: list[tuple[Entry, str]] = field(default_factory=list)
    backup: Path | None = None
    fault: str | None = None
    """Why the file could not be read or, if there are `edits`, written."""


def read(file: SettingsFile) -> tuple[bytes, Document]:
    """A file that cannot be parsed is read again, as a host may be in the middle of writing it."""
    content = None
    for _ in range(TRIES):
        before, content = content, _content_of(file.path)
        try:
            if content or content == before:
                return content, Document.read(file.path, content)
        except LeftAlone:
            if content == before:
                raise
        time.sleep(PAUSE)
    raise LeftAlone("Another program keeps writing it. Close its host, and try again.")


def _content_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise LeftAlone(f"It cannot be read ({error.strerror}).") from None


def change(file: SettingsFile, request: Request) -> Outcome:
    outcome, backups = Outcome(file), Backups(file.path)
    try:
        for _ in range(TRIES):
            old, document = read(file)
            planned = _plan(file, document, request, backups)
            if outcome.backup and not planned.edits:
                return outcome  # the host's write came after ours, and has kept it
            outcome = planned
            if not outcome.edits:
                return outcome
            new = apply(file.path, document, outcome.edits)
            try:
                _save(outcome, old, new, backups, request.is_dry_run)
                return outcome
            except ChangedMeanwhile:
                time.sleep(PAUSE)
        outcome.fault = "Another program keeps writing it. Close its host, and try again."
    except LeftAlone as reason:
        outcome.fault = str(reason)
    except OSError as error:
        what = "It" if outcome.backup else "Its backup or its lock"
        outcome.fault = f"{what} cannot be written ({error.strerror}). Correct that, and try again."
    finally:
        if outcome.backup:
            backups.prune()
    return outcome


def _plan(file: SettingsFile, document: Document, request: Request, backups: Backups) -> Outcome:
    outcome = Outcome(file)
    for entry in entries_in(document):
        if request.names and entry.name not in request.names:
            outcome.others.append(entry.name)
            continue
        try:
            if not (edit := request.edit(entry, backups)):
                outcome.already_done.append(entry)
            elif file.is_shared and not request.in_projects:
                raise LeftAlone("The file is a project's, so other people may use it too. Give --project to change it.")
            else:
                outcome.edits.append(edit)
        except LeftAlone as reason:
            outcome.refused.append((entry, str(reason)))
    return outcome


def _save(outcome: Outcome, old: bytes, new: bytes, backups: Backups, is_dry_run: bool) -> None:
    path = outcome.file.path
    if is_dry_run:
        return saving.check_replaceable(path)
    with saving.locked(path):
        saving.check_replaceable(path)
        outcome.backup = backups.add(old)
        for entry, _, _ in outcome.edits:
            set_title(default_path(entry.name), entry.name)
            if not entry.is_wrapped:
                backups.note_args(entry.keys, are_missing=entry.lacks_args)
        return saving.replace(path, old, new)
