"""Erases one owner: stops their jobs, and deletes their jobs, events, files, subscriptions and feed.

Each stage finds what is left for it in the ledger, so a purge that was interrupted is finished by running it again.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from mcp_jobs.ledger import file_holds, retention
from mcp_jobs.ledger.batch import LOCK_FEEDS
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.drivers.location import file_of
from mcp_jobs.ledger.drivers.sqlite.erasing import erase_what_was_deleted
from mcp_jobs.ledger.events.webhooks import DELETE_DELIVERIES
from mcp_jobs.ledger.holdups import NOTHING_CAN_RUN, Holdups, not_dead
from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.bulk import JOBS_PER_COMMIT, Progress
from mcp_jobs.ledger.operator.operator import POLL, Operator
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.places import Place, has_retired, move, owes_cleanup, place_of
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.model.callers import LONGEST_OWNER, is_owner_name
from mcp_jobs.model.encoding import owner_key
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import STATUSES
from mcp_jobs.model.wire import Json

T = TypeVar("T")

CLEANUP_WAIT = 20.0  # seconds in which no job retires, after which the cleanups that are left are given up
FILES_WAIT = 5.0  # seconds that a running server gets to make progress in removing the files
# Seconds in which other processes hear of the last commit, and forget the jobs that they had in memory.
NOTICE_WAIT = 0.6
MOST_ROUNDS = 3

_OF_OWNER = "server = $1 AND owner = $2"
_ROOTS = f"FROM jobs WHERE {_OF_OWNER} AND owner <> '' AND root = ''"
HOLDINGS = f"""
    SELECT (SELECT count(*) {_ROOTS}),
        (SELECT count(*) {_ROOTS} AND status IN ('pending', 'running', 'waiting')),
        (SELECT count(*) FROM events WHERE {_OF_OWNER}),
        (SELECT count(*) FROM subscriptions WHERE {_OF_OWNER})
    FROM feeds WHERE {_OF_OWNER}"""
RETIRED_ROOTS = f"""
    SELECT {retention.OF_A_ROOT} {_ROOTS} AND status IN ('completed', 'failed', 'canceled')
        AND coalesce(lane, '') = '' AND due_at + 0 IS NULL LIMIT $3 FOR UPDATE"""
ACTIVE_DESCENDANTS = f"""
    SELECT {COLUMNS} FROM jobs WHERE server = $1 AND server <> '' AND status IN {STATUSES} AND root = ANY($2)
        AND (lane IS NOT NULL OR due_at IS NOT NULL OR ended_at IS NULL)"""
PUBLISHED = f"SELECT position FROM events WHERE {_OF_OWNER} AND job IS NULL ORDER BY position LIMIT $3"
RELEASED_HOLDS = """
    SELECT folder, job FROM file_holds WHERE server = $1 AND due_at IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM jobs WHERE id = file_holds.job)"""
SERVERS_WITH_FILES = "SELECT DISTINCT server FROM file_holds WHERE due_at IS NOT NULL"

EraseFiles = Callable[[str, Collection[str], Collection[str]], Awaitable[bool]]
"""Removes folders of a server's store, and the scratch files of jobs, by their ids. False if it cannot reach them."""


@dataclass
class Purged:
    jobs: int = 0
    """Without their children."""
    cleanups_given_up: int = 0
    folders_left: int = 0
    """In the store of files. The next server that runs removes them."""

    def refuse_if_unfinished(self) -> None:
        if self.folders_left:
            message = "The owner's records are erased, but their files are not, as the store cannot be reached."
            hint = "A running server removes them as soon as it can. Run the purge again then, to be sure."
            raise JobError("conflict", message, hint)


async def holdings(operator: Operator, owner: str) -> list[Json]:
    """What a purge would erase, for each server that keeps anything of the owner."""
    if not is_owner_name(owner):
        message = f"An owner's name has 1 to {LONGEST_OWNER} characters; got {owner!r:.80}."
        raise JobError("invalid_arguments", message, "Give it as a job shows it.")
    return [
        {"server": server, "jobs": jobs, "unfinished": unfinished, "events": events, "subscriptions": subscriptions}
        for server in await operator.servers()
        for jobs, unfinished, events, subscriptions in await operator.database.fetch(HOLDINGS, server, owner_key(owner))
    ]


