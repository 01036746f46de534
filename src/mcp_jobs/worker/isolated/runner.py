"""A run in a process of its own, which can be killed with all that it started, and dies with its parent.

This is the parent's side. The child may stop reading at any time, and its forks may keep its pipe open after its
death. So the event loop never touches the pipe, and only the system is asked whether the child lives.
"""

import asyncio
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from mcp_jobs.handler.attempt import Sink, uncancellable_future
from mcp_jobs.handler.definition.spec import Signature
from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.model import outcomes
from mcp_jobs.model.errors import JobCanceled
from mcp_jobs.model.outcomes import Outcome
from mcp_jobs.model.wire import new_id
from mcp_jobs.processes.tree import ProcessTree
from mcp_jobs.worker.isolated import child, shipping
from mcp_jobs.worker.isolated.guard import tied_to_this_process
from mcp_jobs.worker.telemetry import tracing

DEATH_POLL = 0.2


class IsolatedRunner:
    """Relays the child's records to `sink`."""

    def __init__(self, given: AttemptInput, signature: Signature, sink: Sink) -> None:
        given.is_isolated = True
        spawn = multiprocessing.get_context("spawn")  # a fork would copy held locks and open connections
        self._trace, carrier = tracing.hand_to_child()
        self._to_child: SimpleQueue[object] = SimpleQueue()
        # Not as the process's arguments: `start` blocks for good on large ones if the child dies in its imports.
        self._to_child.put((given, shipping.packed(signature), carrier))
        self._pipe, self._childs_pipe = spawn.Pipe()
        self._tree_name = new_id("tree")
        self._process = spawn.Process(target=child.main, args=(self._childs_pipe, self._tree_name))
        self._sink = sink
        self._tree: ProcessTree | None = None
        self._outcome: Outcome = outcomes.Lost()
        self._stopping = self._exited = False

    async def execute(self) -> Outcome:
        future = uncancellable_future()

        def supervise() -> None:
            try:
                self._supervise()
                future.set_result(None)
            except Exception as error:
                future.set_exception(error)

        _start_thread(supervise)
        await asyncio.wrap_future(future)
        return self._outcome

    def stop(self) -> None:
        self._stopping = True
        if self._tree and not self._exited:
            _start_thread(self._tree.kill)  # it looks at all of the machine's processes

    def abandon(self) -> None:
        """Nothing is held back on this side."""

    def _supervise(self) -> None:
        with self._childs_pipe:
            self._process.start()
        assert self._process.pid
        try:
            self._tree = tree = ProcessTree(self._tree_name, self._process.pid)
            with tied_to_this_process(tree):
                relay = _start_thread(self._relay)
                _start_thread(self._feed)
                if self._stopping:
                    self.stop()
                self._process.join()
                self._exited = True
                tree.kill()  # first, as a fork would keep the relay waiting for the rest of a message
                relay.join()
        finally:
            self._to_child.put(None)
            self._process.kill()  # if a thread or the guard could not start
            self._process.join()

    def _relay(self) -> None:
        try:
            self._read_until_outcome()
        finally:
            if isinstance(self._outcome, outcomes.Lost):
                self.stop()  # nobody would hear it any more

    def _read_until_outcome(self) -> None:
        with suppress(EOFError, OSError):
            while not self._exited or self._pipe.poll():
                match self._pipe.poll(DEATH_POLL) and self._pipe.recv():
                    case ("event", event_type, fields):
                        self._sink.record(event_type, fields)
                    case ("call", ticket, method, arguments):
                        getattr(self._sink, method)(*arguments).add_done_callback(partial(self._reply, ticket))
                    case ("span", *span) if self._trace:
                        self._trace.add_step(*span)
                    case ("outcome", outcome):
                        self._outcome = outcome
                        return

    def _reply(self, ticket: int, done: Future[object]) -> None:
        error = done.exception()
        if not isinstance(error, JobCanceled):  # then the claim is void, and the child is about to be killed
            self._to_child.put((ticket, None if error else done.result(), error))

    def _feed(self) -> None:
        for message in iter(self._to_child.get, None):
            with suppress(OSError):
                self._pipe.send(message)
        self._pipe.close()


def _start_thread(target: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=target, name="mcp-jobs-isolated", daemon=True)
    thread.start()
    return thread
