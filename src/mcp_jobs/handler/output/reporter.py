"""Turns what a handler reports into events: throttled, deduplicated, redacted and within the limits."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from mcp_jobs.handler.input import AttemptInput, Report
from mcp_jobs.handler.limits import Limits, check_size
from mcp_jobs.handler.output.progress import ProgressFilter
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.model.events import LOG_LEVELS
from mcp_jobs.model.values.numbers import WITH_NUMBERS, with_numbers
from mcp_jobs.model.values.readable import AROUND_EVENT, NO_SUCH_NUMBER, non_finite_in, read_back, warn_of_change
from mcp_jobs.model.wire import Json

ENVELOPE = 220  # bytes of an event's ids, type, sequence and timestamp
LONGEST_ETA = 10**9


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


class Reporter:
    """Safe on any thread. After `close`, reports are ignored."""

    def __init__(self, given: AttemptInput, record: Callable[[str, Json], None]) -> None:
        self.redactor = Redactor()
        self._record = record
        self._limits = given.limits
        self._events_left = given.limits.events_per_job - given.events
        self._filter = ProgressFilter(given.progress, given.stages)
        self._latest = {key: digests[-1] for key, digests in given.partials.items()}
        self._to_replay = {key: deque(digests) for key, digests in given.partials.items()}
        self._replayed: dict[str, tuple[Any, str]] = {}
        self._warned: set[str] = set()
        self._loop = asyncio.get_running_loop()
        self._alarm_at = float("inf")
        self._lock = threading.Lock()
        self._closed = given.is_cleanup  # nothing follows an end

    @property
    def percentage(self) -> float:
        return self._filter.percentage

    def progress(
        self, done: float | None, total: float | None, stage: str | None, message: str | None, eta: float | None
    ) -> None:
        with self._lock:
            if self._closed:
                return
            for report in self._filter.report(time.monotonic(), done, total, stage, message, eta):
                self._record_progress(report)
            self._set_alarm()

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
        fingerprint = digest(value)
        with self._lock:
            if self._closed:
                return
            _, just_replayed = self._replayed.pop(key, (None, None))
            earlier = self._to_replay.get(digest(key))
            if earlier and earlier[0] == fingerprint:
                just_replayed = earlier.popleft()
            if fingerprint == just_replayed:
                self._replayed[key] = value, fingerprint
            else:
                self._record_partial(key, value, fingerprint)

    def forget_partial(self, key: str) -> None:
        """Text has taken its place, so the same value again is news."""
        with self._lock:
            self._latest.pop(digest(key), None)
            self._to_replay.pop(digest(key), None)
            self._replayed.pop(key, None)

    def text(self, key: str, offset: int, text: str) -> None:
        """Never dropped for want of room: `check_room` has refused further writes by then."""
        with self._lock:
            self._events_left -= 1
            self._record("job.text", {"key": key, "offset": offset, "text": text, "subject": f"{digest(key)} {offset}"})

    def check_room(self, hint: str) -> None:
        if self._events_left <= 0:
            raise limit_exceeded("events_per_job", self._limits.events_per_job, "The job has too many events", hint)

    def log(self, level: str, message: str) -> None:
        if level not in LOG_LEVELS:
            raise ValueError(f"A log level is one of {', '.join(LOG_LEVELS)}; got {level!r}.")
        self.say("system.log", level=level, message=message)

    def say(self, event_type: str, **texts: object) -> None:
        with self._lock:
            if not self._closed:
                self._record_if_room(event_type, {name: self.redactor.text(text) for name, text in texts.items()})

    def close(self, *, completed: bool = False) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            for report in self._filter.flush(time.monotonic()):
                self._record_progress(report)
            # A re-run that ends on an older value than an earlier run reached must have the last word.
            for key, (value, fingerprint) in self._replayed.items() if completed else ():
                with suppress(JobError):
                    self._record_partial(key, value, fingerprint)

    def _record_partial(self, key: str, value: Any, fingerprint: str) -> None:
        key_digest = digest(key)
        if self._latest.get(key_digest) == fingerprint:
            return
        self.check_room("Send fewer, larger partial results.")
        self._latest[key_digest] = fingerprint
        self._to_replay.pop(key_digest, None)
        self._record_if_room("job.partial", {"key": key, "data": value, "subject": f"{key_digest} {fingerprint}"})

    def _record_progress(self, report: Report) -> None:
        fields: Json = {"percentage": report.percentage, "stage": self.redactor.text(report.stage)}
        if report.message is not None:
            fields["message"] = self.redactor.text(report.message)
        if report.eta is not None and 0 <= report.eta < LONGEST_ETA:
            fields["etaSeconds"] = round(report.eta)
        self._record_if_room("job.progress", fields)

    def _record_if_room(self, event_type: str, fields: Json) -> None:
        if self._events_left > 0:
            self._events_left -= 1
            self._record(event_type, fields if event_type == "job.partial" else fitted(fields, self._limits))

    def _set_alarm(self) -> None:
        """A report that is held back must be recorded even if no other follows it."""
        if (due_at := self._filter.due_at()) < self._alarm_at:
            self._alarm_at = due_at
            with suppress(RuntimeError):  # the loop has closed under a thread that was left behind
                self._loop.call_soon_threadsafe(self._loop.call_later, due_at - time.monotonic(), self._ring, due_at)

    def _ring(self, due_at: float) -> None:
        with self._lock:
            if self._closed or due_at != self._alarm_at:
                return
            self._alarm_at = float("inf")
            if self._filter.due_at() <= due_at:
                for report in self._filter.flush(time.monotonic()):
                    self._record_progress(report)
            self._set_alarm()
