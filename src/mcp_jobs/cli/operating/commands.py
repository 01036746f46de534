"""The operator's commands. They read and change ledgers, and need neither the server's code nor a running server."""

import json
from collections.abc import Callable
from typing import Annotated

import typer

from mcp_jobs.cli.operating import screen
from mcp_jobs.cli.operating.changing import cancel, pause, resume, retry
from mcp_jobs.cli.operating.filters import Children, Code, Given, Owner, Parent, Since, Statuses, Tool, suggest_owners
from mcp_jobs.cli.operating.invocation import AsJson, Exit, Server, Where, operate, print_json
from mcp_jobs.cli.operating.purging import purge
from mcp_jobs.ledger.drivers.location import log_of
from mcp_jobs.ledger.operator import health as operator_health
from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.stats import JointStats
from mcp_jobs.ledger.operator.story import story
from mcp_jobs.model.wire import Json

JobId = Annotated[str, typer.Argument(metavar="ID", help="The job's id.")]


def list_jobs(
    status: Statuses = None,
    tool: Tool = None,
    owner: Owner = None,
    code: Code = None,
    since: Since = None,
    parent: Parent = None,
    children: Children = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="The most jobs to list.")] = 50,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """List jobs, newest first."""

    async def work(ledgers: Ledgers) -> None:
        given = Given(status, tool, owner, code, since, parent, children)
        rows = await search.newest(ledgers, await given.to_filters(ledgers), limit + 1)
        jobs = await ledgers.diagnosed(rows[:limit])
        if as_json:
            print_json(jobs)
        elif jobs:
            screen.show_jobs(jobs, ledgers.now(), with_server=len(ledgers.operators) > 1)
        else:
            screen.note("No job matches." if given else f"No jobs in {ledgers.place}.")
        if owner and not jobs:
            await suggest_owners(ledgers, owner)
        if len(rows) > limit:
            screen.note(f"These are the newest {limit:,}. Raise --limit for more.")

    operate(ledger, server, work, as_json)


def show(job_id: JobId, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Show a job's result or error, what it waits for, and its history.

    Without --json, a big job is abridged. It shows 12 children, failed ones first, and 1,000 bytes of a value.
    It shows the latest 100 steps, 100 attempts, 20 reports of progress or partial results, and 100 other events.
    """

    async def work(ledgers: Ledgers) -> None:
        operator, row = await ledgers.find(job_id)
        job = ledgers.named(await story(operator, row, abridged=not as_json))
        if as_json:
            print_json(job)
        else:
            log = log_of(operator.database, row.server) if row.is_wrapped_call else None
            screen.show_story(job, ledgers.now(), wrapped_log=log)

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
        if (is_completed := bool(event["type"] == "job.completed")) and not as_json:
            job = await story(*await ledgers.find(job_id), abridged=True)
            screen.note(f"Result: {job.get('result', 'null')}")
        return is_completed

    if not operate(ledger, server, work, as_json):
        raise typer.Exit(Exit.NOT_COMPLETED)


def stats(ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Show counts, durations, the queue, processes, keys and schedules.

    Durations are those of completed jobs, from creation to end. The keys are the 20 with the longest lines.
    """
    figures = operate(ledger, server, lambda ledgers: JointStats(ledgers).current(), as_json)
    if as_json:
        print_json(figures)
    else:
        screen.show_stats(figures)


def health(ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Check that every queued job has a process that could run it.

    Exits with 0 if so, and otherwise with 1 and the reason. A long queue or a paused tool is no fault.
    """

    async def work(ledgers: Ledgers) -> Json:
        found = await operator_health.health(ledgers)
        ledgers.raise_any_fault()
        return found

    found = operate(ledger, server, work, as_json)
    if as_json:
        print_json(found)
    else:
        screen.show_health(found)
    if not found["healthy"]:
        raise typer.Exit(Exit.NOT_WELL)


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
    **{
        command.__name__: command
        for command in (show, watch, cancel, retry, pause, resume, purge, stats, health, dashboard)
    },
}
