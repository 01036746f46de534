"""`mcp-jobs worker`: runs a server's jobs, and serves nothing."""

import asyncio
from dataclasses import replace
from typing import Annotated

import typer

from mcp_jobs.cli.collector import collect_less_often
from mcp_jobs.cli.loading import load_jobs
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.core.options import DEFAULT_CONCURRENCY, Options
from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.model.errors import LedgerError, in_words


def worker(
    target: Annotated[str, typer.Argument(metavar="APP:SERVER", help="The server, as module:name or file.py:name.")],
    concurrency: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Handlers at once. By default the server's own, or 32 if that is 0."),
    ] = None,
) -> None:
    """Run a server's jobs from its ledger, beside front ends that have concurrency=0."""
    core = load_jobs(target)._core
    if core.options.engine:
        raise typer.BadParameter("This server's jobs run on its engine. Start `celery worker` instead.")
    if not core.registry.handlers:
        raise typer.BadParameter(f"{target} has no job tools. Import the modules that declare them.")
    options = replace(core.options, concurrency=concurrency or core.options.concurrency or DEFAULT_CONCURRENCY)
    try:
        _check_location(options)
        collect_less_often()
        with core.under(options):
            asyncio.run(_work(core))
    except LedgerError as error:
        typer.echo(in_words(error), err=True)
        raise typer.Exit(1) from None


def _check_location(options: Options) -> None:
    try:
        database_at(options.ledger, options.server)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


async def _work(core: Core) -> None:
    async with core.until_signal() as signalled:
        tools, place = ", ".join(core.registry.handlers), core.runtime.ledger.database.name
        typer.echo(f"Running {tools} from {place}, {core.options.concurrency} at once.", err=True)
        await signalled.wait()
        typer.echo(f"Stopping. Jobs still running after {core.options.grace:g} s go back to the queue.", err=True)
