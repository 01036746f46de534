"""One owner's app, which launches a stdio server with `detach=True`, starts jobs through it, and quits now and then."""

import asyncio
import fcntl
import itertools
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

from mcp.types import CONNECTION_CLOSED

from tests.chaos.journal import read
from tests.chaos.wire import META, Broken, Caller, failure
from tests.core.detach.hosting import WAYS_TO_LEAVE, Launch
from tests.support.needs import ROOT
from tests.support.waiting import until

OWNER = "flo"


class Desktop(Caller):
    name = "desktop"

    def __init__(self, settings, dice, tally):
        super().__init__(OWNER, [], dice, tally)
        self._folder = settings["folder"]
        self._command = [sys.executable, "-m", "tests.chaos.stdio_server", json.dumps(settings, default=str)]
        self._process = self._reading = None
        self._launching = asyncio.Lock()
        self._ids, self._answers = itertools.count(), {}
        self._ways = itertools.cycle(dice.sample(WAYS_TO_LEAVE, len(WAYS_TO_LEAVE)))
        (self._folder / "background.jsonl").touch()

    async def request(self, method, params, meta=None):
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method}
        message["params"] = {**params, "_meta": META | (meta or {})}
        async with self._launching:
            await self._launch_unless_open()
            self._answers[message["id"]] = answered = asyncio.get_running_loop().create_future()
            self._process.stdin.write(f"{json.dumps(message)}\n".encode())
        if "error" in (answer := await answered):
            error = answer["error"]
            raise Broken() if error["code"] == CONNECTION_CLOSED else failure(error.get("data") or error)
        return answer["result"]

    async def quit(self):
        async with self._launching:
            if self._reading:
                await Launch(self._process, None, self._process.stdin).begin_leaving(next(self._ways))
                await self._reading

    async def kill_background(self):
        for pid in self.background()[-1:]:
            os.kill(pid, signal.SIGKILL)

    async def close(self):
        await self.quit()
        await until(lambda: not self.background(), timeout=None)

    def kill(self):
        for pid in [*self.background(), *([self._process.pid] if self._reading and not self._reading.done() else [])]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def background(self):
        return [line["pid"] for line in read(self._folder / "background.jsonl") if self._is_ours(line["pid"])]

    def _is_ours(self, pid):
        """Each holds a lock while it lives. Its number alone would not do: in a long run, others come to have it."""
        with (self._folder / f"background-{pid}.lock").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    async def _launch_unless_open(self):
        if self._reading is None or self._reading.done():
            with (self._folder / "desktop.log").open("ab") as log:
                streams = {"stdin": PIPE, "stdout": PIPE, "stderr": log, "start_new_session": True}
                self._process = await asyncio.create_subprocess_exec(*self._command, cwd=ROOT, **streams)
            self._tally["launches"] += 1
            self._reading = asyncio.create_task(self._read())

    async def _read(self):
        while (line := await self._process.stdout.readline()).endswith(b"\n"):
            answer = json.loads(line)
            if (answered := self._answers.pop(answer.get("id"), None)) and not answered.done():
                answered.set_result(answer)
        await self._process.wait()
        self._process.stdin.close()
        while self._answers:
            if not (answered := self._answers.popitem()[1]).done():
                answered.set_exception(Broken())
