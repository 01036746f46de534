import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from mcp_jobs import widget_html
from tests.server.widget.harness import PUPPET, Server, open_chat
from tests.support import needs
from tests.support.waiting import until

ROWS = [{"region": f"Region {n}", "orders": 40 * n, "totalCost": n * 1250.5, "tags": ["a", "b"]} for n in range(1, 15)]
MARKUP = "<img src=x onerror=alert(1)></script><b id=injected>"
ONCE_OFF_SCREEN = """(root) => new Promise((done) => {
  new IntersectionObserver((entries) => entries.at(-1).isIntersecting || done()).observe(root);
})"""


class Gate(list):
    """A step at which the job waits for the test."""

    def open(self):
        Path(self[1]).touch()


@pytest.fixture
def gates(tmp_path):
    gates = [Gate(["gate", str(tmp_path / name)]) for name in "ab"]
    yield gates
    for gate in gates:
        gate.open()


def bar(chat):
    return chat.view.get_by_role("progressbar")


async def pass_time(chat, seconds):
    """Moves the page's clock on, and lets any call that this causes reach the host."""
    await chat.page.clock.fast_forward(seconds * 1000)
    await chat.page.evaluate("bridge.request({method: 'ping'})")


async def test_it_follows_a_job_to_its_result_and_tells_the_model_once(chat, gates):
    script = [
        ["progress", 10, "Loading orders"],
        ["partial", "North", {"orders": 120, "late": 3}],
        ["partial", "South", {"orders": 80, "late": 0}],
        ["progress", 40, "Summing", {"message": "400 of 1,000 rows", "eta": 90}],
        ["warn", "The billing API is slow."],
        gates[0],
        ["partial", "North", {"orders": 777, "late": 3}],
        gates[1],
        ["summary", "14 regions, 4,200 orders."],
        ["return", ROWS],
    ]
    await chat.start("play", script=script)
    await chat.shows("Build the yearly report", "400 of 1,000 rows", "billing API is slow", "elapsed", "left", "120")
    await expect(bar(chat)).to_have_attribute("aria-valuenow", "40")
    await expect(chat.view.locator(".stages li")).to_have_text(["Loading orders", "Summing"])
    await expect(chat.view.get_by_role("status")).to_have_text("Running: Summing")
    await chat.check_looks("running")
    gates[0].open()
    await expect(chat.view.locator(".cards > li")).to_contain_text(["777", "South"])
    await chat.received("messages", 0)
    gates[1].open()
    await chat.shows("Completed", "14 regions, 4,200 orders.")
    await expect(chat.view.get_by_role("columnheader")).to_have_text(["region", "orders", "totalCost", "tags"])
    await chat.check_looks("completed")
    await chat.button("Show more (4 left)").click()
    await expect(chat.view.locator("tbody tr")).to_have_count(14)
    [message] = await chat.received("messages", 1)
    assert f"{chat.job_id} has completed" in message["content"][0]["text"]


@pytest.mark.slow
async def test_a_failure_shows_its_hint(chat):
    failure = ["fail", "bad_file", "The file has no header row.", "Add a first row that names the columns."]
    await chat.start("play", script=[["progress", 30, "Parsing"], failure])
    await chat.shows("Failed", *failure[2:])
    await chat.check_looks("failed")
    await chat.received("messages", 1)


async def test_a_job_that_fails_at_its_start_shows_the_stage(chat):
    await chat.start("play", script=[["progress", 0, "Parsing"], ["fail", "bad_file", "The file is empty."]])
    await chat.shows("Failed", "Parsing")
    await chat.check_looks("failed-at-once")


async def test_a_job_with_no_docstring_keeps_its_title(chat):
    await chat.start("no_docstring")
    await expect(chat.view.locator(".result")).to_have_text("OSL")
    await expect(chat.view.get_by_role("heading", level=1)).to_have_text("No docstring")


@pytest.mark.slow
async def test_a_cancel_that_fails_says_so_until_the_job_moves_on(chat, gates):
    await chat.start("play", script=[["progress", 55, "Summing"], gates[0]])
    await chat.shows("55%")
    chat.is_offline = True
    await chat.button("Cancel").click()
    await expect(chat.view.get_by_role("alert")).to_contain_text("Cancel failed: the server could not be reached.")
    await chat.check_looks("cancel-failed")
    chat.is_offline = False
    gates[0].open()
    await chat.shows("Completed")
    await expect(chat.view.get_by_role("alert")).to_have_count(0)


@pytest.mark.slow
async def test_cancel_works_by_keyboard(chat, gates):
    await chat.start("play", script=[["progress", 55, "Summing"], gates[0]])
    await chat.shows("55%")
    await chat.page.keyboard.press("Tab")
    await expect(chat.button("Cancel")).to_be_focused()
    await chat.page.keyboard.press("Enter")
    await chat.shows("Canceled")
    await expect(chat.view.get_by_role("heading", level=1)).to_be_focused()
    await chat.check_looks("canceled")
    assert (await chat.server.call("job_wait", {"jobId": chat.job_id}))["structuredContent"]["status"] == "canceled"


