"""Streamed text, the steering box and the retry, in the built-in view."""

import pytest
from playwright.async_api import expect

from tests.server.widget.test_built_in import MARKUP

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
async def test_sent_texts_outlive_a_redraw_and_those_that_were_never_read_say_so(chat):
    def leave_unread(name, answer):
        if (snapshot := answer["structuredContent"].get("snapshot", {})).get("status") == "completed":
            snapshot["unreadSteering"] = ["Shorter.", MARKUP]
        return answer

    chat.tamper = leave_unread
    await chat.start("draft", opening="Dear Bo,")
    for message in ("Warmer.", "Shorter."):
        await steer(chat, message)
    await chat.view.get_by_label("Message to the job").fill("Half a th")
    await chat.redraw()
    await expect(chat.view.get_by_label("Message to the job")).to_have_value("Half a th")
    await chat.shows("Sent: Warmer.", "Sent: Shorter.")
    await chat.server.call("job_steer", {"jobId": chat.job_id, "message": "end"})
    lines = ["Sent: Warmer.", "Not read: Shorter.", f"Not read: {MARKUP}", "The job ended before it read these."]
    await expect(chat.view.locator(".steered p")).to_have_text(lines)
    await chat.check_looks("unread")
