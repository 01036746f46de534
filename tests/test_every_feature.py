"""One job that uses every feature, read through every reader. Faults tend to lie where two features meet."""

import asyncio
import json
import math
from typing import Any

import httpx2
import pytest
from mcp import Client
from mcp.server.mcpserver import Context
from pydantic import BaseModel

from mcp_jobs import InputFile, Job, JobError, JobsClient
from tests.cli.browsing import dashboard
from tests.cli.shop import Commands
from tests.support.app import Confirmation, add, new_server
from tests.support.waiting import snapshot_where

FILES = [f"page-{number}.txt" for number in range(35)]  # more than a row's snapshot lists
RESULT = {"dog": "Rex", "sums": [2, 4, 6], "paid": 5, "wishes": ["Quickly."], "given": "in", "card": "declined"}


class Animal(BaseModel):
    name: str


class Dog(Animal):
    tricks: int = 0


def everything_server(ledger, folder):
    server = new_server(ledger=ledger, files=folder / "files", public_url="http://127.0.0.1:1")
    server.job(listed=False)(add)
    server.effects = effects = []

    def fetch() -> Animal:  # a subclass and NaN each need a repair beside their JSON
        effects.append("fetch")
        return Dog(name="Rex", tricks=2)

    def charge():
        effects.append("charge")
        raise JobError("declined", "No.")

    def mail():
        effects.append("mail")
        if effects.count("mail") == 1:
            raise JobError("mail_down", "No mail.")

    @server.job(wait=0, steerable=True, exclusive="shop", widget=True, deadline=3600)
    async def everything(given: InputFile, job: Job, ctx: Context) -> dict[str, Any]:
        job.progress(10, stage="Fetching")
        dog, ratio = await asyncio.gather(job.step("dog", fetch), job.step("ratio", lambda: math.nan))
        assert dog.tricks == 2 and math.isnan(ratio)
        await job.step("tell", job.write, "story", "Once.")
        job.partial("callback", bool(job.callback_url("paid")))
        job.log("Fetched.")
        try:
            card = await job.step("charge", charge)
        except JobError as error:
            card = error.code
        await job.throttle("api", 100)
        await job.sleep("nap", 0.01)
        sums = await job.map("sums", add, [{"a": n, "b": n} for n in (1, 2, 3)], concurrency=2)
        await job.ask("sure", "Go on?", Confirmation)
        paid, wishes = await job.receive("paid", int), await job.messages("wishes")

        async def attach_all():
            for name in FILES:
                await job.attach(name.encode(), name)

        if "files" not in job.steps:
            await asyncio.gather(ctx.elicit("Publish?", Confirmation), job.step("files", attach_all))
        await job.step("mail", mail)
        text = given.path.read_text()
        return {"dog": dog.name, "sums": sums, "paid": paid, "wishes": wishes, "given": text, "card": card}

    return server


async def play_the_caller(server, client):
    """Returns the ids of the job, which fails at its last step, and of its retry."""
    jobs = server.jobs
    first = (await client.call_tool("everything", {"given": "data:text/plain,in"})).meta["mcp-jobs/jobId"]
    await client.call_tool("job_steer", {"jobId": first, "message": "Quickly."})
    await jobs.send(first, "paid", 5)
    for key in ("sure", "question-1"):
        await snapshot_where(jobs, first, lambda job, key=key: key in (job.questions or ()))
        await jobs.answer(first, {key: {"ok": True}})
    assert (await snapshot_where(jobs, first, lambda job: job.ended)).error.code == "mail_down"
    retry = (await client.call_tool("job_retry", {"jobId": first})).meta["mcp-jobs/jobId"]
    assert await jobs.result(retry) == RESULT
    return first, retry


@pytest.mark.slow
async def test_every_reader_reads_a_job_that_uses_every_feature(ledger, tmp_path):
    server, cli = everything_server(ledger, tmp_path), Commands("--ledger", ledger)
    async with Client(server, mode="legacy") as client, JobsClient(server) as ours:
        first, retry = await play_the_caller(server, client)
        assert server.effects == ["fetch", "charge", "mail", "mail"]

        waited = (await client.call_tool("job_wait", {"jobId": retry})).structured_content
        assert (waited["result"], len(waited["files"]), waited["moreFiles"]) == (RESULT, 30, 5)
        partials = await client.call_tool("job_result", {"jobId": retry, "partials": True})
        assert json.loads(partials.structured_content["text"]) == {"story": "Once.", "callback": True}
        listed = (await client.call_tool("job_list")).structured_content["jobs"]
        assert [(job["jobId"], job["moreFiles"]) for job in listed] == [(retry, 34), (first, 34)]
        resource = json.loads((await client.read_resource(f"job://{retry}")).contents[0].text)
        assert [file["name"] for file in resource["files"]] == FILES

        async def ask(method, job_id):
            return await client.session._dispatcher.send_raw_request(method, {"taskId": job_id})

        assert [(await ask("tasks/get", each))["status"] for each in (first, retry)] == ["failed", "completed"]
        assert (await ask("tasks/result", retry))["structuredContent"] == RESULT

        assert await ours.result(retry) == RESULT
        assert [event.name async for event in ours.watch(first) if event.type == "job.file"] == FILES
        assert [file.name for file in (await server.jobs.get(retry)).files] == FILES

        for job_id in (first, retry):
            shown = await cli.json("show", job_id)
            steps = {step["key"]: step["value"] for step in shown["steps"]}
            assert (steps["dog"]["name"], steps["ratio"], steps["receive:paid"]) == ("Rex", None, 5)
            assert shown["texts"] == {"story": "Once."} and [file["name"] for file in shown["files"]] == FILES
            assert "Rex" in (await cli("show", job_id)).stdout
        assert (shown["result"], (await cli.json("show", first))["failedStep"]) == (RESULT, "mail")

        async with dashboard(ledger, tmp_path) as (_, url), httpx2.AsyncClient(trust_env=False) as http:
            told = await http.get(url.replace("/?", f"/api/jobs/{retry}?"))
        assert told.json()["stepCount"] == shown["stepCount"] and told.json()["retryOf"] == first
