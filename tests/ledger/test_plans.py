"""The statements that every job pays for use their index, whatever the planner believes about the tables."""

import asyncio
import re
import sqlite3
from contextlib import closing

import pytest

from mcp_jobs.ledger import batch, children, file_holds, files, joining, journal, reads, retention
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.ledger.drivers.postgres.link import Connector
from mcp_jobs.ledger.drivers.postgres.names import qualify
from mcp_jobs.ledger.drivers.sqlite.database import translate
from mcp_jobs.ledger.events import selection
from mcp_jobs.ledger.queue import claims, processes
from mcp_jobs.ledger.record import family, lanes, lines, locked_rows
from mcp_jobs.model.states import STATUSES
from tests.ledger.support import claimant, complete, start

JOB_ID, NUMBER = "jobs_id_key|sqlite_autoindex_jobs_1", "jobs_pkey|INTEGER PRIMARY KEY"
PAYLOAD, FEED, EVENT = (f"{table}_pkey|sqlite_autoindex_{table}_1" for table in ("payloads", "feeds", "events"))
ENTRY, FILE = (f"{table}_pkey|sqlite_autoindex_{table}_1" for table in ("journal", "files"))
INDEXES = {
    locked_rows.LOCK_JOBS: JOB_ID,
    family.TAKEN_KEYS: "jobs_by_key",
    family.UNFINISHED_CHILDREN: "jobs_by_parent",
    family.ASKING_DESCENDANTS: "jobs_by_status",
    lines.FIRST_IN_LINE: "jobs_in_line",
    lines.HOLDER: "jobs_holding",
    lines.STANDING_IN_FAMILY: "jobs_by_status",
    claims.HELD_FOR_OWNER: "jobs_held",
    reads.BY_MAILBOX: "jobs_by_mailbox",
    children.BY_KEY: "jobs_by_key",
    joining.JOBS_BY_DEDUPE_KEY: "jobs_by_dedupe_key",
    batch.LOCK_FEEDS: FEED,
    batch.UPDATE_FEED: FEED,
    batch.EVENT_BY_KEY: "events_by_key",
    batch.DELETE_PAYLOAD: PAYLOAD,
    lanes.KINDS: "jobs_queued",
    lanes.LANES: "jobs_queued",
    claims.HEAD_OF_LANE: "jobs_queued",
    claims.HELD: "jobs_held",
    processes.HOLDERS: "jobs_held",
    file_holds.IN_SLOT: f"{NUMBER}|files_by_slot",
    files.ONE: FILE,
    files.OF_JOBS: FILE,
    journal.PAGE: ENTRY,
    journal.PAGE_OF_BEGUN: PAYLOAD,
    file_holds.ANY_HOLDER: f"{JOB_ID}|file_holds_pkey|sqlite_autoindex_file_holds_1",
    file_holds.DUE_HOLDS: "file_holds_due",
    file_holds.COPIERS: "file_holds_by_job",
    files.RELEASE_HOLDS: f"{NUMBER}|file_holds_by_job",
    reads.JOB: JOB_ID,
    **{
        reads.newest_jobs(frozenset(statuses), of_owner): f"{index}|{NUMBER}"
        for statuses in (STATUSES, ["failed"])
        for of_owner, index in ((False, "jobs_by_status"), (True, "jobs_by_owner"))
    },
    reads.VERSIONS: JOB_ID,
    reads.ANY_QUEUED: "jobs_queued",
    reads.DUE: "jobs_due",
    reads.EVENTS: "events_by_job",
    reads.PAYLOADS: PAYLOAD,
    reads.PAYLOAD: PAYLOAD,
    reads.LATEST_UPDATE: "events_by_subject",
    selection.OF_FEED: f"{EVENT}|{NUMBER}",
    selection.OF_JOB: "events_by_job",
    retention.EXPIRED_JOBS: "jobs_ended",
    retention.EXPIRED_EVENTS: "events_published",
}
TABLES = "jobs|events|payloads|feeds|file_holds|journal|files"


def nulls(sql):
    return [None] * max(map(int, re.findall(r"\$(\d+)", sql)))


async def sqlite_scans(ledger, analyze):
    with closing(sqlite3.connect(ledger)) as connection:
        for sql in INDEXES:
            statement, places = translate(sql)
            plan = [line for *_, line in connection.execute(f"EXPLAIN QUERY PLAN {statement}", [None] * len(places))]
            yield sql, [line for line in plan if re.match(f"(SCAN|SEARCH) ({TABLES})", line)]


async def postgres_scans(ledger, analyze):
    """The plans that a connection keeps, which know no values."""
    address = Address(ledger)
    connection = Connector(address).connect()
    try:
        if analyze:
            connection.fetch(f"ANALYZE {', '.join(f'{address.schema}.{t}' for t in TABLES.split('|'))}")
        connection.fetch("SET plan_cache_mode = force_generic_plan")
        for number, sql in enumerate(INDEXES):
            connection.fetch(f"PREPARE q{number} AS {qualify(sql, address.schema)}")
            plan = connection.fetch(f"EXPLAIN EXECUTE q{number}({', '.join('NULL' for _ in nulls(sql))})")
            yield sql, [line for (line,) in plan if re.search(f"Scan .*on ({TABLES})", line)]
    finally:
        connection.close()


@pytest.mark.parametrize(("jobs", "analyze"), [(0, False), (0, True), (10, True), (2000, False), (2000, True)])
async def test_hot_statements_use_their_index(book, ledger, jobs, analyze):
    await asyncio.gather(*(start(book) for _ in range(jobs)))
    await asyncio.gather(*(book.update(row.id, complete) for row in await book.claim(claimant(jobs // 2))))
    scans = (postgres_scans if "://" in ledger else sqlite_scans)(ledger, analyze)
    astray = {
        " ".join(sql.split())[-110:]: found
        async for sql, found in scans
        if not found or not all(re.search(INDEXES[sql], line) for line in found)
    }
    assert not astray, "\n".join(f"{sql}\n    {found}" for sql, found in astray.items())
