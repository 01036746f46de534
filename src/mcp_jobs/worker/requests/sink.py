"""The sink that a handler is given. Records go to the attempt's writer, and each request to the function for it."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from mcp_jobs.handler.attempt import uncancellable_future
from mcp_jobs.handler.context import AskInPlace, GiveUp, ReadResource
from mcp_jobs.handler.files import Attach, OpenFile
from mcp_jobs.handler.steering import ReadSteering
from mcp_jobs.handler.waits import requests
from mcp_jobs.ledger.record.lifecycle import Fenced
from mcp_jobs.model.errors import JobCanceled, LedgerError
from mcp_jobs.model.steps import Step
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.requests import children, in_place, waiting
from mcp_jobs.worker.requests.services import AttemptServices
from mcp_jobs.worker.writer import RETRY_PAUSE

# By the request's class. Each is run again after an outage of the ledger, so it must be safe to repeat.
SERVED: Mapping[type, Callable[[Any, AttemptServices], Awaitable[Any]]] = {
    AskInPlace: in_place.ask,
    ReadSteering: waiting.read,
    GiveUp: in_place.give_up,
    ReadResource: in_place.read_resource,
    requests.Begin: waiting.begin,
    requests.Remember: waiting.remember,
    requests.Look: waiting.look,
    requests.Watch: waiting.watch,
    requests.PassOver: waiting.pass_over,
    requests.Throttle: waiting.throttle,
    requests.FindTool: children.find_tool,
    requests.StartChildren: children.start_children,
    **dict.fromkeys((Attach, OpenFile), lambda request, attempt: attempt.settings.serve_files(request, attempt.claim)),
}


class AttemptSink:
    def __init__(self, attempt: AttemptServices) -> None:
        self._attempt = attempt
        self._loop = asyncio.get_running_loop()
        self._context = contextvars.copy_context()  # the attempt's, which an isolated job's relay lacks
        self._serving: set[asyncio.Task[None]] = set()
        self._closed = False

    def record(self, event_type: str, fields: Json) -> None:
        self._attempt.writer.record(event_type, fields)

    def store(self, step: Step) -> Future[None]:
        return self._attempt.writer.store(step)

    def request(self, request: object) -> Future[Any]:
        future = uncancellable_future()
        with suppress(RuntimeError):  # the loop has closed under a thread that was left behind
            self._loop.call_soon_threadsafe(self._begin, request, future, context=self._context.copy())
        return future

    def close(self) -> None:
        """The outcome is being recorded. What is still asked for raises `JobCanceled`."""
        self._closed = True
        for task in self._serving:
            task.cancel()

    def _begin(self, request: object, future: Future[Any]) -> None:
        def end(task: asyncio.Task[None]) -> None:
            self._serving.discard(task)
            if not future.done():
                future.set_exception(JobCanceled())

        task = self._loop.create_task(self._serve(request, future))
        self._serving.add(task)
        task.add_done_callback(end)

    async def _serve(self, request: object, future: Future[Any]) -> None:
        while not self._closed and not future.done():
            try:
                future.set_result(await SERVED[type(request)](request, self._attempt))
            except LedgerError:
                await asyncio.sleep(RETRY_PAUSE)
            except (Fenced, JobCanceled):
                return
            except Exception as error:
                future.set_exception(error)
