"""`server.jobs`: the core without MCP, for web routes, scripts and tests."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from functools import partial
from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import from_json

from mcp_jobs.core.api.feeds import Feeds
from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.messages import Messages
from mcp_jobs.core.api.operations import Operations
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.definition.spec import Handler, checked_moment
from mcp_jobs.handler.masked_logs import current_redactor
from mcp_jobs.handler.runner import job_owner
from mcp_jobs.ledger.operator.retry import Redo
from mcp_jobs.model.callers import EVERYONE, Caller, Everyone, Viewer
from mcp_jobs.model.errors import Duration, JobError, ServerStopping, to_seconds
from mcp_jobs.model.events import END_TYPES, AnyJobEvent, Event, parse_event
from mcp_jobs.model.snapshot import Snapshot, error_of
from mcp_jobs.model.states import Status
from mcp_jobs.model.values.numbers import WITH_NUMBERS
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.sealing import with_inherited

HIGHEST_PRIORITY = 10**15  # which leaves room for a timestamp, and is exact in any JSON reader

Owner = str | None | Everyone


class Jobs:
    """Starts, reads and controls a server's jobs from your own code, with no MCP in between. It is `server.jobs`.

        async with server.jobs as jobs:
            job = await jobs.submit("add", {"a": 1, "b": 2})
            print(await jobs.result(job.job_id))

    The `async with` enters the server's lifespan, opens the ledger and runs jobs. While the server runs, and in its
    lifespan, you need none, and the methods work from any event loop.

    Without `owner`, a method sees every job. To act for a caller, pass `owner=server.owner_of(ctx)`. A job that does
    not exist, has expired or is another owner's raises `JobError` with the code `not_found`.
    """

    def __init__(self, core: Core, oauth_client: Callable[[], str]) -> None:
        self._core = core
        self._api = JobApi(core)
        self._feeds = Feeds(core)
        self._messages = Messages(core)
        self._operations = Operations(core)
        self._oauth_client = oauth_client
        self._entries: list[tuple[asyncio.Task[Any], AbstractAsyncContextManager[None]]] = []

    async def __aenter__(self) -> Self:
        task, entry = asyncio.current_task(), self._core.entered()
        assert task
        await entry.__aenter__()
        self._entries.append((task, entry))
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        # A test's fixture may be left from another task than the one that entered it.
        task, loop, entries = asyncio.current_task(), asyncio.get_running_loop(), self._entries[::-1]
        latest = next((each for each in entries if each[0] is task), None)
        latest = latest or next(each for each in entries if each[0].get_loop() is loop)
        self._entries.remove(latest)
        await latest[1].__aexit__(None, None, None)

    async def submit(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        owner: str | None = "local",
        key: str | None = None,
        at: datetime | None = None,
        priority: int = 0,
    ) -> Snapshot:
        """Start a job of `tool`, and return its snapshot once it is on disk. This does not wait for the job to run.

        Args:
            arguments: The handler's arguments, by name.
            owner: Whose job it is. "local" is also the owner of calls over stdio, and None is an anonymous caller.
            key: An idempotency key. The same key gives the same job, for as long as that job is kept.
            at: A `datetime` with a time zone, until which the job stays pending.
            priority: Among one owner's jobs of one tool, the highest goes first. Calls over MCP have 0.

        Raises:
            JobError: `not_found` for an unknown tool, `invalid_arguments` if the arguments do not fit the handler, or
                `conflict` if `key` was used with other arguments.
        """
        if isinstance(priority, bool) or not isinstance(priority, int) or abs(priority) > HIGHEST_PRIORITY:
            raise ValueError(f"`priority` is a whole number within {HIGHEST_PRIORITY:,} of zero; got {priority!r}.")
        start = partial(self._api.start, priority=priority, at=None if at is None else checked_moment("at", at))
        handler = self._handler(tool)
        prepared = handler.signature.prepare(dict(arguments or {}))
        if (starter := current_redactor.get()) and self._core.options.vault.has_key:
            prepared = with_inherited(prepared, starter.secrets)
        job = await self._core.call(start, handler, prepared, self._caller(owner), key)
        return await self._snapshot_of(job)

    async def get(self, job_id: str, *, owner: Owner = EVERYONE) -> Snapshot:
        """Return the job as it stands now."""
        return await self._snapshot_of(await self._find(job_id, owner))

    async def wait(self, job_id: str, *, timeout: Duration | None = None, owner: Owner = EVERYONE) -> Snapshot:
        """Wait until the job ends or asks a question, and return its snapshot.

        After `timeout`, which is seconds or a `timedelta`, it returns the job as it stands, and raises nothing.
        """
        seconds = None if timeout is None else to_seconds(timeout)
        job = await self._core.call(self._api.wait, job_id, self._viewer(owner), seconds, lambda job: job.settled)
        return await self._snapshot_of(job)

    async def result(self, job_id: str, *, owner: Owner = EVERYONE) -> Any:
        """Wait for the job's end, and return its value as JSON data.

        Raises:
            JobError: The job's own error if it failed, or `canceled`.
        """
        return from_json(await self._core.call(self._result, job_id, self._viewer(owner)))

    async def events(self, job_id: str, after: int = 0, *, owner: Owner = EVERYONE) -> AsyncIterator[AnyJobEvent]:
        """Yield the job's events in order, from the one after sequence number `after` until the job's end.

        async for event in server.jobs.events(job_id):
            if event.type == "job.progress":
                print(event.percentage)
        """
        job = await self._find(job_id, owner)
        while bodies := await self._core.call(self._next_events, job, after):
            for event in map(from_json, bodies):
                yield parse_event(event)
                if event["type"] in END_TYPES:
                    return
                after = event["sequence"]

    async def cancel(self, job_id: str, *, owner: Owner = EVERYONE) -> Snapshot:
        """Cancel the job and its children, and return its snapshot. A job that has ended stays as it is.

        This does not wait for a running handler to stop. Until it has, the snapshot has `cancel_requested`.
        """
        return await self._snapshot_of(await self._core.call(self._api.cancel, await self._find(job_id, owner)))

    async def retry(
        self,
        job_id: str,
        *,
        from_step: str | None = None,
        from_start: bool = False,
        keep_steps: bool = False,
        owner: Owner = EVERYONE,
    ) -> Snapshot:
        """Start a new job that goes on from a failed or canceled one's finished steps, and return its snapshot.

        A repeat of the call returns the same new job.

        Args:
            from_step: The key of a step to do again, with all that came after it.
            from_start: Do every step again.
            keep_steps: Keep the finished steps even though the job's cleanup has run, which may have undone them.

        Raises:
            JobError: If the job cannot be retried, for example because it has not ended.
        """
        if from_start and keep_steps:
            raise JobError("invalid_arguments", "A retry from the start keeps no steps.", "Ask for only one of them.")
        redo = Redo(False if from_start else keep_steps or None, from_step)
        job = await self._core.call(self._operations.retry, await self._find(job_id, owner), redo)
        return await self._snapshot_of(job)

    async def pause(self, tool: str) -> None:
        """Let no attempt of `tool` begin, in any process, until `resume`. Its jobs are still accepted, and wait."""
        await self._core.call(self._operations.set_paused, self._handler(tool).name, True)

    async def resume(self, tool: str) -> None:
        """Let the jobs of a paused tool run again. If it is not paused, nothing changes."""
        await self._core.call(self._operations.set_paused, self._handler(tool).name, False)

    async def purge(self, owner: str) -> int:
        """Cancel the owner's jobs, and delete their jobs, events, files and subscriptions. Return the count of jobs."""
        return await self._core.call(self._operations.purge, owner)

    async def answer(
        self, job_id: str, answers: Mapping[str, Mapping[str, Any] | BaseModel | None], *, owner: Owner = EVERYONE
    ) -> Snapshot:
        """Answer some or all of the job's open questions, whoever they are for, and return its snapshot.

            await server.jobs.answer(job_id, {"deploy": {"ok": True}})

        Each answer is a mapping or a model, under its question's key. None declines the question.

        Raises:
            JobError: `invalid_arguments` if the question is not open, or the answer does not fit its form.
        """
        job = await self._find(job_id, owner)
        return await self._snapshot_of(await self._core.call(lambda: self._api.answer(job, answers, by="app")))

    async def send(self, job_id: str, key: str, data: object, *, owner: Owner = EVERYONE) -> None:
        """Send `data` to the job's `receive(key, …)`, which may be called later. It is on disk when this returns."""
        await self._core.call(self._messages.send, await self._find(job_id, owner), key, data)

    async def _next_events(self, job: JobView, after: int) -> list[str]:
        """Empty only once the job has ended."""
        job = await self._api.wait(job.id, job.viewer, None, lambda job: job.sequence > after)
        if self._api.stopping.is_set():
            raise _stopping(job)
        return await self._api.events(job, after)

    async def list(
        self, *, status: Status | None = None, before: str | None = None, limit: int = 100, owner: Owner = EVERYONE
    ) -> list[Snapshot]:
        """Return the snapshots of at most `limit` jobs, newest first. Child jobs are left out.

        `status` keeps only the jobs that have it. For the next page, pass the last job's id as `before`.
        """
        jobs = await self._core.call(self._api.newest, self._viewer(owner), status, before, max(limit, 0))
        return [await self._snapshot_of(job) for job in jobs]

    async def publish(self, event: BaseModel, *, to: Owner, key: str | None = None) -> Event:
        """Publish one of the app's own events to its subscribers, and return it as they get it.

        Args:
            event: An instance of a model that was declared with `@server.event("name")`.
            to: The owner who may see it, or `EVERYONE`.
            key: An idempotency key. The same key publishes only once, for as long as events are kept.
        """
        model = type(event)
        name = next((name for name, known in self._core.registry.events.items() if known is model), None)
        if name is None:
            raise TypeError(f'{model.__name__} is not an event of this server. Declare it with @server.event("name").')
        try:  # a model may have been built or changed without validation
            model.model_validate_json(event.model_dump_json(by_alias=True, round_trip=True, warnings=False))
        except ValueError as error:
            raise JobError("invalid_arguments", f"The {name} event is not valid: {error}") from error
        return await self._publish(name, {"data": event.model_dump(mode="json", by_alias=True)}, to, key=key)

    async def resource_updated(self, uri: str, *, change: str = "updated", to: Owner = EVERYONE) -> Event:
        """Tell subscribers, and the widgets of jobs that read `uri`, that this resource has changed.

        `change` becomes the `change_type` of the event, which is returned. `to` keeps it to one owner.
        """
        if not (isinstance(uri, str) and isinstance(change, str)):
            raise TypeError(f"`uri` and `change` must be strings; got {uri!r} and {change!r}.")
        return await self._publish("resource.updated", {"resourceId": uri, "changeType": change}, to, subject=uri)

    def _handler(self, tool: str) -> Handler:
        handlers = self._core.registry.handlers
        if tool not in handlers:
            raise JobError("not_found", f"There is no job tool {tool!r}.", f"This server has: {', '.join(handlers)}.")
        return handlers[tool]

    async def _snapshot_of(self, job: JobView) -> Snapshot:
        if "moreFiles" not in job.snapshot:
            return job.to_snapshot()
        return Snapshot.model_validate(await self._core.call(self._api.whole_snapshot, job))

    async def _find(self, job_id: str, owner: Owner) -> JobView:
        return await self._core.call(self._api.find, job_id, self._viewer(owner))

    async def _result(self, job_id: str, viewer: Viewer) -> bytes:
        job = await self._api.wait(job_id, viewer, None, lambda job: job.ended)
        if not job.ended:
            raise _stopping(job)
        if job.status != "completed":
            raise error_of(job.to_snapshot())
        if WITH_NUMBERS in job.result_sizes:
            return await self._api.result_payload(job, WITH_NUMBERS)
        return await self._api.result(job)

    async def _publish(
        self, name: str, fields: Json, to: Owner, *, key: str | None = None, subject: str | None = None
    ) -> Event:
        if redactor := current_redactor.get():
            fields, subject = redactor.of_unique().data(fields), subject and redactor.of_unique().text(subject)
        published = await self._core.call(self._feeds.publish, name, fields, self._viewer(to), key, subject)
        event: Event = parse_event(published)
        return event

    def _viewer(self, owner: Owner) -> Viewer:
        return EVERYONE if owner is EVERYONE else self._caller(owner)

    def _caller(self, owner: str | None) -> Caller:
        """An anonymous owner is anonymous within the OAuth client of the job or the request that is being served."""
        if owner is not None:
            return Caller(owner)
        of_job = job_owner.get()
        return Caller(None, of_job.client if of_job else self._oauth_client())


def _stopping(job: JobView) -> JobError:
    return ServerStopping(
        "server_stopping", f"The server is stopping before {job.id} has ended.", "Ask again once it is back."
    )
