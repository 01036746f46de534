"""Requests that are under way in the wrapped server, and who hears of each: the host at first, and later its job."""

import asyncio
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from mcp import MCPError
from mcp.types import INTERNAL_ERROR

from mcp_jobs.handler.context import ContextServices
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.events import LOG_LEVELS
from mcp_jobs.model.wire import Json
from mcp_jobs.wrap import eras
from mcp_jobs.wrap.eras import as_object
from mcp_jobs.wrap.host_link import HostLink, nobody_answers
from mcp_jobs.wrap.pipes import ErrorStream
from mcp_jobs.wrap.process import ServerProcess
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.upstream import Upstream

ROUND_PAUSE = 0.25  # before repeating a request whose answer asked for nothing
CANCEL_WAIT = 1.0


class Call:
    answer: asyncio.Task[Json]

    def __init__(self, method: str, params: Json, *, as_task: bool) -> None:
        self.method, self.params, self.as_task = method, params, as_task
        self.host_token = as_object(params.get("_meta")).get("progressToken")
        self.rounds_are_the_hosts = False
        """Whether an answer that asks for input may go to the host as it is."""
        self.is_detached = False
        """Whether it goes on when the host's request is canceled."""
        self.job: ContextServices | None = None
        self._progress: Json | None = None

    @contextmanager
    def detaching(self) -> Iterator[None]:
        """Around the start of the job that answers the host's request. If that is refused, all is as it was."""
        before = self.is_detached, self.host_token, self.rounds_are_the_hosts
        self.is_detached, self.host_token, self.rounds_are_the_hosts = True, None, False
        try:
            yield
        except JobError:
            self.is_detached, self.host_token, self.rounds_are_the_hosts = before
            raise

    def adopt(self, job: ContextServices) -> None:
        self.job = job
        if self._progress:
            self.note_progress(self._progress)

    def note_progress(self, params: Json) -> None:
        self._progress = params
        done, total, message = params.get("progress"), params.get("total"), params.get("message")
        if self.job and isinstance(done, int | float):
            with suppress(OverflowError, JobError):
                total = float(total) if isinstance(total, int | float) else None
                self.job.progress(float(done), total, message if isinstance(message, str) else None)


class Calls:
    def __init__(self, settings: Settings, host: HostLink, errors: ErrorStream) -> None:
        self.upstream = Upstream(settings, self, errors)
        self.on_tools_changed: Callable[[], None] = lambda: None
        self._host = host
        self._in_flight: dict[int, Call] = {}
        self._tokens = itertools.count(1)

    def begin(self, method: str, params: Json, *, as_task: bool = False) -> Call:
        """`as_task` is for a tool that runs only as one of the server's own tasks."""
        call, token = Call(method, params, as_task=as_task), next(self._tokens)
        if method == "tools/call" or call.host_token is not None:
            params = eras.with_meta(params, {"progressToken": token})
        self._in_flight[token] = call
        call.answer = asyncio.create_task(self._send(call, params))

        def forget(answer: asyncio.Task[Json]) -> None:
            del self._in_flight[token]
            answer.cancelled() or answer.exception()

        call.answer.add_done_callback(forget)
        return call

    async def asked(self, method: str, params: Json) -> Json:
        return await self._ask(self._only_call(), method, params)

    def notified(self, method: str, params: Json | None) -> None:
        fields, only = as_object(params), self._only_call()
        if method == "notifications/progress":
            if isinstance(token := fields.get("progressToken"), int) and (call := self._in_flight.get(token)):
                call.note_progress(fields)
                if call.host_token is not None:
                    self._host.notify(method, fields | {"progressToken": call.host_token})
        elif method == "notifications/message" and only and only.job and fields.get("level") in LOG_LEVELS:
            only.job.log(fields["level"], fields.get("data"))
        elif not method.startswith("notifications/tasks"):  # the host knows only our tasks
            if method == "notifications/tools/list_changed":
                self.on_tools_changed()
            self._host.notify(method, params)

    def _only_call(self) -> Call | None:
        """Logs and requests name no call."""
        return next(iter(self._in_flight.values())) if len(self._in_flight) == 1 else None

    async def _ask(self, call: Call | None, method: str, params: Json) -> Json:
        is_form = method == "elicitation/create" and isinstance(params.get("requestedSchema"), dict)
        if is_form and call and call.job and not self._host.gone.done():
            with suppress(JobError, LookupError, TypeError, AttributeError):  # no form of ours, so the host must judge
                action, values = await call.job.elicit(str(params.get("message")), params["requestedSchema"])
                if action == "cancel" and self._host.gone.done():
                    raise nobody_answers()
                return {"action": action, **({} if values is None else {"content": values})}
        return await self._host.ask(method, params)

    async def _send(self, call: Call, params: Json) -> Json:
        process = await self.upstream.ready()
        params = self.upstream.addressed(process, params)
        if call.as_task and not process.is_modern:
            return await _as_task(process, params)
        result = await process.request(call.method, params)
        while process.is_modern and result.get("resultType") == "input_required" and not call.rounds_are_the_hosts:
            result = await process.request(call.method, await self._next_round(call, params, result))
        return result

    async def _next_round(self, call: Call, params: Json, asking: Json) -> Json:
        replies = {}
        for key, request in as_object(asking.get("inputRequests")).items():
            method = str(as_object(request).get("method"))
            replies[key] = await self._ask(call, method, as_object(as_object(request).get("params")))
        state = {"requestState": asking["requestState"]} if "requestState" in asking else {}
        if not replies:
            if not state:
                raise MCPError(INTERNAL_ERROR, "The server needs input, but does not say which.")
            await asyncio.sleep(ROUND_PAUSE)
        return eras.without(params, "inputResponses", "requestState") | state | {"inputResponses": replies}


async def _as_task(process: ServerProcess, params: Json) -> Json:
    created = await process.request("tools/call", params | {"task": {}})
    if "task" not in created:
        return created
    task = {"taskId": as_object(created["task"]).get("taskId")}
    try:
        return eras.without_meta(await process.request("tasks/result", task), "io.modelcontextprotocol/related-task")
    except asyncio.CancelledError:
        with suppress(MCPError, TimeoutError):
            await asyncio.wait_for(process.request("tasks/cancel", task), CANCEL_WAIT)
        raise
