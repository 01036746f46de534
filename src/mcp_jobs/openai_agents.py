"""Runs agents of OpenAI's Agents SDK durably in a job.

The SDK has no API for engines. So a run gets copies of its agents, whose models and tools are wrapped in steps.
"""

from importlib.util import find_spec

if find_spec("agents") is None:
    message = (
        "mcp_jobs.openai_agents needs OpenAI's Agents SDK. Install mcp-jobs with its extra: mcp-jobs[openai-agents]."
    )
    raise ImportError(message)

import copy
import inspect
import json
from contextlib import aclosing, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import agents
from agents import Agent, FunctionTool, Handoff, Model, ModelResponse, RunConfig, Runner, RunResult, Tool, Usage
from agents.agent_tool_state import get_agent_tool_state_scope, peek_agent_tool_run_result
from agents.models.fake_id import normalize_response_id
from agents.sandbox import SandboxAgent
from agents.tool_context import ToolContext
from agents.usage import _response_usage_to_usage
from agents.util._approvals import evaluate_function_tool_approval
from openai.types.responses import Response
from pydantic import TypeAdapter

from mcp_jobs.handler.agents import AgentRun, Questions, around_agent, cannot_ask
from mcp_jobs.handler.attempt import running_attempt
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.values.codec import codec_for
from mcp_jobs.model.wire import Json

__all__ = ["run"]

_USAGE = TypeAdapter(Usage)
_PLAIN_FIELDS = "response_id", "request_id", "raw_usage", "checkpoint_reason", "end_turn"


async def run(
    agent: Agent[Any],
    input: str | list[agents.TResponseInputItem],
    *,
    stream: bool = True,
    questions: Questions | None = None,
    **options: Any,
) -> RunResult:
    """Run an agent as `Runner.run` does, and return its result. In a job, each model request and tool call is a step.

        @server.job()
        async def research(question: str, job: Job) -> str:
            return (await run(agent, question)).final_output

    It finds the current job by itself. Outside a job, it runs the agent as usual.

    Args:
        stream: Whether to ask the model for a stream. Without one, the job's text grows by whole responses.
        questions: By a tool's name, a function from its arguments to the question that its approval asks.
        options: Those of `Runner.run`. In a job, a `session` is refused, as a later attempt would find it changed.
    """
    if running_attempt.get() is None:
        return await Runner.run(agent, input, **options)
    if options.get("session") is not None or isinstance(input, agents.RunState):
        raise agents.UserError(
            "In a job, a run takes no session or RunState, as a later attempt would find it changed. "
            "Read the history in a step and give it as the input. Then save the new items in another step."
        )
    try:
        copies = _Copies(await AgentRun.begin(agent.name, input), stream, questions or {}, options)
        return await copies.run(agent, input)
    except agents.UserError as error:
        if not isinstance(cause := error.__cause__, JobError):
            raise
    raise cause  # the SDK wraps what a tool raises, and the job's owner should get this one's code and hint


