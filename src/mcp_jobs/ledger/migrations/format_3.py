"""Format 3: steps, answers and files leave the payloads and the row for tables of their own.

`rewrite` runs after the statements, in the same transaction. It uses no code of the ledger's, which may change.
"""

import hashlib
import json
import re
from collections import defaultdict
from typing import Any

from mcp_jobs.ledger.database import Row, Transaction

STATEMENTS = (
    "INSERT INTO format_writers VALUES (3, 3)",
    "DROP INDEX jobs_by_twin",
    "ALTER TABLE jobs RENAME COLUMN twin TO dedupe_key",
    "ALTER TABLE jobs RENAME COLUMN notes TO state",
    "CREATE INDEX jobs_by_dedupe_key ON jobs (dedupe_key) WHERE dedupe_key IS NOT NULL",
    "CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL AND ended_at IS NULL",
    # An old process may not have noticed the new format yet. A new fence refuses the steps that it stores.
    "UPDATE jobs SET fence = fence + 1 WHERE worker IS NOT NULL",
    "DELETE FROM processes",
    "ALTER TABLE processes RENAME COLUMN report TO facts",
    # The number of the attempt that an event ended, if it ended one.
    "ALTER TABLE events ADD COLUMN ends_attempt BIGINT",
    # Where each server keeps its files, if not in the default place. See `ledger/file_holds.py`.
    "CREATE TABLE stores (server TEXT PRIMARY KEY, place TEXT NOT NULL)",
    "ALTER TABLE jobs ADD COLUMN priority BIGINT NOT NULL DEFAULT 0",
    "DROP INDEX jobs_queued",
    "CREATE INDEX jobs_queued ON jobs (server, lane, priority DESC, queued_at, number) WHERE lane IS NOT NULL",
    """CREATE TABLE pauses (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool)
    )""",
    # See `ledger/schedules.py`.
    "ALTER TABLE schedules ADD COLUMN keeper TEXT DEFAULT ''",
    # See `ledger/journal.py`.
    """CREATE TABLE journal (
        job BIGINT NOT NULL,
        position BIGINT NOT NULL,
        kind TEXT NOT NULL,
        ending TEXT NOT NULL,
        call TEXT NOT NULL,
        ordering TEXT,
        traces BYTEA,
        value BYTEA NOT NULL,
        repair BYTEA NOT NULL,
        PRIMARY KEY (job, position)
    )""",
    # See `ledger/environments.py`.
    "CREATE TABLE environment_rules (server TEXT PRIMARY KEY, salt TEXT NOT NULL, ignored TEXT NOT NULL)",
    """CREATE TABLE environments (
        server TEXT NOT NULL,
        id TEXT NOT NULL,
        variables TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, id)
    )""",
    # See `ledger/files.py`.
    """CREATE TABLE files (
        job BIGINT NOT NULL,
        role TEXT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        slot TEXT NOT NULL,
        file TEXT NOT NULL,
        PRIMARY KEY (job, role, key)
    )""",
    "CREATE INDEX files_by_slot ON files (slot)",
)

JOBS_AT_ONCE = 200
FILES_SHOWN = 30
STEERING_SHOWN = 300

Json = dict[str, Any]

_JOBS = """
    SELECT number, id, root, lane, worker, ended_at, snapshot, state FROM jobs
    WHERE number > $1 ORDER BY number LIMIT $2"""
_WITH_STEPS = """
    SELECT DISTINCT job FROM payloads WHERE job = ANY($1) AND part = 0 AND (name LIKE 'step:%' OR name LIKE 'wait:%')"""
_OF_STEPS = "job = $1 AND (name LIKE 'step:%' OR name LIKE 'traces:%' OR name LIKE 'wait:%')"
_ENDINGS = "'job.retrying', 'job.input_required', 'job.suspended', 'job.completed', 'job.failed', 'job.canceled'"
_EVENTS = f"""
    SELECT job, sequence, type, body FROM events WHERE job = ANY($1) AND (
        type IN ({_ENDINGS}, 'job.resumed', 'system.log', 'system.warning')
        OR (type = 'job.partial' AND subject IS NULL)
    ) ORDER BY job, sequence"""
_ONE_EVENT = "WHERE job = $1 AND sequence = $2"
_RAISED = re.compile(r"\n(?: +\| )?([^\s|+].*)")  # a line that is not indented, but for a group's margin
_OF_A_CHILD = re.compile(r".*@[a-z2-7]{8}(\.\d+)?", re.DOTALL)  # the key under which a root shows its question


