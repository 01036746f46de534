"""Starts the jobs of `cron=`. Every process does, and a time's idempotency key lets only one of them succeed.

A schedule that this code lacks may be another process's, as in a rolling deploy. So each schedule names a keeper. Once
that has gone, a process that has the schedule takes its place, or one that lacks it leaves it without a keeper. Then
the operator no longer sees it.
"""

from collections.abc import Callable
from functools import partial

from mcp_jobs.handler.definition.spec import Cron, Handler
from mcp_jobs.ledger import schedules, starts
from mcp_jobs.ledger.holdups import not_dead
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.ledger.schedules import Schedule
from mcp_jobs.model.callers import Caller
from mcp_jobs.worker.starting import call_of
from mcp_jobs.worker.telemetry import tracing
from mcp_jobs.worker.waiter import Waiter
from mcp_jobs.worker.worker import Worker

OWNER = Caller("local")
LONGEST_PAUSE = 10.0  # the loop's clock stands still while a laptop sleeps
STALE_AFTER = 60.0  # a schedule that is overdue by this much has no process left that keeps it


class Scheduler:
    def __init__(self, worker: Worker, may_start: Callable[[], bool]) -> None:
        self.waiter = Waiter()
        self._worker, self._ledger, self._may_start = worker, worker.ledger, may_start

    async def run(self) -> None:
        while True:
            next_at = await self.tick()
            pause = None if next_at is None else min(max(next_at - self._ledger.now(), 0), LONGEST_PAUSE)
            await self.waiter.wait(pause)

    async def tick(self) -> float | None:
        """Start what is due, and return the next time at which something is."""
        ledger, handlers = self._ledger, self._worker.settings.handlers
        stored = {schedule[:3]: schedule for schedule in await schedules.schedules_of(ledger.database, ledger.server)}
        alive = await self._live_processes() if stored else set()
        last_jobs = {schedule.tool: schedule.last_job for schedule in stored.values() if schedule.last_job}
        times = []
        for name, handler in list(handlers.items()):
            if not (cron := handler.cron):
                continue
            if (schedule := stored.pop((name, cron.expression, cron.zone), None)) is None:
                first = cron.after(ledger.now())
                schedule = Schedule(name, cron.expression, cron.zone, first, last_jobs.get(name), self._name)
                await ledger.transact(partial(schedules.add, ledger.server, schedule))
            elif schedule.keeper not in alive:
                await ledger.transact(partial(schedules.set_keeper, ledger.server, schedule, self._name))
            times.append(await self._keep(handler, cron, schedule))
        for schedule in stored.values():
            if schedule.tool in handlers and schedule.next_at + STALE_AFTER < ledger.now():
                await ledger.transact(partial(schedules.remove, ledger.server, schedule))
            elif schedule.keeper in alive:
                times.append(ledger.now() + LONGEST_PAUSE)  # to see its keeper go
            # A script that has no tools is no sign that the app has dropped the schedule.
            elif schedule.keeper is not None and handlers:
                await ledger.transact(partial(schedules.set_keeper, ledger.server, schedule, None))
        return min(times, default=None)

    @property
    def _name(self) -> str:
        return self._worker.claimant.worker

    async def _live_processes(self) -> set[str]:
        reported, now = await not_dead(self._ledger.database, self._ledger.server), self._ledger.now()
        return {self._name, *(process.name for process in reported if process.expires_at >= now)}

    async def _keep(self, handler: Handler, cron: Cron, schedule: Schedule) -> float:
        ledger, now = self._ledger, self._ledger.now()
        if schedule.next_at > now:
            return schedule.next_at
        if not self._may_start():
            return cron.after(now)
        try:
            job = await self._start(handler, schedule)
        except schedules.TimeHasPassed:
            return now  # to read the schedule again
        # A start that was held up also stands for the times that passed meanwhile.
        following = schedule._replace(next_at=cron.after(max(now, job.created_at) if job else now))
        await ledger.transact(partial(schedules.advance, ledger.server, following, job.id if job else None))
        return following.next_at

    async def _start(self, handler: Handler, schedule: Schedule) -> JobRow | None:
        ledger, worker = self._ledger, self._worker
        if schedule.last_job and (last := await ledger.job(schedule.last_job)) and not last.ended:
            return None
        call = call_of(handler, handler.signature.prepare({}), OWNER, worker.settings, worker.claimant.launch)
        return await tracing.traced_start(ledger.write, starts.for_schedule(call, schedule))
