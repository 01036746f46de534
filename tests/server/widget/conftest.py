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
