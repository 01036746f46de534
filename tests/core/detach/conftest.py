import os
import signal
from contextlib import suppress

import pytest

from mcp_jobs.ledger.operator import processes
from mcp_jobs.ledger.operator.operator import Operator
from tests.core.detach.hosting import Launch
from tests.support.app import new_server
from tests.support.needs import ROOT
from tests.support.processes import environment


@pytest.fixture
async def onlooker(ledger):
    """The jobs, as a process sees them that has no tool."""
    async with new_server(ledger=ledger).jobs as jobs:
        yield jobs


@pytest.fixture
async def reported(ledger, onlooker):
    """Lists the processes of a kind, as `mcp-jobs stats` does."""
    async with Operator.open(ledger, None) as operator:

        async def of_kind(kind):
            return [process for process in await processes.running(operator) if process["kind"] == kind]

        yield of_kind


@pytest.fixture
async def launch(ledger, reported, tmp_path):
    """Launches a server with `detach=True`, unless the options say otherwise. Kills what a failed test leaves."""
    launches = []

    async def start(command=None, cwd=ROOT, env=None, **options):
        env = environment(ledger, {"detach": True} | options) | (env or {})
        launches.append(await (Launch.of(command, env, cwd) if command else Launch.forked(env, tmp_path / "log", cwd)))
        return launches[-1]

    yield start
    for launched in launches:
        launched.signal(signal.SIGKILL)
    for process in await reported("background"):
        with suppress(ProcessLookupError):
            os.kill(process["pid"], signal.SIGTERM)
