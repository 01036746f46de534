"""Messages for a job's `receive`: from the app's own code, and from whoever has a callback's URL."""

import hashlib
import secrets

from pydantic_core import to_json

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.secrets import sealer_of
from mcp_jobs.core.lifetime.core import Core
from mcp_jobs.handler.limits import check_size
from mcp_jobs.ledger.messages import STEERING
from mcp_jobs.ledger.record.changes import Send
from mcp_jobs.model.callbacks import parse_token
from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.secret_values import secrets_in
from mcp_jobs.model.values.codec import DECLARE_IT, encode_message, json_of


class Messages:
    def __init__(self, core: Core) -> None:
        self._core = core

    async def send(self, job: JobView, key: str, data: object) -> None:
        if not isinstance(key, str):
            raise TypeError(f"A message's key must be a string, not {type(key).__name__}.")
        if any(secrets_in(data)):
            raise JobError("invalid_arguments", "The message holds a secret.", "Give it to the job as an argument.")
        await self.deliver(job, digest(key), data)

    async def steer(self, job: JobView, text: str) -> None:
        """Send a text for `job.messages`. The same text twice arrives twice, where a repeated message arrives once."""
        if job.ended or job.cancel_requested:
            state = job.status if job.ended else "being canceled"
            raise JobError("conflict", f"The job is {state}, so it reads no more messages.")
        encoded = to_json(text.encode(errors="replace").decode())
        check_size(self._core.options.limits, "event", len(encoded), "The message", "Say it more briefly.")
        sealed = (await sealer_of(self._core.runtime, job._row)).seal_text(encoded)
        await self._core.runtime.ledger.write(Send(job.id, STEERING, sealed, secrets.token_hex(16)))

    async def addressee(self, token: str) -> tuple[JobView, str]:
        """The job that gave a callback's token out, and the digest of its key."""
        parsed = parse_token(token)
        row = parsed and await self._core.runtime.ledger.job_with_mailbox(parsed.mailbox)
        if not (parsed and row and parsed.is_from(row.mailbox_secret or "")):
            raise JobError("not_found", "No job has this callback URL.", "The job may have expired.")
        return JobView(row, EVERYONE), parsed.key

    async def deliver(self, job: JobView, key_digest: str, data: object) -> None:
        """Store a message, which is on disk when this returns. One that equals an earlier one is stored only once."""
        runtime = self._core.runtime
        try:
            encoded = encode_message(data)
        except ValueError as error:
            raise JobError("invalid_arguments", f"The message cannot be stored: {error}.", DECLARE_IT) from error
        check_size(runtime.options.limits, "event", len(json_of(encoded)), "The message", "Send less, or a link.")
        sealed = (await sealer_of(runtime, job._row)).seal(encoded)
        await runtime.ledger.write(Send(job.id, key_digest, sealed, hashlib.sha256(encoded).hexdigest()[:32]))
