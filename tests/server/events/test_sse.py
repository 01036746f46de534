import json
import time

import anyio
import pytest
from playwright.async_api import async_playwright

from mcp_jobs.model.events import EVENT_TYPES
from mcp_jobs.server.events import reading
from mcp_jobs.server.http import sse
from tests.server.events.wire import ADA, Caller, on_sqlite, serving
from tests.support import needs
from tests.support.app import Tokens, token_of
from tests.support.waiting import until


async def frames(response):
    frame = {}
    async for line in response.aiter_lines():
        if line:
            frame.update([line.split(": ", 1)])
        else:
            if "data" in frame:
                yield {**frame, "data": json.loads(frame["data"])}
            frame = {}


async def get(caller, job_id, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    async with caller.http("GET", f"/jobs/{job_id}/events", headers) as response:
        return response.status_code, [frame async for frame in frames(response)] if response.is_success else None


async def test_the_feed_replays_resumes_and_then_answers_204(site):
    job_id = await site.finish("chatter", count=2)
    events = [event.to_wire() async for event in site.jobs.events(job_id)]
    expected = [{"id": event["eventId"], "event": event["type"], "data": event} for event in events]
    assert await get(site.ada, job_id) == (200, expected)
    assert await get(site.ada, job_id, last_event_id=events[1]["eventId"]) == (200, expected[2:])
    assert await get(site.ada, job_id, last_event_id=events[-1]["eventId"]) == (204, [])
    assert await get(site.ada, await site.finish(), last_event_id=events[1]["eventId"]) == (400, None)


@on_sqlite
async def test_the_feed_has_the_guards_of_the_mcp_endpoint(site):
    job_id = await site.finish()
    assert await get(Caller(site.origin, None), job_id) == (401, None)
    assert await get(site.ada, job_id, origin="https://elsewhere.example") == (403, None)
    assert await get(site.ada, job_id, host="elsewhere.example") == (421, None)
    assert await get(site.bob, job_id) == await get(site.bob, "job_" + "a" * 26) == (404, None)


@on_sqlite
async def test_a_quiet_feed_beats_without_an_id_and_is_freed_when_its_reader_leaves(site, monkeypatch):
    monkeypatch.setattr(sse, "HEARTBEAT", 0.05)
    async with site.ada.http("GET", f"/jobs/{await site.finish('confirm')}/events") as response:
        async for frame in frames(response):
            if frame["event"] == "system.heartbeat":
                break
    assert frame.keys() == {"event", "data"}
    await until(lambda: not site.server.jobs._core.runtime.wakeups.awaited)


@on_sqlite
async def test_streams_end_when_their_token_does(site, monkeypatch):
    verify = Tokens.verify_token

    async def short_lived(self, token):
        return (await verify(self, token)).model_copy(update={"expires_at": int(time.time()) + 2})

    monkeypatch.setattr(Tokens, "verify_token", short_lived)
    monkeypatch.setattr(sse, "HEARTBEAT", 0.05)
    job_id = await site.finish("confirm", owner=ADA)
    async with site.ada.stream("job.finished") as take:
        await take("active")
        assert (await get(site.ada, job_id))[0] == 200
        await take("result")


FOLLOW = """([jobId, types]) => {
  window.seen = [];
  window.opened = 0;
  window.source = new EventSource(`/jobs/${jobId}/events`);
  source.onopen = () => opened++;
  for (const type of types) source.addEventListener(type, (event) => seen.push(JSON.parse(event.data)));
}"""


@pytest.mark.slow
async def test_a_browser_resumes_by_itself_and_stops_after_the_end(tmp_path, gate, monkeypatch):
    chromium = needs.program("chromium")
    monkeypatch.setattr(reading, "LONGEST_STREAM", 0.3)
    monkeypatch.setattr(sse, "HEARTBEAT", 0.05)
    async with serving(tmp_path / "ledger.db", auth=False) as site, async_playwright() as playwright:
        job_id = await Caller(site.origin, None).start("gated", gate=str(gate))
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page()
        await page.goto(f"{site.origin}/blank")
        await page.evaluate(FOLLOW, [job_id, [name for name in EVENT_TYPES if name != "system.heartbeat"]])
        await until(lambda: page.evaluate("opened > 1 && seen.length > 1"))
        gate.touch()
        await until(lambda: page.evaluate("source.readyState === EventSource.CLOSED"))
        assert await page.evaluate("seen") == [event.to_wire() async for event in site.jobs.events(job_id)]
        await browser.close()


@on_sqlite
async def test_the_examples_fetch_reader_follows_a_job_across_cuts(site, gate, monkeypatch):
    monkeypatch.setattr(reading, "LONGEST_STREAM", 0.3)
    monkeypatch.setattr(sse, "HEARTBEAT", 0.05)
    reader = (needs.ROOT / "examples/job_events.js").read_text("utf-8")
    job = await site.jobs.submit("gated", {"gate": str(gate)}, owner=ADA)
    script = f"""{reader}
        import {{ writeFileSync }} from "node:fs";
        const [origin, jobId, token, gate] = process.argv.slice(1);
        const fetch = (path, options) => globalThis.fetch(origin + path, options);
        let requests = 0;
        const getToken = () => (++requests === 2 && writeFileSync(gate, ""), token);
        for await (const event of jobEvents(jobId, getToken)) console.log(JSON.stringify(event));"""
    arguments = site.origin, job.job_id, token_of("ada"), gate
    runtime = await anyio.run_process([needs.program("node"), "--input-type=module", "-e", script, *arguments])
    expected = [event.to_wire() async for event in site.jobs.events(job.job_id)]
    assert [json.loads(line) for line in runtime.stdout.splitlines()] == expected
