"""What `JobsClient` says when nothing listens."""

import socket
import traceback

import pytest

from mcp_jobs import JobError, JobsClient


@pytest.fixture
def address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def check(error, address):
    assert error.code == "unreachable"
    assert error.message.startswith(f"Could not connect to {address} (") and "Start the server" in error.hint
    printed = "".join(traceback.format_exception(error))
    assert printed.count("Traceback") == 1 and "site-packages" not in printed and "hunter2" not in printed
    assert "Start the server" in printed


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_first_connection_names_the_cause_and_the_cure(address, mode):
    url = f"http://me:hunter2@{address}/hunter2/mcp?key=hunter2"
    with pytest.raises(JobError) as caught:
        await JobsClient(url, mode=mode).__aenter__()
    check(caught.value, address)


async def test_so_does_a_request_that_runs_out_of_patience(address):
    async with JobsClient(f"http://{address}/mcp", mode="2026-07-28", patience=0) as client:  # opens with no request
        with pytest.raises(JobError) as caught:
            await client.list()
    check(caught.value, address)
