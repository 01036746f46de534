"""Streamed text, the steering box and the retry, in the built-in view."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.server.widget.harness import MARKUP

OPENING = "Dear Ada 😀,\n" + "".join(f"Line {number} of the letter.\n" for number in range(40)) + MARKUP
FROM_THE_END = "(text) => text.scrollHeight - text.scrollTop - text.clientHeight"


async def steer(chat, message):
    box = chat.view.get_by_label("Message to the job")
    await box.fill(message)
    await box.press("Enter")
    await expect(box).to_have_value("")


@pytest.mark.slow
async def test_text_grows_as_it_is_steered_and_a_reader_keeps_their_place(chat):
    await chat.start("draft", opening=OPENING)
    text = chat.view.get_by_role("group", name="Letter")
    await expect(text).to_contain_text(MARKUP)
    await steer(chat, "Warmer, please.")
    await expect(text).to_contain_text("Warmer, please.")
    await chat.shows("Sent: Warmer, please.")
    assert await text.text_content() == f"{OPENING}\nWarmer, please." and await text.evaluate(FROM_THE_END) < 2
    await chat.check_looks("text")
    await text.evaluate("(text) => { text.scrollTop = 0 }")
    await steer(chat, "Shorter.")
    await expect(text).to_contain_text("Shorter.")
    assert await text.evaluate("(text) => text.scrollTop") == 0
    await chat.view.get_by_label("Message to the job").fill("end")
    await chat.view.get_by_role("button", name="Steer").click()
    await chat.shows("The letter is done.")
    await expect(chat.view.get_by_label("Message to the job")).to_be_hidden()


@pytest.mark.slow
async def test_a_narrower_view_keeps_the_last_line_in_sight_and_a_reader_their_place(chat):
    await chat.start("draft", opening="A long line that wraps once the view is narrow. " * 40)
    text = chat.view.get_by_role("group", name="Letter")
    await expect(text).to_contain_text("narrow.")
    await chat.resize(320)
    await chat.page.frames[-1].wait_for_function(f"({FROM_THE_END})(document.querySelector('.stream')) < 2")
    await text.evaluate("(text) => new Promise((done) => { text.onscroll = done; text.scrollTop = 0 })")
    await chat.resize(400)
    await steer(chat, "Shorter.")
    await expect(text).to_contain_text("Shorter.")
    assert await text.evaluate("(text) => text.scrollTop") == 0


@pytest.mark.slow
async def test_a_failed_job_keeps_its_text_and_is_retried_from_where_it_stopped(chat):
    await chat.start("draft", opening="Dear Ada,")
    await steer(chat, "fail")
    await chat.shows("The model is overloaded.", "Dear Ada,")
    await chat.check_looks("retry")
    retry = chat.view.get_by_role("button", name="Retry")
    await retry.click()
    await expect(retry).to_be_hidden()
    await expect(chat.view.get_by_role("group", name="Letter")).to_have_text("Dear Ada, fail")
    await steer(chat, "end")
    await chat.shows("The letter is done.")


@pytest.mark.slow
async def test_a_job_that_offers_neither_shows_neither(chat):
    await chat.start("play", script=[["fail", "down", "It is down."]])
    await chat.shows("It is down.")
    await expect(chat.view.get_by_role("button")).to_have_count(0)


@pytest.mark.slow
async def test_sent_texts_outlive_a_redraw_and_those_that_were_never_read_say_so(chat, gate):
    await chat.start("draft", opening="Dear Bo,")
    await steer(chat, "Warmer.")
    await chat.server.call("job_steer", {"jobId": chat.job_id, "message": f"wait for {gate}"})
    await chat.shows("Signing")
    await steer(chat, "Shorter.")
    await chat.view.get_by_label("Message to the job").fill("Half a th")
    await chat.redraw()
    await expect(chat.view.get_by_label("Message to the job")).to_have_value("Half a th")
    await chat.shows("Sent: Warmer.", "Sent: Shorter.")
    await chat.server.call("job_steer", {"jobId": chat.job_id, "message": MARKUP})
    gate.touch()
    lines = ["Sent: Warmer.", "Not read: Shorter.", f"Not read: {MARKUP}", "The job ended before it read these."]
    await expect(chat.view.locator(".steered p")).to_have_text(lines)
    await chat.check_looks("unread")


@pytest.mark.slow
async def test_a_view_with_no_memory_follows_its_job_to_the_latest_retry(chat):
    await chat.call("draft", opening="Dear Cy,")
    job = {"jobId": chat.job_id}
    await chat.server.call("job_steer", job | {"message": "fail twice"})
    for _ in range(2):
        assert (await chat.server.call("job_wait", job))["structuredContent"]["status"] == "failed"
        job = {"jobId": (await chat.server.call("job_retry", job))["structuredContent"]["jobId"]}
    await chat.server.call("job_steer", job | {"message": "end"})
    await chat.server.call("job_wait", job)
    await chat.draw()
    await chat.shows("Completed", "The letter is done.")
    await chat.received("messages", 0)


@pytest.mark.slow
async def test_the_retry_appears_once_the_failed_jobs_children_have_stopped(chat, gate):
    children = [[["gate", str(gate)], ["fail", "down", "It is down."]], [["linger", str(gate), str(gate) + "-end"]]]
    await chat.start("play", script=[["map", children]])
    await chat.shows("Failed")
    Path(f"{gate}-end").touch()
    await expect(chat.view.get_by_role("button", name="Retry")).to_be_visible()


@pytest.mark.slow
async def test_a_crash_names_its_step_and_its_advice_fits_the_button(chat):
    await chat.start("play", script=[["divide", "share-8", 2], ["divide", "share-9", 0]])
    await chat.shows("unexpected error in the step 'share-9'", "Trying again may work", "Retry from where it stopped")
    await expect(chat.view.locator("body")).not_to_contain_text("division by zero")
    await chat.check_looks("crash")
