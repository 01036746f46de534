"""`mcp-jobs wrap`: gives jobs to any stdio server. A new option also belongs in the tables of `wrap_launch.py`."""

from typing import Annotated

import typer

from mcp_jobs.cli.wrap_launch import checked, launch
from mcp_jobs.wrap.settings import SHORTEST_START, SLOW_AFTER, START_TIMEOUT, Settings, name_of

WAIT_HELP = f"Answer with a job after this many seconds. By default {SLOW_AFTER:g}, or as late as a known host allows."
WAKE_HELP = "Let a job's end start a new turn, where a host allows it."


def wrap(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="What starts the server.")],
    wait: Annotated[float | None, typer.Option(metavar="SECONDS", min=0, help=WAIT_HELP)] = None,
    name: Annotated[
        str | None, typer.Option(help="The name of the server's ledger, which people see. By default from the command.")
    ] = None,
    ledger: Annotated[str | None, typer.Option(metavar="PATH|URL", help="In place of the default ledger.")] = None,
    widget: Annotated[bool, typer.Option("--widget", help="Show the widget for tools that have no view.")] = False,
    detach: Annotated[bool, typer.Option(help="Whether jobs go on after the host quits. By default they do.")] = True,
    start_timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=SHORTEST_START, help="The time that the server has to start.")
    ] = START_TIMEOUT,
    wake: Annotated[bool, typer.Option("--wake", help=WAKE_HELP)] = False,
) -> None:
    """Serve another stdio server as it is, except that its slow calls become jobs."""
    try:
        name = name_of(command) if name is None else name
        settings = checked(Settings(command, name, ledger, wait, widget, detach, start_timeout, wake))
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    launch(settings)
