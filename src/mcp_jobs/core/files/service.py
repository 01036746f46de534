"""The files of one open ledger: what its worker and its views ask of them, and their removal."""

import asyncio
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcp_jobs.core.background import Background
from mcp_jobs.core.files.attempt import AttemptFiles
from mcp_jobs.core.files.intake import Intake
from mcp_jobs.core.files.shelf import Shelf
from mcp_jobs.core.files.store import FolderStore, Store
from mcp_jobs.core.files.transfer import off_loop
from mcp_jobs.core.options import Options
from mcp_jobs.handler.files import Attach, FileRequest, FinishCopying
from mcp_jobs.ledger import children, file_holds
from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.drivers.sqlite.database import SqliteDatabase
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.worker.waiter import until_tick
from mcp_jobs.worker.writer import AttemptWriter

logger = logging.getLogger("mcp_jobs")

UPKEEP_INTERVAL = 1.0
TIDY_INTERVAL = 5.0
POSTPONEMENT = 60.0


class Files:
    """For a ledger that has a store. `name` is this process's."""

    def __init__(self, shelf: Shelf, background: Background, name: str) -> None:
        self.shelf = shelf
        self.intake = Intake(shelf, background, name)
        self._ledger = shelf.ledger
        self._background = background
        self._runs: dict[tuple[str, int], AttemptFiles] = {}

    async def serve(self, request: FileRequest, claim: JobRow, writer: AttemptWriter) -> Any:
        if isinstance(request, FinishCopying):
            for child in await children.by_keys(self._ledger.database, request.keys):
                await self.intake.finish(child)
            return None
        run = self._runs.setdefault((claim.id, claim.fence), AttemptFiles(self.shelf, self.intake, claim, writer))
        return await (run.attach(request) if isinstance(request, Attach) else run.open(request))

    def committed(self, batch: Batch) -> None:
        for row in batch.changed.values():
            if row.to_copy and batch.created(row):
                self.intake.begin(row)
        for job_id, fence in [*self._runs]:
            if job_id in batch.changed and batch.changed[job_id].fence != fence:
                self._background.spawn(self._end_run(job_id, fence))

    def changed_elsewhere(self) -> None:
        """Nothing is done here. The files of a job that another process has ended wait for the next tidying."""

    async def close(self) -> None:
        await asyncio.gather(*(self._end_run(*run) for run in [*self._runs]))

    async def keep_up(self) -> None:
        await file_holds.note_store(self._ledger, self.shelf.options.files)
        tidy_at = 0.0
        while True:
            due = await file_holds.due(self._ledger)
            for folder, job_id in due:
                await self._attend_to(folder, job_id)
            if due or time.monotonic() >= tidy_at:
                tidy_at = time.monotonic() + TIDY_INTERVAL
                await self._tidy()
            await asyncio.sleep(until_tick(UPKEEP_INTERVAL / (100 if len(due) == file_holds.HOLDS_PER_ROUND else 1)))

    async def _attend_to(self, folder: str, job_id: str) -> None:
        if job := await self._ledger.job(job_id):
            if self.intake.has_begun(job):  # and waits for its turn
                await file_holds.postpone(self._ledger, folder, job_id, POSTPONEMENT)
            self.intake.begin(job)
            return
        try:
            if not await file_holds.is_held(self._ledger, folder):
                await self.shelf.store.remove_folder(folder)
        except OSError as error:
            logger.error("Cannot remove the files of %s, which has expired, and will try again: %s", job_id, error)
            await file_holds.postpone(self._ledger, folder, job_id, POSTPONEMENT)
        else:
            await file_holds.forget(self._ledger, folder, job_id)

    async def _tidy(self) -> None:
        runs = [*self._runs]
        versions = await self._ledger.versions([job_id for job_id, _ in runs])
        for job_id, fence in runs:
            if job_id not in versions or versions[job_id].fence != fence:
                self._runs.pop((job_id, fence), None)
        await self.shelf.scratch.tidy()

    async def _end_run(self, job_id: str, fence: int) -> None:
        with suppress(OSError):
            await self.shelf.scratch.remove(job_id, fence)
        self._runs.pop((job_id, fence), None)


def files_of(options: Options, ledger: Ledger, background: Background, name: str) -> Files | None:
    store = store_at(options.files, ledger.database)
    return Files(Shelf(store, ledger, options), background, name) if store else None


def required(service: Files | None) -> Files:
    if service is None:
        raise no_store()
    return service


def store_at(location: Path | str | None, database: Database) -> Store | None:
    if isinstance(location, str):
        from mcp_jobs.core.files.remote_store import RemoteStore

        return RemoteStore(location)
    if location is None and isinstance(database, SqliteDatabase):
        location = Path(f"{database.name}.files")
    return FolderStore(location) if location else None


async def store_of(database: Database, server: str) -> Store | None:
    """For a command, which knows none of the server's options. None unless the store is surely the server's."""
    noted = await file_holds.noted_store(database, server)
    if (url := os.environ.get("MCP_JOBS_FILES", "").strip()) and "://" in url and file_holds.as_noted(url) == noted:
        return store_at(url, database)
    store = store_at(Path(noted) if noted else None, database)
    is_here = store is not None and await off_loop(store.scratch.parent.is_dir)
    return store if is_here else None


def no_store() -> JobError:
    hint = "Its operator must set `files` or $MCP_JOBS_FILES to a folder or an fsspec URL that all replicas share."
    return JobError("files_unavailable", "This server has a PostgreSQL ledger, and no place for files.", hint)
