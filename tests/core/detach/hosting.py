"""A stand-in for an app that launches a stdio server, calls it, and leaves in one of the ways that apps do."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from pathlib import Path

from tests.support.forking import start_python
from tests.support.needs import ROOT
from tests.support.waiting import until

APP = "tests.core.detach.app"
ENVELOPE = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
LONGEST_LINE = 2**27
WAYS_TO_LEAVE = ["closes stdin", "quits as Claude Code", "kills the group"]


class Launch:
    def __init__(self, process, reader, writer):
        self.process, self.pid, self.reader, self.writer = process, process.pid, reader, writer

    @classmethod
    async def forked(cls, env, log, cwd=ROOT, module=APP, arguments=()):
        """Starts at once. It speaks over a socket in place of its pipes."""
        connected = asyncio.get_running_loop().create_future()
        listener = await asyncio.start_server(
            lambda *streams: connected.set_result(streams), "127.0.0.1", 0, limit=LONGEST_LINE
        )
        env = env | {"TEST_HOST_PORT": str(listener.sockets[0].getsockname()[1])}
        process = start_python(["-m", module, *arguments], env=env, cwd=cwd, log=log, new_session=True)
        await until(lambda: connected.done() or process.poll() is not None)
        listener.close()
        assert connected.done(), log.read_text()
        return cls(process, *connected.result())

    @classmethod
    async def of(cls, command, env, cwd):
        pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "limit": LONGEST_LINE}
        process = await asyncio.create_subprocess_exec(*command, env=env, cwd=cwd, start_new_session=True, **pipes)
        return cls(process, process.stdout, process.stdin)

    async def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": ENVELOPE}}
        self.writer.write(f"{json.dumps(message)}\n".encode())
        while "id" not in (answer := json.loads(await self.reader.readline())):
            pass
        return answer["result"]

    async def call(self, tool, **arguments):
        return (await self.request("tools/call", name=tool, arguments=arguments))["structuredContent"]

    async def start(self, tool, **arguments):
        return (await self.call(tool, **{name: _plain(value) for name, value in arguments.items()}))["jobId"]

    async def begin_leaving(self, way):
        if way == "closes stdin":
            self.writer.write_eof()
        elif way in ("kills the group", "kills its descendants"):
            for pid in descendants(self.pid) if way == "kills its descendants" else ():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.signal(signal.SIGKILL)
        else:
            signals = [(signal.SIGINT, 0.1), (signal.SIGTERM, 0.4), (signal.SIGKILL, 0)]
            for number, pause in signals[:2] if way == "asks twice" else signals:
                self.signal(number)
                await asyncio.sleep(pause)  # the timing is the fault

    async def leave(self, way="closes stdin"):
        """Returns once the server has ended, and nobody holds its output."""
        await self.begin_leaving(way)
        with suppress(ConnectionResetError):
            await self.reader.read()
        await self.ended()

    async def ended(self):
        if errors := getattr(self.process, "stderr", None):
            await errors.read()
        await until(lambda: self.process.returncode is not None)
        self.writer.close()

    def signal(self, number):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, number)


def descendants(pid):
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, check=False).stdout.split()
    return [each for child in map(int, children) for each in (child, *descendants(child))]


def connect_to_host():
    """For a forked server, which has no pipes."""
    if port := os.environ.pop("TEST_HOST_PORT", None):
        with socket.create_connection(("127.0.0.1", int(port))) as host:
            os.dup2(host.fileno(), 0)
            os.dup2(host.fileno(), 1)
        sys.stdin, sys.stdout = open(0, closefd=False), open(1, "w", closefd=False)  # noqa: SIM115


def _plain(value):
    return str(value) if isinstance(value, Path) else value
