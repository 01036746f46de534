"""The shop's tools as jobs, on stdio: `python -m tests.laws.identity.app FOLDER FRAMEWORK [RULE TO TAKE OUT]`."""

import asyncio
import os
import sys
from dataclasses import replace
from functools import partial

from mcp_jobs import JobServer, Limits
from mcp_jobs.core.api import open_calls
from mcp_jobs.ledger import environments, joining, starts
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.server.tools import notes
from tests.laws.identity import shop


def take_out(rule):
    def same_key_for(**fields):
        key_of = starts._dedupe_key
        starts._dedupe_key = lambda server, start, *rest: key_of(server, replace(start, **fields), *rest)

    async def always(*_):
        return True

    match rule:
        case "parallel":
            open_calls.PARALLEL_WITHIN = 0
        case "other-arguments":
            joining._overrules = lambda *_: False
        case "same-key":
            joining._share_a_key = lambda *_: False
        case "unanswered":
            JobRow.awaits_reply = False
        case "environment":
            environments.Environments.admits = always
        case "owner":
            same_key_for(owner='"anyone"')
        case "connection":
            open_calls.OpenCall.connection = property(lambda _: "", lambda *_: None)
        case "saying-so":
            notes.of_start = lambda *_, **__: []


def serve(folder, framework):
    options = {
        "owner": lambda ctx: (ctx.meta or {}).get("user"),
        "concurrency": 200,
        "limits": Limits(unfinished_per_owner=10_000),
    }
    if framework == "fastmcp":
        from fastmcp import Context, FastMCP

        from mcp_jobs.fastmcp import attach

        jobs = attach(mcp := FastMCP("shop"), **options)
        run = partial(mcp.run, show_banner=False, log_level="ERROR")
    else:
        from mcp.server.mcpserver import Context

        jobs = JobServer("shop", log_level="ERROR", **options)
        run = jobs.run

    def register(key):
        def decorate(tool):
            tool.__annotations__["ctx"] = Context
            jobs.job(exclusive=key)(tool)

        return decorate

    async def apply(ctx, name, what, value):
        while shop.gate(folder, name).exists():
            await asyncio.sleep(0.05)
        user = jobs.owner_of(ctx)
        return shop.change(folder, os.environ["TARGET"], user and user.partition("@")[0], name, what, value)

    shop.add_tools(register, apply)

    @jobs.job(exclusive="{key}", dedupe=False)
    async def take_turn(key: str):
        return "All earlier jobs with this key have ended."

    @jobs.job(dedupe=False)
    async def mark():
        return "All earlier calls on this connection have their jobs."

    run()


if __name__ == "__main__":
    take_out(sys.argv[3:] and sys.argv[3])
    serve(*sys.argv[1:3])
