"""Where the bytes of files are kept, and the plain folder that is the usual such place."""

import os
import re
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from mcp_jobs.core.files.transfer import PIECE, Pieces, Transfer, off_loop
from mcp_jobs.model.files import StoredFile

_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.IGNORECASE)


class Opened(NamedTuple):
    """One version of a file. `read(start, length)` blocks, so it is for the transfer's thread."""

    size: int
    version: str
    read: Callable[[int, int], bytes]


class Store(Protocol):
    """Its faults are `OSError`s."""

    scratch: Path
    """A local folder for files that are half written or in a handler's hands. It may not exist yet."""

    def path_of(self, file: StoredFile) -> Path | None: ...

    async def put(self, written: Path, file: StoredFile) -> None:
        """Take in a whole file from `scratch`. No reader sees a part of it."""

    async def open(self, file: StoredFile, transfer: Transfer) -> Opened: ...

    def lend(self, file: StoredFile, path: Path) -> bool:
        """Copy the file to a path in `scratch`, if the system can do that by itself, which is quicker."""

    async def remove_version(self, file: StoredFile) -> None:
        """Remove what is left of a file that has been replaced."""

    async def remove_folder(self, folder: str) -> None: ...


async def pieces_between(opened: Opened, transfer: Transfer, start: int, end: int) -> Pieces:
    while start < end:
        if not (piece := await transfer.run(opened.read, start, min(PIECE, end - start))):
            raise OSError("A file in the store is shorter than it was.")
        start += len(piece)
        yield piece


async def pieces_of(store: Store, file: StoredFile) -> Pieces:
    with Transfer() as transfer:
        opened = await store.open(file, transfer)
        async for piece in pieces_between(opened, transfer, 0, opened.size):
            yield piece


def name_on_disk(name: str) -> str:
    return _NOT_ON_WINDOWS.sub("_", name) if sys.platform == "win32" else name


def remove_tree(folder: Path) -> None:
    if sys.platform == "win32":  # where a file that is read-only cannot be deleted
        for path in folder.rglob("*"):
            path.chmod(stat.S_IWRITE)
    while folder.exists():
        with suppress(FileNotFoundError):  # another process is removing it too, and may stop for the same reason
            shutil.rmtree(folder)


class FolderStore:
    """A file keeps its path when it is replaced, as a `file://` link to it must go on working."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.scratch = root / ".scratch"

    def path_of(self, file: StoredFile) -> Path:
        return self._root / file["folder"] / file["slot"] / name_on_disk(file["name"])

    async def put(self, written: Path, file: StoredFile) -> None:
        await off_loop(self._move, written, self.path_of(file))

    def _move(self, written: Path, path: Path) -> None:
        written.stat()  # a worker that was taken over has lost its scratch folder, and must make nothing here
        path.parent.mkdir(parents=True, exist_ok=True)
        written.replace(path)
        for folder in path.parents[:3] if sys.platform != "win32" else ():  # or a power cut could undo the move
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    async def open(self, file: StoredFile, transfer: Transfer) -> Opened:
        source = await transfer.run(lambda: self.path_of(file).open("rb"))
        transfer.afterwards(source.close)

        def read(start: int, length: int) -> bytes:
            source.seek(start)
            return source.read(length)

        found = await transfer.run(os.fstat, source.fileno())
        return Opened(found.st_size, f"{found.st_ino:x}-{found.st_mtime_ns:x}", read)

    def lend(self, file: StoredFile, path: Path) -> bool:
        """Never a link, through which a handler could change what its next attempt is given."""
        shutil.copyfile(self.path_of(file), path)
        return True

    async def remove_version(self, file: StoredFile) -> None:
        """There is nothing to remove, as the new version has taken the old one's path."""

    async def remove_folder(self, folder: str) -> None:
        await off_loop(remove_tree, self._root / folder)
