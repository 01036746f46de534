"""Removes a purged owner's files at once, where retention would leave that to a server's next round."""

from collections.abc import Collection
from pathlib import Path

from mcp_jobs.core.files.service import store_of
from mcp_jobs.core.files.store import Store, remove_tree
from mcp_jobs.core.files.transfer import off_loop
from mcp_jobs.ledger.database import Database


async def erase_from(store: Store | None, folders: Collection[str], job_ids: Collection[str]) -> bool:
    """Returns whether all is gone. Scratch files go first, so that none of them can still be moved into a folder."""
    if store is None:
        return not folders
    try:
        await off_loop(_remove_scratch_files, store.scratch, job_ids)
        for folder in folders:
            await store.remove_folder(folder)
    except OSError:
        return False
    return True


def _remove_scratch_files(scratch: Path, job_ids: Collection[str]) -> None:
    for folder in [*scratch.glob("*/job_*.*")]:
        if folder.stem in job_ids:
            remove_tree(folder)


async def erase_without_server(
    database: Database, server: str, folders: Collection[str], job_ids: Collection[str]
) -> bool:
    """For a command, which knows none of the server's options, and may run on another machine."""
    return await erase_from(await store_of(database, server), folders, job_ids)
