"""One host, from its launch of `wrap` until it leaves."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from mcp_jobs.model.basics import Json
from mcp_jobs.server.callers.known_hosts import Needs, needs_of
from mcp_jobs.wrap.messages import CANCELLED, INTERNAL_ERROR, SPEC, SUBSCRIPTION_ID, TASKS_ID, Message, as_object, at
from mcp_jobs.wrap.requests import Answered, Requests
from mcp_jobs.wrap.streams import Writer

MOST_UNREAD = 64 * 1024 * 1024  # bytes; a host that is further behind misses notifications
NOBODY_ANSWERS = "No host is there to answer."

_errands: set[asyncio.Task[Any]] = set()


def errand(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """A task that nobody waits for. The loop alone would not keep it alive."""
    _errands.add(task := asyncio.create_task(work))
    task.add_done_callback(_errands.discard)
    return task


class Client(NamedTuple):
    """What a host says of itself: in its handshake, or since 2026 in each request."""

    name: str = ""
    version: str = ""
    protocol: str = ""
    capabilities: Json | None = None
    is_modern: bool = False

    @classmethod
    def named_in(cls, request: Message) -> "Client | None":
        is_modern = request.method != "initialize"
        fields, prefix = (as_object(request.params.get("_meta")), SPEC) if is_modern else (request.params, "")
        if (protocol := fields.get(f"{prefix}protocolVersion")) is None:
            return None
        info = as_object(fields.get(f"{prefix}clientInfo"))
        can = as_object(fields.get(f"{SPEC}clientCapabilities" if is_modern else "capabilities"))
        return cls(str(info.get("name", "")), str(info.get("version", "")), str(protocol), can, is_modern)

    @property
    def needs(self) -> Needs:
        return needs_of(self.name, self.version)

    @property
    def has_forms(self) -> bool:
        forms = at(self.capabilities, "elicitation")
        return isinstance(forms, dict) and ("form" in forms or not forms)

    @property
    def has_tasks_extension(self) -> bool:
        return self.is_modern and at(self.capabilities, "extensions", TASKS_ID) is not None

    def is_like(self, other: "Client") -> bool:
        """Whether a server that has met `other` would treat this one the same."""
        return self._replace(version="") == other._replace(version="")


class Exchange:
    """A request of the host's, until it has its answer."""

    def __init__(self, host: "Host", request: Message) -> None:
        self.host, self.request = host, request
        self.is_open = True
        """False once it was answered or cancelled, or its host has gone."""
        self.on_cancel: Callable[[Json], None] = lambda _: None
        """Gets the parameters of the cancellation."""
        self._was_answered = False

    @property
    def client(self) -> Client:
        return Client.named_in(self.request) or self.host.client

    @property
    def meta(self) -> Json:
        return as_object(self.request.params.get("_meta"))

    @property
    def can_be_woken(self) -> bool:
        if not self.host.wants_wakes:
            return False
        from mcp_jobs.server.wake.codex import chat_behind

        return chat_behind(self.client.name, self.client.version, self.meta) is not None

    def answer(self, message: Message) -> None:
        """An answer that crosses a cancellation is sent too, as it would be without us."""
        if not self._was_answered:
            self._was_answered = True
            self._close()
            self.host.send(message.under(self.request.id))

    def answer_with(self, **result: object) -> None:
        self.answer(
            Message.of(id=None, result={"resultType": "complete"} | result if self.client.is_modern else result)
        )

    def cancel(self, params: Json) -> None:
        if self.is_open:
            self._close()
            self.on_cancel(params)

    def _close(self) -> None:
        self.is_open = False
        if self.host.exchanges.get(self.request.key) is self:
            del self.host.exchanges[self.request.key]


class Host:
    def __init__(self, output: Writer, *, is_first: bool, wants_wakes: bool) -> None:
        self.output, self.is_first, self.wants_wakes = output, is_first, wants_wakes
        self.client = Client()
        self.handshake: Message | None = None
        """Its `initialize`, with the protocol version on which the server has agreed."""
        self.has_gone = False
        self.exchanges: dict[str, Exchange] = {}
        self.gathering: dict[str, Callable[[Message], None]] = {}
        """By a stream's id, the function that collects its notifications until both sides have acknowledged it."""
        self.asked = Requests(self.send)
        """The server's requests that this host has yet to answer."""

    def receive(self, request: Message) -> Exchange:
        if request.method == "initialize":
            self.client = Client.named_in(request) or Client()
        self.exchanges[request.key] = exchange = Exchange(self, request)
        return exchange

    def send(self, message: Message) -> None:
        if self.gathering and (gather := self.gathering.get(str(at(message.params, "_meta", SUBSCRIPTION_ID)))):
            gather(message)
        elif "id" in message.data or self.output.unread < MOST_UNREAD:
            self.output.write(message.line)

    def ask(self, request: Message, answered: Answered) -> Callable[[Json], None]:
        """Put a request of the server's to the host. Returns the function that withdraws it."""
        if not self.has_gone:
            return self.asked.send(request, answered).cancel
        answered(
            Message.of(id=None, result={})
            if request.method == "ping"
            else Message.error(INTERNAL_ERROR, NOBODY_ANSWERS)
        )
        return lambda _: None

    def take_cancellation(self, message: Message) -> bool:
        """Whether it names a request that is still open."""
        if exchange := message.method == CANCELLED and self.exchanges.get(str(message.params.get("requestId"))):
            exchange.cancel(message.params)
        return bool(exchange)

    def leave(self) -> None:
        """Its own requests stay open, as a server may answer them after its input has ended."""
        self.has_gone = True
        self.asked.fail_all(Message.error(INTERNAL_ERROR, NOBODY_ANSWERS))

    def cancel_all(self) -> None:
        for exchange in [*self.exchanges.values()]:
            exchange.cancel({"reason": "The host has gone."})
