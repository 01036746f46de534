"""The child's side of an isolated run: it calls the handler, and its sink is a pipe to the parent."""

import asyncio
import itertools
import os
import pickle
import sys
import threading
import traceback
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from mcp_jobs.handler.attempt import uncancellable_future
from mcp_jobs.handler.runner import Runner
from mcp_jobs.model import outcomes
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.wire import Json
from mcp_jobs.processes.tree import ProcessTree
from mcp_jobs.worker.forks import default_signals_in_forks
from mcp_jobs.worker.isolated.guard import stand_apart
from mcp_jobs.worker.telemetry import tracing

Pipe = Any  # a different class on each platform


class _Parent:
    def __init__(self, pipe: Pipe, tree: ProcessTree) -> None:
        self._pipe, self._tree = pipe, tree
        self._tickets = itertools.count()
        self._unanswered: dict[int, Future[Any]] = {}
        self._lock = threading.Lock()

    def send(self, *message: object) -> None:
        with self._lock:
            self._pipe.send(message)

    def record(self, event_type: str, fields: Json) -> None:
        self.send("event", event_type, fields)

    def store(self, change: JournalChange) -> Future[None]:
        return self._call("store", change)

    def request(self, request: object) -> Future[Any]:
        return self._call("request", request)

    def _call(self, method: str, *arguments: object) -> Future[Any]:
        """Call a method of the parent's sink that returns a future."""
        ticket = next(self._tickets)
        future = self._unanswered[ticket] = uncancellable_future()
        self.send("call", ticket, method, arguments)
        return future

    def listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                ticket, result, error = self._pipe.recv()
                future = self._unanswered.pop(ticket)
                future.set_exception(error) if error else future.set_result(result)
        self._tree.kill()
        os._exit(1)

    def exit(self, outcome: outcomes.Outcome) -> NoReturn:
        """At once: a thread or task that the handler left behind must not keep the slot."""
        try:
            self.send("outcome", outcome)
            self._tree.kill()  # here, as the tree's orphans can be found only while this process lives
            sys.stdout.flush()
        finally:
            os._exit(0)


def main(pipe: Pipe, tree_name: str) -> None:
    tree = stand_apart(tree_name)
    if sys.platform != "win32":
        os.set_inheritable(pipe.fileno(), False)
    given, packed, carrier = pipe.recv()
    parent = _Parent(pipe, tree)
    threading.Thread(target=parent.listen, daemon=True).start()
    try:
        signature = pickle.loads(packed)
    except Exception:  # the handler's module cannot be imported here
        parent.exit(outcomes.Crashed(traceback.format_exc()))

    async def run() -> None:
        with default_signals_in_forks(), tracing.in_child(carrier, partial(parent.send, "span")):
            outcome = await Runner(given, signature, parent).execute()
        parent.exit(outcome)

    asyncio.run(run())
