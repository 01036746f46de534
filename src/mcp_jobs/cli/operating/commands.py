"""The operator's commands. They read and change a ledger, and need neither the server's code nor a running server."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from enum import IntEnum, StrEnum
from typing import Annotated, TypeVar

import typer

from mcp_jobs.cli.operating import default_ledgers
from mcp_jobs.cli.operating import screen as screen
from mcp_jobs.ledger.operator import retry as operator_retry
from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.diagnosis import diagnosed
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.owners import owners_like
from mcp_jobs.ledger.operator.stats import Stats
from mcp_jobs.ledger.operator.story import story
from mcp_jobs.ledger.operator.summary import summary
from mcp_jobs.model.encoding import owner_name
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import STATUSES

T = TypeVar("T")


class Exit(IntEnum):
    NOT_COMPLETED = 1
    USAGE = 2
    NO_SUCH_JOB = 3
    REFUSED = 4
    NO_LEDGER = 5


_EXITS = {"invalid_arguments": Exit.USAGE, "not_found": Exit.NO_SUCH_JOB, "conflict": Exit.REFUSED}

Status = StrEnum("Status", STATUSES)  # type: ignore[misc]

JobId = Annotated[str, typer.Argument(metavar="ID", help="The job's id.")]
Where = Annotated[
    str | None, typer.Option("--ledger", metavar="PATH|URL", help="The ledger. By default, $MCP_JOBS_URL.")
]
Server = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Only this server's jobs. With no ledger given, in its default ledger."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def list_jobs(
    status: Annotated[
        list[Status] | None,
        typer.Option("--status", metavar="STATUS", case_sensitive=False, help=f"{', '.join(STATUSES)}. Repeatable."),
    ] = None,
    tool: Annotated[str | None, typer.Option(metavar="NAME", help="Only this tool's jobs.")] = None,
    owner: Annotated[str | None, typer.Option(metavar="NAME", help="Only this owner's jobs.")] = None,
    parent: Annotated[str | None, typer.Option(metavar="ID", help="Only this job's children.")] = None,
    children: Annotated[bool, typer.Option("--children", help="Children too.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="The most jobs to list.")] = 50,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """List jobs, newest first."""

    async def work(operator: Operator) -> None:
        statuses, of = [choice.value for choice in status or ()], await operator.find(parent) if parent else None
        filters = search.Filters(statuses, tool=tool, owner=owner, parent=of, with_children=children)
        rows = await search.newest(operator, filters, limit + 1)
        jobs = await diagnosed(operator, rows[:limit])
        if as_json:
            _print_json(jobs)
        elif jobs:
            screen.show_jobs(jobs, operator.database.now())
        else:
            is_filtered = status or tool or owner or parent
            screen.note("No job matches." if is_filtered else f"No jobs in {operator.database.name}.")
        if owner and not jobs:
            await _suggest_owners(operator, owner)
        if len(rows) > limit:
            screen.note(f"These are the newest {limit:,}. Raise --limit for more.")

    operate(ledger, server, work, as_json)


async def _suggest_owners(operator: Operator, typed: str) -> None:
    """`--owner` stays exact, as a script may retry or cancel whatever it lists."""
    keys = [key for server in await operator.servers() for key in await owners_like(operator, server, typed)]
    if names := sorted({name for name in map(owner_name, keys) if name and name != typed})[:10]:
        screen.note(f"Owners with a name like that: {_quoted(names)}.")


def show(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Show what a job waits for, and its children, timeline, steps, attempts and traceback.

    Without --json, a big job is abridged. It shows 12 children, failed ones first, and 1,000 bytes of a value.
    It shows the latest 100 steps, 100 attempts, 20 reports of progress or partial results, and 100 other events.
    """

    async def work(operator: Operator) -> None:
        job = await story(operator, await operator.find(job_id), abridged=not as_json)
        if as_json:
            _print_json(job)
        else:
            screen.show_story(job, operator.database.now())

    operate(ledger, server, work, as_json)


