import pytest

from tests.agent_frameworks.frameworks import FRAMEWORKS
from tests.support.app import new_server


@pytest.fixture(params=FRAMEWORKS)
def framework(request):
    return FRAMEWORKS[request.param]


@pytest.fixture
def server():
    """For the harness, which brings its own ledger."""
    return new_server()
