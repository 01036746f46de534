"""One `subscriptions/listen` that names our jobs may name the server's things too. Each side then serves its part."""

from collections.abc import Callable

from mcp_jobs.model.basics import Json
from mcp_jobs.wrap.host import Exchange
from mcp_jobs.wrap.messages import Message, as_object
from mcp_jobs.wrap.requests import Answered

Forward = Callable[[Exchange, Answered | None, Message | None], None]

ACKNOWLEDGED = "notifications/subscriptions/acknowledged"


def listen_to_both(exchange: Exchange, topics: list[object], to_jobs: Forward, to_server: Forward) -> None:
    wanted = as_object(exchange.request.params["notifications"])
    lists = {name: items for name, items in wanted.items() if isinstance(items, list)}
    ours = {name: [item for item in items if item in topics] for name, items in lists.items()}
    theirs = wanted | {name: [item for item in items if item not in topics] for name, items in lists.items()}
    if not any(theirs.values()):
        to_jobs(exchange, None, None)
        return
    stream, cancels = _Stream(exchange), []
    for forward, part, answered in ((to_server, theirs, stream.server_has_ended), (to_jobs, ours, stream.end)):
        asked = {name: value for name, value in part.items() if value != []}
        forward(exchange, answered, exchange.request.having("params", "notifications", value=asked))
        cancels.append(exchange.on_cancel)
    stream.cancels = cancels
    exchange.on_cancel = stream.cancel


class _Stream:
    """The host must get one acknowledgement, and get it first."""

    def __init__(self, exchange: Exchange) -> None:
        self.cancels: list[Callable[[Json], None]] = []
        self._exchange, self._host = exchange, exchange.host
        self._sides_left = 2
        self._acknowledgement: Message | None = None
        self._held_back: list[Message] = []
        self._host.gathering[exchange.request.key] = self._take

    def server_has_ended(self, _: Message) -> None:
        """It may not know the method. Our part goes on."""
        if self._sides_left:
            self._count_side()

    def end(self, answer: Message) -> None:
        self.cancel({})
        self._exchange.answer(answer)

    def cancel(self, params: Json) -> None:
        self._host.gathering.pop(self._exchange.request.key, None)
        for cancel in self.cancels:
            cancel(params)

    def _take(self, message: Message) -> None:
        if message.method != ACKNOWLEDGED:
            self._held_back.append(message)
            return
        accepted = as_object(self._acknowledgement.params["notifications"]) if self._acknowledgement else {}
        for name, value in as_object(message.params.get("notifications")).items():
            both = isinstance(value, list) and isinstance(accepted.get(name), list)
            accepted = accepted | {name: accepted[name] + value if both else value}
        self._acknowledgement = message.having("params", "notifications", value=accepted)
        self._count_side()

    def _count_side(self) -> None:
        self._sides_left -= 1
        if not self._sides_left and self._acknowledgement:
            self._host.gathering.pop(self._exchange.request.key, None)
            for message in (self._acknowledgement, *self._held_back):
                self._host.send(message)
