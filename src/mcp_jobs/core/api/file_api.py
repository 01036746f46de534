"""What views may do with the files that jobs have attached."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from mcp_jobs.core.files.store import Opened, Store, pieces_between
from mcp_jobs.core.files.transfer import Pieces, Transfer
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.ledger import file_holds
from mcp_jobs.model.callers import EVERYONE, Viewer
from mcp_jobs.model.files import FileSlot, StoredFile, no_file


@dataclass(frozen=True)
class Attached:
    """One version of a file, open for reading."""

    name: str
    mime_type: str
    _opened: Opened
    _transfer: Transfer

    @property
    def size(self) -> int:
        return self._opened.size

    @property
    def version(self) -> str:
        return self._opened.version

    def pieces(self, start: int, end: int) -> Pieces:
        return pieces_between(self._opened, self._transfer, start, end)


class FileApi:
    def __init__(self, core: Core) -> None:
        self._core = core

    @property
    def public_url(self) -> str | None:
        return self._core.options.public_url

    @property
    def on_stdio(self) -> bool:
        return self._core.runtime.role.kind == "stdio"

    @asynccontextmanager
    async def open(self, place: FileSlot, viewer: Viewer) -> AsyncIterator[Attached]:
        """Another owner's file is exactly as absent as one that has expired. A link's holder is `EVERYONE`."""
        runtime = self._core.runtime
        seen = [
            found.file
            for found in await file_holds.find(runtime.ledger, place)
            if found.is_attached and (viewer is EVERYONE or found.job.owner == viewer.key)
        ]
        if not seen or runtime.files is None:
            raise no_file()
        async with open_in(runtime.files.shelf.store, seen[0]) as file:
            yield file


@asynccontextmanager
async def open_in(store: Store, file: StoredFile) -> AsyncIterator[Attached]:
    with Transfer() as transfer:
        try:
            opened = await store.open(file, transfer)
        except FileNotFoundError:
            raise no_file() from None
        yield Attached(file["name"], file["mime_type"], opened, transfer)
