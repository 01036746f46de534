"""The server that most tests drive. Its handlers wait at gates, and leave their effects in files.

A gate is a path that the test creates when the handler may go on.
"""

import asyncio
import functools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import uvicorn
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import Image
from pydantic import BaseModel

from mcp_jobs import BlockingJob, Job, JobError, JobServer, Limits, WebhookPolicy

# An idle connection that the server closes just as a client reuses it would fail that client's request.
KEEP_ALIVE = 600


class Tokens:
    """Accepts `token:CLIENT:SUBJECT:ANYTHING`. The subject may be empty."""

    async def verify_token(self, token):
        if not token.startswith("token:"):
            return None
        _, client, subject, _ = token.split(":")
        return AccessToken(
            token=token, client_id=client, subject=subject or None, scopes=["jobs"], claims={"iss": "idp"}
        )


def token_of(subject, client="host", serial="1"):
    return f"token:{client}:{subject}:{serial}"


class Confirmation(BaseModel):
    ok: bool


def note(path, line):
    if path:
        with Path(path).open("a") as effects:
            effects.write(f"{line}\n")


def lines(path):
    return Path(path).read_text().splitlines() if Path(path).exists() else []


async def passed(gate):
    while gate and not Path(gate).exists():
        await asyncio.sleep(0.01)


async def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


async def gated(gate: str, job: Job, effects: str = "") -> dict[str, int]:
    """Do a step, wait at the gate, and do another."""
    note(effects, f"run {job.attempt}")
    job.progress(10, stage="First")
    await job.step("first", note, effects, "first")
    job.progress(50, stage="Waiting")
    job.partial("half", {"done": 1})
    job.log("at the gate")
    await passed(gate)
    await job.step("second", note, effects, "second")
    job.progress(90, stage="Last")
    job.summary = "Through."
    return {"attempt": job.attempt, "pid": os.getpid()}


def blocking(gate: str, job: BlockingJob) -> str:
    while not Path(gate).exists():
        print("noise on stdout")
        job.progress(20, stage="Blocking")
        time.sleep(0.01)
    return "through"


async def block_the_loop(seconds: float, effects: str, job: Job) -> None:
    note(effects, "run")
    time.sleep(seconds)


async def refuse() -> int:
    raise JobError("no_stock", "Nothing is in stock.", "Try tomorrow.")


async def crash() -> int:
    raise RuntimeError("postgres://app:hunter2@db")


async def die(job: Job, gate: str = "") -> None:
    await passed(gate)
    # Not `os._exit`: on Windows that still runs each DLL's exit code, which may wait for a thread that is gone.
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


async def big(size: int, unit: str = "x") -> dict[str, str]:
    return {"text": unit * size}


async def picture(size: int = 10) -> Image:
    return Image(data=b"\x89PNG" + bytes(size), format="png")


async def confirm(job: Job, by: str = "caller") -> bool:
    return (await job.ask("sure", "Are you sure?", Confirmation, by=by)).ok


async def chatter(count: int, job: Job, size: int = 10, gate: str = "") -> int:
    await passed(gate)
    for number in range(count):
        job.partial(str(number), "x" * size)
    return count


def spin(pids: str, job: BlockingJob, then: str = "spin") -> int:
    """For isolation: starts a grandchild, notes both process ids, and does as told."""
    job.progress(30, stage="Spinning")
    job.step("once", note, f"{pids}.steps", "once")
    if then == "refuse":
        raise JobError("no_stock", "Nothing is in stock.", "Try tomorrow.")
    if then == "return" or (then == "die" and job.attempt > 1):
        return os.getpid()
    grandchild = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    note(pids, f"{os.getpid()}\n{grandchild.pid}")
    if then == "die":
        os._exit(1)
    while True:
        pass


def options_from_environment():
    return json.loads(os.environ.get("TEST_OPTIONS", "{}"))


def new_server(name="test", auth=False, limits=None, webhooks=None, **options):
    """A server without tools. All of its options can be written as JSON."""
    if auth:
        settings = AuthSettings(issuer_url="http://127.0.0.1", resource_server_url=None, required_scopes=["jobs"])
        options |= {"auth": settings, "token_verifier": Tokens()}
    options |= {"limits": Limits(**limits or {}), "webhooks": WebhookPolicy(**webhooks or {})}
    return JobServer(name, **{"log_level": "WARNING"} | options)


def build(**options):
    server = new_server(**options)
    for handler in (add, refuse, crash, big, picture, confirm):
        server.job(wait=20)(handler)
    for handler in (gated, blocking, block_the_loop, die, chatter):
        server.job(wait=0)(handler)
    server.job("gated_once", recover=0, wait=0, result_uri="resource:once:{jobId}")(gated)
    server.job(isolated=True, wait=0)(spin)
    return server


def serve(server, **http):
    """Over HTTP with `--port N`, else over stdio."""
    if "--port" in sys.argv:
        uvicorn.Config = functools.partial(uvicorn.Config, timeout_keep_alive=KEEP_ALIVE)
        server.run("streamable-http", port=int(sys.argv[-1]), **http)
    else:
        server.run()


if __name__ == "__main__":
    options = options_from_environment()
    http = options.pop("http", {})
    serve(build(**options), **http)
