"""A research agent that outlives a crash, can be steered, and asks before it publishes. Its model is a mock.

Install the extra `pydantic-ai`, run `python examples/research_agent.py`, and call `research`. When the job asks:

    mcp-jobs answer JOB_ID research/tool:publish:1/approval '{"approved": true}'
"""

import asyncio
import json
import os

from pydantic_ai import Agent
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from mcp_jobs import Job, JobServer
from mcp_jobs.pydantic_ai import JobDurability


async def mock_model(messages, info):
    """Searches two sources at once, asks to publish what it found, and sums up."""
    parts = [part for message in messages for part in message.parts]
    question, *wishes = (part.content for part in parts if part.part_kind == "user-prompt")
    found = [part.content for part in parts if part.part_kind == "tool-return"]
    if not found:
        text = "I will search the papers and the news."
        calls = [("search", {"source": source, "query": question}) for source in ("papers", "news")]
    elif len(found) == 2:
        text, calls = "Both agree, so I will publish a report.", [("publish", {"report": " ".join(found)})]
    else:
        text, calls = " ".join([found[-1], *(f"As asked: {wish}" for wish in wishes)]), []
    for letter in text:
        await asyncio.sleep(0.01)
        yield letter
    for index, (tool, arguments) in enumerate(calls):
        yield {index: DeltaToolCall(tool, json.dumps(arguments))}


model = FunctionModel(stream_function=mock_model)  # for real use, put your model's name here
agent = Agent(model, name="research", capabilities=[JobDurability()])
server = JobServer("research-agent")


@agent.tool_plain
async def search(source: str, query: str) -> str:
    """Search one source."""
    await asyncio.sleep(0.5)
    return f"Made-up findings in the {source} on {query!r}."


@agent.tool_plain(requires_approval=True)
async def publish(report: str) -> str:
    """Publish a report for everyone to read."""
    return f"Published: {report}"


@server.job(steerable=True, widget=True)
async def research(question: str, job: Job) -> str:
    """Research a question, and publish a report once the user agrees."""
    return (await agent.run(question)).output


if __name__ == "__main__":
    server.run("streamable-http", port=int(os.environ.get("PORT", 8000)))
