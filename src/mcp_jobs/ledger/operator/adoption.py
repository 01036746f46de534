"""Hands jobs to the server that runs now, after the environment in which they were started has changed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.database import Transaction
from mcp_jobs.ledger.environments import Environments, in_words
from mcp_jobs.ledger.holdups import living
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record import places
from mcp_jobs.ledger.record.changes import Update
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import STATUSES

DESCENDANTS = f"SELECT id FROM jobs WHERE server = $1 AND server <> '' AND status IN {STATUSES} AND root = $2"


class Adoption(NamedTuple):
    job: JobRow
    environment: str
    variables: Sequence[str]
    """The names of those that differ. With none, the running server can take the job as it is."""


async def plan(operator: Operator, row: JobRow) -> Adoption:
    """Changes nothing. Raises `JobError` unless the servers that run have one environment."""
    if not row.environment:
        return Adoption(row, "", ())
    environments = operator.reader(row.server).environments()
    if not (running := await _running(operator, row.server)):
        raise JobError("conflict", "No server is running that could take the job.", "Open the app that starts it.")
    environment = await _the_only(running, environments)
    return Adoption(row, environment, await environments.differing(environment, row.environment))


async def carry_out(operator: Operator, adoption: Adoption, *, always: bool) -> None:
    """A job's whole tree goes with it. With `always`, the variables that differed count no longer."""
    server, root = adoption.job.server, adoption.job.root or adoption.job.id

    async def work(tx: Transaction) -> None:
        tree = [root, *(job_id for (job_id,) in await tx.fetch(DESCENDANTS, server, root))]
        adopt = partial(places.adopt, environment=adoption.environment)
        await Batch(tx, server, [Update(job_id, adopt) for job_id in tree], None).run()
        if always:
            await Environments(tx.fetch, server).ignore(adoption.variables, tx)

    if adoption.variables:
        await operator.transact(work)


async def for_retry(operator: Operator, row: JobRow) -> str:
    """The environment for the job's retry: its own, unless servers are running and none of them has that one."""
    environments = operator.reader(row.server).environments()
    running = await _running(operator, row.server) if row.environment else []
    if not running or any([await environments.admits(each, row.environment) for each in running]):
        return row.environment
    return await _the_only(running, environments)


async def _running(operator: Operator, server: str) -> list[str]:
    reports = [process.report for process in await living(operator.database, server)]
    return [report.environment for report in reports if report.environment and report.kind != "script"]


async def _the_only(running: list[str], environments: Environments) -> str:
    if names := {name for each in running for name in await environments.differing(running[0], each)}:
        message = f"Servers of two environments are running, which differ in {in_words(names)}."
        raise JobError("conflict", message, "Close the one that is not to have the job, and try again.")
    return running[0]
