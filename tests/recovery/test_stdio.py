import asyncio
import json
import signal
import sys
from asyncio.subprocess import PIPE

import pytest
from mcp import Client

from mcp_jobs import JobsClient
from tests.support import needs
from tests.support.app import build
from tests.support.clients import data
from tests.support.driving import events_of, of_type
from tests.support.processes import APP, environment, stdio
from tests.support.waiting import snapshot_where

# Servers try each other's locks. Wine keeps a file open for each try until the lock is free, and would run out.
MANY = 5 if sys.platform == "win32" else 20
ENVELOPE = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


async def host(ledger, tool, arguments):
    """Start a stdio server as a host does, and one job in it."""
    server = await asyncio.create_subprocess_exec(
        sys.executable, "-m", APP, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment(ledger, {"lease": 600})
    )
    params = {"name": tool, "arguments": arguments, "_meta": ENVELOPE}
    call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    server.stdin.write(f"{call}\n".encode())
    return server, json.loads(await server.stdout.readline())["result"]["structuredContent"]["jobId"]


@pytest.mark.slow
@pytest.mark.parametrize("quit_by", ["closing stdin", pytest.param("SIGTERM", marks=needs.posix_signals)])
async def test_when_the_host_quits_a_printing_job_is_handed_back_and_stdout_stays_clean(tmp_path, gate, quit_by):
    ledger = tmp_path / "ledger.db"
    server, job_id = await host(ledger, "blocking", {"gate": str(gate)})
    assert (await server.stderr.readline()).rstrip() == b"noise on stdout"
    server.stdin.close() if quit_by == "closing stdin" else server.terminate()
    rest, _ = await asyncio.gather(server.stdout.read(), server.stderr.read())
    assert (rest, await server.wait()) == (b"", 0 if quit_by == "closing stdin" else -signal.SIGTERM)
    gate.touch()
    async with build(ledger=ledger).jobs as jobs:
        assert [event.code for event in of_type(await events_of(jobs, job_id), "job.retrying")] == ["restarted"]
        assert await jobs.result(job_id) == "through"


@pytest.mark.slow
@pytest.mark.alone  # on a crowded machine, one of the servers can wait past its 3 s for the write lock
async def test_many_servers_share_a_new_file_then_quit_and_the_next_start_resumes_their_jobs(tmp_path, gate):
    ledger = tmp_path / "ledger.db"
    calls = [{"gate": str(gate), "effects": str(tmp_path / str(number))} for number in range(MANY)]
    hosts = await asyncio.gather(*(host(ledger, "gated", arguments) for arguments in calls))
    for server, _ in hosts:
        server.stdin.close()
    for server, _ in hosts:
        assert (await server.stderr.read(), await server.wait()) == (b"", 0)
    gate.touch()
    async with build(ledger=ledger).jobs as jobs, asyncio.timeout(60):
        assert [(await jobs.wait(job_id)).status for _, job_id in hosts] == ["completed"] * MANY


async def test_a_job_runs_and_is_joined_only_in_the_folder_where_it_was_started(tmp_path, gate, monkeypatch):
    ledger, here, there = tmp_path / "ledger.db", tmp_path / "here", tmp_path / "there"
    here.mkdir()
    there.mkdir()
    gate.touch()
    async with JobsClient(stdio(ledger, cwd=there, concurrency=0)) as client:
        theirs = await client.start("gated", {"gate": str(gate), "effects": "out"})
    monkeypatch.chdir(here)
    server = build(ledger=ledger)
    async with Client(server) as client:
        mine = await data(client, "gated", {"gate": str(gate), "effects": "out"})
        await server.jobs.result(mine["jobId"])
        assert (await server.jobs.get(theirs.job_id)).status == "pending"
    async with JobsClient(stdio(ledger, cwd=there)) as client:
        await snapshot_where(client, theirs.job_id, lambda job: job.status == "completed")
    assert (here / "out").read_text() == (there / "out").read_text() == "run 1\nfirst\nsecond\n"
