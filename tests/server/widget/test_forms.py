"""Forms send what the person meant, or say why not, at the field and with every value kept."""

import pytest
from playwright.async_api import expect

from tests.server.widget.harness import open_chat
from tests.support.forms import MEANT, TICKET

pytestmark = pytest.mark.slow


async def ask(chat, model, message="Tell me more."):
    await chat.start("play", script=[["ask", message, "caller", model]])
    await expect(chat.button("Send")).to_be_visible()


def field(chat, label):
    return chat.view.locator("form").get_by_label(label)


def problem_at(chat, label):
    return chat.view.locator(".field", has_text=label).get_by_role("alert")


async def sent(chat):
    """What the handler got."""
    await chat.button("Send").click()
    await chat.shows("Completed")
    return (await chat.server.call("job_wait", {"jobId": chat.job_id}))["structuredContent"]["result"]


async def test_a_number_is_sent_as_it_was_meant_or_refused(chat):
    await ask(chat, "Order")
    refusals = [
        ("Price", "1,200", "1,200 could mean 1200 or 1.2."),
        ("Price", "1.200", "1.200 could mean 1200 or 1.2."),
        ("Price", "1,200.50", "Enter a number in digits"),
        ("Price", "0x10", "Enter a number in digits"),
        ("Account", "12,5", "Enter a whole number"),
        ("Account", "", "Fill this in."),
    ]
    for label, text, words in refusals:
        await field(chat, label).fill(text)
        await chat.button("Send").click()
        await expect(problem_at(chat, label)).to_contain_text(words)
    assert not chat.called("job_answer")
    await field(chat, "Price").clear()
    await field(chat, "Price").press_sequentially("12,50")
    await field(chat, "Account").fill("1234567890123456789")
    await expect(field(chat, "Card")).to_have_value("9007199254740993")
    assert await sent(chat) == {"price": 12.5, "account": 1234567890123456789, "card": 9007199254740993}


async def test_a_validators_refusal_stands_at_its_field_and_every_value_stays(chat):
    await ask(chat, "Guest", "Who is coming?")
    await field(chat, "Name").fill("Ada")
    await field(chat, "Age").fill("36")
    await field(chat, "Meal").select_option("fish")
    await field(chat, "Late").check()
    await chat.button("Send").click()
    await expect(problem_at(chat, "Name")).to_have_text("must have two words")
    await expect(field(chat, "Name")).to_be_focused()
    await expect(chat.view.get_by_role("heading", level=2)).to_have_text("Who is coming?")
    await chat.check_looks("question-refused")
    await chat.draw()
    await expect(field(chat, "Name")).to_have_value("Ada")
    await field(chat, "Name").fill("Ada Old")
    await chat.button("Send").click()
    await expect(chat.view.get_by_role("alert")).to_have_text("nobody old comes late")
    await field(chat, "Name").fill("Ada King")
    assert await sent(chat) == {"name": "Ada King", "age": 36, "meal": "fish", "late": True}


async def test_each_broken_rule_is_told_in_words_and_each_kind_of_field_arrives(chat):
    await ask(chat, "Trip")
    await chat.shows("Enter 3 capital letters.")
    await chat.check_looks("question-kinds")
    choices = {"Origin": "Lisbon", "Destination": "Oslo", "Deck": "UPPER", "Share": "0.5"}
    for label, choice in choices.items():
        await field(chat, label).select_option(choice)
    texts = {"Leaves": "09:30", "Lasts": "2 days", "Ticket": TICKET, "Folder": "trips/oslo", "Note": "Olá"}
    for label, text in (texts | {"Returns": "2030-01-31T09:30", "Airport": "ab", "Price": "0", "Bags": "4"}).items():
        await field(chat, label).fill(text)
    await field(chat, "Agreed").check()
    await chat.view.get_by_role("checkbox", name="1").uncheck()
    await chat.button("Send").click()
    await expect(chat.view.get_by_role("alert")).to_have_text(
        ["Choose at least 1.", "Enter 3 capital letters.", "Enter a number that is above 0 and a multiple of 0.01."]
    )
    await chat.check_looks("question-wrong")
    await field(chat, "Airport").fill("OSL")
    await field(chat, "Price").fill("19.99")
    for day in "23":
        await chat.view.get_by_role("checkbox", name=day).check()
    assert await sent(chat) == MEANT.model_dump(mode="json")


