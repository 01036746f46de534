"""Serves a running handler's requests for files, on its worker's side."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from mcp_jobs.core.files.intake import Intake
from mcp_jobs.core.files.shelf import Shelf
from mcp_jobs.core.files.sources import owned_by
from mcp_jobs.core.files.store import name_on_disk, pieces_of
from mcp_jobs.core.files.transfer import Incoming, Transfer, off_loop, pieces_of_bytes, pieces_of_path, write_file
from mcp_jobs.handler.files import Attach, Lent, OpenFile
from mcp_jobs.ledger import files
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.model.files import AS_PATHS, AS_RESOURCES, ROUTE, StoredFile, as_shown, uri_of
from mcp_jobs.model.wire import Json


class AttemptFiles:
    """For one claim. Each method is safe to repeat."""

    def __init__(self, shelf: Shelf, intake: Intake, claim: JobRow) -> None:
        self._shelf = shelf
        self._ledger = shelf.ledger
        self._intake = intake
        self._claim = claim
        self._storing = asyncio.Lock()

    async def attach(self, request: Attach) -> Json:
        """Returns the file as the snapshot lists it."""
        shelf, name, content = self._shelf, request.name, request.content
        if request.is_outdated and (newer := self._claim.state.get("files", {}).get(name)):
            return as_shown(newer)
        if isinstance(content, bytes):
            incoming = Incoming(pieces_of_bytes(content), name, request.mime_type, len(content))
        else:
            incoming = Incoming(
                pieces_of_path(content), name, request.mime_type, (await off_loop(content.stat)).st_size
            )
        row = await self._with_folder()
        async with shelf.written(incoming, row, self._claim.fence, name) as (path, file), self._storing:
            # A claim that holds now is the newest, and the next one removes our scratch folder before it attaches.
            row = await self._update(partial(self._admit, file))
            if (before := row.state["files"].get(name)) and before["folder"] == file["folder"]:
                file["slot"] = before["slot"]
            file["uri"] = await self._uri(file)
            await shelf.store.put(path, file)
            await self._update(partial(files.attach, file=file))
        if before and before["slot"] == file["slot"]:
            with suppress(OSError):  # it goes with the job's folder at the latest
                await shelf.store.remove_version(before)
        return as_shown(file)

    async def open(self, request: OpenFile) -> Lent:
        file = await (self._of_family(request.source["location"]) if request.key is None else self._input(request))
        if file is None:
            message = "`job.open` takes the link of a file that this job or another of its family has."
            raise JobError("file_not_found", message, "Take any other file as a parameter of the type InputFile.")
        store = self._shelf.store
        path = await self._shelf.scratch.new_path(self._claim.id, self._claim.fence) / name_on_disk(file["name"])
        with Transfer() as transfer:
            await transfer.run(path.parent.mkdir)
            if not await transfer.run(store.lend, file, path):
                await write_file(transfer, pieces_of(store, file), path, durably=False)
        return Lent(path, file["name"], file["mime_type"], uri_of(file))

    async def _input(self, request: OpenFile) -> StoredFile | None:
        assert request.key
        row = self._claim
        if request.key in row.state.get("to_copy", {}):
            row = await self._intake.finish(row)
            lifecycle.check_fence(row, self._claim.fence)
        if file := row.state.get("inputs", {}).get(request.key) or await self._of_family(request.source["location"]):
            return file
        row = await self._shelf.take_in(await self._with_folder(), request.key, request.source, self._claim.fence)
        return row.state["inputs"][request.key]

    async def _of_family(self, uri: str) -> StoredFile | None:
        owned = await owned_by(self._ledger, self._claim.owner, uri)
        return next((found.file for found in owned if _root_of(found.job) == _root_of(self._claim)), None)

    async def _with_folder(self) -> JobRow:
        """The job as it stands, once its folder is sure to be removed with it."""
        if self._claim.attempt > 1:
            await self._shelf.scratch.tidy_after(self._claim)
        return await self._update(files.hold_folder)

    def _admit(self, file: StoredFile, row: JobRow) -> None:
        files.check_room(row, self._shelf.limit, file["size"], file["name"])
        if row.sequence >= (most := self._shelf.options.limits.events_per_job):
            raise limit_exceeded("events_per_job", most, "The job has too many events", "Attach files less often.")

    async def _update(self, change: Callable[[JobRow], None]) -> JobRow:
        def apply(row: JobRow) -> None:
            lifecycle.check_fence(row, self._claim.fence)
            change(row)

        return await self._ledger.update(self._claim.id, apply)

    async def _uri(self, file: StoredFile) -> str:
        root = (self._claim.root and await self._ledger.job(self._claim.root)) or self._claim
        public_url = self._shelf.options.public_url
        public = public_url + ROUTE if public_url else AS_RESOURCES
        # Where the app itself started the job, only this machine's own user is told a path.
        is_local = not public_url and root.owner == Caller("local").key
        base = root.state.get("links") or (AS_PATHS if is_local else public)
        if base != AS_PATHS:
            return uri_of(file, base)
        return path.as_uri() if (path := self._shelf.store.path_of(file)) else uri_of(file, public)


def _root_of(job: JobRow) -> str:
    return job.root or job.id
