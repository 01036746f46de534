"""The `job_*` tools: the path to a job that works in every host."""

import inspect
import re
from abc import abstractmethod
from functools import partial
from typing import Any, ClassVar

from mcp.types import CallToolResult, InputRequiredResult, Tool, ToolAnnotations
from pydantic import Field, ValidationError
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import from_json

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.callers import Caller
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import Status
from mcp_jobs.model.wire import ONLY_LABEL, Json, WireModel
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.files.resources import for_protocol, with_few_files
from mcp_jobs.server.signature.labels import label_of
from mcp_jobs.server.signature.schemas import INTEGER, OBJECT, STRING, or_error, record, snapshot_schema, without_true
from mcp_jobs.server.signature.signature import describe_invalid
from mcp_jobs.server.streams import notifications
from mcp_jobs.server.tools import calls, forms, notes, outlook, replies, results, retrying
from mcp_jobs.server.view_context import ViewContext, is_without_http

JOBS_PER_PAGE = 20  # under 11 kB: some hosts cut a longer answer
EVENTS_PER_POLL = 500
BYTES_PER_POLL = 512 * 1024

Context = RequestContext | None
Reply = CallToolResult | InputRequiredResult
_OBJECTS: Json = {"type": "array", "items": OBJECT}


class ControlTool(WireModel):
    """A tool's arguments, and what it does with them. The docstring is its description."""

    name: ClassVar[str]
    title: ClassVar[str]
    hints: ClassVar[Json] = {"readOnlyHint": True, "destructiveHint": False}
    visibility: ClassVar[Json] = {}
    gives_way: ClassVar[bool] = False
    """Whether an app may have a tool of this name, which then takes the place of ours."""

    @abstractmethod
    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> Reply: ...

    @classmethod
    def is_offered(cls, views: ViewContext) -> bool:
        return not (cls.gives_way and cls.name in views.withheld)

    @classmethod
    def output_schema(cls) -> Json:
        return snapshot_schema()

    @classmethod
    def describe(cls) -> Tool:
        schema = without_true(cls.model_json_schema())
        return Tool(
            name=cls.name,
            title=cls.title,
            description=" ".join(inspect.cleandoc(cls.__doc__ or "").split()),
            input_schema={name: value for name, value in schema.items() if name not in ("title", "description")},
            output_schema=or_error(cls.output_schema()),
            annotations=ToolAnnotations.model_validate({"idempotentHint": True, "openWorldHint": False, **cls.hints}),
            _meta={"openai/widgetAccessible": True, **cls.visibility},
        )


class JobWait(ControlTool):
    """Wait for a background job that another tool started, and get its status, then its result. Answers as soon as the
    job ends or asks a question. While it is still running, make the call given under `next`; never start the job
    again. If this call times out, repeat it with seconds=4.
    """

    name, title = "job_wait", "Wait for a job"

    job_id: str
    seconds: float | None = Field(None, ge=0, description="The longest to wait. By default, as long as allowed.")
    poll: int | None = Field(None, ge=0, le=2**53 - 1, description="Only counts the calls. Copy it from `next`.")
    after: int = Field(0, ge=0, le=2**53 - 1, description="Leaves out older `partials`. Copy it from `next`.")

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> Reply:
        job = await views.api.find(self.job_id, caller)
        longest = calls.longest_wait(views, ctx)
        seconds = longest if self.seconds is None else min(self.seconds, longest)
        until_settled = partial(calls.wait_for, views, ctx, seconds=seconds, poll=self.poll)
        match await (forms.wait(views, ctx, job, until_settled) if ctx and seconds else until_settled(job)):
            case InputRequiredResult() as form:
                return form
            case forms.Unshown(job, reason):
                views.wakes.note_told(ctx, job)
                return replies.snapshot_reply(job, (self.poll or 0) + 1, notes=[reason])
            case JobView() as settled:
                job = settled
        if not (results.can_be_read(job) and results.fits_inline(job, calls.inline_limit(views, ctx))):
            reply = await calls.status_reply(
                views, ctx, job, (self.poll or 0) + 1, self.seconds or None, partials_after=self.after
            )
            reply.is_error = results.is_error_result(job)
            return reply
        views.wakes.note_told(ctx, job)
        if results.has_blocks(job):
            return replies.blocks_reply(job, await results.read_whole(views.api, job), notes.of_end(views, job))
        result = from_json(await views.api.result(job))
        return replies.snapshot_reply(job, 0, extra={"result": result}, notes=notes.of_steering(job))


