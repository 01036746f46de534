"""Two replicas on one PostgreSQL ledger, behind round-robin nginx."""

import asyncio
import resource
from contextlib import AsyncExitStack
from types import SimpleNamespace

import httpx2
import pytest

from mcp_jobs import JobsClient
from mcp_jobs.ledger.drivers.postgres.readers import READERS
from tests.support.processes import ServerProcess
from tests.support.services import Nginx
from tests.support.waiting import snapshot_where, until


@pytest.fixture(scope="module")
def fleet(postgres, tmp_path_factory):
    """Only `worker` runs jobs, so whatever `front` knows of one has crossed the ledger."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    postgres.sql("CREATE DATABASE replicas")
    ledger, folder = postgres.url.removesuffix("postgres") + "replicas", tmp_path_factory.mktemp("replicas")
    worker, front = replicas = [
        ServerProcess(ledger, folder / f"{slots}.log", "tests.fleet.app", concurrency=slots).start(wait=False)
        for slots in (32, 0)
    ]
    try:
        with Nginx([replica.wait_until_listening().port for replica in replicas]) as nginx:
            yield SimpleNamespace(worker=worker, front=front, nginx=nginx)
    finally:
        for replica in replicas:
            replica.kill()


async def test_a_job_that_starts_on_one_replica_is_watched_answered_and_canceled_through_the_other(fleet, gate):
    async with JobsClient(fleet.worker.url) as one, JobsClient(fleet.front.url) as other:
        asking = await one.start("confirm")
        seen = []
        async for event in other.watch(asking.job_id):
            seen.append(event.type)
            if event.type == "job.input_required":
                await other.answer(asking.job_id, {"sure": {"ok": True}})
        assert seen == ["job.created", "job.started", "job.input_required", "job.resumed", "job.completed"]

        waiting = await one.start("gated", {"gate": str(gate)})
        await snapshot_where(other, waiting.job_id, lambda job: job.stage == "Waiting")
        await other.cancel(waiting.job_id)
        assert [event.type async for event in one.watch(waiting.job_id)][-2:] == [
            "job.cancel_requested",
            "job.canceled",
        ]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_behind_round_robin_never_notices_which_replica_answers(fleet, gate, mode):
    http = httpx2.AsyncClient(timeout=60, trust_env=False)
    async with JobsClient(fleet.nginx.url, mode=mode, patience=0) as client, http:
        job = await client.start("confirm")
        await snapshot_where(client, job.job_id, lambda job: job.status == "waiting")
        await client.answer(job.job_id, {"sure": {"ok": True}})
        assert await client.result(job.job_id) is True

        job = await client.start("gated", {"gate": str(gate)})
        url, replicas = fleet.nginx.url.replace("/mcp", f"/jobs/{job.job_id}/events"), set()
        async with AsyncExitStack() as streams:
            readers = []
            for _ in range(2):
                response = await streams.enter_async_context(http.stream("GET", url))
                replicas.add(response.headers["X-Replica"])
                readers.append(response.aiter_lines())
                await read_until(readers[-1], "job.partial")  # while the job runs, so nothing is buffered
            await client.cancel(job.job_id)
            for reader in readers:
                await read_until(reader, "job.canceled")
        assert len(replicas) == 2


async def read_until(lines, event_type):
    while await anext(lines) != f"event: {event_type}":
        pass


@pytest.mark.slow
async def test_a_thousand_open_watches_use_a_fixed_few_connections(fleet, postgres, gate):
    async with JobsClient(fleet.front.url) as client:
        jobs = [await client.start("gated", {"gate": str(gate)}) for _ in range(10)]
    port, watching = fleet.front.port, []

    async def watch(job):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        try:
            writer.write(f"GET /jobs/{job.job_id}/events HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
            await reader.readuntil(b"event: job.partial")
            watching.append(job)
            await reader.readuntil(b"event: job.completed")
        finally:
            writer.close()

    watches = asyncio.gather(*map(watch, jobs * 100))
    await until(lambda: len(watching) == 1000 or watches.done(), timeout=120)
    [connections] = postgres.sql(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = 'replicas' AND backend_type = 'client backend'"
    )
    gate.touch()
    await watches
    assert 0 < int(connections) <= 2 * (READERS + 2) == 12
