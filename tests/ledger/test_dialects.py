"""A statement is written once, and must mean the same to every database and version that runs it."""

import asyncio
import sqlite3
from pathlib import PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest

from mcp_jobs.ledger.drivers.postgres.names import qualify
from mcp_jobs.ledger.drivers.sqlite import database
from mcp_jobs.ledger.migrations import schema
from tests.ledger.support import count, start

LATER_FORMAT = (
    "CREATE TABLE IF NOT EXISTS pets (job BIGINT REFERENCES jobs (number), feeds TEXT)",
    "\n    create table\n drafts (name TEXT)",
    "ALTER TABLE drafts RENAME TO toys",
    "ALTER TABLE pets ADD COLUMN events BIGINT",
    "CREATE INDEX IF NOT EXISTS pets_by_job ON pets (job)",
    "DROP INDEX pets_by_job",
)
TRIGGER = (
    """CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN INSERT INTO toys VALUES ('ball'); RETURN NEW; END $$""",
    "CREATE TRIGGER spoil AFTER INSERT OR UPDATE OF feeds ON pets FOR EACH ROW EXECUTE FUNCTION spoil()",
)
only_sqlite = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)


@pytest.fixture
def add_format(monkeypatch):
    def add(*statements):
        monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, statements))
        monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)

    yield add
    qualify.cache_clear()


@pytest.mark.parametrize(
    "marked",
    [
        "SELECT jobs.id, events FROM @jobs, @feeds f, (SELECT 1, feeds FROM @pets) p, @toys ORDER BY 1, events",
        "select 1 from @pets join @jobs on events = jobs.number where feeds is distinct from events",
        "DELETE FROM @pets USING @jobs, @toys WHERE job = number RETURNING job, events",
        "UPDATE @pets SET feeds = 'taken FROM jobs (', events = 1 -- it's not FROM jobs\n FROM @toys",
        "INSERT INTO @pets (job, events) SELECT 1, 2 FROM @toys ON CONFLICT (job) DO UPDATE SET job = 1, events = 2",
        "ALTER TABLE IF EXISTS @pets ADD COLUMN IF NOT EXISTS events BIGINT REFERENCES @jobs",
        "CREATE UNIQUE INDEX one ON @pets (job, events)",
        'SELECT 1 FROM "other".jobs, other.feeds, pg_locks, @jobs FOR UPDATE OF jobs, feeds',
    ],
)
def test_every_table_gets_its_schema_and_nothing_else_does(add_format, marked):
    add_format(*LATER_FORMAT)
    assert qualify(marked.replace("@", ""), "s") == marked.replace("@", '"s".')


async def test_all_that_a_later_format_makes_is_in_the_ledgers_schema(add_format, connect, postgres):
    add_format(*LATER_FORMAT, *TRIGGER)
    for _ in range(2):
        book = await connect(postgres.new_ledger())
        await book.transact(lambda tx: tx.execute("INSERT INTO pets (feeds) VALUES ($1)", "daily"))
        assert [await count(book, table) for table in ("pets", "toys")] == [1, 1]
    assert postgres.sql("SELECT to_regclass('pets'), to_regclass('toys'), to_regproc('spoil')") == ["||"]


async def test_parameters_may_repeat_and_come_in_any_order(book):
    insert = "INSERT INTO feeds (owner, position, pruned, server) VALUES ($3, $1, $1, $2)"
    await book.transact(lambda tx: tx.execute_many(insert, [(1, "s", "a"), (2, "s", "b")]))
    select = "SELECT owner, pruned FROM feeds WHERE position = $2 AND server = $1 AND pruned = $2"
    assert [tuple(row) for row in await book.database.fetch(select, "s", 2)] == [("b", 2)]
    assert "?1" not in database.translate(select)[0]


@only_sqlite
async def test_a_large_batch_keeps_within_the_variables_that_old_sqlite_allows(book):
    await start(book)
    book.database._writer.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    rows = await asyncio.gather(*(start(book, key=str(n)) for n in range(1200)))
    assert len({row.id for row in rows}) == await count(book, "jobs") - 1 == 1200


@only_sqlite
async def test_commits_ask_macos_for_a_real_flush(book):
    assert await book.transact(lambda tx: tx.fetch("PRAGMA fullfsync")) == [(1,)]


@pytest.mark.parametrize("path", [r"\\?\C:\Users\Zoë\jobs.db", r"\\?\UNC\pc\share\jobs.db", r"C:\100% #1\jobs.db"])
def test_a_windows_path_reaches_sqlite_unchanged(path):
    uri = urlsplit(database.uri_of(PureWindowsPath(path)))
    assert (uri.netloc, unquote(uri.path), uri.query) == ("", path, "mode=rw")


async def test_a_file_may_have_any_name(connect, tmp_path):
    path = tmp_path / "a?mode=ro#%41 é\\" / "jobs.db"
    await start(await connect(path))
    assert path.stat().st_size > 0
