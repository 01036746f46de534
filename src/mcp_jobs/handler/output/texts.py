"""`job.write`: a run's texts, and when they become events. Safe on any thread."""

import asyncio
import itertools
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from pydantic_core import to_json

from mcp_jobs.handler.input import AttemptInput
from mcp_jobs.handler.limits import check_size
from mcp_jobs.handler.output.reporter import ENVELOPE, Reporter
from mcp_jobs.handler.output.text_order import Chain, OrderedText, Segment, TextStream
from mcp_jobs.model.journal import Entry, Piece
from mcp_jobs.model.tracker import MAX_PARTIALS

INTERVAL = 0.1  # between two events of a job, whose texts take turns
LONGEST_ESCAPE = 6  # bytes of JSON for one character

_chain: ContextVar[Chain] = ContextVar("steps_under_way", default=())


class Texts:
    def __init__(self, given: AttemptInput, reporter: Reporter, loop: asyncio.AbstractEventLoop) -> None:
        self._reporter, self._limits = reporter, given.limits
        self._loop = loop
        self._lock = threading.Lock()
        self._closed = given.is_cleanup
        self._texts: dict[str, OrderedText] = {}
        self._by_step: dict[str, list[Segment]] = {}
        self._strings: OrderedDict[str, str] = OrderedDict()
        """The latest partial results that are strings, to which a write would append."""
        self._changed: dict[str, None] = {}
        self._next_at, self._alarm_is_set = 0.0, False
        self._numbers, self._size = itertools.count(1), 0
        if given.journal or given.texts:
            self._resume(given)

    def _resume(self, given: AttemptInput) -> None:
        pieces = [piece for step in given.journal for piece in _pieces_of(step)]
        self._numbers = itertools.count(max((piece.number for piece in pieces), default=0) + 1)
        self._size = sum(_size_of(piece.text) for piece in {piece.number: piece for piece in pieces}.values())
        for key, recorded in given.texts.items():
            self._open(key, recorded)
        repeated = {piece.repeats for piece in pieces}
        for piece in pieces:
            if piece.number not in repeated:
                (self._texts.get(piece.key) or self._open(piece.key)).expect(piece)

    def write(self, key: str, text: str) -> None:
        if not (isinstance(key, str) and isinstance(text, str)):
            raise TypeError(f"`write` takes a key and a text; got {type(key).__name__} and {type(text).__name__}.")
        with self._lock:
            if self._closed or not text:
                return
            self._check_room(size := self._size + _size_of(text))
            self._size = size
            if (written := self._texts.get(key)) is None:
                key = self._reporter.redactor.text(key)
                written = self._texts.get(key) or self._open(key)
            if start := self._strings.pop(key, ""):
                written.write(start, ())
            written.write(text, _chain.get())
            self._note_change(key)

    def replace(self, key: str, data: object) -> bool:
        """Note a call of `job.partial`. Returns True if nothing is left to record, as when a string replaces a text."""
        key = self._reporter.redactor.text(key)
        with self._lock:
            if self._closed:
                return True
            if (written := self._texts.get(key)) is None:
                self._strings.pop(key, None)
                if isinstance(data, str):
                    self._strings[key] = data
                    if len(self._strings) > MAX_PARTIALS:
                        self._strings.popitem(last=False)
                return False
            if isinstance(data, str):
                self._check_room(_size_of(data))
                written.take_back()
                written.write(data, _chain.get())
                self._note_change(key)
                return True
            written.take_back()
            del self._texts[key]
            self._changed.pop(key, None)
            self._reporter.forget_partial(key)
            return False

    @contextmanager
    def in_step(self, key: str, finished: Entry | None) -> Iterator[None]:
        outer = _chain.get()
        if self._texts:
            self._begin_step(key, finished, outer)
        token = _chain.set((*outer, key))
        try:
            yield
        finally:
            _chain.reset(token)

    def written_by(self, step: str) -> list[Piece]:
        """To store with the step, which has returned."""
        if not self._texts:
            return []
        with self._lock:
            for key in self._changed:
                self._texts[key].catch_up()
            mask = self._reporter.redactor.text
            return [
                Piece(each.key, each.number, each.offset, mask("".join(each.parts)), each.repeats)
                for each in self._by_step.pop(step, ())
                if each.parts
            ]

    def flush(self) -> None:
        with self._lock:
            while self._changed and not self._closed:
                self._send_next()

    def close(self, *, completed: bool = False) -> None:
        """Send what is left. Only an attempt that completed cuts off the further text that an earlier one wrote."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            for key, written in self._texts.items():
                written.catch_up(with_all=completed)
                written.stream.cuts_rest |= completed
                while part := written.stream.next_part(self._reporter.redactor, is_whole=completed):
                    self._reporter.text(key, *part)

    def _check_room(self, size: int) -> None:
        check_size(self._limits, "result", size, "The job's text", "Attach it as a file.")

    def _begin_step(self, key: str, finished: Entry | None, outer: Chain) -> None:
        with self._lock:
            if self._closed:
                return
            changed = {segment.key for segment in self._by_step.pop(key, ())} & self._texts.keys()
            for text_key in changed:  # by a try of this step that raised
                self._texts[text_key].take_back(key)
            for piece in _pieces_of(finished):
                if written := self._texts.get(piece.key):
                    written.skipped(piece.number, outer)
                    changed.add(piece.key)
            self._changed |= dict.fromkeys(changed)
            if changed:
                self._set_alarm(INTERVAL)

    def _open(self, key: str, recorded: str = "") -> OrderedText:
        room = self._limits.event - ENVELOPE - len(to_json(key))
        check_size(self._limits, "event", self._limits.event - room + LONGEST_ESCAPE, "A text's key", "Shorten it.")
        self._reporter.forget_partial(key)
        stream = TextStream(recorded, room // LONGEST_ESCAPE)
        written = self._texts[key] = OrderedText(key, stream, self._numbers, self._by_step)
        return written

    def _note_change(self, key: str) -> None:
        self._changed[key] = None
        if time.monotonic() >= self._next_at:  # here too, as a busy handler may keep the alarm from ringing
            self._send_next()
        if self._changed and not self._alarm_is_set:
            self._set_alarm(self._next_at - time.monotonic())

    def _send_next(self) -> None:
        while self._changed:
            del self._changed[key := next(iter(self._changed))]
            self._texts[key].catch_up()
            if part := self._texts[key].stream.next_part(self._reporter.redactor):
                self._changed[key], self._next_at = None, time.monotonic() + max(INTERVAL, self._reporter.pause)
                self._reporter.text(key, *part)
                return

    def _set_alarm(self, seconds: float) -> None:
        if not self._alarm_is_set:
            self._alarm_is_set = True
            with suppress(RuntimeError):  # the loop has closed under a thread that was left behind
                self._loop.call_soon_threadsafe(self._loop.call_later, seconds, self._ring)

    def _ring(self) -> None:
        with self._lock:
            self._alarm_is_set = False
            if not self._closed and time.monotonic() >= self._next_at:
                self._send_next()
            if not self._closed and self._changed:
                self._set_alarm(self._next_at - time.monotonic())


def _size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def _pieces_of(step: Entry | None) -> list[Piece]:
    return [Piece(*piece) for piece in step.traces.get("pieces", ())] if step and step.traces else []
