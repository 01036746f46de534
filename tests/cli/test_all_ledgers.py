"""With no ledger named, the commands and the dashboard work on all default ledgers."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from mcp_jobs.cli.operating.dashboard.api import JOBS_PER_PAGE, Api
from mcp_jobs.cli.operating.dashboard.queries import Query
from mcp_jobs.ledger.drivers.location import default_path
from mcp_jobs.ledger.drivers.titles import leave_title, title_from
from mcp_jobs.ledger.migrations import schema
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.wrap.settings import name_of
from tests.cli.browsing import dashboard, lists, open_job, open_page, shows
from tests.cli.shop import Commands, ended, shop
from tests.released import RECORDS, RELEASES
from tests.released.dumps import SqliteStore
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("no_other_ledgers")
cli = Commands()


async def failed_in(name, count=1):
    server = shop(None, name=name)
    async with server.jobs:
        return [await ended(server, "echo", text=str(number)) for number in range(count)]


async def test_every_command_finds_the_jobs_of_ten_servers():
    assert await cli.ids() == [] and (await cli.json("stats"))["servers"] == []
    names = [f"shop {number}" for number in range(10)]
    ids = [(await failed_in(name))[0] for name in names]
    listed = await cli.json("list")
    assert [(job["jobId"], job["server"]) for job in listed] == list(zip(ids, names, strict=True))[::-1]
    assert await cli.ids("--limit", "3") == ids[:-4:-1]
    assert await cli.ids("--server", "shop 4") == [ids[4]]
    for job_id, name in zip(ids, names, strict=True):
        assert (await cli.json("show", job_id))["server"] == name
    await cli("show", ids[0], "--server", "shop 4", exits=3)
    await cli("watch", ids[3], exits=1)
    again = await cli.json("retry", ids[5])
    assert again["server"] == "shop 5"
    stats = await cli.json("stats")
    assert (stats["servers"], stats["counts"]["failed"], stats["queue"]["length"]) == (names, 10, 1)
    assert (await cli.json("cancel", again["jobId"]))["status"] == "canceled"


async def test_the_dashboard_pages_through_ledgers_whose_jobs_alternate():
    ids = [job_id for name in "abab" for job_id in await failed_in(name, 14)][::-1]
    async with Ledgers.open(None, None) as ledgers:
        seen, pages = [], []
        while not pages or pages[-1]["hasMore"]:
            pages.append(await Api(ledgers).jobs(Query(before=seen[-1] if seen else None)))
            seen += [job["jobId"] for job in pages[-1]["jobs"]]
        history = (await Api(ledgers).overview(Query()))["history"]
    assert seen == ids
    assert [page.get("newer") for page in pages] == [None, None, ids[JOBS_PER_PAGE - 1]]
    assert sum(period["counts"]["failed"] for period in history) == len(ids)


def not_a_database(path):
    path.write_bytes(b"not a ledger" * 1000)


def overwritten_in_the_middle(path):
    with closing(sqlite3.connect(path)) as connection:
        [(page, size)] = connection.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'jobs'"
        )
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def too_new(path):
    SqliteStore(path).rows("INSERT INTO ledger_format VALUES (99)")


@pytest.mark.parametrize("spoil", [not_a_database, overwritten_in_the_middle, too_new])
async def test_a_ledger_that_cannot_be_read_is_named_and_hides_no_other(spoil):
    [first], _, [last] = [await failed_in(name) for name in ("a", "spoilt", "z")]
    spoil(default_path("spoilt"))
    listed = await cli("list", "--json")
    assert [job["jobId"] for job in json.loads(listed.stdout)] == [last, first]
    assert listed.stderr.count("Warning") == 1 and "spoilt.db" in listed.stderr
    assert last in (await cli("show", last)).stdout
    await cli("list", "--server", "spoilt", exits=5)


@pytest.mark.slow
async def test_the_page_shows_servers_that_start_later_and_names_a_damaged_ledger(browser, tmp_path):
    async with dashboard("", tmp_path) as (_, url), open_page(browser, url) as page:
        await shows(page.locator("#pulse"), "No server")
        [first], [second] = await failed_in("bakery"), await failed_in("mill")
        not_a_database(default_path("spoilt"))
        await lists(page, second, first)
        await shows(page.locator("#trouble"), "spoilt.db is damaged")
        await shows(await open_job(page, first), "bakery")


@pytest.mark.parametrize("release", RELEASES)
async def test_an_older_ledger_is_migrated_only_for_a_change_and_never_under_its_server(release):
    default_path("test").parent.mkdir(parents=True)
    store = SqliteStore(default_path("test"))
    store.load((RECORDS / release / "sqlite.sql").read_text("utf-8"))
    before, [written] = store.dump(), store.rows(schema.READ_FORMAT)
    waiting = store.rows("SELECT id FROM jobs WHERE status = 'waiting'")[0]
    assert sorted(await cli.ids("--children")) == sorted(store.rows("SELECT id FROM jobs"))
    assert (await cli.json("show", waiting))["status"] == "waiting"
    await cli("stats")
    assert store.dump() == before
    if int(written) < schema.FORMAT:
        with closing(sqlite3.connect(store.location, isolation_level=None)) as older_server:
            older_server.execute(schema.READ_FORMAT).fetchall()
            assert "would lock it out" in (await cli("cancel", waiting, exits=5)).stderr
            assert store.dump() == before
            async with Ledgers.open(None, None) as ledgers:
                await ledgers.find(waiting)
                older_server.execute("UPDATE jobs SET tool = 'renamed'")

                async def is_seen():
                    return (await ledgers.find(waiting)).row.tool == "renamed"

                await until(is_seen)
    assert (await cli.json("cancel", waiting))["status"] == "canceled"
    assert store.rows(schema.READ_FORMAT) == [str(schema.FORMAT)]


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("npx -y @playwright/mcp@latest", "playwright"),
        ("npx -y @modelcontextprotocol/server-filesystem /home/me", "server-filesystem"),
        ("node /home/me/weather/dist/index.js --token hunter2", "weather"),
        (r"cmd /c C:\py\python.exe C:\work\Bakery\server.py", "Bakery"),
        ("uv --directory /srv/tides run server.py", "tides"),
        ("env KEY=hunter2 python3.12 -u -m mcp_server_time", "mcp_server_time"),
        ("docker run -i --rm -e TOKEN ghcr.io/github/github-mcp-server:1.2", "github-mcp-server"),
        ("npx server hunter2", "server"),
    ],
)
def test_a_title_is_what_people_call_the_server(command, title):
    assert title_from(command.split()) == title


async def test_two_commands_of_one_title_stay_apart():
    commands = [["npx", "files", folder] for folder in ("/a", "/b")]
    for command in commands:
        [job_id] = await failed_in(name_of(command))
        leave_title(default_path(name_of(command)), command)
    first, second = (await cli.json("list"))[::-1]
    assert first["server"] != second["server"] and second["server"].startswith("files-")
    assert await cli.ids("--server", second["server"]) == [job_id]


@pytest.mark.slow
async def test_a_wrapped_server_keeps_its_ledger_and_is_shown_by_a_name_from_its_command(tmp_path):
    script = tmp_path / "bakery/server.py"
    script.parent.mkdir()
    script.write_text((Path(__file__).parents[1] / "hosts/plain_app.py").read_text())
    command = [sys.executable, str(script)]
    [earlier] = await failed_in(stored := name_of(command))
    assert stored.startswith("server-")
    arguments = ["-m", "mcp_jobs.cli", "wrap", "--no-detach", "--wait", "0", "--", *command]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        await client.call_tool("bake", {"seconds": 30})
        assert earlier in str(await client.call_tool("job_list"))
    assert [job["server"] for job in await cli.json("list")] == ["bakery", "bakery"]
    assert await cli.ids("--server", "bakery") == await cli.ids("--server", stored) == await cli.ids()
    assert "bakery is a wrapped server" in (await cli("pause", "bake", exits=4)).stderr


async def test_listing_imports_no_sdk_and_no_web_server():
    [job_id] = await failed_in("shop")
    command = [sys.executable, "-X", "importtime", "-m", "mcp_jobs.cli", "list"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert job_id in done.stdout and "typer" in imported
    assert not imported & {"mcp", "mcp_types", "starlette", "uvicorn", "httpx2", "jsonschema", "cryptography"}


async def test_the_version_and_the_commands_are_told():
    assert (await cli("--version")).stdout == f"mcp-jobs {version('mcp-jobs')}\n"
    assert {"wrap", "worker", "list", "dashboard"} <= set((await cli("--help")).stdout.split())
