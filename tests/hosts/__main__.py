"""Runs real hosts against a server, each with a mock model, and prints the table of docs/hosts.md: `make hosts`."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tests.hosts import idle_chats, sandbox
from tests.hosts.installing import install
from tests.hosts.model import DONE
from tests.hosts.recipes import HOSTS
from tests.hosts.scenarios import SCENARIOS
from tests.support import namespaces

ROOT = Path(__file__).parents[2]
LAUNCHES = 3


class Outcome(NamedTuple):
    fault: str | None
    calls: int
    delay: float | None


def folder_of(host_name, options):
    return options.folder / (HOSTS[host_name].terminal_of or host_name)


def run(host_name, scenario_name, options, leave_the_processor):
    """On a busy machine a host may give up on the server's start. Only such a run, with no call made, is repeated."""
    try:
        for launch in range(1, LAUNCHES + 1):
            home, began = options.logs / f"{host_name}.{scenario_name}.{launch}", time.monotonic()
            outcome = converse(host_name, scenario_name, home, options, leave_the_processor)
            verdict = f"FAILED: {outcome.fault}. See {home}" if outcome.fault else "ok"
            print(f"{host_name} {scenario_name} ({time.monotonic() - began:.0f} s): {verdict}", file=sys.stderr)
            if outcome.calls:
                break
        return outcome
    finally:
        leave_the_processor()


def converse(host_name, scenario_name, home, options, leave_the_processor):
    """`home` keeps the model's turns, the host's output and the server's ledger."""
    scenario, lines = SCENARIOS[scenario_name], []
    command = sandbox.command(host_name, scenario_name, folder_of(host_name, options), home, options.node)
    home.mkdir()
    with (
        subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process,
        (home / "turns.jsonl").open("w", buffering=1) as log,
    ):
        for line in process.stdout:
            log.write(line)
            lines.append(json.loads(line))
            if scenario.idles and lines[-1].get("saw"):
                leave_the_processor()
    if process.returncode:
        raise RuntimeError(f"{host_name} could not be started in its namespace.")
    return judge(scenario, host_name, lines, (home / "host.log").read_text(errors="replace"))


def judge(scenario, host_name, lines, output):
    moves = [line["did"] for line in lines if "did" in line]
    said = "\n".join(move for move in moves if isinstance(move, str))
    if "fault" in lines[-1]:
        fault = lines[-1]["fault"]
    elif (code := lines[-1].get("exit")) is None:
        fault = f"the host had not ended after {scenario.patience} s"
    elif code:
        fault = f"the host exited with {code}"
    else:
        is_passed_on = DONE in output or HOSTS[host_name].terminal_of  # a terminal draws its words piece by piece
        fault = scenario.fault(said) or scenario.fault_in_turns(lines)
        fault = fault or (None if is_passed_on else "the host did not pass on the model's answer")
    calls = sum(isinstance(move, list) and move[0] != "ToolSearch" for move in moves)
    too_many = f"it took {calls} calls" if calls > scenario.most_calls.get(host_name, calls) else None
    return Outcome(fault or too_many, calls, idle_chats.delay_in(lines))


def run_all(options):
    """One run works at a time, as under load a server's start outlasts the hosts' limits. Those that idle overlap."""
    pairs = [
        (host, scenario) for host in options.host for scenario in options.scenario if SCENARIOS[scenario].is_for(host)
    ]
    runs = {}
    with ThreadPoolExecutor(len(pairs) or 1) as pool:
        for host, scenario in sorted(pairs, key=lambda pair: not SCENARIOS[pair[1]].idles):
            free = threading.Event()
            runs[host, scenario] = pool.submit(run, host, scenario, options, free.set)
            free.wait()
    return {pair: future.result() for pair, future in runs.items()}


def cell(outcome):
    """The number of tool calls that it took, and how soon an idle chat was woken."""
    if outcome is None or outcome.fault:
        return "fails" if outcome else "not run"
    return str(outcome.calls) + ("" if outcome.delay is None else f", in {outcome.delay:.1f} s")


def table(options, outcomes):
    rows = [["Host", "Version", *(SCENARIOS[name].title for name in options.scenario)]]
    rows.append(["---"] * len(rows[0]))
    for name in options.host:
        cells = [cell(outcomes.get((name, scenario))) for scenario in options.scenario]
        rows.append([HOSTS[name].title, HOSTS[name].version, *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main():
    parser = argparse.ArgumentParser(prog="make hosts", description=__doc__)
    parser.add_argument("--host", nargs="+", choices=HOSTS, default=[*HOSTS])
    usual = [name for name, scenario in SCENARIOS.items() if not scenario.only_when_named]
    parser.add_argument("--scenario", nargs="+", choices=SCENARIOS, default=usual)
    parser.add_argument("--folder", type=lambda path: Path(path).resolve(), required=True, help="where hosts are kept")
    parser.add_argument("--node", required=True, help="the path of Node 22 or later")
    parser.add_argument("--keep", action="store_true", help="keep the logs even if nothing fails")
    options = parser.parse_args()
    if reason := namespaces.why_unavailable():
        print(f"SKIPPED: hosts run only in a network namespace, which this machine does not give: {reason}")
        return 0
    for name in options.host:
        install(HOSTS[name], folder_of(name, options))
    options.logs = Path(tempfile.mkdtemp(prefix="hosts-"))  # outside the repository, which a coding agent would read
    outcomes = run_all(options)
    print(table(options, outcomes))
    failed = any(outcome.fault for outcome in outcomes.values())
    if failed or options.keep:
        print(f"The logs are in {options.logs}", file=sys.stderr)
    else:
        shutil.rmtree(options.logs)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
