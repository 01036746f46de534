"""Lets a job follow a call that a 2026 server answers by asking for input, or with a task of its own.

In that protocol a host takes no requests. So the server's requests are passed on, unchanged, inside the answer to a
`job_wait`, or in the job's task.
"""

import asyncio
from collections import Counter
from typing import cast

from mcp_jobs.handler.context import ELICIT_TIMEOUT, ContextServices
from mcp_jobs.model.basics import Json
from mcp_jobs.model.errors import JobError
from mcp_jobs.wrap.calls import Call
from mcp_jobs.wrap.catalog import ENVELOPE
from mcp_jobs.wrap.host import Exchange
from mcp_jobs.wrap.jobs.connection import Connection
from mcp_jobs.wrap.jobs.reporting import Reporting
from mcp_jobs.wrap.messages import INTERNAL_ERROR, Message, as_object, at, put, without
from mcp_jobs.wrap.requests import own_id

ROUND_PAUSE = 0.25  # before repeating a request whose answer asked for nothing
SLOWEST_POLL = 5.0  # of the server's own task
QUESTION_LAG = 0.05  # the ledger shows a question for a moment after the host has answered it


class PassedOn(Exception):
    """The host has got the server's request for input, or its task, and goes on with that itself."""


class _Round:
    def __init__(self, requests: Json, asked: Counter[str]) -> None:
        asked.update(requests.keys())
        # A task's client answers each key only once, and a server may use one in every round.
        self._keys = {f"{key}#{asked[key]}" if asked[key] > 1 else key: key for key in requests}
        self._requests, self._responses = requests, cast("Json", {})
        self.token = own_id()
        self.answered: asyncio.Future[Message] = asyncio.get_running_loop().create_future()

    @property
    def open_requests(self) -> Json:
        return {shown: self._requests[key] for shown, key in self._keys.items() if key not in self._responses}

    def take(self, responses: object, *, is_all: bool) -> None:
        self._responses |= {self._keys[key]: given for key, given in as_object(responses).items() if key in self._keys}
        if (is_all or not self.open_requests) and not self.answered.done():
            self.answered.set_result(Message.of(result=self._responses))

    def put_to(self, exchange: Exchange) -> None:
        exchange.answer_with(resultType="input_required", inputRequests=self.open_requests, requestState=self.token)


