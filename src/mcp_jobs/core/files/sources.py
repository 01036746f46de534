"""Gets a file that a caller gave into the store, from wherever it is."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from mcp_jobs.core.delivery.policy import WebhookPolicy
from mcp_jobs.core.files.download import download
from mcp_jobs.core.files.store import Store, pieces_of
from mcp_jobs.core.files.transfer import Incoming, off_loop, pieces_of_bytes, pieces_of_path
from mcp_jobs.ledger import file_holds
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import Source, is_data_uri, is_link, name_in, read_data_uri, slot_in


def is_here(source: Source) -> bool:
    """False for a local file of another machine, where the same path may mean something else."""
    try:
        return "path" not in source or Path(source["path"]).stat().st_ino == source["inode"]
    except OSError:
        return False


async def owned_by(ledger: Ledger, owner: str, uri: str) -> list[file_holds.Found]:
    """The file that one of our own URIs names, for each of this owner's jobs that has it."""
    place = slot_in(uri)
    return [found for found in await file_holds.find(ledger, place) if found.job.owner == owner] if place else []


@asynccontextmanager
async def reading(
    source: Source, job: JobRow, ledger: Ledger, store: Store, policy: WebhookPolicy
) -> AsyncIterator[Incoming]:
    """Raises `JobError` if the file is not to be had."""
    location = source["location"]
    if is_data_uri(location):
        yield Incoming(pieces_of_bytes(read_data_uri(location).data))
    elif owned := await owned_by(ledger, job.owner, location):
        file = owned[0].file
        async with aclosing(pieces_of(store, file)) as pieces:
            yield Incoming(pieces, file["name"], file["mime_type"], file["size"])
    elif "path" in source and await off_loop(is_here, source):
        path = Path(source["path"])
        yield Incoming(pieces_of_path(path), size=(await off_loop(path.stat)).st_size)
    elif "path" in source:
        message = f"The file {source['name']!r} was moved or removed before it had been copied."
        raise JobError("file_not_found", message, "Start the job again.")
    elif is_link(location):
        async with download(location, policy) as incoming:
            yield incoming._replace(name=incoming.name or name_in(location))
    else:
        raise no_such_file()


def no_such_file() -> JobError:
    return JobError("file_not_found", "There is no such file. It may have expired with its job.", "Give it again.")
