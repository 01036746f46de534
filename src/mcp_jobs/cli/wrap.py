"""`mcp-jobs wrap`: gives jobs to any stdio server."""

import asyncio
import math
import os
import secrets
import subprocess
import sys
from typing import Annotated

import typer

from mcp_jobs.cli.collector import without_collections
from mcp_jobs.core.detach.assignment import ASSIGNMENT
from mcp_jobs.core.detach.process import BackgroundProcess
from mcp_jobs.ledger.drivers.location import database_at, default_path
from mcp_jobs.ledger.drivers.titles import leave_title
from mcp_jobs.model.errors import LedgerError, in_words
from mcp_jobs.wrap.relay import relay
from mcp_jobs.wrap.settings import START_TIMEOUT, Settings, name_of

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings={"allow_interspersed_args": False})
def wrap(
    command: Annotated[list[str], typer.Argument(metavar="COMMAND", help="What starts the server.")],
    wait: Annotated[float, typer.Option(min=0, help="Seconds after which a call becomes a job.")] = 2,
    name: Annotated[str | None, typer.Option(help="Names the ledger. By default it is made from the command.")] = None,
    ledger: Annotated[str | None, typer.Option(help="A path or a postgresql:// URL, in place of the default.")] = None,
    widget: Annotated[bool, typer.Option("--widget", help="Give our view to the tools that have none.")] = False,
    detach: Annotated[bool, typer.Option(help="Finish the jobs after the host has gone.")] = True,
    start_timeout: Annotated[
        float | None, typer.Option(min=0.1, help=f"Seconds that the server has to start ({START_TIMEOUT:g}).")
    ] = None,
) -> None:
    """Serve another stdio server as it is, except that its slow calls become jobs."""
    if not math.isfinite(wait + (start_timeout or 0)):
        raise typer.BadParameter("--wait and --start-timeout take a finite number of seconds.")
    if name is not None and not (name.strip() and name.isprintable()):
        raise typer.BadParameter("--name takes a printable name.")
    if name is None:
        name = name_of(command)
        if not (ledger or os.environ.get("MCP_JOBS_URL")):
            leave_title(default_path(name), command)
    settings = Settings(
        command=command, name=name, ledger=ledger, wait=wait, widget=widget, start_timeout=start_timeout
    )
    try:
        database = database_at(ledger, name)
    except (ValueError, LedgerError) as error:
        raise typer.BadParameter(str(error)) from None
    if detach and not ASSIGNMENT:
        try:
            background = BackgroundProcess(name, [secrets.token_hex(8)], database, subprocess.PIPE)
        except OSError as error:
            typer.echo(f"mcp-jobs wrap: jobs run only while the app is open ({error}).", err=True)
        else:
            os._exit(relay(background))  # on Windows, Python's own exit would wait for the reads that are under way
    raise typer.Exit(_serve(settings))


def main() -> None:
    app(sys.argv[2:], prog_name="mcp-jobs wrap")


def _serve(settings: Settings) -> int:
    with without_collections():  # only now, as the relay needs no SDK
        from mcp_jobs.wrap.pipes import ErrorStream
        from mcp_jobs.wrap.server import WrappingServer
    if ASSIGNMENT and ASSIGNMENT.host_has_gone():  # it was a probe, and the next launch is starting the server
        ASSIGNMENT.clear_away()
        return 0
    server = WrappingServer(settings)
    errors = ErrorStream(ASSIGNMENT.log if ASSIGNMENT else None)
    try:
        return 1 if asyncio.run(server.serve(errors)) else 0
    except LedgerError as error:
        typer.echo(f"mcp-jobs wrap: {in_words(error)}", err=True)
        return 1
    finally:
        errors.close()