class JobResult(ControlTool):
    """Read the result of a job that has ended, a page at a time. The pages' `text`, joined, is the result's JSON."""

    name, title = "job_result", "Read a job's result"

    job_id: str
    page: int = 1
    partials: bool = Field(False, description="Read its partial results instead, in any state.")
    until: int | None = Field(None, ge=0, le=2**53 - 1, description="Copy it from `next`.")

    @classmethod
    def output_schema(cls) -> Json:
        return record(
            {"jobId": STRING, "page": INTEGER, "pages": INTEGER, "text": STRING}, next=OBJECT, content=_OBJECTS
        )

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job, api = await views.api.find(self.job_id, caller), views.api
        if self.partials:
            until = job.sequence if self.until is None else self.until  # so that all pages are of one moment
            page = results.page_of(await views.partials.as_json(job, until), self.page, calls.inline_limit(views, ctx))
            return replies.page_reply(job, self.page, page, "partial results", partials=True, until=until)
        if not job.ended:
            hint = f"Do not start it again: {replies.instruction(replies.call_to('job_wait', jobId=job.id))}."
            if not job.settled and views.wakes.note_told(ctx, job):
                hint = notes.WILL_WAKE
            error = JobError("not_ready", "The job has no result yet.", hint)
            return replies.error_reply(error, job, await notes.about(views, job))
        views.wakes.note_told(ctx, job)
        if not results.can_be_read(job):
            return replies.failure_reply(job, notes.of_end(views, job))
        page = await results.read_page(api, job, self.page, calls.inline_limit(views, ctx))
        if job.status != "completed" and self.page == page.pages == 1:
            return replies.failure_reply(job, notes.of_end(views, job), await results.read_whole(api, job))
        of = "result" if job.status == "completed" else "error"
        return replies.page_reply(job, self.page, page, of, notes.of_steering(job))


class JobCancel(ControlTool):
    """Cancel a background job. Safe to repeat. A job that has already ended stays as it is."""

    name, title = "job_cancel", "Cancel a job"
    hints: ClassVar[Json] = {"readOnlyHint": False, "destructiveHint": True}

    job_id: str

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job = await views.api.cancel(await views.api.find(self.job_id, caller))
        return await calls.status_reply(views, ctx, job, job.sequence)


class JobAnswer(ControlTool):
    """Answer the questions of a waiting job. Put them to the user first; do not make the answers up."""

    name, title = "job_answer", "Answer a job's question"
    hints: ClassVar[Json] = {"readOnlyHint": False, "destructiveHint": False}

    job_id: str
    answers: dict[str, dict[str, Any] | None] = Field(
        description="For each question's key, an object that fits its schema, or null to decline."
    )
    form_tokens: SkipJsonSchema[dict[str, str]] = Field(default_factory=dict)

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job = await views.api.find(self.job_id, caller)
        needed = {key: token for key, token in forms.form_tokens(job).items() if key in self.answers}
        is_from_widget = bool(needed) and needed.items() <= self.form_tokens.items()
        job = await views.api.answer(job, self.answers, by="user" if is_from_widget else "caller")
        return await calls.status_reply(views, ctx, job, job.sequence)


class JobList(ControlTool):
    """List this user's background jobs, newest first. Use it to find a job from an earlier conversation."""

    name, title = "job_list", "List jobs"

    status: Status | None = None
    cursor: str | None = Field(None, description="The `nextCursor` of the page before.")

    @classmethod
    def output_schema(cls) -> Json:
        return record({"jobs": _OBJECTS}, nextCursor=STRING, otherEnvironments=INTEGER, note=STRING)

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        jobs, more = await views.api.page(caller, self.status, self.cursor, JOBS_PER_PAGE)
        data: Json = {"jobs": [await self._listed(views, job) for job in jobs], **more}
        words = "Call job_wait with a jobId to follow that job or get its result." if jobs else "There are no jobs."
        if not self.cursor and (stranded := await views.api.stranded(caller)).variables:
            data |= {"otherEnvironments": stranded.jobs} if stranded.jobs else {}
            data["note"] = notes.of_stranded(stranded)
            words = words if jobs else "There are no jobs with this server's present settings."
        if caller.name is None:
            words = "This server does not know who is calling, so it lists no jobs. A job can be reached by its jobId."
        return replies.tool_reply(f"{words}\n{dumps(data)}", data)

    @staticmethod
    async def _listed(views: ViewContext, job: JobView) -> Json:
        """Of a tool that is gone, nothing says any more which arguments were resolved."""
        tool, stored = views.tools.get(job.tool), await views.api.arguments(job)
        label = stored[ONLY_LABEL] if ONLY_LABEL in stored else tool and label_of(tool.signature.from_caller(stored))
        note = {"note": notes.IS_STUCK} if not job.ended and await notes.obstacles(views, job) else {}
        return with_few_files(job.snapshot, 1) | ({"arguments": label} if label else {}) | note


