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
    """Without `owner`, a method sees every job. To act for a caller, pass `owner=server.owner_of(ctx)`.

    The methods work from any event loop while the server runs, and in its lifespan. Where no server runs, as in a
    script, use `async with server.jobs:`. It enters the lifespan, opens the ledger and runs jobs.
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
        """Start a job. It is on disk when this returns. The same `key` gives the same job, while that is kept.

        With `at`, it stays pending until then. Among one owner's jobs of one tool, the highest `priority` goes first.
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
        """The job as it stands. Raises `JobError` with code `not_found`, as do the other methods."""
        return await self._snapshot_of(await self._find(job_id, owner))

    async def wait(self, job_id: str, *, timeout: Duration | None = None, owner: Owner = EVERYONE) -> Snapshot:
        """The job once it ends or asks a question, or as it stands after `timeout`."""
        seconds = None if timeout is None else to_seconds(timeout)
        job = await self._core.call(self._api.wait, job_id, self._viewer(owner), seconds, lambda job: job.settled)
        return await self._snapshot_of(job)

    async def result(self, job_id: str, *, owner: Owner = EVERYONE) -> Any:
        """Wait for the job's end, and return its value as JSON data or raise its `JobError`."""
        return from_json(await self._core.call(self._result, job_id, self._viewer(owner)))

    async def events(self, job_id: str, after: int = 0, *, owner: Owner = EVERYONE) -> AsyncIterator[AnyJobEvent]:
        """Replay the job's events past sequence `after`, then follow it to its end."""
        job = await self._find(job_id, owner)
        while bodies := await self._core.call(self._next_events, job, after):
            for event in map(from_json, bodies):
                yield parse_event(event)
                if event["type"] in END_TYPES:
                    return
                after = event["sequence"]

    async def cancel(self, job_id: str, *, owner: Owner = EVERYONE) -> Snapshot:
        """Cancel the job. Safe to repeat; one that has ended stays as it is."""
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
        """A new job in place of a failed or canceled one, with its finished steps. A repeat gives the same new job.

        Args:
            from_step: Do this step again, and all that came after it.
            from_start: Do every step again.
            keep_steps: Keep the finished steps although the job's cleanup has run.
        """
        if from_start and keep_steps:
            raise JobError("invalid_arguments", "A retry from the start keeps no steps.", "Ask for only one of them.")
        redo = Redo(False if from_start else keep_steps or None, from_step)
        job = await self._core.call(self._operations.retry, await self._find(job_id, owner), redo)
        return await self._snapshot_of(job)

    async def pause(self, tool: str) -> None:
        """Let no attempt of the tool begin, in any process, until it is resumed. Its jobs are still accepted."""
        await self._core.call(self._operations.set_paused, self._handler(tool).name, True)

    async def resume(self, tool: str) -> None:
        await self._core.call(self._operations.set_paused, self._handler(tool).name, False)

    async def purge(self, owner: str) -> int:
        """Cancel the owner's jobs, and delete all that is kept of them. Returns how many jobs they had."""
        return await self._core.call(self._operations.purge, owner)

    async def answer(
        self, job_id: str, answers: Mapping[str, Mapping[str, Any] | BaseModel | None], *, owner: Owner = EVERYONE
    ) -> Snapshot:
        """Answer open questions by key, whoever they are for. None declines."""
        job = await self._find(job_id, owner)
        return await self._snapshot_of(await self._core.call(lambda: self._api.answer(job, answers, by="app")))

    async def send(self, job_id: str, key: str, data: object, *, owner: Owner = EVERYONE) -> None:
        """Send a value for the job's `receive(key, …)`, which may come later. It is on disk when this returns."""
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
        """Jobs, newest first. For the next page, pass the last one's id as `before`."""
        jobs = await self._core.call(self._api.newest, self._viewer(owner), status, before, max(limit, 0))
        return [await self._snapshot_of(job) for job in jobs]

    async def publish(self, event: BaseModel, *, to: Owner, key: str | None = None) -> Event:
        """Publish an event declared with `@server.event`, once per `key` for as long as events are kept."""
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
        """Tell subscribers, and the widgets of jobs that read `uri`, that the resource has changed."""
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
