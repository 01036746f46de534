"""What one client has subscribed to, and the loop that tells it of changes.

Jobs and announced updates are read from the ledger, so they come from any process, and a slow client takes no memory.
The SDK's bus adds what the app publishes there.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from mcp.server.subscriptions import ResourceUpdated, ServerEvent, SubscriptionBus

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.errors import JobError, LedgerError, limit_exceeded
from mcp_jobs.model.wire import Json
from mcp_jobs.server import extension
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tasks import handover, modern
from mcp_jobs.server.view_context import ViewContext
from mcp_jobs.worker.waiter import Waiter

MOST_TOPICS = 1000
RETRY_PAUSE = 1.0
UPDATED = "notifications/resources/updated"

Send = Callable[[str, Json], Awaitable[None]]


@dataclass
class _Followed:
    job: JobView
    """As the client last heard of it."""
    uris: dict[str, bool] = field(default_factory=dict)  # whether each is the job's result
    as_task: bool = False
    task_news: object = None  # what the last task notification said

    def is_behind(self, sequence: int) -> bool:
        """Whether the client is owed a notification. A task always gets a first one, as it may be over already."""
        return sequence > self.job.sequence or (self.as_task and self.task_news is None)


def check_count(topics: int) -> None:
    if topics > MOST_TOPICS:
        raise limit_exceeded("topics", MOST_TOPICS, "Too many resources and tasks on one stream", "Ask for fewer.")


class UpdateStream:
    def __init__(self, views: ViewContext, ctx: RequestContext, send: Send) -> None:
        self.lists: dict[ServerEvent, str] = {}
        """The list changes that the client wants, each with its method."""
        self._views, self._ctx, self._send = views, ctx, send
        self._uris: set[str] = set()
        self._announcements = views.feeds.announcements()
        self._jobs: dict[str, _Followed] = {}
        self._published: dict[ServerEvent, None] = {}  # merged, so never more than there are topics
        self._waiter = Waiter()

    async def add_resource(self, uri: str, caller: Caller) -> None:
        """Raises `not_found` for a job's resource unless the job is the owner's."""
        api = self._views.api
        check_count(len(self._uris) + (uri not in self._uris))
        if resource := extension.job_resource(self._views, uri):
            job = await api.find(resource.job_id, caller)
            self._jobs.setdefault(job.id, _Followed(job)).uris[uri] = resource.is_result
        await self._announcements.begin(caller)
        self._uris.add(uri)
        self._waiter.wake()

    def remove_resource(self, uri: str) -> None:
        self._uris.discard(uri)
        for followed in self._jobs.values():
            followed.uris.pop(uri, None)
        self._jobs = {job_id: job for job_id, job in self._jobs.items() if job.uris or job.as_task}
        if not self._uris:
            self._announcements.end()
        self._waiter.wake()

    async def add_task(self, task_id: str, caller: Caller) -> None:
        job = await self._views.api.find(task_id, caller)
        self._jobs.setdefault(job.id, _Followed(job)).as_task = True

    def listen_to(self, bus: SubscriptionBus) -> Callable[[], None]:
        """Returns the function that stops listening."""

        def hear(event: ServerEvent) -> None:
            if event.uri in self._uris if isinstance(event, ResourceUpdated) else event in self.lists:
                self._published[event] = None
                self._waiter.wake()

        return bus.subscribe(hear)

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            with self._announcements.waking(followed.job for followed in self._jobs.values()) as self._waiter:
                try:
                    await self._tell_of_published()
                    await self._tell_of_announced()
                    await self._tell_of_jobs()
                except LedgerError:
                    await asyncio.sleep(RETRY_PAUSE)
                else:
                    handovers = map(self._seconds_to_handover, self._jobs.values())
                    await self._waiter.wait(min((left for left in handovers if left is not None), default=None))

    def _seconds_to_handover(self, followed: _Followed) -> float | None:
        return handover.seconds_left(self._views, self._ctx, followed.job) if followed.as_task else None

    async def _tell_of_published(self) -> None:
        events, self._published = self._published, {}
        for event in events:
            if not isinstance(event, ResourceUpdated):
                await self._send(self.lists[event], {})
            elif event.uri in self._uris:
                await self._send(UPDATED, {"uri": event.uri})

    async def _tell_of_announced(self) -> None:
        async for event in self._announcements.news(self._uris):
            if event["resourceId"] in self._uris:
                await self._send(UPDATED, {"uri": event["resourceId"], **event})

    async def _tell_of_jobs(self) -> None:
        api, all_followed = self._views.api, [*self._jobs.values()]
        sequences = await api.sequences(followed.job for followed in all_followed)
        for followed in all_followed:
            if followed.job.id not in sequences:
                followed.as_task = False  # it has expired
            elif followed.is_behind(sequences[followed.job.id]) or self._seconds_to_handover(followed) == 0:
                try:
                    await self._tell_of_job(await api.refresh(followed.job), followed)
                except JobError as error:
                    if error.code != "not_found":  # it has just expired
                        raise

    async def _tell_of_job(self, job: JobView, followed: _Followed) -> None:
        if followed.as_task:
            job = await handover.if_due(self._views, self._ctx, job)
            task = await modern.detailed(self._views, self._ctx, job, streamed=True)
            news = task["status"], task["statusMessage"], [*task.get("inputRequests", ())]
            if news != followed.task_news:
                await self._send("notifications/tasks", task)
            followed.task_news, followed.as_task = news, not handover.has_happened(self._ctx, job)
        if job.sequence > followed.job.sequence:
            for uri, is_result in list(followed.uris.items()):
                if job.ended or not is_result:
                    await self._send(UPDATED, _update_of(job, uri, is_result))
        followed.job = job
        if job.ended:
            self._jobs.pop(job.id, None)


def _update_of(job: JobView, uri: str, is_result: bool) -> Json:
    """A `resource.updated` event, under an id that is the same on every stream. `changeType` is the job's status."""
    return {
        "uri": uri,
        "eventId": f"evt_{job.id[4:]}_{job.sequence}_{'result' if is_result else 'snapshot'}",
        "type": "resource.updated",
        "timestamp": job.snapshot["updatedAt"],
        "resourceId": uri,
        "changeType": job.status,
    }
