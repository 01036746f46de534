import inspect
import signal
import sys

import pytest
from hypothesis import settings

from tests.support import forking
from tests.support.app import new_server
from tests.support.processes import ServerProcess

if sys.platform != "win32":
    from tests.support.services import Postgres, Redis

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
forking.enable()
# A shell starts a background command with SIGINT ignored, and the servers under test would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# A second run is slow. A test that names its back ends, by parametrizing with `indirect=True`, is not marked.
BACK_ENDS = ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)]


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(collector, name, obj):
    """The lowest anyio that we allow has no `anyio_mode`."""
    if inspect.iscoroutinefunction(obj) and collector.istestfunction(obj, name):
        pytest.mark.anyio(obj)
    return (yield)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path_factory, monkeypatch):
    """No test may touch a real ledger."""
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path_factory.getbasetemp() / "data"))
    monkeypatch.delenv("MCP_JOBS_URL", raising=False)
    monkeypatch.delenv("MCP_JOBS_SECRET_KEY", raising=False)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def redis():
    with Redis() as running:
        yield running


@pytest.fixture(params=BACK_ENDS)
def ledger(request, tmp_path):
    """An empty ledger's location, on each back end. For one alone, parametrize `ledger` with `indirect=True`."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_ledger()
    return str(tmp_path / "ledger.db")


@pytest.fixture(scope="session", params=BACK_ENDS)
def shared_ledger(request, tmp_path_factory):
    """Makes a ledger for servers that many tests share, on each back end."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_ledger
    return lambda: str(tmp_path_factory.mktemp("shared") / "ledger.db")


@pytest.fixture
def server(ledger):
    """A server without tools, in this process."""
    return new_server(ledger=ledger)


@pytest.fixture
def endless_cancel(monkeypatch):
    """A canceled job ends only when its handler has stopped, and never because its time is up."""
    monkeypatch.setattr("mcp_jobs.ledger.record.lifecycle.TIME_TO_CANCEL", 3600)


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


@pytest.fixture
def effects(tmp_path):
    return str(tmp_path / "effects")


@pytest.fixture
def processes(tmp_path):
    """Starts server processes, as `processes(ledger, **options)`, and kills them after the test."""
    started = []

    def start(ledger, wait=True, **options):
        started.append(ServerProcess(ledger, tmp_path / f"server-{len(started)}.log", **options))
        return started[-1].start(wait)

    yield start
    for process in started:
        process.kill()
