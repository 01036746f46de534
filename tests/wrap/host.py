"""A host of either era that shows the wire as it is. It answers forms, sampling and roots with fixed replies."""

import asyncio
import itertools
import json
from contextlib import suppress

from tests.support.waiting import until

PREFIX = "io.modelcontextprotocol/"
CAPABILITIES = {"elicitation": {"form": {}}, "sampling": {}, "roots": {"listChanged": True}}
UNFINISHED = ("pending", "running")
SAMPLE = {"role": "assistant", "model": "mock", "content": {"type": "text", "text": "A haiku."}}


class Host:
    def __init__(self, launch, era, capabilities=CAPABILITIES, name="stand-in", version="1"):
        self._info = {"name": name, "version": version}
        self.launch, self.is_modern, self._capabilities = launch, era == "modern", capabilities
        self.heard, self.asked, self._unanswered = [], [], []
        self.replies = {
            "elicitation/create": {"action": "accept", "content": {"name": "Ada", "title": "Emma"}},
            "sampling/createMessage": SAMPLE,
            "roots/list": {"roots": []},
        }
        self._numbers, self._answers = itertools.count(10), {}
        self.reading = asyncio.create_task(self._read())

    async def greet(self, *, falls_back=True):
        """As real hosts do, a modern one falls back to a handshake if the server does not know its probe."""
        if self.is_modern:
            result = await self.request("server/discover")
            if "error" not in result or not falls_back:
                return result
            self.is_modern = False
        result = await self.request(
            "initialize", protocolVersion="2025-11-25", capabilities=self._capabilities, clientInfo=self._info
        )
        self.send(method="notifications/initialized")
        return result

    async def request(self, method, _meta=None, *, follows_rounds=True, **params):
        """The result, or {"error": ...}. A cancel is passed on."""
        envelope = {"protocolVersion": "2026-07-28", "clientCapabilities": self._capabilities, "clientInfo": self._info}
        meta = ({PREFIX + name: value for name, value in envelope.items()} if self.is_modern else {}) | (_meta or {})
        number = next(self._numbers)
        try:
            answer = await self.answer_to(id=number, method=method, params=params | ({"_meta": meta} if meta else {}))
        except asyncio.CancelledError:
            self.send(method="notifications/cancelled", params={"requestId": number})
            raise
        result = answer.get("result", {"error": answer.get("error")})
        if not (self.is_modern and follows_rounds) or result.get("resultType") != "input_required":
            return result
        replies = {key: self._reply_to(asked) for key, asked in result["inputRequests"].items()}
        again = {"inputResponses": replies} | {key: result[key] for key in result.keys() & {"requestState"}}
        return await self.request(method, _meta, **params | again)

    def answer_to(self, **request):
        """Sends it now, and returns the future of the whole answer."""
        self._answers[request["id"]] = answer = asyncio.get_running_loop().create_future()
        self.send(**request)
        return answer

    def call(self, tool, _meta=None, **arguments):
        return self.request("tools/call", _meta, name=tool, arguments=json.loads(json.dumps(arguments, default=str)))

    async def start(self, tool, *script):
        """The id of the job that a call of the puppet's becomes."""
        meta = {"mcp-jobs/wait": 0.05, "progressToken": "p"}
        return (await self.call(tool, meta, script=script))["structuredContent"]["jobId"]

    async def end_of(self, job_id):
        return (await self.last_wait(job_id))["structuredContent"]

    async def last_wait(self, job_id):
        while (reply := await self.call("job_wait", jobId=job_id))["structuredContent"]["status"] in UNFINISHED:
            pass
        return reply

    async def events(self, job_id):
        return (await self.call("job_events", jobId=job_id))["structuredContent"]["events"]

    async def tools(self):
        page, tools = {"nextCursor": None}, {}
        while "nextCursor" in page:
            page = await self.request("tools/list", **({"cursor": page["nextCursor"]} if page["nextCursor"] else {}))
            tools |= {tool["name"]: tool for tool in page["tools"]}
        return tools

    async def subscribe(self, uri):
        """Also to changes of lists. Returns a function that ends it."""
        if not self.is_modern:
            assert await self.request("resources/subscribe", uri=uri) == {}
            return lambda: asyncio.ensure_future(self.request("resources/unsubscribe", uri=uri))
        wanted = {"resourceSubscriptions": [uri], "toolsListChanged": True, "resourcesListChanged": True}
        self._listening = asyncio.create_task(self.request("subscriptions/listen", notifications=wanted))
        await self.hears("notifications/subscriptions/acknowledged")
        return self._listening.cancel

    def answer_the_rest(self):
        """Those requests whose reply was None when they came."""
        while self._unanswered:
            message = self._unanswered.pop()
            self.send(id=message["id"], result=self.replies[message["method"]])

    def hears(self, method):
        return until(lambda: self.params_of(method))

    def params_of(self, method):
        return [message.get("params", {}) for message in self.heard if message["method"] == method]

    def send(self, **message):
        self.launch.writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def leave(self, way="closes stdin"):
        await self.launch.begin_leaving(way)
        await self.reading
        await self.launch.ended()

    def _reply_to(self, request):
        params = request.get("params", {})
        params = {name: value for name, value in params.items() if name != "_meta"} if isinstance(params, dict) else {}
        self.asked.append((request["method"], params))
        return self.replies[request["method"]]

    async def _read(self):
        with suppress(ConnectionResetError):
            while line := await self.launch.reader.readline():
                if "method" not in (message := json.loads(line)):
                    if (waiting := self._answers.pop(message["id"], None)) and not waiting.done():
                        waiting.set_result(message)
                elif "id" not in message:
                    self.heard.append(message)
                elif (reply := self._reply_to(message)) is not None:
                    self.send(id=message["id"], result=reply)
                else:
                    self._unanswered.append(message)
        for waiting in self._answers.values():
            if not waiting.done():
                waiting.set_result({"error": "the server has closed its output"})


def text_of(result):
    """The puppet's answers, from a plain result or from a job's."""
    return json.loads(result.get("content", result.get("result"))[0]["text"])
