"""What a command that changes many jobs says: what it would do, how far it has got, and what it did."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import typer

from mcp_jobs.cli.operating import screen
from mcp_jobs.cli.operating.wording import clipped, counted, printable
from mcp_jobs.ledger.operator.bulk import Outcome, Progress
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.retry import Plan, Redo
from mcp_jobs.model.errors import in_words
from mcp_jobs.model.wire import Json

JOBS_SHOWN = 10
IDS_SHOWN = 3
REASONS_SHOWN = 10
STEPS_SHOWN = 20
SECONDS_BETWEEN_REPORTS = 1.0

Verb = Literal["retry", "cancel"]
_PAST = {"retry": "retried", "cancel": "canceled"}


@contextmanager
def progress(doing: str) -> Iterator[Progress]:
    """Prints a line about once a second, which suits a log as well as a terminal. Quick work prints nothing."""
    told_at, latest = time.monotonic(), ""

    def report(done: int, total: int) -> None:
        nonlocal told_at, latest
        latest = f" at {done:,} of {total:,}"
        if time.monotonic() >= told_at + SECONDS_BETWEEN_REPORTS:
            screen.note(f"{doing}: {done:,} of {total:,}")
            told_at = time.monotonic()

    try:
        yield report
    except asyncio.CancelledError:
        screen.note(f"Interrupted{latest}. Run the same command again to finish. Nothing is done twice.")
        raise


def to_wire(outcomes: Sequence[Outcome], *, dry_run: bool) -> Json:
    counts = Counter(outcome.result for outcome in outcomes)
    return {
        "dryRun": dry_run,
        "counts": {"done": counts["done"], "already": counts["already"], "refused": counts["refused"]},
        "jobs": [outcome.to_wire() for outcome in outcomes],
    }


async def show(ledgers: Ledgers, outcomes: Sequence[Outcome], verb: Verb, *, dry_run: bool, with_ids: bool) -> None:
    """With `with_ids`, each job gets a line. Otherwise they are counted, as they may be thousands."""
    if not outcomes:
        screen.note("No job matches.")
        return
    done = [outcome for outcome in outcomes if outcome.result == "done"]
    if dry_run and done:
        some = await ledgers.find_all([outcome.job_id for outcome in done[-JOBS_SHOWN:]])
        screen.show_jobs(await ledgers.diagnosed(some[::-1]), ledgers.now(), with_server=len(ledgers.operators) > 1)
        if len(done) > JOBS_SHOWN:
            typer.echo(f"and {len(done) - JOBS_SHOWN:,} more")
    elif with_ids and not dry_run:
        for outcome in outcomes:
            if not outcome.error:
                typer.echo(outcome.retried_as or f"{outcome.job_id} is canceled.")
    tools = ", ".join(f"{count:,} of {tool}" for tool, count in Counter(each.tool for each in done).most_common())
    opening = f"Would {verb}" if dry_run else _PAST[verb].capitalize()
    said = f"{opening} {counted(len(done), 'job')}{f': {tools}' if tools else ''}."
    if already := sum(outcome.result == "already" for outcome in outcomes):
        said += f" {already:,} had been {_PAST[verb]} already."
    typer.echo(printable(said), err=with_ids and not dry_run)
    _show_refusals(outcomes)


def _show_refusals(outcomes: Sequence[Outcome]) -> None:
    reasons = defaultdict(list)
    for outcome in outcomes:
        if outcome.error:
            reasons[in_words(outcome.error)].append(outcome.job_id)
    for reason, job_ids in sorted(reasons.items(), key=lambda pair: -len(pair[1]))[:REASONS_SHOWN]:
        screen.note(f"Refused {_some(job_ids, IDS_SHOWN)}: {reason}")
    if len(reasons) > REASONS_SHOWN:
        screen.note(f"{sum(map(len, reasons.values())):,} were refused in all. --json gives every reason.")


def plan_in_words(plan: Plan) -> str:
    kept, again = (_some([repr(key) for key in keys], STEPS_SHOWN) or "none" for keys in (plan.kept, plan.again))
    return f"Steps that are kept: {kept}. Steps that run again: {again}."


def redo_in_words(redo: Redo) -> str:
    if redo.from_step is not None:
        return f"The step {redo.from_step!r} and all that came after it would run again."
    return "Every step would run again." if redo.repeats_work else "Finished steps would be kept."


def _some(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(clipped(name, 80) for name in names[:most]) + more
