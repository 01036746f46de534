import pytest

from tests.cli.browsing import dashboard, open_page
from tests.cli.shop import Commands, shop
from tests.server.widget.harness import chromium


@pytest.fixture
async def server(ledger):
    server = shop(ledger)
    async with server.jobs:
        yield server


@pytest.fixture
def cli(ledger):
    return Commands("--ledger", ledger)


@pytest.fixture
def no_other_ledgers(private_data_folder, tmp_path, monkeypatch):
    """Other tests leave default ledgers in the folder that all share."""
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "data"))


@pytest.fixture(scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def page(browser, ledger, server, tmp_path):
    """The dashboard of the module's `server`, which has made the ledger."""
    async with dashboard(ledger, tmp_path) as (process, url), open_page(browser, url) as page:
        page.dashboard = process
        yield page


@pytest.fixture
def home(no_other_ledgers, tmp_path, monkeypatch):
    """An empty home folder, and an empty project as the current folder. No test may touch real settings."""
    for name in ("home", "project"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("XDG_CONFIG", "CODEX", "COPILOT", "GEMINI_CLI"):
        monkeypatch.delenv(f"{name}_HOME", raising=False)
    for name in ("CLAUDE_CONFIG_DIR", "OPENCODE_CONFIG", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "home"
