"""How the built-in view keeps up with its job: through redraws, restarts, bad answers and modest hosts."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.server.widget.harness import PUPPET, ROWS, Server, open_chat
from tests.support.waiting import until

ONCE_OFF_SCREEN = """(root) => new Promise((done) => {
  new IntersectionObserver((entries) => entries.at(-1).isIntersecting || done()).observe(root);
})"""


@pytest.mark.slow
@pytest.mark.parametrize("host_keeps_state", [True, False])
async def test_a_redrawn_view_is_the_same_and_starts_nothing(chat, gates, host_keeps_state):
    if not host_keeps_state:
        del chat.capabilities["viewState"]
    script = [["progress", 10, "Loading"], ["partial", "North", 120], ["progress", 40, "Summing"], gates[0]]
    await chat.start("play", script=[*script, ["return", {"total": 42}]])
    await chat.shows("40%")
    await chat.draw()
    await chat.shows("40%", "Loading", "North")
    gates[0].open()
    await chat.shows("total", "42")
    await chat.received("messages", 1)
    ended = await chat.view.locator("main").inner_text()
    await chat.draw()
    await expect(chat.view.locator("main")).to_have_text(ended, use_inner_text=True)
    await chat.received("messages", 1)
    assert {call["name"] for call in chat.calls} == {"job_events", "job_result"}


@pytest.mark.slow
async def test_an_old_chat_shows_the_end_and_does_not_wake_the_model(chat):
    await chat.call("play", script=[["return", "Old news"]])
    await chat.server.call("job_wait", {"jobId": chat.job_id})
    await chat.page.clock.install()
    await chat.page.clock.fast_forward("01:00:00")
    await chat.draw()
    await chat.shows("Completed", "Old news")
    await chat.received("messages", 0)


@pytest.mark.slow
async def test_it_rides_out_a_restart_and_later_says_that_the_job_has_expired(browser, tmp_path, gates):
    server = Server(tmp_path, *PUPPET, "{port}", 600)
    async with open_chat(browser, server) as chat:
        async with server:
            script = [["progress", 10, "Loading"], ["progress", 40, "Summing"], gates[0], ["return", "Survived"]]
            await chat.start("play", script=script)
            await chat.shows("40%")
        await chat.shows("Reconnecting", "40%")
        await chat.check_looks("reconnecting")
        gates[0].open()
        async with server:
            await chat.shows("Completed", "Survived")
        await chat.received("messages", 1)
        server.arguments[-1] = "0.1"
        async with server:
            await chat.draw()
            await chat.shows("Expired", "no longer kept")
            await chat.check_looks("expired")
        await chat.received("messages", 1)
        assert not chat.called("play")


@pytest.mark.slow
async def test_failing_calls_back_off(chat, gates):
    await chat.page.clock.install()
    chat.tamper = lambda name, answer: {"isError": True, "content": [{"type": "text", "text": "Bad gateway"}]}
    await chat.start("play", script=[gates[0]])
    await chat.shows("Reconnecting")
    for _ in range(30):
        await chat.pass_time(1)
    assert len(chat.calls) < 10
    while len(chat.calls) < 4:  # it keeps trying
        await chat.pass_time(1)


@pytest.mark.slow
async def test_duplicate_and_stale_answers_never_move_it_back(chat, gates):
    pages = []

    def repeat_everything(name, answer):
        if name == "job_events":
            pages.append(page := answer["structuredContent"])
            events = page["events"] * 2 + [event for old in reversed(pages) for event in old["events"]]
            stale = len(pages) % 2 and page["snapshot"]["status"] == "running"
            snapshot = chat.answer["structuredContent"] if stale else page["snapshot"]
            answer = answer | {"structuredContent": page | {"events": events, "snapshot": snapshot}}
        return answer

    chat.tamper = repeat_everything
    first = [["progress", 10, "Loading"], ["partial", "North", "old"], ["warn", "Slow."], gates[0]]
    await chat.start("play", script=[*first, ["partial", "North", "new"], ["progress", 70, "Summing"], gates[1]])
    await chat.shows("10%", "old")
    gates[0].open()
    await chat.shows("70%", "new")
    await chat.page.evaluate("answer => bridge.sendToolResult(answer)", chat.answer)
    await chat.received("messages", 0)
    await expect(chat.view.locator(".stages li")).to_have_text(["Loading", "Summing"])
    await expect(chat.view.locator(".cards > li, .warning")).to_have_text(["Slow.", "Northnew"])
    assert await chat.bar.get_attribute("aria-valuenow") == "70"
    gates[1].open()
    await chat.shows("Completed")
    await chat.received("messages", 1)


@pytest.mark.slow
@pytest.mark.parametrize("host_keeps_state", [True, False])
async def test_refresh_lights_when_a_resource_changes_and_starts_one_new_job(chat, gates, host_keeps_state):
    if not host_keeps_state:
        del chat.capabilities["viewState"]
    await chat.page.clock.install()
    await chat.start("play", script=[gates[0], ["return", {"total": 42, "regions": ROWS[:2]}]])
    await chat.shows("Running")
    gates[0].open()
    await chat.shows("Region 2")
    await expect(chat.button("Refresh")).to_have_count(0)
    await chat.server.call("change_prices")
    await chat.server.call("change_prices")
    await chat.pass_time(16)
    await expect(chat.button("Refresh")).to_have_count(1)
    if host_keeps_state:
        await chat.check_looks("stale")
    Path(gates[0][1]).unlink()
    await chat.button("Refresh").click()
    await chat.shows("Running")
    gates[0].open()
    await chat.shows("Region 2")
    await chat.received("messages", 2)

    await chat.draw()
    if not host_keeps_state:
        await chat.button("Refresh").click()
    await expect(chat.button("Refresh")).to_have_count(0)
    await chat.shows("Region 2")
    await until(lambda: chat.calls[-1]["arguments"].get("jobId") not in (None, chat.job_id))
    assert len({call["arguments"]["jobId"] for call in chat.called("job_events")}) == 2
    await chat.received("messages", 2)


@pytest.mark.slow
async def test_it_checks_its_resources_only_while_visible_and_until_torn_down(chat):
    await chat.page.clock.install()
    await chat.start("play", script=[["return", "Ready"]])
    await chat.shows("Ready")

    async def calls_in_a_minute():
        before = len(chat.calls)
        for _ in range(4):
            await chat.pass_time(16)
        return len(chat.calls) - before

    await chat.page.evaluate("document.body.style.marginTop = '5000px'")
    await chat.view.locator("html").evaluate(ONCE_OFF_SCREEN)
    assert await calls_in_a_minute() == 0
    await chat.page.evaluate("document.body.style.marginTop = 0")
    before = len(chat.calls)
    await until(lambda: len(chat.calls) > before)
    await chat.page.evaluate("bridge.teardownResource({})")
    assert await calls_in_a_minute() == 0


@pytest.mark.slow
@pytest.mark.parametrize(("a", "texts"), [(40, ["Completed", "42"]), (-1, ["Failed", "Use a positive one."])])
async def test_a_call_that_ended_at_once_is_shown_and_then_left_alone(chat, a, texts):
    await chat.page.clock.install()
    await chat.start("add", a=a)
    await chat.shows(*texts, "Add two numbers")
    await chat.pass_time(600)
    assert [call["name"] for call in chat.calls] == ["job_events"]
    await chat.received("messages", 0)


@pytest.mark.slow
async def test_a_modest_host_gets_a_large_result_in_pages_and_the_end_as_context(chat, gates):
    chat.capabilities = {"serverTools": {}, "updateModelContext": {"text": {}}}
    await chat.start("play", script=[gates[0], ["return", ROWS * 120]])
    await chat.shows("Running")
    gates[0].open()
    await chat.shows("1,670 left")
    assert len(chat.called("job_result")) > 5
    await chat.received("contexts", 1)


@pytest.mark.slow
async def test_a_host_that_passes_on_no_calls_or_no_answer_is_explained(chat, gates):
    chat.capabilities = {}
    await chat.start("play", script=[gates[0]])
    await chat.shows("cannot show live progress")
    await chat.check_looks("no-tools")
    chat.answer = None
    await chat.draw()
    await chat.shows("Starting")
    await chat.check_looks("starting")
    await chat.page.evaluate("bridge.sendToolCancelled({})")
    await chat.shows("The job may still be running")
    await chat.check_looks("interrupted")
    assert not chat.calls
