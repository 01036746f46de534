"""What the built-in view shows of a job."""

import re

import pytest
from playwright.async_api import expect

from mcp_jobs import widget_html
from tests.server.widget.harness import MARKUP, ROWS
from tests.support import needs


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
    await expect(chat.bar).to_have_attribute("aria-valuenow", "40")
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
async def test_a_retry_is_explained(chat):
    await chat.start("play", script=[["progress", 20, "Fetching"], ["snooze", 300, "The export is not ready."]])
    await chat.shows("Checking again after 5 min", "The export is not ready.")
    await chat.check_looks("retrying")


@pytest.mark.slow
async def test_the_own_widgets_in_the_docs_work(chat, tmp_path):
    examples = re.findall(r"```js\n(.*?)```", (needs.ROOT / "docs/own-widget.md").read_text("utf-8"), re.DOTALL)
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
