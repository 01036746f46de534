"""Lets the wrapped server's requests ride on those of a host of 2026."""

import asyncio
import secrets
from dataclasses import replace
from typing import Any, NamedTuple

from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.wrap import eras
from mcp_jobs.wrap.calls import Call
from mcp_jobs.wrap.host_link import REPLY_WAIT, HostLink

CARRIERS = ("tools/call", "prompts/get", "resources/read")


class _Parked(NamedTuple):
    params: Json
    keys: list[str]
    call: Call | None


class Rounds:
    def __init__(self, host: HostLink) -> None:
        self._host = host
        self._parked: dict[str, _Parked] = {}

    async def wait(
        self, ctx: RequestContext, work: asyncio.Future[Any], call: Call | None, seconds: float | None
    ) -> Json | None:
        """Wait for `work`. If the server asks something first, return the answer that puts that to the host."""
        loop = asyncio.get_running_loop()
        deadline = None if seconds is None else loop.time() + seconds
        while not work.done() and not (asking := self.interrupt(ctx, call)):
            if deadline is not None and loop.time() >= deadline:
                return None
            awaited = [work, self._host.asking] if ctx.method in CARRIERS else [work]
            await asyncio.wait(
                awaited, timeout=deadline and deadline - loop.time(), return_when=asyncio.FIRST_COMPLETED
            )
        return None if work.done() else asking

    def interrupt(self, ctx: RequestContext, call: Call | None) -> Json | None:
        """The call goes on in the server meanwhile."""
        if ctx.method not in CARRIERS or not (requests := self._host.carry()):
            return None
        state = secrets.token_urlsafe()
        self._parked[state] = _Parked(dict(ctx.params or {}), [*requests], call)
        asyncio.get_running_loop().call_later(REPLY_WAIT, self._parked.pop, state, None)
        return {"resultType": "input_required", "inputRequests": requests, "requestState": state}

    def resume(self, ctx: RequestContext) -> tuple[RequestContext, Call | None] | None:
        """If this repeats a request that we interrupted: that request, and its call."""
        params = ctx.params or {}
        if not isinstance(state := params.get("requestState"), str) or state not in self._parked:
            return None
        first, keys, call = self._parked.pop(state)
        self._host.settle(keys, eras.as_object(params.get("inputResponses")))
        if call:
            call.host_token = eras.as_object(params.get("_meta")).get("progressToken")
        return replace(ctx, params=first | {"_meta": params["_meta"]}), call