class _Copies:
    """The agents, models and tools of one run."""

    def __init__(self, run: AgentRun, stream: bool, questions: Questions, options: dict[str, Any]) -> None:
        self._run, self._stream, self._questions = run, stream, questions
        self._agents: dict[int, tuple[Agent[Any], Agent[Any]]] = {}
        config = options.get("run_config") or {}
        config = RunConfig(**config) if isinstance(config, dict) else config
        self._queue = config.input_queue or agents.RunInputQueue()
        provider = _Provider(config.model_provider, run, stream)
        config = replace(config, model=self._model(config.model), model_provider=provider, input_queue=self._queue)
        self._options: dict[str, Any] = options | {"run_config": config}

    async def run(self, agent: Agent[Any], input: str | list[agents.TResponseInputItem]) -> RunResult:
        if texts := await self._run.steering():
            input = [*agents.ItemHelpers.input_to_new_input_list(input)]
            input += [{"role": "user", "content": text} for text in texts]
        result = await Runner.run(self._agent(agent), input, **self._options)
        while result.interruptions:
            state = result.to_state()
            for item in result.interruptions:
                call_id, name = _field(item.raw_item, "call_id") or _field(item.raw_item, "id"), item.name or "a tool"
                if refusal := await self._run.refusal_of(call_id, name, item.arguments or "", self._questions):
                    state.reject(item, rejection_message=refusal)
                else:
                    state.approve(item)
            await self._steer()
            self._options["context"] = None  # the state has it
            result = await Runner.run(self._agent(agent), state, **self._options)
        result._last_agent = next(own for own, copied in self._agents.values() if copied is result.last_agent)
        return result

    async def _steer(self, after: str = "") -> None:
        """The SDK takes new input before any hook of the next turn runs, so we look at the end of each call."""
        if texts := await self._run.steering(after):
            try:
                self._queue.add_input("\n\n".join(texts))
            except agents.UserError as error:
                self._run.warn(f"The agent did not get the latest steering. {error}")

    def _model(self, model: str | Model | None) -> str | Model | None:
        return _StepModel(model, self._run, self._stream) if isinstance(model, Model) else model

    def _agent(self, agent: Agent[Any]) -> Agent[Any]:
        if isinstance(agent, SandboxAgent):
            raise _not_durable("A SandboxAgent")
        if id(agent) not in self._agents:

            async def get_all_tools(context: agents.RunContextWrapper[Any]) -> list[Tool]:
                return [*map(self._tool, await agent.get_all_tools(context))]

            copied = copy.copy(agent)
            self._agents[id(agent)] = agent, copied
            handoffs = [*map(self._handoff, agent.handoffs)]
            vars(copied).update(model=self._model(agent.model), handoffs=handoffs, get_all_tools=get_all_tools)
        return self._agents[id(agent)][1]

    def _handoff(self, given: Agent[Any] | Handoff[Any, Any]) -> Handoff[Any, Any]:
        handoff = given if isinstance(given, Handoff) else agents.handoff(given)

        async def hand_over(context: agents.RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            agent = self._agent(await handoff.on_invoke_handoff(context, arguments))
            await self._steer()
            return agent

        copied = copy.copy(handoff)
        copied.on_invoke_handoff = hand_over
        return copied

    def _tool(self, tool: Tool) -> Tool:
        if isinstance(tool, agents.ComputerTool | agents.LocalShellTool | agents.ApplyPatchTool) or (
            isinstance(tool, agents.ShellTool) and tool.executor
        ):
            raise _not_durable(f"A {type(tool).__name__}")
        if not isinstance(tool, FunctionTool | agents.CustomTool):
            return tool  # the provider runs it, within a request

        async def invoke(context: ToolContext[Any], arguments: str) -> Any:
            name = self._run.name_of_call(context.tool_call_id, tool.name)
            work = partial(_output_of, tool, context, arguments, f"{self._run.key}/{name}")
            output = await self._run.call_tool(context.tool_call_id, tool.name, arguments, work)
            await self._steer(name)
            return output

        copied = copy.copy(tool)
        copied.on_invoke_tool = invoke
        if isinstance(copied, FunctionTool) and callable(copied.needs_approval):
            copied.needs_approval = partial(self._needs_approval, tool)
        return copied

    async def _needs_approval(self, tool: Any, context: Any, arguments: Json, call_id: str) -> bool:
        """The SDK judges by the tool itself, as it also asks where validation would change the arguments."""

        async def judge() -> bool:
            verdict = await evaluate_function_tool_approval(tool, context, json.dumps(arguments), call_id)
            return verdict.outcome != "invoke"

        return bool(await self._run.step(f"{self._run.name_of_call(call_id, tool.name)}/needs-approval", judge))


async def _output_of(tool: Any, context: ToolContext[Any], arguments: str, step: str) -> Any:
    """A value that would not come back from the step as it is becomes what the SDK would send to the model."""
    with around_agent() if isinstance(tool, FunctionTool) and tool._is_agent_tool else nullcontext():
        if inspect.isawaitable(output := tool.on_invoke_tool(context, arguments)):
            output = await output
    inner = context.tool_call and peek_agent_tool_run_result(
        context.tool_call, scope_id=get_agent_tool_state_scope(context)
    )
    if inner and inner.interruptions:
        raise cannot_ask(inner.interruptions[0].name or "", step)
    if isinstance(output, str):
        return output
    codec = codec_for(Any)
    with suppress(TypeError, ValueError):
        if str(codec.decode(codec.encode(output), "")) == str(output):
            return output
    if agents.ItemHelpers._convert_tool_output_as_structured(output):
        return TypeAdapter(Any).dump_python(output, mode="json", exclude_none=True)
    return str(output)


def _not_durable(what: str) -> agents.UserError:
    return agents.UserError(
        f"{what} cannot run in a job, as each later attempt would repeat its actions. Use function tools instead."
    )


def _field(item: object, name: str) -> Any:
    return item.get(name) if isinstance(item, dict) else getattr(item, name, None)


class _Provider(agents.ModelProvider):
    def __init__(self, wrapped: agents.ModelProvider, run: AgentRun, stream: bool) -> None:
        self._wrapped, self._run, self._stream = wrapped, run, stream

    def get_model(self, model_name: str | None) -> Model:
        return _StepModel(self._wrapped.get_model(model_name), self._run, self._stream)


class _StepModel(Model):
    """Makes each request a step, and writes its text to the job as it comes."""

    def __init__(self, wrapped: Model, run: AgentRun, stream: bool) -> None:
        self._wrapped, self._run, self._stream = wrapped, run, stream
        inherited = "get_default_model_settings", "get_live_input_mode", "get_retry_advice"
        for name in (*inherited, "_get_request_settings", "_cleanup_on_run_end"):
            setattr(self, name, getattr(wrapped, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self)["_wrapped"], name)

    def stream_response(self, *args: Any, **named: Any) -> Any:
        return self._wrapped.stream_response(*args, **named)

    async def get_response(self, *args: Any, **named: Any) -> ModelResponse:
        if not self._run.is_current:  # `as_tool` hands the run's settings to its agent, which runs in the tool's step
            return await self._wrapped.get_response(*args, **named)
        stored = await self._run.request("request", partial(self._send, args, named))
        response = ModelResponse._from_provider_output(
            output=Response.construct(output=stored.pop("output")).output,
            usage=_USAGE.validate_python(stored.pop("usage")),
            **stored,
        )
        self._run.expect(_calls_in(response))
        return response

    async def _send(self, args: tuple[Any, ...], named: dict[str, Any]) -> Json:
        response = None
        with suppress(NotImplementedError):
            response = await self._streamed(args, named) if self._stream else None
        if response is None:
            response = await self._wrapped.get_response(*args, **named)
            self._run.write(_text_of(response))
        if _text_of(response) and _calls_in(response):
            self._run.end_paragraph()
        output = [
            item if isinstance(item, dict) else item.to_dict(mode="json", warnings=False)
            for item in response._ordered_output()
        ]
        plain = {name: getattr(response, name) for name in _PLAIN_FIELDS}
        return plain | {"output": output, "usage": _USAGE.dump_python(response.usage, mode="json")}

    async def _streamed(self, args: tuple[Any, ...], named: dict[str, Any]) -> ModelResponse:
        items, last = [], None
        async with aclosing(self.stream_response(*args, **named)) as events:
            async for event in events:
                if event.type == "response.output_text.delta":
                    self._run.write(event.delta)
                elif event.type == "response.output_item.done":
                    items.append(event.item)
                elif event.type in ("response.completed", "response.incomplete", "response.failed", "error"):
                    last = event
        control = getattr(last, "_agents_control", None)
        checkpoint = getattr(control, "checkpoint_reason", None)
        if not last or getattr(control, "rejected", False) or not (last.type == "response.completed" or checkpoint):
            raise agents.ModelBehaviorError(f"The model's stream ended with {last.type if last else 'no response'}.")
        return ModelResponse._from_provider_output(
            output=last.response.output or items,
            usage=_response_usage_to_usage(last.response.usage) if last.response.usage else Usage(requests=1),
            response_id=normalize_response_id(last.response.id),
            request_id=getattr(last.response, "_request_id", None),
            checkpoint_reason=checkpoint,
            end_turn=getattr(control, "end_turn", None),
        )


def _text_of(response: ModelResponse) -> str:
    return "".join(agents.ItemHelpers.extract_text(item) or "" for item in response.output)


def _calls_in(response: ModelResponse) -> list[tuple[str, str]]:
    calls = ((_field(item, "call_id"), _field(item, "name")) for item in response.output)
    return [(call_id, name) for call_id, name in calls if call_id and name]
