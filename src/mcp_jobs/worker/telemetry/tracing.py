"""OpenTelemetry spans for a job's start, its attempts and their steps. The trace context rides in the job's row.

A span holds ids, names and codes. It never holds an argument, a result, an owner or an exception's text,
as any of those may be a secret. Without a configured provider nothing is made.
"""

import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from opentelemetry import context, trace
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from mcp_jobs.handler.attempt import LONGEST_NAME, step_observer
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model import outcomes
from mcp_jobs.worker.telemetry import metrics

logger = logging.getLogger("mcp_jobs")

Carrier = dict[str, str]

FLUSH_MILLISECONDS = 2000

_OUTCOMES = {
    outcomes.Returned: "completed",
    outcomes.Failed: "failed",
    outcomes.Crashed: "internal_error",
    outcomes.TimedOut: "timeout",
    outcomes.Lost: "worker_lost",
    outcomes.Snoozed: "snoozed",
    outcomes.Suspending: "suspended",
    outcomes.HandedBack: "stopped",
}
_NO_PROVIDER = (trace.ProxyTracerProvider, trace.NoOpTracerProvider)
_tracer = trace.get_tracer("mcp_jobs")
_propagator = TraceContextTextMapPropagator()  # not the global one, which would also store the caller's baggage


def _tracing() -> bool:
    return not isinstance(trace.get_tracer_provider(), _NO_PROVIDER)


def attempts_are_observed() -> bool:
    return _tracing() or metrics.metering() or logger.isEnabledFor(logging.DEBUG)


def _current_carrier() -> Carrier:
    carrier: Carrier = {}
    _propagator.inject(carrier)
    return carrier


def carrier_for_child() -> Carrier:
    """The current attempt's span, from which a child job's attempts descend."""
    return _current_carrier() if _tracing() else {}


def _mark_failed(span: Span, error_type: str | None) -> None:
    if error_type:
        span.set_attribute("error.type", error_type[:LONGEST_NAME])
        span.set_status(StatusCode.ERROR)


@contextmanager
def _span(name: str, kind: SpanKind, attributes: dict[str, Any]) -> Iterator[Span]:
    with _tracer.start_as_current_span(
        name, kind=kind, attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield span
        except BaseException as error:
            _mark_failed(span, _error_type(error))
            raise


def _error_type(error: BaseException) -> str | None:
    """None for a cancel or a snooze, which are no faults."""
    return type(error).__qualname__ if isinstance(error, Exception) else None


def traced_start(write: Callable[[Start], Awaitable[JobRow]], start: Start) -> Awaitable[JobRow]:
    """`write(start)`, in a span from which all of the job's attempts will descend."""

    async def traced() -> JobRow:
        with _span(f"start {start.tool}", SpanKind.PRODUCER, {"mcp_jobs.tool": start.tool}) as span:
            start.trace_from(carrier := _current_carrier())
            row = await write(start)
            joined = row.trace != carrier
            span.set_attributes({"mcp_jobs.job.id": row.id, "mcp_jobs.joined": joined})
            if joined and (theirs := row.trace):
                span.add_link(trace.get_current_span(_propagator.extract(theirs)).get_span_context())
            return row

    return traced() if _tracing() else write(start)


class AttemptTrace:
    """One attempt or cleanup, as spans, a duration and debug lines."""

    def __init__(self, claim: JobRow) -> None:
        self._claim = claim
        self._began = time.monotonic()
        kind = "cleanup" if claim.ended else "attempt"
        self._attributes: dict[str, Any] = {
            "mcp_jobs.server": claim.server,
            "mcp_jobs.tool": claim.tool,
            "mcp_jobs.job.id": claim.id,
            "mcp_jobs.attempt": claim.attempt,
        }
        parent = _propagator.extract(claim.trace)
        links = []
        if claim.parent:
            self._attributes["mcp_jobs.parent.id"] = claim.parent
            links.append(trace.Link(trace.get_current_span(parent).get_span_context()))
        self._span = _tracer.start_span(f"{kind} {claim.tool}", parent, SpanKind.CONSUMER, self._attributes, links)

    def enter(self) -> None:
        """Make it current for the rest of the attempt's own task."""
        context.attach(trace.set_span_in_context(self._span))
        step_observer.set(self)

    def end(self, outcome: outcomes.Outcome) -> None:
        asks = isinstance(outcome, outcomes.Suspending) and outcome.questions
        name, claim = "input_required" if asks else _OUTCOMES[type(outcome)], self._claim
        self._span.set_attribute("mcp_jobs.outcome", name)
        if isinstance(outcome, outcomes.Failed):
            _mark_failed(self._span, outcome.error["code"])
        elif isinstance(outcome, outcomes.Crashed | outcomes.TimedOut | outcomes.Lost):
            _mark_failed(self._span, name)
        self._span.end()
        if not claim.ended:
            metrics.record_attempt(claim, name, time.monotonic() - self._began)

    @contextmanager
    def step(self, key: str) -> Iterator[None]:
        self._log_step(key)
        with _span(f"step {key}", SpanKind.INTERNAL, self._attributes | {"mcp_jobs.step.key": key}):
            yield

    def add_step(self, key: str, began: int, ended: int, error_type: str | None) -> None:
        """A step that ran in the isolated process."""
        self._log_step(key)
        attributes = self._attributes | {"mcp_jobs.step.key": key}
        parent = trace.set_span_in_context(self._span)
        span = _tracer.start_span(f"step {key}", parent, attributes=attributes, start_time=began)
        _mark_failed(span, error_type)
        span.end(ended)

    def _log_step(self, key: str) -> None:
        claim = self._claim
        logger.debug("%s (%s): step %r", claim.id, claim.tool, key, extra={"job_id": claim.id})


def hand_to_child() -> tuple[AttemptTrace | None, Carrier | None]:
    """The current attempt, if it is observed, and what its isolated process needs for `in_child`."""
    observer = step_observer.get()
    return (observer, _current_carrier()) if isinstance(observer, AttemptTrace) else (None, None)


class _Relay:
    """The parent makes the spans: the child may have no exporter, and may be killed before it could flush one."""

    def __init__(self, send: Callable[..., None]) -> None:
        self._send = send

    @contextmanager
    def step(self, key: str) -> Iterator[None]:
        began, error_type = time.time_ns(), None
        try:
            yield
        except BaseException as error:
            error_type = _error_type(error)
            raise
        finally:
            self._send(key, began, time.time_ns(), error_type)


@contextmanager
def in_child(carrier: Carrier | None, add_step: Callable[..., None]) -> Iterator[None]:
    """Carry an attempt on in its isolated process, which ends without running exit handlers."""
    if carrier is not None:
        context.attach(_propagator.extract(carrier))
        step_observer.set(_Relay(add_step))
    yield
    if flush := getattr(trace.get_tracer_provider(), "force_flush", None):
        flush(FLUSH_MILLISECONDS)
