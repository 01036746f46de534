"""What a process is to its ledger and to the app that launched it. The first user of the core decides it."""

import secrets
import traceback
from dataclasses import dataclass, replace

from mcp_jobs.core.detach.assignment import ASSIGNMENT, Assignment
from mcp_jobs.core.options import Options
from mcp_jobs.ledger.queue.processes import ProcessKind

STDIO_GRACE = 1.0  # clients kill a server 2 s after they close its input


@dataclass(frozen=True)
class Role:
    kind: ProcessKind
    options: Options
    launches: tuple[str, ...] = ()
    """The launches whose jobs this process runs. A launch is one start of a stdio server. New jobs go to the first."""
    delegates: bool = False
    """Whether a background process runs its jobs."""
    assignment: Assignment | None = None
    """Only if it is that background process."""

    @property
    def slots(self) -> int:
        return 0 if self.options.engine or self.delegates else self.options.concurrency


def off_stdio(options: Options) -> Role:
    """A script that calls its server through `Client(server)` is no deployment, as an HTTP server is.

    Neither framework tells a lifespan its transport, so only the stack shows that a client is starting this one.
    """
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    is_in_process = any(module.startswith(("mcp.client.", "fastmcp.client.")) for module in modules)
    return Role("script" if is_in_process else "server", options)


def on_stdio(options: Options) -> Role:
    if ASSIGNMENT and ASSIGNMENT.server == options.server:
        return Role("background", options, tuple(ASSIGNMENT.launches), assignment=ASSIGNMENT)
    if ASSIGNMENT:  # the program has several servers, and this process was started for another
        return Role("script", replace(options, concurrency=0))
    options = replace(options, grace=min(options.grace, STDIO_GRACE))
    if options.keeps_its_jobs:
        return Role("background" if options.detach else "stdio", options, (secrets.token_hex(8),))
    if options.detach and options.concurrency and not options.engine:
        return Role("stdio", options, (secrets.token_hex(8),), delegates=True)
    return Role("stdio", options)
