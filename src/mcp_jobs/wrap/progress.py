"""Routes the server's progress by its token. A job keeps its token even after the host has used it again."""

from collections.abc import Callable

from mcp_jobs.wrap.messages import Message, at
from mcp_jobs.wrap.requests import OWN_ID, own_id

PROGRESS = "notifications/progress"
TOKEN = ("params", "_meta", "progressToken")


class Progress:
    def __init__(self) -> None:
        self._takers: dict[str, Callable[[Message], None]] = {}

    def follow(self, request: Message, take: Callable[[Message], None]) -> tuple[Message, Callable[[], object]]:
        """The request as the server must get it, and the function that stops following it."""
        if (token := at(request.data, *TOKEN)) is None:
            return request, lambda: None
        if (key := repr(token)) in self._takers:
            request = request.having(*TOKEN, value=(other := own_id()))
            key = repr(other)
        self._takers[key] = lambda message: take(under_token(message, token))
        return request, lambda: self._takers.pop(key, None)

    def take(self, message: Message) -> bool:
        """Hand progress to whoever follows its token. False if the message is still to be passed on to the host."""
        if message.method != PROGRESS:
            return False
        if taker := self._takers.get(repr(token := message.params.get("progressToken"))):
            taker(message)
        return taker is not None or str(token).startswith(OWN_ID)


def under_token(progress: Message, token: object) -> Message:
    is_same = progress.params.get("progressToken") == token
    return progress if is_same else progress.having("params", "progressToken", value=token)
