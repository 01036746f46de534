"""The store of one open ledger, and the one way by which a file gets into it."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from mcp_jobs.core.files.scratch import Scratch
from mcp_jobs.core.files.sources import reading
from mcp_jobs.core.files.store import Store
from mcp_jobs.core.files.transfer import Incoming, Pieces, Transfer, write_file
from mcp_jobs.core.options import Options
from mcp_jobs.ledger import files
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.files import (
    UNKNOWN_TYPE,
    Source,
    StoredFile,
    folder_of,
    is_mime_type,
    name_by_type,
    tamed_name,
    too_large,
    type_by_name,
)
from mcp_jobs.model.wire import new_id


class Shelf:
    def __init__(self, store: Store, ledger: Ledger, options: Options) -> None:
        self.store = store
        self.ledger = ledger
        self.options = options
        self.limit = options.limits.files
        self.scratch = Scratch(store.scratch, ledger)

    @asynccontextmanager
    async def written(
        self, incoming: Incoming, job: JobRow, user: int | str, replaced: StoredFile | None = None
    ) -> AsyncIterator[tuple[Path, StoredFile]]:
        """The whole file in `user`'s scratch folder, and what it is to be in the store. It is not there yet."""
        room = files.room_in(job, self.limit, replaced)
        if incoming.size > room:
            raise too_large(self.limit)
        path = await self.scratch.new_path(job.id, user)
        with Transfer() as transfer:
            transfer.afterwards(lambda: path.unlink(missing_ok=True))
            size = await write_file(transfer, self._within(room, incoming.pieces), path, durably=True)
            folder, (_, name, mime_type, _) = folder_of(job.id), incoming
            slot, version = new_id("file"), new_id("v")
            yield path, StoredFile(folder=folder, slot=slot, version=version, name=name, mime_type=mime_type, size=size)

    async def _within(self, room: int, pieces: Pieces) -> Pieces:
        async with aclosing(pieces):
            async for piece in pieces:
                if (room := room - len(piece)) < 0:
                    raise too_large(self.limit)
                yield piece

    async def take_in(self, job: JobRow, key: str, source: Source, user: int | str) -> JobRow:
        """Copy one input into the store, and list it among the job's files."""
        async with (
            reading(source, job, self.ledger, self.store, self.options.webhooks) as incoming,
            self.written(_named(incoming, source), job, user) as (path, file),
        ):
            await self.store.put(path, file)

        def add(row: JobRow) -> None:
            if key in row.to_copy or key not in job.to_copy:  # else another process has copied it meanwhile
                files.check_room(row, self.limit, file["size"])
                files.add_input(row, key, file)

        return await self.ledger.update(job.id, add)


def _named(incoming: Incoming, source: Source) -> Incoming:
    """Choose the file's name and type: the caller's, else those of the link's host, else the one from the other."""
    name = source.get("name") or tamed_name(incoming.name)
    said = (source.get("mime_type"), incoming.mime_type.partition(";")[0].strip().lower(), type_by_name(name))
    mime_type = next((each for each in said if each and is_mime_type(each) and each != UNKNOWN_TYPE), UNKNOWN_TYPE)
    return incoming._replace(name=name or name_by_type(mime_type), mime_type=mime_type)
