"""Entries of a host's settings that differ by a variable share a default ledger, but never each other's jobs."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import fastmcp
import pytest
from mcp import Client
from typer.testing import CliRunner

from mcp_jobs import JobError, JobServer
from mcp_jobs.cli.main import app
from mcp_jobs.fastmcp import attach
from tests.support.bare_host import BareHost, data_folder
from tests.support.waiting import until

KEY = {"mcp-jobs/idempotencyKey": "the key"}


@pytest.fixture(autouse=True)
def default_ledgers(private_data_folder, tmp_path, monkeypatch):
    for name, value in data_folder(tmp_path).items():
        monkeypatch.setenv(name, value)


@asynccontextmanager
async def launched(target, *arguments, **variables):
    command = [sys.executable, "-m", "tests.server.identity.app", *arguments]
    async with BareHost(command, os.environ | {"TARGET": target} | variables) as host:
        yield await host.greet()


async def data(host, tool, meta=None, **arguments):
    return (await host.call(tool, arguments, meta))["structuredContent"]


async def confirm(host, job):
    await data(host, "job_answer", jobId=job["jobId"], answers={key: {"ok": True} for key in job["questions"]})


async def result(host, job_id):
    async def completed():
        return (await data(host, "job_wait", jobId=job_id, seconds=1)).get("result")

    return await until(completed)


async def listed(host):
    return {job["jobId"] for job in (await data(host, "job_list"))["jobs"]}


async def command(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, app, [*arguments])


@pytest.mark.slow
async def test_jobs_stay_with_their_environment_until_they_are_adopted(tmp_path):
    async with launched("production") as production:
        async with launched("staging-s3cret", WINDOWID="1") as staging:
            first, second, third = [await data(staging, "reset", table=table) for table in "abc"]
            keyed, failed = await data(staging, "reset", KEY, table="d"), await data(staging, "connect")
            submitted = (await data(staging, "reset_later", table="e"))["result"]
            own = [await data(production, "reset", table="a"), await data(production, "reset", KEY, table="other")]
            assert await listed(production) == {job["jobId"] for job in own}
            assert submitted in await listed(staging) and len(await listed(staging)) == 6
            listing = await data(production, "job_list")
            assert "otherEnvironments" not in listing and "other environment variables (TARGET)" in listing["note"]
            assert "TARGET" in (await data(production, "job_retry", jobId=failed["jobId"]))["error"]["message"]
            refused = await command("adopt", first["jobId"])
            assert refused.exit_code == 4 and "TARGET" in refused.output

        for job in (first, second, third):
            await confirm(production, job)
        for job in (first, second):
            note = (await data(production, "job_wait", jobId=job["jobId"], seconds=0))["note"]
            assert "(TARGET)" in note and "mcp-jobs adopt job_" in note
        shown = json.loads((await command("show", first["jobId"], "--json")).stdout)
        assert (shown["holdup"], shown["differingVariables"]) == ("other_environment", ["TARGET"])
        assert "TARGET" in (await command("show", first["jobId"])).stdout
        assert (await data(production, "job_list"))["otherEnvironments"] == 5

        assert (await command("adopt", first["jobId"])).exit_code == 0
        assert await result(production, first["jobId"]) == "Wiped a in production."
        assert await result(production, (await command("retry", failed["jobId"])).stdout.strip()) == "production"
        assert (await data(production, "job_wait", jobId=second["jobId"], seconds=0))["status"] == "running"

    assert (await command("adopt", second["jobId"])).exit_code == 4  # no server runs
    assert not any(b"s3cret" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    async with launched("staging-s3cret", "--detach", WINDOWID="2", SSH_TTY="/dev/pts/3") as staging:
        assert await result(staging, second["jobId"]) == "Wiped b in staging-s3cret."
        assert (await data(staging, "reset", KEY, table="d"))["jobId"] == keyed["jobId"]


@pytest.mark.slow
async def test_adopting_always_stops_a_variable_from_counting():
    async with launched("staging", TOKEN="1") as host:
        first, second = await data(host, "reset", table="a"), await data(host, "reset", KEY, table="b")
    async with launched("staging", TOKEN="2") as host:
        adopted = await command("adopt", first["jobId"], "--always")
        assert adopted.exit_code == 0 and "TOKEN" in adopted.output
        assert await listed(host) == {first["jobId"], second["jobId"]}
    async with launched("staging", TOKEN="3") as host:
        assert (await data(host, "reset", KEY, table="b"))["jobId"] == second["jobId"]
        await confirm(host, second)
        assert await result(host, second["jobId"]) == "Wiped b in staging."


def over_http(server):
    server.streamable_http_app()
    return server.session_manager.run()


@pytest.mark.parametrize("client", ["modern", "legacy", "fastmcp"])
async def test_a_script_with_an_in_process_client_is_no_deployment(client, monkeypatch):
    def script():
        monkeypatch.setenv("TARGET", "script")
        if client != "fastmcp":
            return Client(JobServer("database"), mode="legacy" if client == "legacy" else "auto")
        attach(mcp := fastmcp.FastMCP("database"))
        return fastmcp.Client(mcp)

    monkeypatch.setenv("TARGET", "staging")
    first, second = JobServer("database"), JobServer("database")
    async with over_http(first), script() as host, over_http(second):
        assert (await host.call_tool("job_list", {})).structured_content == {"jobs": []}
        with pytest.raises(JobError, match="TARGET"):
            async with over_http(JobServer("database")):
                pass


@pytest.mark.parametrize("is_named", [False, True])
async def test_two_deployments_share_a_ledger_only_if_it_is_named(is_named, monkeypatch, tmp_path):
    def server(target, **variables):
        for name, value in {"TARGET": target, **variables}.items():
            monkeypatch.setenv(name, value)
        return JobServer("database", ledger=tmp_path / "named.db" if is_named else None)

    async with over_http(server("staging")), over_http(server("staging", TMUX_PANE="%1")), server("script").jobs:
        production = server("production")
        try:
            async with production._mount.core.working():
                assert is_named
        except JobError as error:
            assert not is_named and "TARGET" in error.message and "MCP_JOBS_URL" in error.hint
    async with production._mount.core.working():
        assert await production.jobs.list() == []
