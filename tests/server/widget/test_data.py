"""Data is shown as it is: digits, keys, order and list items."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.slow

LONG = 1234567890123456789
DATA = {"john_smith": LONG, "mcDonald": -LONG, "de": 'a "1": 9999999999999999', "2024": 1, "2023": 2.5, "2010": 3}


async def shows_data(chat, place):
    await expect(chat.view.locator(f"{place} dt")).to_have_text([*DATA])
    await expect(chat.view.locator(f"{place} dd")).to_have_text([*map(str, DATA.values())])


async def test_a_result_and_a_partial_result_keep_their_keys_digits_and_order(chat, tmp_path):
    gate = tmp_path / "gate"
    await chat.start("play", script=[["partial", "first_half", DATA], ["gate", str(gate)], ["return", DATA]])
    await shows_data(chat, ".cards")
    await expect(chat.view.locator(".cards h2")).to_have_text("first_half")
    gate.touch()
    await shows_data(chat, ".result")
    await chat.check_looks("data")


async def test_a_result_that_came_with_the_call_keeps_its_digits(chat):
    await chat.start("add", a=LONG, b=0)
    await expect(chat.view.locator(".result")).to_have_text(str(LONG))


async def test_a_table_keeps_its_columns_in_order_and_its_text_readable_at_320_px(chat):
    note = "The parcel was left with a neighbour on the second floor."
    await chat.start("play", script=[["return", [{"note": note, "2024": LONG, "2023": 1, "also": note}] * 2]])
    await expect(chat.view.get_by_role("columnheader")).to_have_text(["note", "2024", "2023", "also"])
    await chat.shows(str(LONG))
    await chat.check_looks("table")
    await chat.resize(320)
    assert (await chat.view.locator("td").first.bounding_box())["width"] > 200


async def test_items_with_commas_stay_apart(chat):
    await chat.start("play", script=[["return", {"people": ["Smith, John", "Doe, Jane"], "tags": ["a", "b"]}]])
    await expect(chat.view.locator(".result li")).to_have_text(["Smith, John", "Doe, Jane"])
    await chat.shows("a, b")
    await chat.check_looks("lists")
