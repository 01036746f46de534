"""`mcp-jobs answer`."""

import json
from typing import Annotated

import typer
from pydantic_core import from_json

from mcp_jobs.cli.operating.commands import JobId
from mcp_jobs.cli.operating.invocation import AsJson, Server, Where, check_encoding, operate
from mcp_jobs.ledger.operator import answers
from mcp_jobs.ledger.operator.diagnosis import summary
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import Json


def answer(
    job_id: JobId,
    key: Annotated[str, typer.Argument(metavar="KEY", help="The question's key, as `show` prints it.")],
    given: Annotated[str, typer.Argument(metavar="JSON", help="An object with the form's fields, or null to decline.")],
    ledger: Where = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Answer a job's question, or decline it.

    It answers a question of any kind. A running server then goes on with the job.
    """

    async def work(ledgers: Ledgers) -> Json:
        check_encoding("The key", key)
        operator, _ = await ledgers.find(job_id)
        return ledgers.named(summary(await answers.answer(operator, job_id, {key: _parsed(given)})))

    job = operate(ledger, server, work, as_json)
    verb = "declined" if _parsed(given) is None else "answered"
    typer.echo(json.dumps(job, indent=2) if as_json else f"The question is {verb}.")


def _parsed(given: str) -> object:
    try:
        return from_json(given.encode(errors="surrogateescape"), allow_inf_nan=False)
    except ValueError as error:
        hint = """Quote it for your shell, as in '{"ok": true}', or write null to decline."""
        raise JobError("invalid_arguments", f"The answer is not JSON: {error}.", hint) from None
