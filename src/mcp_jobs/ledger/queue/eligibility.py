"""The one answer to "why can this process not run this job?", for claims, for the model and for the operator.

A job records the terms that it uses: the names of its arguments, and its cleanup (`model/values/terms.py`). Code that
lacks one is either older than the term, and must leave the job alone, or has removed the term, and may run it. The
ledger tells which by the order in which it first saw each edition of the tool's code. Old code that the ledger has
never seen would look new, so code must also wait while a live process knows the term.
"""

from collections.abc import Collection, Container, Mapping
from typing import Literal, Protocol

from pydantic_core import from_json

from mcp_jobs.ledger.database import Fetch, Transaction
from mcp_jobs.ledger.environments import Environments
from mcp_jobs.ledger.queue import pauses, processes
from mcp_jobs.ledger.queue.processes import Report
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.policy import CLEANUP, HandlerPolicy

Reason = Literal["other_launch", "no_tool", "other_folder", "other_environment", "old_code", "paused"]

NOTE_EDITION = """
    INSERT INTO editions (server, tool, edition, terms, since) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING"""
EDITIONS = "SELECT edition, terms, since FROM editions WHERE server = $1 AND tool = $2"


class Candidate(Protocol):
    """A process that might run a job: this one's `Claimant`, or another's `Report`."""

    @property
    def tools(self) -> Container[str]: ...
    @property
    def folder(self) -> str: ...
    @property
    def environment(self) -> str: ...
    @property
    def editions(self) -> Container[str]: ...
    @property
    def launches(self) -> Collection[str]: ...
    @property
    def takes_others(self) -> bool: ...


class Eligibility:
    """Answers for one moment. It reads the other processes' reports once, and only if an answer depends on them."""

    def __init__(self, fetch: Fetch, server: str, now: float, live: list[Report] | None = None) -> None:
        self._fetch, self._server, self._now, self._live = fetch, server, now, live
        self.environments = Environments(fetch, server)
        self._paused: set[str] | None = None

    async def why_not(self, lane: Lane, process: Candidate) -> Reason | None:
        """None if the process may take the lane's jobs, as soon as it has room."""
        if lane.launch not in process.launches and not (process.takes_others and await self._is_free(lane.launch)):
            return "other_launch"
        if lane.tool not in process.tools:
            return "no_tool"
        if lane.folder not in ("", process.folder):
            return "other_folder"
        if not await self.environments.admits(process.environment, lane.environment):
            return "other_environment"
        if lane.lacked and await self._is_outdated(lane, process):
            return "old_code"
        return "paused" if await self.is_paused(lane.tool) else None  # last, so that it hides no other reason

    async def is_paused(self, tool: str) -> bool:
        if self._paused is None:
            self._paused = await pauses.of_server(self._fetch, self._server)
        return tool in self._paused

    async def _is_free(self, launch: str) -> bool:
        """A launch's jobs are reserved for it while any process of that launch lives."""
        return not launch or not any(launch in report.launches for report in await self._live_reports())

    async def _is_outdated(self, lane: Lane, process: Candidate) -> bool:
        rows = await self._fetch(EDITIONS, self._server, lane.tool)
        editions = {edition: (set(from_json(terms)), since) for edition, terms, since in rows}
        own = next((known for edition, known in editions.items() if edition in process.editions), None)
        if own is None:  # the process has yet to note its code
            return True
        if not (lacked := set(lane.lacked.split("\n")) - own[0]):
            return False
        live = {edition for report in await self._live_reports() for edition in report.editions}
        return any(
            lacked & terms and (since > own[1] or edition in live) for edition, (terms, since) in editions.items()
        )

    async def _live_reports(self) -> list[Report]:
        if self._live is None:
            self._live = await processes.live_reports(self._fetch, self._server, self._now)
        return self._live


def lacked_by(policy: HandlerPolicy, row: JobRow) -> list[str]:
    """The job's terms that this code does not know, and that its lane does not name yet.

    A worker that finds some sets the job aside, into a lane that names them. So it looks at each job only once.
    """
    if row.ended:
        lacked = [] if policy.cleanup else [CLEANUP]
    else:
        lacked = [term for term in row.state.get("terms", ()) if term not in policy.terms and term != CLEANUP]
    return [term for term in lacked if term not in row.state.get("lacked", ())]


async def note_editions(server: str, policies: Mapping[str, HandlerPolicy], tx: Transaction) -> None:
    rows = [(server, tool, policy.edition, dumps(sorted(policy.terms)), tx.now) for tool, policy in policies.items()]
    await tx.execute_many(NOTE_EDITION, sorted(rows))
