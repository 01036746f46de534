"""The worker's side of `call` and `map`: it finds the tool, starts the children, and reads how they came out."""

import pickle
from collections.abc import Sequence

from mcp_jobs.handler.definition.spec import Handler, Signature
from mcp_jobs.handler.files import FinishCopying
from mcp_jobs.handler.waits.requests import Ends, FindTool, Look, StartChildren, defined_at
from mcp_jobs.ledger import children, waits
from mcp_jobs.ledger.record.changes import Spawn, Start
from mcp_jobs.ledger.record.lines import map_line
from mcp_jobs.ledger.record.row import JobRow, JobState
from mcp_jobs.model.callers import caller_of_key
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError, limit_exceeded, not_found
from mcp_jobs.model.files import slot_in
from mcp_jobs.model.outcomes import Returned
from mcp_jobs.model.snapshot import error_of
from mcp_jobs.model.waits import EXACT, Begun
from mcp_jobs.worker.isolated import shipping
from mcp_jobs.worker.loading import origin_of
from mcp_jobs.worker.requests.services import AttemptServices
from mcp_jobs.worker.starting import start_of
from mcp_jobs.worker.telemetry import tracing


async def find_tool(request: FindTool, attempt: AttemptServices) -> tuple[str, Signature | bytes]:
    handlers = attempt.settings.handlers
    found = [handler for handler in handlers.values() if _is_meant(request, handler)]
    if not found and (inner := getattr(request.fn, "__wrapped__", None)):  # a decorator stands above ours
        return await find_tool(FindTool.of(inner), attempt)
    if not found:
        name = request.name or getattr(request.fn, "__name__", request.defined_at and request.defined_at[1])
        hint = "Check its name, or declare it with @server.job(listed=False)."
        raise JobError("not_found", f"There is no job {name!r} to call.", hint)
    if len(found) > 1:
        names = " and ".join(handler.name for handler in found)
        raise JobError("conflict", f"That function is the handler of {names}.", "Give the name of the one to call.")
    [handler] = found
    if not handlers[attempt.claim.tool].isolated:
        return handler.name, handler.signature
    try:
        return handler.name, shipping.packed(handler.signature)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        message = f"An isolated job's process cannot import {handler.name}."
        raise JobError("not_found", message, "Define its handler at module level.") from error


def _is_meant(request: FindTool, handler: Handler) -> bool:
    if request.defined_at:
        return defined_at(handler.signature.fn) == request.defined_at
    return handler.name == request.name or handler.signature.fn == request.fn


async def start_children(request: StartChildren, attempt: AttemptServices) -> None:
    parent, limits, handler = attempt.claim, attempt.settings.limits, attempt.settings.handlers[request.tool]
    inherited = _inheritance(parent, request.id)
    if len(inherited["ancestors"]) > limits.depth:
        raise limit_exceeded("depth", limits.depth, "The job's tree would be too deep", "Call in a loop instead.")
    owner, origin, starts = caller_of_key(parent.owner), origin_of(parent), []
    for place, arguments in enumerate(request.arguments, request.first):
        start = start_of(handler, arguments, owner, attempt.settings, parent.state.get("launch", ""))
        start.key = children.key_of(parent.id, request.id, place)
        lineage = digest(origin, request.id, place, handler.name, arguments.fingerprint)
        start.state |= inherited | {"lineage": lineage}
        if handler.cleanup:  # which undoes what the steps did, so a retry needs new step keys
            start.state["origin"] = start.key
        if secret := parent.state.get("mailbox_secret"):
            start.state["mailbox_secret"] = digest(secret, lineage)
        if request.tally and "concurrency" in request.tally:
            start.line = map_line(parent.id, request.id)
        if to_copy := start.state.get("to_copy"):  # what is in the store already is read where it is
            start.state["to_copy"] = {
                key: each for key, each in to_copy.items() if "path" in each or not slot_in(each["location"])
            }
        starts.append(start)
    if root := inherited.get("kept_by"):
        await _take_kept_results(attempt, root, handler, starts)
    is_first, is_last = request.first == 0, request.first + len(starts) == request.total
    spawn = Spawn(parent, request.id, starts, limits.children)
    if is_first:
        spawn.reserves, spawn.tally = request.total, request.tally
    if is_first or is_last:
        begun = Begun(attempt.ledger.now(), fingerprint=request.fingerprint, is_whole=is_last)
        spawn.payloads = waits.to_payloads(request.id, begun)
    await attempt.ledger.write(spawn)
    if keys := [
        start.key for start in starts if any("path" in each for each in start.state.get("to_copy", {}).values())
    ]:
        await attempt.settings.serve_files(FinishCopying(keys), parent)  # the parent may then delete its local files


def _inheritance(parent: JobRow, wait: str) -> JobState:
    above = parent.state
    state = JobState(wait=wait, ancestors=[*above.get("ancestors", ()), parent.id])
    if "folder" in above:
        state["folder"] = above["folder"]
    if held := above.get("held_above", {}) | ({above["exclusive"]: parent.id} if "exclusive" in above else {}):
        state["held_above"] = held
    if root := parent.number if "retry_of" in above else above.get("kept_by"):
        state["kept_by"] = root
    if carrier := tracing.carrier_for_child():
        state["trace"] = carrier
    return state


async def _take_kept_results(attempt: AttemptServices, root: int, handler: Handler, starts: Sequence[Start]) -> None:
    kept = await children.kept(attempt.ledger.database, root, [start.state["lineage"] for start in starts])
    for start in starts:
        if payloads := kept.get(start.state["lineage"]):
            start.kept, start.line = (handler.policy, Returned(payloads, {})), None
            start.state.pop("to_copy", None)


async def ends_of(look: Look, parent: JobRow, attempt: AttemptServices) -> dict[str, Ends]:
    """Of the calls and maps that have come out, by the parent's row as it was just read."""
    database, tallies, ends = attempt.ledger.database, parent.state.get("maps", {}), {}
    keys = {wait: [children.key_of(parent.id, wait, 0)] for wait in look.calls}
    for wait, total in look.maps.items():
        if wait not in tallies:
            keys[wait] = [children.key_of(parent.id, wait, place) for place in range(total)]
        elif failed_id := tallies[wait].get("failed"):
            failed = await attempt.ledger.job(failed_id)
            error = error_of(failed.to_snapshot()) if failed else not_found(failed_id)
            ends[wait] = Ends((failed and failed.ended_at) or 0, error)
    rows = await children.ended(database, [key for each in keys.values() for key in each])
    broods = {wait: [rows[key] for key in each] for wait, each in keys.items() if all(key in rows for key in each)}
    most = attempt.settings.limits.result
    for wait, brood in list(broods.items()):
        if (size := sum(row.state.get("sizes", {}).get("result", 0) for row in brood)) > most:
            what, hint = f"The children's results take {size:,} bytes", "Keep bulk in files, and return their names."
            ends[wait] = Ends(_last_end(broods.pop(wait)), limit_exceeded("result", most, what, hint))
    completed = [row.number for brood in broods.values() for row in brood if row.status == "completed"]
    results = await children.payloads_of(database, completed, ["result", EXACT])
    for wait, brood in broods.items():
        outcomes = [
            results.get((row.number, EXACT)) or results.get((row.number, "result")) or error_of(row.to_snapshot())
            for row in brood
        ]
        ends[wait] = Ends(_last_end(brood), outcomes)
    return ends


def _last_end(brood: Sequence[JobRow]) -> float:
    return max(row.ended_at or 0 for row in brood)
