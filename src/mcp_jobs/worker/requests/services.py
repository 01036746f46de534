"""What the worker's side has at hand when it serves a handler's request."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import BinaryIO

from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.worker.sealing import Sealer
from mcp_jobs.worker.settings import WorkerSettings
from mcp_jobs.worker.throttles import Throttles
from mcp_jobs.worker.waiter import Waiter
from mcp_jobs.worker.writer import AttemptWriter


@dataclass(slots=True)
class AttemptServices:
    claim: JobRow
    ledger: Ledger
    settings: WorkerSettings
    writer: AttemptWriter
    changed: Waiter
    """Woken when the job's row may have changed."""
    throttles: Throttles
    unattended: asyncio.Event
    """Set once the app of a stdio server has left, so that nobody will answer a question."""
    sealer: Sealer
    may_have_commands: bool
    """False until a first attempt starts one, which spares most jobs a look at the disk."""
    logs: dict[str, tuple[str, BinaryIO]] = field(default_factory=dict)
    """By key, the name and the open file of each command's log that has not been attached yet."""
    began_at: float = field(default_factory=time.time)
    asking: asyncio.Lock = field(default_factory=asyncio.Lock)
    spawning: asyncio.Lock = field(default_factory=asyncio.Lock)
    given_up: set[int] = field(default_factory=set)
