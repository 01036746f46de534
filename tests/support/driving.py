"""Short ways to drive a server in this process."""

import pytest

from mcp_jobs import JobError
from mcp_jobs.ledger import journal
from mcp_jobs.worker.attempt import Stop


async def run(server, tool, arguments=None):
    """Run a job to its end, and return its events."""
    async with server.jobs as jobs:
        return await events_of(jobs, (await jobs.submit(tool, arguments)).job_id)


async def events_of(jobs, job_id):
    return [event async for event in jobs.events(job_id)]


async def result_of(server, tool, arguments=None):
    async with server.jobs as jobs:
        return await jobs.result((await jobs.submit(tool, arguments)).job_id)


async def refusal(awaitable):
    with pytest.raises(JobError) as raised:
        await awaitable
    return raised.value


def of_type(events, name):
    return [event for event in events if event.type == name]


def types(events):
    return [event.type for event in events]


def runtime_of(server):
    return server.jobs._core.runtime


def skip_ahead(server, seconds):
    runtime = runtime_of(server)
    runtime.ledger.skew += seconds
    runtime.timekeeper.wake()


def time_out(server):
    """Stop the one running attempt as its timer would."""
    [attempt] = runtime_of(server).worker._running
    attempt.stop(Stop.TIMED_OUT)


async def payloads_of(server, job_id):
    ledger = runtime_of(server).ledger
    row = await ledger.job(job_id)
    entries = await journal.read(ledger.database, row.number)
    return await ledger.payloads(row) | {f"step:{entry.position}": repr(entry).encode() for entry in entries}
