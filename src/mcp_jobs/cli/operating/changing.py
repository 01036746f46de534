"""The commands that change jobs: retry, cancel, pause and resume."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import typer

from mcp_jobs.cli.operating import outcomes, screen
from mcp_jobs.cli.operating.filters import (
    Children,
    Code,
    Given,
    Owner,
    Parent,
    Since,
    Statuses,
    Tool,
    suggest_owners,
)
from mcp_jobs.cli.operating.invocation import AsJson, Exit, Server, Where, operate, print_json
from mcp_jobs.cli.operating.wording import ONLY_ASKED, counted, printable
from mcp_jobs.ledger.operator import bulk, pausing
from mcp_jobs.ledger.operator import retry as operator_retry
from mcp_jobs.ledger.operator.diagnosis import summary
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.retry import Redo
from mcp_jobs.model.errors import JobError

JobIds = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="The jobs' ids. Or else give filters.")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, max=1_000_000, help="Only the newest N that match.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do it. Without this, filters only show what they select.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would be done.")]
ToolName = Annotated[str, typer.Argument(metavar="TOOL", help="The tool's name.")]


@dataclass(frozen=True)
class Request:
    """Which jobs a command was given, and whether it may change them."""

    job_ids: Sequence[str]
    given: Given
    limit: int | None
    yes: bool
    dry_run: bool

    @property
    def only_shows(self) -> bool:
        return self.dry_run or not (self.job_ids or self.yes)

    @property
    def is_one_job(self) -> bool:
        return len(self.job_ids) == 1

    def check(self) -> None:
        if self.job_ids and (self.given or self.limit):
            raise JobError("invalid_arguments", "Both ids and filters were given.", "Give only one or the other.")
        if not (self.job_ids or self.given):
            raise JobError("invalid_arguments", "No job was named.", "Give ids, or a filter such as --tool.")

    async def chosen(self, ledgers: Ledgers, statuses: Sequence[str]) -> list[bulk.Chosen]:
        if self.job_ids:
            return await bulk.by_ids(ledgers, self.job_ids)
        return await bulk.by_filters(ledgers, await self.given.to_filters(ledgers, statuses), self.limit)


def retry(
    job_ids: JobIds = None,
    from_step: Annotated[
        str | None, typer.Option(metavar="KEY", help="Do this step again, and all that came after it.")
    ] = None,
    keep_steps: Annotated[
        bool | None,
        typer.Option(
            "--keep-steps/--from-start",
            help="Skip the finished steps, or do them again. Skipping is the default, unless a cleanup has run.",
        ),
    ] = None,
    status: Statuses = None,
    tool: Tool = None,
    owner: Owner = None,
    code: Code = None,
    since: Since = None,
    parent: Parent = None,
    children: Children = False,
    limit: Limit = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Make new jobs from failed or canceled ones.

    A new job keeps the finished steps, and a running server does the work. A job is retried only once, so this is safe
    to run again. Filters select failed jobs, unless --status says otherwise.
    """
    request = Request(job_ids or (), Given(status, tool, owner, code, since, parent, children), limit, yes, dry_run)

    async def work(ledgers: Ledgers) -> int:
        request.check()
        redo = Redo(keep_steps, from_step)
        if request.is_one_job and not dry_run:
            return await _retry_one(ledgers, request.job_ids[0], redo, as_json)
        chosen = await request.chosen(ledgers, bulk.RETRIED_BY_DEFAULT)
        exit_code = await _change_all(ledgers, request, chosen, partial(bulk.retry_all, redo=redo), "retry", as_json)
        if request.is_one_job and not exit_code:
            screen.note(outcomes.plan_in_words(await operator_retry.plan(*await ledgers.find(chosen[0].job_id), redo)))
        elif request.only_shows and chosen:
            screen.note(outcomes.redo_in_words(redo))
        return exit_code

    raise typer.Exit(operate(ledger, server, work, as_json))


