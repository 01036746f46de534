"""Opens the job server, and is the carrier's one way to it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from mcp_jobs.handler.limits import Limits
from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.server.mount import MAX_WAIT
from mcp_jobs.server.sdk.job_server import JobServer, built_in_widget
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS, RESERVED_NAMES
from mcp_jobs.wrap.calls import Call, NotStored
from mcp_jobs.wrap.host import Exchange, Host
from mcp_jobs.wrap.jobs.adoption import Adoption
from mcp_jobs.wrap.jobs.announcing import Announcing
from mcp_jobs.wrap.jobs.connection import Connection
from mcp_jobs.wrap.jobs.listening import Forward, listen_to_both
from mcp_jobs.wrap.jobs.rounds import Rounds
from mcp_jobs.wrap.jobs.verbatim import restored
from mcp_jobs.wrap.messages import Message, as_list, at
from mcp_jobs.wrap.settings import Settings


class Machinery(JobServer):
    _running: asyncio.Task[None]

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            settings.name,
            ledger=settings.ledger,
            concurrency=Limits().unfinished_per_owner,  # the calls are under way already, so none may queue
            max_wait=settings.slow_after if settings.slow_after > MAX_WAIT else None,
            log_level="WARNING",
        )
        logging.basicConfig(format="mcp-jobs wrap: %(message)s", force=True)  # one line each, among the server's own
        # A wrapped job has no steps for a retry to keep, and reads no steering.
        self._views.withheld.update(CONTROL_TOOLS.keys() - RESERVED_NAMES)
        self._on_stdio, self._is_detached = True, settings.detach
        self._rounds = Rounds()
        self._adoption = Adoption(self._mount, self._rounds)
        self._announcing = Announcing(self._views)
        self._connections: dict[tuple[Host, bool], Connection] = {}
        self._closing = asyncio.Event()
        self.add_resource(built_in_widget(self._mount.widget_meta))
        self.middleware.append(self._announcing)

    @classmethod
    async def open(cls, settings: Settings) -> Self:
        """Raises `NotStored`."""
        opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        try:
            self = cls(settings)
            self._running = asyncio.create_task(self._run(opened.set_result))
            await asyncio.wait([opened, self._running], return_when=asyncio.FIRST_COMPLETED)
            if self._running.done():
                self._running.result()
        except (JobError, ValueError, OSError) as error:
            raise NotStored(in_words(error) if isinstance(error, JobError) else str(error)) from error
        return self

    async def close(self) -> None:
        """A job that is still running fails, as nobody else has its server."""
        self._closing.set()
        await asyncio.shield(self._running)

    async def _run(self, opened: Callable[[None], None]) -> None:
        core, lowlevel = self._mount.core, self._lowlevel_server
        with core.under(replace(core.options, keeps_its_jobs=True, detach=self._is_detached)):
            async with lowlevel.lifespan(lowlevel) as self._state:
                opened(None)
                await self._closing.wait()
                await self._adoption.settled()
                for connection in self._connections.values():
                    connection.close()

    async def adopt(self, call: Call) -> None:
        if self._closing.is_set():
            raise NotStored("The server is being stopped.")
        await self._adoption.adopt(call)

    async def until_ended(self, call: Call) -> None:
        await self._adoption.until_ended(call)

    def has_run(self, job_id: object) -> bool:
        return isinstance(job_id, str) and job_id in self._adoption.calls

    async def has(self, job_id: str) -> bool:
        with suppress(JobError):
            return bool(await self._views.api.find(job_id, EVERYONE))
        return False

    def answer(self, exchange: Exchange, call: Call, *, hold: float, joined: bool, twin: str) -> None:
        def answered(message: Message) -> None:
            if "error" in message.data and call.was_sent:  # such as a request that the SDK finds malformed
                call.hold(exchange)
            elif exchange.is_open:
                call.was_told = True
                exchange.answer(message)

        request = self._announcing.request_for(exchange, call, self._adoption, hold, joined=joined, twin=twin)
        self._connection(exchange).forward(exchange, answered, request)

    def serve(self, exchange: Exchange) -> None:
        self._rounds.serve(exchange, self._connection(exchange))

    def listen(self, exchange: Exchange, topics: list[object], to_server: Forward) -> None:
        """`topics` are the URIs and task ids in the request that are ours."""
        listen_to_both(exchange, topics, self._connection(exchange).forward, to_server)

    def add_tasks(self, exchange: Exchange, page: Message) -> None:
        """Our first page of tasks goes with the server's last."""

        def merge(ours: Message) -> None:
            tasks = [*as_list(page.result["tasks"]), *as_list(ours.result.get("tasks"))]
            more = {"nextCursor": cursor} if (cursor := at(ours.result, "nextCursor")) else {}
            exchange.answer(page.having("result", value=page.result | {"tasks": tasks} | more))

        if "tasks" in page.result and page.result.get("nextCursor") is None:
            self._connection(exchange).forward(exchange, merge, exchange.request.having("params", value={}))
        else:
            exchange.answer(page)

    def part_from(self, host: Host) -> None:
        """Waits that end with their host say nothing about the next one's patience."""
        self._views.wakes.forget()
        for key in [key for key in self._connections if key[0] is host]:
            self._connections.pop(key).close().add_done_callback(lambda _: self._views.patience.forget())

    def _connection(self, exchange: Exchange) -> Connection:
        """One for each era, as the SDK keeps to the era of a connection's first request."""
        if (key := (exchange.host, exchange.client.is_modern)) not in self._connections:
            self._views.wakes.is_on = exchange.host.wants_wakes  # a launch that takes over has options of its own
            self._connections[key] = Connection(self._lowlevel_server, self._state, *key, self._finished)
        return self._connections[key]

    async def _finished(self, message: Message, request: Message | None) -> Message:
        return self._rounds.with_requests(await restored(self._views.api, message, request))
