"""Runs an excerpt of the manual, given as a file, among the things that a page leaves to its reader."""

import ast
import asyncio
import inspect
import re
import sys
from pathlib import Path
from types import SimpleNamespace

from mcp_jobs import JobServer
from mcp_jobs.testing import harness


def readers_own():
    """Never a name from a library: a block must import those, so that it works when it is pasted."""
    return {
        "server": JobServer("reader"),
        "job": SimpleNamespace(owner="local"),
        "SECRET": "whsec_bWFkZSB1cA==",
        "credit": print,
    }


def saved_files(page):
    """The name and the code of each block that a page tells its reader to save."""
    return re.findall(r"[Ss]ave\sthis[\w\s]*as\s`(\w+\.py)`.*?```python\n(.*?)```", page, re.DOTALL)


async def run(path):
    names = readers_own() | {"__name__": "excerpt"}
    code = compile(path.read_text("utf-8"), path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if not code.co_flags & inspect.CO_COROUTINE:
        exec(code, names)
        return
    async with harness(names["server"]):
        await eval(code, names)


if __name__ == "__main__":
    asyncio.run(run(Path(sys.argv[1])))
