"""A parent gets the value that its child returned, whatever the framework makes of it for clients."""

from decimal import Decimal

import fastmcp
import pytest
from pydantic import BaseModel, Field, SecretStr

from mcp_jobs import Job
from mcp_jobs.fastmcp import attach
from tests.handler.waits.support import started
from tests.support.app import new_server
from tests.support.driving import refusal


class Scan(BaseModel):
    page_count: int = Field(serialization_alias="pageCount")
    price: Decimal
    raw: bytes
    source: str = Field("", exclude=True)


SCAN = Scan(page_count=2, price=Decimal("1.10"), raw=b"ab", source="tray")


async def scan() -> Scan:
    return SCAN


async def raw() -> bytes:
    return b"text"


async def token() -> SecretStr:
    return SecretStr("hunter2")


async def opaque():
    return {"handle": object()}


async def parent(tool: str, job: Job) -> bool:
    wanted = {"scan": SCAN, "raw": b"text"}.get(tool)
    return [await job.call("one", tool), *await job.map("two", tool, [{}, {}])] == [wanted] * 3


@pytest.fixture(params=["JobServer", "FastMCP"])
async def jobs(request, ledger):
    server = new_server(ledger=ledger) if request.param == "JobServer" else attach(fastmcp.FastMCP("t"), ledger=ledger)
    for handler in (scan, raw, token, opaque, parent):
        server.job()(handler)
    async with getattr(server, "jobs", server) as jobs:
        yield jobs


@pytest.mark.parametrize("tool", ["scan", "raw"])
async def test_a_childs_result_comes_back_equal(jobs, tool):
    assert await jobs.result(await started(jobs, "parent", {"tool": tool})) is True


async def test_a_secret_is_refused_and_does_not_come_back_as_stars(jobs):
    assert "returned a secret" in (await refusal(jobs.result(await started(jobs, "parent", {"tool": "token"})))).message


async def test_what_would_not_come_back_equal_fails_the_child(jobs):
    error = await refusal(jobs.result(await started(jobs, "parent", {"tool": "opaque"})))
    assert error.code == "invalid_result" and "handle is of the type object" in error.message
