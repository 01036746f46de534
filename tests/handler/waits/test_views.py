"""What callers see of a job that waits, and how a callback reaches it."""

import random
from datetime import UTC, datetime, timedelta

import httpx2
import jsonschema
import pytest
from mcp import Client

from mcp_jobs import Job, JobsClient
from mcp_jobs.testing import harness
from tests.handler.waits.app import add_tools
from tests.handler.waits.support import children_of, started, suspended
from tests.server.tasks.host import LEGACY, MODERN, Bearer, accept, connected
from tests.support.app import confirm, new_server
from tests.support.clients import data
from tests.support.processes import ServerProcess

PUBLIC = "https://jobs.example"
WEEK = 7 * 24 * 3600


@pytest.fixture(scope="module", params=["JobServer", "FastMCP"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("waits")
    options = {"auth": True, "public_url": PUBLIC, "name": request.param}
    process = ServerProcess(str(folder / "ledger.db"), folder / "log", "tests.handler.waits.app", **options).start()
    process.eras = [MODERN] if request.param == "FastMCP" else [MODERN, LEGACY]
    process.public_host = {"Host": "jobs.example"} if request.param == "JobServer" else {}  # FastMCP checks all routes
    yield process
    process.kill()


async def callback_of(site, client):
    job = await client.start("build")
    async for event in client.watch(job.job_id):
        if event.type == "system.log":
            url = event.message
        if event.type == "job.suspended":
            assert url.startswith(f"{PUBLIC}/jobs/callbacks/") and job.job_id[4:] not in url
            return job.job_id, url.replace(PUBLIC, site.url.removesuffix("/mcp"))
    raise AssertionError("it was never suspended")


async def test_a_callback_needs_no_token_and_allows_nothing_else(site):
    async with JobsClient(site.url, auth=Bearer("ann")) as client, httpx2.AsyncClient() as http:
        job_id, url = await callback_of(site, client)
        forged = [url[:at] + ("0" if url[at] != "0" else "1") + url[at + 1 :] for at in (-90, -50, -10)]
        assert [(await http.post(each, json={})).status_code for each in [*forged, url[:-1]]] == [404] * 4
        assert (await http.get(url)).status_code == 405
        assert (await http.post(url, content=b"status=done")).status_code == 400
        assert (await http.post(url, json="x" * 300_000)).status_code == 413
        for body in ({"status": "queued"}, {"tests": 12}, {"tests": 12}):
            assert (await http.post(url, json=body, headers=site.public_host)).status_code == 202
        assert await client.result(job_id) == {"tests": 12}
        assert (await http.post(url, json={"tests": 12})).status_code == 202


async def test_any_body_is_taken_or_refused_clearly(site):
    dice = random.Random(1)
    pieces = [
        b"[",
        b"]",
        b'{"a":',
        b"}",
        b'"',
        b"\\ud800",
        b"\xff",
        b"\0",
        b"NaN",
        b"1e999",
        b"9" * 5000,
        b"[" * 300,
        b"1",
    ]
    bodies = [
        b"",
        b"1e999",
        b"\xef\xbb\xbf{}",
        *(b"".join(dice.choices(pieces, k=dice.randint(1, 4))) for _ in range(90)),
    ]
    async with JobsClient(site.url, auth=Bearer("bob")) as client, httpx2.AsyncClient() as http:
        job_id, url = await callback_of(site, client)
        for body in bodies:
            reply = await http.post(url, content=body)
            assert reply.status_code == 202 or "JSON" in reply.json()["error"]["message"], body[:80]
        await http.post(url, json={"tests": 1})
        assert await client.result(job_id) == {"tests": 1}


async def test_a_task_says_what_it_waits_for_and_puts_a_childs_question_as_a_form(site):
    for era in site.eras:
        async with connected(site.url, era, f"user-{era}") as host:
            await host.once(await host.start("sleep", seconds=WEEK), "working", saying="Sleeping until")
            task_id = await host.start("delegate")
            if era == MODERN:
                [key] = (await host.once(task_id, "input_required"))["inputRequests"]
                await host.update(task_id, {key: accept(ok=True)})
            else:
                host.replies.put_nowait(accept(ok=True))
            assert (await host.result(task_id))["structuredContent"] == {"result": True}
            listed = (await host.call("job_list"))["structuredContent"]["jobs"]
            assert [job["tool"] for job in listed] == ["delegate", "sleep"]
            if era == LEGACY:
                assert len((await host.request("tasks/list"))["tasks"]) == 2


async def test_the_model_is_told_when_a_long_sleep_ends_and_is_not_kept_waiting(server):
    async with Client(add_tools(server)) as client:
        schema = next(tool for tool in (await client.list_tools()).tools if tool.name == "job_wait").output_schema
        short, long = [(await data(client, "sleep", {"seconds": seconds}))["jobId"] for seconds in (500, 700)]
        later = await started(server.jobs, "sleep", {"seconds": 1}, at=datetime.now(UTC) + timedelta(hours=1))
        for job_id in (short, long):
            await suspended(server.jobs, job_id, "sleep")
        assert "next" in await data(client, "job_wait", {"jobId": short, "seconds": 0})
        for job_id in (long, later):
            reply = await client.call_tool("job_wait", {"jobId": job_id, "seconds": 0})
            jsonschema.validate(reply.structured_content, schema)
            words = reply.content[0].text
            assert "next" not in reply.structured_content and "job_wait" not in words
            assert reply.structured_content["wakesAt"] in words and job_id in words


async def test_a_childs_events_go_only_to_a_subscription_that_names_it(server):
    async with connected(add_tools(server), MODERN) as host:

        async def polled(cursor=None, **arguments):
            return await host.request("events/poll", name="job.event", cursor=cursor, arguments=arguments)

        cursor = (await polled())["cursor"]
        job = await server.jobs.wait(await host.start("delegate"))
        events = [event["data"] for event in (await polled(cursor))["events"]]
        assert {event["jobId"] for event in events} == {job.job_id}
        assert "job.suspended" in [event["type"] for event in events]
        child = (await children_of(server, job.job_id))[0]
        own = [event["data"]["type"] for event in (await polled(jobId=child.job_id))["events"]]
        assert own == ["job.created", "job.started", "job.completed"]


async def test_in_the_harness_a_weeks_sleep_a_throttle_and_a_childs_question_take_no_time():
    server = new_server()
    server.job(listed=False)(confirm)

    @server.job(listed=False)
    async def day(number: int, job: Job) -> bool:
        await job.sleep("night", number * 24 * 3600)
        await job.throttle("mail", 1, per=3600)
        return await job.call("sure", confirm)

    @server.job()
    async def week(job: Job) -> list[bool]:
        await job.sleep("first", WEEK)
        return await job.map("days", day, [{"number": number} for number in range(7)])

    @server.job(cron="0 3 * * *")
    async def nightly() -> None: ...

    async with harness(server) as h:
        record = await h.run("week", answers={"sure": {"ok": True}}, crash_after="sleep:first")
        assert record.result == [True] * 7
        assert record.snapshot.updated_at - record.snapshot.created_at >= timedelta(days=13)
        assert "nightly" in [job.tool for job in await server.jobs.list()]
        with pytest.raises(AssertionError, match="Are you sure"):
            await h.run("week")
