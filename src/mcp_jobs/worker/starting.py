"""Turns a handler and its arguments into the `Call` from which the ledger makes a start."""

from pydantic_core import to_json

from mcp_jobs.handler.definition.file_arguments import files_to_copy
from mcp_jobs.handler.definition.spec import Arguments, Handler
from mcp_jobs.handler.limits import check_size
from mcp_jobs.ledger.starts import Call
from mcp_jobs.model.callers import Caller
from mcp_jobs.worker.sealing import Sealer
from mcp_jobs.worker.settings import WorkerSettings


def call_of(
    handler: Handler,
    arguments: Arguments,
    owner: Caller,
    settings: WorkerSettings,
    launch: str = "",
    *,
    on_stdio: bool = False,
) -> Call:
    sealer = Sealer(settings.vault)
    arguments = sealer.seal_arguments(arguments, handler.signature)
    payloads = {"arguments": to_json(arguments.plain)}
    secret = to_json(arguments.secret) if arguments.secret else b""
    hint = "Send less at once, or a link to the data."
    check_size(settings.limits, "arguments", len(payloads["arguments"]) + len(secret), "The arguments", hint)
    call = Call(settings.server, owner.key, handler.name, payloads, arguments.fingerprint, handler.deadline)
    call.terms, call.launch = handler.terms_for(arguments), launch
    if secret:
        payloads["secrets"], call.secret_marks = settings.vault.seal(secret), settings.vault.marks(arguments.secret)
    if arguments.files:
        call.to_copy = sealer.to_copy(files_to_copy(arguments.files, on_stdio=on_stdio))
    if handler.exclusive:
        keywords = handler.signature.bind(arguments.plain | arguments.secret)
        call.exclusive = sealer.exclusive_key(handler.exclusive.key_for(keywords, owner))
    return call
