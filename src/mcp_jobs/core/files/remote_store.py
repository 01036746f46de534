"""A store behind an fsspec URL, such as a bucket.

Not every such store can replace a file in one move. So each version has a path of its own, which nobody is told
until all of it is there.
"""

from collections.abc import Iterator
from contextlib import ExitStack, aclosing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import fsspec
import platformdirs

from mcp_jobs.core.files.store import Opened
from mcp_jobs.core.files.transfer import Transfer, off_loop, pieces_of_path
from mcp_jobs.model.files import StoredFile

BLOCK = 5 * 1024 * 1024  # the least that S3 takes; a transfer holds several in memory


@contextmanager
def _as_os_error() -> Iterator[None]:
    """Each service's library has exceptions of its own."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        raise OSError(f"The store of files failed: {error!r}") from error


class RemoteStore:
    def __init__(self, url: str) -> None:
        self._url = url
        self._shared: tuple[Any, str] | None = None
        self.scratch = platformdirs.user_cache_path("mcp-jobs", appauthor=False) / "scratch"  # /tmp may be in memory

    @contextmanager
    def _connected(self) -> Iterator[tuple[Any, str]]:
        """The file system and our root in it. This is for a transfer's thread, as some file systems connect at once.

        An asynchronous one, such as S3's, pools its connections and can be shared. Any other, such as SFTP's, is one
        connection that serves one thread and may time out, so each transfer has its own. No option is passed that
        fsspec does not take itself, as some file systems hand the rest on to their library.
        """
        file_system, root = self._shared or fsspec.url_to_fs(self._url, skip_instance_cache=True)
        if file_system.async_impl:
            file_system.dircache.use_listings_cache = False  # other processes change the store too
            self._shared = file_system, root
        try:
            yield file_system, root.rstrip("/")
        finally:
            if not file_system.async_impl and "sftp" in file_system.protocol:
                file_system.client.close()  # or its thread would keep the connection open

    async def _locate(self, file: StoredFile, transfer: Transfer) -> tuple[Any, str]:
        """The file system, which stays connected until the transfer is over, and the file's path in it."""
        connection = ExitStack()
        transfer.afterwards(connection.close)
        file_system, root = await transfer.run(lambda: connection.enter_context(self._connected()))
        return file_system, f"{root}/{file['folder']}/{file['slot']}-{file['version']}"

    def path_of(self, file: StoredFile) -> None:
        return None

    async def put(self, written: Path, file: StoredFile) -> None:
        with _as_os_error(), Transfer() as transfer:
            target = await transfer.run(_create, *await self._locate(file, transfer))
            transfer.afterwards(partial(_abandon, target))
            async with aclosing(pieces_of_path(written)) as pieces:
                async for piece in pieces:
                    await transfer.run(target.write, piece)
            await transfer.run(target.close)

    async def open(self, file: StoredFile, transfer: Transfer) -> Opened:
        with _as_os_error():
            file_system, path = await self._locate(file, transfer)
            source = await transfer.run(partial(file_system.open, path, "rb", block_size=BLOCK))
        transfer.afterwards(source.close)

        def read(start: int, length: int) -> bytes:
            with _as_os_error():
                source.seek(start)
                return bytes(source.read(length))

        return Opened(file["size"], file["version"], read)

    def lend(self, file: StoredFile, path: Path) -> bool:
        return False

    async def remove_version(self, file: StoredFile) -> None:
        with _as_os_error(), suppress(FileNotFoundError), Transfer() as transfer:
            file_system, path = await self._locate(file, transfer)
            await transfer.run(file_system.rm_file, path)

    async def remove_folder(self, folder: str) -> None:
        with _as_os_error():
            await off_loop(self._remove_folder, folder)

    def _remove_folder(self, folder: str) -> None:
        with self._connected() as (file_system, root):
            if _is_s3(file_system):
                with suppress(PermissionError):  # then the bucket's own rules must end them
                    _abort_uploads(file_system, f"{root}/{folder}/")
            with suppress(FileNotFoundError):
                file_system.rm(f"{root}/{folder}", recursive=True)


def _create(file_system: Any, path: str) -> Any:
    if not _is_s3(file_system):  # where that would try to create the bucket
        file_system.makedirs(path.rpartition("/")[0], exist_ok=True)
    return file_system.open(path, "wb", block_size=BLOCK)


def _is_s3(file_system: Any) -> bool:
    return "s3" in file_system.protocol


def _abort_uploads(s3: Any, path: str) -> None:
    """S3 keeps the parts of an upload whose process was killed, unseen but paid for."""
    bucket, prefix, _ = s3.split_path(path)
    for upload in s3.call_s3("list_multipart_uploads", Bucket=bucket, Prefix=prefix).get("Uploads", ()):
        s3.call_s3("abort_multipart_upload", Bucket=bucket, Key=upload["Key"], UploadId=upload["UploadId"])


def _abandon(target: Any) -> None:
    """Closing an upload would complete it, with whatever it has so far."""
    if isinstance(target, fsspec.spec.AbstractBufferedFile) and not target.closed:
        target.closed = True
        target.discard()
    target.close()
