"""The parts of an attempt that record its handler's reports, text and steps."""

import asyncio
import weakref
from collections.abc import Callable
from concurrent.futures import Future

from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.output.reporter import Reporter
from mcp_jobs.handler.output.texts import Texts
from mcp_jobs.handler.replay.journal import Journal
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.handler.steps import Steps
from mcp_jobs.model.journal import JournalChange
from mcp_jobs.model.wire import Json


class Recorders:
    """They can be made on any thread, and then work on `loop`."""

    def __init__(
        self,
        given: AttemptInput,
        record: Callable[[str, Json], None],
        store: Callable[[JournalChange], Future[None]],
        redactor: Redactor,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self.reporter = Reporter(given, record, redactor, loop)
        self.texts = Texts(given, self.reporter, loop)
        self.journal = Journal(given, store, self.reporter, loop)
        self.steps = Steps(given, self.journal, self.texts, loop)
        # A cycle would keep the attempt's values until a full collection.
        self.reporter.replay = weakref.proxy(self.journal)

    def flush(self) -> None:
        self.texts.flush()
        self.reporter.flush()

    def close(self, *, completed: bool = False, at_rest: bool = False) -> None:
        self.journal.close()
        self.texts.close(completed=completed)
        self.reporter.close(at_rest=at_rest)
