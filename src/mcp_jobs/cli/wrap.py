"""`mcp-jobs wrap`: gives jobs to any stdio server. A new option also belongs in the tables of `wrap_launch.py`."""

from typing import Annotated

import typer

from mcp_jobs.cli.wrap_launch import checked, launch
from mcp_jobs.wrap.settings import SHORTEST_START, SLOW_AFTER, START_TIMEOUT, Settings, name_of

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

WAIT_HELP = f"Answer with a job after this many seconds. By default {SLOW_AFTER:g}, or as late as a known host allows."
WAKE_HELP = "Let a job's end start a new turn, where a host allows it."


@app.command(context_settings={"allow_interspersed_args": False})
def wrap(
    command: Annotated[list[str], typer.Argument(metavar="COMMAND", help="What starts the server.")],
    wait: Annotated[float | None, typer.Option(min=0, help=WAIT_HELP)] = None,
    name: Annotated[
        str | None, typer.Option(help="The name of the server's ledger, which people see. By default from the command.")
    ] = None,
    ledger: Annotated[str | None, typer.Option(help="A path or a postgresql:// URL, in place of the default.")] = None,
    widget: Annotated[bool, typer.Option("--widget", help="Give our view to the tools that have none.")] = False,
    detach: Annotated[bool, typer.Option(help="Finish the jobs after the host has gone.")] = True,
    start_timeout: Annotated[
        float, typer.Option(min=SHORTEST_START, help="Seconds that the server has to start.")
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
