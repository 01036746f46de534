"""What a client gets when something between it and the server cuts the connection."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest
from mcp import Client

from mcp_jobs import JobsClient
from mcp_jobs.client.jobs_client import POLL_SECONDS
from mcp_jobs.server.streams.watch import HEARTBEAT
from tests.support.app import lines, token_of
from tests.support.clients import Bearer, data
from tests.support.waiting import until


class Proxy:
    """Relays to a loopback port, and cuts a connection that leaves a request unanswered for `silence` seconds."""

    def __init__(self, port, silence):
        self.cuts = 0
        self._port, self._silence = port, silence
        self._relays = set()

    @asynccontextmanager
    async def running(self):
        listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        try:
            yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/mcp"
        finally:
            listener.close()
            self.cut_all()

    def cut_all(self):
        for relay in self._relays:
            relay.cancel()

    async def _relay(self, from_client, to_client):
        self._relays.add(asyncio.current_task())
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)

        async def forward():
            while chunk := await from_client.read(65536):
                to_server.write(chunk)
                is_long_poll = b'"seconds":%d' % POLL_SECONDS in chunk
                if is_long_poll and self._silence:
                    silent.reschedule(asyncio.get_running_loop().time() + self._silence)

        with suppress(asyncio.CancelledError, OSError):
            async with asyncio.timeout(None) as silent:
                forwarding = asyncio.create_task(forward())
                while chunk := await from_server.read(65536):
                    silent.reschedule(None)
                    to_client.write(chunk)
        self.cuts += silent.expired()
        forwarding.cancel()
        for writer in (to_client, to_server):
            writer.transport.abort()


def test_no_wait_is_silent_for_the_30_seconds_that_proxies_allow():
    assert max(HEARTBEAT, POLL_SECONDS) < 30


async def test_behind_a_proxy_that_cuts_every_long_poll_a_watch_goes_on_past_its_patience(http, gate):
    proxy = Proxy(http.port, silence=0.2)
    async with proxy.running() as url, JobsClient(url, patience=0.1) as client:
        job = await client.start("gated", {"gate": str(gate)})

        async def watch():
            return [event.sequence async for event in client.watch(job.job_id)]

        watching = asyncio.create_task(watch())
        await until(lambda: proxy.cuts >= 3 or watching.done())
        gate.touch()
        assert await watching == [*range(1, 9)]


async def test_when_the_connection_drops_just_before_the_end_a_new_one_finds_the_result(guarded, gate, effects):
    proxy, auth = Proxy(guarded.port, silence=None), Bearer(token_of("dropped"))
    with pytest.raises(Exception):  # noqa: B017 (how the SDK reports a cut is its own affair)
        async with proxy.running() as url, Client(url, auth=auth) as client:
            waiting = asyncio.create_task(data(client, "gated", {"gate": str(gate), "effects": effects}, wait=25))
            await until(lambda: "first" in lines(effects))
            proxy.cut_all()
            await waiting
    gate.touch()
    async with Client(guarded.url, auth=auth) as client:
        [job] = (await data(client, "job_list"))["jobs"]
        assert (await data(client, "job_wait", {"jobId": job["jobId"]}))["result"]["attempt"] == 1