async def purge(operator: Operator, owner: str, erase_files: EraseFiles, progress: Progress | None = None) -> Purged:
    purged, held = Purged(), await holdings(operator, owner)
    total = sum(each["jobs"] for each in held)
    servers = {each["server"] for each in held}
    with_files = {server for (server,) in await operator.database.fetch(SERVERS_WITH_FILES)}
    report = partial(_report, progress, purged, total)
    for server in sorted(servers | {each for each in with_files if operator.server in (None, each)}):
        work = _Purge(operator, server, owner, purged, report)
        if server in servers:
            await work.erase_records()
        await work.erase_files(erase_files)
        await operator.reader(server).commands.sweep()  # the output of their commands is in folders of its own
    if path := file_of(operator.database):
        await asyncio.to_thread(erase_what_was_deleted, path)
    if any([await not_dead(operator.database, server) for server in servers]):
        await asyncio.sleep(NOTICE_WAIT)
    return purged


def _report(progress: Progress | None, purged: Purged, total: int) -> None:
    if progress:
        progress(purged.jobs, max(total, purged.jobs))


class _Purge:
    """In one server's part of the ledger. It adds to `purged`."""

    def __init__(self, operator: Operator, server: str, owner: str, purged: Purged, report: Callable[[], None]) -> None:
        self._operator, self._database = operator, operator.database
        self._server, self._owner, self._key = server, owner, owner_key(owner)
        self._purged, self._report = purged, report
        self._job_ids: set[str] = set()

    async def erase_records(self) -> None:
        for _ in range(MOST_ROUNDS):
            await self._await_retirement(await self._cancel_all())
            while removed := await self._operator.transact(self._remove_some_jobs):
                self._job_ids.update(job_id for job_id, _ in removed)
                self._purged.jobs += sum(not root for _, root in removed)
                self._report()
                await asyncio.sleep(0.002)  # so that another process can take SQLite's lock
            while await self._operator.transact(self._remove_some_events):
                self._report()
            if await self._operator.transact(self._remove_the_rest):
                return
        raise JobError("conflict", "The owner is still starting jobs.", "Take their access away, and purge again.")

    async def _cancel_all(self) -> list[str]:
        """Returns the ids of those that are still active. The newest go first, so that none takes a freed slot."""
        active = []
        async for rows in search.pages(self._operator, search.Filters(server=self._server, owner=self._owner)):
            for some in _pieces([row for row in rows if not has_retired(row)]):
                active += [row.id for row in await self._operator.request_cancels(some) if not has_retired(row)]
            self._report()
        return active

    async def _await_retirement(self, root_ids: list[str]) -> None:
        """A handler gets its time to stop, and a cleanup gets to run if a process can run it."""
        fewest, give_up_at = float("inf"), 0.0
        while rows := await self._active(root_ids):
            root_ids = [row.id for row in rows if not row.parent]
            if len(rows) < fewest:
                fewest, give_up_at = len(rows), time.monotonic() + CLEANUP_WAIT
            if stopping := [row for row in rows if row.cancel_by]:
                for some in _pieces(stopping):
                    await self._operator.await_cancels(some)
            elif time.monotonic() < give_up_at and await self._any_can_run(rows):
                await asyncio.sleep(POLL * (1 + len(rows) // JOBS_PER_COMMIT))
            else:
                self._purged.cleanups_given_up += sum(map(owes_cleanup, rows))
                for some in _pieces(rows):
                    await self._operator.update_all(some, _abandon)
            self._report()

    async def _active(self, root_ids: list[str]) -> list[JobRow]:
        """Parents come before their children."""
        roots = [row for row in await self._operator.find_all(root_ids) if not has_retired(row)]
        parents = [row.id for row in roots if row.has_open_children]
        found = await self._database.fetch(ACTIVE_DESCENDANTS, self._server, parents) if parents else ()
        return sorted([*roots, *map(JobRow.from_stored, found)], key=lambda row: row.number)

    async def _any_can_run(self, rows: list[JobRow]) -> bool:
        holdups = Holdups(self._database, self._server, self._database.now())
        lanes = {Lane.of(row) for row in rows if not row.has_open_children}
        return any([await holdups.of_lane(lane) not in ("no_process", *NOTHING_CAN_RUN) for lane in lanes])

    async def _remove_some_jobs(self, tx: Transaction) -> list[tuple[str, str]]:
        """Returns the id and the root of each."""
        roots = await tx.fetch(RETIRED_ROOTS, self._server, self._key, retention.JOBS_PER_SWEEP)
        numbers = await retention.first_of_trees(self._server, roots, retention.JOBS_PER_SWEEP, tx)
        jobs = [(row[0], row[1]) for row in await tx.fetch("SELECT id, root FROM jobs WHERE number = ANY($1)", numbers)]
        job_ids = [job_id for job_id, _ in jobs]
        await tx.execute("DELETE FROM overruns WHERE job_id = ANY($1)", job_ids)
        await tx.execute("UPDATE schedules SET last_job = NULL WHERE last_job = ANY($1)", job_ids)
        await retention.remove_jobs(self._server, numbers, tx)
        return jobs

    async def _remove_some_events(self, tx: Transaction) -> bool:
        """Those that were published to the owner. Returns whether there were any."""
        if found := await tx.fetch(PUBLISHED, self._server, self._key, retention.EVENTS_PER_SWEEP):
            which = f"{_OF_OWNER} AND job IS NULL AND position <= $3"
            await retention.remove_events(self._server, which, (self._server, self._key, found[-1][0]), tx)
        return bool(found)

    async def _remove_the_rest(self, tx: Transaction) -> bool:
        """False if the owner has started a job meanwhile. The feed's lock keeps them from starting one now."""
        whose = self._server, self._key
        await tx.fetch(LOCK_FEEDS, self._server, [self._key])
        if await tx.fetch(f"SELECT 1 {_ROOTS} LIMIT 1", *whose):
            return False
        subscriptions = await tx.fetch(f"SELECT id FROM subscriptions WHERE {_OF_OWNER} FOR UPDATE", *whose)
        await tx.execute_many(DELETE_DELIVERIES, subscriptions)
        for table in ("subscriptions", "events", "feeds"):
            await tx.execute(f"DELETE FROM {table} WHERE {_OF_OWNER}", *whose)
        return True

    async def erase_files(self, erase: EraseFiles) -> None:
        """This takes the files of expired jobs too, as a purge that is run again cannot tell them from the owner's."""
        holds, ledger = await self._released_holds(), self._operator.reader(self._server)
        folders = [folder for folder in {folder for folder, _ in holds} if not await file_holds.is_held(ledger, folder)]
        if await erase(self._server, folders, self._job_ids | {job_id for _, job_id in holds}):
            for some in _pieces(sorted(holds)):
                await self._operator.transact(partial(_forget_holds, some))
            return
        give_up_at = time.monotonic() + FILES_WAIT
        while holds and time.monotonic() < give_up_at and await not_dead(self._database, self._server):
            await asyncio.sleep(POLL)
            self._report()
            if (left := holds & await self._released_holds()) != holds:
                holds, give_up_at = left, time.monotonic() + FILES_WAIT
        self._purged.folders_left += len({folder for folder, _ in holds})

    async def _released_holds(self) -> set[tuple[str, str]]:
        return {(folder, job_id) for folder, job_id in await self._database.fetch(RELEASED_HOLDS, self._server)}


def _abandon(row: JobRow) -> None:
    """Wait no longer for the job's cleanup or its thread, so that its key is freed before its row goes."""
    if not row.ended:
        lifecycle.end_canceled(row)
    row.state.pop("cleanup", None)
    lifecycle.end_overrun(row)
    if place_of(row) is not Place.NOWHERE:
        move(row, Place.NOWHERE)


async def _forget_holds(holds: Sequence[tuple[str, str]], tx: Transaction) -> None:
    await tx.execute_many(file_holds.DELETE_HOLD, holds)


def _pieces(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + JOBS_PER_COMMIT] for start in range(0, len(items), JOBS_PER_COMMIT))
