"""Turns what a handler reports into events: throttled, deduplicated, redacted and within the limits."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, Protocol

from pydantic_core import to_json

from mcp_jobs.handler.input import AttemptInput, Report
from mcp_jobs.handler.limits import Limits, check_size
from mcp_jobs.handler.output.progress import ProgressFilter
from mcp_jobs.handler.output.repeats import Repeats, step_mark
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.events import LOG_LEVELS
from mcp_jobs.model.tracker import MAX_PARTIALS
from mcp_jobs.model.values.numbers import WITH_NUMBERS, with_numbers
from mcp_jobs.model.values.readable import AROUND_EVENT, NO_SUCH_NUMBER, non_finite_in, read_back, warn_of_change
from mcp_jobs.model.wire import Json

logger = logging.getLogger("mcp_jobs")

ENVELOPE = 220  # bytes of an event's ids, type, sequence and timestamp
LONGEST_ETA = 10**9
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 600.0
PARTIALS_PAST_LIMIT = 20  # so that a job which has used up its events still ends on its latest values

current_step: ContextVar[str | None] = ContextVar("current_step", default=None)


def fitted(fields: Json, limits: Limits) -> Json:
    """The fields of an event, with their texts cut if the event would be too large. A message never fails a job."""
    room = limits.event - ENVELOPE
    if len(to_json(fields)) <= room:
        return fields
    keep = max(room // 18, 40)  # three texts at most, of up to six bytes a character
    return {
        name: value[:keep] + "…" if isinstance(value, str) and len(value) > keep else value
        for name, value in fields.items()
    }


class Replay(Protocol):
    @property
    def is_behind(self) -> bool:
        """Whether the handler is where an earlier attempt has been."""

    @property
    def has_news(self) -> bool:
        """Whether a step or a wait has ended in this attempt for the first time."""


class Reporter:
    """Safe on any thread. After `close`, reports are ignored."""

    def __init__(
        self,
        given: AttemptInput,
        record: Callable[[str, Json], None],
        redactor: Redactor,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self.redactor = redactor
        self.replay: Replay
        self.logs: dict[str, str] = {}
        """By key, the name of the log of each partial result that is a command's output."""
        self._job_id, self._record, self._limits = given.job_id, record, given.limits
        self._events_left = given.limits.events_per_job - given.events
        self._filter = ProgressFilter(given.progress, given.stages)
        self._repeats = Repeats(given.reports)
        self._held: dict[str, tuple[Any, str]] = {}
        """By key, the value and the subject of the partial results that wait for the `pause` to pass."""
        self._next_partial_at = 0.0
        self._warned: set[str] = set()
        self._loop = loop
        self._alarm_at = float("inf")
        self._lock = threading.Lock()
        self._closed = given.is_cleanup  # nothing follows an end

    @property
    def pause(self) -> float:
        """Seconds between two reports of a kind. It grows as the job nears `events_per_job`, so that room is left."""
        half = self._limits.events_per_job / 2
        if self._events_left >= half:
            return 0.0
        return min(FIRST_PAUSE * (half / max(self._events_left, 0.1)) ** 2, LONGEST_PAUSE)

    @property
    def percentage(self) -> float:
        return self._filter.percentage

    def progress(
        self, done: float | None, total: float | None, stage: str | None, message: str | None, eta: float | None
    ) -> None:
        with self._lock:
            if self._closed:
                return
            step = current_step.get()
            if self._is_old_progress(done, total, stage, message, step):
                return
            if self.replay.has_news:
                self._filter.forget_earlier_stages()
            self._filter.pause = self.pause
            for report in self._filter.report(time.monotonic(), done, total, stage, message, eta, step):
                self._record_progress(report)
            self._set_alarm()

    def _is_old_progress(
        self, done: float | None, total: float | None, stage: str | None, message: str | None, step: str | None
    ) -> bool:
        if not self._repeats.has_progress:
            return False
        is_no_further = self._filter.note(done, total, stage)
        is_repeat = self._repeats.take_progress(self._filter.stage, message, step)
        return is_no_further and (is_repeat or (step is None and self.replay.is_behind))

    def partial(self, key: str, data: object) -> None:
        try:
            encoded = to_json(data, inf_nan_mode="null")
            value = read_back(encoded, AROUND_EVENT)
        except ValueError as error:
            raise JobError("invalid_result", f"The partial result {key!r} is not JSON: {error}") from error
        key = self.redactor.text(key)
        hint = "Send a smaller piece, and leave the whole to the result."
        check_size(self._limits, "event", len(encoded) + len(to_json(key)) + ENVELOPE, "A partial result", hint)
        if key not in self._warned and (as_given := with_numbers(data, encoded).get(WITH_NUMBERS)):
            paths = non_finite_in(read_back(as_given))
            self._warned.add(key)
            warn_of_change(f"The partial result {key!r}", dict.fromkeys(map(self.redactor.text, paths)), NO_SUCH_NUMBER)
        value = self.redactor.data(value)
        with self._lock:
            if not self._closed and (
                subject := self._repeats.of_partial(key, value, current_step.get(), self.replay.is_behind)
            ):
                self._held[key] = value, subject
                if len(self._held) > MAX_PARTIALS:
                    del self._held[next(iter(self._held))]
                self._send_partial_if_due()
                self._set_alarm()

    def forget_partial(self, key: str) -> None:
        """Forget a partial result that written text has replaced, so that its old value is no repeat any more."""
        with self._lock:
            self._repeats.forget_partial(key)
            self._held.pop(key, None)

    def text(self, key: str, offset: int, text: str) -> None:
        """Never dropped for want of room, as later parts count on it. The `pause` keeps the parts few."""
        with self._lock:
            self._events_left -= 1
            self._record("job.text", {"key": key, "offset": offset, "text": text, "subject": f"{digest(key)} {offset}"})

    def log(self, level: str, message: str) -> None:
        if level not in LOG_LEVELS:
            raise ValueError(f"A log level is one of {', '.join(LOG_LEVELS)}; got {level!r}.")
        self.say("system.log", level=level, message=message)

    def say(self, event_type: str, **texts: object) -> None:
        fields = {name: self.redactor.text(text) for name, text in texts.items()}
        with self._lock:
            if not self._closed and (subject := self._repeats.of_line(event_type, fields, current_step.get())):
                self._record_if_room(event_type, fields, subject)

    def tell_of_change(self, message: str) -> None:
        """Say once for the job, in its log and the server's, that an attempt went another way than the one before."""
        message = self.redactor.text(message)
        with self._lock:
            if not self._closed and (subject := self._repeats.of_change(message)):
                logger.warning("%s: %s", self._job_id, message, extra={"job_id": self._job_id})
                self._record_if_room("system.log", {"level": "warning", "message": message}, subject)

    def flush(self) -> None:
        with self._lock:
            self._flush_progress()

    def close(self, *, at_rest: bool = False) -> None:
        """Record what is held back, and ignore later reports. `at_rest` is false if the attempt was cut short."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self._flush_progress()
            held = self._repeats.last_words() | self._held if at_rest else self._held
            for key in [*held][-max(self._events_left, 0) - PARTIALS_PAST_LIMIT :]:
                self._record_partial(key, *held[key])

    def _send_partial_if_due(self) -> None:
        if self._held and time.monotonic() >= self._next_partial_at and self._events_left > 0:
            key = next(iter(self._held))
            self._record_partial(key, *self._held.pop(key))
            self._next_partial_at = time.monotonic() + self.pause

    def _record_partial(self, key: str, value: Any, subject: str) -> None:
        self._events_left -= 1
        fields = {"key": key, "data": value, "subject": subject}
        self._record("job.partial", fields | {"log": self.logs[key]} if key in self.logs else fields)

    def _flush_progress(self) -> None:
        for report in self._filter.flush(time.monotonic()):
            self._record_progress(report)

    def _record_progress(self, report: Report) -> None:
        fields: Json = {"percentage": report.percentage, "stage": self.redactor.text(report.stage)}
        if report.message is not None:
            fields["message"] = self.redactor.text(report.message)
        if report.eta is not None and 0 <= report.eta < LONGEST_ETA:
            fields["etaSeconds"] = round(report.eta)
        self._record_if_room("job.progress", fields, step_mark(report.step) or None)

    def _record_if_room(self, event_type: str, fields: Json, subject: str | None = None) -> None:
        if self._events_left > 0:
            self._events_left -= 1
            self._record(event_type, fitted(fields, self._limits) | {"subject": subject})

    def _due_at(self) -> float:
        has_partial = self._held and self._events_left > 0
        return min(self._filter.due_at(), self._next_partial_at if has_partial else float("inf"))

    def _set_alarm(self) -> None:
        """A report that is held back must be recorded even if no other follows it."""
        if (due_at := self._due_at()) < self._alarm_at:
            self._alarm_at = due_at
            with suppress(RuntimeError):  # the loop has closed under a thread that was left behind
                self._loop.call_soon_threadsafe(self._loop.call_later, due_at - time.monotonic(), self._ring, due_at)

    def _ring(self, due_at: float) -> None:
        with self._lock:
            if self._closed or due_at != self._alarm_at:
                return
            self._alarm_at = float("inf")
            if self._filter.due_at() <= due_at:
                self._flush_progress()
            self._send_partial_if_due()
            self._set_alarm()
