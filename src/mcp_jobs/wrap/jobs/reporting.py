"""What the server says during a call, as events and questions of that call's job."""

import asyncio
from contextlib import suppress
from typing import Any, cast

from mcp_jobs.handler.context import ContextServices
from mcp_jobs.model.basics import Json
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.events import LOG_LEVELS
from mcp_jobs.wrap.host import Host
from mcp_jobs.wrap.jobs.verbatim import readable
from mcp_jobs.wrap.messages import Message, Number


class Reporting:
    def __init__(self, services: ContextServices) -> None:
        self._services = services

    def progress(self, params: Json) -> None:
        done, total, message = params.get("progress"), params.get("total"), params.get("message")
        if isinstance(done, int | float | Number):
            with suppress(OverflowError, JobError):
                total = float(total) if isinstance(total, int | float | Number) else None
                self._services.progress(float(done), total, readable(message) if isinstance(message, str) else None)

    def log(self, params: Json) -> None:
        if params.get("level") in LOG_LEVELS:
            with suppress(ValueError, RecursionError):
                self._services.log(params["level"], readable(params.get("data")))

    async def ask(self, form: Message, host: Host) -> Message:
        """A host with forms gets it at once. It is the job's question too, and the first answer counts."""
        from_host: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        withdraw = host.ask(form, from_host.set_result) if host.client.has_forms else None
        try:
            if (answer := await self.elicit(form.params, from_host, has_forms=bool(withdraw))) is not None:
                return Message.of(id=None, result=answer)
            withdraw = withdraw or host.ask(form, from_host.set_result)
            return await asyncio.shield(from_host)
        finally:
            if withdraw:
                withdraw({"reason": "The question is no longer open."})

    async def elicit(self, params: Json, unless: asyncio.Future[Message], *, has_forms: bool) -> Json | None:
        """The answer that the job gets to this question. None if `unless` is done first, or it is no form of ours."""
        if not isinstance(params.get("requestedSchema"), dict):
            return None
        asking = asyncio.create_task(self._elicit(params, has_forms))
        try:
            await asyncio.wait(cast("list[asyncio.Future[Any]]", [asking, unless]), return_when=asyncio.FIRST_COMPLETED)
            return None if unless.done() or asking.cancelled() else asking.result()
        finally:
            asking.cancel()

    async def _elicit(self, params: Json, has_forms: bool) -> Json | None:
        with suppress(JobError, LookupError, TypeError, AttributeError, ValueError, RecursionError):
            message, schema = readable(str(params.get("message"))), readable(params["requestedSchema"])
            action, values = await self._services.elicit(message, schema, by="user" if has_forms else "caller")
            return {"action": action, **({} if values is None else {"content": values})}
        return None