async def _retry_one(ledgers: Ledgers, job_id: str, redo: Redo, as_json: bool) -> int:
    operator, row = await ledgers.find(job_id)
    if redo.repeats_work and not await operator_retry.retried_as(operator, row):
        screen.note(outcomes.plan_in_words(await operator_retry.plan(operator, row, redo)))
    made = await operator_retry.retry(operator, job_id, redo.keep_steps, from_step=redo.from_step)
    if as_json:
        print_json(ledgers.named(summary(made.job)))
    else:
        typer.echo(made.job.id)
    if made.is_new:
        screen.note(f"Queued this new job for the server to run. Finished steps kept: {made.steps_kept:,}.")
    else:
        screen.note(f"The job had been retried already, as this one, whose status is {made.job.status}.")
    return 0


def cancel(
    job_ids: JobIds = None,
    status: Statuses = None,
    tool: Tool = None,
    owner: Owner = None,
    code: Code = None,
    since: Since = None,
    parent: Parent = None,
    children: Children = False,
    limit: Limit = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Cancel jobs, and wait until they have ended.

    Filters select unfinished jobs. A job's children are canceled with it.
    """
    request = Request(job_ids or (), Given(status, tool, owner, code, since, parent, children), limit, yes, dry_run)

    async def work(ledgers: Ledgers) -> int:
        request.check()
        if dry_run or not request.is_one_job:
            chosen = await request.chosen(ledgers, bulk.CANCELED_BY_DEFAULT)
            exit_code = await _change_all(ledgers, request, chosen, bulk.cancel_all, "cancel", as_json)
            if not request.only_shows and await _has_wrapped_server({job.operator for job in chosen if job.operator}):
                screen.note(ONLY_ASKED)
            return exit_code
        operator, row = await ledgers.find(request.job_ids[0])
        job = ledgers.named(summary(await operator.cancel(row.id)))
        if as_json:
            print_json(job)
        else:
            typer.echo(f"{row.id} is canceled.")
        if row.is_wrapped_call:
            screen.note(ONLY_ASKED)
        return 0

    raise typer.Exit(operate(ledger, server, work, as_json))


async def _has_wrapped_server(operators: set[Operator]) -> bool:
    return any([await pausing.is_wrapped(each, server) for each in operators for server in await each.servers()])


async def _change_all(
    ledgers: Ledgers,
    request: Request,
    chosen: list[bulk.Chosen],
    change: Callable[..., Awaitable[list[bulk.Outcome]]],
    verb: outcomes.Verb,
    as_json: bool,
) -> int:
    """Returns the exit code."""
    dry_run = request.only_shows
    with outcomes.progress(f"{'Checking' if dry_run else f'{verb.capitalize()}ing'} jobs") as progress:
        done = await change(chosen, dry_run=dry_run, progress=progress)
    if as_json:
        print_json(outcomes.to_wire(done, dry_run=dry_run))
    else:
        await outcomes.show(ledgers, done, verb, dry_run=dry_run, with_ids=bool(request.job_ids))
    if request.given.owner and not done:
        await suggest_owners(ledgers, request.given.owner)
    if dry_run and any(outcome.result == "done" for outcome in done):
        screen.note(f"Nothing was changed. To go ahead, {'leave out --dry-run' if request.dry_run else 'add --yes'}.")
    codes = {outcome.error.code for outcome in done if outcome.error}
    return Exit.NO_SUCH_JOB if "not_found" in codes else Exit.REFUSED if codes else 0


def pause(tool: ToolName, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Let no attempt of a tool begin, in any process.

    Attempts that are running go on. Calls are still accepted, and wait until the tool is resumed.
    """
    _set_paused(tool, True, ledger, server, as_json)


def resume(tool: ToolName, ledger: Where = None, server: Server = None, as_json: AsJson = False) -> None:
    """Let a paused tool's jobs run again."""
    _set_paused(tool, False, ledger, server, as_json)


def _set_paused(tool: str, paused: bool, ledger: str | None, server: str | None, as_json: bool) -> None:
    states = operate(ledger, server, lambda ledgers: pausing.set_paused(ledgers, tool, paused), as_json)
    if as_json:
        print_json(states)
        return
    for state in states:
        now = "is paused" if paused else "is resumed"
        before = "was paused already" if paused else "was not paused"
        jobs = f"{counted(state['queued'], 'job')} queued, and {state['running']:,} running"
        typer.echo(printable(f"{tool} of {state['server']} {now if state['changed'] else before}. It has {jobs}."))
