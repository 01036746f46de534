"""One job's client: starts it, watches it over one channel, answers or cancels it, and reads its result."""

import asyncio
import base64
import itertools
import secrets
from contextlib import aclosing
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from tests.chaos.checker import WITHOUT_CLEANUP
from tests.chaos.output_checks import STOP, digest, upload_of
from tests.chaos.wait_checks import TURN_KEYS
from tests.chaos.waits import PUBLIC_URL
from tests.chaos.wire import Broken, Refused, failure

ENDS = ("job.completed", "job.failed", "job.canceled")
HANG_UPS_PER_EVENT = 0.03
# A kind of job: its weight in the load, its tool, its steps, and the seconds that each takes.
KINDS = {
    "quick": (44, "work", 2, 0.02),
    "choosing": (6, "work", 2, 0.02),
    "slow": (10, "work", 8, 0.4),
    "blocking": (8, "work_blocking", 4, 0.2),
    "parallel": (5, "work", 5, 0.2),
    "flaky": (4, "work", 2, 0.05),
    "snooze": (5, "work", 2, 0.05),
    "ask": (5, "work", 2, 0.05),
    "cancel": (6, "work", 4, 0.2),
    "refuse": (3, "work", 2, 0.05),
    "once": (4, "work_once", 2, 0.3),
    "tree": (3, "work", 2, 0.02),
    "felled": (2, "work", 2, 0.02),
    "sleep": (4, "work", 2, 0.02),
    "messages": (4, "work", 2, 0.02),
    "turn": (5, "work_in_turn", 2, 0.05),
    "text": (2, "write_text", 3, 0.06),
    "file": (2, "reverse_file", 2, 0.1),
    "steered": (2, "obey", 1, 0.2),
    "retried": (2, "fail_at_first", 2, 0.05),
    "ousted": (0, "work_ousted", 1, 0),
}
OUSTED = 0  # the number of the one job of that kind
CHANNELS = {"sse": 6, "jobs/watch": 3, "job_events": 0.7, "JobsClient": 0.3}


