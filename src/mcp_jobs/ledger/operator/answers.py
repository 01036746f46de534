"""The operator answers a job's questions, of whichever kind."""

from collections.abc import Mapping
from functools import partial

from pydantic_core import to_json

from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record import suspensions
from mcp_jobs.ledger.record.changes import Update
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.errors import JobError

LARGEST_ANSWERS = 64 * 1024  # bytes; the server's own limit is not known here


async def answer(operator: Operator, job_id: str, answers: Mapping[str, object]) -> JobRow:
    """None declines. The job goes on once a server runs."""
    if len(to_json(answers)) > LARGEST_ANSWERS:
        raise JobError("invalid_arguments", f"An answer may take {LARGEST_ANSWERS:,} bytes.", "Answer more briefly.")
    row = await operator.find(job_id)
    return await operator.write(row.server, Update(job_id, partial(_answer, answers=answers)))


def _answer(row: JobRow, answers: Mapping[str, object]) -> None:
    """A caller may repeat an answer, but a person must hear that theirs came too late."""
    if row.ended:
        raise JobError("conflict", f"The job's status is {row.status}, so it takes no answer.")
    if settled := [key for key in answers if suspensions.is_settled(row, key)]:
        raise JobError("conflict", f"The question {settled[0]!r} has been settled already, and stays as it was.")
    suspensions.answer(row, answers, by="app")
