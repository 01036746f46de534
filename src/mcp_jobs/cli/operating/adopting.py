"""`mcp-jobs adopt`."""

import json
from typing import Annotated

import typer

from mcp_jobs.cli.operating import screen
from mcp_jobs.cli.operating.invocation import AsJson, Server, Where, operate
from mcp_jobs.ledger.environments import in_words
from mcp_jobs.ledger.operator import adoption
from mcp_jobs.ledger.operator.ledgers import Ledgers


def adopt(
    job_ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The jobs' ids.")],
    always: Annotated[
        bool, typer.Option("--always", help="The variables that differ no longer count in this ledger.")
    ] = False,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Hand jobs to the server that is running now.

    It is for jobs that were started with other environment variables, as before a key was changed.
    """

    async def work(ledgers: Ledgers) -> list[adoption.Adoption]:
        found = [await ledgers.find(job_id) for job_id in job_ids]
        planned = [(operator, await adoption.plan(operator, row)) for operator, row in found]
        for operator, each in planned:
            await adoption.carry_out(operator, each, always=always)
        return [each for _, each in planned]

    done = operate(ledger, server, work, as_json)
    if as_json:
        typer.echo(json.dumps([{"jobId": job.id, "differingVariables": names} for job, _, names in done], indent=2))
        return
    for job, _, names in done:
        typer.echo(f"{job.id} {'now belongs to the running server' if names else 'needs no adopting'}.")
    if differed := {name for each in done for name in each.variables}:
        screen.note(f"These variables differed{', and count no longer' if always else ''}: {in_words(differed)}.")
