"""Calls of the server's tools. A quick one only passes through. A slow one becomes a job, which a repeat may join."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from typing import Protocol

from mcp_jobs.model.basics import META_IDEMPOTENCY_KEY, META_JOINED, META_WAIT, PARALLEL_WITHIN, Json
from mcp_jobs.wrap.catalog import TASKS_OF_2025, Catalog, Traits
from mcp_jobs.wrap.host import Exchange, Host, errand
from mcp_jobs.wrap.messages import Message, as_object, canonical, without
from mcp_jobs.wrap.progress import Progress, under_token
from mcp_jobs.wrap.requests import Sent
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.upstream import Death, Upstream

LONGEST_STORING = 10.0  # after that, the server's reply is no longer kept back for a job that may never be stored


class NotStored(Exception):
    """The call cannot become a job. The text says why."""


class Job(Protocol):
    """A call's job, while its handler waits for the call."""

    def progress(self, params: Json) -> None: ...

    def log(self, params: Json) -> None: ...

    async def ask(self, form: Message, host: Host) -> Message:
        """The answer to one of the server's forms."""


class Jobs(Protocol):
    async def adopt(self, call: "Call") -> None:
        """Make it a job. Raises `NotStored`."""

    async def until_ended(self, call: "Call") -> None: ...

    def answer(self, exchange: Exchange, call: "Call", *, hold: float, joined: bool, twin: str) -> None:
        """With a task or a snapshot, after `hold` seconds. `twin` is an equal call's job, which it has not joined."""


class Call:
    def __init__(self, exchange: Exchange, request: Message, upstream: Upstream, progress: Progress) -> None:
        self.request, self.client, self.began = request, exchange.client, time.time()
        self.name, self.arguments = str(request.params["name"]), as_object(request.params.get("arguments"))
        self.key = exchange.meta.get(META_IDEMPOTENCY_KEY)
        self.traits = Traits()
        self.reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        """The server's reply to the latest request that was sent for this call."""
        self.askers = {exchange: True}
        """The host's requests that wait for this call, each with whether it gets the server's own reply."""
        self.was_told = False
        """Whether the host has heard of the job."""
        self.was_passed_on = False
        """Whether the host has got the server's reply."""
        self.is_to_be_repeated = False
        """Whether the server has died under it, and its job is to send it again."""
        self.job: Job | None = None
        self.job_id = ""
        self.latest_progress: Json | None = None
        self._upstream, self._progress, self._renames = upstream, progress, not exchange.host.is_first
        self._sent: Sent | None = None

    @property
    def was_sent(self) -> bool:
        return self._sent is not None

    @property
    def is_under_way(self) -> bool:
        return self._sent is not None and not (self.reply.done() or self._sent.is_cancelled)

    def send(self, request: Message | None = None) -> None:
        """`request` is for a later round. Without it the call begins again."""
        if self.reply.done():
            self.reply = asyncio.get_running_loop().create_future()
        request, self._stop_following = self._progress.follow(request or self.request, self._note_progress)
        self._sent = self._upstream.ask(request, self._answered, renames=self._renames)
        self._renames = True

    def ask_server(self, method: str, params: Json) -> Awaitable[Message]:
        answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._upstream.ask_for_us(method, params, answer.set_result)
        return asyncio.shield(answer)

    def cancel(self, params: Json) -> None:
        if self._sent and self.is_under_way:
            self._sent.cancel(params)
            self._stop_following()

    def hold(self, exchange: Exchange) -> None:
        """From now on, this request gets the server's own reply."""
        self.askers[exchange] = True
        if self.reply.done():
            self._pass_on(self.reply.result())

    def _answered(self, reply: Message) -> None:
        self._stop_following()
        self.reply.set_result(reply)
        if not (isinstance(reply, Death) and self.job_id and self.traits.may_repeat):  # else its job sends it again
            self._pass_on(reply)

    def _pass_on(self, reply: Message) -> None:
        for place, (exchange, is_held) in enumerate([*self.askers.items()]):
            if is_held and (exchange.is_open or (self._sent and self._sent.is_cancelled and not self.job_id)):
                self.was_passed_on = True
                says_joined = place and isinstance(reply.data.get("result"), dict)
                exchange.answer(reply.having("result", "_meta", META_JOINED, value=True) if says_joined else reply)

    def _note_progress(self, message: Message) -> None:
        self.latest_progress = message.params
        if self.job:
            self.job.progress(message.params)
        for exchange in self.askers:
            if exchange.is_open and (token := exchange.meta.get("progressToken")) is not None:
                exchange.host.send(under_token(message, token))


