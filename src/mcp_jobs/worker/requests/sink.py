"""The sink that a handler is given. Records go to the attempt's writer, and each request to the function for it."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from mcp_jobs.handler.attempt import uncancellable_future
from mcp_jobs.handler.commands.running import EndCommand, ReleaseLog, StartCommand
from mcp_jobs.handler.context import AskInPlace, GiveUp, ReadResource
from mcp_jobs.handler.files import Attach, OpenFile
from mcp_jobs.handler.steering import ReadSteering
from mcp_jobs.handler.waits import requests
from mcp_jobs.ledger.record.row import Fenced
from mcp_jobs.model.errors import JobCanceled, LedgerError
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.outcomes import Suspending
from mcp_jobs.model.wire import Json
from mcp_jobs.worker.requests import children, commands, in_place, waiting
from mcp_jobs.worker.requests.services import AttemptServices
from mcp_jobs.worker.writer import RETRY_PAUSE


def _serve_files(request: Attach | OpenFile, attempt: AttemptServices) -> Awaitable[Any]:
    return attempt.settings.serve_files(request, attempt.claim, attempt.writer)


# By the request's class. Each is run again after an outage of the ledger, so it must be safe to repeat.
SERVED: Mapping[type, Callable[[Any, AttemptServices], Awaitable[Any]]] = {
    AskInPlace: in_place.ask,
    ReadSteering: waiting.read_steering,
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
    requests.GiveUpChildren: children.give_up,
    StartCommand: commands.start,
    EndCommand: commands.end,
    ReleaseLog: commands.release_log,
    **dict.fromkeys((Attach, OpenFile), _serve_files),
}


class AttemptSink:
    """While its handler rests (`worker/resting.py`) it has no claim, and keeps what it is given for the next one."""

    def __init__(self, attempt: AttemptServices) -> None:
        self._attempt = attempt
        self._loop = asyncio.get_running_loop()
        self._context = contextvars.copy_context()  # the attempt's, which an isolated job's relay lacks
        self._serving: set[asyncio.Task[None]] = set()
        self._closed = False
        self._lock = threading.RLock()
        self._kept: list[Callable[[], object]] | None = None
        self._rest: Future[bool] | None = None
        self.rests: asyncio.Future[Suspending | None] = self._loop.create_future()
        """Done once the handler asks to be suspended, and to stay in memory. None if it has ended instead."""

    def record(self, event_type: str, fields: Json) -> None:
        with self._lock:
            if self._kept is None:
                self._attempt.writer.record(event_type, fields)
            else:
                self._kept.append(lambda: self.record(event_type, fields))

    def store(self, change: JournalChange) -> Future[None]:
        with self._lock:
            if self._kept is None:
                return self._attempt.writer.store(self._attempt.sealer.seal_change(change))
            future = uncancellable_future()
            self._kept.append(lambda: self.store(change).add_done_callback(partial(_pass_on, future)))
            return future

    def request(self, request: object) -> Future[Any]:
        future = uncancellable_future()
        with suppress(RuntimeError):  # the loop has closed under a thread that was left behind
            self._loop.call_soon_threadsafe(self._begin, request, future, context=self._context.copy())
        return future

    def resume(self, attempt: AttemptServices) -> None:
        """Go on under a new claim."""
        attempt.sealer = self._attempt.sealer
        self._attempt, self.rests = attempt, self._loop.create_future()
        self._end_rest(goes_on=True)

    def note_end(self, _: object) -> None:
        if not self.rests.done():
            self.rests.set_result(None)

    def wake_up(self) -> None:
        """Refuse the handler's wish to rest, if it has one, so that it unwinds."""
        self._end_rest(goes_on=False)

    def close(self) -> None:
        """The outcome is being recorded. What is still asked for raises `JobCanceled`."""
        self._closed = True
        self._stop_serving()
        self._end_rest(goes_on=False)

    def _stop_serving(self) -> None:
        for task in self._serving:
            task.cancel()

    def _end_rest(self, *, goes_on: bool) -> None:
        with self._lock:
            kept, self._kept = self._kept, None
            for call in kept or ():
                call()
        if rest := self._rest:
            self._rest = None
            rest.set_result(goes_on)

    def _begin(self, request: object, future: Future[Any]) -> None:
        if self._kept is not None:
            self._kept.append(lambda: self._begin(request, future))
        elif isinstance(request, requests.Rest) and (self._closed or self.rests.done()):
            future.set_result(False)
        elif isinstance(request, requests.Rest):
            with self._lock:
                self._kept, self._rest = [], future
            self._stop_serving()
            self.rests.set_result(request.suspending)
        else:
            self._serve_in_task(request, future)

    def _serve_in_task(self, request: object, future: Future[Any]) -> None:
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


def _pass_on(future: Future[None], done: Future[None]) -> None:
    future.set_exception(error) if (error := done.exception()) else future.set_result(None)
