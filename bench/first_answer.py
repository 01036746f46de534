"""How long a stdio server takes from its launch to its list of tools, beside a plain SDK server."""

import asyncio
import json
import os
import sys
import tempfile
import time
from asyncio.subprocess import PIPE

from bench.wire import PROTOCOL

LAUNCHES = 5  # that count, in each round
IMPORTS = {"ours": "from mcp_jobs import JobServer as Server", "floor": "from mcp.server import MCPServer as Server"}
SERVER = """
server = Server("bench", log_level="WARNING")

@getattr(server, "job", server.tool)()
async def echo(value: int) -> int:
    return value

server.run()
"""
META = {"io.modelcontextprotocol/protocolVersion": PROTOCOL, "io.modelcontextprotocol/clientCapabilities": {}}
REQUEST = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": META}})


async def measure(name):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"MCP_JOBS_URL": f"{folder}/ledger.db"}
        await _launch(IMPORTS[name] + SERVER, environment)  # makes the ledger, which happens only once for a user
        return {"a stdio server's first answer, ms": 1000 * await _launch(IMPORTS[name] + SERVER, environment)}


async def _launch(program, environment):
    began = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdin=PIPE, stdout=PIPE, env=environment, limit=2**20
    )
    process.stdin.write(f"{REQUEST}\n".encode())
    answer = json.loads(await process.stdout.readline())
    seconds = time.perf_counter() - began
    process.stdin.close()
    await process.wait()
    assert answer["result"]["tools"][0]["name"] == "echo", answer
    return seconds
