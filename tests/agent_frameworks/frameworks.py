"""The two frameworks behind one face, so that each test runs on both. Their models are mocks that follow a script.

A script gets a `Prompt`, and returns the reply's text and its tool calls, as pairs of a name and arguments.
"""

import asyncio
import json
import re
from typing import NamedTuple
from uuid import uuid4

import agents
import pydantic_ai
from agents.testing import ScriptedModel, assistant_message, function_call
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from mcp_jobs import openai_agents
from mcp_jobs.pydantic_ai import JobDurability

agents.set_tracing_disabled(True)
pydantic_ai.models.ALLOW_MODEL_REQUESTS = False


class Prompt(NamedTuple):
    lines: list[tuple[str, str]]
    """Who said what: "user", "model", "call" or "tool"."""
    turn: int

    def said_by(self, who):
        return [text for speaker, text in self.lines if speaker == who]


class PydanticAI:
    def agent(self, name, script, tools=(), approved=(), questions=None):
        def reply(messages):
            lines = [self._line(part) for message in messages for part in message.parts]
            return script(Prompt(lines, sum(message.kind == "response" for message in messages)))

        async def whole(messages, info):
            text, calls = reply(messages)
            parts = [pydantic_ai.ToolCallPart(tool, json.dumps(arguments)) for tool, arguments in calls]
            return pydantic_ai.ModelResponse([pydantic_ai.TextPart(text), *parts] if text else parts)

        async def stream(messages, info):
            text, calls = reply(messages)
            for word in re.findall(r"\S+\s*", text):
                yield word
            for index, (tool, arguments) in enumerate(calls):
                yield {index: DeltaToolCall(tool, json.dumps(arguments), tool_call_id=uuid4().hex)}

        tools = [pydantic_ai.Tool(tool, requires_approval=tool in approved) for tool in (*tools, *approved)]
        model = FunctionModel(whole, stream_function=stream)
        return pydantic_ai.Agent(model, name=name, tools=tools, capabilities=[JobDurability(questions=questions)])

    @staticmethod
    def _line(part):
        if part.part_kind == "tool-call":
            return "call", f"{part.tool_name} {part.args}"
        who = {"user-prompt": "user", "text": "model"}.get(part.part_kind, "tool")
        return who, part.model_response_str() if part.part_kind == "tool-return" else str(part.content)

    async def run(self, agent, prompt):
        return (await agent.run(prompt, usage_limits=pydantic_ai.UsageLimits(request_limit=None))).output

    def run_blocking(self, agent, prompt):
        return agent.run_sync(prompt).output


class _Scripted(agents.Model):
    def __init__(self, script, questions):
        self._script, self.questions = script, questions

    def _once(self, items):
        items = agents.ItemHelpers.input_to_new_input_list(items)
        lines = [*map(self._line, items)]
        speakers = " ".join(who for who, _ in lines)
        text, calls = self._script(Prompt(lines, len(re.findall(r"((model|call) ?)+", speakers))))
        output = [assistant_message(text, item_id=uuid4().hex)] if text else []
        return ScriptedModel([output + [function_call(*call, call_id=uuid4().hex) for call in calls]])

    @staticmethod
    def _line(item):
        if item.get("type") == "function_call":
            return "call", f"{item['name']} {item['arguments']}"
        if item.get("type") == "function_call_output":
            return "tool", str(item["output"])
        return ("user", item["content"]) if item["role"] == "user" else ("model", item["content"][0]["text"])

    async def get_response(self, **named):
        return await self._once(named["input"]).get_response(**named)

    def stream_response(self, **named):
        return self._once(named["input"]).stream_response(**named)


class OpenAIAgents:
    def agent(self, name, script, tools=(), approved=(), questions=None, **options):
        tools = [
            agents.function_tool(tool, needs_approval=tool in approved, failure_error_function=None)
            for tool in (*tools, *approved)
        ]
        return agents.Agent(name, model=_Scripted(script, questions), tools=tools, **options)

    async def run(self, agent, prompt):
        return (await openai_agents.run(agent, prompt, max_turns=None, questions=agent.model.questions)).final_output

    def run_blocking(self, agent, prompt):
        return asyncio.run(self.run(agent, prompt))


FRAMEWORKS = {"pydantic-ai": PydanticAI(), "openai-agents": OpenAIAgents()}


def following(*replies):
    """The script that gives these replies in turn, and then repeats what the user and the tools have said."""

    def script(prompt):
        if prompt.turn < len(replies):
            return replies[prompt.turn]
        return " | ".join(text for who, text in prompt.lines if who in ("user", "tool")), []

    return script
