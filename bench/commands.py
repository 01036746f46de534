"""What `job.run` costs beside the bare command, and whether a long command survives its server."""

import asyncio
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from mcp import Client
from pydantic import SecretStr

from mcp_jobs import Job, JobsClient, JobServer
from tests.commands.app import builder, python, started
from tests.support.app import lines
from tests.support.clients import data
from tests.support.processes import ServerProcess, stdio

APP = "tests.commands.app"
LONG = 60  # seconds
CONTENDERS = ["ours", "ours_with_a_secret", "bare"]
LINES = "import os, time\npiece = (b'x' * 99 + b'\\n') * 1000\n"
PACED = LINES + "for _ in range(1000):\n os.write(1, piece)\n time.sleep(0.01)"  # 100 MB; a full pipe delays it
FLOOD = LINES + "for _ in range(50_000):\n os.write(1, piece)"  # 5 GB


def _server(folder):
    server = JobServer("commands", ledger=f"{folder}/jobs.db", log_level="ERROR")

    @server.job()
    async def run(code: str, job: Job, has_secret: bool = False) -> int:
        env = {"TOKEN": SecretStr("a-made-up-token/of+some=length")} if has_secret else None
        return (await job.run("print", python(code), env=env)).log.size

    return server


async def _log_size(jobs, code, **arguments):
    return await jobs.result((await jobs.submit("run", {"code": code, **arguments})).job_id)


async def paced(name):
    with tempfile.TemporaryDirectory() as folder:
        async with _server(folder).jobs as jobs:
            began = time.perf_counter()
            if name == "bare":
                await asyncio.to_thread(subprocess.run, python(PACED), stdout=subprocess.DEVNULL, check=True)
            else:
                assert await _log_size(jobs, PACED, has_secret=name != "ours") == 100_000_000
            return {"100 MB over ten seconds, s": time.perf_counter() - began}


def _supervisors_in(folder):
    found = psutil.process_iter(["cmdline"])
    return [each for each in found if any(word.startswith(f"{folder}/") for word in each.info["cmdline"] or ())]


async def flood(name):
    """Memory is the growth of the server's resident size, plus all of the supervisor's."""
    with tempfile.TemporaryDirectory() as folder:
        async with _server(folder).jobs as jobs:
            server, supervisors, memory, disk = psutil.Process(), [], 0, 0
            before, ending = server.memory_info().rss, asyncio.ensure_future(_log_size(jobs, FLOOD))
            while not ending.done():
                supervisors = [each for each in supervisors if each.is_running()] or _supervisors_in(folder)
                with suppress(psutil.Error, OSError):
                    memory = max(memory, sum(each.memory_info().rss for each in [server, *supervisors]) - before)
                    disk = max(disk, sum(path.stat().st_size for path in Path(folder).rglob("*")))
                await asyncio.sleep(0.05)
            sizes = {"extra memory": memory, "most on disk": disk, "the log": ending.result()}
    return {f"5 GB of output: {what}, MiB": size / 2**20 for what, size in sizes.items()}


async def _starts_through(stop, is_back_in_time, folder):
    ledger, arguments = folder / "jobs.db", {"folder": str(folder)}
    if stop == "quit":
        async with Client(stdio(ledger, APP)) as host:
            job_id = (await data(host, "build", arguments))["jobId"]
            await started(folder)
    else:
        server = await asyncio.to_thread(ServerProcess(ledger, folder / "log", APP).start)
        async with JobsClient(server.url) as client:
            job_id = (await client.start("build", arguments)).job_id
        await started(folder)
        await asyncio.to_thread(getattr(server, stop))
    asyncio.get_running_loop().call_later(LONG, (folder / "gate").touch)
    await asyncio.sleep(LONG / 2 if is_back_in_time else LONG + 5)
    async with builder(ledger=ledger).jobs as jobs:
        assert await jobs.result(job_id) == "waiting\nthrough"
    return len(lines(folder / "starts"))


async def outliving(name):
    stops = {"kill": "SIGKILL", "terminate": "SIGTERM", "quit": "the host's quitting"}
    with tempfile.TemporaryDirectory() as root:
        runs = {
            f"starts of a {LONG} s command through {words}, ending {'under a' if is_back else 'with no'} server": (
                _starts_through(stop, is_back, Path(tempfile.mkdtemp(dir=root)))
            )
            for stop, words in stops.items()
            for is_back in (True, False)
        }
        return dict(zip(runs, await asyncio.gather(*runs.values()), strict=True))
