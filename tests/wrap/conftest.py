import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.core.detach.hosting import Launch
from tests.support.app import lines
from tests.support.needs import ROOT
from tests.support.processes import environment, is_running
from tests.wrap.host import CAPABILITIES, Host


@pytest.fixture
def notes(tmp_path):
    """What the puppet was asked."""
    return tmp_path / "notes"


@pytest.fixture
def puppet(notes):
    """Its command. Kills those that a failed test leaves."""
    yield lambda era="legacy", *tools: [sys.executable, "-S", Path(__file__).with_name("puppet.py"), era, notes, *tools]
    for pid in (int(line.split()[1]) for line in lines(notes) if line.startswith("start")):
        if is_running(pid):
            os.kill(pid, signal.SIGKILL)


@pytest.fixture
async def hosts(tmp_path):
    """`await hosts(era, command, *flags)` is a host that has greeted the wrapped command. With `bare`, not wrapped."""
    started = []

    async def start(
        era, command, *flags, bare=False, greets=True, capabilities=CAPABILITIES, ledger=None, name=None, **variables
    ):
        """A host with a `name` runs `wrap` with no `--wait`."""
        env = environment(ledger or tmp_path / "ledger.db", {}) | {"TEST_WORD": "passed on", **variables}
        env["XDG_DATA_HOME"] = str(tmp_path / "data")
        if bare:
            launch = await Launch.of(command, env, ROOT)
        else:
            flags = [
                *flags,
                *([] if "--detach" in flags else ["--no-detach"]),
                *([] if "--wait" in flags or name else ["--wait", 60]),
            ]
            arguments = ["wrap", "--name", "test", *flags, "--", *command]
            launch = await Launch.forked(env, tmp_path / "log", module="tests.wrap.launcher", arguments=arguments)
        started.append(host := Host(launch, era, capabilities, name or "stand-in"))
        if greets:
            host.greeting = await host.greet()
        return host

    yield start
    for host in started:
        with suppress(OSError, TimeoutError):
            await asyncio.wait_for(host.leave(), 3)
        host.launch.signal(signal.SIGKILL)
        await host.launch.ended()
