"""An id, a cursor, a position or a link that is slightly wrong is refused clearly, by every door that takes one."""

import asyncio
import random
from urllib.parse import quote

import httpx2
import pytest
from mcp import MCPError
from mcp.types import INTERNAL_ERROR

from mcp_jobs import Job
from tests.fuzz.texts import HALF_A_PAIR, damaged
from tests.server.events.wire import ADA, messages, serving

PUBLIC = "https://jobs.example"
NUMBERS = [-1, 0, 1, 2**31, 2**53, 2**63 - 1, 2**63, 10**30, 1.5, 1e308, "1", "x", None, True, []]
JOB_TOOLS = ["job_wait", "job_result", "job_cancel", "job_events", "job_retry"]


async def links(job: Job) -> list[str]:
    job.write("text", "words")
    return [job.callback_url("key"), (await job.attach(b"data", "a.txt")).uri]


@pytest.fixture
async def site(ledger, tmp_path, caplog):
    async with serving(ledger, public_url=PUBLIC, files=tmp_path / "files") as site:
        site.server.job()(links)
        site.job_id = (await site.jobs.submit("links", owner=ADA)).job_id
        site.links = [link.removeprefix(PUBLIC) for link in await site.jobs.result(site.job_id)]
        async with httpx2.AsyncClient(
            base_url=site.origin, trust_env=False, headers={"Connection": "close"}
        ) as site.http:
            yield site
    assert [record.exc_info for record in caplog.get_records("call") if record.exc_info] == []


def others_than(text, count, pieces=()):
    dice = random.Random(20)
    return [each for each in (damaged(dice, text, pieces, 2) for _ in range(count)) if each != text]


async def outcome(site, method, **params):
    """The result, or the code of a refusal."""
    try:
        async with asyncio.timeout(30):
            result = await site.ada.request(method, **params)
    except MCPError as error:
        assert error.code != INTERNAL_ERROR and 0 < len(error.message) < 1000, ascii((params, error.message))
        return str(error.code)
    return result["structuredContent"]["error"]["code"] if result.get("isError") else result


async def test_a_wrong_id_names_no_job(site):
    for number, wrong in enumerate([site.job_id.upper(), f"{site.job_id}\n", *others_than(site.job_id, 10)]):
        tool = JOB_TOOLS[number % len(JOB_TOOLS)]
        assert await outcome(site, "tools/call", name=tool, arguments={"jobId": wrong}) == "not_found", ascii(wrong)
        assert await outcome(site, "tools/call", name="job_list", arguments={"cursor": wrong}) == "invalid_arguments"
        assert isinstance(await outcome(site, "jobs/watch", jobId=wrong), str)
        assert isinstance(await outcome(site, "events/poll", name="job.event", arguments={"jobId": wrong}), str)
    for wrong in (HALF_A_PAIR, site.job_id + HALF_A_PAIR):
        assert isinstance(await outcome(site, "tools/call", name="job_wait", arguments={"jobId": wrong}), str)


@pytest.mark.parametrize("of_one_job", [True, False])
async def test_a_wrong_cursor_is_refused_or_gives_only_the_callers_events(site, of_one_job):
    await site.finish(owner="idp#bob")
    topic = {"name": "job.event", "arguments": {"jobId": site.job_id} if of_one_job else None}
    cursor = (await outcome(site, "events/poll", **topic))["cursor"]
    edges = [f"{cursor[:8]}-{own}-{shared}" for own in (0, 2**31, "9" * 18) for shared in (0, "9" * 18)]
    for wrong in [*edges, *others_than(cursor, 15, ["0", "7", "-end"])]:
        page = await outcome(site, "events/poll", **topic, cursor=wrong, maxAgeMs=None if len(wrong) % 2 else 60_000)
        assert isinstance(page, str) or {each["data"]["jobId"] for each in page["events"]} <= {site.job_id}


@pytest.mark.parametrize(
    ("tool", "name"),
    [("job_wait", "after"), ("job_events", "after"), ("job_result", "page"), ("job_result", "until"), (None, "after")],
)
async def test_any_position_is_taken_or_refused(site, tool, name):
    for number in NUMBERS:
        arguments = {"jobId": site.job_id, name: number} | ({"partials": True} if name == "until" else {})
        call = ("tools/call", {"name": tool, "arguments": arguments}) if tool else ("jobs/watch", arguments)
        found = await outcome(site, call[0], **call[1])
        assert isinstance(found, dict) or found in ("invalid_arguments", "-32602"), number


async def test_a_wrong_last_event_id_is_refused_or_replays_only_later_events(site):
    event_id = f"evt_{site.job_id.removeprefix('job_')}_2"
    for wrong in [event_id + "9" * 17, *others_than(event_id, 15, ["1", "_"])]:
        if wrong.isprintable() and wrong == wrong.strip():  # or it is no header
            headers = site.ada.headers | {"Last-Event-ID": wrong.encode()}
            async with site.http.stream("GET", f"/jobs/{site.job_id}/events", headers=headers) as reply:
                assert reply.status_code in (200, 204, 400), wrong
                if reply.status_code == 200:
                    assert (await anext(messages(reply)))["sequence"] == int(wrong.rpartition("_")[2]) + 1


async def test_a_wrong_link_reaches_nothing(site):
    for method, link, success in zip(("POST", "GET"), site.links, (202, 200), strict=True):
        assert (await site.http.request(method, link, json={})).status_code == success
        route, secret = link[: (at := link.index("/", len("/jobs/")) + 1)], link[at:]
        for wrong in others_than(secret, 40, ["0", "f", "F"]):
            reply = await site.http.request(method, route + quote(wrong).replace(".", "%2E"), json={})
            assert reply.status_code == 404 or (wrong.endswith("/") and reply.is_redirect), ascii(wrong)
