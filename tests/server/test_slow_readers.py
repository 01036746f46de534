import asyncio
import json
from pathlib import Path

import pytest

from mcp_jobs import JobsClient
from tests.support.driving import refusal


def resident_megabytes(process):
    status = Path(f"/proc/{process.process.pid}/status").read_text()
    return int(status.partition("RssAnon:")[2].split()[0]) / 1024


async def open_watch_and_read_nothing(port, job_id):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "jobs/watch", "params": {"jobId": job_id, "_meta": meta}})
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(
        f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
        "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\n"
        f"Mcp-Method: jobs/watch\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    await reader.readuntil(b"job.started")
    return writer


@pytest.mark.slow
async def test_readers_that_stall_slow_nobody_fill_no_memory_and_do_not_block_a_stop(tmp_path, processes, gate):
    server = processes(tmp_path / "ledger.db")
    async with JobsClient(server.url) as client:
        job = await client.start("chatter", {"count": 4000, "size": 5000, "gate": str(gate)})
        stalled = [await open_watch_and_read_nothing(server.port, job.job_id) for _ in range(10)]
        before = resident_megabytes(server)
        gate.touch()
        assert await client.result(job.job_id) == 4000
        assert len([event async for event in client.watch(job.job_id)]) == 4003
    assert resident_megabytes(server) - before < 100  # the ten of them are 200 MB behind
    await asyncio.to_thread(server.terminate)
    for writer in stalled:
        writer.close()


async def test_arguments_past_the_limit_are_refused_by_name_and_not_repeated(http):
    async with JobsClient(http.url) as client:
        for size, named in [(5_000_000, "`arguments`"), (13_000_000, "larger than the server accepts")]:
            error = await refusal(client.start("big", {"size": 1, "unit": "x" * size}))
            assert error.code == "limit_exceeded" and named in error.message
