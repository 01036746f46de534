"""What views may do with jobs. Each operation takes its caller, or a `JobView` that the caller was given."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from mcp_jobs.core.api.children import Activity, activity_below
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.open_calls import OpenCall, OpenCalls
from mcp_jobs.core.api.secrets import opened_result
from mcp_jobs.core.files.service import required
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.definition.spec import Arguments, Handler
from mcp_jobs.handler.limits import check_size
from mcp_jobs.ledger import environments, files, listing, starts
from mcp_jobs.ledger.holdups import NOTHING_CAN_RUN, Holdups
from mcp_jobs.ledger.listing import Stranded as Stranded
from mcp_jobs.ledger.queue.eligibility import Eligibility
from mcp_jobs.ledger.reads import LAST_NUMBER
from mcp_jobs.ledger.record import lifecycle, suspensions
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.callers import EVERYONE, Caller, Viewer
from mcp_jobs.model.errors import JobError, not_found
from mcp_jobs.model.events import END_TYPES
from mcp_jobs.model.feeds import EVENTS_PER_READ, may_be_cut
from mcp_jobs.model.files import AS_PATHS
from mcp_jobs.model.questions import Answerer, Dismissal
from mcp_jobs.model.states import STATUSES, Status
from mcp_jobs.model.values.answers import as_sent
from mcp_jobs.model.wire import JOB_ID, Json
from mcp_jobs.worker.starting import call_of
from mcp_jobs.worker.telemetry import tracing
from mcp_jobs.worker.waiter import Waiter

SHORTEST_ANONYMOUS_KEY = 22
HINT_TRUST = 1.0  # seconds
CANCEL_WAIT = 4 * lifecycle.TIME_TO_CANCEL


class Obstacle(NamedTuple):
    reason: str
    """As the operator's `holdup`."""
    folder: str
    variables: str
    """The names of those that differ, in words."""
    job_id: str
    holder: str | None
    """If the reason lies with the holder of the job's key: its id, or "" if that is another owner's job."""


