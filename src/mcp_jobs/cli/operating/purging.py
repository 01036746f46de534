"""The command that erases an owner."""

from functools import partial
from typing import Annotated

import typer

from mcp_jobs.cli.operating import outcomes, screen
from mcp_jobs.cli.operating.filters import suggest_owners
from mcp_jobs.cli.operating.invocation import AsJson, Server, Where, operate, print_json
from mcp_jobs.cli.operating.wording import counted, printable
from mcp_jobs.ledger.operator import purge as operator_purge
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.model.wire import Json


def purge(
    owner: Annotated[str, typer.Option(metavar="NAME", help="The owner's whole name, as `show` prints it.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do it. Without this, only show what would go.")] = False,
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Cancel an owner's jobs, and erase all that is kept of them.

    That is their jobs, events, files, subscriptions and feed. It cannot be undone, and it is safe to run again.
    """

    async def work(ledgers: Ledgers) -> None:
        found = await ledgers.each(lambda operator: operator_purge.holdings(operator, owner))
        held = [ledgers.named(each) for in_one in found for each in in_one]
        for each in held if not as_json else ():
            typer.echo(printable(f"{'Erasing' if yes else 'Would erase'} from {each['server']}: {_in_words(each)}."))
        if not held:
            screen.note(f"There is no owner {owner!r} in {ledgers.place}.")
            await suggest_owners(ledgers, owner)
        given_up = await _erase(ledgers, owner) if yes else 0
        if as_json:
            print_json({"dryRun": not yes, "servers": held, "cleanupsGivenUp": given_up})
        elif held:
            typer.echo("All of it is erased." if yes else "Nothing was changed. To go ahead, add --yes.")
        if given_up:
            screen.note(f"{counted(given_up, 'cleanup')} could not be finished, and will never run.")

    operate(ledger, server, work, as_json)


async def _erase(ledgers: Ledgers, owner: str) -> int:
    """Returns how many cleanups were given up."""
    from mcp_jobs.core.files.erasing import erase_without_server  # the other commands start quicker without the core

    async def in_one(operator: Operator) -> operator_purge.Purged:
        with outcomes.progress("Stopping and erasing jobs") as progress:
            erase_files = partial(erase_without_server, operator.database)
            return await operator_purge.purge(operator, owner, erase_files, progress)

    purges = await ledgers.each(in_one)
    ledgers.raise_any_fault()
    for purged in purges:
        purged.refuse_if_unfinished()
    return sum(purged.cleanups_given_up for purged in purges)


def _in_words(held: Json) -> str:
    jobs = f"{counted(held['jobs'], 'job')} ({held['unfinished']:,} unfinished) with their children and files"
    return f"{jobs}, {counted(held['events'], 'event')} and {counted(held['subscriptions'], 'subscription')}"