class Calls:
    """`jobs` brings in the job machinery, and raises `NotStored` if it cannot."""

    def __init__(
        self,
        settings: Callable[[], Settings],
        upstream: Upstream,
        catalog: Catalog,
        progress: Progress,
        jobs: Callable[[], Awaitable[Jobs]],
    ) -> None:
        self.unfinished: dict[Call, asyncio.Future[Jobs | None]] = {}
        """The slow calls whose jobs have not ended. Each future tells when the job is stored, or that it cannot be."""
        self.latest: Call | None = None
        """The last call that reached the server. None if that was one which cannot become a job."""
        self._settings, self._upstream, self._catalog = settings, upstream, catalog
        self._progress, self._jobs = progress, jobs
        self._lives: set[asyncio.Task[None]] = set()

    async def finished(self) -> None:
        while self.unfinished:
            await asyncio.wait(self._lives)

    def only_one(self) -> Call | None:
        """The slow call, if it is the only call under way. Logs and forms name no call, so only then are they its."""
        under_way = [call for call in self.unfinished if call.is_under_way]
        if len(under_way) != 1 or sum(sent.message.method == "tools/call" for sent in self._upstream.requests) != 1:
            return None
        return under_way[0]

    def begin(self, exchange: Exchange) -> None:
        request, twins = exchange.request, self._twins_of(exchange)
        if twin := next((twin for twin in reversed(twins) if self._is_repeat(exchange, twin)), None):
            errand(self._answer(exchange, twin, time.time(), joined=True))
            return
        if wants_task := _wants_task_of_2025(exchange):  # which we serve, and not the server
            request = request.having("params", value=without(request.params, "task"))
        self.latest = call = Call(exchange, request, self._upstream, self._progress)
        running = next((twin.job_id for twin in twins if twin.was_told), "")
        if call.key is None:  # a key may name a job that exists, so that call is sent once the ledger has been asked
            call.send()
        if wants_task or call.key is not None or not (seconds := self._seconds_to_wait(exchange)):
            self._go_slow(exchange, call, running)
            return
        timer = asyncio.get_running_loop().call_later(seconds, self._go_slow_if_open, exchange, call, running)
        call.reply.add_done_callback(lambda _: timer.cancel())
        exchange.on_cancel = call.cancel

    def _twins_of(self, exchange: Exchange) -> list[Call]:
        params = exchange.request.params
        if not self.unfinished or META_IDEMPOTENCY_KEY in exchange.meta or _is_later_round(params):
            return []
        named = [call for call in self.unfinished if call.name == params["name"] and not call.was_passed_on]
        return [call for call in named if canonical(call.arguments) == canonical(as_object(params.get("arguments")))]

    def _is_repeat(self, exchange: Exchange, twin: Call) -> bool:
        if not twin.is_under_way:
            return False
        may_repeat = self._catalog.tools.get(twin.name, twin.traits).may_repeat
        if twin.was_told:
            return may_repeat and self.latest is twin
        if any(asker.is_open for asker in twin.askers):
            return may_repeat and self.latest is twin and time.time() - twin.began >= PARALLEL_WITHIN
        return True  # it was never answered, so this is the host's retry

    def _seconds_to_wait(self, exchange: Exchange) -> float:
        asked = exchange.meta.get(META_WAIT)
        is_valid = isinstance(asked, int | float) and not isinstance(asked, bool) and 0 <= asked < sys.float_info.max
        return float(asked or 0) if is_valid else self._settings().slow_after

    def _seconds_to_hold(self, exchange: Exchange) -> float:
        """From the call's start. 0 if the host is to hear of the job as soon as there is one."""
        client = exchange.client
        asks_for_job = client.has_tasks_extension or _wants_task_of_2025(exchange) or exchange.can_be_woken
        asks_for_job |= not exchange.meta.keys().isdisjoint({META_WAIT, META_IDEMPOTENCY_KEY})
        return 0 if asks_for_job or not self._settings().holds_replies else client.needs.wait_on_stdio or 0

    def _go_slow_if_open(self, exchange: Exchange, call: Call, twin: str) -> None:
        if exchange.is_open and not exchange.host.has_gone:
            self._go_slow(exchange, call, twin)

    def _go_slow(self, exchange: Exchange, call: Call, twin: str) -> None:
        """From here on a cancel ends only the host's wait, since hosts cancel on their own timeouts."""
        exchange.on_cancel = lambda _: None
        call.askers[exchange] = bool(self._seconds_to_hold(exchange))
        self.unfinished[call] = asyncio.get_running_loop().create_future()
        self._lives.add(life := errand(self._live(call)))
        life.add_done_callback(self._lives.discard)
        errand(self._answer(exchange, call, call.began, twin=twin))

    async def _live(self, call: Call) -> None:
        stored = self.unfinished[call]
        try:
            jobs = await self._store(call)
            stored.set_result(jobs)
            if jobs:
                await jobs.until_ended(call)
        finally:
            del self.unfinished[call]
            if not stored.done():
                stored.set_result(None)

    async def _store(self, call: Call) -> Jobs | None:
        if call.name not in self._catalog.tools:
            await self._catalog.complete(next(iter(call.askers)))
        call.traits = self._catalog.tools.get(call.name, call.traits)
        if call.traits.is_for_a_view:
            return None
        try:
            jobs = await self._jobs()
            if call.was_passed_on:
                return None
            await jobs.adopt(call)
        except NotStored as error:
            print(f"mcp-jobs wrap: A call of {call.name} stays a plain one: {error}", file=sys.stderr)
            return None
        return jobs

    async def _answer(
        self, exchange: Exchange, call: Call, began: float, *, joined: bool = False, twin: str = ""
    ) -> None:
        hold = 0 if call.was_told else self._seconds_to_hold(exchange)
        call.askers[exchange] = False
        if hold:
            call.hold(exchange)
        stored = self.unfinished.get(call)
        if stored and not (await asyncio.wait([stored], timeout=LONGEST_STORING))[0]:
            if call.key is None and not _wants_task_of_2025(exchange):
                call.hold(exchange)
            await asyncio.wait([stored])
        if stored and (jobs := stored.result()):
            if exchange.is_open:
                left = max(0, began + hold - time.time()) if hold else 0
                jobs.answer(exchange, call, hold=left, joined=joined, twin=twin)
        elif exchange.is_open:
            exchange.on_cancel = call.cancel
            call.hold(exchange)
            if not call.was_sent:
                call.send()
        elif not any(asker.is_open for asker in call.askers):
            call.cancel({})


def _wants_task_of_2025(exchange: Exchange) -> bool:
    return exchange.request.params.get("task") is not None and exchange.client.protocol == TASKS_OF_2025


def _is_later_round(params: Json) -> bool:
    return "requestState" in params or "inputResponses" in params