class JobApi:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.open_calls = OpenCalls()

    @property
    def stopping(self) -> asyncio.Event:
        """Set when a graceful stop begins. Open streams end on it."""
        return self._core.runtime.stopping

    @property
    def outlives_its_app(self) -> bool:
        """False where this server's jobs stop when the app that launched it is closed."""
        return self._core.outlives_its_app

    @property
    def ends_with_its_app(self) -> bool:
        """True on stdio, where even a background process stays for no long sleep."""
        return self._core.runtime.role.kind in ("stdio", "background")

    def now(self) -> float:
        return self._core.runtime.ledger.now()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run `work` past the end of its request, until the ledger closes."""
        return self._core.runtime.background.spawn(work)

    def spawn_soon(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """As `spawn`, from any thread, and only if the ledger is open."""
        self._core.call_soon(lambda runtime: runtime.background.spawn(work()))

    async def start(
        self,
        handler: Handler,
        arguments: Arguments,
        caller: Caller,
        key: str | None,
        *,
        over_mcp: bool = False,
        in_this_folder: bool = False,
        at: float | None = None,
        links: str | None = None,
        age: float | None = None,
        request: OpenCall | None = None,
        priority: int = 0,
    ) -> JobView:
        """A job that is on disk. Only a start over MCP joins an equal job, or counts against a quota.

        `links` is what the URIs of its files begin with. A caller who is told paths may also name local files.
        `age` is for a call that has been under way for so many seconds, and whose real arguments stay in memory.
        """
        runtime = self._core.runtime
        runtime.note_use()
        if key is not None and not (isinstance(key, str) and key):
            raise JobError("invalid_arguments", "An idempotency key must be a non-empty string.", "Use a random UUID.")
        if key and caller.name is None and len(key) < SHORTEST_ANONYMOUS_KEY:
            message = f"An anonymous caller's idempotency key needs {SHORTEST_ANONYMOUS_KEY} characters or more."
            raise JobError("invalid_arguments", message, "Whoever guesses it gets the job. Use a random UUID.")
        if arguments.files:
            required(runtime.files)
        worker = runtime.worker
        call = call_of(handler, arguments, caller, worker.settings, worker.claimant.launch, on_stdio=links == AS_PATHS)
        start = starts.for_caller(
            call,
            key=key,
            caller=("stdio" if in_this_folder else "other") if over_mcp else None,
            may_be_joined=handler.dedupe,
            quota=runtime.options.limits.unfinished_per_owner if over_mcp else None,
            folder=self._folder if in_this_folder else "",
            at=at,
            links=links,
            age=age,
            host_has_forms=bool(request and request.host_has_forms),
            connection=request.connection if request else "",
            awaits_reply=bool(request and request.will_wait),
            environment=worker.claimant.environment,
            on_stdio=self.ends_with_its_app,
            priority=priority,
        )
        if request:
            self.open_calls.add(request, start)
        row = await tracing.traced_start(runtime.ledger.write, start)
        if start.copies_local_files and not over_mcp:  # code may delete its file, or exit, as soon as this returns
            row = await required(runtime.files).intake.finish(row)
        return JobView(row, caller, joined=start.joined, twin=start.twin)

    async def note_replied(self, job: JobView) -> None:
        """A call is about to be answered with this job, so a later one need not be its retry."""
        if job._row.awaits_reply and not job.ended:
            with suppress(JobError):  # the caller must get the id all the same
                await self._update(job, lifecycle.note_replied)

    @property
    def _folder(self) -> str:
        """The folder that a stdio caller's job is tied to. An engine's workers are elsewhere, so it has none."""
        runtime = self._core.runtime
        return "" if runtime.options.engine else runtime.worker.settings.folder

    def is_of_this_launch(self, job: JobView) -> bool:
        return job._row.launch == self._core.runtime.worker.claimant.launch

    async def find(self, job_id: str, viewer: Viewer) -> JobView:
        """Another owner's job is exactly as absent as one that never existed."""
        runtime = self._core.runtime
        runtime.note_use()
        ledger = runtime.ledger
        row = ledger.recent.completed.get(job_id)
        if row is None or (row.ended_at or 0) + runtime.options.retention < ledger.now():
            row = await ledger.job(job_id) if JOB_ID.fullmatch(job_id) else None
        if row is None or not _may_see(row, viewer):
            raise not_found(job_id)
        return JobView(row, viewer)

    async def find_settled(self, job_id: str, viewer: Viewer, *, until_age: float) -> JobView:
        """As `find`, but a job that is younger than `until_age` seconds gets that long to end or ask."""
        row = self._core.runtime.ledger.recent.unfinished.get(job_id)  # spares a read that the wait would repeat
        if row is None or row.created_at + until_age <= self.now():
            job = await self.find(job_id, viewer)
            if job.settled or job.created_at + until_age <= self.now():
                return job
            row = job._row
        left = min(until_age, row.created_at + until_age - self.now())
        return await self.wait(job_id, viewer, max(left, 0), lambda job: job.settled)

    async def refresh(self, job: JobView) -> JobView:
        return await self.find(job.id, job.viewer)

    async def obstacle(self, job: JobView) -> Obstacle | None:
        """Why nothing can run the job, or the job whose key it waits for. None if waiting will help."""
        runtime, row = self._core.runtime, job._row
        ledger, claimant = runtime.ledger, runtime.worker.claimant
        is_foreign = row.environment not in ("", claimant.environment)
        if not (row.lane or row.awaits or is_foreign) or runtime.stopping.is_set():
            return None
        # Reading every process's report costs as much as a whole job, and this process can usually run the job itself.
        if row.lane and not row.awaits and claimant.capacity:
            rules = Eligibility(ledger.database.fetch, ledger.server, ledger.now())
            is_claimed_since = (row.id, row.fence + 1) in claimant.leases
            if is_claimed_since or await rules.why_not(Lane.of(row), claimant) is None:
                return None
        holdup = await Holdups(ledger.database, ledger.server, ledger.now(), runtime.presence.report).of(row)
        # An engine's workers may open the ledger only once they are sent a job, so their absence proves nothing.
        if holdup is None or holdup.reason not in ("paused", *(() if runtime.options.engine else NOTHING_CAN_RUN)):
            return None
        is_own, is_visible = holdup.job is row, _may_see(holdup.job, job.viewer)
        holder = None if is_own else holdup.job.id if is_visible else ""
        return Obstacle(
            holdup.reason,
            holdup.job.folder if is_visible else "",
            environments.in_words(holdup.variables),
            holdup.job.id if is_visible else "ID",
            holder,
        )

    async def whole_snapshot(self, job: JobView) -> Json:
        """With all of the job's files, where `job.snapshot` has only the first."""
        return await files.whole_snapshot(self._core.runtime.ledger.database, job._row)

    async def activity_below(self, job: JobView) -> Activity:
        return await activity_below(self._core.runtime.ledger.database, job._row)

    async def sequences(self, jobs: Iterable[JobView]) -> dict[str, int]:
        """How far each job has got, in one read. One that has expired is left out."""
        versions = await self._core.runtime.ledger.versions([job.id for job in jobs])
        return {job_id: version.sequence for job_id, version in versions.items()}

    async def newest(self, viewer: Viewer, status: Status | None, before: str | None, limit: int) -> list[JobView]:
        """The newest jobs, or the newest that are older than the job `before`."""
        if status is not None and status not in STATUSES:
            raise JobError("invalid_arguments", f"{status!r} is not a status.", f"Use one of {', '.join(STATUSES)}.")
        if viewer is not EVERYONE and viewer.name is None:
            return []
        owner = None if viewer is EVERYONE else viewer.key
        number = (await self.find(before, viewer))._row.number if before else None
        runtime, statuses = self._core.runtime, [status] if status else []
        rows = await listing.newest(runtime.ledger, runtime.worker.claimant.environment, owner, statuses, number, limit)
        return [JobView(row, viewer) for row in rows]

    async def stranded(self, caller: Caller) -> Stranded:
        """The caller's unfinished jobs that wait for a server with another environment."""
        runtime = self._core.runtime
        if caller.name is None:
            return Stranded()
        return await listing.stranded(runtime.ledger, runtime.worker.claimant.environment, caller.key)

    async def page(
        self, viewer: Viewer, status: Status | None, cursor: str | None, size: int
    ) -> tuple[Sequence[JobView], Json]:
        """The newest jobs past `cursor`, and a `nextCursor` if there are more."""
        try:
            jobs = await self.newest(viewer, status, cursor, size + 1)
        except JobError as error:
            if error.code != "not_found":
                raise
            raise JobError("invalid_arguments", "The cursor is unknown or has expired.", "List without one.") from None
        return jobs[:size], {"nextCursor": jobs[size - 1].id} if len(jobs) > size else {}

    async def cancel(self, job: JobView) -> JobView:
        return job if job.ended else await self._update(job, lifecycle.cancel)

    async def answer(self, job: JobView, answers: Mapping[str, object], *, by: Answerer) -> JobView:
        try:
            sent = {
                key: given if given is Dismissal.DISMISSED else as_sent(key, given) for key, given in answers.items()
            }
        except ValueError as error:
            raise JobError("invalid_arguments", f"The answers are not JSON: {error}") from error
        check_size(self._core.options.limits, "event", len(to_json(sent)), "The answers", "Answer more briefly.")
        return await self._update(job, partial(suspensions.answer, answers=sent, by=by))

    async def hand_over(self, job: JobView) -> JobView:
        """Remember that the job's task has ended with a question."""
        return await self._update(job, suspensions.hand_over)

    async def arguments(self, job: JobView) -> Json:
        """As they are stored: without the secret ones, but with those that were resolved."""
        stored = await self._core.runtime.ledger.payload(job._row, "arguments")
        return from_json(stored) if stored else {}

    async def result(self, job: JobView) -> bytes:
        """The JSON of a completed job's value."""
        if job._row.has_sealed_result:
            return await self.result_payload(job, "result")
        return await self._core.runtime.ledger.result(job._row)

    async def result_payload(self, job: JobView, name: str, start: int = 0, end: int = LAST_NUMBER) -> bytes:
        """A range of one of the payloads that `job.result_sizes` names."""
        assert name in job.result_sizes
        if job._row.has_sealed_result:
            return (await opened_result(self._core.runtime, job._row))[name][start:end]
        return await self._core.runtime.ledger.payload(job._row, name, start, end)

    async def events(self, job: JobView, after: int, limit: int = EVENTS_PER_READ) -> list[str]:
        """The job's next events, as JSON."""
        return await self._core.runtime.ledger.events(job._row, after, limit)

    async def resource_update(self, job: JobView, uri: str) -> Json | None:
        """The latest update of a resource that the job's owner was told of since the job began."""
        return await self._core.runtime.ledger.resource_update(job._row, uri)

    async def changes(self, job: JobView, timeout: float | None = None) -> AsyncGenerator[JobView]:
        """The job now, and after each change, until it ends, `timeout` passes or the server stops.

        Changes that come faster than they are read are merged. Close it with `contextlib.aclosing`.
        """
        stopping, until = self.stopping, _deadline(timeout)
        with self._waking_on(job.id) as waiter:
            yield (job := await self.refresh(job))
            while not job.ended and not stopping.is_set():
                if _left(until) == 0 or not await waiter.wait(_left(until)):
                    return
                latest = await self.refresh(job)
                if latest.sequence != job.sequence:
                    yield (job := latest)

    async def wait(
        self, job_id: str, viewer: Viewer, timeout: float | None, until: Callable[[JobView], bool]
    ) -> JobView:
        """The job once `until` holds or it has ended; or as it stands, after `timeout` or when the server stops."""
        runtime, deadline = self._core.runtime, _deadline(timeout)
        hints = runtime.ledger.recent.unfinished
        with self._waking_on(job_id) as waiter:
            while True:
                left = _left(deadline)
                is_last = runtime.stopping.is_set() or left == 0
                # A hint may be stale. So it is never the answer, and a reason to wait only for a short while.
                hint = None if is_last else hints.get(job_id)
                trusts_hint = hint and _may_see(hint, viewer) and not until(JobView(hint, viewer))
                if not trusts_hint:
                    job = await self.find(job_id, viewer)
                    if is_last or job.ended or until(job):
                        return job
                if timeout is None:
                    self._core.check_wait_can_end()
                if not await waiter.wait(min(left or HINT_TRUST, HINT_TRUST) if trusts_hint else left):
                    hints.pop(job_id, None)

    async def follow(self, job: JobView, after: int, beat: float | None = None) -> AsyncGenerator[Json | None]:
        """The job's events past `after`, until its end or a stop. Yields None every `beat` seconds.

        Close it with `contextlib.aclosing`.
        """
        stopping, next_beat = self.stopping, _deadline(beat)
        with self._waking_on(job.id) as waiter:
            while not stopping.is_set():
                bodies = await self.events(job, after)
                for body in bodies:
                    if stopping.is_set():
                        return
                    event = from_json(body)
                    yield event
                    if event["type"] in END_TYPES:
                        return
                    after = event["sequence"]
                if not bodies and (await self.refresh(job)).has_ended_by(after):
                    return
                await waiter.wait(0 if may_be_cut(bodies) else _left(next_beat))
                if _left(next_beat) == 0:
                    next_beat = _deadline(beat)
                    yield None

    def _waking_on(self, job_id: str) -> AbstractContextManager[Waiter]:
        return self._core.runtime.wakeups.on(jobs=[job_id] if JOB_ID.fullmatch(job_id) else [])

    async def _update(self, job: JobView, apply: Callable[[JobRow], None]) -> JobView:
        return JobView(await self._core.runtime.ledger.update(job.id, apply), job.viewer)


def _may_see(row: JobRow, viewer: Viewer) -> bool:
    return viewer is EVERYONE or row.owner == viewer.key


def _deadline(seconds: float | None) -> float | None:
    return None if seconds is None else asyncio.get_running_loop().time() + seconds


def _left(deadline: float | None) -> float | None:
    return None if deadline is None else max(0.0, deadline - asyncio.get_running_loop().time())
