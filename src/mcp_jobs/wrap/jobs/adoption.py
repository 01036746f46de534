"""Makes a job of a call that is under way. The job's handler only waits for that call."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext, suppress
from typing import Any, cast
from weakref import WeakKeyDictionary

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.handler.context import ContextServices
from mcp_jobs.handler.definition.spec import Arguments
from mcp_jobs.model.basics import Json, digest
from mcp_jobs.model.errors import JobError, LedgerError, ProcessLost, in_words
from mcp_jobs.model.wire import ONLY_LABEL
from mcp_jobs.server.job_tool import JobTool, job_tool
from mcp_jobs.server.mount import Mount
from mcp_jobs.server.signature.labels import label_of, without_secrets
from mcp_jobs.server.signature.signature import ToolSignature
from mcp_jobs.wrap.calls import Call, NotStored
from mcp_jobs.wrap.catalog import Traits
from mcp_jobs.wrap.jobs.reporting import Reporting
from mcp_jobs.wrap.jobs.rounds import PassedOn, Rounds
from mcp_jobs.wrap.jobs.verbatim import payloads_of, readable
from mcp_jobs.wrap.messages import Message, as_list, as_object, at
from mcp_jobs.wrap.upstream import Death

RUNS_AGAIN = 3
CHECK_FIRST = "Check what the call had done before you repeat it."
ALL_MAY_BE_SECRET = {"additionalProperties": {"format": "password"}}  # for a tool that the server has not listed
OUTAGE_PAUSE, LONGEST_OUTAGE = 1.0, 600  # seconds, and how many such pauses


class Adoption:
    def __init__(self, mount: Mount, rounds: Rounds) -> None:
        self.calls: dict[str, Call] = {}
        """By the ids of their unfinished jobs."""
        self._mount, self._views, self._rounds = mount, mount.views, rounds
        self._starting = asyncio.Lock()
        self._tools: dict[str, tuple[Traits, JobTool]] = {}
        self.pictures: WeakKeyDictionary[Call, JobView | JobError] = WeakKeyDictionary()
        """Each call's job as it began, or why a call with a key has none."""

    async def adopt(self, call: Call) -> None:
        """Raises `NotStored`."""
        api, tool, arguments = self._views.api, self.tool_of(call), _as_stored(call)
        async with self._starting:  # the handler may begin before we know the job's id
            try:
                caller, age = self._views.owners.of(None), max(0, time.time() - call.began)
                job = await api.start(
                    tool.handler, arguments, caller, call.key, over_mcp=True, in_this_folder=True, age=age
                )
            except JobError as error:
                if call.key is None:
                    raise NotStored(in_words(error)) from error
                self.pictures[call] = error  # the call has not been made, and must not be without its key
                return
            self.pictures[call] = job
            if api.is_of_this_launch(job) and not job.ended and job.id not in self.calls:  # else its key named it
                call.job_id, self.calls[job.id] = job.id, call
                with suppress(JobError):
                    if job.status == "pending":
                        self.pictures[call] = await api.wait(job.id, caller, 1, lambda job: job.status != "pending")

    async def settled(self) -> None:
        """Return once no job is being started."""
        async with self._starting:
            pass

    async def until_ended(self, call: Call) -> None:
        if not call.job_id:
            return
        for _ in range(LONGEST_OUTAGE):
            try:
                await self._views.api.wait(call.job_id, self._views.owners.of(None), None, lambda job: job.ended)
            except LedgerError:
                await asyncio.sleep(OUTAGE_PAUSE)
                continue
            except JobError:  # someone has deleted it
                pass
            break
        call.cancel({})  # a job may be canceled before its handler has begun
        del self.calls[call.job_id]

    def tool_of(self, call: Call) -> JobTool:
        name, traits = call.name, call.traits
        if name not in self._tools or self._tools[name][0] != traits:
            summary = readable(traits.summary)
            tool = job_tool(self._run, name, summary, name, False, _AsSent, recover=0, dedupe=False)
            cast("_AsSent", tool.signature).wrap_output = traits.wraps_result
            self._tools[name] = traits, tool
            self._mount.unlist(name)
            self._mount.register(tool, (), lambda: None, lambda: None)
        return self._tools[name][1]

    async def _run(self, services: Any) -> Any:
        """The handler. It makes the call itself if the job came first, or if the server has died under it."""
        await self.settled()
        if (call := self.calls.get(services.job_id)) is None:
            raise JobError("worker_lost", "The server that had accepted the call has ended.", CHECK_FIRST)
        if not call.was_sent or call.is_to_be_repeated:
            call.is_to_be_repeated = False
            call.send()
        with self._reporting(call, services):
            try:
                reply = await self._rounds.last_reply(call, services)
            except PassedOn:
                await self._views.api.cancel(await self._views.api.find(call.job_id, self._views.owners.of(None)))
                await asyncio.Event().wait()  # for that cancel
                raise
        if not isinstance(reply, Death):
            return reply
        if call.traits.may_repeat and not call.was_passed_on:
            call.is_to_be_repeated = True
            raise ProcessLost(RUNS_AGAIN)
        raise JobError("worker_lost", readable(at(reply.data, "error", "message")), CHECK_FIRST)

    @contextmanager
    def _reporting(self, call: Call, services: ContextServices) -> Iterator[None]:
        call.job = job = Reporting(services)
        if call.latest_progress:
            job.progress(call.latest_progress)
        try:
            yield
        finally:
            call.job = None
            call.cancel({})