class Rounds:
    def __init__(self) -> None:
        self._rounds: dict[str, _Round | None] = {}  # by the id of each job that runs here, or has asked here
        self._waits: dict[Exchange, str] = {}  # the open calls of `job_wait`, and their jobs

    async def last_reply(self, call: Call, services: ContextServices) -> Message:
        """Raises `PassedOn`."""
        self._rounds[call.job_id], asked = None, Counter[str]()
        try:
            while True:
                reply = await asyncio.shield(call.reply)
                kind = reply.result.get("resultType") if call.client.is_modern else None
                if kind not in ("input_required", "task"):
                    return reply
                if call.was_passed_on:
                    raise PassedOn
                if kind == "task":
                    return await self._end_of_task(call, services, reply.result, asked)
                params = without(call.request.params, "inputResponses", "requestState")
                state = {"requestState": reply.result["requestState"]} if "requestState" in reply.result else {}
                if requests := as_object(reply.result.get("inputRequests")):
                    params["inputResponses"] = await self._ask(call, services, requests, asked)
                elif state:
                    await asyncio.sleep(ROUND_PAUSE)
                else:
                    return Message.error(INTERNAL_ERROR, "The server needs input, but does not say which.")
                call.send(call.request.having("params", value=params | state))
        finally:
            # A round that asked is kept, as a snapshot on its way to the host may still show its question.
            if not asked:
                del self._rounds[call.job_id]

    async def _end_of_task(self, call: Call, services: ContextServices, task: Json, asked: Counter[str]) -> Message:
        envelope = {name: value for name, value in as_object(call.request.params["_meta"]).items() if name in ENVELOPE}
        named, answered = {"taskId": task.get("taskId"), "_meta": envelope}, set[str]()
        try:
            while True:
                if "error" in (reply := await call.ask_server("tasks/get", named)).data:
                    return reply
                if (status := (task := reply.result).get("status")) in ("completed", "failed", "cancelled"):
                    ended = {"result": task["result"]} if "result" in task else {}
                    error = task.get("error") or {"code": INTERNAL_ERROR, "message": f"The server's task was {status}."}
                    return Message.of(id=None, **ended or {"error": error})
                if requests := without(task.get("inputRequests"), *answered):
                    responses = await self._ask(call, services, requests, asked)
                    answered |= requests.keys()
                    await call.ask_server("tasks/update", named | {"inputResponses": responses})
                interval = task.get("pollIntervalMs")
                await asyncio.sleep(
                    min(max(interval, 100), 1000 * SLOWEST_POLL) / 1000 if isinstance(interval, int) else 1
                )
        except asyncio.CancelledError:
            call.ask_server("tasks/cancel", named)
            raise

    async def _ask(self, call: Call, services: ContextServices, requests: Json, asked: Counter[str]) -> Json:
        (key, first), *others = requests.items()
        form = as_object(at(first, "params")) if at(first, "method") == "elicitation/create" and not others else {}
        reporting, has_forms, current = Reporting(services), call.client.has_forms, _Round(requests, asked)
        try:
            if has_forms or not form:
                self._open(call.job_id, current)
            if (answer := await reporting.elicit(form, current.answered, has_forms=has_forms)) is not None:
                return {key: answer}
            if self._rounds[call.job_id] is None:
                self._open(call.job_id, current)
            return (await asyncio.wait_for(current.answered, ELICIT_TIMEOUT)).result
        except TimeoutError:
            raise JobError("unanswered", "The server asked the host for input, and got none within an hour.") from None
        finally:
            self._rounds[call.job_id] = None

    def _open(self, job_id: str, current: _Round) -> None:
        self._rounds[job_id] = current
        for exchange in [exchange for exchange, awaited in self._waits.items() if awaited == job_id]:
            if exchange.is_open:
                current.put_to(exchange)

    def _unanswered(self, job_id: str) -> _Round | None:
        current = self._rounds.get(job_id)
        return current if current and not current.answered.done() else None

    def serve(self, exchange: Exchange, connection: Connection) -> None:
        """Any request of the host's that is for the job server."""
        request, params = exchange.request, exchange.request.params
        is_wait = request.method == "tools/call" and params["name"] == "job_wait"
        job_id = str(at(params, "arguments", "jobId") if is_wait else params.get("taskId"))
        if not exchange.client.is_modern or job_id not in self._rounds:
            connection.forward(exchange)
        elif is_wait:
            self._wait(exchange, job_id, connection)
        elif request.method == "tasks/update":
            if current := self._unanswered(job_id):
                current.take(params.get("inputResponses"), is_all=False)
            exchange.answer_with()
        else:
            connection.forward(exchange)

    def _wait(self, exchange: Exchange, job_id: str, connection: Connection) -> None:
        params = exchange.request.params
        if (current := self._unanswered(job_id)) and params.get("requestState") == current.token:
            current.take(params.get("inputResponses"), is_all=True)
        if "requestState" in params and isinstance(poll := at(params, "arguments", "poll"), int):
            params = put(params, ("arguments", "poll"), poll + 1)  # an equal call would look like a timeout's repeat
        request = exchange.request.having("params", value=without(params, "inputResponses", "requestState"))

        def wait() -> None:
            if current := self._unanswered(job_id):
                current.put_to(exchange)
            elif exchange.is_open:
                self._waits[exchange] = job_id
                connection.forward(exchange, answered, request)

        def answered(message: Message) -> None:
            self._waits.pop(exchange, None)
            if message.result.get("resultType") == "input_required" and exchange.is_open:
                asyncio.get_running_loop().call_later(QUESTION_LAG, wait)
            elif exchange.is_open:
                exchange.answer(message)

        self._waits = {other: awaited for other, awaited in self._waits.items() if other.is_open}
        wait()

    def with_requests(self, message: Message) -> Message:
        """A task of ours, with the server's own requests in place of the job's question."""
        place = "params" if message.method else "result"
        task = as_object(message.data.get(place))
        if task.get("taskId") not in self._rounds or "ttlMs" not in task or task.get("resultType") == "task":
            return message
        if current := self._unanswered(task["taskId"]):
            return message.having(
                place, value=task | {"status": "input_required", "inputRequests": current.open_requests}
            )
        if task["status"] == "input_required":
            return message.having(place, value=without(task, "inputRequests") | {"status": "working"})
        return message
