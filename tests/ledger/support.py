"""The ledger without the runtime: nothing claims, renews or expires unless a test says so."""

import json

from mcp_jobs.ledger.events.selection import read
from mcp_jobs.ledger.queue.claims import Claimant
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.model.encoding import owner_key
from mcp_jobs.model.events import EVENT_TYPES
from mcp_jobs.model.feeds import Bookmark, Selection
from mcp_jobs.model.policy import HandlerPolicy

ANN, BOB = owner_key("ann"), owner_key("bob")
LEASE = 100


def start(ledger, owner=ANN, tool="tool", fingerprint="same", **options):
    return ledger.write(Start(owner, tool, {"arguments": b"{}"}, {"fingerprint": fingerprint}, **options))


def claimant(capacity=1, recover=3, cleanup=False, concurrency=None):
    return Claimant("worker", "", LEASE, capacity, {"tool": HandlerPolicy("Works.", recover, cleanup, concurrency)})


async def running(ledger, owner=ANN, **policy):
    await start(ledger, owner)
    [claim] = await ledger.claim(claimant(**policy))
    return claim


def complete(row):
    lifecycle.end(row, "job.completed", resultResourceId=f"job://{row.id}/result")


def lose(row):
    lifecycle.pass_time(row, take_over=True)


async def events(ledger, row):
    return [json.loads(body) for body in await ledger.events(row, 0, 10_000)]


async def types(ledger, row):
    return [event["type"] for event in await events(ledger, row)]


async def feed(ledger, owner=ANN, after=0, limit=1000):
    """The position and the event of each of a feed's next entries, read as a subscriber's are."""
    every_type = Selection(owner, [*EVENT_TYPES, "order.paid"])
    page = await read(ledger, every_type, Bookmark(after), limit)
    return [(entry.after.own, json.loads(entry.body)) for entry in page.entries]


async def count(ledger, table):
    [(rows,)] = await ledger.database.fetch(f"SELECT count(*) FROM {table}")
    return rows