async def rewrite(tx: Transaction) -> None:
    after = 0
    while jobs := await tx.fetch(_JOBS, after, JOBS_AT_ONCE):
        after, numbers = jobs[-1][0], [job[0] for job in jobs]
        with_steps = {number for (number,) in await tx.fetch(_WITH_STEPS, numbers)}
        events: dict[int, list[Row]] = defaultdict(list)
        for number, *event in await tx.fetch(_EVENTS, numbers):
            events[number].append(event)
        rows: list[Row] = []
        ends: list[Row] = []
        subjects: list[Row] = []
        for number, job_id, root, lane, worker, ended_at, stored_snapshot, stored_state in jobs:
            snapshot, state = json.loads(stored_snapshot), json.loads(stored_state)
            await _move_into_journal(tx, number, state, has_steps=number in with_steps, answered_at=ended_at or tx.now)
            await _move_files(tx, number, snapshot, state)
            await _note_cause(tx, number, root or job_id, job_id, snapshot, state)
            _update_state(snapshot, state)
            if "has_steps" in state or ended_at is None:
                await _note_steering(tx, number, state)
            if lane or (snapshot, state) != (
                json.loads(stored_snapshot),
                json.loads(stored_state),
            ):
                rows.append((number, lane and _lane_name(lane), json.dumps(snapshot), _compact(state)))
            ends += _ends_of_attempts(number, events[number], snapshot["attempt"] - bool(worker and not ended_at))
            subjects += _subjects(number, events[number])
        await tx.execute_many("UPDATE jobs SET lane = $2, snapshot = $3, state = $4 WHERE number = $1", rows)
        await tx.execute_many(f"UPDATE events SET ends_attempt = $3 {_ONE_EVENT}", ends)
        await tx.execute_many(f"UPDATE events SET subject = $3 {_ONE_EVENT}", subjects)


async def _move_into_journal(tx: Transaction, job: int, state: Json, *, has_steps: bool, answered_at: float) -> None:
    """Steps are numbered by their ends. No entry gets a place in the order, as the old formats did not record one."""
    parts = defaultdict(list)
    if has_steps:
        for name, data in await tx.fetch(f"SELECT name, data FROM payloads WHERE {_OF_STEPS} ORDER BY name, part", job):
            parts[name].append(data)
        await tx.execute(f"DELETE FROM payloads WHERE {_OF_STEPS}", job)
    payloads = {name: b"".join(data) for name, data in parts.items()}
    entries: list[tuple[float, str, str, list[Any], bytes | None, bytes]] = []
    begun: list[Row] = []
    for name, payload in payloads.items():
        prefix, _, rest = name.partition(":")
        if prefix == "step":
            head, _, value = payload.partition(b"\n")
            call = json.loads(head)
            kind = "cleanup" if rest.endswith(":cleanup") else "wait" if f"wait:{rest}" in payloads else "step"
            entries.append((call[2], kind, "finished", call, payloads.get(f"traces:{rest}"), value))
            if kind != "cleanup":
                state["has_steps"] = True
        elif (
            prefix == "wait"
        ):  # one that had failed fails again by itself, as its time or its children have not changed
            fields = {field: value for field, value in json.loads(payload).items() if field != "error"}
            begun.append((job, name, 0, json.dumps(fields).encode()))
    for key, answer in list(state.get("answers", {}).items()):
        if "value" in answer and not (state.get("asked_in_place") and key == f"question-{state['asked_in_place']}"):
            traces = json.dumps({"questions": [key], **({"by_app": True} if "by_app" in answer else {})}).encode()
            call, value = [f"ask:{key}", answered_at, answered_at], json.dumps({key: answer}).encode()
            entries.append((0, "answer", "finished", call, traces, value))
            if not any(key in keys for keys in state.get("suspension", {}).get("answers", ())):
                del state["answers"][key]
                state["passed_down"] = [*state.get("passed_down", [])[-100:], key]
    rows = []
    for position, (_, kind, ending, call, its_traces, stored) in enumerate(
        sorted(entries, key=lambda each: each[0]), 1
    ):
        value, newline, repair = stored.partition(b"\n")
        rows.append((job, position, kind, ending, json.dumps(call), its_traces, value, newline + repair))
    await tx.execute_many("INSERT INTO payloads (job, name, part, data) VALUES ($1, $2, $3, $4)", begun)
    columns = "job, position, kind, ending, call, traces, value, repair"
    await tx.execute_many(f"INSERT INTO journal ({columns}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", rows)


