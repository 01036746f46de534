"""The answers and crashes that a test has asked for, and the writer that stages those crashes."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel

from mcp_jobs.handler.attempt import uncancellable_future
from mcp_jobs.handler.output.repeats import CHANGE
from mcp_jobs.ledger.journal import finished_steps
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobCanceled
from mcp_jobs.model.journal import Entry, JournalChange
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.writer import AttemptWriter

MOST_NOT_REPEATED = 200


@dataclass
class Script:
    """What is still to happen to one job."""

    answers: dict[str, Mapping[str, Any] | BaseModel | None] = field(default_factory=dict)
    answered: set[str] = field(default_factory=set)
    """The keys of `answers` that a child has asked for. They stay there for other children."""
    crash_after: list[str] = field(default_factory=list)
    crash_in: list[str] = field(default_factory=list)
    crashed: dict[str, str | None] | None = None
    """With `crash_everywhere`, the steps that have been seen, each with the key of the call that it follows."""
    changes: list[str] = field(default_factory=list)
    """Where an attempt of the job or of a descendant went another way than the one before."""
    cannot_recover: bool = False
    """Whether `crash_everywhere` met a step of a handler that runs at most once, because it takes no `Job`."""

    def crash_everywhere_at(self, step: Entry, attempt: int) -> None:
        key, follows = step.key, "" if step.order is None else step.order.get("follows")
        if self.crashed is None or key in self.crashed:
            return
        self.crashed[key] = follows
        # Steps that were crashed in, and have not come again. A key that holds `job.attempt` never does.
        not_repeated, before = self.crash_after, key.replace(str(attempt), str(attempt - 1))
        if len(not_repeated) >= MOST_NOT_REPEATED:
            self.changes[:] = [f"Each crash brings a step with a new key, such as {key!r}."]
        elif follows is None or before not in not_repeated or self.crashed[before] != follows:
            self.crash_in.append(key)
            self.crash_after.append(key)

    def for_child(self) -> "Script":
        return Script(crashed=None if self.crashed is None else {})


class CrashingWriter(AttemptWriter):
    """Falls silent at a scripted step and lets its lease run out. Recovery is left to the timekeeper."""

    def __init__(self, scripts: dict[str, Script], ledger: Ledger, claim: JobRow, on_end: Callable[[], None]) -> None:
        unconfirmed: list[Future[None]] = []

        def end() -> None:
            on_end()  # first, so that the handler's unwinding is not taken for a failure of its own
            for future in unconfirmed:
                future.set_exception(JobCanceled())

        super().__init__(ledger, claim, end)
        self._scripts = scripts
        self._unconfirmed = unconfirmed

    def store(self, change: JournalChange) -> Future[None]:
        script = self._scripts.get(self._job_id) or self._scripts.get(self._claim.root, Script()).for_child()
        steps = [entry.key for entry in finished_steps(change.added)]
        if script.crashed is not None and steps and change.added[0].kind == "step":
            self._scripts[self._job_id] = script
            script.crash_everywhere_at(change.added[0], self._claim.attempt)
            script.cannot_recover = self._claim.has_no_steps
        with self._lock:
            if self._unconfirmed and self._in_flight:
                pass  # a concurrent step of an attempt that has just crashed
            elif self._finished or not (steps and steps[0] in (*script.crash_in, *script.crash_after)):
                return super().store(change)
            elif steps[0] in script.crash_in:
                script.crash_in.remove(steps[0])
            else:
                script.crash_after.remove(steps[0])
                super().store(change)
            self._unconfirmed.append(future := uncancellable_future())
            if script.crashed is None or script.cannot_recover:
                self.finish(partial(lifecycle.renew, fence=self._fence, lease=0))
            else:
                self.finish(lifecycle.lose_at_no_cost)
        return future

    def record(self, event_type: str, fields: Json) -> None:
        if (fields.get("subject") or "").startswith(CHANGE):
            self._scripts.get(self._claim.root or self._job_id, Script()).changes.append(fields["message"])
        super().record(event_type, fields)
