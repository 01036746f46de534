"""The wrapped server over all of its runs. One that has died is started again, and told what the last one knew."""

import asyncio
from collections.abc import Callable

from mcp_jobs.model.basics import Json
from mcp_jobs.wrap.host import errand
from mcp_jobs.wrap.messages import (
    INTERNAL_ERROR,
    METHOD_NOT_FOUND,
    SUBSCRIPTION_ID,
    Message,
    at,
    is_batch,
    key_in_garbled,
    messages_among,
    read_message,
)
from mcp_jobs.wrap.process import ServerProcess
from mcp_jobs.wrap.requests import Answered, Requests, Sent, own_id
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.streams import ErrorStream

HANDSHAKES = ("initialize", "server/discover")
LISTEN = "subscriptions/listen"
TIME_TO_FALL_BACK = 1.0
START_CURE = "It must serve MCP on stdio. If it is only slow to start, raise --start-timeout"


class Death(Message):
    """The error that stands for the answer of a server that has ended."""


class Upstream:
    """`heard` gets all that is no answer to a request of ours, and `died` is called at the end of each run."""

    def __init__(
        self, settings: Settings, errors: ErrorStream, heard: Callable[[Message], None], died: Callable[[], None]
    ) -> None:
        self.requests = Requests(self._write)
        self.failed: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Resolves to the reason if the first run ends before it has answered anything. There is then no second."""
        self._settings, self._errors, self._heard, self._died = settings, errors, heard, died
        self._has_served = self._is_stopping = False
        self._session: dict[str, Message] = {}  # what a new run must be told, in order
        self._held_back: list[bytes] | None = None  # while a new run is in its handshake
        self._reopened: set[str] = set()  # streams whose host has had its acknowledgement
        self._garbled_lines = 0  # of the host's, each of which may get an error without an id
        self._start_timer: asyncio.TimerHandle | None = None
        self._start()

    def ask(self, request: Message, answered: Answered, *, renames: bool = False) -> Sent:
        def answer(message: Message) -> None:
            if "result" in message.data:
                self._remember(request)
            answered(message)

        self._ensure_running()
        if request.method in HANDSHAKES and not self._has_served:
            self._allow_time_to_start()
        sent = self.requests.send(request, answer, renames=renames)
        if self.failed.done() or self._is_stopping:
            self._fail_requests(self.failed.result() if self.failed.done() else "The server is being stopped.")
        return sent

    def ask_for_us(self, method: str, params: Json, answered: Answered = lambda _: None) -> Sent:
        return self.ask(Message.of(id=own_id(), method=method, params=params), answered)

    def tell(self, message: Message) -> None:
        """A notification or an answer. Neither starts a server that has died."""
        if message.method == "notifications/initialized":
            self._session[message.method] = message
        self._write(message)

    def pass_garbled(self, line: bytes) -> None:
        """A line of the host's that is no single message, such as a batch. It is for the server to judge."""
        if line.strip():
            self._ensure_running()
            self._garbled_lines += not is_batch(line)
            self._write(Message({}, line))

    def end_subscriptions(self) -> None:
        """Those of a host that has gone."""
        for message in [*self._session.values()]:
            if message.method == "resources/subscribe" and not self._process.ended.done():
                self.ask_for_us("resources/unsubscribe", message.params)

    async def stop(self) -> None:
        self._is_stopping = True
        await self._process.stop()

    def _start(self) -> None:
        self._process = ServerProcess(self._settings.command, self._take_line, self._errors)
        self._has_ended = False
        self._process.ended.add_done_callback(lambda ended: self._end(ended.result()))

    def _end(self, reason: str) -> None:
        self._has_ended, self._held_back = True, None
        self._stop_start_timer()
        if not (self._has_served or self._is_stopping or self.failed.done()):
            if any(sent.message.method == "server/discover" for sent in self.requests):
                # Some servers crash on a method that they do not know. The host may go on to a handshake.
                loop = asyncio.get_running_loop()
                self._start_timer = loop.call_later(TIME_TO_FALL_BACK, self.failed.set_result, reason)
            else:
                self.failed.set_result(reason)
        self._died()
        self._fail_requests(reason)

    def _fail_requests(self, reason: str) -> None:
        """Streams stay open for the next run, as few hosts would listen again."""
        death = Death(*Message.error(INTERNAL_ERROR, reason))
        self.requests.fail_all(death, sparing=lambda sent: sent.message.method == LISTEN and not self.failed.done())

    def _ensure_running(self) -> None:
        if not self._has_ended or self._is_stopping or self.failed.done():
            return
        self._stop_start_timer()
        self._start()
        streams, session = [*self.requests], [*self._session.values()]
        if session and session[0].method == "initialize":
            self.requests.send(session.pop(0), lambda _: self._release(), renames=True)
            self._held_back = []
            self._allow_time_to_start()
        for message in session:
            if message.is_request:
                self.requests.send(message, lambda _: None, renames=True)
            else:
                self._write(message)
        self._reopened = {sent.message.key for sent in streams}
        for sent in streams:
            self._write(sent.message)

    def _release(self) -> None:
        lines, self._held_back = self._held_back or [], None
        for line in lines:
            self._process.write(line)

    def _write(self, message: Message) -> None:
        if self._held_back is None or not message.method:
            self._process.write(message.line)
        else:
            self._held_back.append(message.line)

    def _remember(self, request: Message) -> None:
        """A request that the server has granted, if a new run must get it too."""
        if request.method == "initialize":
            self._session = {request.method: request} | self._session
        elif request.method == "logging/setLevel":
            self._session[request.method] = request
        elif request.method == "resources/subscribe":
            self._session[f"uri {request.params.get('uri')}"] = request
        elif request.method == "resources/unsubscribe":
            self._session.pop(f"uri {request.params.get('uri')}", None)

    def _allow_time_to_start(self) -> None:
        if self._start_timer is None:
            self._start_timer = asyncio.get_running_loop().call_later(self._settings.start_timeout, self._lose_patience)

    def _stop_start_timer(self) -> None:
        if self._start_timer:
            self._start_timer.cancel()
            self._start_timer = None

    def _lose_patience(self) -> None:
        reason = self._process.explained(f"did not answer within {self._settings.start_timeout:g} s. {START_CURE}")
        if not (self._has_served or self.failed.done()):
            self.failed.set_result(reason)
        self._fail_requests(reason)
        errand(self._process.stop())

    def _take_line(self, line: bytes) -> None:
        message = read_message(line)
        if message and ("jsonrpc" in message.data or self._is_awaited(message)):
            self._take(message)
        elif is_batch(line):
            self._heard(Message({}, line))
        else:
            self._process.note_noise(line)
            for found in () if message else messages_among(line):
                if found.method or self._is_awaited(found):
                    self._take(found)
            if not message and (sent := self.requests.get(key_in_garbled(line))):
                words = f"`{self._settings.command[0]}` answered with something that is not JSON."
                self.requests.settle(Message.error(INTERNAL_ERROR, words).under(sent.message.id))

    def _is_awaited(self, message: Message) -> bool:
        is_answer = not message.method and not message.data.keys().isdisjoint({"result", "error"})
        return is_answer and (message.id is None or self.requests.get(message.key) is not None)

    def _take(self, message: Message) -> None:
        if not message.method:
            self._take_answer(message)
        elif self._is_echo(message):
            self._process.note_noise(message.line)
        elif not self._is_second_acknowledgement(message) and (restored := self.requests.with_first_ids(message)):
            self._heard(restored)

    def _take_answer(self, answer: Message) -> None:
        if answer.id is None and "error" in answer.data and (call := self._call_failed_by(answer)):
            answer = answer.under(call.message.id)
        if self._start_timer or not self._has_served:
            self._errors.take_tail()  # what it said at its start explains no later death
        self._has_served = True
        self._stop_start_timer()
        if not self.requests.settle(answer):
            self._heard(answer)

    def _call_failed_by(self, error: Message) -> Sent | None:
        """An error without an id belongs to the only request under way, unless it has another likely cause."""
        if self._garbled_lines:
            self._garbled_lines -= 1
            return None
        if at(error.data, "error", "code") == METHOD_NOT_FOUND:  # how some servers answer a notification
            return None
        # Our own look at the list of tools is not counted, as a busy server leaves it unanswered.
        waiting = [sent for sent in self.requests if sent.message.method not in (LISTEN, "tools/list")]
        return waiting[0] if len(waiting) == 1 and waiting[0].message.method == "tools/call" else None

    def _is_echo(self, message: Message) -> bool:
        """A server may print the requests that it gets. Both sides send pings, so those prove nothing."""
        sent = self.requests.get(message.key) if message.is_request else None
        return sent is not None and sent.message.method == message.method != "ping"

    def _is_second_acknowledgement(self, message: Message) -> bool:
        is_acknowledgement = message.method == "notifications/subscriptions/acknowledged"
        return is_acknowledgement and str(at(message.params, "_meta", SUBSCRIPTION_ID)) in self._reopened
