"""Plays one scene under the OpenTelemetry SDK and prints what it exported. Providers are set once per process."""

import asyncio
import json
import sys
from pathlib import Path

from mcp import Client, Method
from mcp.types import Result
from opentelemetry import baggage, context, metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from pydantic import SecretStr

from mcp_jobs import BlockingJob, Job
from mcp_jobs.server.events.wire import SubscribeParams
from mcp_jobs.testing import harness
from mcp_jobs.worker.telemetry import metrics as job_metrics
from tests.server.events.receiver import Receiver, new_secret
from tests.support.app import add, new_server, refuse
from tests.support.waiting import until

SECRET = "hunter2-hunter2"
OWNER = "ada@example.com"
SUBSCRIBE = Method("events/subscribe", SubscribeParams, Result)


def query():
    with trace.get_tracer("app").start_as_current_span("query"):
        return 1


def call_upstream(attempt, token):
    if attempt == 1:
        raise ConnectionError(f"postgres://app:{token}@db")


async def report(token: SecretStr, job: Job) -> None:
    await job.step("load", query)
    await job.step(f"fetch?token={token.get_secret_value()}", call_upstream, job.attempt, token.get_secret_value())


def render(job: BlockingJob) -> str:
    job.step("draw", int)
    return format(trace.get_current_span().get_span_context().trace_id, "#034x")


async def two_steps(job: Job) -> None:
    await job.step("a", int)
    await job.step("b", int)


async def parent(job: Job) -> None:
    await job.call("child", child)


async def child() -> None: ...


def build(ledger, **options):
    server = new_server(ledger=ledger, secret_key="k" * 32, owner=OWNER, webhooks={"allow": ["127.0.0.1"]}, **options)
    server.job(retries=1, wait=0)(report)
    server.job(isolated=True, wait=0)(render)
    for handler in (add, refuse, two_steps, parent, child):
        server.job(wait=0)(handler)
    return server


async def accept(ledger, read_metrics):
    job_metrics.SAMPLE_INTERVAL = 0.01
    context.attach(baggage.set_baggage("session", "a-cookie"))
    async with Client(build(ledger, concurrency=0)) as client:
        for tool, arguments in [("report", {"token": SECRET})] * 2 + [("render", {})]:
            await client.call_tool(tool, arguments)
        await until(lambda: sum(point["value"] for point in read_metrics().get("mcp_jobs.queue.depth", [])) == 2)
        return {"metrics": read_metrics()}


async def deliver(server, h):
    """A webhook that is taken at the second attempt."""
    statuses = iter([500, 200])

    async def respond(received):
        return next(statuses)

    async with Receiver(respond) as receiver, Client(server) as client:
        delivery = {"mode": "webhook", "url": receiver.url, "secret": new_secret()}
        await client.request(SUBSCRIBE, SubscribeParams(name="job.completed", delivery=delivery))
        await h.run("add", {"a": 1, "b": 2}, owner=OWNER)
        await until(lambda: len(receiver.deliveries) == 2)


async def work(ledger, read_metrics):
    server = build(ledger)
    async with server.jobs as jobs:
        results = {job.tool: await jobs.result(job.job_id) for job in await jobs.list()}
    async with harness(server) as h:
        await h.run("refuse")
        await h.run("two_steps", crash_after="a")
        await deliver(server, h)
        await until(lambda: sum(point["value"] for point in read_metrics()["mcp_jobs.webhook.deliveries"]) == 2)
    return {"results": results, "metrics": read_metrics()}


async def family(ledger, read_metrics):
    async with harness(build(ledger)) as h:
        return {"parent": (await h.run("parent")).snapshot.job_id}


def main(scene, ledger, output):
    exporter, reader, provider = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    metrics.set_meter_provider(MeterProvider([reader]))

    def read_metrics():
        data = reader.get_metrics_data()
        scopes = json.loads(data.to_json())["resource_metrics"][0]["scope_metrics"] if data else []
        return {metric["name"]: metric["data"]["data_points"] for scope in scopes for metric in scope["metrics"]}

    seen = asyncio.run({"accept": accept, "work": work, "family": family}[scene](ledger, read_metrics))
    seen["spans"] = [json.loads(span.to_json()) for span in exporter.get_finished_spans()]
    Path(output).write_text(json.dumps(seen))


if __name__ == "__main__":
    main(*sys.argv[1:])
