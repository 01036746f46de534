import os
import random

import pytest

from tests.examples.remote import Remote


@pytest.fixture
def ledger(tmp_path):
    """SQLite alone, which is what an example runs on as it is."""
    return str(tmp_path / "ledger.db")


@pytest.fixture
def dice(request):
    """Picks the kill points. Set EXAMPLES_SEED to try others."""
    return random.Random(f"{os.environ.get('EXAMPLES_SEED', 1)} {request.node.name}")


@pytest.fixture
def remote():
    with Remote(research_seconds=2.5).start() as services:
        yield services
        services.shutdown()


@pytest.fixture
def example(processes, ledger, remote, tmp_path):
    """Starts an example against `remote`, which outlives it. With `as_it_is`, it runs its own stand-in."""

    def start(name, as_it_is=False):
        environment = {"MCP_JOBS_FILES": str(tmp_path / "files")}
        if not as_it_is:
            environment |= dict.fromkeys(
                ["RESEARCH_URL", "CATALOGUE_URL", "PLATFORM_URL", "REVIEWER_URL", "CI_URL"], remote.url
            )
            environment["MCP_JOBS_SECRET_KEY"] = "a made-up key for the tests"
        options = {"example": name, "environment": environment}
        remote.victim = processes(ledger, module="tests.examples.launch", **options)
        return remote.victim

    return start
