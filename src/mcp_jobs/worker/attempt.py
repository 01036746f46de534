"""One claim, from the ledger handing it over to its outcome being recorded.

The slot and the lease end at different times. The slot is held until the handler has returned, which a thread may
never do. The lease is held until the outcome is on disk, which need not wait for a handler that was told to stop.
"""

import asyncio
import logging
import traceback
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import Protocol

from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.runner import Runner, exception_line
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.queue import overruns
from mcp_jobs.ledger.record import lifecycle
from mcp_jobs.ledger.record.changes import Update
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.ledger.record.suspects import is_suspect
from mcp_jobs.model import outcomes
from mcp_jobs.model.errors import JobError, LedgerError, ServerStopping
from mcp_jobs.model.outcomes import Outcome
from mcp_jobs.worker.isolated.runner import IsolatedRunner
from mcp_jobs.worker.loading import load_input
from mcp_jobs.worker.requests.commands import attach_logs, close_logs
from mcp_jobs.worker.requests.services import AttemptServices
from mcp_jobs.worker.requests.sink import AttemptSink
from mcp_jobs.worker.resting import Resting, Running
from mcp_jobs.worker.sealing import Sealer
from mcp_jobs.worker.settings import WorkerSettings
from mcp_jobs.worker.telemetry.tracing import AttemptTrace
from mcp_jobs.worker.throttles import Throttles
from mcp_jobs.worker.waiter import Waiter
from mcp_jobs.worker.watchdog import Watchdog, running_tool
from mcp_jobs.worker.writer import RETRY_PAUSE

logger = logging.getLogger("mcp_jobs")


class Stop(Enum):
    """Why an attempt is stopped."""

    CANCELED = "canceled"
    TIMED_OUT = "timed out"
    CLOSING = "closing"
    FENCED = "fenced"


# Seconds that a stopped handler has for its `finally` blocks before the job moves on without it.
# After a cancel the ledger keeps that time itself, as the worker may be dead.
TIME_TO_STOP = {Stop.TIMED_OUT: 0.5, Stop.CLOSING: 0.3, Stop.FENCED: 0.0}
ENDS_COMMANDS = Stop.CANCELED, Stop.TIMED_OUT  # after a restart or a takeover, the next attempt takes them up
TIME_FOR_LOGS = 3.0  # seconds more after a timeout, to kill the job's commands and attach their logs
DEADLINE_NOTICE = 1.0  # seconds before a job's deadline at which its handler is noted as a possible overrun
RENEWALS_PER_LEASE = 3  # so that one may fail


class Holder(Protocol):
    """The worker, as its attempts see it."""

    ledger: Ledger
    settings: WorkerSettings
    watchdog: Watchdog
    unattended: asyncio.Event
    throttles: Throttles
    resting: Resting

    def free_slot(self, attempt: "Attempt", *, look_for_work: bool) -> None: ...

    def drop_lease(self, attempt: "Attempt") -> None: ...