def watch(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Follow a job's events to its end.

    Exits with 0 if it completes, and with 1 if it fails or is canceled.
    """

    async def work(operator: Operator) -> bool:
        async for event in operator.follow(await operator.find(job_id)):
            if as_json:
                typer.echo(json.dumps(event))
            else:
                screen.show_event(event)
        return bool(event["type"] == "job.completed")

    if not operate(ledger, server, work, as_json):
        raise typer.Exit(Exit.NOT_COMPLETED)


def cancel(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Cancel a job, and wait until it has ended."""
    row = operate(ledger, server, lambda operator: operator.cancel(job_id), as_json)
    if as_json:
        _print_json(summary(row))
    else:
        typer.echo(f"{row.id} is canceled.")


def retry(
    job_id: JobId,
    keep_steps: Annotated[
        bool | None,
        typer.Option(
            "--keep-steps/--from-start",
            help="Skip the finished steps, or do them again. Skipping is the default, unless a cleanup has run.",
        ),
    ] = None,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Make a new job from a failed or canceled one.

    It keeps the finished steps, and prints the new job's id. A running server does the work.
    """
    made = operate(ledger, server, lambda operator: operator_retry.retry(operator, job_id, keep_steps), as_json)
    if as_json:
        _print_json(summary(made.job))
    else:
        typer.echo(made.job.id)
    if made.is_new:
        screen.note(f"Queued this new job for the server to run. Finished steps kept: {made.steps_kept:,}.")
    else:
        screen.note(f"The job had been retried already, as this one, whose status is {made.job.status}.")


def stats(ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Show counts, durations, the queue, processes, keys and schedules.

    Durations are those of completed jobs, from creation to end. The keys are the 20 with the longest lines.
    """
    figures = operate(ledger, server, lambda operator: Stats(operator).current(), as_json)
    if as_json:
        _print_json(figures)
    else:
        screen.show_stats(figures)


def dashboard(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="On 127.0.0.1. 0 takes a free one.")] = 0,
    ledger: Where = None,
    server: Server = None,
) -> None:
    """Serve a live page of the ledger's jobs, to this machine alone."""
    from mcp_jobs.cli.operating.dashboard.app import serve

    operate(ledger, server, lambda operator: serve(operator, port), as_json=False)


COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_jobs,
    **{command.__name__: command for command in (show, watch, cancel, retry, stats, dashboard)},
}


def operate(ledger: str | None, server: str | None, work: Callable[[Operator], Awaitable[T]], as_json: bool) -> T:
    """Run `work` on the ledger. A refusal becomes a message and an exit code."""
    named = ledger or os.environ.get("MCP_JOBS_URL")

    async def run() -> T:
        if not (named or server):
            hint = "Give --ledger PATH or --server NAME, or set MCP_JOBS_URL." + _default_ledgers()
            raise JobError("invalid_arguments", "No ledger was named.", hint)
        async with Operator.open(named or _default_ledger(server or ""), server or None) as operator:
            if server and (known := await operator.all_servers()) and server not in known:
                screen.note(f"This ledger has no jobs of a server {server!r}, only of {_quoted(known)}.")
            return await work(operator)

    try:
        return asyncio.run(run())
    except JobError as error:
        if error.code == "no_ledger" and not named:
            error.hint = "Check the name. If the server sets `ledger`, give that as --ledger." + _default_ledgers()
        if as_json:
            typer.echo(json.dumps({"error": error.to_wire()}))
        screen.show_error(error)
        raise typer.Exit(_EXITS.get(error.code, Exit.NO_LEDGER)) from None


def _default_ledger(server: str) -> str | None:
    latest, *others = [*map(str, default_ledgers.of_server(server))] or [""]
    if others:
        screen.note(f"This is {latest}, which was written last. For another, give --ledger: {', '.join(others)}")
    return latest or None


def _default_ledgers() -> str:
    names = default_ledgers.server_names()
    return f" Servers with a default ledger: {_quoted(names)}." if names else ""


def _quoted(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))  # ASCII, so no control character reaches a terminal
