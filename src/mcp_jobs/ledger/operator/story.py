"""All that the ledger knows of one job, as JSON data for the operator."""

import json
import re
from typing import Any

from pydantic_core import from_json

from mcp_jobs.ledger import steps
from mcp_jobs.ledger.events import partials, webhooks
from mcp_jobs.ledger.operator import tree, waits
from mcp_jobs.ledger.operator.diagnosis import diagnosed
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.retry import retried_as
from mcp_jobs.ledger.operator.summary import to_timestamp, without_nones
from mcp_jobs.ledger.reads import LAST_NUMBER, Reads
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.events import END_TYPES
from mcp_jobs.model.wire import Json, rfc3339

# How much an abridged story holds. Progress has its own share, or it would crowd out the logs.
PREVIEW = 1000  # bytes of a value
LATEST = 100  # steps, attempts and events
LATEST_PROGRESS = 20
LATEST_TEXTS = 10

_PROGRESS = "('job.progress', 'job.partial', 'job.text')"
_LATEST_EVENTS = "SELECT body FROM events WHERE job = $1 AND type {} ORDER BY sequence DESC LIMIT $2"
TURNS = "SELECT type, body FROM events WHERE job = $1 AND type = ANY($2) ORDER BY sequence"
PREVIEWS = f"SELECT name, substr(data, 1, {PREVIEW + 1}) FROM payloads WHERE job = $1 AND part = 0"
_TURN_TYPES = ["job.retrying", "job.input_required", "job.suspended", "job.resumed", *END_TYPES]
_OF_A_CHILD = re.compile(r".*@[a-z2-7]{8}(\.\d+)?", re.DOTALL)  # the key under which a root shows its question


async def story(operator: Operator, row: JobRow, *, abridged: bool) -> Json:
    """Abridged, it is small whatever the job's size: values are the start of their JSON, and lists their latest."""
    reader = operator.reader(row.server)
    if abridged:
        payloads = {name: bytes(data) for name, data in await operator.database.fetch(PREVIEWS, row.number)}
        for name, data in payloads.items():
            if name in ("traceback", "cleanup_failure") or (name.startswith(steps.PREFIX) and b"\n" not in data):
                payloads[name] = await reader.payload(row, name)
        bodies = [
            body
            for types, limit in ((f"NOT IN {_PROGRESS}", LATEST), (f"IN {_PROGRESS}", LATEST_PROGRESS))
            for (body,) in await operator.database.fetch(_LATEST_EVENTS.format(types), row.number, limit)
        ]
    else:
        payloads, bodies = await reader.payloads(row), await reader.all_events(row)
    shown = slice(-LATEST if abridged else None, None)
    names = _step_names(payloads)
    retry = await retried_as(operator, row)
    [job] = await diagnosed(operator, [row])
    return {
        **job,
        **{name: _value(payloads[name], 0, abridged) for name in ("arguments", "result") if name in payloads},
        **without_nones(
            texts=await _texts(reader, row, abridged) if row.state.get("has_text") else None,
            retriedAs=retry and retry.id,
            children=await tree.children_of(operator, row),
            traceback=payloads.get("traceback", b"").decode() or None,
            cleanupFailure=payloads.get("cleanup_failure", b"").decode() or None,
        ),
        "ancestors": await tree.ancestors_of(operator, row),
        "openQuestions": waits.open_questions(row),
        "attempts": (await _attempts(operator, row))[shown],
        "stepCount": len(names),
        "steps": [_step(name, payloads[name], abridged) for name in names[shown]],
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


def _value(payload: bytes, start: int, abridged: bool) -> Any:
    if not abridged:
        return from_json(payload[start:])
    return payload[start:PREVIEW].decode(errors="ignore") + ("…" if len(payload) > PREVIEW else "")


def _head(payload: bytes) -> Any:
    return json.loads(payload[: payload.index(b"\n")])


def _step_names(payloads: dict[str, bytes]) -> list[str]:
    """In the order in which the steps finished."""
    return sorted((name for name in payloads if name.startswith(steps.PREFIX)), key=lambda n: _head(payloads[n])[2])


def _step(name: str, payload: bytes, abridged: bool) -> Json:
    key, started_at, ended_at = _head(payload)
    return {
        "key": key,
        "startedAt": rfc3339(started_at),
        "endedAt": rfc3339(ended_at),
        "value": _value(payload, payload.index(b"\n") + 1, abridged),
        **without_nones(byCleanup=name.endswith(steps.OF_CLEANUP) or None),
    }


async def _attempts(operator: Operator, row: JobRow) -> list[Json]:
    """How each run of the handler ended."""
    attempts: list[Json] = []
    previous, shows_a_child = "", False
    for event_type, body in await operator.database.fetch(TURNS, row.number, _TURN_TYPES):
        if event_type != "job.resumed":
            # No handler runs for a partial answer, nor when a child's question comes to a suspended root or leaves it.
            event, child_is_answered = from_json(body), shows_a_child and event_type == "job.suspended"
            shows_a_child = "questions" in event and all(map(_OF_A_CHILD.fullmatch, event["questions"]))
            if not (shows_a_child or child_is_answered or event_type == previous == "job.input_required"):
                outcome, message = event.get("code") or event_type.removeprefix("job."), event.get("message")
                if event_type == "job.suspended":
                    message = event["reason"]
                attempts.append(without_nones(outcome=outcome, message=message, endedAt=event["timestamp"]))
        previous = event_type
    attempts.append({"outcome": "running"})
    del attempts[row.attempt :]  # no run is under way, or the job ended between two
    return [{"attempt": number, **attempt} for number, attempt in enumerate(attempts, 1)]