class JobClient:
    def __init__(self, number, caller, library_client, journal, starter=None, retry_of=None):
        """The job is started through `starter`, if there is one. `retry_of` is the id of a failed job."""
        dice = caller.dice
        [kind] = dice.choices([*KINDS], [weight for weight, *_ in KINDS.values()])
        self.kind = "ousted" if number == OUSTED else "retry" if retry_of else kind
        self._retry_of = retry_of
        self._name = f"{number} again" if retry_of else number
        [self.channel] = dice.choices([*CHANNELS], [*CHANNELS.values()])
        self.number = number
        self.caller = caller
        self._starter = starter or caller
        self.job_id = None
        self.owes_cleanup = False
        self._library_client = library_client
        self._journal = journal
        self._reader = f"{self.channel} {self._name}"
        self._last = {"sequence": 0, "type": None}
        self._has_started = False
        self._urls = []
        self._has_acted = False

    async def run(self):
        self.job_id = await (self._retry() if self._retry_of else self._start())
        self._journal.write("started", job=self.job_id, number=self.number, kind=self.kind, owner=self.caller.owner)
        self._journal.write("reader", reader=self._reader, channel=self.channel, job=self.job_id)
        watch = {
            "sse": self._read_sse,
            "jobs/watch": self._read_watch,
            "job_events": self._read_page,
            "JobsClient": self._read_with_library,
        }[self.channel]
        async with asyncio.TaskGroup() as self._errands:
            if self.kind == "cancel":
                self._errands.create_task(self._call("job_cancel", delay=self.caller.dice.uniform(0, 1)))
            if self.kind == "steered":
                self._errands.create_task(self._steer())
            while self._last["type"] not in ENDS:
                await self.caller.persist(watch)
        await self._download(await self._call("job_wait", seconds=0))

    async def replay(self):
        """Read the job's whole history again, once the faults are over."""
        page = await self.caller.tool("job_events", {"jobId": self.job_id})
        self._saw(page["snapshot"])
        self._journal.write("reader", reader=f"replay {self._name}", channel="final replay", job=self.job_id)
        for event in page["events"]:
            self._journal.write("event", reader=f"replay {self._name}", event=event)
        await self._download(page["snapshot"])
        self._journal.write("replayed", job=self.job_id)

    async def _start(self):
        _, tool, steps, pause = KINDS[self.kind]
        arguments = {"number": self.number, "kind": self.kind, "steps": steps, "pause": pause}
        if self.kind == "turn":
            arguments["key"] = self.number % TURN_KEYS
        if self.kind == "file":
            arguments["file"] = f"data:;base64,{base64.b64encode(upload_of(self.number)).decode()}"
        self._journal.write("asked for", number=self.number)
        meta = {"mcp-jobs/wait": 0, "mcp-jobs/idempotencyKey": secrets.token_hex(16)}
        return self._saw(await self._starter.tool(tool, arguments, meta))["jobId"]

    async def _retry(self):
        for _ in range(2):  # it is safe to repeat
            job_id = self._saw(await self._starter.tool("job_retry", {"jobId": self._retry_of}))["jobId"]
            self._journal.write("retried", job=self._retry_of, retry=job_id)
        return job_id

    async def _download(self, snapshot):
        async def read(uri):
            if uri.startswith("file://"):
                return Path(unquote(uri.removeprefix("file://"))).read_bytes()
            return await self.caller.download(uri.removeprefix(PUBLIC_URL))

        if self.kind == "file":
            files = [[file["name"], digest(await read(file["uri"]))] for file in snapshot.get("files", ())]
            self._journal.write("downloaded", job=self.job_id, files=files)

    async def _steer(self):
        tries = itertools.count()

        async def say(word):
            text = f"{word} {next(tries)}"
            self._journal.write("steering", job=self.job_id, text=text)
            call = {"name": "job_steer", "arguments": {"jobId": self.job_id, "message": text}}
            reply = await self.caller.request("tools/call", call)
            if not reply.get("isError"):
                self._journal.write("steered", job=self.job_id, text=text)
            elif (word, (error := reply["structuredContent"]["error"])["code"]) != (STOP, "conflict"):
                raise failure(error)  # a conflict means that a try which got no answer has stopped the job

        for word in ("left", "right", STOP):
            await asyncio.sleep(self.caller.dice.uniform(0, 0.4))
            await self.caller.persist(partial(say, word))

    async def _call(self, tool, delay=0, **arguments):
        await asyncio.sleep(delay)
        return self._saw(await self.caller.tool(tool, {"jobId": self.job_id, **arguments}))

    def _saw(self, snapshot):
        self._journal.write("snapshot", snapshot=snapshot)
        return snapshot

    def _received(self, event):
        if event["type"] == "system.heartbeat":
            return
        self._journal.write("event", reader=self._reader, event=event)
        self._last = event
        self._has_started |= event["type"] == "job.started"
        has_cleanup = self._has_started and self.kind not in WITHOUT_CLEANUP
        self.owes_cleanup = has_cleanup and event["type"] in ("job.failed", "job.canceled")
        if event["type"] == "job.input_required":
            self._errands.create_task(self._call("job_answer", answers={"go": {"ok": True}}))
        if event["type"] == "system.warning" and event["message"].startswith(PUBLIC_URL):
            self._urls = event["message"].split()
        if event["type"] == "job.suspended" and not self._has_acted:
            self._has_acted = True
            if self.kind == "felled":
                self._errands.create_task(self._call("job_cancel", delay=self.caller.dice.uniform(0, 0.5)))
            if self.kind == "messages":
                self._errands.create_task(self._call_back())

    async def _call_back(self):
        for url, number in zip(self._urls, (-self.number, self.number), strict=True):
            for message in ({"status": "queued"}, {"status": "done", "number": number}):
                await self.caller.post(url.removeprefix(PUBLIC_URL), message)

    def _received_on_stream(self, event):
        self._received(event)
        if event["type"] not in ENDS:
            self.caller.maybe_hang_up(HANG_UPS_PER_EVENT)

    async def _read_sse(self):
        headers = {"Last-Event-ID": self._last["eventId"]} if self._last["sequence"] else {}
        async with aclosing(self.caller.messages(f"GET /jobs/{self.job_id}/events", headers)) as events:
            async for event in events:
                if "error" in event:
                    raise Refused(event["error"])
                self._received_on_stream(event)
        if self._last["type"] not in ENDS:
            raise Broken

    async def _read_watch(self):
        params = {"jobId": self.job_id, "after": self._last["sequence"]}
        self._saw(await self.caller.request("jobs/watch", params, None, self._notified))
        if self._last["type"] not in ENDS:
            raise Broken

    def _notified(self, method, params):
        self._received_on_stream(params["data"] if method == "notifications/message" else params)

    async def _read_page(self):
        arguments = {"jobId": self.job_id, "after": self._last["sequence"], "seconds": 5}
        page = await self.caller.tool("job_events", arguments)
        self._saw(page["snapshot"])
        for event in page["events"]:
            self._received(event)
        await asyncio.sleep(0.1)

    async def _read_with_library(self):
        """Gets no help: `JobsClient` must ride out the faults by itself."""
        try:
            async for event in self._library_client.watch(self.job_id):
                self._received(event.to_wire())
        except Exception as error:
            raise Refused(f"JobsClient.watch raised {error!r}") from error
        if self._last["type"] not in ENDS:
            raise Refused("JobsClient.watch ended before the job")
