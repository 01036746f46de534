"""The process that carries `mcp-jobs wrap`'s messages. As `python -m`, it is the background process behind a relay.

It imports as little as it can: a host waits for its start, and it stays for as long as the host does.
"""

import asyncio
import json
import os
import sys
from typing import TYPE_CHECKING, NoReturn

from mcp_jobs.cli.collector import without_collections
from mcp_jobs.core.detach.spawning import leave_the_family, rotate_log
from mcp_jobs.wrap.calls import NotStored
from mcp_jobs.wrap.lifetime import Lifetime
from mcp_jobs.wrap.settings import Settings, name_of
from mcp_jobs.wrap.streams import ErrorStream

if TYPE_CHECKING:
    from mcp_jobs.wrap.jobs.machinery import Machinery


def serve(settings: Settings, unsent: bytes = b"") -> NoReturn:
    async def run() -> NoReturn:
        status = await Lifetime(settings, _load_jobs).run(unsent)
        os._exit(status)  # Python's own exit would wait for the reads that are under way

    asyncio.run(run())


async def _load_jobs(settings: Settings, errors: ErrorStream) -> "Machinery":
    """The imports take most of a second, in which messages must still be carried."""
    machinery = await asyncio.to_thread(_import_machinery)
    errors.log = _prepare_ledger(settings)
    return await machinery.open(settings)


def _import_machinery() -> "type[Machinery]":
    with without_collections():
        from mcp_jobs.wrap.jobs.machinery import Machinery
    return Machinery


def _prepare_ledger(settings: Settings) -> str:
    """Returns the path of the log, which is beside it."""
    from mcp_jobs.ledger.drivers.location import database_at, default_path, log_of
    from mcp_jobs.ledger.drivers.titles import leave_title
    from mcp_jobs.model.errors import LedgerError, in_words

    try:
        log = log_of(database_at(settings.ledger, settings.name), settings.name)
    except ValueError as error:
        raise NotStored(str(error)) from None
    except LedgerError as error:
        raise NotStored(in_words(error)) from None
    if settings.name == name_of(settings.command) and not (settings.ledger or os.environ.get("MCP_JOBS_URL")):
        leave_title(default_path(settings.name), settings.command)
    rotate_log(log)
    return log


if __name__ == "__main__":
    leave_the_family()
    serve(Settings(*json.loads(sys.argv[1])))
