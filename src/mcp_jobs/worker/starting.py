"""A job that does not exist yet, as the ledger takes it: for a caller, a schedule or a parent."""

from pydantic_core import to_json

from mcp_jobs.handler.definition.file_arguments import files_to_copy
from mcp_jobs.handler.definition.spec import Arguments, Handler
from mcp_jobs.handler.limits import check_size
from mcp_jobs.ledger.record.changes import Start
from mcp_jobs.ledger.record.row import JobState
from mcp_jobs.model.callers import Caller
from mcp_jobs.worker.settings import WorkerSettings


def start_of(
    handler: Handler,
    arguments: Arguments,
    owner: Caller,
    settings: WorkerSettings,
    launch: str,
    *,
    on_stdio: bool = False,
) -> Start:
    payloads = {"arguments": to_json(arguments.plain)}
    secret = to_json(arguments.secret) if arguments.secret else b""
    hint = "Send less at once, or a link to the data."
    check_size(settings.limits, "arguments", len(payloads["arguments"]) + len(secret), "The arguments", hint)
    state = JobState(fingerprint=arguments.fingerprint)
    if secret:
        payloads["secrets"], state["has_secrets"] = settings.vault.seal(secret), True
    if terms := handler.terms_for(arguments):
        state["terms"] = terms
    if arguments.files:
        state["files"], state["to_copy"] = {}, files_to_copy(arguments.files, on_stdio=on_stdio)
    if launch:
        state["launch"] = launch
    if handler.exclusive:
        keywords = handler.signature.bind(arguments.plain | arguments.secret)
        state["exclusive"] = handler.exclusive.key_for(keywords, owner)
    return Start(owner.key, handler.name, payloads, state, deadline=handler.deadline)
