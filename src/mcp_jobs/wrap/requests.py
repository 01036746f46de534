"""The requests that one side has been sent, and has yet to answer.

A request keeps its id, and so its bytes, unless that side could take it for another's.
"""

import itertools
from collections import deque
from collections.abc import Callable, Iterator

from mcp_jobs.model.basics import Json
from mcp_jobs.wrap.messages import CANCELLED, SUBSCRIPTION_ID, Message, at

Answered = Callable[[Message], None]

OWN_ID = "mcp-jobs-"
CANCELLED_KEPT = 1000  # canceled ids that are not used again, so that a late answer cannot reach a later request

_numbers = itertools.count(1)


def own_id() -> str:
    return f"{OWN_ID}{next(_numbers)}"


class Sent:
    def __init__(self, requests: "Requests", message: Message, first_id: object, answered: Answered) -> None:
        self.message, self.first_id, self.answered = message, first_id, answered
        self.is_cancelled = False
        self._requests = requests

    def cancel(self, params: Json) -> None:
        self._requests.cancel(self, params)


class Requests:
    def __init__(self, write: Callable[[Message], None]) -> None:
        self._write = write
        self._open: dict[str, Sent] = {}
        self._cancelled: deque[Sent] = deque()

    def __iter__(self) -> Iterator[Sent]:
        """Those whose answer someone waits for."""
        return iter([sent for sent in self._open.values() if not sent.is_cancelled])

    def get(self, key: str | None) -> Sent | None:
        return self._open.get(key or "")

    def send(self, request: Message, answered: Answered, *, renames: bool = False) -> Sent:
        message = request.under(own_id()) if renames or request.key in self._open else request
        self._open[message.key] = sent = Sent(self, message, request.id, answered)
        self._write(message)
        return sent

    def cancel(self, sent: Sent, params: Json) -> None:
        if self._open.get(sent.message.key) is sent and not sent.is_cancelled:
            sent.is_cancelled = True
            self._write(Message.of(method=CANCELLED, params=params | {"requestId": sent.message.id}))
            self._cancelled.append(sent)
            if len(self._cancelled) > CANCELLED_KEPT:
                self.forget(self._cancelled.popleft())

    def settle(self, answer: Message) -> bool:
        """Hand an answer to its request. False if it answers none of ours, and so is still to be passed on."""
        if (sent := self._open.pop(answer.key, None)) is None:
            return answer.key.startswith(OWN_ID)
        sent.answered(answer)
        return True

    def forget(self, sent: Sent) -> None:
        if self._open.get(sent.message.key) is sent:
            del self._open[sent.message.key]

    def fail_all(self, error: Message, sparing: Callable[[Sent], bool] = lambda _: False) -> None:
        lost = [sent for sent in self if not sparing(sent)]
        self._open = {sent.message.key: sent for sent in self if sparing(sent)}
        for sent in lost:
            sent.answered(error)

    def with_first_ids(self, notification: Message) -> Message | None:
        """A notification names its stream by the id that we gave the request. None if that stream has ended."""
        for path in (("params", "_meta", SUBSCRIPTION_ID), ("params", "requestId")):
            if isinstance(named := at(notification.data, *path), str) and named.startswith(OWN_ID):
                sent = self._open.get(named)
                return notification.having(*path, value=sent.first_id) if sent and not sent.is_cancelled else None
        return notification
