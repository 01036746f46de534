"""Finds the server that a command names as `app:server`."""

import importlib
import sys
from pathlib import Path
from typing import Any

import typer

from mcp_jobs.core.jobs import Jobs
from mcp_jobs.server.sdk.job_server import JobServer


def load_server(target: str) -> JobServer:
    server: JobServer = _load(target, JobServer)
    return server


def load_jobs(target: str) -> Jobs:
    """A `JobServer`'s jobs, or what `attach` returned for a FastMCP server."""
    found: JobServer | Jobs = _load(target, JobServer, Jobs)
    return found.jobs if isinstance(found, JobServer) else found


def _load(target: str, *kinds: type) -> Any:
    """`target` is `module:name` or `path/to/file.py:name`. Without a name, it is `server`."""
    location, _, name = target.rpartition(":")
    if not name.isidentifier() or not location:
        location, name = target, "server"
    is_file = location.endswith(".py")
    module_name = Path(location).stem if is_file else location
    sys.path.insert(0, str(Path(location).resolve().parent if is_file else Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise  # the app's own import failed, and its traceback is the best message
        raise typer.BadParameter(f"There is no module {location!r}. Write module:name or file.py:name.") from None
    server = getattr(module, name, None)
    if not isinstance(server, kinds):
        raise typer.BadParameter(f"{location} has no JobServer called {name!r}. Write {location}:NAME.")
    return server
