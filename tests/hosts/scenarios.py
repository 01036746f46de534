"""What a user asks for, and what the model must then be able to tell them. To add a scenario, add an entry."""

import json
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from tests.hosts import own_settings, relaunching
from tests.hosts.model import HOST_ERROR
from tests.hosts.recipes import HOSTS

APP = str(Path(__file__).with_name("app.py"))
PLAIN_APP = str(Path(__file__).with_name("plain_app.py"))
PYTHON = ["env", f"PYTHONPATH={Path(__file__).parents[2] / 'src'}", sys.executable]  # on this checkout's source
WRAP = ["-m", "mcp_jobs.cli", "wrap", sys.executable]


def own_server(host):
    return [*PYTHON, APP, *(["--detach"] if host.needs_detach else [])]


@dataclass(frozen=True)
class Scenario:
    title: str
    tool: str
    fault: Callable[[str], str | None]
    """What is wrong with the model's last words, if anything."""
    arguments: dict = field(default_factory=dict)
    facts: dict = field(default_factory=dict)
    """What the user would say if asked."""
    server: Callable[..., list[str]] = own_server
    """The server's command, for a host."""
    idles: bool = False
    """Whether it mostly waits, so that other runs may go on meanwhile."""
    hosts: tuple[str, ...] = ()
    """The hosts in which it is run. By default, all."""
    most_calls: int | None = None
    patience: float = 120
    """Seconds for the whole conversation."""
    around: Callable = lambda host_name, command, *_, **__: nullcontext(command)
    """What happens before and after the conversation. It gives the host's command."""

    def is_for(self, host_name):
        return host_name in self.hosts if self.hosts else not HOSTS[host_name].only_where_named

    @property
    def prompt(self):
        return f"Use {self.tool} with {json.dumps(self.arguments)}. If asked, say {json.dumps(self.facts)}."


def lacks(words):
    return lambda said: None if words in said else f"the model never saw {words!r}"


def missing_rows(said):
    rows = set(re.findall(r"row-(\d{4})\W+note\W+two loaves of rye [a-z ,]+ by seven\.", said))
    return None if len(rows) == 1000 else f"the model saw {len(rows)} of 1,000 rows"


def wasted_scans(said):
    if missed := [number for number in range(1, 10) if f"invoice {number} is for {number * 11} euros" not in said]:
        return f"the model never read the invoices {missed}"
    return lacks("This job scanned only [10].")(said)


def times_out(said):
    return None if HOST_ERROR.search(said) and "baked" not in said else "the call did not time out"


def hears_of_a_job(said):
    return lacks("A loaf, baked for 90 s.")(said) or ("the model was told of a job" if "job" in said.lower() else None)


def ninety_seconds(title, fault, *before, hosts=("agents-js",)):
    """By default in a host that gives up on a call after 60 s."""
    command = [*PYTHON, *before, PLAIN_APP]
    options = {"server": lambda host: command, "idles": True, "hosts": hosts, "patience": 240}
    return Scenario(title, "bake", fault, {"seconds": 90}, **options)


SCENARIOS = {
    "quick": Scenario("1 s result", "bake", lacks("baked for 1 s in attempt 1"), {"seconds": 1}),
    "slow": Scenario("30 s result", "bake", lacks("baked for 30 s in attempt 1"), {"seconds": 30}, idles=True),
    "failure": Scenario("Failure's hint", "ship", lacks("Ask the user for a postcode.")),
    "question": Scenario("Question", "book", lacks("Booked a table with 6 seats."), facts={"seats": 6}),
    "large": Scenario("1,000 rows", "export", missing_rows),
    "retry": Scenario("Retry at 9 of 10", "scan", wasted_scans),
    "installed": Scenario(
        "70 s, after `install`",
        "bake",
        lacks("baked for 70 s"),
        {"seconds": 70},
        server=lambda host: [sys.executable, PLAIN_APP],
        idles=True,
        hosts=tuple(own_settings.SETTINGS),
        patience=300,
        around=own_settings.installed,
    ),
    "relaunched": Scenario(
        "Relaunch, with two entries",
        "migrate",
        lacks("began in staging, and ended in staging"),
        hosts=relaunching.IN_HOSTS,
        around=relaunching.relaunched,
    ),
    "bare": ninety_seconds("90 s, bare, times out", times_out),
    "wrapped": ninety_seconds("90 s, wrapped", lacks("baked for 90 s"), *WRAP),
    "held": replace(
        ninety_seconds("90 s, held", hears_of_a_job, *WRAP, hosts=("codex", "claude-code", "gemini-cli")), most_calls=1
    ),
}
