"""The demo's job: GiftGenius as a child process on a temporary ledger, reached over stdio through `JobsClient`."""

import os
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import StdioServerParameters

from mcp_jobs import JobsClient
from mcp_jobs.cli.demo.screen import JobBar, note
from mcp_jobs.giftgenius.report import GiftReport
from mcp_jobs.model.wire import Json

CRASH_AFTER = 10  # percent: the file is parsed, and most of the work is still to come
CRASH_LEASE = 2  # seconds

# The SDK does not tell which process it has started, so the process does. Its routine log would tear the bar.
_LAUNCHER = """
import logging, os, pathlib, runpy, sys
logging.disable(logging.INFO)
pathlib.Path(sys.argv.pop()).write_text(str(os.getpid()))
runpy.run_module("mcp_jobs.giftgenius", run_name="__main__")
"""


async def run_job(arguments: Json, bar: JobBar, crash: bool) -> GiftReport:
    with TemporaryDirectory(prefix="mcp-jobs-demo-") as folder:
        pid_file = Path(folder, "pid")
        environment = {**os.environ, "MCP_JOBS_URL": str(Path(folder, "ledger.db"))}
        if crash:
            environment["GIFTGENIUS_LEASE"] = str(CRASH_LEASE)
        # -P, so that a csv.py in the user's folder is not imported.
        command = ["-P", "-c", _LAUNCHER, str(pid_file)]
        async with JobsClient(StdioServerParameters(command=sys.executable, args=command, env=environment)) as client:
            job = await client.start("start_bulk_gift_analysis", arguments)
            killed = resumed = False
            async for event in client.watch(job.job_id):
                bar.show(event)
                resumed |= event.type == "job.retrying"
                if crash and not killed and event.type == "job.progress" and event.percentage >= CRASH_AFTER:
                    # The client starts the server again by itself. On Windows, any signal is as abrupt as SIGKILL.
                    os.kill(int(pid_file.read_text()), getattr(signal, "SIGKILL", signal.SIGTERM))
                    bar.server_killed(event.percentage)
                    killed = True
            report = GiftReport.model_validate(await client.result(job.job_id))
    if killed and not resumed:
        note("The job ended before the kill landed, so the new server only had to read its result. Try a larger file.")
    return report
