"""A raw host. It runs a script as a model and its app would, and keeps all that it was told."""

import itertools
import queue
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from tests.laws.transparency.wire import line_of, parse

SPEC = "io.modelcontextprotocol/"
CAPABILITIES = {"elicitation": {"form": {}, "url": {}}, "sampling": {}, "roots": {}, "vendorField": {}}
LONGEST_SILENCE = 60
TIME_TO_BECOME_A_JOB = 2.5


class Died(Exception):
    """The process has closed its output."""


@dataclass
class Told:
    """What the host has learnt in one script."""

    notifications: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    replies: list = field(default_factory=list)
    """The call's own first, and then those of the calls that followed its job."""


class Host:
    def __init__(self, command, environment, era, name, log, *, is_bare):
        self._is_modern, self._is_bare, self._info = era == "modern", is_bare, {"name": name, "version": "1"}
        self._start = lambda: subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment
        )
        self._told, self._answers, self._has_tasks = Told(), iter(()), False
        self.open()

    def open(self):
        self._process, self._lines, self._numbers = self._start(), queue.SimpleQueue(), itertools.count()
        threading.Thread(target=self._read, args=[self._process, self._lines], daemon=True).start()
        if self._is_modern:
            self.greeting = self.request("server/discover", {})
        else:
            handshake = {"protocolVersion": "2025-11-25", "capabilities": CAPABILITIES, "clientInfo": self._info}
            self.greeting = self.request("initialize", handshake)
            self._send(method="notifications/initialized")
        self.tools = self.request("tools/list", {})

    def close(self):
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(LONGEST_SILENCE)
        finally:
            self._process.kill()

    def run(self, script):
        told = self._told = Told()
        self._answers, self._has_tasks = iter(script.answers), script.way == "task"
        if script.notification:
            self._send(method="notifications/vendor/note", params=script.notification)
        try:
            self._call(script, told.replies)
        except Died:
            if not self._is_bare:
                raise
            self.close()
            self.open()
        self.request("test/sync", {})
        return told

    def _call(self, script, replies):
        params = script.params
        if script.way in ("job", "task"):
            params = params | {"_meta": params["_meta"] | {"mcp-jobs/wait": 0}}
            params |= {"task": {}} if script.way == "task" and not self._is_modern else {}
        number = self._begin(script.method, params)
        if self._is_bare or script.way in ("quick", "held"):
            if script.way != "quick":
                time.sleep(0 if self._is_bare else TIME_TO_BECOME_A_JOB)
                self._send(method="test/go")
            replies.append(self._last_round(number, script.method, params))
            return
        replies.append(self._answer(number))
        self._send(method="test/go")
        if script.way == "task":
            replies.append(self._end_of_task(replies[0]["result"]))
        while script.way == "job" and (call := replies[-1]["result"]["structuredContent"].get("next")):
            replies.append(self.request("tools/call", {"name": call["tool"], "arguments": call["arguments"]}))

    def _end_of_task(self, created):
        if not self._is_modern:
            return self.request("tasks/result", {"taskId": created["task"]["taskId"]})
        named, answered = {"taskId": created["taskId"]}, set()
        while (task := self.request("tasks/get", named)["result"])["status"] in ("working", "input_required"):
            if new := {key: asked for key, asked in task.get("inputRequests", {}).items() if key not in answered}:
                answered |= new.keys()
                self.request("tasks/update", named | {"inputResponses": self._responses(new)})
            time.sleep(0.005)
        return {name: task[name] for name in ("result", "error") if name in task}

    def request(self, method, params):
        return self._last_round(self._begin(method, params), method, params)

    def _last_round(self, number, method, params):
        while (result := (answer := self._answer(number)).get("result", {})).get("resultType") == "input_required":
            again = {"inputResponses": self._responses(result["inputRequests"]), "requestState": result["requestState"]}
            number = self._begin(method, params | again)
        return answer

    def _responses(self, requests):
        self._told.requests += requests.values()
        return {key: next(self._answers)["result"] for key in requests}

    def _begin(self, method, params):
        if self._is_modern:
            can = CAPABILITIES | ({"extensions": {f"{SPEC}tasks": {}}} if self._has_tasks else {})
            envelope = {"protocolVersion": "2026-07-28", "clientCapabilities": can, "clientInfo": self._info}
            params = params | {"_meta": params.get("_meta", {}) | {SPEC + name: v for name, v in envelope.items()}}
        self._send(id=(number := next(self._numbers)), method=method, params=params)
        return number

    def _answer(self, number):
        while (line := self._lines.get(timeout=LONGEST_SILENCE)) is not None:
            if self._is_bare and b'{"jsonrpc"' not in line:
                continue
            message = parse(line[line.index(b'{"jsonrpc"') :] if self._is_bare else line)
            if "method" not in message:
                assert message.pop("id") == number, f"an answer to no open request: {line[:200]}"
                return {name: value for name, value in message.items() if name != "jsonrpc"}
            if "id" in message:
                self._told.requests.append({name: message[name] for name in ("method", "params")})
                self._send(id=message["id"], **next(self._answers))
            else:
                self._told.notifications.append(message)
        raise Died

    def _send(self, **message):
        self._process.stdin.write(line_of(**message))
        self._process.stdin.flush()

    @staticmethod
    def _read(process, lines):
        with process.stdout:
            for line in process.stdout:
                lines.put(line)
        lines.put(None)
