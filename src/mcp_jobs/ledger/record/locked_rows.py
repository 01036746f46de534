"""The rows that one transaction has locked, with the changes to them that it has yet to write."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mcp_jobs.ledger.database import Row, Transaction
from mcp_jobs.ledger.record.row import CHANGING_COLUMNS, COLUMNS, FIXED_COLUMNS, JobRow, ListedFile, NewEvent
from mcp_jobs.model.errors import not_found
from mcp_jobs.model.journal import JournalChange

_STORED = f"{FIXED_COLUMNS}, {CHANGING_COLUMNS}"
_PLACES = ", ".join(f"${n}" for n, _ in enumerate(_STORED.split(", "), 1))
_ASSIGNMENTS = ", ".join(f"{name} = excluded.{name}" for name in CHANGING_COLUMNS.split(", "))

# Oldest first, so parents before their children. The sum keeps a planner from walking the whole table in that order.
LOCK_JOBS = f"SELECT {COLUMNS} FROM jobs WHERE id = ANY($1) ORDER BY number + 0 FOR UPDATE"
SAVE_JOB = f"INSERT INTO jobs ({_STORED}) VALUES ({_PLACES}) ON CONFLICT (number) DO UPDATE SET {_ASSIGNMENTS}"


class Move(NamedTuple):
    before: JobRow
    after: JobRow


class LockedRows:
    def __init__(self, tx: Transaction, server: str) -> None:
        self.tx = tx
        self.server = server
        self.stored: dict[str, JobRow] = {}
        """As they were before this transaction."""
        self.changed: dict[str, JobRow] = {}
        self.events: list[tuple[JobRow, NewEvent]] = []
        self.payloads: dict[tuple[int, str], bytes | None] = {}
        self.journal_changes: list[tuple[int, JournalChange]] = []
        self.files: list[tuple[JobRow, ListedFile]] = []
        self.tied_moves: list[Move] = []
        """Changes that may affect other jobs, and have not been followed up."""
        self.any_row_changed = False
        self._unsaved: dict[str, JobRow] = {}

    def __getitem__(self, job_id: str) -> JobRow:
        if row := self.changed.get(job_id) or self.stored.get(job_id):
            return row
        raise not_found(job_id)

    async def lock(self, job_ids: Iterable[str]) -> None:
        if missing := [job_id for job_id in set(job_ids) if job_id not in self.stored and job_id not in self.changed]:
            self._adopt_stored(await self.tx.fetch(LOCK_JOBS, missing))

    async def lock_where(self, sql: str, *parameters: object) -> list[JobRow]:
        """The rows that a locking statement selects, which sees this transaction's changes."""
        return self._adopt_stored(await self.fetch(sql, *parameters))

    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]:
        await self.save()
        return await self.tx.fetch(sql, *parameters)

    def adopt(self, row: JobRow) -> JobRow:
        """Take in a row that was read under its lock. Returns it with this transaction's changes."""
        return self.changed.get(row.id) or self.stored.setdefault(row.id, row)

    def apply(self, row: JobRow, transition: Callable[[JobRow], None]) -> JobRow:
        draft = row.draft(self.tx.now)
        transition(draft)
        row_differs = draft.differs_from(row) or bool(draft.new_files)
        if not (row_differs or draft.new_payloads or draft.journal_changes):
            return row
        self.changed[draft.id] = draft
        if row_differs:
            self._unsaved[draft.id], self.any_row_changed = draft, True
        for event in draft.new_events:
            self.events.append((draft, event))
        for name, data in draft.new_payloads.items():
            self.payloads[draft.number, name] = data
        for change in draft.journal_changes:
            self.journal_changes.append((draft.number, change))
        for listed in draft.new_files:
            self.files.append((draft, listed))
        draft.new_events = draft.journal_changes = draft.new_files = ()
        draft.new_payloads.clear()
        if draft.is_tied or row.is_tied:
            self.tied_moves.append(Move(row, draft))
        return draft

    async def save(self) -> None:
        if self._unsaved:
            await self.tx.execute_many(SAVE_JOB, [row.to_stored() for row in self._unsaved.values()])
            self._unsaved = {}

    def _adopt_stored(self, found: Sequence[Row]) -> list[JobRow]:
        return [self.adopt(row) for row in map(JobRow.from_stored, found) if row.server == self.server]
