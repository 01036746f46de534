"""Cancel, answer and decline in the built-in view."""

import pytest
from playwright.async_api import expect

from tests.support.waiting import until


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
