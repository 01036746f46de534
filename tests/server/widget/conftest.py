from pathlib import Path

import pytest

from tests.server.widget.harness import PUPPET, Server, chromium, open_chat


@pytest.fixture(scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("puppet"), *PUPPET, "{port}", 600) as server:
        yield server


@pytest.fixture
async def chat(browser, server):
    async with open_chat(browser, server) as chat:
        yield chat


class Gate(list):
    """A step at which the job waits for the test."""

    def open(self):
        Path(self[1]).touch()


@pytest.fixture
def gates(tmp_path):
    gates = [Gate(["gate", str(tmp_path / name)]) for name in "ab"]
    yield gates
    for gate in gates:
        gate.open()
