"""Passes each message to the other side, and decides for a request of the host's whether it is about our jobs."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from mcp_jobs.model.basics import EXTENSION_ID, JOB_ID, Json
from mcp_jobs.wrap.calls import Calls, NotStored
from mcp_jobs.wrap.catalog import TASKS_OF_2025, Catalog, is_tool_name, ours
from mcp_jobs.wrap.host import Client, Exchange, Host, errand
from mcp_jobs.wrap.messages import CANCELLED, EVENTS_ID, INTERNAL_ERROR, TASKS_ID, Message, as_list, at, read_message
from mcp_jobs.wrap.progress import Progress
from mcp_jobs.wrap.requests import Answered
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.streams import ErrorStream
from mcp_jobs.wrap.upstream import HANDSHAKES, LISTEN, Upstream

if TYPE_CHECKING:
    from mcp_jobs.wrap.jobs.machinery import Machinery

LoadJobs = Callable[[Settings, ErrorStream], Awaitable["Machinery"]]
"""Imports and opens the job machinery. Raises `NotStored`."""

# We declare tools and resources for any server. Hosts list them as they start, which must not load the machinery.
LISTS = {"tools/list": "tools", "resources/list": "resources", "resources/templates/list": "resourceTemplates"}


class Carrier:
    host: Host

    def __init__(
        self, settings: Settings, errors: ErrorStream, load_jobs: LoadJobs, on_first_job: Callable[[], None]
    ) -> None:
        self.settings = settings
        self.upstream = Upstream(settings, errors, self._heard, self._server_died)
        self._catalog = Catalog(self.upstream, lambda: self.settings.widget)
        self._progress = Progress()
        self.calls = Calls(lambda: self.settings, self.upstream, self._catalog, self._progress, self._jobs_for_call)
        self._errors, self._load_jobs, self._on_first_job = errors, load_jobs, on_first_job
        self._loading: asyncio.Future[Machinery] | None = None
        self._client: Client | None = None  # the one that the server has met
        self._greetings: dict[str, Message] = {}  # its answers to that client's handshakes
        self._withdrawals: dict[str, Callable[[Json], object]] = {}  # of the server's open requests

    def admits(self, request: Message) -> bool | Message:
        """Whether a new host, whose first request this is, may take over the server.

        If the request is a probe that the server has refused before, that refusal is returned, and the next request
        decides.
        """
        client, probed = Client.named_in(request), self._greetings.get("server/discover")
        if request.method == "server/discover" and probed and "error" in probed.data:
            return probed.under(request.id)
        return bool(client and self._client and client.is_like(self._client))

    def part_from(self, host: Host) -> None:
        """The jobs go on without it."""
        if jobs := self._loaded_jobs():
            jobs.part_from(host)
        host.cancel_all()
        self.upstream.end_subscriptions()

    async def close_jobs(self, after: float = 0) -> None:
        if self._loading:
            await asyncio.wait([self._loading])
        if jobs := self._loaded_jobs():
            await asyncio.sleep(after)
            await jobs.close()

    def receive(self, host: Host, line: bytes) -> None:
        if (message := read_message(line)) is None:
            self.upstream.pass_garbled(line)
        elif message.is_request:
            self._route(host.receive(message))
        elif not message.method:
            if not host.asked.settle(message):
                self.upstream.tell(message)
        elif message.method == CANCELLED:
            self._cancel(host, message)
        elif host.is_first or message.method != "notifications/initialized":
            self.upstream.tell(message)
        elif at(host.client.capabilities, "roots", "listChanged"):  # the server knows only the last host's
            self.upstream.tell(Message.of(method="notifications/roots/list_changed"))

    def _cancel(self, host: Host, message: Message) -> None:
        """A late cancel must not reach a job's call, which may still have that id in the server."""
        if not host.take_cancellation(message) and not self.upstream.requests.get(str(message.params.get("requestId"))):
            self.upstream.tell(message)

    def _route(self, exchange: Exchange) -> None:
        method, params = exchange.request.method, exchange.request.params
        if method == "initialize" or self._client is None:
            self._client = Client.named_in(exchange.request)
        if method == "tools/call":
            self._call_tool(exchange)
        elif method in HANDSHAKES:
            self._greet(exchange)
        elif method in LISTS:
            self._list(exchange)
        elif method == LISTEN and any(map(_job_in, _topics(params))):
            errand(self._listen(exchange))
        elif self._is_ours_alone(exchange):
            errand(self._to_jobs(exchange))
        elif job_id := self._job_named_in(exchange):
            errand(self._to_owner_of(job_id, exchange))
        elif method == "tasks/list" and (jobs := self._loaded_jobs()):
            self.forward(exchange, partial(jobs.add_tasks, exchange))
        else:
            self.forward(exchange)

    def forward(self, exchange: Exchange, answered: Answered | None = None, request: Message | None = None) -> None:
        def answer(message: Message) -> None:
            stop_following()
            (answered or exchange.answer)(message)

        def cancel(params: Json) -> None:
            stop_following()
            sent.cancel(params)

        if exchange.is_open:
            if exchange.request.method == "tools/call":
                self.calls.latest = None
            request, stop_following = self._progress.follow(request or exchange.request, exchange.host.send)
            sent = self.upstream.ask(request, answer, renames=not exchange.host.is_first)
            exchange.on_cancel = cancel

    def _greet(self, exchange: Exchange) -> None:
        host, request = exchange.host, exchange.request

        def greet(answer: Message) -> None:
            self._greetings[request.method] = answer
            if request.method == "initialize" and (version := answer.result.get("protocolVersion")):
                host.client = host.client._replace(protocol=str(version))
                host.handshake = request.having("params", "protocolVersion", value=version)
            exchange.answer(self._catalog.greeting(answer, exchange.client))

        if not host.is_first and request.method in self._greetings:
            greet(self._greetings[request.method])
        else:
            self.forward(exchange, greet)

    def _list(self, exchange: Exchange) -> None:
        def answer(page: Message) -> None:
            exchange.answer(self._catalog.listing(page, exchange) if method == "tools/list" else page)

        if not self._catalog.lacks((method := exchange.request.method).partition("/")[0]):
            self.forward(exchange, answer)
            return
        caching = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"} if exchange.client.is_modern else {}
        answer(Message.of(id=None, result={LISTS[method]: [], **caching}))

    def _call_tool(self, exchange: Exchange) -> None:
        params = exchange.request.params
        if not is_tool_name(name := params.get("name")) or not isinstance(params.get("arguments") or {}, dict):
            self.forward(exchange)
        elif name in ours()["tools"]:
            errand(self._call_job_tool(exchange, str(name)))
        elif name not in self._catalog.tools and params.get("task") is not None and self._catalog.offers("tasks"):
            errand(self._call_once_listed(exchange))
        else:
            self._call_servers_tool(exchange)

    async def _call_once_listed(self, exchange: Exchange) -> None:
        await self._catalog.complete(exchange)
        if exchange.is_open:
            self._call_servers_tool(exchange)

    def _call_servers_tool(self, exchange: Exchange) -> None:
        params = exchange.request.params
        traits = self._catalog.tools.get(params["name"])
        if traits and (traits.is_for_a_view or (traits.has_own_tasks and params.get("task") is not None)):
            self.forward(exchange)
        else:
            self.calls.begin(exchange)

    async def _call_job_tool(self, exchange: Exchange, name: str) -> None:
        """Route a call of a `job_*` tool. If the server has that tool too, only calls about our jobs come to us."""
        job_id, jobs = at(exchange.request.params, "arguments", "jobId"), self._loaded_jobs()
        if not (jobs and jobs.has_run(job_id)):
            await self._catalog.complete(exchange)
        is_ours = name not in self._catalog.tools or await self._has_job(job_id)
        await self._to_jobs(exchange) if is_ours else self.forward(exchange)

    def _is_ours_alone(self, exchange: Exchange) -> bool:
        """For a request that names no job: whether only what we have added to the capabilities can answer it."""
        method, params, catalog = exchange.request.method, exchange.request.params, self._catalog
        if method == "resources/read":
            return self.settings.widget and params.get("uri") == ours()["widget"]["ui"]["resourceUri"]
        if method.startswith("events/"):
            is_of_jobs = str(params.get("name")).startswith("job.") and not catalog.offers("extensions", EXTENSION_ID)
            return is_of_jobs or (catalog.lacks("events") and catalog.lacks("extensions", EVENTS_ID))
        if not method.startswith("tasks/"):
            return False
        if exchange.client.is_modern:
            return catalog.lacks("extensions", TASKS_ID)
        needed = ("tasks", "list") if method == "tasks/list" else ("tasks",)
        return exchange.client.protocol == TASKS_OF_2025 and catalog.lacks(*needed)

    def _job_named_in(self, exchange: Exchange) -> str | None:
        method, params = exchange.request.method, exchange.request.params
        if method in ("resources/read", "resources/subscribe", "resources/unsubscribe"):
            return _job_in(params.get("uri"))
        if method.startswith("tasks/"):
            return _job_in(params.get("cursor" if method == "tasks/list" else "taskId"))
        if method.startswith("events/"):
            return _job_in(at(params, "arguments", "jobId"))
        return _job_in(params.get("jobId")) if method == "jobs/watch" else None

    async def _is_ours(self, job_id: str | None) -> bool:
        """The server may be built on this library too, and have jobs of its own."""
        return job_id is not None and (self._catalog.lacks("extensions", EXTENSION_ID) or await self._has_job(job_id))

    async def _has_job(self, job_id: object) -> bool:
        try:
            return _job_in(job_id) is not None and await (await self._jobs()).has(str(job_id))
        except NotStored:
            return False

    async def _to_owner_of(self, job_id: str, exchange: Exchange) -> None:
        await self._to_jobs(exchange) if await self._is_ours(job_id) else self.forward(exchange)

    async def _listen(self, exchange: Exchange) -> None:
        topics = [topic for topic in _topics(exchange.request.params) if await self._is_ours(_job_in(topic))]
        if not topics:
            self.forward(exchange)
        elif jobs := await self._jobs_for(exchange):
            jobs.listen(exchange, topics, self.forward)

    async def _to_jobs(self, exchange: Exchange) -> None:
        if jobs := await self._jobs_for(exchange):
            jobs.serve(exchange)

    async def _jobs_for(self, exchange: Exchange) -> "Machinery | None":
        try:
            jobs = await self._jobs()
        except NotStored as error:
            exchange.answer(Message.error(INTERNAL_ERROR, f"The jobs cannot be read: {error}"))
            return None
        return jobs if exchange.is_open else None

    async def _jobs_for_call(self) -> "Machinery":
        self._on_first_job()
        return await self._jobs()

    async def _jobs(self) -> "Machinery":
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.ensure_future(self._load_jobs(self.settings, self._errors))
        return await asyncio.shield(self._loading)

    def _loaded_jobs(self) -> "Machinery | None":
        loading = self._loading
        return loading.result() if loading and loading.done() and not loading.exception() else None

    def _heard(self, message: Message) -> None:
        """All that the server says of its own accord."""
        if message.is_request:
            self._ask_host(message)
        elif message.method == CANCELLED and (key := str(message.params.get("requestId"))) in self._withdrawals:
            self._withdrawals.pop(key)(message.params)
        elif not self._progress.take(message):
            if message.method == "notifications/tools/list_changed":
                self._catalog.forget()
            if message.method == "notifications/message" and (call := self.calls.only_one()) and call.job:
                call.job.log(message.params)
            self.host.send(message)

    def _ask_host(self, request: Message) -> None:
        def answer(message: Message) -> None:
            if self._withdrawals.get(request.key) is withdraw:
                del self._withdrawals[request.key]
                self.upstream.tell(message.under(request.id))

        def withdraw(params: Json) -> None:
            stop_asking(params)

        self._withdrawals[request.key] = withdraw
        call = self.calls.only_one() if request.method == "elicitation/create" and not self.host.has_gone else None
        if call and call.job and call.was_told:
            asking = errand(call.job.ask(request, self.host))
            asking.add_done_callback(lambda _: None if asking.cancelled() else answer(asking.result()))
            stop_asking: Callable[[Json], object] = lambda _: asking.cancel()  # noqa: E731
        else:
            stop_asking = self.host.ask(request, answer)

    def _server_died(self) -> None:
        withdrawals, self._withdrawals = self._withdrawals, {}
        for withdraw in withdrawals.values():
            withdraw({"reason": "The server has ended."})


def _job_in(name: object) -> str | None:
    """The job's id, if this is one or a URI of a job's."""
    job_id = name.removeprefix("job://").partition("/")[0] if isinstance(name, str) else ""
    return job_id if JOB_ID.fullmatch(job_id) else None


def _topics(listen: Json) -> list[object]:
    return [
        *(as_list(at(listen, "notifications", "resourceSubscriptions"))),
        *as_list(at(listen, "notifications", "taskIds")),
    ]
