"""Runs pydantic-ai's agents durably in a job, through its API for engines."""

from importlib.util import find_spec

if find_spec("pydantic_ai") is None:
    raise ImportError("mcp_jobs.pydantic_ai needs pydantic-ai. Install mcp-jobs with its extra: mcp-jobs[pydantic-ai].")

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ClassVar, cast

from pydantic_ai import AgentRunResult, RunContext, durable_exec, messages
from pydantic_ai.agent import EventStreamHandler
from pydantic_ai.capabilities import WrapRunHandler
from pydantic_ai.models import Model, ModelRequestContext, StreamedResponse
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.tools import AgentDepsT, DeferredToolRequests, DeferredToolResults, ToolDenied

from mcp_jobs.handler.agents import AgentRun, Questions, around_agent, new_run_id
from mcp_jobs.handler.attempt import running_attempt

__all__ = ["JobDurability"]

_requesting: ContextVar[AgentRun | None] = ContextVar("requesting", default=None)
"""In the step of a model request, the run that gets its text."""


class JobDurability(durable_exec.BaseDurabilityCapability[AgentDepsT]):
    """Makes each model request and tool call of an agent a step of the current job, so a restart repeats none.

        agent = Agent(model, name="research", capabilities=[JobDurability()])

    The model's text streams as the partial result of the agent's name. A tool that needs approval asks a person, and
    the job waits. Outside a job, the agent runs as usual. Only Pydantic AI calls this class's methods.

    Args:
        stream: Whether to ask the model for a stream. Without one, the job's text grows by whole responses.
        questions: By a tool's name, a function from its arguments to the question that its approval asks.
        models: Further model objects that a run may choose, by a name of your own.
        event_stream_handler: Gets the run's events inside steps, so a later attempt does not repeat them.
        name: Takes the place of the agent's name.
    """

    engine_spec: ClassVar = durable_exec.DurabilityEngineSpec(
        engine_name="mcp-jobs",
        durable_unit_noun="step",
        durable_container_noun="job",
        codec=durable_exec.JSON_CODEC,
        toolset_lifecycles={"function": "enter-always", "mcp": "enter-in-durable-unit", "dynamic": "enter-never"},
        unsupported_runtime_toolset_kinds=frozenset({"function", "mcp", "dynamic"}),
    )
    """Tells Pydantic AI what this engine is called, and how it treats each kind of toolset."""

    def __init__(
        self,
        *,
        stream: bool = True,
        questions: Questions | None = None,
        models: Mapping[str, Model] | None = None,
        event_stream_handler: EventStreamHandler[AgentDepsT] | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(models=models, event_stream_handler=event_stream_handler, name=name)
        self._stream, self._questions = stream, questions or {}

    @property
    def in_durable_context(self) -> bool:
        return running_attempt.get() is not None

    def get_durable_operation_backend(self) -> durable_exec.DurableOperationBackend[Any]:
        return _Steps(self.name)

    def get_default_run_id(self) -> str | None:
        return new_run_id(self.name)

    def get_default_conversation_id(self, run_id: str) -> str | None:
        return durable_exec.conversation_id_from_run_id(run_id) if self.in_durable_context else None

    def get_wrapper_model(self, model: Model) -> Model | None:
        return _WritingModel(model, run, self._stream) if (run := _requesting.get()) else None

    async def wrap_run(self, ctx: RunContext[AgentDepsT], *, handler: WrapRunHandler) -> AgentRunResult[Any]:
        if not self.in_durable_context:
            return await handler()
        await _run_of(self.name, ctx)
        with durable_exec.replay_scope(), around_agent():
            return await super().wrap_run(ctx, handler=handler)

    async def before_model_request(
        self, ctx: RunContext[AgentDepsT], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if self.in_durable_context:
            for text in await (await _run_of(self.name, ctx)).steering():
                ctx.enqueue(messages.UserPromptPart(text))
        return await super().before_model_request(ctx, request_context)

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[AgentDepsT], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        if not self.in_durable_context:
            return None
        run, results = await _run_of(self.name, ctx), DeferredToolResults()
        for call in requests.approvals:
            arguments = requests.validated_args.get(call.tool_call_id, call.args or {})
            refusal = await run.refusal_of(call.tool_call_id, call.tool_name, arguments, self._questions)
            results.approvals[call.tool_call_id] = ToolDenied(refusal) if refusal else True
        return requests.build_results(approvals=results.approvals)


async def _run_of(name: str, ctx: RunContext[Any]) -> AgentRun:
    return await AgentRun.find_or_begin(name, ctx.run_id, ctx.prompt)


class _Steps(durable_exec.DurableOperationBackend[Any]):
    def __init__(self, agent: str) -> None:
        self._agent = agent

    def bind(self, operation: durable_exec.DurableOperation[Any, Any, Any]) -> "_Step":
        return _Step(self._agent, operation)

    def config_for_tool(self, operation: object, *, tool: object | None, tool_name: str) -> dict[str, Any]:
        return {}

    def registrations(self) -> Sequence[Callable[..., object]]:
        return ()

    def execution_attempt(self) -> int:
        return attempt.input.attempt if (attempt := running_attempt.get()) else 1


@dataclass
class _Step(durable_exec.BoundDurableOperation[Any, Any, Any]):
    _agent: str
    _operation: durable_exec.DurableOperation[Any, Any, Any]

    @property
    def operation(self) -> durable_exec.DurableOperation[Any, Any, Any]:
        return self._operation

    async def __call__(self, params: Any, *, config: object | None = None) -> Any:
        operation, executed = self._operation, False
        ctx: RunContext[Any] = getattr(params, "ctx", None) or params.run_context
        run = await _run_of(self._agent, ctx)

        async def work() -> object:
            nonlocal executed
            executed = True
            with durable_exec.durable_unit_scope():
                return operation.result_codec.dump(await operation.handler(params))

        match operation.operation_id:
            case durable_exec.ModelRequestId(model_id=model):
                value = await self._request(run, model, work)
            case durable_exec.ToolsetCallToolId():
                stored = await run.call_tool(ctx.tool_call_id or "", params.name, params.tool_args, work)
                value = operation.result_codec.load(stored)
            case other:
                name = durable_exec.JournalOperationNamer("").operation_name(other).removeprefix("__")
                if ctx.tool_call_id:  # parallel calls may come here in any order
                    name = f"{run.name_of_call(ctx.tool_call_id, ctx.tool_name or '')}/{name}"
                value = operation.result_codec.load(await run.step(name, work))
        durable_exec.record_durable_unit(executed=executed)
        return value

    async def _request(self, run: AgentRun, model: str | None, send: Callable[[], Awaitable[object]]) -> Any:
        token = _requesting.set(run)
        try:
            value = self._operation.result_codec.load(await run.request(f"request:{model or 'default'}", send))
        finally:
            _requesting.reset(token)
        response: messages.ModelResponse = getattr(value, "response", value)
        run.expect((call.tool_call_id, call.tool_name) for call in response.tool_calls)
        return value


class _WritingModel(WrapperModel):
    """Writes the model's text to the job as it comes."""

    def __init__(self, wrapped: Model, run: AgentRun, stream: bool) -> None:
        super().__init__(wrapped)
        self._run, self._streams = run, stream and _can_stream(wrapped)

    async def request(self, *args: Any, **named: Any) -> messages.ModelResponse:
        if not self._streams:
            response = await super().request(*args, **named)
            self._run.write(response.text or "")
            self._end(response)
            return response
        async with self.request_stream(*args, **named) as stream:
            async for _ in stream:
                pass
        return stream.get()

    @asynccontextmanager
    async def request_stream(self, *args: Any, **named: Any) -> AsyncGenerator[StreamedResponse]:
        async with super().request_stream(*args, **named) as stream:
            yield cast("StreamedResponse", _WritingStream(stream, self._run))
        self._end(stream.get())

    def _end(self, response: messages.ModelResponse) -> None:
        if response.text and response.tool_calls:
            self._run.end_paragraph()


class _WritingStream:
    def __init__(self, stream: StreamedResponse, run: AgentRun) -> None:
        self._stream, self._run = stream, run

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    async def __aiter__(self) -> AsyncIterator[messages.ModelResponseStreamEvent]:
        async for event in self._stream:
            match event:
                case (
                    messages.PartStartEvent(part=messages.TextPart(content=text))
                    | messages.PartDeltaEvent(delta=messages.TextPartDelta(content_delta=text))
                ):
                    self._run.write(text)
            yield event


def _can_stream(model: Model) -> bool:
    """A `FallbackModel` can, but it would then no longer fall back from a response that breaks off."""
    if isinstance(model, WrapperModel):
        return _can_stream(model.wrapped)
    if isinstance(model, FunctionModel):
        return model.stream_function is not None
    has_own = type(model).request_stream is not Model.request_stream
    return has_own and not isinstance(model, FallbackModel) and model.system != "MCP"
