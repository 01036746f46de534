import pytest

from tests.core.files.app import build
from tests.server.events.conftest import certificate, network, receiver  # noqa: F401


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def server(ledger, store):
    """Its links may lead to loopback, where the tests' own hosts are."""
    return build(ledger=ledger, files=store, webhooks={"allow": ["127.0.0.1"]}, grace=0)


@pytest.fixture(autouse=True)
def quick_upkeep(monkeypatch):
    monkeypatch.setattr("mcp_jobs.core.lifetime.runtime.CHORE_INTERVAL", 0.05)
    monkeypatch.setattr("mcp_jobs.core.files.service.UPKEEP_INTERVAL", 0.05)