class _AsSent(ToolSignature):
    """Only the wrapped server judges arguments, and its answer is a tool's result already."""

    wrap_output = False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.context_parameter = "services"

    def bind(self, stored: Json) -> dict[str, Any]:
        return {}

    def context(self, services: Any) -> AbstractAsyncContextManager[object]:
        return nullcontext(services)

    def render(self, value: Message) -> dict[str, bytes]:
        return payloads_of(value, wraps_result=self.wrap_output)


def _as_stored(call: Call) -> Arguments:
    """Only the line that `job_list` shows. The digest leaves out secrets too, or they could be guessed from it."""
    schema = ALL_MAY_BE_SECRET if call.traits.input_schema is None else call.traits.input_schema
    try:
        shown = readable(_without_passwords(call.arguments, [schema], schema))
        return Arguments({ONLY_LABEL: label_of(shown)}, {}, digest(without_secrets(shown)))
    except (ValueError, RecursionError):
        return Arguments({ONLY_LABEL: ""}, {}, "")


def _without_passwords(value: Any, schemas: list[Any], root: Json) -> Any:
    """Without what any of `schemas` marks as a password."""
    schemas = _with_alternatives(schemas, root)
    if any(schema.get("format") == "password" or schema.get("writeOnly") is True for schema in schemas):
        return "…"
    if isinstance(value, list) and schemas:
        items = [item for schema in schemas for item in (schema.get("items"), *as_list(schema.get("prefixItems")))]
        return [_without_passwords(item, items, root) for item in value]
    if isinstance(value, dict) and schemas:
        return {name: _without_passwords(item, _of_field(name, schemas), root) for name, item in value.items()}
    return value


def _of_field(name: str, schemas: list[Json]) -> list[Any]:
    return [at(schema, "properties", name) or schema.get("additionalProperties") for schema in schemas]


def _with_alternatives(schemas: list[Any], root: Json) -> list[Json]:
    found: dict[int, Json] = {}
    while schemas:
        *schemas, schema = schemas
        if as_object(schema) and id(schema) not in found:
            found[id(schema)] = schema
            schemas += [arm for keyword in ("anyOf", "oneOf", "allOf") for arm in as_list(schema.get(keyword))]
            if isinstance(reference := schema.get("$ref"), str):
                schemas.append(at(root, *reference.split("/")[1:]))
    return [*found.values()]
