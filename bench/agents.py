"""What durability adds to a turn of a pydantic-ai agent, beside its DBOS engine, and what a long run stores.

A turn is one request to a model that answers at once, and one call of a tool that does. Each contender gets a fresh
process: `python -m bench.agents NAME LEDGER`.
"""

import asyncio
import json
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing

CONTENDERS = "ours", "dbos"
LENGTHS = {"1,000 turns": 1000, "100 turns": 100}
TURNS, RUNS = 20, 15


async def measure(name):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "bench.agents", name, f"{folder}/jobs.db"]
        return json.loads(await asyncio.to_thread(subprocess.check_output, command, timeout=1200))


async def look_up(turn: int) -> str:
    return f"Finding {turn}. " * 10


def _agent(tool=look_up, capabilities=()):
    """Its prompt is the number of turns to take."""
    from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.usage import RequestUsage

    async def reply(messages, info):
        turn, usage = len(messages) // 2 + 1, RequestUsage(input_tokens=1, output_tokens=1)
        calls = [ToolCallPart("look_up", {"turn": turn})] if turn < int(messages[0].parts[0].content) else []
        return ModelResponse([TextPart(f"Turn {turn}."), *calls], usage=usage)

    return Agent(FunctionModel(reply), name="bench", tools=[tool], capabilities=capabilities)


async def _run(agent, turns):
    from pydantic_ai import UsageLimits

    return (await agent.run(str(turns), usage_limits=UsageLimits(request_limit=None))).output


async def _added(durable):
    """Plain and durable runs alternate, so that both meet the same load."""
    plain, times = _agent(), []
    for _ in range(RUNS + 1):
        began = time.perf_counter()
        assert await _run(plain, TURNS) == f"Turn {TURNS}."
        between = time.perf_counter()
        assert await durable(TURNS) == f"Turn {TURNS}."
        times.append((between - began, time.perf_counter() - between))
    return {
        "a plain turn, ms": 1000 * statistics.median(plain for plain, _ in times[1:]) / TURNS,
        "added by durability, ms": 1000 * statistics.median(durable - plain for plain, durable in times[1:]) / TURNS,
    }


async def _with_jobs(ledger, use):
    from mcp_jobs import JobServer
    from mcp_jobs.pydantic_ai import JobDurability

    server, agent = JobServer("bench", ledger=ledger, log_level="WARNING"), _agent(capabilities=[JobDurability()])

    @server.job()
    async def research(turns: int) -> str:
        return await _run(agent, turns)

    async def durable(turns):
        return await server.jobs.result((await server.jobs.submit("research", {"turns": turns})).job_id)

    async with server.jobs:
        return await use(durable)


def dbos(ledger):
    from dbos import DBOS
    from pydantic_ai.durable_exec.dbos import DBOSDurability

    DBOS(config={"name": "bench", "system_database_url": f"sqlite:///{ledger}", "log_level": "ERROR"})
    agent = _agent(DBOS.step()(look_up), [DBOSDurability()])

    @DBOS.workflow()
    async def research(turns):
        return await _run(agent, turns)

    DBOS.launch()
    try:
        return asyncio.run(_added(research))
    finally:
        DBOS.destroy()


def stored(ledger, turns):
    sizes = []
    for count in (1, turns):
        asyncio.run(_with_jobs(ledger, lambda durable, count=count: durable(count)))
        with closing(sqlite3.connect(ledger)) as database:
            query = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, "
            sizes += database.execute(query + "pragma_page_size").fetchone()
    return {"stored, kB": (sizes[1] - sizes[0]) / 1000}


if __name__ == "__main__":
    name, ledger = sys.argv[1:]
    if name in LENGTHS:
        print(json.dumps(stored(ledger, LENGTHS[name])))
    else:
        print(json.dumps(dbos(ledger) if name == "dbos" else asyncio.run(_with_jobs(ledger, _added))))
