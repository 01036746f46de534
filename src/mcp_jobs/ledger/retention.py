"""Removes what has expired, in batches so small that other writers do not notice."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from mcp_jobs.ledger import journal, throttles
from mcp_jobs.ledger.batch import DELETE_PAYLOAD
from mcp_jobs.ledger.database import NoRoom, Row, Transaction
from mcp_jobs.ledger.files import RELEASE_HOLDS
from mcp_jobs.ledger.ledger import Ledger

JOBS_PER_SWEEP = 200
EVENTS_PER_SWEEP = 2000
FEW = 16  # rows; a deletion takes room too, and a full disk has little

OF_A_ROOT = """number, sequence, id, state LIKE '%"descendants"%'"""
# A job that is queued, held or due still owes its cleanup, or has children that do. Children expire with their root.
EXPIRED_JOBS = f"""
    SELECT {OF_A_ROOT} FROM jobs
    WHERE server = $1 AND ended_at < $2 AND root = '' AND lane IS NULL AND due_at IS NULL ORDER BY ended_at LIMIT $3"""
DESCENDANTS = """
    SELECT number, sequence FROM jobs
    WHERE server = $1 AND server <> '' AND status IN ('completed', 'failed', 'canceled') AND root = $2 LIMIT $3"""
EXPIRED_EVENTS = "SELECT at FROM events WHERE server = $1 AND job IS NULL AND at < $2 ORDER BY at LIMIT $3"
_OF_JOBS = "job = ANY($1)"
_PUBLISHED = "server = $1 AND job IS NULL AND at <= $2"
FIRST_PUBLISHED = f"SELECT owner, position FROM events WHERE {_PUBLISHED} ORDER BY at LIMIT $3"
FIRST_EVENTS = "SELECT sequence FROM events WHERE job = $1 ORDER BY sequence LIMIT $2"
FIRST_ENTRIES = "SELECT position FROM journal WHERE job = $1 ORDER BY position LIMIT $2"
LAST_PAYLOADS = """
    SELECT name FROM payloads WHERE job = $1 AND part = 0 AND name <> 'arguments' ORDER BY name DESC LIMIT $2"""
MARK_PRUNED = "UPDATE feeds SET pruned = $3 WHERE server = $1 AND owner = $2 AND pruned < $3"


async def sweep(ledger: Ledger, retention: float) -> bool:
    """Remove one batch of expired jobs and published events. Returns whether there were any."""
    server, cutoff = ledger.server, ledger.now() - retention
    if jobs := await ledger.database.fetch(EXPIRED_JOBS, server, cutoff, 1):
        try:
            await ledger.transact(partial(_remove_expired, server, cutoff, JOBS_PER_SWEEP))
        except NoRoom:
            await _remove_jobs_in_little_room(ledger, cutoff)
    if events := await ledger.database.fetch(EXPIRED_EVENTS, server, cutoff, EVENTS_PER_SWEEP):
        try:
            await ledger.transact(partial(remove_events, server, _PUBLISHED, (server, events[-1][0])))
        except NoRoom:
            for _ in range(0, len(events), FEW):
                await ledger.transact(partial(_remove_first_published, server, events[-1][0]))
    if await ledger.database.fetch(throttles.ANY_EXPIRED, server, ledger.now()):
        await ledger.transact(partial(throttles.remove_expired, server))
    return bool(jobs or events)


async def _remove_jobs_in_little_room(ledger: Ledger, cutoff: float) -> None:
    """Remove expired jobs on a full disk, in ever smaller commits. A job's own row goes last, to leave no orphans."""
    server = ledger.server
    for _ in range(JOBS_PER_SWEEP // FEW):
        with suppress(NoRoom):
            await ledger.transact(partial(_remove_expired, server, cutoff, FEW))
            continue
        for number, *_ in await ledger.database.fetch(EXPIRED_JOBS, server, cutoff, FEW):
            while await ledger.transact(partial(_thin_out, server, number)):
                pass
            await ledger.transact(partial(_remove_expired, server, cutoff, 1))


async def _thin_out(server: str, job: int, tx: Transaction) -> bool:
    """Remove a few of a job's events, payloads or steps. Returns whether many may be left."""
    if len(events := await tx.fetch(FIRST_EVENTS, job, FEW)) == FEW:
        await remove_events(server, "job = $1 AND sequence <= $2", (job, events[-1][0]), tx)
    elif len(payloads := await tx.fetch(LAST_PAYLOADS, job, FEW)) == FEW:
        await tx.execute_many(DELETE_PAYLOAD, [(job, name) for (name,) in payloads])
    elif len(entries := await tx.fetch(FIRST_ENTRIES, job, FEW)) == FEW:
        await tx.execute_many(journal.DELETE, [(job, position) for (position,) in entries])
    else:
        return False
    return True


async def _remove_first_published(server: str, until: float, tx: Transaction) -> None:
    """One commit's events have one time, and may be many. So these go by position."""
    for owner, position in await tx.fetch(FIRST_PUBLISHED, server, until, FEW):
        await remove_events(server, "server = $1 AND owner = $2 AND position = $3", (server, owner, position), tx)


async def _remove_expired(server: str, cutoff: float, most: int, tx: Transaction) -> None:
    roots = await tx.fetch(f"{EXPIRED_JOBS} FOR UPDATE SKIP LOCKED", server, cutoff, most)
    await remove_jobs(server, await first_of_trees(server, roots, most, tx), tx)


async def first_of_trees(server: str, roots: Sequence[Row], most: int, tx: Transaction) -> list[int]:
    """The numbers of as many of these roots and their descendants as one commit should remove."""
    numbers: list[int] = []
    events = 0
    for *root, root_id, may_have_children in roots:
        if len(numbers) >= most or events >= EVENTS_PER_SWEEP:
            break
        descendants = await tx.fetch(DESCENDANTS, server, root_id, most) if may_have_children else ()
        for number, sequence in [*descendants, root]:  # the root last, so that no child is left without it
            if len(numbers) < most and events < EVENTS_PER_SWEEP:
                numbers.append(number)
                events += sequence
    return numbers


async def remove_jobs(server: str, numbers: list[int], tx: Transaction) -> None:
    await tx.execute(RELEASE_HOLDS, numbers)
    await tx.execute("DELETE FROM jobs WHERE number = ANY($1)", numbers)
    for table in ("payloads", "journal", "files", "messages"):
        await tx.execute(f"DELETE FROM {table} WHERE {_OF_JOBS}", numbers)
    await remove_events(server, _OF_JOBS, (numbers,), tx)


async def remove_events(server: str, which: str, parameters: tuple[object, ...], tx: Transaction) -> None:
    marks: dict[str, int] = {}
    for owner, position in await tx.fetch(f"SELECT owner, position FROM events WHERE {which}", *parameters):
        marks[owner] = max(position, marks.get(owner, 0))
    await tx.execute_many(MARK_PRUNED, [(server, owner, marks[owner]) for owner in sorted(marks)])
    await tx.execute(f"DELETE FROM events WHERE {which}", *parameters)
