"""Decides for each message of the host whether it is ours or the wrapped server's."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from typing import Any

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult
from mcp.types import SERVER_INFO_META_KEY
from pydantic import BaseModel

from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.wire import META_IDEMPOTENCY_KEY, Json
from mcp_jobs.server import extension
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.streams import notifications
from mcp_jobs.server.streams.connections import note_request
from mcp_jobs.server.tasks.creation import task_for, wants_task
from mcp_jobs.server.tools import calls as job_calls
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS
from mcp_jobs.server.view_context import ViewContext, is_modern
from mcp_jobs.server.widget.page import BUILT_IN_URI
from mcp_jobs.wrap import eras
from mcp_jobs.wrap.adoption import Adoption
from mcp_jobs.wrap.calls import Call, Calls
from mcp_jobs.wrap.eras import as_object
from mcp_jobs.wrap.host_link import HostLink
from mcp_jobs.wrap.process import ServerProcess
from mcp_jobs.wrap.rounds import CARRIERS, Rounds
from mcp_jobs.wrap.tools import Catalog, Traits, is_tool, tools_in

logger = logging.getLogger("mcp_jobs")

OUR_METHODS = ("jobs/", "tasks/", "events/", "ping")
ROOTS_PAUSE = 0.1  # for the server to ask for roots, or to act on them, before it gets a call that needs them


class Proxy:
    """The outermost middleware of a `JobServer` that has no tools of its own."""

    def __init__(self, views: ViewContext, host: HostLink, calls: Calls, catalog: Catalog, adoption: Adoption) -> None:
        self._views, self._host, self._calls, self._catalog, self._adoption = views, host, calls, catalog, adoption
        self._upstream, self._rounds = calls.upstream, Rounds(host)
        self._subscribed: set[str] = set()
        self._routes = {
            "initialize": self._greet,
            "server/discover": self._greet,
            "logging/setLevel": self._set_log_level,
            "tools/list": self._list_tools,
            "tools/call": self._call_tool,
            "resources/list": self._list_resources,
            "resources/templates/list": self._list_resources,
            "resources/read": self._read_resource,
            "resources/subscribe": self._subscribe,
            "resources/unsubscribe": self._subscribe,
            "subscriptions/listen": self._listen,
        }

    async def __call__(self, ctx: RequestContext, call_next: CallNext) -> HandlerResult:
        if ctx.request_id is None:
            await self._notified(ctx)
            return await call_next(ctx)
        if ctx.method == "initialize" or (is_modern(ctx) and not self._upstream.client):
            self._upstream.meet(eras.Client.of(ctx))
        if not self._upstream.client or ctx.method.startswith(OUR_METHODS):
            return await call_next(ctx)
        if ctx.method != "initialize":
            self._host.begin(None if is_modern(ctx) else ctx)
        note_request(ctx)
        if not is_modern(ctx):
            return await self._routes.get(ctx.method, self._pass_on)(ctx, call_next)
        try:
            with self._host.answering(ctx):
                result = await self._answer_modern(ctx, call_next)
        except MCPError as error:
            raise eras.modern_error(error) from None
        return eras.for_modern_host(ctx.method, result, self._upstream.process.info)

    async def _answer_modern(self, ctx: RequestContext, call_next: CallNext) -> Json:
        if resumed := self._rounds.resume(ctx):
            ctx, call = resumed
            if call:
                return await self._attend(ctx, call)
            await asyncio.sleep(ROOTS_PAUSE)
        elif self._host.missed_roots and ctx.method in CARRIERS:
            self._host.missed_roots = False
            await self._upstream.process.notify("notifications/roots/list_changed")
            await asyncio.wait([self._host.asking], timeout=ROOTS_PAUSE)
        return self._rounds.interrupt(ctx, None) or await self._routes.get(ctx.method, self._pass_on)(ctx, call_next)

    async def _notified(self, ctx: RequestContext) -> None:
        if ctx.method == "notifications/initialized" and not is_modern(ctx):
            self._host.begin(ctx)
        elif ctx.method != "notifications/cancelled" and self._upstream.client:  # the SDK cancels the request's task
            await self._upstream.process.notify(ctx.method, None if ctx.params is None else dict(ctx.params))

    async def _pass_on(self, ctx: RequestContext, _: CallNext, *, as_task: bool = False) -> Json:
        call = self._calls.begin(ctx.method, dict(ctx.params or {}), as_task=as_task)
        call.rounds_are_the_hosts = is_modern(ctx)
        return await self._attend(ctx, call)

    async def _attend(self, ctx: RequestContext, call: Call) -> Json:
        """The call's answer; or a job, if it is a tool's and takes long; or what the server asks meanwhile."""
        name = call.params.get("name")
        may_be_job = call.method == "tools/call" and is_tool(call.params) and name not in CONTROL_TOOLS
        try:
            if may_be_job and isinstance(call.params.get("arguments") or {}, dict):
                seconds = self._seconds_to_wait(ctx)
                if asking := await self._rounds.wait(ctx, call.answer, call, seconds):
                    return asking
                if not call.answer.done() and (
                    reply := await self._as_job(ctx, self._catalog.job_tool(str(name)), call)
                ):
                    return reply
            if asking := await self._rounds.wait(ctx, call.answer, call, None):
                return asking
        except asyncio.CancelledError:
            if not call.is_detached:
                call.answer.cancel()
            raise
        result = call.answer.result()
        return eras.for_legacy_host(result) if self._upstream.process.is_modern and not is_modern(ctx) else result

    def _seconds_to_wait(self, ctx: RequestContext) -> float:
        try:
            return job_calls.seconds_to_wait(self._views, ctx, self._catalog.settings.wait)
        except JobError:
            return self._catalog.settings.wait

    async def _as_job(self, ctx: RequestContext, tool: JobTool, call: Call) -> Json | None:
        """None if it cannot be one. The call is then no worse off than without us."""
        with notifications.answering(ctx):
            try:
                job = await self._adoption.start(ctx, tool, call)
            except JobError as error:
                logger.warning("A call of %s stays a plain one: %s", tool.name, error.message)
                return None
            if wants_task(ctx, tool):
                return await task_for(self._views, ctx, job)
            reply = _dumped(await job_calls.answer_call(self._views, ctx, job, 0))
        return reply if is_modern(ctx) else eras.for_legacy_host(reply)

    async def _ours(self, ctx: RequestContext, call_next: CallNext) -> Json:
        """A `job_wait` can carry what its job's call asks of the host."""
        if not is_modern(ctx):
            return _dumped(await call_next(ctx))
        answer = asyncio.ensure_future(call_next(ctx))
        try:
            is_wait = (ctx.params or {}).get("name") == "job_wait"
            if is_wait and (asking := await self._rounds.wait(ctx, answer, None, None)):
                return asking
            return eras.without_meta(_dumped(await answer), SERVER_INFO_META_KEY)
        finally:
            answer.cancel()

    async def _greet(self, ctx: RequestContext, call_next: CallNext) -> Json:
        result, process = await self._ours(ctx, call_next), await self._upstream.ready()
        result["capabilities"] = _capabilities(result["capabilities"], process)
        if process.instructions:
            result["instructions"] = process.instructions
        return result if is_modern(ctx) else result | {"serverInfo": process.info}

    async def _set_log_level(self, ctx: RequestContext, call_next: CallNext) -> Json:
        result = await self._ours(ctx, call_next)
        await self._upstream.set_log_level((ctx.params or {})["level"])
        return result

    async def _list_tools(self, ctx: RequestContext, call_next: CallNext) -> Json:
        has_tools = "tools" in (await self._upstream.ready()).capabilities
        page = await self._pass_on(ctx, call_next) if has_tools else {}
        tools = [self._catalog.listed(ctx, tool) if is_tool(tool) else tool for tool in tools_in(page)]
        if not page.get("nextCursor"):
            self._catalog.note_end_of_list()
            ours = (await self._ours(ctx, call_next))["tools"]
            tools += [tool for tool in ours if tool["name"] not in self._catalog.traits]
        return page | {"tools": tools}

    async def _call_tool(self, ctx: RequestContext, call_next: CallNext) -> Json:
        params, catalog = dict(ctx.params or {}), self._catalog
        await catalog.complete()
        if not is_tool(params):
            return await self._pass_on(ctx, call_next)
        name, arguments = params["name"], as_object(params.get("arguments"))
        if name in CONTROL_TOOLS:  # if the server has one of that name, only a job of ours can mean ours
            is_ours = name not in catalog.traits or await self._has_job(arguments.get("jobId"))
            return await (self._ours if is_ours else self._pass_on)(ctx, call_next)
        if await self._is_a_job_at_once(ctx, name, arguments):
            catalog.job_tool(name)
            return await self._ours(ctx, call_next)
        return await self._pass_on(ctx, call_next, as_task=catalog.traits.get(name, Traits()).needs_task)

    async def _is_a_job_at_once(self, ctx: RequestContext, name: str, arguments: Json) -> bool:
        """If the host asks for a task or gives a key, or the call repeats one that is a job."""
        if "requestState" in (params := ctx.params or {}) or "inputResponses" in params:
            return False
        if META_IDEMPOTENCY_KEY in (ctx.meta or {}) or (not is_modern(ctx) and params.get("task") is not None):
            return True
        if self._catalog.traits.get(name, Traits()).may_repeat:
            tool, caller = self._catalog.job_tool(name), self._views.owners.of(ctx)
            with suppress(JobError):
                return await self._views.api.would_join(tool.handler, tool.signature.prepare(arguments), caller)
        return False

    async def _has_job(self, job_id: object) -> bool:
        with suppress(JobError):
            return isinstance(job_id, str) and bool(await self._views.api.find(job_id, EVERYONE))
        return False

    async def _is_our_resource(self, uri: object) -> bool:
        if uri == BUILT_IN_URI:
            return self._catalog.settings.widget
        found = extension.job_resource(self._views, uri) if isinstance(uri, str) else None
        return found is not None and await self._has_job(found.job_id)

    async def _list_resources(self, ctx: RequestContext, call_next: CallNext) -> Json:
        has_resources = "resources" in (await self._upstream.ready()).capabilities
        return await (self._pass_on if has_resources else self._ours)(ctx, call_next)

    async def _read_resource(self, ctx: RequestContext, call_next: CallNext) -> Json:
        if await self._is_our_resource((ctx.params or {}).get("uri")):
            return await self._ours(ctx, call_next)
        return await self._list_resources(ctx, call_next)

    async def _subscribe(self, ctx: RequestContext, call_next: CallNext) -> Json:
        uri = (ctx.params or {}).get("uri")
        if is_modern(ctx) or not isinstance(uri, str) or await self._is_our_resource(uri):
            return await self._ours(ctx, call_next)
        if ctx.method == "resources/subscribe" and uri not in self._subscribed:
            await self._upstream.watch(uri)
            self._subscribed.add(uri)
        elif ctx.method == "resources/unsubscribe" and uri in self._subscribed:
            self._subscribed.remove(uri)
            self._upstream.unwatch(uri)
        return {}

    async def _listen(self, ctx: RequestContext, call_next: CallNext) -> Json:
        """Our own stream serves it, as the server's news is published on our bus."""
        uris = as_object((ctx.params or {}).get("notifications")).get("resourceSubscriptions")
        await self._upstream.ready()
        with ExitStack() as watching:
            for uri in uris if isinstance(uris, list) else ():
                if isinstance(uri, str) and not await self._is_our_resource(uri):
                    with suppress(MCPError):
                        await self._upstream.watch(uri)
                        watching.callback(self._upstream.unwatch, uri)
            return await self._ours(ctx, call_next)


def _dumped(result: Any) -> Json:
    if isinstance(result, BaseModel):
        return result.model_dump(by_alias=True, mode="json", exclude_none=True)
    return dict(result)


def _capabilities(ours: Json, process: ServerProcess) -> Json:
    """The server's, and what jobs add."""
    theirs = process.capabilities
    merged = {name: as_object(ours.get(name)) | as_object(theirs.get(name)) for name in {**ours, **theirs}}
    merged["resources"]["subscribe"] = True
    return merged if "prompts" in theirs else eras.without(merged, "prompts")
