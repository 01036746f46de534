"""The worker's side of `call` and `map`: it finds the tool, starts the children, and reads how they came out."""

import asyncio
import pickle
from collections.abc import Sequence
from functools import partial

from mcp_jobs.handler.definition.spec import Handler, Signature
from mcp_jobs.handler.files import FinishCopying
from mcp_jobs.handler.waits.requests import Ends, FindTool, GiveUpChildren, Look, StartChildren, defined_at
from mcp_jobs.ledger import children, journal, starts
from mcp_jobs.ledger.record import parents
from mcp_jobs.ledger.record.changes import Spawn
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.callers import caller_of_key
from mcp_jobs.model.errors import JobError, limit_exceeded, not_found
from mcp_jobs.model.outcomes import SEALED
from mcp_jobs.model.snapshot import error_of
from mcp_jobs.model.waits import EXACT, Begun
from mcp_jobs.worker.isolated import shipping
from mcp_jobs.worker.requests.services import AttemptServices
from mcp_jobs.worker.sealing import with_inherited
from mcp_jobs.worker.starting import call_of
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
    if len(parent.ancestors) >= limits.depth:
        raise limit_exceeded("depth", limits.depth, "The job's tree would be too deep", "Call in a loop instead.")
    async with attempt.spawning:
        spawn = await _spawn_of(request, handler, attempt)
        await attempt.ledger.write(spawn)
    if keys := [start.key for start in spawn.children if start.copies_local_files]:
        # The parent may delete its local files once this returns.
        await attempt.settings.serve_files(FinishCopying(keys), parent, attempt.writer)


async def _spawn_of(request: StartChildren, handler: Handler, attempt: AttemptServices) -> Spawn:
    parent, owner = attempt.claim, caller_of_key(attempt.claim.owner)
    spawn = Spawn(parent, request.id, [], attempt.settings.limits.children)
    stands_in_line, carrier = "concurrency" in (request.tally or ()), tracing.carrier_for_child()
    for place, arguments in enumerate(request.arguments, request.first):
        call = call_of(handler, with_inherited(arguments, attempt.sealer.secrets), owner, attempt.settings)
        spawn.children.append(start := starts.for_child(call, parent, request.id, place, stands_in_line=stands_in_line))
        if carrier:
            start.trace_from(carrier)
    if root := parent.root_with_kept_results:
        kept = await children.kept(attempt.ledger.database, root, [start.lineage for start in spawn.children])
        for start in spawn.children:
            if payloads := kept.get(start.lineage):
                start.complete_with(handler.policy, payloads)
    is_first, is_last = request.first == 0, request.first + len(spawn.children) == request.total
    if is_first:
        spawn.reserves, spawn.tally = request.total, request.tally
    if is_first or is_last:
        begun = Begun(attempt.ledger.now(), fingerprint=request.fingerprint, is_whole=is_last)
        spawn.payloads = journal.begun_as_payloads(request.id, begun)
    return spawn


async def give_up(request: GiveUpChildren, attempt: AttemptServices) -> None:
    async with attempt.spawning:  # so that children which are being started are canceled too
        await asyncio.wrap_future(attempt.writer.write(partial(parents.give_up_children, wait=request.id)))


async def ends_of(look: Look, parent: JobRow, attempt: AttemptServices) -> dict[str, Ends]:
    """Of the calls and maps that have come out, by the parent's row as it was just read."""
    database, tallies, ends = attempt.ledger.database, parent.maps, {}
    keys = {wait: [children.key_of(parent.id, wait, 0)] for wait in look.calls}
    for wait, total in look.maps.items():
        if wait not in tallies:
            keys[wait] = [children.key_of(parent.id, wait, place) for place in range(total)]
        elif failed_id := tallies[wait].get("failed"):
            failed = await attempt.ledger.job(failed_id)
            error = error_of(failed.to_snapshot()) if failed else not_found(failed_id)
            ends[wait] = Ends((failed and failed.ended_at) or 0, error, failed_id)
    rows = await children.ended(database, [key for each in keys.values() for key in each])
    broods = {wait: [rows[key] for key in each] for wait, each in keys.items() if all(key in rows for key in each)}
    most = attempt.settings.limits.result
    for wait, brood in list(broods.items()):
        if (size := sum(row.result_sizes.get("result", 0) for row in brood)) > most:
            what, hint = f"The children's results take {size:,} bytes", "Keep bulk in files, and return their names."
            ends[wait] = Ends(_last_end(broods.pop(wait)), limit_exceeded("result", most, what, hint))
    completed = [row.number for brood in broods.values() for row in brood if row.status == "completed"]
    results = await children.payloads_of(database, completed, ["result", EXACT, SEALED])
    for (number, name), data in [*results.items()]:
        if name == SEALED:
            results.update({(number, inner): each for inner, each in attempt.sealer.open_result(data).items()})
    for wait, brood in broods.items():
        outcomes = [
            results.get((row.number, EXACT)) or results.get((row.number, "result")) or error_of(row.to_snapshot())
            for row in brood
        ]
        ends[wait] = Ends(_last_end(brood), outcomes, brood[0].id)
    return ends


def _last_end(brood: Sequence[JobRow]) -> float:
    return max(row.ended_at or 0 for row in brood)
