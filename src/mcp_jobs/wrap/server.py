"""Puts the parts together, and ends them in order."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, cast

from mcp.server.runner import serve_dual_era_loop
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus

from mcp_jobs.handler.context import ContextServices
from mcp_jobs.handler.limits import Limits
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.job_tool import JobTool
from mcp_jobs.server.mount import MAX_WAIT
from mcp_jobs.server.sdk.job_server import JobServer, built_in_widget
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS
from mcp_jobs.server.tools.further_tools import FURTHER_TOOLS
from mcp_jobs.wrap.adoption import Adoption
from mcp_jobs.wrap.calls import Calls
from mcp_jobs.wrap.host_link import HostLink
from mcp_jobs.wrap.pipes import ErrorStream, Pipes
from mcp_jobs.wrap.proxy import Proxy
from mcp_jobs.wrap.settings import Settings
from mcp_jobs.wrap.tools import Catalog

TIME_TO_ANSWER = 0.5  # so that a host which is about to ask hears why the server did not start


class WrappingServer(JobServer):
    def __init__(self, settings: Settings) -> None:
        self._wrapping, self._bus = settings, InMemorySubscriptionBus()
        super().__init__(
            settings.name,
            ledger=settings.ledger,
            concurrency=Limits().unfinished_per_owner,  # the calls are under way already, so none may queue
            max_wait=max(MAX_WAIT, settings.wait),
            subscriptions=self._bus,
            lifespan=self._with_upstream,
            log_level="WARNING",
        )
        logging.basicConfig(format="mcp-jobs wrap: %(message)s", force=True)  # one line each, among the server's own
        logging.getLogger("mcp.client.stdio").disabled = True  # it logs a traceback for each stray line
        self._views.withheld.update(FURTHER_TOOLS)  # a wrapped job has no steps to keep, and reads no messages
        self._on_stdio = True
        self._failure: str | None = None

    async def serve(self, errors: ErrorStream) -> str | None:
        """Returns why the wrapped server could not be started, if so."""
        self._errors, self._pipes = errors, Pipes()
        for number in (signal.SIGINT, signal.SIGTERM):  # so that the lifespan ends, and the wrapped server with it
            signal.signal(number, lambda *_: self._pipes.end_input())
        core, lowlevel, pipes = self._mount.core, self._lowlevel_server, cast("Any", self._pipes)
        with core.under(replace(core.options, keeps_its_jobs=True)):
            async with lowlevel.lifespan(lowlevel) as state:
                async with stdio_server(pipes, pipes) as streams:
                    options = lowlevel.create_initialization_options()
                    await serve_dual_era_loop(lowlevel, *streams, lifespan_state=state, init_options=options)
                await self._host_has_left()
        await self._pipes.finish()
        return self._failure

    async def _host_has_left(self) -> None:
        self._host.end()
        runtime = self._mount.core.runtime
        if self._failure or not runtime.outliving:
            await runtime.begin_stop()
            return
        await self._adoption.settled()
        with suppress(LedgerError):
            if not await runtime.outliving.has_jobs():
                await self._calls.upstream.close()  # now, as the next launch's server may need what this one holds
        self._pipes.dismiss_relay()

    @asynccontextmanager
    async def _with_upstream(self, _: object) -> AsyncIterator[Json]:
        views = self._views
        self._host = HostLink(self._pipes, self._bus, lambda work: views.api.spawn(work))
        self._calls = calls = Calls(self._wrapping, self._host, self._errors)
        self._adoption = adoption = Adoption(views, calls)

        async def run(name: str, arguments: Json, job: ContextServices) -> Json:
            return await adoption.run(name, catalog.traits[name], arguments, job)

        catalog = Catalog(self._wrapping, calls.upstream, run, self._register)
        calls.on_tools_changed = catalog.forget
        self.middleware.insert(0, Proxy(views, self._host, calls, catalog, adoption))
        if self._wrapping.widget:
            self.add_resource(built_in_widget(self._mount.widget_meta))
        watching = asyncio.create_task(self._end_unless_it_starts())
        try:
            yield {}
        finally:
            watching.cancel()
            await calls.upstream.close()

    async def _end_unless_it_starts(self) -> None:
        if failure := await self._calls.upstream.first_start():
            self._failure = failure
            print(f"mcp-jobs wrap: {failure}", file=sys.stderr)
            await asyncio.sleep(TIME_TO_ANSWER)
            self._pipes.end_input()

    def _register(self, tool: JobTool) -> None:
        if tool.name not in CONTROL_TOOLS:
            self._mount.unlist(tool.name)
            self._mount.register(tool, (), lambda: None, lambda: None)
