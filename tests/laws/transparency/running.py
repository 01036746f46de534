"""Runs scripts in sessions. A session is one launch of the server, bare and wrapped, in one era and for one host."""

import os
import queue
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.laws.transparency import oracle
from tests.laws.transparency.host import Died, Host
from tests.laws.transparency.scripts import Writer
from tests.laws.transparency.wire import write

SCRIPTS_PER_SESSION = 50


def session_of(seed):
    """Its era, and whether `wrap` knows its host and so holds replies."""
    number = seed // SCRIPTS_PER_SESSION
    return ("legacy", "modern")[number % 2], number % 4 >= 2


def run_session(seeds):
    """The faults, as lines. `seeds` are of one session, which ends early if its two runs get out of step."""
    era, is_known = session_of(seeds[0])
    scripts = [Writer(seed, era).script(may_be_held=is_known) for seed in seeds]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ExitStack() as stack:
        folder = Path(scratch)
        (folder / "plays").write_text(write({script.name: script.moves for script in scripts}), "utf-8")
        log = stack.enter_context((folder / "log").open("wb"))
        hosts = [stack.enter_context(closing(_host(folder, era, is_known, log, is_bare))) for is_bare in (True, False)]
        heard = [stack.enter_context((folder / name).open("rb")) for name in ("bare", "wrapped")]
        faults = [f"{era} handshake: {line}" for line in oracle.of_handshake(*hosts)]
        for script in scripts:
            where = f"{script.name} ({era}, {script.way})"
            try:
                told = [host.run(script) for host in hosts]
                lines = [file.readlines() for file in heard]
                faults += [f"{where}: {line}" for line in oracle.differences(script, *told, *lines)]
            except (Died, queue.Empty, LookupError, ValueError, AssertionError, StopIteration, OSError) as error:
                faults.append(f"{where}: the run broke off with {error!r:.300}")
                break
        if b"Traceback" in (logged := (folder / "log").read_bytes()):
            faults.append(
                f"{scripts[0].name} and on: {logged[logged.index(b'Traceback') :][:3000].decode(errors='replace')}"
            )
    return faults


def _host(folder, era, is_known, log, is_bare):
    server = Path(__file__).with_name("server.py")
    command = [sys.executable, "-S", server, era, folder / "plays", folder / ("bare" if is_bare else "wrapped")]
    wrap = [sys.executable, "-m", "mcp_jobs.cli", "wrap", *([] if is_known else ["--wait", "600"]), "--"]
    environment = os.environ | {"MCP_JOBS_URL": str(folder / "ledger.db"), "XDG_DATA_HOME": str(folder)}
    name = "codex-mcp-client" if is_known else "raw"
    return Host(command if is_bare else wrap + command, environment, era, name, log, is_bare=is_bare)
