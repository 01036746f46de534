"""Reads run on a few threads. psycopg's async connections would not work on the event loop that Windows uses."""

import asyncio
import queue
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from mcp_jobs.ledger.database import Row
from mcp_jobs.ledger.drivers.postgres.link import Connector, Link

READERS = 4

Answer = asyncio.Future[Sequence[Row]]


class Readers:
    """Threads and connections are made only when reads overlap. A thread pool would refuse work once `main` returns."""

    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._idle_links: list[Link] = []
        self._queue: queue.SimpleQueue[tuple[str, Row, Answer] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._unanswered: set[Answer] = set()

    async def fetch(self, sql: str, parameters: Row) -> Sequence[Row]:
        """If the caller is cancelled, the statement runs on: to interrupt it would take a new connection."""
        answer: Answer = asyncio.get_running_loop().create_future()
        self._unanswered.add(answer)
        self._queue.put((sql, parameters, answer))
        if len(self._threads) < min(len(self._unanswered), READERS):
            self._threads.append(thread := threading.Thread(target=self._serve, name="mcp-jobs-reader", daemon=True))
            thread.start()
        return await answer

    def stop(self) -> list[threading.Thread]:
        """Cancel the reads. Returns the threads, each of which ends once the server has answered it."""
        for answer in list(self._unanswered):
            answer.cancel()
        stopping, self._threads = self._threads, []
        for _ in stopping:
            self._queue.put(None)
        return stopping

    def _serve(self) -> None:
        while read := self._queue.get():
            self._answer(*read)
        with suppress(IndexError):  # none is left, or another thread has it and will drop it
            while True:
                self._idle_links.pop().drop()

    def _answer(self, sql: str, parameters: Row, answer: Answer) -> None:
        if answer.cancelled():
            self._unanswered.discard(answer)
            return
        try:
            link = self._idle_links.pop()
        except IndexError:
            link = Link(self._connector)
        outcome: Any
        try:
            outcome = link.run(lambda connection: connection.fetch(sql, *parameters))
        except Exception as error:
            outcome = error
        self._idle_links.append(link)
        self._unanswered.discard(answer)
        with suppress(RuntimeError):  # the loop is closed, so nobody is left to tell
            answer.get_loop().call_soon_threadsafe(_settle, answer, outcome)


def _settle(answer: Answer, outcome: Sequence[Row] | Exception) -> None:
    if answer.done():
        return
    if isinstance(outcome, Exception):
        answer.set_exception(outcome)
    else:
        answer.set_result(outcome)