@pytest.mark.parametrize("changed", [False, True])
async def test_what_is_left_alone_or_cleared_arrives_as_it_looks(browser, server, changed):
    async with open_chat(browser, server, timezone_id="America/Los_Angeles") as chat:
        await ask(chat, "Meeting")
        await expect(field(chat, "Starts")).to_have_value("2030-01-31T09:30")
        await expect(field(chat, "Ends")).to_have_value("2030-01-31T10:00")
        meant = {"remote": None, "topic": "Plans", "seats": 8, "rooms": 1, "alarm": "09:30:00"}
        meant |= {"starts": "2030-01-31T09:30:00", "ends": "2030-01-31T18:00:00Z"}
        if changed:
            await field(chat, "Remote").select_option("No")
            for label in ("Topic", "Seats", "Rooms"):
                await field(chat, label).clear()
            await chat.button("Send").click()
            await expect(chat.view.get_by_role("alert")).to_have_text("Fill this in.")
            await field(chat, "Rooms").fill("1")
            await field(chat, "Starts").fill("2030-07-01T08:00")
            await field(chat, "Ends").fill("2030-07-01T09:00")
            meant |= {"remote": False, "topic": "", "seats": None}
            meant |= {"starts": "2030-07-01T08:00:00", "ends": "2030-07-01T09:00:00-07:00"}
        assert await sent(chat) == meant


async def test_a_decline_is_no_failure_and_the_other_questions_go(chat):
    await chat.start("play", script=[["ask_all", "Guest", "Order"]])
    await expect(chat.button("Decline")).to_have_count(2)
    await chat.button("Decline").first.click()
    await expect(chat.view.locator(".state")).to_have_text("Declined")
    await expect(chat.view.locator("form, .danger")).to_have_count(0)
    await chat.check_looks("declined")


async def test_an_enum_of_integers_shows_its_members_names(chat):
    await ask(chat, "Trip")
    await expect(field(chat, "Deck").locator("option")).to_have_text(["Choose…", "LOWER", "UPPER"])


async def test_a_half_typed_answer_outlives_a_redraw_and_goes_once_it_is_sent(chat):
    await ask(chat, "Delivery")
    await field(chat, "Address").fill("1 Main")
    await field(chat, "Parcels").fill("")
    await field(chat, "Speed").select_option("express")
    await field(chat, "ribbon").check()
    await chat.redraw()
    await expect(field(chat, "Parcels")).to_have_value("")
    await field(chat, "Parcels").fill("3")
    typed = {"address": "1 Main", "parcels": 3, "speed": "express", "extras": ["ribbon"]}
    assert await sent(chat) == typed | {"day": None, "insured": False}
    await chat.received("messages", 1)
    assert (await chat.page.evaluate("chat.viewState"))["drafts"] == {}


async def test_no_password_and_no_more_than_the_host_allows_is_left_with_it(chat):
    def as_password(name, answer):
        for question in answer["structuredContent"].get("snapshot", {}).get("questions", {}).values():
            question["schema"]["properties"]["name"]["format"] = "password"
        return answer

    chat.tamper = as_password
    await ask(chat, "Guest")
    await field(chat, "Name").fill("hunter2")
    await field(chat, "Age").fill("41")
    await chat.redraw()
    await expect(field(chat, "Age")).to_have_value("41")
    assert "hunter2" not in await chat.page.evaluate("JSON.stringify(chat.viewState)")
    await field(chat, "Age").fill("1" * 5000)
    await chat.redraw()
    assert len(await chat.page.evaluate("JSON.stringify(chat.viewState)")) < 4096