async def _move_files(tx: Transaction, job: int, snapshot: Json, state: Json) -> None:
    if "files" not in state:
        return
    counted: list[tuple[str, str, Json]] = [("attached", name, file) for name, file in state.pop("files").items()]
    counted += [("input", key, file) for key, file in state.pop("inputs", {}).items()]
    linked = {file["slot"]: file for file in state.pop("unlisted", ())}
    listed = [*counted, *(("linked", *each) for each in linked.items())]
    rows = [(job, role, key, place, file["slot"], json.dumps(file)) for place, (role, key, file) in enumerate(listed)]
    await tx.execute_many("INSERT INTO files VALUES ($1, $2, $3, $4, $5, $6)", rows)
    state["file_totals"] = [len(counted), sum(file["size"] for _, _, file in counted)]
    if len(shown := snapshot.get("files", ())) > FILES_SHOWN:
        snapshot.update(files=shown[:FILES_SHOWN], moreFiles=len(shown) - FILES_SHOWN)


async def _note_cause(tx: Transaction, job: int, root: str, job_id: str, snapshot: Json, state: Json) -> None:
    if snapshot.get("error", {}).get("code") != "internal_error":
        return
    parts = await tx.fetch("SELECT data FROM payloads WHERE job = $1 AND name = 'traceback' ORDER BY part", job)
    traceback = b"".join(data for (data,) in parts).decode()
    if raised := _RAISED.search(traceback.rpartition('  File "')[2]):
        state["cause"] = {"exception": raised[1][:1000]}
    if raised and "JobError: internal_error" in raised[1]:
        failed = """
            SELECT id FROM jobs WHERE server = (SELECT server FROM jobs WHERE number = $1) AND server <> ''
                AND status = 'failed' AND root = $2 AND parent = $3 ORDER BY number LIMIT 1"""
        for (child,) in await tx.fetch(failed, job, root, job_id):
            state["cause"]["child"] = child


async def _note_steering(tx: Transaction, job: int, state: Json) -> None:
    unread = "SELECT position, data FROM messages WHERE job = $1 AND key = 'steering' AND passed_over = 0"
    if texts := await tx.fetch(f"{unread} ORDER BY position", job):
        traces = await tx.fetch("SELECT traces FROM journal WHERE job = $1 AND traces IS NOT NULL", job)
        read = max((json.loads(each).get("steered", 0) for (each,) in traces), default=0)
        state["steering"] = [[place, json.loads(text)[:STEERING_SHOWN]] for place, text in texts if place > read]


def _update_state(snapshot: Json, state: Json) -> None:
    if "losses" in state:  # format 1 counted only losses
        state.setdefault("strikes", state["losses"])
    if "questions" in state and "suspension" not in state and "lease_until" not in state:  # format 1 had no other wait
        state["suspension"] = {"answers": [list(state["questions"])]}
    if "suspension" in state:
        state["has_waited"] = True
    if "passed_down" in state:
        state["settled"] = state.pop("passed_down")
    if "wake_at" in state and (found := re.fullmatch(r"(.*) \(runs again at \S+\)", snapshot.get("message", ""), re.S)):
        state["pause"] = found[1]
    if maps := [tally for tally in state.get("maps", {}).values() if "failed" not in tally]:
        snapshot.update(done=sum(tally["done"] for tally in maps), total=sum(tally["total"] for tally in maps))


def _lane_name(name: str) -> str:
    """Format 1's names had no digest in front, and four fields. Format 2's had six."""
    fields = [*json.loads(name[name.index("[") :]), "", "", ""][:7]
    return hashlib.sha256(json.dumps(fields[1:]).encode()).hexdigest()[:16] + json.dumps(fields)


def _ends_of_attempts(job: int, events: list[Row], attempts_over: int) -> list[Row]:
    """No handler ran for a partial answer, nor when a child's question came to a suspended root or left it."""
    ends, previous, shows_a_child = [], "", False
    for sequence, event_type, body in events:
        if f"'{event_type}'" in _ENDINGS:
            child_is_answered = shows_a_child and event_type == "job.suspended"
            shows_a_child = event_type == "job.input_required" and all(
                map(_OF_A_CHILD.fullmatch, json.loads(body)["questions"])
            )
            if not (shows_a_child or child_is_answered or event_type == previous == "job.input_required"):
                ends.append(sequence)
        if f"'{event_type}'" in _ENDINGS or event_type == "job.resumed":
            previous = event_type
    return [(job, sequence, attempt) for attempt, sequence in enumerate(ends[:attempts_over], 1)]


def _subjects(job: int, events: list[Row]) -> list[Row]:
    """A subject lets a later attempt know what was reported, without reading the event."""
    subjects: list[Row] = []
    for sequence, event_type, body in events:
        if event_type == "job.partial":
            event = json.loads(body)
            subjects.append((job, sequence, f"{_digest(event['key'])} {_digest(event['data'])}"))
        elif event_type.startswith("system."):
            event = json.loads(body)
            subjects.append(
                (job, sequence, _digest(event_type, event.get("level", event.get("code")), event["message"]))
            )
    return subjects


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _compact(state: Json) -> str:
    return json.dumps(state, separators=(",", ":"))
