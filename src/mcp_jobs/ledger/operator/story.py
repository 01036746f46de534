"""All that the ledger knows of one job, as JSON data for the operator."""

from typing import Any

from pydantic_core import from_json

from mcp_jobs.ledger import files, journal
from mcp_jobs.ledger.events import partials, webhooks
from mcp_jobs.ledger.operator import tree, waits
from mcp_jobs.ledger.operator.diagnosis import diagnosed, to_timestamp, without_nones
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.reads import LAST_NUMBER, Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.journal import Entry
from mcp_jobs.model.values.codec import json_of
from mcp_jobs.model.wire import Json, rfc3339

# How much an abridged story holds. Progress has its own share, or it would crowd out the logs.
PREVIEW = 1000  # bytes of a value
LATEST = 100  # steps, attempts and events
LATEST_PROGRESS = 20
LATEST_TEXTS = 10

_PROGRESS = "('job.progress', 'job.partial', 'job.text')"
_LATEST_EVENTS = "SELECT body FROM events WHERE job = $1 AND type {} ORDER BY sequence DESC LIMIT $2"
ENDS_OF_ATTEMPTS = "SELECT ends_attempt, body FROM events WHERE job = $1 AND ends_attempt IS NOT NULL ORDER BY sequence"
PREVIEWS = f"SELECT name, substr(data, 1, {PREVIEW + 1}) FROM payloads WHERE job = $1 AND part = 0 AND name < 'wait:'"


async def story(operator: Operator, row: JobRow, *, abridged: bool) -> Json:
    """Abridged, it is small whatever the job's size: values are the start of their JSON, and lists their latest."""
    reader = operator.reader(row.server)
    if abridged:
        payloads = {name: bytes(data) for name, data in await operator.database.fetch(PREVIEWS, row.number)}
        for name in payloads.keys() & {"traceback", "cleanup_failure"}:
            payloads[name] = await reader.payload(row, name)
        if "arguments" in payloads:
            payloads["arguments"] = tree.as_shown(payloads["arguments"])
        bodies = [
            body
            for types, limit in ((f"NOT IN {_PROGRESS}", LATEST), (f"IN {_PROGRESS}", LATEST_PROGRESS))
            for (body,) in await operator.database.fetch(_LATEST_EVENTS.format(types), row.number, limit)
        ]
    else:
        payloads, bodies = await reader.payloads(row), await reader.all_events(row)
    if row.is_wrapped_call:  # a wrapped server's error has no frames but our own
        payloads.pop("traceback", None)
    shown = slice(-LATEST if abridged else None, None)
    entries = await journal.read(operator.database, row.number, preview=PREVIEW + 1 if abridged else None)
    steps = journal.finished_steps(entries)
    [job] = await diagnosed(operator, [row])
    if job.pop("moreFiles", 0):
        job["files"] = (await files.whole_snapshot(operator.database, row))["files"]
    return {
        **job,
        **{name: _value(payloads[name], abridged) for name in ("arguments", "result") if name in payloads},
        **without_nones(
            texts=await _texts(reader, row, abridged) if row.has_text else None,
            children=await tree.children_of(operator, row),
            traceback=payloads.get("traceback", b"").decode() or None,
            cleanupFailure=payloads.get("cleanup_failure", b"").decode() or None,
        ),
        "ancestors": await tree.ancestors_of(operator, row),
        "openQuestions": waits.open_questions(row),
        "attempts": (await _attempts(operator, row))[shown],
        "stepCount": len(steps),
        "steps": [_step(step, abridged) for step in steps[shown]],
        "answers": [_step(entry, abridged) for entry in entries if entry.kind == "answer"][shown],
        "events": sorted(map(from_json, bodies), key=lambda event: event["sequence"]),
        "deliveries": await deliveries(operator, [row.server], row.id, limit=LATEST if abridged else LAST_NUMBER),
    }


async def deliveries(
    operator: Operator, servers: list[str], job_id: str | None = None, state: str | None = None, *, limit: int
) -> list[Json]:
    """The newest webhook deliveries."""
    found: list[webhooks.Delivery] = []
    for server in servers:
        found += await webhooks.deliveries(operator.reader(server), job_id=job_id, state=state, limit=limit)
    return [
        without_nones(
            id=delivery.id,
            url=delivery.url,
            owner=delivery.owner,
            subscriptionId=delivery.subscription_id,
            name=delivery.name,
            eventId=delivery.event_id,
            type=delivery.event_type,
            jobId=delivery.job_id,
            state=delivery.state,
            attempts=delivery.attempts,
            error=delivery.error,
            createdAt=to_timestamp(delivery.created_at),
            lastAttemptAt=to_timestamp(delivery.last_attempt_at),
            nextAttemptAt=to_timestamp(delivery.next_attempt_at),
        )
        for delivery in sorted(found, key=lambda delivery: -delivery.created_at)[:limit]
    ]


async def _texts(reader: Reads, row: JobRow, abridged: bool) -> dict[str, str]:
    return await (
        partials.ends_of_texts(reader, row, LATEST_TEXTS, PREVIEW) if abridged else partials.texts_of(reader, row)
    )


def _value(stored: bytes, abridged: bool) -> Any:
    if not abridged:
        return from_json(stored)
    return stored[:PREVIEW].decode(errors="ignore") + ("…" if len(stored) > PREVIEW else "")


def _step(step: Entry, abridged: bool) -> Json:
    return {
        "key": step.key,
        "startedAt": rfc3339(step.started_at),
        "endedAt": rfc3339(step.ended_at),
        "value": _value(json_of(step.value), abridged),
        **without_nones(byCleanup=step.kind == "cleanup" or None),
    }


async def _attempts(operator: Operator, row: JobRow) -> list[Json]:
    """How each attempt ended. One whose wait came just as it was being suspended has no event."""
    attempts: dict[int, Json] = {number: {"outcome": "suspended"} for number in range(1, row.attempt + 1)}
    for number, body in await operator.database.fetch(ENDS_OF_ATTEMPTS, row.number):
        event = from_json(body)
        outcome = event.get("code") or event["type"].removeprefix("job.")
        message = event["reason"] if outcome == "suspended" else event.get("message")
        attempts[number] = without_nones(outcome=outcome, message=message, endedAt=event["timestamp"])
    if row.worker and not row.ended:
        attempts[row.attempt] = {"outcome": "running"}
    return [{"attempt": number, **attempt} for number, attempt in attempts.items()]
