"""One conversation of a host with the mock model, in a network namespace that has only loopback.

Hosts contact their makers, so this is the only place that starts one. Each turn is printed as a line of JSON, and
then how the host ended.
"""

import json
import math
import subprocess
import sys
import threading
import time
from pathlib import Path

from tests.hosts import terminal
from tests.hosts.apis import mock_server
from tests.hosts.own_settings import Fault
from tests.hosts.recipes import HOSTS, Setting
from tests.hosts.scenarios import SCENARIOS
from tests.support import namespaces

AFTERMATH = 4  # seconds for which a chat stays open after the outcome, so that a turn too many would show


def command(host_name, scenario_name, installed, home, node):
    return [*namespaces.UNSHARE, sys.executable, "-m", __name__, host_name, scenario_name, installed, home, node]


def environment(home, node, mock):
    return {
        "PATH": f"{Path(node).parent}:/usr/bin:/bin",
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "LANG": "C.UTF-8",
        "DO_NOT_TRACK": "1",
        "OTEL_SDK_DISABLED": "true",
        "OPENAI_BASE_URL": f"{mock}/v1",
        "ANTHROPIC_BASE_URL": mock,
        "GOOGLE_GEMINI_BASE_URL": mock,
        **dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"], "made-up"),
    }


class Turns:
    def __init__(self, scenario):
        self._scenario, self._over_at = scenario, math.inf

    def tell(self, shown, move):
        saw = shown.history[-1][1] if shown.history else None
        print(json.dumps({"saw": saw, "did": move, "at": time.time()}), flush=True)
        if isinstance(move, str) and not self._scenario.fault(move):
            self._over_at = min(self._over_at, time.monotonic() + AFTERMATH)

    def is_over(self):
        """A chat in a terminal does not end by itself."""
        return time.monotonic() > self._over_at


def converse(host_name, scenario, installed, home, node):
    host = HOSTS[host_name]
    namespaces.enter()
    server = mock_server((turns := Turns(scenario)).tell)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    mock = f"http://127.0.0.1:{server.server_port}"
    for folder in ("tmp", "project"):
        (home / folder).mkdir()
    setting = Setting(installed, home, mock, scenario.prompt, scenario.server(host))
    process = {
        "env": environment(home, node, mock) | host.environment,
        "cwd": home / "project",
        "stdin": subprocess.DEVNULL,
    }
    try:
        with (
            (home / "host.log").open("w") as log,
            scenario.around(host_name, host.command(setting), setting, **process) as chat,
        ):
            if host.terminal_of:
                code = terminal.chat_until(turns.is_over, chat, log, scenario.patience, **process)
            else:
                code = subprocess.Popen(chat, **process, stdout=log, stderr=log).wait(scenario.patience)
        print(json.dumps({"exit": code}))
    except subprocess.TimeoutExpired:
        print(json.dumps({"exit": None}))
    except Fault as fault:
        print(json.dumps({"fault": str(fault)}))


if __name__ == "__main__":
    converse(sys.argv[1], SCENARIOS[sys.argv[2]], Path(sys.argv[3]), Path(sys.argv[4]), sys.argv[5])