class JobEvents(ControlTool):
    """For widgets and programs: a job's events past the sequence number `after`, waiting up to `seconds` for one.
    A model should call job_wait instead.
    """

    name, title = "job_events", "Read a job's events"
    visibility: ClassVar[Json] = {"ui": {"visibility": ["app"]}, "openai/visibility": "private"}

    job_id: str
    after: int = Field(0, ge=0)
    seconds: float = Field(0, ge=0)

    @classmethod
    def output_schema(cls) -> Json:
        fields = {"snapshot": OBJECT, "events": _OBJECTS, "hasMore": {"type": "boolean"}, "resourceUpdates": _OBJECTS}
        return record(fields, reads={"type": "array", "items": STRING}, partialTexts=OBJECT, **outlook.FIELDS)

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        seconds, api = min(self.seconds, views.max_wait), views.api
        job = await views.api.wait(self.job_id, caller, seconds, lambda job: job.sequence > self.after)
        below = await api.activity_below(job)
        if job.children_count and not below.is_busy:  # the last busy child may have ended since the job was read
            job = await api.refresh(job)
        reads = views.tools[job.tool].reads if job.tool in views.tools else ()
        updates = [update for uri in reads if (update := await api.resource_update(job, uri))]
        snapshot = await api.whole_snapshot(job)
        data: Json = {"snapshot": snapshot, "resourceUpdates": updates, **({"reads": [*reads]} if reads else {})}
        data |= await outlook.outlook(views, ctx, job, below)
        events = await self._events(views, job, BYTES_PER_POLL - len(dumps(data).encode()) - 1024)
        data |= {"events": events, "hasMore": bool(events) and events[-1]["sequence"] < job.sequence}
        if texts := {str(event["sequence"]): text for event in events if (text := _fragile_data(event))}:
            data["partialTexts"] = texts
        meta = {forms.META_FORM_TOKENS: tokens} if (tokens := forms.form_tokens(job)) else None
        return replies.tool_reply(f"Job {job.id} is {job.status}. New events: {len(events)}.", data, _meta=meta)

    async def _events(self, views: ViewContext, job: JobView, room: int) -> list[Json]:
        """None later than the snapshot, and always at least one, or a reader could not move on."""
        events: list[Json] = []
        after = self.after
        while after < job.sequence and len(events) < EVENTS_PER_POLL:
            bodies = await views.api.events(job, after, min(job.sequence - after, 50))
            for body in bodies:
                event = from_json(body)
                room -= len(body.encode()) + 1 + len(dumps(_fragile_data(event) or "").encode())
                if room < 0 and events:
                    return events
                events.append(event)
            after = events[-1]["sequence"] if bodies else job.sequence
        return events


def _fragile_data(event: Json) -> str | None:
    """A partial result's JSON, if a host in JavaScript would round its long integers or sort its numeric keys."""
    text = dumps(event["data"]) if event["type"] == "job.partial" else ""
    return text if re.search(r'(?<![\d."])\d{16}|"\d+":', text) else None


class JobRetry(ControlTool):
    """Retry a failed or canceled background job, as a new job that keeps the finished steps. Use it in place of calling
    the tool again, if the user wants another try. Safe to repeat.
    """

    name, title = "job_retry", "Retry a job"
    gives_way = True
    hints: ClassVar[Json] = {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": True}  # as any tool may

    job_id: str

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job, without_http = await views.api.find(self.job_id, caller), is_without_http(ctx)
        error = notes.retry_refusal(views, job) or await views.retries.refusal_from_here(job, on_stdio=without_http)
        if error:
            raise error
        job = await retrying.retry(views, job)
        if ctx and views.push:
            notifications.push(views.api, ctx, job)
        return await calls.status_reply(views, ctx, job, 1, said=notes.of_start(job))


class JobSteer(ControlTool):
    """Tell a running background job to change course, in plain words. It reads the message when it next looks."""

    name, title = "job_steer", "Steer a job"
    gives_way = True
    hints: ClassVar[Json] = {"readOnlyHint": False, "destructiveHint": False, "idempotentHint": False}

    job_id: str
    message: str = Field(min_length=1)

    @classmethod
    def is_offered(cls, views: ViewContext) -> bool:
        return super().is_offered(views) and any(handler.steerable for handler in views.registry.handlers.values())

    async def run(self, views: ViewContext, ctx: Context, caller: Caller) -> CallToolResult:
        job = await views.api.find(self.job_id, caller)
        if not notes.is_steerable(views, job):
            hint = "To change course, cancel it and call the tool again."
            raise JobError("invalid_arguments", f"A job of {job.tool} cannot be steered.", hint)
        await views.messages.steer(job, self.message)
        latest = await views.api.refresh(job)
        said = notes.STEERED_WHILE_ASKING if latest.status == "waiting" else notes.STEERED
        return await calls.status_reply(views, ctx, latest, job.sequence, said=[said])


CONTROL_TOOLS: dict[str, type[ControlTool]] = {tool.name: tool for tool in ControlTool.__subclasses__()}
RESERVED_NAMES = {name for name, tool in CONTROL_TOOLS.items() if not tool.gives_way}


def offered_tool(views: ViewContext, name: str) -> type[ControlTool] | None:
    """The control tool of that name, if this server offers it."""
    return tool if (tool := CONTROL_TOOLS.get(name)) and tool.is_offered(views) else None


async def call_control_tool(views: ViewContext, ctx: Context, tool: type[ControlTool], arguments: Json) -> Reply:
    with notifications.answering(ctx):
        try:
            call = tool.model_validate(arguments)
            with views.wakes.during_call(ctx, getattr(call, "job_id", "")):
                return for_protocol(ctx, await call.run(views, ctx, views.owners.of(ctx)))
        except ValidationError as error:
            return replies.error_reply(invalid_arguments(describe_invalid(error)))
        except JobError as error:
            return replies.error_reply(error)


def invalid_arguments(message: str) -> JobError:
    return JobError("invalid_arguments", message, "Correct them, and call the tool again.")
