"""What a background process is told by the process that starts it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.life_locks import LifeLocks

VARIABLE = "MCP_JOBS_ASSIGNMENT"
IDLE_LOOK_INTERVAL = 1.0  # the tick of the other duties, so that these looks wake neither process once more
LONG_DOZING_POLL = 2.0


@contextmanager
def dozing_longer(database: Database) -> Iterator[None]:
    """Poll a quiet ledger less often, so that a server and its background process wake no more often than one."""
    usual, database.dozing_poll = database.dozing_poll, LONG_DOZING_POLL
    try:
        yield
    finally:
        database.dozing_poll = usual


@dataclass(frozen=True, kw_only=True)
class Assignment:
    server: str
    launches: list[str]
    """The launches whose jobs it runs: its own, and then those of dead processes that it takes on."""
    environment: str = ""
    """The id of the launched process's environment. It is passed on, as that process may have changed its variables."""
    beside: str
    """The file beside which its log and the locks are."""
    lifeline: str
    """The name of a lock that the launched process holds for as long as it lives."""
    bell: int | None = None
    """A pipe's descriptor, except on Windows. The launched process writes to it at each commit, which saves polling."""

    @property
    def log(self) -> str:
        return f"{self.beside}.log"

    @property
    def locks(self) -> LifeLocks:
        return LifeLocks(Path(self.beside))

    @property
    def unready(self) -> Path:
        """A file that is there until the background process can run jobs."""
        return self.locks.path(f"{self.lifeline} is starting")

    def host_has_gone(self) -> bool:
        return self.locks.has_died(self.lifeline) or not self.locks.path(self.lifeline).exists()

    def clear_away(self) -> None:
        """The files of a host that has gone."""
        self.locks.remove(self.lifeline)
        self.unready.unlink(missing_ok=True)

    def to_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}


# Taken out at once, or a server that a handler starts would think that it was meant.
_given = os.environ.pop(VARIABLE, None)
ASSIGNMENT = Assignment(**json.loads(_given)) if _given else None
"""None unless this is a background process."""
