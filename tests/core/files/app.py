"""Jobs that take and make files, on a `JobServer` or, with the option `fastmcp`, on FastMCP."""

import hashlib
import os
import sys
from pathlib import Path

from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ResourceLink
from pydantic import BaseModel

from mcp_jobs import BlockingJob, InputFile, Job, JobError
from tests.support import app as common


class Seen(BaseModel):
    name: str
    mime_type: str
    size: int
    sha256: str


def seen(file):
    with file.path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    return Seen(name=file.name, mime_type=file.mime_type, size=file.path.stat().st_size, sha256=digest)


async def look(file: InputFile, gate: str = "") -> Seen:
    if gate:
        await common.passed(gate)
    return seen(file)


def copy(file: InputFile, job: BlockingJob) -> ResourceLink:
    return job.step("copy", job.attach, file.path, f"copy of {file.name}")


async def make(job: Job, names: list[str], text: str = "made", times: int = 1, fail: bool = False) -> int:
    for name in names:
        await job.attach(text.encode() * times, name)
    if fail:
        raise JobError("jammed", "The press has jammed.")
    return len(names)


async def bind(file: InputFile, gate: str, job: Job) -> str:
    page = await job.step("page", job.attach, b"page", "page.txt")
    if not Path(gate).exists():
        raise JobError("jammed", "The press has jammed.")
    return file.path.read_text() + (await job.open(page)).path.read_text()


async def replace_forever(mebibytes: int, job: Job) -> None:
    while True:
        await job.attach(bytes(mebibytes * 2**20), "zeros")


def register(jobs):
    for handler in (look, copy, make, bind, replace_forever):
        jobs.job(wait=20)(handler)
    jobs.job("copy_apart", wait=20, isolated=True)(copy)


def build(**options):
    register(server := common.new_server(**options))
    return server


def serve_fastmcp(auth=False, **options):
    from fastmcp import FastMCP

    from mcp_jobs.fastmcp import attach

    del os.environ["TEST_OPTIONS"]  # they are not for the server that this module builds
    from tests.fastmcp_adapter.app import Tokens

    mcp = FastMCP("files", auth=Tokens(required_scopes=["jobs"]) if auth else None)
    register(attach(mcp, **options))
    transport = {"transport": "http", "port": int(sys.argv[-1])} if "--port" in sys.argv else {}
    mcp.run(show_banner=False, **transport)


if __name__ == "__main__":
    options = common.options_from_environment()
    if options.pop("fastmcp", False):
        serve_fastmcp(**options)
    else:
        http = options.pop("http", {})
        if "transport_security" in http:
            http["transport_security"] = TransportSecuritySettings(**http["transport_security"])
        common.serve(build(**options), **http)
