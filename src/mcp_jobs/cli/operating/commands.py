"""The operator's commands. They read and change ledgers, and need neither the server's code nor a running server."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from enum import IntEnum, StrEnum
from typing import Annotated, TypeVar

import typer

from mcp_jobs.cli.operating import screen
from mcp_jobs.ledger.operator import retry as operator_retry
from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.diagnosis import summary
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.owners import owners_like
from mcp_jobs.ledger.operator.stats import JointStats
from mcp_jobs.ledger.operator.story import story
from mcp_jobs.model.encoding import owner_name
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import STATUSES
from mcp_jobs.model.wire import Json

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
    str | None,
    typer.Option("--ledger", metavar="PATH|URL", help="By default $MCP_JOBS_URL, or else all default ledgers."),
]
Server = Annotated[str | None, typer.Option(metavar="NAME", help="Only this server's jobs.")]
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

    async def work(ledgers: Ledgers) -> None:
        statuses, of = [choice.value for choice in status or ()], (await ledgers.find(parent)).row if parent else None
        filters = search.Filters(statuses, tool=tool, owner=owner, parent=of, with_children=children)
        rows = await search.newest(ledgers, filters, limit + 1)
        jobs = await ledgers.diagnosed(rows[:limit])
        if as_json:
            _print_json(jobs)
        elif jobs:
            screen.show_jobs(jobs, ledgers.now(), with_server=len(ledgers.operators) > 1)
        else:
            is_filtered = status or tool or owner or parent
            screen.note("No job matches." if is_filtered else f"No jobs in {ledgers.place}.")
        if owner and not jobs:
            await _suggest_owners(ledgers, owner)
        if len(rows) > limit:
            screen.note(f"These are the newest {limit:,}. Raise --limit for more.")

    operate(ledger, server, work, as_json)


async def _suggest_owners(ledgers: Ledgers, typed: str) -> None:
    """`--owner` stays exact, as a script may retry or cancel whatever it lists."""

    async def alike(operator: Operator) -> list[str]:
        return [key for server in await operator.servers() for key in await owners_like(operator, server, typed)]

    keys = [key for keys in await ledgers.each(alike) for key in keys]
    if names := sorted({name for name in map(owner_name, keys) if name and name != typed})[:10]:
        screen.note(f"Owners with a name like that: {_quoted(names)}.")


def show(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Show what a job waits for, and its children, timeline, steps, attempts and traceback.

    Without --json, a big job is abridged. It shows 12 children, failed ones first, and 1,000 bytes of a value.
    It shows the latest 100 steps, 100 attempts, 20 reports of progress or partial results, and 100 other events.
    """

    async def work(ledgers: Ledgers) -> None:
        job = ledgers.named(await story(*await ledgers.find(job_id), abridged=not as_json))
        if as_json:
            _print_json(job)
        else:
            screen.show_story(job, ledgers.now())

    operate(ledger, server, work, as_json)


def watch(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Follow a job's events to its end.

    Exits with 0 if it completes, and with 1 if it fails or is canceled.
    """

    async def work(ledgers: Ledgers) -> bool:
        operator, row = await ledgers.find(job_id)
        async for event in operator.follow(row):
            if as_json:
                typer.echo(json.dumps(event))
            else:
                screen.show_event(event)
        return bool(event["type"] == "job.completed")

    if not operate(ledger, server, work, as_json):
        raise typer.Exit(Exit.NOT_COMPLETED)


def cancel(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Cancel a job, and wait until it has ended."""

    async def work(ledgers: Ledgers) -> Json:
        operator, _ = await ledgers.find(job_id)
        return ledgers.named(summary(await operator.cancel(job_id)))

    job = operate(ledger, server, work, as_json)
    if as_json:
        _print_json(job)
    else:
        typer.echo(f"{job_id} is canceled.")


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

    async def work(ledgers: Ledgers) -> tuple[operator_retry.Retry, Json]:
        operator, _ = await ledgers.find(job_id)
        made = await operator_retry.retry(operator, job_id, keep_steps)
        return made, ledgers.named(summary(made.job))

    made, job = operate(ledger, server, work, as_json)
    if as_json:
        _print_json(job)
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
    figures = operate(ledger, server, lambda ledgers: JointStats(ledgers).current(), as_json)
    if as_json:
        _print_json(figures)
    else:
        screen.show_stats(figures)


def dashboard(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="On 127.0.0.1. 0 takes a free one.")] = 0,
    ledger: Where = None,
    server: Server = None,
) -> None:
    """Serve a live page of the jobs, to this machine alone."""
    from mcp_jobs.cli.operating.dashboard.app import serve

    operate(ledger, server, lambda ledgers: serve(ledgers, port), as_json=False)


COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_jobs,
    **{command.__name__: command for command in (show, watch, cancel, retry, stats, dashboard)},
}


def operate(ledger: str | None, server: str | None, work: Callable[[Ledgers], Awaitable[T]], as_json: bool) -> T:
    """Run `work` on the ledger that is named, or on all default ones. A refusal becomes a message and an exit code."""

    async def run() -> T:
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


async def _note_if_server_is_unknown(operator: Operator) -> None:
    if (known := await operator.all_servers()) and operator.server not in known:
        screen.note(f"This ledger has no jobs of a server {operator.server!r}, only of {_quoted(known)}.")


def _quoted(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))  # ASCII, so no control character reaches a terminal
