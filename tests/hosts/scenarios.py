"""What a user asks for, and what the model must then be able to tell them. To add a scenario, add an entry."""

import json
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from tests.hosts import idle_chats, lowered_limits, own_settings, relaunching
from tests.hosts.model import HOST_ERROR
from tests.hosts.recipes import HOSTS

APP = str(Path(__file__).with_name("app.py"))
PLAIN_APP = str(Path(__file__).with_name("plain_app.py"))
PYTHON = ["env", f"PYTHONPATH={Path(__file__).parents[2] / 'src'}", sys.executable]  # on this checkout's source
WRAP = ["-m", "mcp_jobs.cli", "wrap", sys.executable]

TERMINAL_HOSTS = ("claude-code", "codex", "gemini-cli")
CHATS = ("claude-chat", "claude-chat-plain", "codex-chat")
WAKING_APP = [*PYTHON, APP, "--wake"]
WAKING_WRAP = [*PYTHON, "-m", "mcp_jobs.cli", "wrap", "--wake", sys.executable, PLAIN_APP]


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
    most_calls: dict[str, int] = field(default_factory=dict)
    """By host."""
    only_when_named: bool = False
    """Whether `make hosts` leaves it out, unless `--scenario` names it."""
    patience: float = 120
    """Seconds for the whole conversation."""
    around: Callable = lambda host_name, command, *_, **__: nullcontext(command)
    """What happens before and after the conversation. It gives the host's command."""
    fault_in_turns: Callable[[list[dict]], str | None] = lambda lines: None
    """What is wrong with the conversation's record, if anything."""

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


def long_job(title, seconds, **options):
    fault, patience = lacks(f"baked for {seconds} s in attempt 1"), seconds + 150
    return Scenario(
        title, "bake", fault, {"seconds": seconds}, idles=True, hosts=TERMINAL_HOSTS, patience=patience, **options
    )


def idle_chat(title, server, seconds=15, **options):
    """One call starts the job, and one more may fetch its result."""
    options |= {"hosts": CHATS, "most_calls": dict.fromkeys(CHATS, 2), "patience": seconds + 90}
    options |= {"around": idle_chats.noting_the_end, "fault_in_turns": idle_chats.not_woken}
    fault = lacks(f"baked for {seconds} s")
    return Scenario(title, "bake", fault, {"seconds": seconds}, server=lambda host: server, **options)


def no_wake(title, server):
    options = {"server": lambda host: server, "hosts": TERMINAL_HOSTS, "fault_in_turns": idle_chats.promised_a_wake}
    return Scenario(title, "bake", lacks("baked for 8 s"), {"seconds": 8}, **options)


SCENARIOS = {
    "quick": Scenario("1 s result", "bake", lacks("baked for 1 s in attempt 1"), {"seconds": 1}),
    "slow": Scenario("30 s result", "bake", lacks("baked for 30 s in attempt 1"), {"seconds": 30}, idles=True),
    "failure": Scenario("Failure's hint", "ship", lacks("Ask the user for a postcode.")),
    "question": Scenario("Question", "book", lacks("Booked a table with 6 seats."), facts={"seats": 6}),
    "large": Scenario("1,000 rows", "export", missing_rows),
    "retry": Scenario("Retry at 9 of 10", "scan", wasted_scans),
    "long": long_job("70 s result", 70, most_calls=dict.fromkeys(TERMINAL_HOSTS, 2)),
    "ten-minutes": long_job(
        "10 min result", 600, most_calls={"claude-code": 2, "gemini-cli": 3, "codex": 4}, only_when_named=True
    ),
    "lowered": long_job("40 s, limit of 15 s", 40, around=lowered_limits.lowered),
    "woken": idle_chat("Idle chat", WAKING_APP),
    "woken-wrapped": idle_chat("Idle chat, wrapped", WAKING_WRAP),
    "woken-twice": replace(
        idle_chat("Idle chat, with a question", WAKING_APP),
        tool="cater",
        arguments={},
        facts={"seats": 6},
        fault=lacks("Cooked for 6."),
        hosts=("codex-chat",),
        most_calls={"codex-chat": 4},
    ),
    "woken-late": idle_chat("Idle for 10 min", WAKING_APP, 600, idles=True, only_when_named=True),
    "no-wake": no_wake("`wake`, no chat", WAKING_APP),
    "no-wake-wrapped": no_wake("`wake`, no chat, wrapped", WAKING_WRAP),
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
        ninety_seconds("90 s, held", hears_of_a_job, *WRAP, hosts=TERMINAL_HOSTS),
        most_calls=dict.fromkeys(TERMINAL_HOSTS, 1),
    ),
}
