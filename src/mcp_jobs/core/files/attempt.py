"""Serves a running handler's requests for files, on its worker's side."""

import asyncio
from contextlib import suppress
from functools import partial

from mcp_jobs.core.files.intake import Intake
from mcp_jobs.core.files.shelf import Shelf
from mcp_jobs.core.files.sources import owned_by
from mcp_jobs.core.files.store import name_on_disk, pieces_of
from mcp_jobs.core.files.transfer import Incoming, Transfer, off_loop, pieces_of_bytes, pieces_of_path, write_file
from mcp_jobs.handler.files import Attach, Lent, OpenFile
from mcp_jobs.ledger import files
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.model.files import AS_PATHS, AS_RESOURCES, MOST_FILES, ROUTE, StoredFile, as_shown, uri_of
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.writer import AttemptWriter


class AttemptFiles:
    """For one claim. Each method is safe to repeat."""

    def __init__(self, shelf: Shelf, intake: Intake, claim: JobRow, writer: AttemptWriter) -> None:
        self._shelf = shelf
        self._ledger = shelf.ledger
        self._intake = intake
        self._claim = claim
        self._writer = writer
        self._storing = asyncio.Lock()
        self._has_folder = False

    async def attach(self, request: Attach) -> Json:
        """Returns the file as the snapshot lists it."""
        shelf, name, content, database = self._shelf, request.name, request.content, self._ledger.database
        row = await self._with_folder()
        replaced = await files.attached_as(database, row, name)
        if request.is_outdated and replaced:
            return as_shown(replaced)
        if isinstance(content, bytes):
            incoming = Incoming(pieces_of_bytes(content), name, request.mime_type, len(content))
        else:
            size = (await off_loop(content.stat)).st_size
            incoming = Incoming(pieces_of_path(content), name, request.mime_type, size)
        async with shelf.written(incoming, row, self._claim.fence, replaced) as (path, file), self._storing:
            # An attempt that lost its job must not replace a file. This read raises if the claim is lost. If it is lost
            # after that, the next attempt removes our scratch folder before it attaches anything.
            row = await self._ledger.claimed(self._claim)
            replaced = await files.attached_as(database, row, name)
            self._admit(row, file, replaced)
            if replaced and replaced["folder"] == file["folder"]:
                file["slot"] = replaced["slot"]
            file["uri"] = await self._uri(file)
            await shelf.store.put(path, file)
            await asyncio.wrap_future(self._writer.write(partial(files.attach, file=file, replaced=replaced)))
        if replaced and replaced["slot"] == file["slot"]:
            with suppress(OSError):  # it goes with the job's folder at the latest
                await shelf.store.remove_version(replaced)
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
        if request.key in row.to_copy:
            row = await self._intake.finish(row)
            row.check_fence(self._claim.fence)
        file = await files.input_under(self._ledger.database, row, request.key)
        if file := file or await self._of_family(request.source["location"]):
            return file
        row = await self._shelf.take_in(await self._with_folder(), request.key, request.source, self._claim.fence)
        return await files.input_under(self._ledger.database, row, request.key)

    async def _of_family(self, uri: str) -> StoredFile | None:
        owned = await owned_by(self._ledger, self._claim.owner, uri)
        return next((found.file for found in owned if _root_of(found.job) == _root_of(self._claim)), None)

    async def _with_folder(self) -> JobRow:
        """The job as it stands, once its folder is sure to be removed with it."""
        if not self._has_folder:
            if self._claim.attempt > 1:
                await self._shelf.scratch.tidy_after(self._claim)
            await asyncio.wrap_future(self._writer.write(files.hold_folder))
            self._has_folder = True
        return await self._ledger.claimed(self._claim)

    def _admit(self, row: JobRow, file: StoredFile, replaced: StoredFile | None) -> None:
        files.check_room(row, self._shelf.limit, file["size"], replaced)
        # Reports stop at the limit, and files have room past it, so that a job which reported much can still attach.
        if row.sequence >= (most := self._shelf.options.limits.events_per_job) + MOST_FILES:
            raise limit_exceeded("events_per_job", most, "The job has too many events", "Attach files less often.")

    async def _uri(self, file: StoredFile) -> str:
        root = (self._claim.root and await self._ledger.job(self._claim.root)) or self._claim
        public_url = self._shelf.options.public_url
        public = public_url + ROUTE if public_url else AS_RESOURCES
        # If the app's own code started the job, its links are paths only for the owner "local".
        is_local = not public_url and root.owner == Caller("local").key
        base = root.links or (AS_PATHS if is_local else public)
        if base != AS_PATHS:
            return uri_of(file, base)
        return path.as_uri() if (path := self._shelf.store.path_of(file)) else uri_of(file, public)


def _root_of(job: JobRow) -> str:
    return job.root or job.id