class Attempt:
    def __init__(self, worker: Holder, claim: JobRow, *, is_observed: bool) -> None:
        self.claim = claim
        self._worker = worker
        self._settings = worker.settings
        self._handler = worker.settings.handlers[claim.tool]
        self._loop = asyncio.get_running_loop()
        self._writer = self._settings.writer(worker.ledger, claim, self._end)
        self.changed = Waiter()
        self._sink: AttemptSink | None = None
        self._services: AttemptServices | None = None
        self._runner: Runner | IsolatedRunner | None = None
        self._stopped: Stop | None = None
        self._concluded = False
        self._overrun: asyncio.Task[None] | None = None
        self._trace = AttemptTrace(claim) if is_observed else None
        self.recorded: asyncio.Future[None] = self._loop.create_future()
        self.task = self._loop.create_task(self._main(), name=claim.id, context=self._settings.variables.copy())

    def stop(self, reason: Stop, seconds: float | None = None) -> None:
        self._stopped = self._stopped or reason
        if self._runner:
            self._runner.stop()
            if reason is not Stop.CLOSING:
                self._expect_overrun()
        if reason in TIME_TO_STOP and not self._concluded:
            has_logs = reason in ENDS_COMMANDS and self._services is not None and bool(self._services.logs)
            seconds = seconds or TIME_TO_STOP[reason] + TIME_FOR_LOGS * has_logs
            self._loop.call_later(seconds, self._conclude, outcomes.HandedBack())
        if reason in ENDS_COMMANDS and not self._concluded:
            self._worker.ledger.commands.end_those_of(self.claim)

    async def _main(self) -> None:
        if self._trace:
            self._trace.enter()
        try:
            outcome = await self._execute()
        except JobError as error:
            outcome = outcomes.Failed(error.to_wire(), traceback.format_exc())
        except Exception as error:
            outcome = outcomes.Crashed(traceback.format_exc(), {"exception": exception_line(error)})
        finally:
            if self._services and self._services.logs:
                close_logs(self._services)
            self._services = None
        # Store the outcome first. A free slot lets in the next suspect (`suspects.py`), which may kill the process.
        if is_suspect(self.claim):
            self._conclude(outcome)
            await asyncio.shield(self.recorded)
        if isinstance(self._runner, Runner) and self._runner.lingers:
            self._expect_overrun()
            await asyncio.sleep(0)  # so that the overrun is written before the outcome
            self._conclude(outcome)
            await self._runner.threads_ended()
        self._worker.free_slot(self, look_for_work=self._concluded)
        self._conclude(outcome)
        self._runner = self._sink = None  # what lives on until the commit gives the garbage collector work

    async def _execute(self) -> Outcome:
        """The job's commands are killed before its end is recorded. `Commands.sweep` sees to other ends."""
        worker, commands = self._worker, self._worker.ledger.commands
        if self.claim.ended and (ending := commands.end_all(self.claim.id)):
            await ending  # a cleanup must not run beside the commands whose work it undoes
        services = self._services = AttemptServices(
            self.claim,
            worker.ledger,
            self._settings,
            self._writer,
            self.changed,
            worker.throttles,
            worker.unattended,
            Sealer(self._settings.vault),
            may_have_commands=not self.claim.needs_only_arguments,
        )
        outcome = await self._run(services)
        is_final = isinstance(outcome, outcomes.Returned | outcomes.Failed)
        is_over = self._stopped in ENDS_COMMANDS if self._stopped else is_final
        must_end_commands = is_over and services.may_have_commands and not self._concluded
        if must_end_commands and (ending := commands.end_those_of(self.claim)):
            await ending
        if must_end_commands and services.logs:
            await attach_logs(services)
        return outcome

    async def _run(self, services: AttemptServices) -> Outcome:
        handler, worker = self._handler, self._worker
        if not (running := await self._resume(services) or await self._call_handler(services)):
            return outcomes.HandedBack()
        self._runner, self._sink = running.runner, running.sink
        if self._stopped:
            running.runner.stop()
        # The time counts only from here, so that a slow ledger does not use it up.
        alarms = [self._loop.call_later(handler.timeout, self.stop, Stop.TIMED_OUT)] if handler.timeout else []
        if deadline := self.claim.deadline:  # any process may end the job then, and we would hear too late
            left = deadline - worker.ledger.now()
            alarms.append(self._loop.call_later(left - DEADLINE_NOTICE, self._expect_overrun))
        try:
            return services.sealer.seal_outcome(await self._outcome_or_rest(running))
        finally:
            for alarm in alarms:
                alarm.cancel()

    async def _resume(self, services: AttemptServices) -> Running | None:
        if running := await self._worker.resting.take(self.claim):
            running.sink.resume(services)
        return running

    async def _call_handler(self, services: AttemptServices) -> Running | None:
        given = await self._load(services.sealer)
        lifespan_context = await self._settings.lifespan_context()
        if given is None or self._stopped:
            return None
        handler, sink = self._handler, AttemptSink(services)
        given.is_steerable = handler.steerable
        runner: Runner | IsolatedRunner
        if handler.isolated and not given.is_cleanup:
            runner = IsolatedRunner(given, handler.signature, sink)
        else:
            running_tool.set(handler.name)
            self._worker.watchdog.watch()
            runner = Runner(given, handler.signature, sink, lifespan_context, handler.cleanup)
        return Running(runner, sink)

    async def _outcome_or_rest(self, running: Running) -> Outcome:
        if not self._handler.signature.job_parameter:  # a handler without a `Job` cannot wait, so it never rests
            return await running.runner.execute()
        if running.outcome is None:
            running.outcome = self._loop.create_task(running.runner.execute(), name=self.claim.id)
            running.outcome.add_done_callback(running.sink.note_end)
        rests = running.sink.rests
        if (suspending := await rests) is None or self._stopped:
            running.sink.wake_up()
            return await running.outcome
        self._worker.resting.keep(self.claim, running, running.outcome)
        self._runner = self._sink = None
        return suspending

    def _expect_overrun(self) -> None:
        """The handler may outlive its claim. Until it stops, it must count against `concurrency` and keep its key."""
        matters = self._handler.concurrency or self.claim.holds or self.claim.parent
        if matters and not self._overrun and not self.task.done():
            self._overrun = self._loop.create_task(self._count_as_running())

    async def _count_as_running(self) -> None:
        ledger, lease, claim = self._worker.ledger, self._settings.lease, self.claim
        with suppress(ServerStopping):
            while not self.task.done():
                ledger.send(Update(claim.id, partial(lifecycle.note_overrun, seconds=lease), claim.parent))
                with suppress(LedgerError):
                    await ledger.transact(partial(overruns.note, claim, lease))
                await asyncio.wait([self.task], timeout=lease / RENEWALS_PER_LEASE)
            ledger.send(Update(claim.id, lifecycle.end_overrun, claim.parent))
            with suppress(LedgerError):
                await ledger.transact(partial(overruns.forget, claim))
            ledger.claim_soon()

    async def _load(self, sealer: Sealer) -> AttemptInput | None:
        while not self._stopped:
            try:
                return await load_input(self._worker.ledger, self.claim, self._settings, sealer)
            except LedgerError:
                await asyncio.sleep(RETRY_PAUSE)
        return None

    def _conclude(self, outcome: Outcome) -> None:
        if self._concluded:
            return
        self._concluded = True
        if self._runner:
            self._runner.abandon()
        if self._sink:
            self._sink.close()
        # What a handler does after it was told to stop is a consequence of that, not the job's own outcome.
        if self._stopped is Stop.TIMED_OUT:
            outcome = outcomes.TimedOut()
        elif self._stopped and not (self._stopped is Stop.CANCELED and isinstance(outcome, outcomes.Returned)):
            outcome = outcomes.HandedBack()
        if isinstance(outcome, outcomes.Crashed):
            row = self.claim
            what = "The cleanup" if row.ended else f"Attempt {row.attempt}"
            logger.error(
                "%s of %s (%s) raised:\n%s", what, row.id, row.tool, outcome.traceback, extra={"job_id": row.id}
            )
        if self._trace:
            self._trace.end(outcome)
        self._writer.finish(lambda row: lifecycle.conclude(row, self._handler.policy, outcome))

    def _end(self) -> None:
        if not self._concluded:
            self.stop(Stop.FENCED)
        self._worker.drop_lease(self)
        self.recorded.set_result(None)
