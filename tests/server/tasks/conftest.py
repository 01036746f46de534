import uuid

import pytest

from tests.server.tasks.host import APP, LEGACY, MODERN, connected
from tests.support.processes import ServerProcess


@pytest.fixture(scope="session")
def replicas(tmp_path_factory, shared_ledger):
    """Two servers with auth on one ledger. The second runs no jobs, so it learns everything from the first."""
    folder, ledger = tmp_path_factory.mktemp("replicas"), shared_ledger()
    first = ServerProcess(ledger, folder / "first.log", APP, auth=True)
    second = ServerProcess(ledger, folder / "second.log", APP, auth=True, concurrency=0)
    first.start(wait=False)
    second.start(wait=False)
    try:
        yield first.wait_until_listening(), second.wait_until_listening()
    finally:
        first.kill()
        second.kill()


@pytest.fixture(params=[MODERN, LEGACY])
def era(request):
    return request.param


@pytest.fixture
def user():
    return uuid.uuid4().hex


@pytest.fixture
def connect(replicas, user):
    """Connects to a shared server, as a user whom no other test knows."""
    return lambda era, subject=user, replica=0, **options: connected(replicas[replica].url, era, subject, **options)
