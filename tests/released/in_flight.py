"""The server whose ledgers are on record, and how a release is brought to write one. It uses only public names."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
from pydantic import BaseModel, SecretStr

from mcp_jobs import Job, JobError, JobServer, Snooze, WebhookPolicy
from tests.server.events.receiver import Receiver, hang
from tests.support.waiting import snapshot_where, until

KEY = "made up, for these tests alone"
SIGNING_SECRET = "whsec_bWFkZSB1cCwgZm9yIHRoaXMgdGVzdCBhbG9uZSEhISE="
CENTURY = 100 * 365 * 86_400
OWNER = "ann"


class Sure(BaseModel):
    ok: bool


class Paid(BaseModel):
    order: int


def build(ledger, effects, stalls=False, **options):
    """With `stalls`, it is the server that wrote the ledger, and no job gets past its finished steps."""
    webhooks = WebhookPolicy(allow=["127.0.0.1"])
    options |= {"owner": OWNER, "secret_key": KEY, "retention": CENTURY, "grace": 0, "log_level": "ERROR"}
    server = JobServer("old", ledger=ledger, webhooks=webhooks, **options)
    server.event("order.paid")(Paid)

    def step(job, key, value="Grüße\0"):
        def run():
            effects.append(f"{job.id} {key}")
            return value

        return job.step(key, run)

    async def stall(job):
        job.progress(40, stage="Stalled")
        if stalls:
            await asyncio.Event().wait()

    async def undo(job: Job):
        effects.append(f"{job.id} undo {job.steps['first']}")

    @server.job()
    async def add(a: int, b: int, job: Job) -> int:
        job.progress(50, stage="Adding")
        job.partial("a", a)
        return a + b

    @server.job()
    async def refuse() -> None:
        raise JobError("no_stock", "Nothing is in stock.", "Try tomorrow.")

    @server.job(cleanup=undo)
    async def confirm(job: Job) -> bool:
        await step(job, "first")
        return (await job.ask("sure", "Sure?", Sure, timeout=CENTURY)).ok

    @server.job()
    async def snooze(seconds: int, job: Job) -> str:
        kept = await step(job, "first")
        if stalls:
            raise Snooze(seconds, "Not yet.")
        return kept

    @server.job()
    async def three_steps(job: Job) -> list:
        first, key_then = await step(job, "first"), await step(job, "second", job.step_key("charge"))
        await stall(job)
        return [first, key_then == job.step_key("charge"), await step(job, "third", 3)]

    @server.job()
    async def use_secret(token: SecretStr, job: Job) -> list[str]:
        kept = await step(job, "first")
        await stall(job)
        return [kept, token.get_secret_value()]

    return server


@asynccontextmanager
async def requests_to(server):
    """Runs the server, and yields `request(method, **params)`, which speaks MCP Events to it."""
    transport = httpx2.ASGITransport(server.streamable_http_app(json_response=True))
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/events": {}}},
    }

    async def request(method, **params):
        headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method, "Mcp-Name": params["name"]}
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": meta}}
        answer = (await http.post("http://127.0.0.1:8000/mcp", json=message, headers=headers)).json()
        assert "result" in answer, answer
        return answer["result"]

    async with server.session_manager.run(), httpx2.AsyncClient(transport=transport) as http:
        yield request


async def write(store):
    """The ledger as a kill would leave it, and what the server had told its callers by then."""
    server = build(store.location, [], stalls=True, concurrency=2, lease=2)
    async with Receiver() as receiver, requests_to(server) as request:
        facts = {"jobs": await _start_jobs(server.jobs), **await _deliver_half(server.jobs, request, receiver)}
        return store.dump(), facts


async def _start_jobs(jobs):
    ids = {}

    async def start(name, tool, arguments, condition, key=None):
        ids[name] = (await jobs.submit(tool, arguments, owner=OWNER, key=key)).job_id
        await snapshot_where(jobs, ids[name], condition)

    await start("done", "add", {"a": 1, "b": 2}, lambda job: job.ended, key="once")
    await start("failed", "refuse", {}, lambda job: job.ended)
    await start("asking", "confirm", {}, lambda job: job.questions)
    await start("to cancel", "confirm", {}, lambda job: job.questions)
    await start("snoozed", "snooze", {"seconds": 10}, lambda job: "Not yet." in str(job.message))
    await start("snoozed for long", "snooze", {"seconds": CENTURY // 4}, lambda job: "Not yet." in str(job.message))
    await start("with steps", "three_steps", {}, lambda job: job.stage == "Stalled")
    await start("with a secret", "use_secret", {"token": "made-up token"}, lambda job: job.stage == "Stalled")
    await start("queued", "add", {"a": 3, "b": 4}, lambda job: job.status == "pending")
    return ids


async def _deliver_half(jobs, request, receiver):
    """Orders 1 and 2 are delivered. Order 3 has been refused once and is on its way again, and order 4 waits."""

    async def respond(received):
        return [200, 200, 503][seen - 1] if (seen := len(receiver.deliveries)) <= 3 else await hang(received)

    receiver.respond = respond
    cursor = (await request("events/poll", name="order.paid", cursor=None))["cursor"]
    delivery = {"mode": "webhook", "url": receiver.url, "secret": SIGNING_SECRET}
    await request("events/subscribe", name="order.paid", delivery=delivery)
    for order in (1, 2, 3, 4):
        event = await jobs.publish(Paid(order=order), to=OWNER, key=f"paid {order}")
    await until(lambda: len(receiver.deliveries) == 4)
    cut_short = receiver.deliveries[-1]
    return {
        "at": event.timestamp.timestamp(),
        "cursor": cursor,
        "receiver": receiver.url,
        "cut short": {"webhook-id": cut_short.headers["webhook-id"], "body": cut_short.json},
    }