async def test_a_question_becomes_a_form_whose_typed_values_reach_the_job(chat):
    await chat.start("play", script=[["progress", 60, "Packing"], ["ask", "How should the gifts be sent?"]])
    await chat.shows("Waiting for an answer", "How should the gifts be sent?", "Where the parcels go.")
    await chat.check_looks("question")
    await chat.button("Send").click()
    await expect(chat.view.get_by_label("Address")).to_be_focused()
    assert not chat.called("job_answer")
    await chat.view.get_by_label("Address").fill("1 Main St")
    await chat.view.get_by_label("Speed").select_option("express")
    await chat.view.get_by_label("ribbon").check()
    await chat.view.get_by_label("Insured").check()
    await chat.view.get_by_label("Address").press("Enter")
    await chat.shows("Completed", "1 Main St")
    answer = {"address": "1 Main St", "parcels": 2, "speed": "express", "extras": ["ribbon"], "insured": True}
    assert [call["arguments"]["answers"] for call in chat.called("job_answer")] == [{"delivery": answer}]


@pytest.mark.slow
async def test_a_question_can_be_declined(chat):
    await chat.start("play", script=[["ask", "May I?"]])
    await chat.button("Decline").click()
    await chat.shows("Declined")
    [message] = await chat.received("messages", 1)
    reply = await chat.server.call("job_wait", {"jobId": chat.job_id})
    assert "has stopped, as I declined its question." in message["content"][0]["text"]
    assert "has stopped, as the user declined its question." in reply["content"][0]["text"]


async def test_a_question_for_a_person_is_answered_in_its_form(chat):
    await chat.start("play", script=[["ask", "Approve the order?", "user"]])
    await chat.button("Decline").click()
    await expect(chat.view.locator("main")).to_have_attribute("data-status", "declined")


@pytest.mark.slow
async def test_a_question_for_the_app_has_no_form(chat):
    await chat.start("play", script=[["ask", "Approve the order?", "app"]])
    await chat.shows("Approve the order?", "in the app itself")
    await expect(chat.view.get_by_role("button")).to_have_text(["Cancel"])


async def test_only_what_the_server_offers_has_a_button(chat):
    offered = []

    def withhold(name, answer):
        offered.append(answer["structuredContent"].pop("offers", None))
        return answer

    chat.tamper = withhold
    await chat.start("play", script=[["ask", "May I?"]])
    await chat.shows("Waiting for an answer")
    await until(lambda: ["job_cancel", "job_answer"] in offered)
    await expect(chat.view.get_by_role("button")).to_have_count(0)


@pytest.mark.slow
async def test_a_retry_is_explained(chat):
    await chat.start("play", script=[["progress", 20, "Fetching"], ["snooze", 300, "The export is not ready."]])
    await chat.shows("Checking again after 5 min", "The export is not ready.")
    await chat.check_looks("retrying")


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
        await pass_time(chat, 1)
    assert len(chat.calls) < 10
    while len(chat.calls) < 4:  # it keeps trying
        await pass_time(chat, 1)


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
    assert await bar(chat).get_attribute("aria-valuenow") == "70"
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
    await pass_time(chat, 16)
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
            await pass_time(chat, 16)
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
    await pass_time(chat, 600)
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


@pytest.mark.slow
async def test_the_own_widgets_in_the_docs_work(chat, tmp_path):
    examples = re.findall(r"```js\n(.*?)```", (needs.ROOT / "docs/widget.md").read_text("utf-8"), re.DOTALL)
    assert len(examples) == 2
    await chat.call("play", script=[["return", {"orders": 200}]])
    for example in examples:
        (tmp_path / "view.js").write_text(example)
        chat.html = widget_html(tmp_path / "view.js")
        await chat.draw()
        await chat.shows("200 orders")


async def test_an_image_is_shown_as_an_image(chat, tmp_path):
    await chat.page.screenshot(path=tmp_path / "chart.png", clip={"x": 0, "y": 0, "width": 30, "height": 20})
    await chat.start("play", script=[["image", str(tmp_path / "chart.png")]])
    await expect(chat.view.get_by_role("img")).to_have_js_property("naturalWidth", 30)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("last", "count"),
    [(["fail", "bad", MARKUP, MARKUP], 6), (["ask", MARKUP], 6), (["return", {MARKUP: [{MARKUP: MARKUP}]}], 5)],
    ids=["error", "question", "result"],
)
async def test_markup_stays_text(chat, last, count):
    steps = [["progress", 5, MARKUP, {"message": MARKUP}], ["partial", MARKUP, MARKUP], ["warn", MARKUP]]
    await chat.start("play", script=[*steps, ["summary", MARKUP], last])
    await chat.shows({"fail": "Failed", "ask": "Decline", "return": "Completed"}[last[0]])
    await chat.page.frames[-1].wait_for_function(
        "([text, count]) => document.body.innerText.split(text).length > count", arg=[MARKUP, count]
    )
    await expect(chat.view.locator("img, #injected")).to_have_count(0)
