"""What the operator's commands share: the options that name ledgers, their opening, and the exit codes."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import Annotated, TypeVar

import typer

from mcp_jobs.cli.operating import screen
from mcp_jobs.cli.operating.wording import quoted
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.model.errors import JobError

T = TypeVar("T")


class Exit(IntEnum):
    NOT_COMPLETED = NOT_WELL = 1
    USAGE = 2
    NO_SUCH_JOB = 3
    REFUSED = 4
    NO_LEDGER = 5


_EXITS = {"invalid_arguments": Exit.USAGE, "not_found": Exit.NO_SUCH_JOB, "conflict": Exit.REFUSED}

Where = Annotated[
    str | None,
    typer.Option("--ledger", metavar="PATH|URL", help="By default $MCP_JOBS_URL, or else all default ledgers."),
]
Server = Annotated[str | None, typer.Option(metavar="NAME", help="Only this server's jobs.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def operate(ledger: str | None, server: str | None, work: Callable[[Ledgers], Awaitable[T]], as_json: bool) -> T:
    """Run `work` on the ledger that is named, or on all default ones. A refusal becomes a message and an exit code."""

    async def run() -> T:
        check_encoding("--server", server)
        async with Ledgers.open(ledger or os.environ.get("MCP_JOBS_URL"), server or None) as ledgers:
            if server:
                await ledgers.each(_note_if_server_is_unknown)
            screen.show_faults(told := dict(ledgers.faults))
            try:
                return await work(ledgers)
            finally:
                screen.show_faults({path: fault for path, fault in ledgers.faults.items() if path not in told})

    try:
        return asyncio.run(run())
    except JobError as error:
        if as_json:
            typer.echo(json.dumps({"error": error.to_wire()}))
        screen.show_error(error)
        raise typer.Exit(_EXITS.get(error.code, Exit.NO_LEDGER)) from None


def check_encoding(name: str, argument: str | None) -> None:
    """Python reads bytes that are not UTF-8 as surrogates, which no database takes."""
    try:
        (argument or "").encode()
    except UnicodeEncodeError:
        raise JobError("invalid_arguments", f"{name} is not UTF-8 text.", "Set your terminal to UTF-8.") from None


async def _note_if_server_is_unknown(operator: Operator) -> None:
    if (known := await operator.all_servers()) and operator.server not in known:
        screen.note(f"This ledger has no jobs of a server {operator.server!r}, only of {quoted(known)}.")


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))  # ASCII, so no control character reaches a terminal
