"""The one place that makes a `Start`: for a caller, a schedule, a parent and a retry.

It decides a new job's keys, and what the job inherits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, cast

from mcp_jobs.ledger import children
from mcp_jobs.ledger.record.changes import Kept, Start
from mcp_jobs.ledger.record.lines import map_line
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.ledger.record.state import JobState
from mcp_jobs.ledger.schedules import Schedule
from mcp_jobs.model.encoding import digest, is_anonymous, retry_key
from mcp_jobs.model.files import Source, slot_in
from mcp_jobs.model.policy import CLEANUP
from mcp_jobs.model.wire import new_id

_KEPT_BY_RETRY = (
    "fingerprint",
    "stamps",
    "terms",
    "caller",
    "folder",
    "exclusive",
    "links",
    "priority",
    "to_copy",
    "host_has_forms",
)
_KEPT_WITH_STEPS = ("mailbox_secret", "steering", "earlier_origins")


@dataclass(slots=True)
class Call:
    """A tool with its checked arguments, which is what every start begins from."""

    server: str
    owner: str
    tool: str
    payloads: dict[str, bytes]
    fingerprint: str
    deadline: float | None = None
    terms: Sequence[str] = ()
    exclusive: str | None = None
    to_copy: dict[str, Source] | None = None
    launch: str = ""
    secret_marks: dict[str, str] = field(default_factory=dict)
    """A MAC of the secret arguments under each of the server's keys, by the key's name. The newest key is first."""


def for_caller(
    call: Call,
    *,
    key: str | None = None,
    caller: Literal["stdio", "other"] | None = None,
    may_be_joined: bool = True,
    quota: int | None = None,
    folder: str = "",
    at: float | None = None,
    links: str | None = None,
    age: float | None = None,
    host_has_forms: bool = False,
    connection: str = "",
    awaits_reply: bool = False,
    environment: str = "",
    on_stdio: bool = False,
    priority: int = 0,
) -> Start:
    """`caller` says how an MCP call came, and is None for the app's own code. Only an MCP call joins another job.

    `environment` is the process's. The job is tied to it only `on_stdio`, as elsewhere a deploy may change it.
    `age` is for a call that is under way already.
    """
    start = _start_of(call)
    state = start.state
    if caller:
        state["caller"] = caller
    if folder:
        state["folder"] = folder
    if age is not None:
        state["adopted"], start.age = True, age
    if host_has_forms:
        state["host_has_forms"] = True
    if links:
        state["links"] = links
    if priority:
        state["priority"] = priority
    if call.secret_marks:
        state["secret_mark"] = next(iter(call.secret_marks.items()))
    if environment and on_stdio:
        state["environment"] = environment
    start.environment, start.callers_key = environment, key and digest(call.server, call.owner, call.tool, key)
    start.key = start.callers_key and key_in(state.get("environment", ""), start.callers_key)
    start.joins, start.at, start.quota = bool(caller) and key is None, at, quota
    if may_be_joined and at is None:  # a caller wants the job now, and must not join one that is for later
        start.dedupe_key = _dedupe_key(call.server, start, connection)
    if awaits_reply and start.dedupe_key:
        state["unanswered"] = True
    return start


def for_schedule(call: Call, schedule: Schedule) -> Start:
    """Every process makes this start, and its key lets only one of them create the job."""
    start = _start_of(call)
    start.key = digest("cron", call.server, call.tool, schedule.next_at, call.fingerprint)
    start.dedupe_key, start.joins, start.schedule = digest("cron", call.server, call.tool), True, schedule
    return start


def for_child(call: Call, parent: JobRow, wait: str, place: int, *, stands_in_line: bool) -> Start:
    """The child at `place` in the call or map `wait`."""
    start, above = _start_of(call), parent.state
    state, lineage = start.state, digest(parent.origin, wait, place, call.tool, call.fingerprint)
    start.key = children.key_of(parent.id, wait, place)
    start.line = map_line(parent.id, wait) if stands_in_line else None
    state.update({"wait": wait, "lineage": lineage, "ancestors": [*parent.ancestors, parent.id]})
    state.pop("launch", None)
    state.update(_only(above, ("folder", "environment", "launch", "host_has_forms", "priority")))
    if held := above.get("held_above", {}) | ({above["exclusive"]: parent.id} if "exclusive" in above else {}):
        state["held_above"] = held
    if root := parent.root_with_kept_results:
        state["kept_by"] = root
    if CLEANUP in call.terms:  # a cleanup undoes what the steps did, so a retry's child needs new step keys
        state["origin"] = start.key
    if secret := parent.mailbox_secret:
        state["mailbox_secret"] = digest(secret, lineage)
    if call.to_copy:  # a file that is in the store already is read where it is
        state["to_copy"] = {
            key: source for key, source in call.to_copy.items() if "path" in source or not slot_in(source["location"])
        }
    return start


def for_retry(
    row: JobRow,
    payloads: dict[str, bytes],
    kept: Kept,
    *,
    by_caller: bool = False,
    from_step: str | None = None,
    launch: str = "",
    environment: str = "",
) -> Start:
    """The start of a new job that retries `row`, with its arguments.

    `kept` is what the new job takes over. With `from_step`, only the steps that are kept have their old step keys.
    """
    state = _only(row.state, (*_KEPT_BY_RETRY, *(_KEPT_WITH_STEPS if kept.resumes else ())))
    state["retry_of"] = row.id
    if row.environment:
        state["environment"] = environment or row.environment
    if launch:
        state["launch"] = launch
    if kept.resumes:
        state["origin"] = row.origin
    if from_step is not None:
        state["redone_from"] = digest(from_step)
        last = max(kept.positions, default=0)
        earlier = [(min(position, last), origin) for position, origin in row.earlier_origins]
        state["origin"], state["earlier_origins"] = new_id("origin"), [*earlier, (last, row.origin)]
    elif kept.resumes:  # an answer that the old job had no time to read still holds, but a refusal does not
        state["answers"] = {
            key: given
            for key, given in row.answers.items()
            if "value" in given and not (by_caller and "by_app" in given)
        }
    start = Start(row.owner, row.tool, payloads, state, retry_key(row.id), deadline=row.state.get("time_allowed"))
    start.environment = environment
    start.dedupe_key, start.joins, start.retries = _dedupe_key(row.server, start), by_caller, kept
    return start


def _start_of(call: Call) -> Start:
    state = JobState(fingerprint=call.fingerprint)
    if "secrets" in call.payloads:
        state["has_secrets"] = True
    if call.terms:
        state["terms"] = [*call.terms]
    if call.exclusive is not None:
        state["exclusive"] = call.exclusive
    if call.launch:
        state["launch"] = call.launch
    if call.to_copy is not None:
        state["to_copy"] = call.to_copy
        if stamps := "".join(source.get("stamp", "") for source in call.to_copy.values()):
            state["stamps"] = digest(stamps)
    return Start(call.owner, call.tool, call.payloads, state, deadline=call.deadline, secret_marks=call.secret_marks)


def key_in(environment: str, callers_key: str) -> str:
    """An idempotency key as it is stored. Each environment has keys of its own."""
    return digest(callers_key, environment) if environment else callers_key


def arguments_of(state: JobState) -> str:
    """The same for two jobs of a tool whose arguments mean the same."""
    return state["fingerprint"] + state.get("secret_mark", ("", ""))[1] + state.get("stamps", "")


def _dedupe_key(server: str, start: Start, connection: str = "") -> str | None:
    """What a repeated call looks for. Only a lasting connection tells anonymous callers apart."""
    if is_anonymous(start.owner) and not connection:
        return None
    caller = start.owner + connection if is_anonymous(start.owner) else start.owner
    return digest(server, caller, start.tool, start.state.get("folder", ""), arguments_of(start.state))


def _only(state: Mapping[str, object], names: Sequence[str]) -> JobState:
    return cast("JobState", {name: state[name] for name in names if name in state})
